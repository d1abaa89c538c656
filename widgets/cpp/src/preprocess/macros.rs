//! Defines and expands macros.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::lexer::{self, Class, Token};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits;
use crate::source::Span;

struct Macro<'s> {
    /// Absent for a macro that is not called. A variadic one has `__VA_ARGS__` last.
    parameters: Option<Vec<String>>,
    is_variadic: bool,
    body: Vec<Token<'s>>,
}

#[derive(Clone, Default)]
pub struct Macros<'s> {
    defined: BTreeMap<Cow<'s, str>, Rc<Macro<'s>>>,
    /// The macros that are being expanded.
    active: Vec<Rc<Macro<'s>>>,
    depth: u32,
    /// The tokens that expansion has copied, counted by their bytes.
    work: usize,
}

impl<'s> Macros<'s> {
    pub fn is_defined(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    pub fn undefine(&mut self, name: &str) {
        self.defined.remove(name);
    }

    /// Takes the tokens that follow `#define`.
    pub fn define(&mut self, line: &[Token<'s>], span: Span) -> Result<()> {
        let Some((name, mut body)) = line.split_first().filter(|(name, _)| name.class == Class::Word) else {
            return Err(Diagnostic::at(span, "`#define` needs a name"));
        };
        let (mut parameters, mut is_variadic) = (None, false);
        if body.first().is_some_and(|open| open.text == "(" && !open.follows_space) {
            let close = body.iter().position(|token| token.text == ")");
            let close = close.ok_or_else(|| Diagnostic::at(span, "the macro's parameters need a `)`"))?;
            let words = body[..close].iter().filter(|token| token.class == Class::Word);
            let mut names: Vec<_> = words.map(|token| token.text.to_string()).collect();
            is_variadic = body[close - 1].text == "...";
            if is_variadic && body[close - 2].class != Class::Word {
                names.push("__VA_ARGS__".into());
            }
            (parameters, body) = (Some(names), &body[close + 1..]);
        }
        self.defined.insert(name.text.clone(), Rc::new(Macro { parameters, is_variadic, body: body.to_vec() }));
        Ok(())
    }

    /// Appends the tokens with every macro expanded.
    pub fn expand(&mut self, tokens: &[Token<'s>], out: &mut Vec<Token<'s>>) -> Result<()> {
        // The next token is last. An `End` marks where a macro's expansion stops.
        let mut input: Vec<_> = tokens.iter().rev().cloned().collect();
        while let Some(mut token) = self.take(&mut input) {
            if token.text == "__LINE__" {
                (token.class, token.text) = (Class::Number, token.span.line.to_string().into());
            }
            let found = (token.class == Class::Word && !token.is_final).then(|| self.defined.get(&*token.text));
            let Some(definition) = found.flatten().cloned() else {
                out.push(token);
                continue;
            };
            token.is_final = self.active.iter().any(|active| Rc::ptr_eq(active, &definition));
            let next = input.iter().rfind(|next| next.class != Class::End);
            if token.is_final || (definition.parameters.is_some() && next.is_none_or(|next| next.text != "(")) {
                out.push(token);
                continue;
            }
            let arguments = self.arguments(&definition, &token, &mut input)?;
            let mut expansion = self.substitute(&definition, &arguments, token.span)?;
            space_as(&mut expansion, &token);
            self.active.push(definition);
            input.push(Token::new(Class::End, "", token.span));
            input.extend(expansion.into_iter().rev());
        }
        Ok(())
    }

    fn take(&mut self, input: &mut Vec<Token<'s>>) -> Option<Token<'s>> {
        while input.pop_if(|token| token.class == Class::End).is_some() {
            self.active.pop();
        }
        input.pop()
    }

    fn arguments(
        &mut self,
        definition: &Macro,
        name: &Token,
        input: &mut Vec<Token<'s>>,
    ) -> Result<Vec<Vec<Token<'s>>>> {
        let Some(parameters) = &definition.parameters else { return Ok(Vec::new()) };
        let error = |problem: String| Diagnostic::at(name.span, format!("the macro `{}` {problem}", name.text));
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
        self.take(input);
        loop {
            let token = self.take(input).ok_or_else(|| error("needs a `)` after its arguments".into()))?;
            self.charge(1, name.span)?;
            let takes_the_rest = definition.is_variadic && arguments.len() + 1 == parameters.len();
            match &*token.text {
                ")" if depth == 0 => break,
                "," if depth == 0 && !takes_the_rest => arguments.push(std::mem::take(&mut current)),
                text => {
                    depth += i32::from(text == "(") - i32::from(text == ")");
                    current.push(token);
                }
            }
        }
        if !(parameters.is_empty() && arguments.is_empty() && current.is_empty()) {
            arguments.push(current);
        }
        if definition.is_variadic && arguments.len() + 1 == parameters.len() {
            arguments.push(Vec::new());
        }
        if arguments.len() != parameters.len() {
            return Err(error(format!("takes {} arguments, but is given {}", parameters.len(), arguments.len())));
        }
        Ok(arguments)
    }

    /// The macro's body with its arguments in place. Its own tokens take the place of its use.
    fn substitute(
        &mut self,
        definition: &Macro<'s>,
        arguments: &[Vec<Token<'s>>],
        span: Span,
    ) -> Result<Vec<Token<'s>>> {
        let (body, names) = (&definition.body, definition.parameters.as_deref().unwrap_or_default());
        let argument = |at: usize| {
            Some(&arguments[names.iter().position(|name| body.get(at).is_some_and(|it| it.text == *name))?])
        };
        let is = |at: usize, sign: &str| body.get(at).is_some_and(|token| token.text == sign);
        let (mut out, mut at, mut operand_start) = (Vec::new(), 0, 0);
        self.charge(1, span)?;
        while at < body.len() {
            let pastes = is(at, "##") && at + 1 < body.len();
            at += usize::from(pastes);
            let (start, written) = (out.len(), &body[at]);
            match (argument(at), argument(at + 1).filter(|_| is(at, "#"))) {
                (_, Some(tokens)) => {
                    out.push(quote(tokens, span));
                    at += 1;
                }
                (Some(tokens), _) if pastes || is(at + 1, "##") => out.extend_from_slice(tokens),
                (Some(tokens), _) => {
                    self.depth += 1;
                    self.charge(tokens.len(), span)?;
                    self.expand(tokens, &mut out)?;
                    self.depth -= 1;
                }
                _ => out.push(Token { span, ..written.clone() }),
            }
            space_as(&mut out[start..], written);
            self.charge(
                names.len() / 8 + out[start..].iter().map(|token| 1 + token.text.len() / 16).sum::<usize>(),
                span,
            )?;
            if !pastes {
                operand_start = start;
            } else if start > operand_start {
                paste(&mut out, start);
                self.charge(out.last().map_or(0, |token| token.text.len() / 16), span)?;
            }
            at += 1;
        }
        Ok(out)
    }

    fn charge(&mut self, work: usize, span: Span) -> Result<()> {
        self.work += work;
        if self.work > limits::EXPANDED_TOKENS {
            return Err(Diagnostic::at(span, format!("macros expand to more than {} tokens", limits::EXPANDED_TOKENS)));
        }
        if self.depth.max(self.active.len() as u32) > limits::NESTING {
            return Err(Diagnostic::at(span, format!("macros are nested more than {} levels deep", limits::NESTING)));
        }
        Ok(())
    }
}

/// Puts a space before some tokens only if the one that they replace had one, which `#` would show.
fn space_as(tokens: &mut [Token], replaced: &Token) {
    if let Some(first) = tokens.first_mut() {
        first.follows_space = replaced.follows_space;
    }
}

fn quote<'s>(tokens: &[Token], span: Span) -> Token<'s> {
    let mut text = String::from('"');
    for (index, token) in tokens.iter().enumerate() {
        if index > 0 && token.follows_space {
            text.push(' ');
        }
        text.push_str(&token.text.replace('\\', "\\\\").replace('"', "\\\""));
    }
    Token::new(Class::String, text + "\"", span)
}

/// Joins the token at `at` to the one before it, if together they are one token.
fn paste(tokens: &mut Vec<Token>, at: usize) {
    let Some(right) = tokens.get(at) else {
        // `, ## __VA_ARGS__` drops its comma when there are no arguments.
        tokens.pop_if(|last| last.text == ",");
        return;
    };
    let text = [&*tokens[at - 1].text, &*right.text].concat();
    if let [Token { class, .. }] = lexer::tokens(&text, None)[..] {
        tokens[at - 1] = Token { class, text: text.clone().into(), is_final: false, ..tokens[at - 1] };
        tokens.remove(at);
    }
}
