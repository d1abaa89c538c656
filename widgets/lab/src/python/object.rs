//! What a Python expression stands for while a kernel is compiled.

use std::rc::Rc;

use super::signature::Signature;
use super::tables::Table;
use super::tree::Function;
use crate::diagnostic::Diagnostic;
use crate::ir::{Scalar, Value, View};

#[derive(Clone, PartialEq)]
pub enum Object<'s> {
    None,
    /// A whole number that Numba knows as it compiles, as it must know the shape of a shared array.
    Literal(i128),
    /// A truth value that Numba knows as it compiles, so that it drops the branch not taken.
    Truth(bool),
    Number(Value),
    Complex(Value, Value),
    Text(&'s str),
    Tuple(Rc<[Object<'s>]>),
    Slice(Rc<[Object<'s>]>),
    Array(Rc<Array>),
    /// A NumPy array that host code made.
    Table(Rc<Table>),
    /// `range`, `enumerate` or `zip`, with its arguments.
    Iterator(&'static str, Rc<[Object<'s>]>),
    /// A number's type, or with some axes an array's.
    Type(Scalar, usize),
    Signature(Rc<Signature>),
    Function(Rc<Closure<'s>>),
    /// A module or something in one, by its usual path, such as `cuda.shared.array`.
    Library(Rc<str>),
    /// A name that may not be used, with the reason.
    Unusable(Rc<Diagnostic>),
}

/// A view of an array. Unlike a plain [`View`], it need not be contiguous.
#[derive(Clone, PartialEq)]
pub struct Array {
    pub view: View,
    pub element: Scalar,
    /// Elements between neighbours along each axis.
    pub strides: Vec<Value>,
    pub is_constant: bool,
}

/// A function, with the scope of host code in which it was defined.
#[derive(Clone)]
pub struct Closure<'s> {
    pub function: &'s Function<'s>,
    pub scope: usize,
    pub signature: Option<Rc<Signature>>,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// Plain Python, which a kernel cannot call.
    Host,
    /// Marked for Numba to compile.
    Jitted,
    /// Defined inside a kernel, whose variables it sees.
    Inner,
}

impl PartialEq for Closure<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.function.span == other.function.span && self.scope == other.scope
    }
}

impl Object<'_> {
    /// Its value, if it is a real number or a truth value.
    pub fn value(&self) -> Option<Value> {
        match *self {
            Self::Literal(whole) if i64::try_from(whole).is_ok() => Some(Value::integer(Scalar::I64, whole as i64)),
            Self::Literal(whole) => u64::try_from(whole).ok().map(|bits| Value::from_bits(Scalar::U64, bits)),
            Self::Truth(truth) => Some(Value::truth(truth)),
            Self::Number(value) => Some(value),
            _ => None,
        }
    }

    /// The items of a tuple, or else the object alone.
    pub fn items(&self) -> &[Self] {
        if let Self::Tuple(items) = self { items } else { std::slice::from_ref(self) }
    }

    /// The objects that it is made of, counting itself.
    pub fn weight(&self) -> usize {
        match self {
            Self::Tuple(items) | Self::Slice(items) | Self::Iterator(_, items) => {
                1 + items.iter().map(Self::weight).sum::<usize>()
            }
            _ => 1,
        }
    }

    /// Its type, for an error message.
    pub fn describe(&self) -> String {
        match self {
            Self::None => "`None`".into(),
            Self::Complex(..) => "a complex number".into(),
            Self::Text(_) => "a string".into(),
            Self::Tuple(items) => format!("a tuple of {}", items.len()),
            Self::Slice(_) => "a slice".into(),
            Self::Array(array) => format!("a {}-D array of {}", array.strides.len(), array.element.name()),
            Self::Table(_) => "an array".into(),
            Self::Iterator(name, _) => format!("`{name}(…)`"),
            Self::Type(..) | Self::Signature(_) => "a type".into(),
            Self::Function(closure) => format!("the function `{}`", closure.function.name),
            Self::Library(path) => format!("`{path}`"),
            Self::Unusable(_) => "an unknown value".into(),
            _ => match self.value().map(|value| value.ty) {
                Some(ty) => format!("{} {}", if ty.is_signed() { "an" } else { "a" }, ty.name()),
                None => "an integer of more than 64 bits".into(),
            },
        }
    }
}
