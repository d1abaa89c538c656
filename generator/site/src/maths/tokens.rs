//! TeX's tokens: commands and characters, without the comments.

use std::fmt;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Problem};
use crate::text::{Pos, Text, is_blank};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    /// A character. Any run of white space is one space.
    Char(char),
    /// A command, without its backslash.
    Command(Arc<str>),
    /// What `\verb` holds.
    Verbatim(Arc<str>),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Token {
    pub kind: Kind,
    /// Where it is written; for a token from a macro's body, where the macro is used.
    pub at: Pos,
    /// It keeps its built-in meaning, even if a macro has its name.
    pub is_built_in: bool,
}

impl Token {
    pub fn char(c: char, at: Pos) -> Self {
        Self { kind: Kind::Char(c), at, is_built_in: false }
    }

    /// A command of our own making, which no macro can change.
    pub fn built_in(name: &str, at: Pos) -> Self {
        Self { kind: Kind::Command(name.into()), at, is_built_in: true }
    }

    pub fn is(&self, c: char) -> bool {
        self.kind == Kind::Char(c)
    }

    pub fn command(&self) -> Option<&str> {
        if let Kind::Command(name) = &self.kind { Some(name) } else { None }
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.kind {
            Kind::Char(c) => write!(f, "{c}"),
            Kind::Command(name) => write!(f, "\\{name}"),
            Kind::Verbatim(text) => write!(f, "{text}"),
        }
    }
}

/// Tokens as the text of a name, an address or a length. `\_` and its like are their characters.
pub(super) fn spelling(tokens: &[Token]) -> String {
    let spell = |token: &Token| match token.command() {
        Some(name @ ("_" | "#" | "%" | "&" | "$" | "~")) => name.to_owned(),
        _ => token.to_string(),
    };
    tokens.iter().map(spell).collect::<String>().trim().to_owned()
}

/// `tokens` in braces.
pub(super) fn grouped(tokens: Vec<Token>, at: Pos) -> Vec<Token> {
    [Token::char('{', at)].into_iter().chain(tokens).chain([Token::char('}', at)]).collect()
}

/// The error for TeX that means nothing.
pub(super) fn unreadable(why: impl fmt::Display, at: Pos) -> Problem {
    let hint = "correct the formula, or write `\\$` if a dollar sign is meant as text";
    Diagnostic::error(format!("this LaTeX cannot be read: {why}")).hint(hint).near(at)
}

/// The error for a group that `closing` does not end.
pub(super) fn unclosed(closing: &str, found: Option<&Token>, end: Pos) -> Problem {
    match found {
        Some(token) => unreadable(format!("Expected closing token \"{closing}\", but found \"{token}\""), token.at),
        None => unreadable(format!("Expected closing token \"{closing}\", but reached end of input"), end),
    }
}

/// A formula's tokens, and the place of the first `%` that drops the rest of its line but looks like a percent sign.
pub(super) fn read(tex: &Text) -> (Vec<Token>, Option<Pos>) {
    let (mut tokens, mut stray_percent) = (Vec::<Token>::with_capacity(tex.len() / 2), None);
    // For each open group, whether it is text or an address. There `%` is itself, if its line closes the group.
    let mut groups: Vec<bool> = Vec::new();
    let (mut rest, mut line_start) = (&**tex, 0);
    while let Some(c) = rest.chars().next() {
        let (offset, at) = (tex.len() - rest.len(), tex.pos_of(rest));
        rest = &rest[c.len_utf8()..];
        let in_text = groups.last() == Some(&true);
        match c {
            '\\' => {
                let (kind, after) = read_command(rest);
                tokens.push(Token { kind, at, is_built_in: false });
                rest = after;
            }
            '%' if !(in_text && rest.chars().take(200).take_while(|&c| c != '\n').any(|c| c == '}')) => {
                let before = &tex[line_start..offset];
                let is_comment = is_blank(before) || (before.ends_with(' ') && tex.trim().contains('\n'));
                let is_bare = rest.starts_with('\n') && !before.ends_with(|c: char| c.is_ascii_digit());
                stray_percent = stray_percent.or((!is_comment && !is_bare).then_some(at));
                rest = rest.split_once('\n').map_or(&rest[rest.len()..], |(_, after)| after);
                line_start = tex.len() - rest.len();
            }
            ' ' | '\t' | '\n' | '\r' => {
                line_start = if c == '\n' { offset + 1 } else { line_start };
                let is_word = |name: &str| name.starts_with(is_letter);
                if !tokens.last().is_some_and(|last| last.is(' ') || last.command().is_some_and(is_word)) {
                    tokens.push(Token::char(' ', at));
                }
            }
            _ => {
                if c == '{' {
                    groups.push(in_text || tokens.last().and_then(Token::command).is_some_and(takes_text));
                } else if c == '}' {
                    groups.pop();
                }
                tokens.push(Token::char(c, at));
            }
        }
    }
    (tokens, stray_percent)
}

fn is_letter(c: char) -> bool {
    c.is_ascii_alphabetic() || c == '@'
}

fn takes_text(command: &str) -> bool {
    ["text", "textbf", "textit", "textrm", "textsf", "texttt", "mbox", "href", "url"].contains(&command)
}

/// The command whose backslash stands before `text`, and what follows it.
fn read_command(text: &str) -> (Kind, &str) {
    // `@` is a letter only at the start of a name, as in `\@ifstar`: in `\alpha@>>>` it starts an arrow.
    let length = match text.chars().next() {
        Some(c) if is_letter(c) => text.len() - text[1..].trim_start_matches(|c: char| c.is_ascii_alphabetic()).len(),
        first => first.map_or(0, char::len_utf8),
    };
    let (name, rest) = text.split_at(length);
    if name == "verb" {
        let mut quoted = rest.strip_prefix('*').unwrap_or(rest).chars();
        if let Some((content, after)) = quoted.next().and_then(|quote| quoted.as_str().split_once(quote)) {
            let shown = if rest.starts_with('*') { content.replace(' ', "␣") } else { content.to_owned() };
            return (Kind::Verbatim(shown.into()), after);
        }
    }
    (Kind::Command(if is_blank(name) { " " } else { name }.into()), rest)
}
