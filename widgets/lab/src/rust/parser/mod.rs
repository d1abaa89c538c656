//! Parses Rust's items. One that cannot be read is kept with its error, and the parser goes on after it.

mod control;
mod expressions;
mod types;

use self::control::block;
use self::expressions::expression;
use self::types::{eat_part, named, pattern, skip_bounds, ty, unit};
use super::tree::{Access, Attributes, Definition, Form, Function, Item, Pattern, Shape, Written};
use super::{KEYWORDS, lexer};
use crate::diagnostic::Result;
use crate::source::Span;
use crate::syntax::{Class, Cursor, among, integer};

/// The tokens of the prelude, for which `is_readers` is false, have line 0.
pub fn parse(source: &str, is_readers: bool) -> Result<Vec<Item<'_>>> {
    let mut cursor = lexer::tokens(source)?;
    if !is_readers {
        cursor.tokens.iter_mut().for_each(|token| token.span = Span::default());
    }
    items(&mut cursor)
}

/// Up to and including the end of the file or a `}`.
fn items<'s>(c: &mut Cursor<'s>) -> Result<Vec<Item<'s>>> {
    let mut items = Vec::new();
    loop {
        let attributes = attributes(c)?;
        if c.peek().class == Class::End || c.eat("}") {
            return Ok(items);
        } else if !c.eat(";") {
            items.push(item(c, attributes)?);
        }
    }
}

fn attributes<'s>(c: &mut Cursor<'s>) -> Result<Attributes<'s>> {
    let mut attributes = Attributes::default();
    while c.eat("#") {
        c.eat("!");
        if !c.is("[") {
            return Err(c.expected("`[`, as Rust has no preprocessor and its comments start with `//`"));
        }
        let start = c.at;
        c.skip_tree();
        for tokens in c.tokens[start..=c.at].windows(3) {
            match [tokens[0].text, tokens[1].text, tokens[2].text] {
                ["[" | "::" | ",", "kernel", _] => attributes.is_kernel = true,
                ["address_space", "(", space] => attributes.space = space,
                ["align", "(", bytes] => match integer(bytes).filter(|bytes| bytes.is_power_of_two() && *bytes <= 1024)
                {
                    Some(bytes) => attributes.align = bytes as u32,
                    None => return Err(c.error("an alignment must be a power of two, up to 1024")),
                },
                _ => {}
            }
        }
    }
    Ok(attributes)
}

fn starts_item(c: &Cursor) -> bool {
    match c.peek().text {
        "unsafe" | "const" => c.ahead(1).text != "{",
        word => among(word, "pub fn static struct enum type use mod impl trait extern macro_rules"),
    }
}

fn item<'s>(c: &mut Cursor<'s>, attributes: Attributes<'s>) -> Result<Item<'s>> {
    let mut is_unsafe = false;
    while among(c.peek().text, "pub unsafe async extern") || (c.is("const") && among(c.ahead(1).text, "fn unsafe")) {
        is_unsafe |= c.advance().text == "unsafe";
        if c.is("(") || c.peek().class == Class::String {
            c.skip_tree();
        }
    }
    let (start, keyword) = (c.at, c.peek().text);
    let is_macro = among(c.ahead(1).text, "! ::");
    if !is_macro && !among(keyword, "fn const static struct enum union type use mod impl trait crate {") {
        return Err(c.expected("an item, such as `fn`, `const` or `use`"));
    }
    let span = c.ahead(1).span;
    let mut item =
        Item { names: Vec::new(), span, attributes, generics: Vec::new(), definition: Ok(Definition::Other) };
    item.definition = c.nested(|c| definition(c, &mut item, is_unsafe));
    if matches!(item.definition, Err(_) | Ok(Definition::Other)) {
        c.at = start;
        skip_item(c, among(keyword, "const static type use"));
    }
    Ok(item)
}

fn skip_item(c: &mut Cursor, needs_semicolon: bool) {
    while c.peek().class != Class::End && !c.is("}") {
        let is_last = c.is(";") || (c.is("{") && !needs_semicolon);
        c.skip_tree();
        if is_last || c.is("#") {
            return;
        }
    }
}

fn definition<'s>(c: &mut Cursor<'s>, item: &mut Item<'s>, is_unsafe: bool) -> Result<Definition<'s>> {
    let keyword = c.advance().text;
    let is_mutable = keyword == "static" && c.eat("mut");
    if among(keyword, "fn const static struct enum type mod") {
        while item.names.is_empty() || (!item.span.is_readers() && c.eat("|")) {
            item.names.push(c.name(KEYWORDS)?);
        }
    }
    item.generics = generics(c)?;
    match keyword {
        "fn" => function(c, is_unsafe).map(Definition::Function),
        "mod" if c.eat("{") => items(c).map(Definition::Module),
        "impl" => implementation(c, item),
        _ => data(c, keyword, is_mutable),
    }
}

