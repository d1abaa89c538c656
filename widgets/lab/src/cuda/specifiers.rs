//! Parses types: the specifiers that start a declaration, and the declarators that follow them.

use super::compiler::Compiler;
use super::index::is_attribute;
use super::lexer::Class;
use super::names::{Entity, Named, Scope};
use super::types::{Kind, Type};
use crate::diagnostic::Result;
use crate::ir::Scalar::{self, BF16, Bool, F16, F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};
use crate::ir::{Space, Value};

/// What stands before the names of a declaration.
#[derive(Clone, Copy)]
pub struct Specifiers {
    pub ty: Type,
    /// Set by `__shared__`, `__constant__` and `__device__`.
    pub space: Option<Space>,
    pub is_static: bool,
    pub is_extern: bool,
    pub is_constexpr: bool,
    pub is_typedef: bool,
    pub align: u32,
}

/// One name of a declaration. A type's name and some parameters have none, and then `name` is empty.
#[derive(Clone, Copy)]
pub struct Declarator<'t> {
    pub name: &'t str,
    /// The place of the name.
    pub at: usize,
    pub ty: Type,
}

/// Words that change nothing for the lab.
fn is_ignored(word: &str) -> bool {
    matches!(word, "volatile" | "__restrict__" | "__restrict" | "restrict" | "register" | "mutable" | "typename")
        || matches!(word, "inline" | "__inline__" | "__inline" | "__forceinline__" | "__noinline__" | "explicit")
        || matches!(word, "__global__" | "__host__" | "__grid_constant__" | "friend")
}

pub fn is_fundamental(word: &str) -> bool {
    matches!(
        word,
        "void" | "bool" | "char" | "short" | "int" | "long" | "signed" | "unsigned" | "float" | "double" | "auto"
    )
}

fn is_specifier(word: &str) -> bool {
    matches!(word, "const" | "constexpr" | "static" | "extern" | "typedef" | "struct" | "class" | "union" | "enum")
        || matches!(word, "decltype" | "__shared__" | "__constant__" | "__device__" | "__managed__")
        || is_ignored(word)
        || is_attribute(word)
}

fn fundamental(words: &[&str]) -> Kind {
    let has = |word| words.contains(&word);
    let integer = |signed, unsigned| if has("unsigned") { unsigned } else { signed };
    Kind::Scalar(match () {
        () if has("void") => return Kind::Void,
        () if has("auto") => return Kind::Auto,
        () if has("bool") => Bool,
        () if has("float") => F32,
        () if has("double") => F64,
        () if has("char") => integer(I8, U8),
        () if has("short") => integer(I16, U16),
        () if has("long") => integer(I64, U64),
        () => integer(I32, U32),
    })
}

/// The types that headers name with one word.
fn scalar_named(name: &str) -> Option<Scalar> {
    Some(match name {
        "int8_t" | "char" => I8,
        "uint8_t" | "uchar" => U8,
        "int16_t" | "short" => I16,
        "uint16_t" | "ushort" => U16,
        "int32_t" | "int" => I32,
        "uint32_t" | "uint" => U32,
        "int64_t" | "ptrdiff_t" | "intptr_t" | "ssize_t" | "long" | "longlong" => I64,
        "uint64_t" | "size_t" | "uintptr_t" | "ulong" | "ulonglong" => U64,
        "half" | "__half" | "__nv_half" | "nv_half" => F16,
        "__nv_bfloat16" | "nv_bfloat16" => BF16,
        "float" => F32,
        "double" => F64,
        _ => return None,
    })
}

impl<'t> Compiler<'t> {
    /// A type from CUDA's headers, such as `size_t`, `half` or `float4`.
    pub fn built_in_type(&mut self, name: &'t str) -> Option<Type> {
        if let Some(scalar) = scalar_named(name) {
            return Some(scalar.into());
        }
        let element = scalar_named(name.strip_suffix(['1', '2', '3', '4'])?).filter(|_| !name.contains("_t"))?;
        let count = u32::from(name.as_bytes()[name.len() - 1] - b'0');
        (count == 2 || !matches!(element, F16 | BF16)).then(|| self.vector(name, element, count))
    }

