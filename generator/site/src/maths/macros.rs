//! Macros, and the files and settings that define them for a whole book.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::expand::Expander;
use super::tokens::{self, Kind, Token};
use crate::diagnostic::{Diagnostic, Problem};
use crate::text::Text;

/// The commands of KaTeX and MathJax that can be said in terms of others.
pub(super) static PRELUDE: LazyLock<Macros> = LazyLock::new(|| {
    let mut macros = Macros::default();
    let tokens = tokens::read(&Text::new(include_str!("prelude.tex"), 0)).0;
    let rest = Expander::new(tokens, 0, &mut macros, [&Macros::default(); 2]).next_visible();
    assert_eq!(rest, Ok(None), "the prelude holds only definitions");
    macros
});

#[derive(Debug, Default, PartialEq)]
pub(super) struct Macro {
    /// What must follow its name.
    pub prefix: Vec<Kind>,
    /// For each parameter, the tokens that end its argument; none if that is one token or one group.
    pub parameters: Vec<Vec<Kind>>,
    /// If there is one, the first argument is optional and stands in brackets.
    pub default: Option<Vec<Token>>,
    pub body: Vec<Token>,
}

/// Macros by name. An environment's two halves are `begin NAME` and `end NAME`.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Macros(pub(super) FxHashMap<Arc<str>, Arc<Macro>>);

impl Macros {
    /// Defines a macro as KaTeX's settings do: it has as many parameters as its body uses.
    pub fn define(&mut self, name: &str, body: &Text) -> Result<(), Problem> {
        let name = name.trim().strip_prefix('\\').unwrap_or(name.trim());
        if name.chars().count() != 1 && (name.is_empty() || !name.chars().all(|c| c.is_ascii_alphabetic())) {
            let wrong = Diagnostic::warning(format!("no formula can use the macro `\\{name}`"));
            return Err(wrong.hint("a macro's name is letters only").near(body.pos(0)));
        }
        let body = tokens::read(body).0;
        let number = |pair: &[Token]| match pair[1].kind {
            Kind::Char(digit) if pair[0].is('#') => digit.to_digit(10),
            _ => None,
        };
        // A parameter counts only if those before it are used, so that the colour `#808080` is none.
        let numbers: Vec<u32> = body.windows(2).filter_map(number).collect();
        let count = (1..=9).take_while(|parameter| numbers.contains(parameter)).count();
        self.0.insert(name.into(), Arc::new(Macro { parameters: vec![Vec::new(); count], body, ..Macro::default() }));
        Ok(())
    }

    /// Adds the macros of a file: lines of `\name:body`, as mdbook-katex reads them, or LaTeX's own definitions.
    pub fn read_file(&mut self, text: &Text) -> Vec<Problem> {
        fn entry(line: &str) -> Option<(&str, &str)> {
            let (name, body) = line.trim().strip_prefix('\\')?.split_once(':')?;
            (!name.trim_end().contains(['\\', '{', ' '])).then_some((name, body))
        }
        if !text.lines().any(|line| entry(line).is_some()) {
            return self.read_definitions(text).err().into_iter().collect();
        }
        let lines = text.lines().filter(|line| line.trim_start().starts_with('\\'));
        let define = |line| match entry(line) {
            Some((name, body)) => self.define(name, &text.part(body)),
            None => self.read_definitions(&text.part(line)),
        };
        lines.map(define).filter_map(Result::err).collect()
    }

    /// What the macro `name` stands for, if that is only words.
    pub fn words(&self, name: &str) -> Option<String> {
        let body = &self.0.get(name).filter(|it| it.parameters.is_empty())?.body;
        let is_plain = |token: &Token| matches!(token.kind, Kind::Char(c) if !"^_$".contains(c));
        body.iter().all(is_plain).then(|| tokens::spelling(body))
    }

    fn read_definitions(&mut self, text: &Text) -> Result<(), Problem> {
        let (tokens, none) = (tokens::read(text).0, Self::default());
        let mut input = Expander::new(tokens, text.pos(text.len()), self, [&none, &PRELUDE]);
        while let Some(token) = input.next_visible()? {
            // Definitions that were copied from a page may still have their dollars.
            if !token.is('$') {
                let stray = Diagnostic::error(format!("`{token}` does not define a macro"));
                return Err(stray.hint("write `\\newcommand{\\name}{…}`, or a line `\\name:{…}`").near(token.at));
            }
        }
        Ok(())
    }
}