fn data<'s>(c: &mut Cursor<'s>, keyword: &str, is_mutable: bool) -> Result<Definition<'s>> {
    let definition = match keyword {
        "const" | "static" => {
            let ty = c.expect(":").and_then(|()| ty(c))?;
            c.expect("=")?;
            let (start, value) = (c.at, expression(c));
            if value.is_err() {
                c.at = start;
                skip_item(c, true);
                c.at -= usize::from(c.tokens[c.at - 1].text == ";");
            }
            if keyword == "const" {
                Definition::Constant(ty, value?)
            } else {
                Definition::Static(is_mutable, ty, value)
            }
        }
        "struct" if c.eat("{") => return c.list("}", |c| field(c, true)).map(Definition::Struct),
        "struct" => Definition::Struct(if c.eat("(") { c.list(")", |c| field(c, false))? } else { Vec::new() }),
        "enum" => return variants(c).map(Definition::Enum),
        "type" => Definition::Alias(c.expect("=").and_then(|()| ty(c))?),
        "use" => Definition::Use(uses(c, &[])?),
        _ => return Ok(Definition::Other),
    };
    c.expect(";").map(|()| definition)
}

/// The parameters that are types or constants.
fn generics<'s>(c: &mut Cursor<'s>) -> Result<Vec<(&'s str, &'s str)>> {
    let mut names = Vec::new();
    if c.eat("<") {
        while !eat_part(c, ">") {
            let ty = if c.eat("const") { c.ahead(2).text } else { "" };
            if c.peek().class != Class::Label {
                names.push((c.name(KEYWORDS)?, ty));
            }
            skip_bounds(c, ", >");
            if !c.eat(",") && !c.peek().text.starts_with('>') {
                return Err(c.expected("`>`"));
            }
        }
    }
    Ok(names)
}

fn field<'s>(c: &mut Cursor<'s>, is_named: bool) -> Result<(&'s str, Written<'s>)> {
    attributes(c)?;
    if c.eat("pub") && c.is("(") && is_named {
        c.skip_tree();
    }
    let name = if is_named { c.name(KEYWORDS).and_then(|name| c.expect(":").map(|()| name))? } else { "" };
    Ok((name, ty(c)?))
}

fn variants<'s>(c: &mut Cursor<'s>) -> Result<Vec<(&'s str, i64)>> {
    c.expect("{")?;
    let given = c.list("}", |c| {
        let name = attributes(c).and_then(|_| c.name(KEYWORDS))?;
        let number = c.eat("=").then(|| integer(c.advance().text));
        if c.is("(") || c.is("{") || number == Some(None) {
            return Err(c.error("the lab supports only enums whose variants are plain names or numbers"));
        }
        Ok((name, number.flatten()))
    })?;
    let mut last = -1i64;
    let numbered = |(name, number): (_, Option<u64>)| {
        last = number.map_or(last.wrapping_add(1), |number| number as i64);
        (name, last)
    };
    Ok(given.into_iter().map(numbered).collect())
}

fn uses<'s>(c: &mut Cursor<'s>, prefix: &[&'s str]) -> Result<Vec<(&'s str, Vec<&'s str>)>> {
    // Only the last few segments ever matter.
    let mut path = prefix[prefix.len().saturating_sub(3)..].to_vec();
    c.eat("::");
    while !c.is("{") && !c.is("*") {
        path.extend(Some(c.name(KEYWORDS)?).filter(|name| *name != "self"));
        if !c.eat("::") {
            let name = if c.eat("as") { c.name(KEYWORDS)? } else { path.last().unwrap_or(&"self") };
            return Ok(vec![(name, path.split_off(path.len().saturating_sub(4)))]);
        }
    }
    let mut names = Vec::new();
    if c.advance().text == "{" {
        while !c.eat("}") {
            names.extend(c.nested(|c| uses(c, &path))?);
            c.eat(",");
        }
    }
    Ok(names)
}

fn implementation<'s>(c: &mut Cursor<'s>, item: &mut Item<'s>) -> Result<Definition<'s>> {
    let first = ty(c)?;
    let owner = if c.eat("for") { ty(c)? } else { first };
    item.names.push(if let Form::Path(path) = &owner.form { path.name() } else { "" });
    skip_bounds(c, "{");
    c.expect("{")?;
    Ok(Definition::Impl(owner, items(c)?))
}

fn function<'s>(c: &mut Cursor<'s>, is_unsafe: bool) -> Result<Function<'s>> {
    let (parameters, result) = signature(c)?;
    let body = if c.eat(";") { None } else { Some(block(c)?) };
    Ok(Function { parameters, result, body, is_unsafe })
}

fn signature<'s>(c: &mut Cursor<'s>) -> Result<(Vec<(Pattern<'s>, Written<'s>)>, Written<'s>)> {
    let parameters = c.expect("(").and_then(|()| c.list(")", parameter))?;
    let result = if c.eat("->") { ty(c)? } else { unit(c) };
    if c.is("where") {
        skip_bounds(c, "{");
    }
    Ok((parameters, result))
}

fn parameter<'s>(c: &mut Cursor<'s>) -> Result<(Pattern<'s>, Written<'s>)> {
    attributes(c)?;
    let span = c.peek().span;
    let Some(words) = (0..4).take_while(|&at| c.ahead(at).text != ":").find(|&at| c.ahead(at).text == "self") else {
        let pattern = pattern(c)?;
        return Ok((pattern, c.expect(":").and_then(|()| ty(c))?));
    };
    let (is_reference, is_mutable) = (c.is("&"), words > 0 && c.ahead(words - 1).text == "mut");
    c.at += words + 1;
    let own = named("Self", span);
    let access = Access { is_raw: false, is_mutable };
    let ty = if is_reference { Written { span, form: Form::Pointer(access, Box::new(own)) } } else { own };
    Ok((Pattern { span, shape: Shape::Name { name: "self", is_mutable: is_mutable && !is_reference } }, ty))
}
