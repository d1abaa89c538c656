//! Turns types as they are written into types, and back into words.

use super::compiler::{Compiler, Entity};
use super::inference::{BOOL, Bound, Head, Type, USIZE};
use super::tree::{Definition, Expression, Form, Kind, Written};
use crate::diagnostic::Result;
use crate::ir::Scalar::{F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};
use crate::syntax::counted;

pub const NUMBERS: [(&str, Head); 13] = [
    ("bool", BOOL),
    ("usize", USIZE),
    ("isize", Head::Number(I64, true)),
    ("u8", Head::Number(U8, false)),
    ("u16", Head::Number(U16, false)),
    ("u32", Head::Number(U32, false)),
    ("u64", Head::Number(U64, false)),
    ("i8", Head::Number(I8, false)),
    ("i16", Head::Number(I16, false)),
    ("i32", Head::Number(I32, false)),
    ("i64", Head::Number(I64, false)),
    ("f32", Head::Number(F32, false)),
    ("f64", Head::Number(F64, false)),
];

pub fn number_named(name: &str) -> Option<Head> {
    NUMBERS.iter().find(|number| number.0 == name).map(|number| number.1)
}

impl<'s> Compiler<'s> {
    pub fn ty(&mut self, written: &'s Written<'s>) -> Result<Type> {
        self.within(self.scope, |c| {
            c.point_at(written.span);
            match &written.form {
                Form::Inferred => Ok(c.unknown(Bound::Any)),
                Form::Path(path) => c.type_at(&path.segments, &path.arguments.0),
                Form::Tuple(parts) => c.types_of(parts).map(|parts| c.make(Head::Tuple, &parts)),
                Form::Array(parts) => c.array_type(parts),
                Form::Pointer(access, target) => c.ty(target).map(|target| c.make(Head::Pointer(*access), &[target])),
                Form::Count(value) => c.count(value),
            }
        })
    }

