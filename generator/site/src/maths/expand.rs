//! A formula's tokens, one at a time, with macros expanded and definitions taken in.

use std::sync::Arc;

use super::macros::{Macro, Macros};
use super::tokens::{Kind, Token, grouped, spelling, unclosed, unreadable};
use crate::diagnostic::{Diagnostic, Problem};
use crate::limits::{FORMULA_DEPTH, MACRO_TOKENS};
use crate::text::Pos;

pub(super) struct Expander<'a> {
    /// What is left to read, last first.
    pending: Vec<Token>,
    /// Where the formula ends.
    pub end: Pos,
    /// Takes the definitions.
    own: &'a mut Macros,
    /// Where a name that `own` lacks is looked up, in order.
    inherited: [&'a Macros; 2],
    /// The tokens that expansion may still make.
    budget: usize,
    /// How many expansions are waiting for the one under way.
    depth: usize,
}

impl<'a> Expander<'a> {
    pub fn new(mut tokens: Vec<Token>, end: Pos, own: &'a mut Macros, inherited: [&'a Macros; 2]) -> Self {
        tokens.reverse();
        let budget = MACRO_TOKENS + 64 * tokens.len();
        Self { pending: tokens, end, own, inherited, budget, depth: 0 }
    }

    /// Makes `tokens` the next to be read.
    pub fn push(&mut self, tokens: impl IntoIterator<Item = Token, IntoIter: DoubleEndedIterator>) {
        self.pending.extend(tokens.into_iter().rev());
    }

    /// The next token that is not a macro or a definition.
    pub fn next(&mut self) -> Result<Option<Token>, Problem> {
        while let Some(token) = self.pending.pop() {
            if !self.expand(&token)? {
                return Ok(Some(token));
            }
        }
        Ok(None)
    }

    /// The same, past any spaces.
    pub fn next_visible(&mut self) -> Result<Option<Token>, Problem> {
        loop {
            match self.next()? {
                Some(token) if token.is(' ') => {}
                other => return Ok(other),
            }
        }
    }

    /// The very next token, as it is written.
    pub fn peek(&self) -> Option<&Token> {
        self.pending.last()
    }

    /// Where the very next token is, or else the formula's end.
    pub fn here(&self) -> Pos {
        self.peek().map_or(self.end, |token| token.at)
    }

    /// All the tokens that are left, as they are written.
    pub fn ahead(&self) -> impl Iterator<Item = &Token> {
        self.pending.iter().rev()
    }

    pub fn skip_spaces(&mut self) {
        while self.pending.pop_if(|token| token.is(' ')).is_some() {}
    }

    /// Takes the next visible token if it is `c`. Spaces are only taken with it.
    pub fn take(&mut self, c: char) -> bool {
        let index = self.pending.iter().rposition(|token| !token.is(' ')).filter(|&index| self.pending[index].is(c));
        index.map(|index| self.pending.truncate(index)).is_some()
    }

    /// Takes the next visible token, once macros are expanded, if it is one of the commands `names`. Gives its name.
    pub fn take_command<'n>(&mut self, names: &[&'n str]) -> Result<Option<&'n str>, Problem> {
        let token = self.next_visible()?;
        let command = token.as_ref().and_then(Token::command);
        let found = names.iter().copied().find(|&name| Some(name) == command);
        self.push(token.filter(|_| found.is_none()));
        Ok(found)
    }

    /// Whether `token` is a macro that stands for several tokens, and takes no arguments.
    pub fn is_constant(&self, token: &Token) -> bool {
        self.meaning(token)
            .is_some_and(|it| it.parameters.is_empty() && it.body.len() > 1 && !it.body.iter().any(looks_ahead))
    }

    /// Removes a macro that the chapter has defined, and gives its body.
    pub fn undefine(&mut self, name: &str) -> Option<String> {
        self.own.0.remove(name).map(|it| spelling(&it.body))
    }

    /// One argument, unexpanded: a token, or what a pair of braces holds.
    pub fn argument(&mut self) -> Result<Vec<Token>, Problem> {
        self.skip_spaces();
        match self.pending.pop() {
            Some(token) if token.is('{') => self.until(&[Kind::Char('}')]),
            Some(token) if !token.is('}') => Ok(vec![token]),
            other => Err(unreadable("Expected an argument", other.map_or(self.end, |token| token.at))),
        }
    }

    /// One argument, expanded.
    pub fn expanded_argument(&mut self) -> Result<Vec<Token>, Problem> {
        let argument = self.argument()?;
        self.expanded(argument)
    }

    /// An argument in brackets, if there is one.
    pub fn optional(&mut self) -> Result<Option<Vec<Token>>, Problem> {
        self.take('[').then(|| self.until(&[Kind::Char(']')])).transpose()
    }

    /// The tokens before the first `ending` that is outside braces. That is taken too.
    pub fn until(&mut self, ending: &[Kind]) -> Result<Vec<Token>, Problem> {
        let (mut tokens, mut depth) = (Vec::new(), 0_usize);
        while depth > 0 || !self.take_all(ending) {
            match self.pending.pop() {
                Some(token) if depth > 0 || !token.is('}') => {
                    depth = depth + usize::from(token.is('{')) - usize::from(token.is('}'));
                    tokens.push(token);
                }
                found => return Err(unclosed(&spell(ending), found.as_ref(), self.end)),
            }
        }
        Ok(tokens)
    }

    fn take_all(&mut self, kinds: &[Kind]) -> bool {
        let is_next = self.pending.iter().rev().take(kinds.len()).map(|token| &token.kind).eq(kinds);
        self.pending.truncate(self.pending.len() - if is_next { kinds.len() } else { 0 });
        is_next
    }

    fn expanded(&mut self, mut tokens: Vec<Token>) -> Result<Vec<Token>, Problem> {
        self.spend(tokens.len(), tokens.first().map_or(self.end, |token| token.at))?;
        tokens.reverse();
        let outer = std::mem::replace(&mut self.pending, tokens);
        let expanded = self.nested(|input| std::iter::from_fn(|| input.next().transpose()).collect());
        self.pending = outer;
        expanded
    }

    fn nested<T>(&mut self, expand: impl FnOnce(&mut Self) -> Result<T, Problem>) -> Result<T, Problem> {
        if self.depth == FORMULA_DEPTH {
            return Err(endless(self.here()));
        }
        self.depth += 1;
        let result = expand(self);
        self.depth -= 1;
        result
    }

    /// Counts tokens that are about to be made against the limit.
    pub fn spend(&mut self, tokens: usize, at: Pos) -> Result<(), Problem> {
        self.budget = self.budget.checked_sub(tokens + 1).ok_or_else(|| endless(at))?;
        Ok(())
    }

    fn find(&self, name: &str) -> Option<&Arc<Macro>> {
        [&*self.own].into_iter().chain(self.inherited).find_map(|macros| macros.0.get(name))
    }

    fn meaning(&self, token: &Token) -> Option<&Arc<Macro>> {
        self.find(token.command().filter(|_| !token.is_built_in)?)
    }

    /// Acts on `token` if it is a macro or a definition, and says whether it was.
    fn expand(&mut self, token: &Token) -> Result<bool, Problem> {
        let Some(name) = token.command() else { return Ok(false) };
        if let Some(meaning) = self.meaning(token).cloned() {
            return self.call(&meaning, token.at).map(|()| true);
        }
        match name {
            "def" | "gdef" => self.def(false)?,
            "edef" | "xdef" => self.def(true)?,
            "let" => self.alias()?,
            "newcommand" | "renewcommand" => self.new_command(true)?,
            "providecommand" => self.new_command(false)?,
            "newenvironment" | "renewenvironment" => self.new_environment()?,
            "begin" | "end" => return self.own_environment(name, token.at),
            "expandafter" => {
                let (first, second) = (self.pending.pop(), self.pending.pop());
                if let Some(second) = second
                    && !self.nested(|input| input.expand(&second))?
                {
                    self.pending.push(second);
                }
                self.pending.extend(first);
            }
            "noexpand" => self.pending.last_mut().into_iter().for_each(|next| next.is_built_in = true),
            "@ifstar" | "@ifnextchar" => {
                let wanted = if name == "@ifstar" { None } else { self.argument()?.pop() };
                let (yes, no) = (self.argument()?, self.argument()?);
                self.skip_spaces();
                let holds = match wanted {
                    Some(wanted) => self.peek().is_some_and(|next| next.kind == wanted.kind),
                    None => self.take('*'),
                };
                self.push(if holds { yes } else { no });
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Reads a macro's arguments, and puts its body in their place.
    fn call(&mut self, meaning: &Macro, at: Pos) -> Result<(), Problem> {
        if !self.take_all(&meaning.prefix) {
            return Err(unreadable(format!("Expected \"{}\" after this macro", spell(&meaning.prefix)), at));
        }
        let here = |token: &Token| Token { at, ..token.clone() };
        let mut arguments = Vec::new();
        for (index, ending) in meaning.parameters.iter().enumerate() {
            arguments.push(match &meaning.default {
                Some(default) if index == 0 => self.optional()?.unwrap_or_else(|| default.iter().map(here).collect()),
                _ if ending.is_empty() => self.argument()?,
                _ => self.until(ending)?,
            });
        }
        let mut expansion = Vec::new();
        let mut body = meaning.body.iter().peekable();
        self.spend(meaning.body.len(), at)?;
        while let Some(token) = body.next() {
            let argument = |next: &Token| match next.kind {
                Kind::Char(digit @ '1'..='9') if token.is('#') => arguments.get(digit as usize - '1' as usize),
                _ => None,
            };
            if let Some(argument) = body.peek().copied().and_then(argument) {
                self.spend(argument.len(), at)?;
                expansion.extend_from_slice(argument);
                body.next();
            } else {
                body.next_if(|next| token.is('#') && next.is('#'));
                expansion.push(here(token));
            }
        }
        self.push(expansion);
        Ok(())
    }

    /// The name that a definition gives, with or without braces.
    fn new_name(&mut self) -> Result<Arc<str>, Problem> {
        let at = self.here();
        let mut name = self.argument()?;
        name.retain(|token| !token.is(' '));
        match &name[..] {
            [Token { kind: Kind::Command(name), .. }] => Ok(name.clone()),
            _ => Err(unreadable("Expected the name of a command, which is a backslash and letters", at)),
        }
    }

    fn def(&mut self, expands_body: bool) -> Result<(), Problem> {
        let (name, mut meaning) = (self.new_name()?, Macro::default());
        let mut pattern = self.until(&[Kind::Char('{')])?.into_iter();
        while let Some(token) = pattern.next() {
            if !token.is('#') {
                meaning.parameters.last_mut().unwrap_or(&mut meaning.prefix).push(token.kind);
                continue;
            }
            meaning.parameters.push(Vec::new());
            if pattern.next().is_none_or(|digit| digit.to_string() != meaning.parameters.len().to_string()) {
                return Err(unreadable("Expected the parameters in order, from #1 to #9", token.at));
            }
        }
        meaning.body = self.until(&[Kind::Char('}')])?;
        if expands_body {
            meaning.body = self.expanded(meaning.body)?;
        }
        self.own.0.insert(name, Arc::new(meaning));
        Ok(())
    }

    fn alias(&mut self) -> Result<(), Problem> {
        let name = self.new_name()?;
        self.take('=');
        self.skip_spaces();
        let token = self.pending.pop().ok_or_else(|| unreadable("Expected an argument", self.end))?;
        let built_in = || Macro { body: vec![Token { is_built_in: true, ..token.clone() }], ..Macro::default() };
        let meaning = self.meaning(&token).cloned().unwrap_or_else(|| Arc::new(built_in()));
        self.own.0.insert(name, meaning);
        Ok(())
    }

    fn new_command(&mut self, replaces: bool) -> Result<(), Problem> {
        self.take('*');
        let (name, meaning) = (self.new_name()?, self.latex_macro()?);
        if replaces || (self.find(&name).is_none() && !super::typeset::is_built_in(&name)) {
            self.own.0.insert(name, Arc::new(meaning));
        }
        Ok(())
    }

    fn new_environment(&mut self) -> Result<(), Problem> {
        let (name, start) = (spelling(&self.argument()?), self.latex_macro()?);
        let end = Macro { body: self.argument()?, ..Macro::default() };
        self.own.0.extend([(format!("begin {name}").into(), start.into()), (format!("end {name}").into(), end.into())]);
        Ok(())
    }

    /// Reads `[count][default]{body}`.
    fn latex_macro(&mut self) -> Result<Macro, Problem> {
        let at = self.here();
        let count = self.optional()?.map_or(Some(0), |count| spelling(&count).parse().ok().filter(|&count| count < 10));
        let count = count.ok_or_else(|| unreadable("Expected a number of parameters, from 0 to 9", at))?;
        let (default, body) = (self.optional()?, self.argument()?);
        Ok(Macro { prefix: Vec::new(), parameters: vec![Vec::new(); count], default, body })
    }

    /// Expands the `begin` or `end` of an environment that `\newenvironment` made, and says whether it was one.
    fn own_environment(&mut self, half: &str, at: Pos) -> Result<bool, Problem> {
        let name = self.argument()?;
        self.spend(name.len(), at)?;
        let meaning = self.find(&format!("{half} {}", spelling(&name))).cloned();
        match &meaning {
            Some(meaning) => self.call(meaning, at)?,
            None => self.push(grouped(name, at)),
        }
        Ok(meaning.is_some())
    }
}

fn looks_ahead(token: &Token) -> bool {
    token.command().is_some_and(|name| name.starts_with("@if"))
}

fn spell(kinds: &[Kind]) -> String {
    kinds.iter().map(|kind| Token { kind: kind.clone(), at: 0, is_built_in: false }.to_string()).collect()
}

fn endless(at: Pos) -> Problem {
    let message = format!("this macro grows past the limit of {MACRO_TOKENS} tokens, and may have no end");
    Diagnostic::error(message).hint("a macro cannot use itself; save the old meaning with `\\let` first").near(at)
}