    /// Whether a type starts here, as opposed to an expression such as `float(x)`.
    pub fn starts_type(&mut self) -> Result<bool> {
        let (start, span) = (self.at, self.builder.span);
        match self.peek() {
            word if is_specifier(word) => return Ok(true),
            word if is_fundamental(word) => self.at += 1,
            word if word != "::" && !self.unit.is_word(start) => return Ok(false),
            word if matches!(self.local(word), Some(Entity::Operand(_))) => return Ok(false),
            _ if matches!(self.name()?, Named::Type(_)) => {}
            _ => {
                (self.at, self.builder.span) = (start, span);
                return Ok(false);
            }
        }
        let nests = matches!(self.ahead(1), "*" | "&") && self.unit.text(self.unit.after(self.at)) == "[";
        let is_type = self.peek() != "{" && (self.peek() != "(" || nests);
        (self.at, self.builder.span) = (start, span);
        Ok(is_type)
    }

    /// Parses a type as a cast or `sizeof` has it.
    pub fn type_name(&mut self) -> Result<Type> {
        let base = self.specifiers()?.ty;
        Ok(self.declarator(base)?.ty)
    }

    pub fn specifiers(&mut self) -> Result<Specifiers> {
        self.specifiers_in(None)
    }

    /// `home` is the scope that identifies a struct defined here, where several declarations may share it.
    pub fn specifiers_in(&mut self, home: Option<Scope>) -> Result<Specifiers> {
        let (mut words, mut named, mut is_const) = (Vec::new(), None, false);
        let mut is_volatile = false;
        let (is_static, is_extern, is_constexpr, is_typedef) = Default::default();
        let mut found =
            Specifiers { ty: Kind::Void.into(), space: None, is_static, is_extern, is_constexpr, is_typedef, align: 1 };
        loop {
            found.align = found.align.max(self.attributes()?);
            let has_type = named.is_some() || !words.is_empty();
            match self.peek() {
                "const" => is_const = true,
                "volatile" => is_volatile = true,
                "constexpr" => found.is_constexpr = true,
                "static" => found.is_static = true,
                "extern" => found.is_extern = true,
                "typedef" => found.is_typedef = true,
                "__shared__" => found.space = Some(Space::Shared),
                "__constant__" => found.space = Some(Space::Constant),
                "__device__" | "__managed__" => found.space = found.space.or(Some(Space::Global)),
                word if is_ignored(word) || (found.is_extern && self.token().class == Class::String) => {}
                word if is_fundamental(word) && named.is_none() => words.push(word),
                _ if has_type => break,
                _ => {
                    named = Some(self.nested(|c| c.named_type(home))?);
                    continue;
                }
            }
            self.advance();
        }
        Ok(Specifiers {
            ty: Type { is_volatile, ..named.unwrap_or_else(|| fundamental(&words).into()).const_if(is_const) },
            ..found
        })
    }

    fn named_type(&mut self, home: Option<Scope>) -> Result<Type> {
        match self.peek() {
            "struct" | "class" | "union" => self.record_specifier(home),
            "enum" => self.enumeration(),
            "decltype" => {
                self.advance();
                Ok(self.unevaluated(Self::parenthesised)?.ty)
            }
            word if word == "::" || self.unit.is_word(self.at) => self.existing_type(),
            _ => Err(self.expected("a type")),
        }
    }

    pub fn existing_type(&mut self) -> Result<Type> {
        match self.name()? {
            Named::Type(ty) => Ok(ty),
            Named::Functions(found) if found.candidates.is_empty() => Err(self.undeclared(found.name)),
            _ => Err(self.error("expected a type")),
        }
    }

