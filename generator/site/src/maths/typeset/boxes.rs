//! The commands that math-core lacks: sizes, colours, boxes, spaces, operators and references.

use super::text::TextStyle;
use super::{Context, Style, Typesetter, is_stand_in, values};
use crate::diagnostic::{Diagnostic, Problem};
use crate::maths::Mark;
use crate::maths::tokens::{Kind, Token, grouped, spelling};
use crate::numbering::ReferenceForm;
use crate::text::{Pos, Text};

const RULE: &str = "0.05em solid";

/// For a command that only draws around its argument, the MathML before and after that.
pub(super) fn decoration(name: &str) -> Option<(String, &'static str)> {
    let styled = |style: String| (format!("<mrow style=\"{style}\">"), "</mrow>");
    let lap = |by| (format!("<mpadded width=\"0\"><mrow style=\"transform:translateX({by});\">"), "</mrow></mpadded>");
    Some(match name {
        "boxed" => styled(format!("border:{RULE};padding:0.3em;")),
        "overline" => styled(format!("border-top:{RULE};padding-top:0.12em;margin-top:0.08em;")),
        "underline" => styled(format!("border-bottom:{RULE};padding-bottom:0.12em;margin-bottom:0.08em;")),
        "angl" => styled(format!("border-top:{RULE};border-right:{RULE};padding:0.12em;")),
        "sout" => ("<menclose notation=\"horizontalstrike\">".to_owned(), "</menclose>"),
        "mathreflectbox" => styled("transform:scaleX(-1);".to_owned()),
        "mathrlap" => lap("0"),
        "mathclap" => lap("-50%"),
        "mathllap" => lap("-100%"),
        "vcenter" => ("<mtable><mtr><mtd>".to_owned(), "</mtd></mtr></mtable>"),
        _ => return None,
    })
}

/// Whether `token` is a sign before which `\dots` are centred.
fn is_between_terms(token: &Token) -> bool {
    let commands = ["times", "cdot", "oplus", "otimes", "cup", "cap", "land", "lor", "le", "leq", "ge", "geq", "to"];
    "+-=<>".chars().any(|c| token.is(c)) || token.command().is_some_and(|name| commands.contains(&name))
}

