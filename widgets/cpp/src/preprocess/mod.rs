//! The preprocessor: follows `#include`, chooses among the branches of `#if`, and expands macros.

mod condition;
pub mod lexer;
mod macros;

use crate::diagnostic::{Diagnostic, Result};
use crate::ir::Unrolling;
use crate::limits;
use crate::source::{Headers, Span};
use lexer::{Class, Token};
use macros::Macros;

/// What stands before a loop in place of its `#pragma unroll N`, followed by `(N)`.
pub const UNROLL: &str = "__lab_unroll";

/// An `#if` that has begun.
#[derive(Clone)]
struct Condition {
    span: Span,
    is_live: bool,
    /// Whether no later branch can be live.
    is_settled: bool,
}

#[derive(Clone, Default)]
pub struct Preprocessor<'s> {
    pub headers: Option<&'s dyn Headers>,
    /// The path of each of the reader's files, by [`Span::file`].
    pub files: Vec<String>,
    /// The headers named in quotation marks that were not found.
    pub missing: Vec<String>,
    pub output: Vec<Token<'s>>,
    /// Whether the reader's text names `__CUDA_ARCH__`, and so may read differently for the host.
    pub has_met_architecture: bool,
    pub unrollings: Vec<Unrolling>,
    macros: Macros<'s>,
    conditions: Vec<Condition>,
    /// The files that said `#pragma once`.
    included_once: Vec<u32>,
    include_depth: u32,
    included_bytes: usize,
}

impl<'s> Preprocessor<'s> {
    /// Appends the tokens of a text that the reader did not write.
    pub fn add_built_in(&mut self, text: &'s str) -> Result<()> {
        self.add(&lexer::tokens(text, None))
    }

    /// Appends the tokens of the reader's main file.
    pub fn add_main(&mut self, path: &str, text: &'s str) -> Result<()> {
        self.files.push(path.into());
        self.name_file(0)?;
        self.add(&lexer::tokens(text, Some(0)))
    }

    /// Defines a macro as a command line does.
    pub fn define(&mut self, name: &str, value: &str) -> Result<()> {
        let line = format!("{name} {value}");
        let tokens: Vec<_> = lexer::tokens(&line, None).into_iter().map(Token::into_owned).collect();
        self.define_from(&tokens, Span::default())
    }

    pub fn undefine(&mut self, name: &str) {
        self.macros.undefine(name);
    }

