//! Text in a formula, which may hold maths again.

use super::boxes::decoration;
use super::{Context, Style, Typesetter, math_core, values};
use crate::diagnostic::Problem;
use crate::html::{escape, push_escaped};
use crate::maths::tokens::{Kind, Token, grouped, spelling, unclosed};
use crate::text::{Pos, Text};

/// MathML drops ordinary spaces at the ends of a text.
const SPACE: char = '\u{A0}';

#[derive(Clone, Copy, Default, PartialEq)]
enum Family {
    #[default]
    Serif,
    Sans,
    Typewriter,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct TextStyle {
    family: Family,
    is_bold: bool,
    is_italic: bool,
    is_small_caps: bool,
}

impl TextStyle {
    /// The style of the argument of `command`, if that is text.
    pub fn inside(self, command: &str) -> Option<Self> {
        Some(match command {
            "text" => self,
            "textnormal" => Self::default(),
            "textrm" => Self { family: Family::Serif, ..self },
            "textsf" => Self { family: Family::Sans, ..self },
            "texttt" => Self { family: Family::Typewriter, ..self },
            "textbf" | "textmd" => Self { is_bold: command == "textbf", ..self },
            "textit" | "textsl" | "textup" => Self { is_italic: command != "textup", ..self },
            "emph" => Self { is_italic: !self.is_italic, ..self },
            "textsc" => Self { is_small_caps: true, ..self },
            _ => return None,
        })
    }

    /// The style of the rest of the group after `command`, if that sets one.
    fn after(self, command: &str) -> Option<Self> {
        match command {
            "rm" | "sf" | "tt" | "bf" | "it" | "sl" | "sc" => Self::default().inside(&format!("text{command}")),
            "bfseries" => self.inside("textbf"),
            "itshape" => self.inside("textit"),
            "em" => self.inside("emph"),
            _ => None,
        }
    }

    fn element(self, html: &str) -> String {
        let tags = [
            (self.is_bold, "<b>", "</b>"),
            (self.is_italic, "<i>", "</i>"),
            (self.is_small_caps, "<span style=\"font-variant-caps: small-caps\">", "</span>"),
            (self.family == Family::Sans, "<span class=\"math-core-sans-serif-font\">", "</span>"),
            (self.family == Family::Typewriter, "<code>", "</code>"),
        ];
        let wrap = |html, (_, start, end): (bool, &str, &str)| format!("{start}{html}{end}");
        format!("<mtext>{}</mtext>", tags.into_iter().filter(|tag| tag.0).fold(html.to_owned(), wrap))
    }
}

/// Text in the typewriter's face, as it is written.
pub(super) fn verbatim(text: &str) -> String {
    let shown = text.replace(' ', "\u{A0}").replace(|c| values::character(c, 0).is_err(), "\u{FFFD}");
    TextStyle { family: Family::Typewriter, ..TextStyle::default() }.element(&escape(&shown))
}

/// The elements of a text so far.
struct Run {
    style: TextStyle,
    elements: Vec<String>,
    /// The HTML of the characters since the last element.
    words: String,
}

impl Run {
    fn end_words(&mut self) {
        if !self.words.is_empty() {
            self.elements.push(self.style.element(&std::mem::take(&mut self.words)));
        }
    }

    fn element(&mut self, mathml: String) {
        self.end_words();
        self.elements.push(mathml);
    }

    /// Adds a character, and joins it to the last as TeX's dashes and quotes do.
    fn character(&mut self, c: char) {
        let (shown, joins) = match (self.words.chars().last(), c) {
            (_, ' ' | '~') => (SPACE, false),
            _ if self.style.family == Family::Typewriter => (c, false),
            (Some('-'), '-') => ('–', true),
            (Some('–'), '-') => ('—', true),
            (Some('‘'), '`') => ('“', true),
            (Some('’'), '\'') => ('”', true),
            (_, '`') => ('‘', false),
            (_, '\'') => ('’', false),
            _ => (c, false),
        };
        if joins {
            self.words.pop();
        }
        push_escaped(&mut self.words, shown.encode_utf8(&mut [0; 4]));
    }

    fn finish(mut self) -> String {
        self.end_words();
        if self.elements.len() == 1 {
            self.elements.concat()
        } else {
            format!("<mrow>{}</mrow>", self.elements.concat())
        }
    }
}

impl Typesetter<'_> {
    /// A command's argument, which is text, as one element.
    pub(super) fn text_argument(&mut self, style: TextStyle, context: Context) -> Result<String, Problem> {
        let at = self.input.here();
        if !self.input.take('{') {
            let token = self.input.argument()?;
            self.input.push(grouped(token, at).into_iter().skip(1));
        }
        self.text_group(style, at, Context { font: None, is_cell: false, ..context })
    }

    /// Reads text up to and with the brace that ends its group.
    fn text_group(&mut self, style: TextStyle, at: Pos, context: Context) -> Result<String, Problem> {
        let mut run = Run { style, elements: Vec::new(), words: String::new() };
        self.deeper(at, |this| {
            loop {
                match this.input.next()?.ok_or_else(|| unclosed("}", None, this.input.end))? {
                    token if token.is('}') => return Ok(()),
                    token => this.text_token(token, &mut run, context)?,
                }
            }
        })?;
        Ok(run.finish())
    }