impl Typesetter<'_> {
    /// Respells the command `name` if it is one that we add to math-core's, and says whether it is.
    pub(super) fn added_command(
        &mut self,
        name: &str,
        at: Pos,
        context: Context,
        out: &mut Text,
    ) -> Result<bool, Problem> {
        if let Some(mathml) = self.element(name, at, context, out)? {
            return self.stand_in(mathml, at, out).map(|()| true);
        }
        if let Some(width) = self.space(name, at)? {
            out.push_at(&format!("\\kern{width}em "), at);
            return Ok(true);
        }
        match name {
            "begin" => self.environment(at, context, out)?,
            "mathop" | "operatorname" => self.operator(name == "operatorname", at, context, out)?,
            "tag" | "label" | "nonumber" => self.note_numbering(name, at, context)?,
            "dots" if self.input.peek().is_some_and(is_between_terms) => out.push_at("\\cdots ", at),
            // With a space after it, `\not` is a slash that its author places.
            "not" if matches!(self.input.peek().and_then(Token::command), Some("!" | "," | ":" | ";")) => {
                self.input.push([Token { is_built_in: false, ..Token::built_in("@slash", at) }]);
            }
            "mathchoice" => self.choose(4, context.style as usize)?,
            "TextOrMath" => self.choose(2, 1)?,
            "@bars" => {
                let (bar, content, mut depth) = (self.input.argument()?, self.input.argument()?, 0);
                self.input.spend(bar.len() * content.iter().filter(|token| token.is('|')).count(), at)?;
                let replace = |token: Token| {
                    depth += i32::from(token.is('{')) - i32::from(token.is('}'));
                    if depth == 0 && token.is('|') { bar.clone() } else { vec![token] }
                };
                let tokens: Vec<Token> = content.into_iter().flat_map(replace).collect();
                self.input.push(tokens);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Reads `count` arguments, and goes on with the one that has the index `chosen`.
    pub(super) fn choose(&mut self, count: usize, chosen: usize) -> Result<(), Problem> {
        let mut choices = (0..count).map(|_| self.input.argument()).collect::<Result<Vec<_>, _>>()?;
        self.input.push(choices.swap_remove(chosen));
        Ok(())
    }

    /// The MathML of a command that makes one element. `before` is what precedes it in its group.
    fn element(&mut self, name: &str, at: Pos, context: Context, before: &Text) -> Result<Option<String>, Problem> {
        if let Some((start, end)) = decoration(name) {
            return Ok(Some([&start, &self.converted_argument(context)?, end].concat()));
        }
        if let Some(style) = TextStyle::default().inside(name) {
            let text = self.text_argument(style, context)?;
            // To MathML, text is like space: in `\text{a} - \text{b}` the sign would be alone, and lose its spacing.
            let next = self.input.ahead().find(|token| !token.is(' '));
            let is_sign = |token: &Token| "+-=<>*:".chars().any(|c| token.is(c));
            let is_operand =
                next.is_some_and(|it| is_sign(it) || it.command().is_some_and(|name| name != "\\" && name != "end"));
            return Ok(Some(match text {
                _ if is_operand => format!("<mrow>{text}<mi></mi></mrow>"),
                // Firefox does not shrink a script that is text alone.
                _ if context.style >= Style::Script => format!("<mrow>{text}</mrow>"),
                _ => text,
            }));
        }
        if let Some(size) = values::size(name) {
            let rest = self.sequence(Context { size, ..context })?;
            let attribute = format!(" mathsize=\"{:.0}%\"", 100.0 * size / context.size);
            return self.restyled(&attribute, &rest, before, context).map(Some);
        }
        Ok(Some(match name {
            "color" | "textcolor" => {
                let (colour, mut content) = (self.colour(at)?, Text::default());
                if name == "color" {
                    content = self.sequence(context)?;
                } else {
                    self.argument(context, &mut content)?;
                    let inner = content.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
                    content = content.part(inner.unwrap_or(&content));
                }
                self.restyled(&format!(" style=\"color:{colour};\""), &content, before, context)?
            }
            "smash" => {
                let sides = self.input.optional()?.map_or("tb".to_owned(), |sides| spelling(&sides));
                let top = if sides.contains('t') { " height=\"0\"" } else { "" };
                let bottom = if sides.contains('b') { " depth=\"0\"" } else { "" };
                format!("<mpadded{top}{bottom}>{}</mpadded>", self.converted_argument(context)?)
            }
            "char" | "unicode" => format!("<mtext>{}</mtext>", self.numbered_character(at)?),
            _ => return self.text_element(name, at, TextStyle::default(), context),
        }))
    }

    /// The MathML of a command that is the same in text and in maths.
    pub(super) fn text_element(
        &mut self,
        name: &str,
        at: Pos,
        style: TextStyle,
        context: Context,
    ) -> Result<Option<String>, Problem> {
        Ok(Some(match name {
            "colorbox" | "fcolorbox" => {
                let frame = if name == "fcolorbox" { format!("border:{RULE} {};", self.ink(at)?) } else { "".into() };
                let (fill, text) = (self.ink(at)?, self.text_argument(style, context)?);
                // The fill is the same on a dark page, so the text must be too.
                format!("<mrow style=\"{frame}background:{fill};color:#000;padding:0.3em;\">{text}</mrow>")
            }
            "raisebox" => {
                let (height, text) = (self.length(at)?, self.text_argument(style, context)?);
                format!("<mpadded voffset=\"{height}em\">{text}</mpadded>")
            }
            "rule" => {
                let lift = self.input.optional()?.map_or(Ok(0.0), |lift| values::length(&spelling(&lift), at))?;
                let (width, height) = (self.length(at)?, self.length(at)?);
                let rule =
                    format!("<mspace width=\"{width}em\" height=\"{height}em\" style=\"background:currentColor;\"/>");
                if lift == 0.0 { rule } else { format!("<mpadded voffset=\"{lift}em\">{rule}</mpadded>") }
            }
            "textcircled" => {
                let text = self.text_argument(style, context)?;
                format!("<mrow style=\"border:{RULE};border-radius:50%;padding:0.15em 0.25em;\">{text}</mrow>")
            }
            "eqref" | "ref" | "cref" | "Cref" | "autoref" => {
                let form = match name {
                    "eqref" => ReferenceForm::Equation,
                    "ref" => ReferenceForm::Number,
                    _ => ReferenceForm::MystTitle,
                };
                let name = spelling(&self.input.expanded_argument()?);
                format!("<mtext>{}</mtext>", self.mark(Mark::Reference { name, form, at }))
            }
            "cite" | "citep" | "citet" => {
                let foreign = Diagnostic::error(format!("`\\{name}` makes no citation here"));
                return Err(foreign.hint("write {cite}`key`, outside any formula").near(at));
            }
            "href" | "url" => {
                let url = spelling(&self.input.argument()?);
                let content =
                    if name == "url" { super::text::verbatim(&url) } else { self.converted_argument(context)? };
                format!("<mtext><a href=\"{}\"><math>{content}</math></a></mtext>", self.mark(Mark::Url { url, at }))
            }
            _ => return Ok(None),
        }))
    }

    /// `content` with an attribute that changes its look, but not the space around its operators.
    fn restyled(
        &mut self,
        attribute: &str,
        content: &Text,
        before: &Text,
        context: Context,
    ) -> Result<String, Problem> {
        let follows_operand = before.ends_with(|c: char| c.is_alphanumeric() || is_stand_in(c) || "})]".contains(c));
        let is_sign = |c| "+-=<>".contains(c);
        let is_symbol = content.strip_prefix('\\').is_some_and(|name| name.trim_end().chars().all(char::is_alphabetic));
        let is_alone = !before.is_empty() && (is_symbol || (content.len() == 1 && content.starts_with(is_sign)));
        let starts_with_sign = is_alone || (follows_operand && content.starts_with(is_sign));
        let mut spaced = Text::new(if starts_with_sign { "{}" } else { "" }, content.pos(0));
        spaced.push_part(content, content);
        spaced.push_str(if is_alone { "{}" } else { "" });
        let mathml = self.convert(&spaced, context)?;
        // A numbered table takes the page's width only if nothing encloses it.
        Ok(match mathml.strip_prefix("<mtable") {
            Some(table) if content.chars().count() == 1 && attribute.starts_with(" mathsize") => {
                format!("<mtable{attribute}{table}")
            }
            _ => format!("<mrow{attribute}>{mathml}</mrow>"),
        })
    }

    /// Respells `\mathop` or `\operatorname`, with the `\limits` after it.
    fn operator(&mut self, is_name: bool, at: Pos, context: Context, out: &mut Text) -> Result<(), Problem> {
        let mut has_limits = (!is_name || self.input.take('*')) && context.style == Style::Display;
        let tokens = self.input.expanded_argument()?;
        let is_plain = |token: &Token| match &token.kind {
            Kind::Char(c) => c.is_ascii_alphanumeric() || " -/".contains(*c),
            _ => token.command() == Some(","),
        };
        let name = if is_name && tokens.iter().all(is_plain) {
            spelling(&tokens)
        } else {
            self.input.push(grouped(tokens, at));
            let content = self.converted_argument(Context { font: is_name.then_some("mathrm"), ..context })?;
            self.reserve(content, at)?.to_string()
        };
        while let Some(choice) = self.input.take_command(&["limits", "nolimits", "displaylimits"])? {
            has_limits = choice == "limits" || (choice == "displaylimits" && context.style == Style::Display);
        }
        out.push_at(&format!("\\operatorname{}{{{name}}}", if has_limits { "*" } else { "" }), at);
        Ok(())
    }

    /// What stands in the MathML for `mark`.
    pub(super) fn mark(&mut self, mark: Mark) -> String {
        self.marks.push(mark);
        format!("\0{}\0", self.marks.len() - 1)
    }
}