    /// Passes any attributes, and gives the alignment that they ask for.
    pub fn attributes(&mut self) -> Result<u32> {
        let mut align = 1;
        loop {
            if self.peek() == "[" && self.ahead(1) == "[" {
                self.skip();
                continue;
            }
            if !is_attribute(self.peek()) || self.ahead(1) != "(" {
                return Ok(align);
            }
            let (word, end) = (self.advance(), self.unit.after(self.at));
            if word.contains("align") || self.ahead(2).contains("aligned") {
                self.at += if word.contains("align") { 1 } else { 4 };
                let asked = match self.nested(Self::starts_type)? {
                    true => self.nested(Self::type_name).and_then(|ty| self.layout(ty))?.1.into(),
                    false => self.constant_integer()?,
                };
                let asked = u32::try_from(asked).ok().filter(|&asked| asked.is_power_of_two() && asked <= 1 << 16);
                align = align.max(asked.ok_or_else(|| self.error("an alignment must be a power of two"))?);
            } else if self.ahead(2).contains("packed") {
                return self.unsupported("packed structs");
            }
            self.at = end;
        }
    }

    fn enumeration(&mut self) -> Result<Type> {
        self.advance();
        let _ = self.eat("class") || self.eat("struct");
        let name = if self.unit.is_word(self.at) { self.advance() } else { "" };
        let scalar = if self.eat(":") { self.specifiers()?.ty.register().unwrap_or(I32) } else { I32 };
        if self.eat("{") {
            self.bind(name, Entity::Type(scalar.into()));
            let mut next = 0;
            while !self.eat("}") {
                let name = self.word()?;
                if self.eat("=") {
                    next = self.constant_integer()?;
                }
                let scalar = if scalar == I32 && next > i32::MAX.into() { U32 } else { scalar };
                self.bind(name, Entity::Operand(self.number(Value::integer(scalar, next))));
                next = next.wrapping_add(1);
                if self.peek() != "}" {
                    self.expect(",")?;
                }
            }
        }
        Ok(scalar.into())
    }

    /// Parses the `*` and `&` that follow a type.
    pub fn indirections(&mut self, mut ty: Type) -> Result<Type> {
        loop {
            ty = match self.peek() {
                "*" => self.pointer_to(ty)?,
                "&" | "&&" if self.referent(ty).is_none() => Kind::Reference(self.intern(ty)?).into(),
                "const" => ty.const_if(true),
                word if is_ignored(word) => ty,
                "..." => return self.unsupported("variadic templates and functions"),
                _ => return Ok(ty),
            };
            self.advance();
        }
    }

    pub fn declarator(&mut self, base: Type) -> Result<Declarator<'t>> {
        let ty = self.indirections(base)?;
        if self.peek() == "(" && matches!(self.ahead(1), "*" | "&") {
            let inside = self.at + 1;
            self.skip();
            if self.peek() == "(" {
                return self.unsupported("pointers to functions");
            }
            let ty = self.array_bounds(ty)?;
            return self.visit(inside, self.scope, |c| c.declarator(ty));
        }
        let at = self.at;
        let name = if self.unit.is_word(at) && !is_attribute(self.peek()) { self.advance() } else { "" };
        if is_fundamental(name) || is_specifier(name) {
            return Err(self.error(format!("expected a name, but found `{name}`")));
        }
        Ok(Declarator { name, at, ty: self.array_bounds(ty)? })
    }

    fn array_bounds(&mut self, element: Type) -> Result<Type> {
        if self.ahead(1) == "[" || !self.eat("[") {
            return Ok(element);
        }
        let length = if self.peek() == "]" { None } else { Some(self.bracketed(Self::constant_integer)?) };
        self.expect("]")?;
        let length = length.map_or(Some(0), |length| u32::try_from(length).ok().filter(|&length| length > 0));
        let length = length.ok_or_else(|| self.error("an array's length must be from 1 to 4294967295"))?;
        let element = self.nested(|c| c.array_bounds(element))?;
        Ok(Kind::Array(self.intern(element)?, length).into())
    }
}
