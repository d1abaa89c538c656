//! Reads a formula, and has math-core convert it.
//!
//! What math-core knows is spelt out again for it, with the macros expanded. What it lacks (text, tables, boxes and
//! references) is made into MathML here, and goes through math-core as a *stand-in*: one private-use character, whose
//! element is then replaced.

mod boxes;
mod diagram;
mod environments;
mod table;
mod text;
mod values;

use std::sync::LazyLock;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

use self::table::Numbering;
use super::Mark;
use super::expand::Expander;
use super::tokens::{Kind, Token, grouped, spelling, unclosed, unreadable};
use crate::diagnostic::{Diagnostic, Problem};
use crate::limits::{FORMULA_DEPTH, NESTING};
use crate::text::{Pos, Text};

static CONVERTER: LazyLock<LatexToMathML> = LazyLock::new(|| {
    // The setting admits `\widetilde` and its like, which not every browser stretches.
    let config = MathCoreConfig { allow_unreliable_rendering: true, ..MathCoreConfig::default() };
    LatexToMathML::new(config).expect("only macros can be refused, and there are none")
});

const FIRST_STAND_IN: char = '\u{F0000}';

/// Commands that set their argument in another alphabet.
const FONTS: [&str; 14] = [
    "mathrm",
    "mathbf",
    "mathit",
    "mathsf",
    "mathtt",
    "mathbb",
    "mathcal",
    "mathscr",
    "mathfrak",
    "boldsymbol",
    "bm",
    "bold",
    "Bbb",
    "frak",
];
/// Commands that do so for the rest of their group, each with its twin among `FONTS`.
const FONT_SWITCHES: [(&str, &str); 6] =
    [("rm", "mathrm"), ("bf", "mathbf"), ("it", "mathit"), ("sf", "mathsf"), ("tt", "mathtt"), ("cal", "mathcal")];

/// How many arguments one of math-core's commands takes.
fn arity(command: &str) -> usize {
    match command {
        "prescript" | "sideset" => 3,
        "frac" | "dfrac" | "tfrac" | "cfrac" | "binom" | "dbinom" | "tbinom" | "overset" | "underset" | "stackrel" => 2,
        "acute" | "bar" | "breve" | "check" | "dot" | "ddot" | "dddot" | "ddddot" | "grave" | "hat" | "mathring"
        | "tilde" | "utilde" | "vec" | "widecheck" | "widehat" | "widetilde" | "Overrightarrow" | "cancel"
        | "bcancel" | "xcancel" | "phantom" | "hphantom" | "vphantom" | "mathbin" | "mathclose" | "mathinner"
        | "mathopen" | "mathord" | "mathpunct" | "mathrel" | "not" | "slashed" | "vertoverlay" | "symbf" => 1,
        _ if command == "over" => 0,
        _ => usize::from(command.starts_with("over") || command.starts_with("under") || has_option(command)),
    }
}

/// Whether one of math-core's commands may have an argument in brackets.
fn has_option(command: &str) -> bool {
    command == "sqrt" || command == "cramped" || (command.starts_with('x') && !["xi", "xcancel"].contains(&command))
}

/// Whether `\name` means something with no macro to define it.
pub(super) fn is_built_in(name: &str) -> bool {
    let (mut own, none) = Default::default();
    let input = Expander::new(vec![Token::built_in(name, 0)], 0, &mut own, [&none; 2]);
    let outcome = Typesetter::new(input, None).formula(false);
    !outcome.is_err_and(|problem| problem.diagnostic.message.contains("Unknown command"))
}

/// TeX's styles, from the largest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Style {
    Display,
    Text,
    Script,
    ScriptScript,
}

/// What the formula around a part of it has set.
#[derive(Clone, Copy)]
struct Context {
    style: Style,
    /// One of `FONTS`.
    font: Option<&'static str>,
    /// As a multiple of the normal size.
    size: f64,
    /// `\\` ends a cell of a table, rather than a line of this group.
    is_cell: bool,
    /// The maths stands in text, so a dollar ends it. Elsewhere a dollar is a sign.
    is_in_text: bool,
    /// The braces that are open.
    groups: usize,
}

impl Context {
    /// Whether `token` ends a group or a cell.
    fn is_ended_by(self, token: &Token) -> bool {
        let is_end = token.is('}') || token.is('&') || matches!(token.command(), Some("end" | "right" | ")"));
        is_end || (self.is_in_text && token.is('$'))
    }

    fn in_script(self) -> Self {
        Self { style: if self.style < Style::Script { Style::Script } else { Style::ScriptScript }, ..self }
    }
}

