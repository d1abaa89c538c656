//! Parses Rust's types, paths and patterns.

use super::expressions::{expression, unary};
use crate::diagnostic::Result;
use crate::rust::KEYWORDS;
use crate::rust::tree::{Access, Expression, Form, Kind, Path, Pattern, Shape, Written};
use crate::source::Span;
use crate::syntax::{Class, Cursor, among};

/// Takes a sign from the front of the next token, as one `>` from `>>`.
pub fn eat_part(c: &mut Cursor, sign: &str) -> bool {
    match c.peek().text.strip_prefix(sign) {
        Some("") => c.at += 1,
        Some(rest) => c.tokens[c.at].text = rest,
        None => return false,
    }
    true
}

/// Passes over trait bounds, up to one of the signs in `ends`.
pub fn skip_bounds(c: &mut Cursor, ends: &str) {
    let mut open = 0u32;
    while c.peek().class != Class::End && !among(c.peek().text, ") ] } ;") {
        if open > 0 && eat_part(c, ">") {
            open -= 1;
        } else if open == 0 && (among(c.peek().text, ends) || c.is(">>")) {
            return;
        } else {
            open += u32::from(c.is("<"));
            c.skip_tree();
        }
    }
}

pub fn named(name: &str, span: Span) -> Written<'_> {
    Written { span, form: Form::Path(Path::of(name)) }
}

pub fn unit<'s>(c: &Cursor<'s>) -> Written<'s> {
    Written { span: c.peek().span, form: Form::Tuple(Vec::new()) }
}

/// The type after a sign, if that sign comes next.
pub fn optional_type<'s>(c: &mut Cursor<'s>, sign: &str) -> Result<Written<'s>> {
    if c.eat(sign) { ty(c) } else { Ok(Written { span: c.peek().span, form: Form::Inferred }) }
}

pub fn count<'s>(c: &mut Cursor<'s>, parse: fn(&mut Cursor<'s>) -> Result<Expression<'s>>) -> Result<Written<'s>> {
    Ok(Written { span: c.peek().span, form: Form::Count(Box::new(parse(c)?)) })
}

pub fn ty<'s>(c: &mut Cursor<'s>) -> Result<Written<'s>> {
    Ok(Written { span: c.peek().span, form: c.nested(form)? })
}

fn form<'s>(c: &mut Cursor<'s>) -> Result<Form<'s>> {
    if c.is("*") || c.peek().text.starts_with('&') {
        let is_raw = c.eat("*") || !eat_part(c, "&");
        c.at += usize::from(c.peek().class == Class::Label);
        let is_mutable = c.eat("mut");
        if is_raw && !is_mutable && !c.eat("const") {
            return Err(c.expected("`mut` or `const`"));
        }
        Ok(Form::Pointer(Access { is_raw, is_mutable }, Box::new(ty(c)?)))
    } else if c.eat("[") {
        array(c)
    } else if c.eat("(") {
        let mut parts = c.list(")", ty)?;
        Ok(if parts.len() == 1 && c.tokens[c.at - 2].text != "," { parts.remove(0).form } else { Form::Tuple(parts) })
    } else if c.eat("impl") {
        skip_bounds(c, ", { = where");
        Ok(Form::Inferred)
    } else if c.eat("_") || c.eat("!") {
        Ok(Form::Inferred)
    } else if among(c.peek().text, "dyn fn <") {
        Err(c.error("the lab does not support this kind of type"))
    } else {
        path(c, true).map(Form::Path)
    }
}

/// What follows a `[`.
pub fn array<'s>(c: &mut Cursor<'s>) -> Result<Form<'s>> {
    let mut parts = vec![ty(c)?];
    if c.eat(";") {
        parts.push(count(c, expression)?);
    }
    c.expect("]").map(|()| Form::Array(parts))
}

pub fn path<'s>(c: &mut Cursor<'s>, is_type: bool) -> Result<Path<'s>> {
    let mut path = Path::default();
    c.eat("::");
    loop {
        path.segments.push(c.name(KEYWORDS)?);
        let is_number = among(path.name(), "usize isize u8 u16 u32 u64 i8 i16 i32 i64 f32 f64");
        if is_number && is_type && c.is("<") {
            return Err(c.error("rustc reads this `<` as the start of generic arguments: put the cast in brackets"));
        } else if (is_type && c.is("<")) || (c.is("::") && c.ahead(1).text == "<") {
            c.eat("::");
            path.arguments = (arguments(c)?, path.segments.len());
        }
        if !c.eat("::") {
            return Ok(path);
        }
    }
}