    fn text_token(&mut self, token: Token, run: &mut Run, context: Context) -> Result<(), Problem> {
        match &token.kind {
            Kind::Char('{') if self.input.peek().is_some_and(|next| next.is('}')) => _ = self.input.take('}'),
            Kind::Char('{') => run.element(self.text_group(run.style, token.at, context)?),
            Kind::Char('$') if self.has_closing_dollar() => run.element(self.inner_maths("$", context)?),
            Kind::Char(c) => run.character(values::character(*c, token.at)?),
            Kind::Verbatim(code) => run.element(verbatim(code)),
            Kind::Command(name) => self.text_command(name, token.at, run, context)?,
        }
        Ok(())
    }

    /// Whether a dollar follows in this group. If none does, the one before is a sign, as in `\text{$5}`.
    fn has_closing_dollar(&self) -> bool {
        let mut depth = 0;
        let mut in_group = self.input.ahead().take_while(|token| {
            depth += i32::from(token.is('{')) - i32::from(token.is('}'));
            depth >= 0
        });
        in_group.any(|token| token.is('$'))
    }

    fn inner_maths(&mut self, closing: &str, context: Context) -> Result<String, Problem> {
        let is_display = context.style == Style::Display;
        let context = if is_display { Context { style: Style::Text, ..context } } else { context };
        let tex = self.sequence(Context { is_in_text: true, ..context })?;
        self.expect(closing, |token| token.to_string() == closing)?;
        let attribute = if is_display { " displaystyle=\"false\"" } else { "" };
        Ok(format!("<mrow{attribute}>{}</mrow>", self.convert(&tex, context)?))
    }

    fn text_command(&mut self, name: &str, at: Pos, run: &mut Run, context: Context) -> Result<(), Problem> {
        if let Some(style) = run.style.inside(name) {
            run.element(self.text_argument(style, context)?);
        } else if let Some(style) = run.style.after(name) {
            run.end_words();
            run.style = style;
        } else if let Some(size) = values::size(name) {
            let rest = self.rest_of_text(run.style, at, Context { size, ..context })?;
            run.element(format!("<mrow mathsize=\"{:.0}%\">{rest}</mrow>", 100.0 * size / context.size));
        } else if let Some((start, end)) = decoration(name) {
            run.element([&start, &self.text_argument(run.style, context)?, end].concat());
        } else if let Some(width) = self.space(name, at)? {
            run.element(math_core(&Text::new(format!("\\kern{width}em"), at), false)?);
        } else if let Some(mathml) = self.text_element(name, at, run.style, context)? {
            run.element(mathml);
        } else {
            match name {
                "(" => run.element(self.inner_maths("\\)", context)?),
                "\\" | " " | "space" => run.character(' '),
                "_" | "#" | "%" | "&" | "$" | "{" | "}" => push_escaped(&mut run.words, name),
                "char" | "unicode" => run.words += &self.numbered_character(at)?,
                "TextOrMath" => self.choose(2, 0)?,
                "color" | "textcolor" => {
                    let colour = self.colour(at)?;
                    let text = match name {
                        "color" => self.rest_of_text(run.style, at, context)?,
                        _ => self.text_argument(run.style, context)?,
                    };
                    run.element(format!("<mrow style=\"color:{colour};\">{text}</mrow>"));
                }
                "phantom" | "hphantom" | "vphantom" | "cancel" => {
                    // As in maths, around an argument that is text.
                    let text = self.text_argument(run.style, context)?;
                    let stand_in = self.reserve(text, at)?;
                    run.element(self.convert(&Text::new(format!("\\{name}{{{stand_in}}}"), at), context)?);
                }
                _ => self.text_symbol(name, at, run, context)?,
            }
        }
        Ok(())
    }

    /// The rest of a group of text, whose closing brace is left to be read.
    fn rest_of_text(&mut self, style: TextStyle, at: Pos, context: Context) -> Result<String, Problem> {
        let rest = self.text_group(style, at, context)?;
        self.input.push([Token::char('}', at)]);
        Ok(rest)
    }

    /// Adds an accent or a letter that math-core knows in text, or else what the command means in maths.
    fn text_symbol(&mut self, name: &str, at: Pos, run: &mut Run, mut context: Context) -> Result<(), Problem> {
        let is_accent = ["'", "`", "^", "\"", "~", "=", ".", "u", "v", "H", "r", "c"].contains(&name);
        let letter = if is_accent { spelling(&self.input.expanded_argument()?) } else { String::new() };
        if is_accent && letter.is_empty() {
            push_escaped(&mut run.words, name);
            return Ok(());
        }
        let as_text = || math_core(&Text::new(format!("\\text{{\\{name}{{{letter}}}}}"), at), false);
        let words = if is_accent { as_text()? } else { as_text().unwrap_or_default() };
        if let Some(words) = words.strip_prefix("<mtext>").and_then(|rest| rest.strip_suffix("</mtext>")) {
            run.words.extend(unicode_normalization::UnicodeNormalization::nfc(words));
            return Ok(());
        }
        let mut tex = Text::default();
        self.item(Token::built_in(name, at), &mut context, &mut tex)?;
        run.element(format!("<mrow>{}</mrow>", self.convert(&tex, context)?));
        Ok(())
    }
}