pub(super) struct Typesetter<'a> {
    input: Expander<'a>,
    /// The MathML of each stand-in.
    stand_ins: Vec<String>,
    marks: Vec<Mark>,
    numbering: Numbering<'a>,
    /// How many commands and groups are being read.
    depth: usize,
}

impl<'a> Typesetter<'a> {
    /// `next_number` numbers an equation; without it only `\tag` does.
    pub fn new(input: Expander<'a>, next_number: Option<&'a mut dyn FnMut() -> String>) -> Self {
        Self { input, stand_ins: Vec::new(), marks: Vec::new(), numbering: Numbering::new(next_number), depth: 0 }
    }

    /// What the `<math>` element holds, and what its marks mean.
    pub fn formula(mut self, is_display: bool) -> Result<(String, Vec<Mark>), Problem> {
        let style = if is_display { Style::Display } else { Style::Text };
        let context = Context { style, font: None, size: 1.0, is_cell: false, is_in_text: false, groups: 0 };
        let tex = self.sequence(context)?;
        if let Some(token) = self.input.next()? {
            return Err(unreadable(format!("Unmatched \"{token}\""), token.at));
        }
        let mathml = self.convert(&tex, context)?;
        Ok((self.number_whole(mathml), self.marks))
    }

    /// Respells up to the end of the group or the cell, which is left to be read.
    fn sequence(&mut self, mut context: Context) -> Result<Text, Problem> {
        let (mut lines, mut out) = (Vec::new(), Text::default());
        while let Some(token) = self.input.next_visible()? {
            let is_break = token.command() == Some("\\");
            if is_break && !context.is_cell {
                self.row_gap()?;
                lines.push(std::mem::take(&mut out));
            } else if is_break || context.is_ended_by(&token) {
                self.input.push([token]);
                break;
            } else {
                self.item(token, &mut context, &mut out)?;
            }
        }
        if lines.is_empty() {
            return Ok(out);
        }
        lines.push(out);
        self.stack_lines(lines, context)
    }

    /// Respells one token, with its arguments.
    fn item(&mut self, token: Token, context: &mut Context, out: &mut Text) -> Result<(), Problem> {
        let at = token.at;
        self.deeper(at, |this| match &token.kind {
            Kind::Char('{') => this.group(at, *context, out),
            Kind::Char(script @ ('^' | '_')) => {
                out.push_at(script.encode_utf8(&mut [0]), at);
                let next = this.input.next_visible()?;
                this.single(next, context.in_script(), out)
            }
            Kind::Char('%') => this.command("%", at, context, out),
            Kind::Char(c) => {
                out.push_at(values::character(*c, at)?.encode_utf8(&mut [0; 4]), at);
                Ok(())
            }
            Kind::Verbatim(code) => this.stand_in(text::verbatim(code), at, out),
            Kind::Command(name) => this.command(name, at, context, out),
        })
    }