fn arguments<'s>(c: &mut Cursor<'s>) -> Result<Vec<Written<'s>>> {
    let mut arguments = Vec::new();
    c.advance();
    while !eat_part(c, ">") {
        match c.peek().class {
            Class::Label => c.at += 1,
            class if class == Class::Number || among(c.peek().text, "{ - true false") => {
                arguments.push(count(c, unary)?)
            }
            _ => arguments.push(ty(c)?),
        }
        if !c.eat(",") && !c.peek().text.starts_with('>') {
            return Err(c.expected("`,` or `>`"));
        }
    }
    Ok(arguments)
}

/// A pattern that may have `|` in it.
pub fn alternatives<'s>(c: &mut Cursor<'s>) -> Result<Pattern<'s>> {
    let (span, mut all) = (c.peek().span, vec![pattern(c)?]);
    while c.eat("|") {
        all.push(pattern(c)?);
    }
    Ok(if all.len() == 1 { all.remove(0) } else { Pattern { span, shape: Shape::Either(all) } })
}

pub fn pattern<'s>(c: &mut Cursor<'s>) -> Result<Pattern<'s>> {
    Ok(Pattern { span: c.peek().span, shape: c.nested(shape)? })
}

fn shape<'s>(c: &mut Cursor<'s>) -> Result<Shape<'s>> {
    if eat_part(c, "&") {
        c.eat("mut");
        Ok(Shape::Reference(Box::new(pattern(c)?)))
    } else if c.is("(") || c.is("[") {
        let close = if c.advance().text == "(" { ")" } else { "]" };
        let mut parts = c.list(close, alternatives)?;
        let is_bracketed = close == ")" && parts.len() == 1 && c.tokens[c.at - 2].text != ",";
        Ok(if is_bracketed { parts.remove(0).shape } else { Shape::Sequence("", parts) })
    } else if c.eat("_") {
        Ok(Shape::Anything)
    } else if c.eat("mut") {
        Ok(Shape::Name { name: c.name(KEYWORDS)?, is_mutable: true })
    } else if c.peek().class == Class::Number || among(c.peek().text, "- true false") {
        unary(c).and_then(|first| test(c, first))
    } else {
        named_shape(c)
    }
}

fn named_shape<'s>(c: &mut Cursor<'s>) -> Result<Shape<'s>> {
    let (span, path) = (c.peek().span, path(c, false)?);
    if c.eat("(") {
        Ok(Shape::Sequence(path.name(), c.list(")", alternatives)?))
    } else if c.eat("{") {
        Ok(Shape::Fields(c.list("}", field)?.into_iter().flatten().collect()))
    } else if path.name() == "None" {
        Ok(Shape::Sequence("None", Vec::new()))
    } else if path.segments.len() == 1 && !c.peek().text.starts_with("..") {
        Ok(Shape::Name { name: path.name(), is_mutable: false })
    } else {
        test(c, Expression { span, kind: Kind::Path(Box::new(path)) })
    }
}

fn field<'s>(c: &mut Cursor<'s>) -> Result<Option<(&'s str, Pattern<'s>)>> {
    if c.eat("..") {
        return Ok(None);
    }
    let name = c.ahead(usize::from(c.is("mut"))).text;
    c.at += if c.ahead(1).text == ":" { 2 } else { 0 };
    Ok(Some((name, alternatives(c)?)))
}

fn test<'s>(c: &mut Cursor<'s>, first: Expression<'s>) -> Result<Shape<'s>> {
    if !c.peek().text.starts_with("..") {
        return Ok(Shape::Test(vec![("==", first)]));
    }
    let (sign, mut tests) = (if c.advance().text == ".." { "<" } else { "<=" }, vec![(">=", first)]);
    if !among(c.peek().text, "=> if | , )") {
        tests.push((sign, unary(c)?));
    }
    Ok(Shape::Test(tests))
}
