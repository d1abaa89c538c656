//! The preprocessor's directives. `#include` and `#pragma` are passed over.

use super::compiler::Compiler;
use super::index::Unit;
use super::lexer::{self, Class, Token};
use super::macros::Macros;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Span;

/// An `#if` that has begun.
struct Condition {
    span: Span,
    is_live: bool,
    /// Whether no later branch can be live.
    is_settled: bool,
}

#[derive(Default)]
pub struct Preprocessor<'s> {
    macros: Macros<'s>,
    conditions: Vec<Condition>,
    /// The work that conditions have taken, which counts towards the compiler's limit.
    work: u64,
    pub output: Vec<Token<'s>>,
}

impl<'s> Preprocessor<'s> {
    /// Appends a text's tokens to the output, and then an `End`.
    pub fn add(&mut self, text: &'s str, is_readers: bool) -> Result<()> {
        let tokens = lexer::tokens(text, is_readers);
        if let Some(last) = tokens.last().filter(|last| last.text == "/*") {
            return Err(Diagnostic::at(last.span, "this comment is never closed: end it with `*/`"));
        }
        let is_directive = |token: &Token| token.starts_line && token.text == "#";
        let mut rest = &tokens[..];
        while let Some(first) = rest.first() {
            let ends = |token: &Token| if is_directive(first) { token.starts_line } else { is_directive(token) };
            let (run, after) = rest.split_at(rest[1..].iter().position(ends).map_or(rest.len(), |at| at + 1));
            if is_directive(first) {
                self.directive(&run[1..], first.span)?;
            } else if self.is_live() {
                self.macros.expand(run, &mut self.output)?;
            }
            rest = after;
        }
        if let Some(open) = self.conditions.last() {
            return Err(Diagnostic::at(open.span, "this `#if` has no `#endif`"));
        }
        self.output.push(Token::new(Class::End, "", tokens.last().map(|last| last.span).unwrap_or_default()));
        Ok(())
    }

    fn is_live(&self) -> bool {
        self.conditions.last().is_none_or(|condition| condition.is_live)
    }

    fn directive(&mut self, line: &[Token<'s>], span: Span) -> Result<()> {
        let Some((name, rest)) = line.split_first() else { return Ok(()) };
        let (name, first) = (&*name.text, rest.first().map_or("", |token| &token.text));
        match name {
            "if" | "ifdef" | "ifndef" | "elif" | "else" | "endif" => {
                let is_settled = if name.starts_with("if") {
                    !self.is_live()
                } else {
                    let missing = || Diagnostic::at(span, format!("this `#{name}` has no `#if`"));
                    self.conditions.pop().ok_or_else(missing)?.is_settled
                };
                let is_live = match name {
                    "endif" => return Ok(()),
                    _ if is_settled => false,
                    "else" => true,
                    "if" | "elif" => self.holds(rest, span)?,
                    _ => self.macros.is_defined(first) == (name == "ifdef"),
                };
                self.conditions.push(Condition { span, is_live, is_settled: is_settled || is_live });
            }
            _ if !self.is_live() => {}
            "define" => self.macros.define(rest, span)?,
            "undef" => self.macros.undefine(first),
            "include" | "pragma" | "line" | "warning" => {}
            "error" => {
                let words: Vec<_> = rest.iter().map(|token| &*token.text).collect();
                return Err(Diagnostic::at(span, format!("#error {}", words.join(" "))));
            }
            _ => return Err(Diagnostic::at(span, format!("`#{name}` is not a directive"))),
        }
        Ok(())
    }

    /// Evaluates the condition of an `#if`. Names that are not macros count as 0, with any arguments.
    fn holds(&mut self, line: &[Token<'s>], span: Span) -> Result<bool> {
        let number = |truth: bool| Token::new(Class::Number, if truth { "1L" } else { "0L" }, span);
        let (mut tested, mut tokens) = (Vec::new(), line.iter());
        while let Some(token) = tokens.next() {
            if token.text != "defined" {
                tested.push(token.clone());
                continue;
            }
            let mut name = tokens.next();
            if name.is_some_and(|open| open.text == "(") {
                (name, _) = (tokens.next(), tokens.next());
            }
            tested.push(number(name.is_some_and(|name| self.macros.is_defined(&name.text))));
        }
        let (mut expanded, mut plain) = (Vec::new(), Vec::new());
        self.macros.expand(&tested, &mut expanded)?;
        let mut tokens = expanded.into_iter().peekable();
        while let Some(token) = tokens.next() {
            let is_word = token.class == Class::Word;
            plain.push(if is_word { number(token.text == "true") } else { token });
            let mut depth = 0;
            while let Some(inner) = tokens.next_if(|next| is_word && (depth > 0 || next.text == "(")) {
                depth += i32::from(inner.text == "(") - i32::from(inner.text == ")");
            }
        }
        plain.push(Token::new(Class::End, "", span));
        let unit = Unit::new(&plain, 0..0)?;
        let mut compiler = Compiler::new(&unit, &[]);
        (compiler.builder.span, compiler.work) = (span, self.work);
        let holds = compiler.whole_condition()?;
        self.work = compiler.work;
        Ok(holds)
    }
}