    pub fn types_of(&mut self, written: &'s [Written<'s>]) -> Result<Vec<Type>> {
        written.iter().map(|part| self.ty(part)).collect()
    }

    fn array_type(&mut self, written: &'s [Written<'s>]) -> Result<Type> {
        let parts = self.types_of(written)?;
        parts.get(1).map_or(Ok(()), |&length| self.check_length(length))?;
        Ok(self.make(if parts.len() == 1 { Head::Slice } else { Head::Array }, &parts))
    }

    pub fn check_length(&mut self, length: Type) -> Result<()> {
        match self.parts(length).first() {
            Some(&ty) => {
                let usize = self.plain(USIZE);
                self.expect(usize, ty)
            }
            _ => Ok(()),
        }
    }

    /// A constant as a type. Its own type is `usize` unless something in it says otherwise.
    fn count(&mut self, value: &'s Expression<'s>) -> Result<Type> {
        if let Kind::Path(path) = &value.kind
            && let Some(Entity::Type(ty)) = self.look_up(path.name(), true)
        {
            return Ok(ty);
        }
        let operand = self.constant(value, None)?;
        let bits = self.scalar(&operand)?.constant().unwrap_or(0);
        Ok(self.make(Head::Count(bits), &[operand.ty]))
    }

    pub fn type_at(&mut self, segments: &[&'s str], arguments: &'s [Written<'s>]) -> Result<Type> {
        self.find_type(segments, arguments)?.ok_or_else(|| {
            let hint = type_hint(segments);
            let known = NUMBERS.iter().map(|number| number.0).chain(self.visible_names()).filter(|_| hint.is_empty());
            let error = self.builder.error(format!("cannot find type `{}`{hint}", segments.join("::")));
            error.suggesting(segments.last().unwrap_or(&""), known)
        })
    }

    /// The type that a path names, if it names one.
    pub fn find_type(&mut self, segments: &[&'s str], arguments: &'s [Written<'s>]) -> Result<Option<Type>> {
        if let ["Self", member] = segments {
            let Some(Entity::Type(own)) = self.look_up("Self", true) else { return Ok(None) };
            return match self.member(own, member)? {
                Some(index) => self.item_type(index, Some(own), arguments),
                // For the prelude: a pointer of the same kind to another type, and what is inside.
                None if *member == "Like" && arguments.len() == 1 && matches!(self.head(own), Head::Pointer(_)) => {
                    self.types_of(arguments).map(|target| Some(self.make(self.head(own), &target)))
                }
                None => Ok((*member == "Target").then(|| self.inner(own))),
            };
        }
        match self.resolve(segments, true) {
            Some(Entity::Type(ty)) => Ok(Some(ty)),
            Some(Entity::Item(index)) => self.item_type(index, None, arguments),
            _ => Ok(segments.last().and_then(|name| number_named(name)).map(|head| self.plain(head))),
        }
    }

    fn item_type(&mut self, index: usize, own: Option<Type>, arguments: &'s [Written<'s>]) -> Result<Option<Type>> {
        let definition = self.definition(index)?;
        if let Definition::Constant(..) = definition {
            let operand = self.item_value(index, own)?;
            let bits = self.scalar(&operand)?.constant().unwrap_or(0);
            return Ok(Some(self.make(Head::Count(bits), &[operand.ty])));
        } else if !matches!(definition, Definition::Struct(_) | Definition::Enum(_) | Definition::Alias(_)) {
            return Ok(None);
        }
        let given = self.types_of(arguments)?;
        let generics = self.generic_arguments(index, given)?;
        let Definition::Alias(target) = definition else { return Ok(Some(self.make(Head::Item(index), &generics))) };
        self.within(self.definitions[index].scope, |c| {
            own.into_iter().for_each(|own| c.bind("Self", Entity::Type(own)));
            c.bind_generics(index, &generics);
            c.ty(target).map(Some)
        })
    }

    /// The arguments that are given, or else unknowns.
    pub fn generic_arguments(&mut self, index: usize, given: Vec<Type>) -> Result<Vec<Type>> {
        let item = self.definitions[index].item;
        self.spend(16 * item.generics.len())?;
        if given.is_empty() {
            return Ok(item.generics.iter().map(|_| self.unknown(Bound::Any)).collect());
        } else if given.len() != item.generics.len() {
            let wanted = counted(item.generics.len(), "generic argument");
            return self.fail(format!("`{}` takes {wanted}, but is given {}", item.names[0], given.len()));
        }
        Ok(given)
    }

    pub fn bind_generics(&mut self, index: usize, arguments: &[Type]) {
        for (&(name, declared), &given) in self.definitions[index].item.generics.iter().zip(arguments) {
            let ty = match (self.head(given), number_named(declared).map(|head| self.plain(head))) {
                (count @ Head::Count(_), Some(declared)) => self.make(count, &[declared]),
                _ => given,
            };
            self.bind(name, Entity::Type(ty));
        }
    }

    /// The name of a number's type, a struct or an enum.
    pub fn name_of(&self, ty: Type) -> &'s str {
        match self.head(ty) {
            Head::Item(index) | Head::Function(index) => self.definitions[index].item.names[0],
            head => NUMBERS.iter().find(|number| number.1 == head).map_or("", |number| number.0),
        }
    }

    /// A type as rustc prints it.
    pub fn spell(&self, ty: Type) -> String {
        self.spell_to_depth(ty, 4)
    }

    fn spell_to_depth(&self, ty: Type, depth: u32) -> String {
        let part = |&part: &Type| if depth == 0 { "…".into() } else { self.spell_to_depth(part, depth - 1) };
        let parts: Vec<_> = self.parts(ty).iter().take(6).map(part).collect();
        match self.head(ty) {
            Head::Never => "!".into(),
            Head::Text => "&str".into(),
            Head::Tuple => format!("({})", parts.join(", ")),
            Head::Array | Head::Slice => format!("[{}]", parts.join("; ")),
            Head::Pointer(access) => {
                let signs = if access.is_raw { ["*const ", "*mut "] } else { ["&", "&mut "] };
                [signs[usize::from(access.is_mutable)], &parts[0]].concat()
            }
            Head::Closure(_) | Head::Function(_) => "{function}".into(),
            Head::Count(count) => count.to_string(),
            Head::Unknown(Bound::Integer) => "{integer}".into(),
            Head::Unknown(Bound::Float) => "{float}".into(),
            Head::Unknown(_) | Head::Same(_) => "_".into(),
            _ if parts.is_empty() => self.name_of(ty).chars().take(60).collect(),
            _ => format!("{:.60}<{}>", self.name_of(ty), parts.join(", ")),
        }
    }
}

fn type_hint(segments: &[&str]) -> &'static str {
    match segments {
        ["float"] => ": Rust calls it `f32`",
        ["double"] => ": Rust calls it `f64`",
        ["int"] => ": Rust calls it `i32`",
        [.., "u128" | "i128" | "char" | "f16" | "bf16" | "Vec" | "Box" | "String"] => ": the lab does not support it",
        _ => "",
    }
}