    /// Runs `read`, unless that would nest so deep that the stack, or math-core's use of it, could overflow.
    fn deeper<T>(&mut self, at: Pos, read: impl FnOnce(&mut Self) -> Result<T, Problem>) -> Result<T, Problem> {
        if self.depth == NESTING {
            return Err(too_deep("commands", NESTING, at));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Respells a group, whose opening brace was at `at`.
    fn group(&mut self, at: Pos, context: Context, out: &mut Text) -> Result<(), Problem> {
        if context.groups == FORMULA_DEPTH {
            return Err(too_deep("groups", FORMULA_DEPTH, at));
        }
        let content = self.sequence(Context { is_cell: false, groups: context.groups + 1, ..context })?;
        let end = self.expect("}", |token| token.is('}'))?;
        out.push_at("{", at);
        out.push_part(&content, &content);
        out.push_at("}", end);
        Ok(())
    }

    /// Takes the token that ends something, and gives its place.
    fn expect(&mut self, closing: &str, is_it: impl Fn(&Token) -> bool) -> Result<Pos, Problem> {
        match self.input.next_visible()? {
            Some(token) if is_it(&token) => Ok(token.at),
            other => Err(unclosed(closing, other.as_ref(), self.input.end)),
        }
    }

    fn single(&mut self, token: Option<Token>, mut context: Context, out: &mut Text) -> Result<(), Problem> {
        match token {
            Some(token) if !context.is_ended_by(&token) => self.item(token, &mut context, out),
            other => Err(unreadable("Expected an argument", other.map_or(self.input.end, |token| token.at))),
        }
    }

    /// Respells a command's argument. A macro is one argument, however much it stands for.
    fn argument(&mut self, context: Context, out: &mut Text) -> Result<(), Problem> {
        self.input.skip_spaces();
        if let Some(at) = self.input.peek().filter(|next| self.input.is_constant(next)).map(|next| next.at) {
            let name = self.input.argument()?;
            self.input.push(grouped(name, at));
        }
        let next = self.input.next_visible()?;
        self.single(next, context, out)
    }

    /// A command's argument as MathML.
    fn converted_argument(&mut self, context: Context) -> Result<String, Problem> {
        let mut tex = Text::default();
        self.argument(context, &mut tex)?;
        self.convert(&tex, context)
    }

    fn command(&mut self, name: &str, at: Pos, context: &mut Context, out: &mut Text) -> Result<(), Problem> {
        if self.added_command(name, at, *context, out)? {
            return Ok(());
        }
        let sizes = ["big", "Big", "bigg", "Bigg"];
        let is_big = sizes.contains(&name) || name.strip_suffix(['l', 'r', 'm']).is_some_and(|it| sizes.contains(&it));
        if is_big && self.input.take('.') {
            // An empty delimiter, which math-core takes only after `\left` and `\right`.
            return Ok(());
        }
        // From each thin space, math-core looks past all that follow it. A group keeps that from taking quadratic time.
        let spaces = out.bytes().rev().take_while(|byte| b"\\,:;!> ".contains(byte)).count();
        out.push_str(if spaces > 200 { "{}" } else { "" });
        out.push_at(&format!("\\{name} "), at);
        match name {
            "left" => return self.fenced(*context, out),
            _ if is_big || name == "middle" => return self.delimiter(out),
            "displaystyle" | "textstyle" | "scriptstyle" | "scriptscriptstyle" => {
                let style = match name {
                    "displaystyle" => Style::Display,
                    "textstyle" => Style::Text,
                    "scriptstyle" => Style::Script,
                    _ => Style::ScriptScript,
                };
                let rest = self.sequence(Context { style, ..*context })?;
                out.push_part(&rest, &rest);
            }
            "genfrac" => {
                for _ in 0..4 {
                    out.push_at(&format!("{{{}}}", spelling(&self.input.expanded_argument()?)), at);
                }
                (0..2).try_for_each(|_| self.argument(*context, out))?;
            }
            _ => return self.arguments(name, at, context, out),
        }
        Ok(())
    }

    /// Respells the arguments of one of math-core's ordinary commands.
    fn arguments(&mut self, name: &str, at: Pos, context: &mut Context, out: &mut Text) -> Result<(), Problem> {
        if let Some(&font) = FONTS.iter().find(|&&font| font == name) {
            return self.argument(Context { font: Some(font), ..*context }, out);
        }
        if let Some(&(_, font)) = FONT_SWITCHES.iter().find(|&&(switch, _)| switch == name) {
            context.font = Some(font);
        }
        if name == "cramped"
            && let Some(style) = self.input.optional()?
        {
            out.push_at(&format!("[{}]", spelling(&style)), at);
        } else if has_option(name)
            && let Some(option) = self.input.optional()?
        {
            self.input.push(grouped(option, at));
            out.push_at("[", at);
            self.argument(context.in_script(), out)?;
            out.push_at("]", at);
        }
        let inner = match name {
            "frac" | "binom" | "dfrac" if context.style == Style::Display => Context { style: Style::Text, ..*context },
            _ => *context,
        };
        (0..arity(name)).try_for_each(|_| self.argument(inner, out))?;
        self.input.skip_spaces();
        if name.ends_with("brace") && arity(name) == 1 && self.input.peek().and_then(Token::command) == Some("limits") {
            // A brace has its limits above and below in any case.
            self.input.next()?;
        }
        Ok(())
    }

    /// Respells what follows `\left`, up to the delimiter after its `\right`.
    fn fenced(&mut self, context: Context, out: &mut Text) -> Result<(), Problem> {
        self.delimiter(out)?;
        let content = self.sequence(Context { is_cell: false, ..context })?;
        let end = self.expect("\\right", |token| token.command() == Some("right"))?;
        out.push_part(&content, &content);
        out.push_at("\\right ", end);
        self.delimiter(out)
    }

    fn delimiter(&mut self, out: &mut Text) -> Result<(), Problem> {
        let mut tokens = self.input.expanded_argument()?;
        tokens.retain(|token| !token.is(' ') && !token.is('{') && !token.is('}'));
        let [token] = &tokens[..] else {
            return Err(unreadable("Expected one delimiter", tokens.first().map_or(self.input.end, |token| token.at)));
        };
        let spelt = match token.to_string().as_str() {
            "<" | "\\lt" => "\\langle ".to_owned(),
            ">" | "\\gt" => "\\rangle ".to_owned(),
            other => format!("{other} "),
        };
        out.push_at(&spelt, token.at);
        Ok(())
    }

    /// The character that stands in for `mathml`, which is one element.
    fn reserve(&mut self, mathml: String, at: Pos) -> Result<char, Problem> {
        let stand_in = char::from_u32(FIRST_STAND_IN as u32 + self.stand_ins.len() as u32);
        self.stand_ins.push(mathml);
        stand_in.ok_or_else(|| Diagnostic::error("the formula has too many parts").hint("split the formula").near(at))
    }

    /// Writes a stand-in for `mathml`, which is one element.
    fn stand_in(&mut self, mathml: String, at: Pos, out: &mut Text) -> Result<(), Problem> {
        out.push_at(self.reserve(mathml, at)?.encode_utf8(&mut [0; 4]), at);
        Ok(())
    }

    /// Respelt TeX as MathML elements.
    fn convert(&mut self, tex: &Text, context: Context) -> Result<String, Problem> {
        if tex.is_empty() {
            return Ok(String::new());
        }
        // math-core leaves out the space around operators only in what it knows to be a script.
        let is_script = context.style >= Style::Script;
        let mut whole = Text::new(if is_script { "{}_{" } else { "" }, tex.pos(0));
        whole.push_str(&context.font.map_or(String::new(), |font| format!("\\{font}{{")));
        whole.push_part(tex, tex);
        whole.push_str(&"}".repeat(usize::from(is_script) + usize::from(context.font.is_some())));
        let mathml = math_core(&whole, context.style == Style::Display)?;
        let script = mathml.strip_prefix("<msub><mrow></mrow>").and_then(|rest| rest.strip_suffix("</msub>"));
        Ok(self.replace_stand_ins(script.filter(|_| is_script).unwrap_or(&mathml)))
    }

    fn replace_stand_ins(&mut self, mut rest: &str) -> String {
        let mut mathml = String::with_capacity(rest.len());
        while let Some(at) = rest.find(is_stand_in) {
            let start = rest[..at].rfind('<').unwrap_or(at);
            let (tag, after) = rest[start..].split_once('>').unwrap_or_default();
            let (content, after) = after.split_once('<').unwrap_or_default();
            let elements = self.elements_for(content);
            mathml.push_str(&rest[..start]);
            if tag.starts_with("<mo") {
                // It stands in for an operator, whose spacing math-core has worked out.
                let space = |side| tag.split(side).nth(1).and_then(|rest| rest.split('"').next()).unwrap_or("0");
                let (left, right) = (space("lspace=\""), space("rspace=\""));
                mathml += &format!("<mrow><mspace width=\"{left}\"/>{elements}<mspace width=\"{right}\"/></mrow>");
            } else if let Some(elements) = elements.strip_suffix("<mi mathvariant=\"normal\">\u{338}</mi>") {
                // `\not` has struck it through.
                mathml += &format!("<menclose notation=\"updiagonalstrike\">{elements}</menclose>");
            } else {
                mathml += &elements;
            }
            rest = after.split_once('>').map_or("", |(_, after)| after);
        }
        mathml + rest
    }

    /// The elements for an identifier that holds stand-ins. In a font such as `\mathrm`, letters may be joined to them.
    fn elements_for(&mut self, identifier: &str) -> String {
        let mut elements = String::new();
        for piece in identifier.split_inclusive(is_stand_in) {
            let letters = piece.trim_end_matches(is_stand_in);
            if !letters.is_empty() {
                elements += &format!("<mi mathvariant=\"normal\">{letters}</mi>");
            }
            let index = piece[letters.len()..].chars().next().map(|c| c as usize - FIRST_STAND_IN as usize);
            elements.extend(index.and_then(|index| self.stand_ins.get_mut(index)).map(std::mem::take));
        }
        elements
    }
}

fn is_stand_in(c: char) -> bool {
    c >= FIRST_STAND_IN
}

/// What math-core makes of `tex`, without the `<math>` around it.
fn math_core(tex: &Text, is_display: bool) -> Result<String, Problem> {
    let display = if is_display { MathDisplay::Block } else { MathDisplay::Inline };
    let converted = CONVERTER.convert_with_local_state(tex, display);
    let fault = |why: String, offset| unreadable(why.trim_end_matches('.'), tex.pos(offset));
    let mathml = converted.map_err(|error| fault(error.error_message(), error.0.start))?.mathml;
    let content = mathml.split_once('>').map_or("", |(_, content)| content.trim_end_matches("</math>"));
    // Chromium sets the combining arrow of `\vec` to the left of its letter.
    Ok(content.replace("<mo stretchy=\"false\">\u{20D7}", "<mo stretchy=\"false\" mathsize=\"70%\">→"))
}

fn too_deep(what: &str, limit: usize, at: Pos) -> Problem {
    let message = format!("the formula's {what} are nested deeper than the limit of {limit}");
    Diagnostic::error(message).hint("split the formula").near(at)
}
