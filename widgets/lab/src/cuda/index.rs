//! Finds the names that a file or a struct declares, without understanding their declarations.
//!
//! A declaration is parsed only when a kernel uses it. That is how host code is passed over: it needs nothing but
//! brackets that match.

use std::collections::BTreeMap;
use std::ops::Range;

use super::lexer::{Class, Token};
use crate::diagnostic::{Diagnostic, Result};

/// The name under which constructors are found.
pub const CONSTRUCTOR: &str = "{constructor}";
/// The name under which conversion operators are found. Other operators go by their signs.
pub const CONVERSION: &str = "{conversion}";

/// Words that stand before brackets and are no part of a type or a name.
pub fn is_attribute(word: &str) -> bool {
    matches!(word, "__launch_bounds__" | "__maxnreg__" | "__cluster_dims__" | "__attribute__" | "__declspec")
        || matches!(word, "alignas" | "__align__" | "__builtin_align__")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// With the place of the `(` before its parameters.
    Function(usize),
    /// A variable or a `typedef`, with the place of its declarator unless that is the first.
    Variable(Option<usize>),
    /// `using name = type`.
    Alias,
    /// A struct, a union or an enumeration.
    Tag,
    Enumerator,
}

/// Where a name is declared. Places are indices of tokens.
#[derive(Clone, Copy, Debug)]
pub struct Declaration<'t> {
    pub name: &'t str,
    pub sort: Sort,
    /// The innermost namespace, or the struct that stands before `::` in the name.
    pub namespace: &'t str,
    /// The `<` before its template parameters.
    pub template: Option<usize>,
    /// Its first specifier.
    pub start: usize,
    /// Its name.
    pub at: usize,
}

/// The preprocessed text, with what is declared in it.
pub struct Unit<'t> {
    /// The last is an `End`.
    pub tokens: &'t [Token<'t>],
    /// For each opening bracket, its closing one; for any other token, itself.
    partners: Vec<u32>,
    pub declarations: Vec<Declaration<'t>>,
    by_name: BTreeMap<&'t str, Vec<usize>>,
    /// Other names for namespaces.
    pub aliases: Vec<(&'t str, &'t str)>,
    /// The functions with no body that give default arguments, each with the place of its `(`.
    pub prototypes: Vec<(&'t str, usize)>,
}

impl<'t> Unit<'t> {
    /// Matches the brackets, and indexes the declarations in `range`.
    pub fn new(tokens: &'t [Token<'t>], range: Range<usize>) -> Result<Self> {
        let partners = partners(tokens)?;
        let mut unit = Self {
            tokens,
            partners,
            declarations: Vec::new(),
            by_name: BTreeMap::new(),
            aliases: Vec::new(),
            prototypes: Vec::new(),
        };
        let Scanner { found, aliases, prototypes, .. } = Scanner::scan(&unit, range, "");
        for (index, declaration) in found.iter().enumerate() {
            unit.by_name.entry(declaration.name).or_default().push(index);
        }
        Ok(Self { declarations: found, aliases, prototypes, ..unit })
    }

    pub fn token(&self, at: usize) -> &'t Token<'t> {
        &self.tokens[at.min(self.tokens.len() - 1)]
    }

    pub fn text(&self, at: usize) -> &'t str {
        &self.token(at).text
    }

    pub fn is_word(&self, at: usize) -> bool {
        self.token(at).class == Class::Word
    }

    /// The place after a token, or after all that it brackets.
    pub fn after(&self, at: usize) -> usize {
        self.partners.get(at).map_or(at, |&partner| partner as usize) + 1
    }

    /// The first of these signs from `at` on, outside brackets; or else where the enclosing brackets end.
    pub fn find(&self, mut at: usize, signs: &[&str]) -> usize {
        while !matches!(self.text(at), "" | ")" | "]" | "}") && !signs.contains(&self.text(at)) {
            at = self.after(at);
        }
        at
    }

    /// The place after the `>` that closes the `<` at `open`, if one does soon.
    pub fn after_angles(&self, open: usize) -> Option<usize> {
        let (mut at, mut depth) = (open, 0);
        for _ in 0..256 {
            match self.text(at) {
                "<" => depth += 1,
                ">" if depth == 1 => return Some(at + 1),
                ">" => depth -= 1,
                "" | ";" | ")" | "]" | "}" => break,
                _ => {}
            }
            at = self.after(at);
        }
        None
    }

    /// Like [`find`](Self::find), but also passes over template arguments.
    pub fn find_outside_angles(&self, mut at: usize, signs: &[&str]) -> usize {
        while !matches!(self.text(at), "" | ")" | "]" | "}") && !signs.contains(&self.text(at)) {
            let opens = self.text(at) == "<" && self.is_word(at.wrapping_sub(1));
            at = opens.then(|| self.after_angles(at)).flatten().unwrap_or(self.after(at));
        }
        at
    }

    /// The declarations of a name in the file.
    pub fn named(&self, name: &str) -> Vec<Declaration<'t>> {
        self.by_name.get(name).into_iter().flatten().map(|&index| self.declarations[index]).collect()
    }

    /// The declarations that pass a test, with only the first of each name.
    pub fn first_of_each(&self, test: impl Fn(&Declaration) -> bool) -> Vec<Declaration<'t>> {
        let mut is_seen = vec![false; self.declarations.len()];
        let mut is_new = |name| !std::mem::replace(&mut is_seen[self.by_name[name][0]], true);
        self.declarations.iter().filter(|it| test(it) && is_new(it.name)).copied().collect()
    }

    /// The members of the struct whose body opens at `open`.
    pub fn members(&self, open: usize, name: &'t str) -> Vec<Declaration<'t>> {
        Scanner::scan(self, open + 1..self.after(open) - 1, name).found
    }

    /// Whether a word stands among the first of a declaration's specifiers.
    pub fn is_marked(&self, declaration: &Declaration, word: &str) -> bool {
        let places = std::iter::successors(Some(declaration.start), |&at| Some(self.after(at)));
        places.take_while(|&at| at < declaration.at).take(32).any(|at| self.text(at) == word)
    }

    pub fn is_built_in(&self, declaration: &Declaration) -> bool {
        self.token(declaration.at).span.line == 0
    }
}

