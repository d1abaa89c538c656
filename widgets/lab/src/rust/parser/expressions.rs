//! Parses Rust's expressions, by precedence.

use super::control;
use super::types::{alternatives, array, count, eat_part, path, ty};
use crate::diagnostic::Result;
use crate::rust::KEYWORDS;
use crate::rust::tree::{Access, Child, Expression, Kind, Link, Path, Written};
use crate::syntax::{Class, Cursor, among};

const ASSIGNMENT: u8 = 1;
const RANGE: u8 = 2;
const COMPARISON: u8 = 5;
const CAST: u8 = 12;
const UNARY: u8 = 13;

fn level(sign: &str) -> u8 {
    match sign {
        "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" | ">>=" => ASSIGNMENT,
        ".." | "..=" => RANGE,
        "||" => 3,
        "&&" => 4,
        "<" | "<=" | ">" | ">=" | "==" | "!=" => COMPARISON,
        "|" => 6,
        "^" => 7,
        "&" => 8,
        "<<" | ">>" => 9,
        "+" | "-" => 10,
        "*" | "/" | "%" => 11,
        "as" => CAST,
        _ => 0,
    }
}

/// Whether a `{` after a path starts a struct's fields, or else a block.
#[derive(Clone, Copy, PartialEq)]
enum Brace {
    Fields,
    Block,
}

pub fn expression<'s>(c: &mut Cursor<'s>) -> Result<Expression<'s>> {
    binary(c, ASSIGNMENT, Brace::Fields)
}

/// The expression before a block, as in an `if`.
pub fn head<'s>(c: &mut Cursor<'s>) -> Result<Expression<'s>> {
    binary(c, ASSIGNMENT, Brace::Block)
}

pub fn unary<'s>(c: &mut Cursor<'s>) -> Result<Expression<'s>> {
    binary(c, UNARY, Brace::Block)
}

pub fn has_operand(c: &Cursor) -> bool {
    !among(c.peek().text, ") ] } , ; { =>")
}

/// An expression whose operators bind at least this tightly.
fn binary<'s>(c: &mut Cursor<'s>, least: u8, brace: Brace) -> Result<Expression<'s>> {
    c.nested(|c| {
        let span = c.peek().span;
        prefixed(c, brace).and_then(|kind| operators(c, Expression { span, kind }, least, brace))
    })
}

/// The rest of an expression that starts with a block.
pub fn continued<'s>(c: &mut Cursor<'s>, block: Expression<'s>) -> Result<Expression<'s>> {
    let (span, kind) = (block.span, postfix(c, block)?);
    operators(c, Expression { span, kind }, ASSIGNMENT, Brace::Fields)
}

fn operators<'s>(c: &mut Cursor<'s>, mut left: Expression<'s>, least: u8, brace: Brace) -> Result<Expression<'s>> {
    while level(c.peek().text) >= least {
        c.descend()?;
        left = Expression { span: left.span, kind: infix(c, Box::new(left), brace)? };
    }
    Ok(left)
}

fn infix<'s>(c: &mut Cursor<'s>, left: Child<'s>, brace: Brace) -> Result<Kind<'s>> {
    match level(c.peek().text) {
        RANGE => range(c, vec![*left], brace),
        CAST => c.expect("as").and_then(|()| ty(c)).map(|ty| Kind::Cast(left, Box::new(ty))),
        ASSIGNMENT => link(c, ASSIGNMENT, brace).map(|link| Kind::Assign(left, Box::new(link))),
        present => {
            let mut links = Vec::new();
            while level(c.peek().text) == present {
                if present == COMPARISON && !links.is_empty() {
                    return Err(c.error("comparisons cannot be chained: join them with `&&`"));
                }
                links.push(link(c, present + 1, brace)?);
            }
            Ok(Kind::Chain(left, links))
        }
    }
}

fn link<'s>(c: &mut Cursor<'s>, least: u8, brace: Brace) -> Result<Link<'s>> {
    let token = c.advance();
    if token.text == "+" && c.is("+") {
        return Err(c.error("Rust has no `++`: write `+= 1`"));
    }
    let sign = token.text.strip_suffix('=').filter(|sign| least == ASSIGNMENT && !sign.is_empty());
    Ok(Link { sign: sign.unwrap_or(token.text), span: token.span, operand: binary(c, least, brace)? })
}

fn range<'s>(c: &mut Cursor<'s>, mut ends: Vec<Expression<'s>>, brace: Brace) -> Result<Kind<'s>> {
    let (is_inclusive, has_start, has_end) = (c.advance().text == "..=", !ends.is_empty(), has_operand(c));
    if has_end || is_inclusive {
        ends.push(binary(c, RANGE + 1, brace)?);
    }
    let name = match (has_start, has_end, is_inclusive) {
        (true, true, false) => "Range",
        (true, _, true) => "RangeInclusive",
        (true, false, false) => "RangeFrom",
        (false, true, false) => "RangeTo",
        (false, _, true) => "RangeToInclusive",
        (false, false, false) => "RangeFull",
    };
    Ok(Kind::Range(name, ends))
}

fn prefixed<'s>(c: &mut Cursor<'s>, brace: Brace) -> Result<Kind<'s>> {
    let (span, sign) = (c.peek().span, c.peek().text);
    match sign {
        ".." | "..=" => range(c, Vec::new(), brace),
        "-" | "!" | "*" | "&" | "&&" | "let" => prefix(c, brace),
        _ => primary(c, brace).and_then(|kind| postfix(c, Expression { span, kind })),
    }
}

