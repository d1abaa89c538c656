//! The names of Numba's types, and the signatures that `cuda.jit` may be given.

use std::rc::Rc;

use super::compiler::{Compiler, Names};
use super::object::Object;
use crate::diagnostic::Result;
use crate::ir::Scalar::{self, Bool, F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};
use crate::syntax::is_word;

/// With no parameters, it leaves the types to the arguments.
#[derive(Default, PartialEq)]
pub struct Signature {
    pub result: Option<Scalar>,
    /// The type of each, and its axes if it is an array.
    pub parameters: Vec<(Scalar, usize)>,
}

/// A type as Numba or NumPy names it.
pub fn type_named(name: &str) -> Option<Scalar> {
    Some(match name {
        "boolean" | "bool_" | "b1" => Bool,
        "i1" => I8,
        "i2" | "short" => I16,
        "i4" | "intc" => I32,
        "i8" | "intp" | "int_" | "longlong" => I64,
        "u1" => U8,
        "u2" | "ushort" => U16,
        "u4" | "uintc" => U32,
        "u8" | "uintp" | "uint" | "ulonglong" => U64,
        "f4" | "single" => F32,
        "f8" | "double" => F64,
        _ => return Scalar::parse(name).ok(),
    })
}

/// Reads a signature such as `void(float32[:, :], int32)`.
fn parse(text: &str) -> Option<Signature> {
    let (result, list) = text.split_once('(').unwrap_or(("", text));
    let (mut rest, mut parameters) = (list.trim_end().trim_end_matches(')').trim_start(), Vec::new());
    while !rest.is_empty() {
        let (name, after) = rest.split_at(rest.find(|c| !is_word(c)).unwrap_or(rest.len()));
        let (axes, after) = match after.trim_start().strip_prefix('[') {
            Some(inside) => inside.split_once(']').map(|(axes, after)| (axes.split(',').count(), after))?,
            None => (0, after),
        };
        parameters.push((type_named(name)?, axes));
        rest = after.trim_start_matches([',', ' ', '\n']);
    }
    Some(Signature { result: type_named(result.trim()), parameters })
}

impl<'s> Compiler<'s> {
    pub fn signature(&self, result: Option<Scalar>, types: &[Object<'s>]) -> Result<Object<'s>> {
        let parameter = |object: &Object| match *object {
            Object::Type(ty, axes) => Ok((ty, axes)),
            _ => Err(self.mismatch(object, format!("a signature holds types, not {}", object.describe()))),
        };
        let parameters = types.iter().map(parameter).collect::<Result<_>>()?;
        Ok(Object::Signature(Rc::new(Signature { result, parameters })))
    }

    /// A call of `cuda.jit`, which gives a compiled function or else a signature to apply to one.
    pub fn jit(&mut self, arguments: &Names<'s>) -> Result<Object<'s>> {
        match arguments.first().filter(|first| first.0.is_empty()).map(|first| &first.1) {
            None => Ok(Object::Signature(Rc::default())),
            Some(function @ Object::Function(_)) => self.jitted(function, None),
            Some(Object::Tuple(types)) if matches!(types[..], [Object::Type(..), ..]) => self.signature(None, types),
            Some(object) => match object.items() {
                [Object::Text(text)] => match self.spend(text.len()).map(|()| parse(text))? {
                    Some(signature) => Ok(Object::Signature(Rc::new(signature))),
                    None => self.fail("cannot read this signature: write it like `void(float32[:], int32)`"),
                },
                [signature @ Object::Signature(_)] => Ok(signature.clone()),
                // Of several signatures, the arguments choose one.
                _ => Ok(Object::Signature(Rc::default())),
            },
        }
    }

    /// What a `dtype` argument names.
    pub fn dtype(&self, object: &Object<'s>) -> Result<Scalar> {
        let ty = match object {
            Object::Type(ty, 0) => Some(*ty),
            Object::Text(name) => type_named(name),
            Object::Library(path) if self.is_host && &**path == "float" => Some(F64),
            Object::Library(path) if self.is_host && &**path == "int" => Some(I64),
            _ => None,
        };
        ty.ok_or_else(|| {
            self.mismatch(object, format!("expected a type such as `float32`, found {}", object.describe()))
        })
    }
}