fn partners(tokens: &[Token]) -> Result<Vec<u32>> {
    let (mut partners, mut open): (Vec<u32>, Vec<usize>) = ((0..tokens.len() as u32).collect(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        match (&*token.text, open.last().map(|&start| (&*tokens[start].text, start))) {
            ("(" | "[" | "{", _) => open.push(at),
            (")", Some(("(", start))) | ("]", Some(("[", start))) | ("}", Some(("{", start))) => {
                partners[start] = at as u32;
                open.pop();
            }
            (")" | "]", None | Some(("{", _))) | ("}", None) => {
                return Err(Diagnostic::at(token.span, format!("this `{}` closes nothing", token.text)));
            }
            (")" | "]" | "}" | "", Some((sign, start))) => {
                return Err(Diagnostic::at(tokens[start].span, format!("this `{sign}` is never closed")));
            }
            _ => {}
        }
    }
    Ok(partners)
}

struct Scanner<'u, 't> {
    unit: &'u Unit<'t>,
    /// The struct whose members are being found, if any.
    owner: &'t str,
    found: Vec<Declaration<'t>>,
    aliases: Vec<(&'t str, &'t str)>,
    prototypes: Vec<(&'t str, usize)>,
}

impl<'u, 't> Scanner<'u, 't> {
    fn scan(unit: &'u Unit<'t>, Range { start: mut at, end }: Range<usize>, owner: &'t str) -> Self {
        let mut scanner = Self { unit, owner, found: Vec::new(), aliases: Vec::new(), prototypes: Vec::new() };
        let mut namespaces = Vec::new();
        while at < end {
            let namespace = namespaces.last().copied().unwrap_or("");
            at = match (unit.text(at), unit.text(at + 1)) {
                ("" | ";", _) | ("inline", "namespace") => at + 1,
                ("public" | "private" | "protected", ":") => at + 2,
                ("}", _) => {
                    namespaces.pop();
                    at + 1
                }
                ("extern", "\"C\"" | "\"C++\"") if unit.text(at + 2) == "{" => {
                    namespaces.push(namespace);
                    at + 3
                }
                ("namespace", name) => {
                    let stop = unit.find(at, &["{", ";"]);
                    match unit.text(stop) {
                        "{" => namespaces.push(if name == "{" { namespace } else { unit.text(stop - 1) }),
                        _ => scanner.aliases.push((name, unit.text(stop - 1))),
                    }
                    stop + 1
                }
                _ => scanner.item(at, namespace).max(at + 1),
            };
        }
        scanner
    }

    /// Notes what one declaration declares, and gives the place after it.
    fn item(&mut self, mut at: usize, namespace: &'t str) -> usize {
        let (unit, mut template) = (self.unit, None);
        while unit.text(at) == "template" {
            template = Some(at + 1).filter(|&open| unit.text(open) == "<");
            let Some(next) = template.and_then(|open| unit.after_angles(open)) else { return unit.find(at, &[";"]) };
            at = next;
        }
        let mut item = Declaration { name: "", sort: Sort::Variable(None), namespace, template, start: at, at };
        if matches!(unit.text(at), "using" | "static_assert") {
            if unit.text(at + 2) == "=" {
                self.found.push(Declaration { name: unit.text(at + 1), sort: Sort::Alias, at: at + 1, ..item });
            }
            return unit.find(at, &[";"]);
        }
        loop {
            at = match (unit.text(at), unit.text(at + 1)) {
                (word, "(") if is_attribute(word) || word == "decltype" => unit.after(at + 1),
                ("[", "[") => unit.after(at),
                ("struct" | "class" | "union" | "enum", _) => self.tag(item, at),
                ("operator", _) => return self.operator(item, at),
                ("<", _) => unit.after_angles(at).unwrap_or(at + 1),
                ("(", "*" | "&") => {
                    (item.name, item.at) = (unit.text(unit.after(at) - 2), unit.after(at) - 2);
                    unit.find(at, &["=", ",", ";"])
                }
                ("(", _) => return self.function(item, at),
                ("=" | "[" | "{" | "," | ";" | ":", _) => {
                    let end = unit.find_outside_angles(at, &[",", ";"]);
                    if !item.name.is_empty() {
                        self.found.push(item);
                    }
                    if unit.text(end) != "," {
                        return end;
                    }
                    (item.name, item.sort) = ("", Sort::Variable(Some(end + 1)));
                    end + 1
                }
                ("" | "}", _) => return at,
                (word, _) => {
                    if unit.is_word(at) {
                        (item.name, item.at) = (word, at);
                    }
                    at + 1
                }
            };
        }
    }

    /// Notes a struct or an enumeration that is defined at `keyword`, and gives the place after it.
    fn tag(&mut self, item: Declaration<'t>, keyword: usize) -> usize {
        let unit = self.unit;
        let mut at = keyword + 1 + usize::from(matches!(unit.text(keyword + 1), "class" | "struct"));
        while is_attribute(unit.text(at)) {
            at = unit.after(at + 1);
        }
        let name = if unit.is_word(at) { unit.text(at) } else { "" };
        let next = at + usize::from(!name.is_empty());
        let next = if unit.text(next) == "<" { unit.after_angles(next).unwrap_or(next) } else { next };
        let open = if matches!(unit.text(next), ":" | "final") { unit.find(next, &["{", ";"]) } else { next };
        if unit.text(open) != "{" {
            return open;
        }
        let (end, item) = (unit.after(open), Declaration { name, start: keyword, at, ..item });
        if unit.text(keyword) == "enum" {
            let mut at = open + 1;
            while at < end - 1 {
                let namespace = if name.is_empty() { item.namespace } else { name };
                self.found.push(Declaration { name: unit.text(at), sort: Sort::Enumerator, namespace, at, ..item });
                at = unit.find(at, &[","]) + 1;
            }
        } else if name.is_empty() && unit.text(end) == ";" {
            self.found.push(item);
        }
        if !name.is_empty() {
            self.found.push(Declaration { sort: Sort::Tag, ..item });
        }
        end
    }

    fn operator(&mut self, item: Declaration<'t>, at: usize) -> usize {
        let name = match (self.unit.text(at + 1), self.unit.text(at + 2)) {
            _ if self.unit.is_word(at + 1) => CONVERSION,
            (">", ">") => ">>",
            (">", ">=") => ">>=",
            (sign, _) => sign,
        };
        let open = self.unit.find(self.unit.after(at + 1), &["(", ";"]);
        self.function(Declaration { name, at, ..item }, open)
    }

    /// Notes a function if it has a body, and gives the place after it.
    fn function(&mut self, mut item: Declaration<'t>, open: usize) -> usize {
        let unit = self.unit;
        let Some(body) = body(unit, open) else {
            if unit.text(unit.find(open + 1, &["="])) == "=" {
                self.prototypes.push((item.name, open));
            }
            return unit.find(open, &[";"]);
        };
        let before = unit.text(item.at.wrapping_sub(1));
        if before == "::" {
            item.namespace = unit.text(item.at.wrapping_sub(2));
        }
        if item.name == self.owner || (before == "::" && item.name == item.namespace) {
            item.name = CONSTRUCTOR;
        }
        if before == "~" {
            item.name = "~";
        }
        self.found.push(Declaration { sort: Sort::Function(open), ..item });
        unit.after(body)
    }
}

/// The `{` of the function whose parameters open at `open`.
pub fn body(unit: &Unit, open: usize) -> Option<usize> {
    let mut at = unit.find(open, &["{", ";", ":"]);
    while matches!(unit.text(at), ":" | ",") {
        at = unit.after(unit.find(at + 1, &["(", "{", ";"]));
    }
    (unit.text(at) == "{").then_some(at)
}