    fn define_from(&mut self, line: &[Token<'s>], span: Span) -> Result<()> {
        self.macros.define(line, span)?;
        // `<assert.h>` is never read, so this does what it would.
        if line[0].text == "NDEBUG" { self.define("assert(...)", "((void)0)") } else { Ok(()) }
    }

    fn name_file(&mut self, file: u32) -> Result<()> {
        // Only the file's own name is shown, so that a program prints the same wherever it lies.
        let name = self.files[file as usize].rsplit(['/', '\\']).next().unwrap_or_default().replace('"', "");
        self.define("__FILE__", &format!("\"{}\"", if name.is_empty() { "kernel.cu" } else { &name }))
    }

    fn add(&mut self, tokens: &[Token<'s>]) -> Result<()> {
        if let Some(last) = tokens.last().filter(|last| last.text == "/*") {
            return Err(Diagnostic::at(last.span, "this comment is never closed").with_hint("end it with `*/`"));
        }
        self.has_met_architecture |=
            tokens.iter().any(|token| token.span.is_readers() && token.text == "__CUDA_ARCH__");
        let outer_conditions = std::mem::take(&mut self.conditions);
        let is_directive = |token: &Token| token.starts_line && token.text == "#";
        let mut rest = tokens;
        while let Some(first) = rest.first() {
            let ends = |token: &Token| if is_directive(first) { token.starts_line } else { is_directive(token) };
            let (run, after) = rest.split_at(rest[1..].iter().position(ends).map_or(rest.len(), |at| at + 1));
            if is_directive(first) {
                self.directive(&run[1..], first.span)?;
                self.note_unrolling(run, after);
            } else if self.is_live() {
                self.macros.expand(run, &mut self.output)?;
            }
            rest = after;
        }
        match std::mem::replace(&mut self.conditions, outer_conditions).last() {
            Some(open) => Err(Diagnostic::at(open.span, "this `#if` has no `#endif`")),
            None => Ok(()),
        }
    }

    /// Keeps a directive if it is the reader's `#pragma unroll`. A count that needs more than macros goes to the parser.
    fn note_unrolling(&mut self, line: &[Token<'s>], after: &[Token<'s>]) {
        let mut words = Vec::new();
        let ([_, name, what, count @ ..], [next, ..]) = (line, after) else { return };
        let is_heeded = (&*name.text, &*what.text) == ("pragma", "unroll") && next.span.is_readers() && self.is_live();
        if !is_heeded || self.macros.expand(count, &mut words).is_err() {
            return;
        }
        if words.iter().all(|word| word.class != Class::Word) {
            let turns = condition::value(&words, what.span).ok().and_then(|turns| u32::try_from(turns).ok());
            if count.is_empty() || turns.is_some_and(|turns| turns > 0) {
                self.unrollings.push(Unrolling { span: next.span, turns });
            }
        } else if matches!(&*next.text, "for" | "while" | "do") && is_balanced(&words) {
            let token = |class, text: &'static str| Token::new(class, text, what.span);
            self.output.extend([token(Class::Word, UNROLL), token(Class::Sign, "(")]);
            self.output.extend(words);
            self.output.push(token(Class::Sign, ")"));
        }
    }

    fn is_live(&self) -> bool {
        self.conditions.last().is_none_or(|condition| condition.is_live)
    }

    fn directive(&mut self, line: &[Token<'s>], span: Span) -> Result<()> {
        let Some((name, rest)) = line.split_first() else { return Ok(()) };
        let (name, first) = (&*name.text, rest.first().map_or("", |token| &token.text));
        match name {
            "if" | "ifdef" | "ifndef" | "elif" | "else" | "endif" => self.branch(name, rest, span)?,
            _ if !self.is_live() => {}
            "define" => self.define_from(rest, span)?,
            "undef" => self.undefine(first),
            "include" => self.include(rest, span)?,
            "pragma" if first == "once" && span.is_readers() => self.included_once.push(span.file),
            "pragma" | "line" | "warning" => {}
            "error" => {
                let words: Vec<_> = rest.iter().map(|token| &*token.text).collect();
                return Err(Diagnostic::at(span, format!("#error {}", words.join(" "))));
            }
            _ => return Err(Diagnostic::at(span, format!("`#{name}` is not a directive"))),
        }
        Ok(())
    }

    /// Handles `#if` and its family.
    fn branch(&mut self, name: &str, rest: &[Token<'s>], span: Span) -> Result<()> {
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
            "if" | "elif" => condition::holds(&mut self.macros, rest, span)?,
            _ => rest.first().is_some_and(|first| self.macros.is_defined(&first.text)) == (name == "ifdef"),
        };
        self.conditions.push(Condition { span, is_live, is_settled: is_settled || is_live });
        Ok(())
    }

    /// Reads a header, if it can be found. The lab's own library stands in for the usual ones.
    fn include(&mut self, line: &[Token<'s>], span: Span) -> Result<()> {
        let mut expanded = Vec::new();
        match line.first() {
            Some(first) if first.class == Class::Word => self.macros.expand(line, &mut expanded)?,
            _ => expanded.extend_from_slice(line),
        }
        let spelt: String = expanded.iter().map(|token| &*token.text).collect();
        let (name, is_quoted) = (spelt.trim_matches(['"', '<', '>']), spelt.starts_with('"'));
        let from = self.files.get(span.file as usize).map_or("", String::as_str);
        let Some(header) = self.headers.and_then(|headers| headers.find(name, from, is_quoted)) else {
            self.missing.extend((is_quoted || is_of_cutlass(name)).then(|| name.to_owned()));
            return Ok(());
        };
        let file = self.files.iter().position(|path| *path == header.path).unwrap_or(self.files.len()) as u32;
        if file as usize == self.files.len() {
            self.files.push(header.path);
        }
        if self.included_once.contains(&file) {
            return Ok(());
        }
        self.included_bytes += header.text.len().max(1024);
        if self.include_depth >= limits::INCLUDE_DEPTH {
            let message = format!("headers include one another more than {} levels deep", limits::INCLUDE_DEPTH);
            return Err(Diagnostic::at(span, message).with_hint("start each header with `#pragma once`"));
        }
        if self.included_bytes > limits::INCLUDED_BYTES {
            let message = format!("with `{name}` the headers come to more than {} bytes", limits::INCLUDED_BYTES);
            return Err(Diagnostic::at(span, message).with_hint("include only those that the program needs"));
        }
        let text = header.text.strip_prefix('\u{feff}').unwrap_or(&header.text);
        let tokens: Vec<_> = lexer::tokens(text, Some(file)).into_iter().map(Token::into_owned).collect();
        self.include_depth += 1;
        self.name_file(file)?;
        self.add(&tokens)?;
        self.include_depth -= 1;
        self.name_file(span.file)
    }
}

/// Whether each bracket among some tokens has its partner there.
fn is_balanced(tokens: &[Token]) -> bool {
    let mut awaited = Vec::new();
    for token in tokens {
        match &*token.text {
            "(" => awaited.push(")"),
            "[" => awaited.push("]"),
            "{" => awaited.push("}"),
            closing @ (")" | "]" | "}") if awaited.pop() != Some(closing) => return false,
            _ => {}
        }
    }
    awaited.is_empty()
}

/// Whether a header belongs to CuTe or CUTLASS.
pub fn is_of_cutlass(header: &str) -> bool {
    header.starts_with("cute/") || header.starts_with("cutlass/")
}