fn prefix<'s>(c: &mut Cursor<'s>, brace: Brace) -> Result<Kind<'s>> {
    if c.eat("let") {
        let pattern = Box::new(alternatives(c)?);
        c.expect("=")?;
        return Ok(Kind::Let(pattern, Box::new(binary(c, COMPARISON, brace)?)));
    } else if !eat_part(c, "&") {
        return Ok(Kind::Unary(c.advance().text, Box::new(binary(c, UNARY, brace)?)));
    }
    let is_raw = among(c.ahead(1).text, "mut const") && c.eat("raw");
    let is_mutable = c.eat("mut") || (is_raw && !c.eat("const"));
    Ok(Kind::Borrow(Access { is_raw, is_mutable }, Box::new(binary(c, UNARY, brace)?)))
}

fn postfix<'s>(c: &mut Cursor<'s>, mut value: Expression<'s>) -> Result<Kind<'s>> {
    while among(c.peek().text, ". ( [ ?") {
        c.descend()?;
        value = Expression { span: value.span, kind: suffix(c, Box::new(value))? };
    }
    Ok(value.kind)
}

fn suffix<'s>(c: &mut Cursor<'s>, base: Child<'s>) -> Result<Kind<'s>> {
    if c.is("?") {
        return Err(c.error("the lab does not support `?`: to choose a value, write `if c { a } else { b }`"));
    }
    match c.advance().text {
        "(" => Ok(Kind::Call(base, c.list(")", expression)?)),
        "[" => expression(c).and_then(|index| c.expect("]").map(|()| Kind::Index(base, Box::new(index)))),
        _ if c.peek().class == Class::Number => Ok(Kind::Field(base, c.advance().text)),
        _ => {
            let name = Box::new(path(c, false)?);
            Ok(if c.eat("(") {
                Kind::Method(base, name, c.list(")", expression)?)
            } else {
                Kind::Field(base, name.name())
            })
        }
    }
}

fn primary<'s>(c: &mut Cursor<'s>, brace: Brace) -> Result<Kind<'s>> {
    let token = c.peek();
    match (token.class, token.text) {
        _ if control::starts_block(c) => control::block_like(c),
        (Class::Number, _) => Ok(Kind::Number(c.advance().text)),
        (Class::String, _) => Ok(Kind::Text(c.advance().text)),
        (_, "true" | "false") => Ok(Kind::Truth(c.advance().text == "true")),
        (_, "(") => bracketed(c),
        (_, "[") => array_literal(c),
        (_, "break" | "continue" | "return") => control::leave(c),
        (_, "|" | "||" | "move") => control::closure(c),
        (Class::Word, word) if !among(word, KEYWORDS) => named(c, brace),
        (_, "::") => named(c, brace),
        _ => Err(c.expected("an expression")),
    }
}

fn bracketed<'s>(c: &mut Cursor<'s>) -> Result<Kind<'s>> {
    c.advance();
    let mut parts = c.list(")", expression)?;
    Ok(if parts.len() == 1 && c.tokens[c.at - 2].text != "," { parts.remove(0).kind } else { Kind::Tuple(parts) })
}

fn array_literal<'s>(c: &mut Cursor<'s>) -> Result<Kind<'s>> {
    c.advance();
    let mut items = if c.is("]") { Vec::new() } else { vec![expression(c)?] };
    if c.eat(";") {
        let length = Box::new(count(c, expression)?);
        return c.expect("]").map(|()| Kind::Repeat(Box::new(items.remove(0)), length));
    } else if !c.is("]") {
        c.expect(",")?;
    }
    items.extend(c.list("]", expression)?);
    Ok(Kind::Array(items))
}

fn named<'s>(c: &mut Cursor<'s>, brace: Brace) -> Result<Kind<'s>> {
    let path = Box::new(path(c, false)?);
    if c.is("!") && among(c.ahead(1).text, "( [ {") {
        macro_call(c, path.name())
    } else if brace == Brace::Fields && c.eat("{") {
        Ok(Kind::Struct(path, c.list("}", field)?))
    } else {
        Ok(Kind::Path(path))
    }
}

fn macro_call<'s>(c: &mut Cursor<'s>, name: &'s str) -> Result<Kind<'s>> {
    let known = "addr_of addr_of_mut assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne panic \
        print println todo unimplemented unreachable shared_array";
    if !among(name, known) {
        return Err(c.error(format!("the lab does not support the macro `{name}!`")));
    }
    let span = c.advance().span;
    match c.advance().text {
        _ if name == "shared_array" => Ok(Kind::SharedArray(Box::new(Written { span, form: array(c)? }))),
        "(" => Ok(Kind::Macro(name, c.list(")", expression)?)),
        open => Ok(Kind::Macro(name, c.list(if open == "[" { "]" } else { "}" }, expression)?)),
    }
}

fn field<'s>(c: &mut Cursor<'s>) -> Result<(&'s str, Expression<'s>)> {
    let span = c.peek().span;
    let name = if c.eat("..") { "" } else { c.name(KEYWORDS)? };
    if name.is_empty() || c.eat(":") {
        return Ok((name, expression(c)?));
    }
    Ok((name, Expression { span, kind: Kind::Path(Box::new(Path::of(name))) }))
}
