//! C++'s types. Equal types compare equal, because those that refer to others are interned.

use std::collections::HashMap;

use super::RecordId;
use crate::cuda::compiler::Compiler;
use crate::cuda::number::Number;
use crate::diagnostic::Result;
use crate::ir::Scalar;

/// The most pointers, arrays and functions that a type may have inside one another.
const DEPTH: u32 = 16;

/// An array carries the qualifiers of its elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    pub kind: Kind,
    pub is_const: bool,
    pub is_volatile: bool,
}

/// A type that another refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Inner(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Void,
    /// The type of `nullptr`.
    Null,
    Number(Number),
    /// With its place among the enumerations, and the type that holds it.
    Enum(u32, Number),
    Pointer(Inner),
    Reference(Inner),
    RvalueReference(Inner),
    /// With its length, or 0 if that is not known.
    Array(Inner, u32),
    Record(RecordId),
    /// With its place among the function types.
    Function(u32),
    /// A name that may stand for several functions, with its place among the overload sets.
    Overloads(u32),
    /// A list in braces, with its place among the lists.
    List(u32),
    Auto,
}

#[derive(Clone, PartialEq, Eq)]
pub struct FunctionType {
    pub result: Type,
    pub parameters: Vec<Type>,
    pub is_variadic: bool,
}

#[derive(Default)]
pub struct Interned {
    /// Each with its depth.
    inner: Vec<(Type, u32)>,
    places: HashMap<Type, Inner>,
    functions: Vec<(FunctionType, u32)>,
}

impl From<Kind> for Type {
    fn from(kind: Kind) -> Self {
        Self { kind, is_const: false, is_volatile: false }
    }
}

impl From<Number> for Type {
    fn from(number: Number) -> Self {
        Kind::Number(number).into()
    }
}

impl Type {
    /// The type of the register that can hold it, if one can.
    pub fn register(self) -> Option<Scalar> {
        match self.kind {
            Kind::Number(number) | Kind::Enum(_, number) => Some(number.scalar()),
            Kind::Pointer(_) | Kind::Null => Some(Scalar::U64),
            _ => None,
        }
    }

    /// The arithmetic type of a number or an enumeration.
    pub fn number(self) -> Option<Number> {
        if let Kind::Number(number) | Kind::Enum(_, number) = self.kind { Some(number) } else { None }
    }

    pub fn record(self) -> Option<RecordId> {
        if let Kind::Record(record) = self.kind { Some(record) } else { None }
    }

    pub fn is_record(self) -> bool {
        self.record().is_some()
    }

    pub fn is_array(self) -> bool {
        matches!(self.kind, Kind::Array(..))
    }

    pub fn is_reference(self) -> bool {
        matches!(self.kind, Kind::Reference(_) | Kind::RvalueReference(_))
    }

    pub fn is_void(self) -> bool {
        self.kind == Kind::Void
    }

    pub fn unqualified(self) -> Self {
        self.kind.into()
    }

    /// With more qualifiers. References and functions take none.
    pub fn qualified(self, is_const: bool, is_volatile: bool) -> Self {
        if self.is_reference() || matches!(self.kind, Kind::Function(_)) {
            return self;
        }
        Self { kind: self.kind, is_const: self.is_const || is_const, is_volatile: self.is_volatile || is_volatile }
    }

    pub fn const_if(self, is_const: bool) -> Self {
        self.qualified(is_const, false)
    }
}

impl Compiler<'_> {
    pub fn inner(&self, inner: Inner) -> Type {
        self.known.types.inner[inner.0 as usize].0
    }

    fn depth_of(&self, ty: Type) -> u32 {
        match ty.kind {
            Kind::Pointer(inner) | Kind::Reference(inner) | Kind::RvalueReference(inner) | Kind::Array(inner, _) => {
                self.known.types.inner[inner.0 as usize].1 + 1
            }
            Kind::Function(index) => self.known.types.functions[index as usize].1 + 1,
            _ => 0,
        }
    }

    fn checked_depth(&mut self, depth: u32) -> Result<u32> {
        if depth >= DEPTH {
            return Err(self.unsupported(&format!("types with more than {DEPTH} levels of pointers and arrays")));
        }
        Ok(depth)
    }

    fn intern(&mut self, ty: Type) -> Result<Inner> {
        let depth = self.checked_depth(self.depth_of(ty))?;
        let Interned { inner, places, .. } = &mut self.known.types;
        Ok(*places.entry(ty).or_insert_with(|| {
            inner.push((ty, depth));
            Inner(inner.len() as u32 - 1)
        }))
    }

    pub fn pointer_to(&mut self, ty: Type) -> Result<Type> {
        if ty.is_reference() {
            return Err(self.error("there are no pointers to references"));
        }
        Ok(Kind::Pointer(self.intern(ty)?).into())
    }

    /// A reference to a reference collapses, and is an rvalue reference only if both are.
    pub fn reference_to(&mut self, ty: Type, is_rvalue: bool) -> Result<Type> {
        let inner = match ty.kind {
            Kind::Void => return Err(self.error("there are no references to `void`")),
            Kind::Reference(_) => return Ok(ty),
            Kind::RvalueReference(inner) => inner,
            _ => self.intern(ty)?,
        };
        Ok(if is_rvalue { Kind::RvalueReference(inner) } else { Kind::Reference(inner) }.into())
    }

    pub fn array_of(&mut self, element: Type, length: u32) -> Result<Type> {
        if element.is_reference() || matches!(element.kind, Kind::Void | Kind::Function(_)) {
            return Err(self.error(format!("an array cannot hold {}", self.described(element))));
        }
        Ok(Type { kind: Kind::Array(self.intern(element.unqualified())?, length), ..element })
    }

    pub fn function_of(&mut self, function: FunctionType) -> Result<Type> {
        let depths = function.parameters.iter().chain([&function.result]).map(|&ty| self.depth_of(ty));
        let depth = self.checked_depth(depths.max().unwrap_or(0))?;
        self.charge(self.known.types.functions.len())?;
        let functions = &mut self.known.types.functions;
        let index = functions.iter().position(|known| known.0 == function).unwrap_or(functions.len());
        if index == functions.len() {
            functions.push((function, depth));
        }
        Ok(Kind::Function(index as u32).into())
    }

    /// The function that a type is, or points to.
    pub fn function_type(&self, ty: Type) -> Option<FunctionType> {
        match self.pointee(ty).filter(|_| !ty.is_array()).unwrap_or(ty).kind {
            Kind::Function(index) => Some(self.known.types.functions[index as usize].0.clone()),
            _ => None,
        }
    }

    /// What a pointer points to, or an array holds.
    pub fn pointee(&self, ty: Type) -> Option<Type> {
        match ty.kind {
            Kind::Pointer(inner) => Some(self.inner(inner)),
            Kind::Array(inner, _) => Some(self.inner(inner).qualified(ty.is_const, ty.is_volatile)),
            _ => None,
        }
    }

    pub fn referent(&self, ty: Type) -> Option<Type> {
        if let Kind::Reference(inner) | Kind::RvalueReference(inner) = ty.kind { Some(self.inner(inner)) } else { None }
    }

    pub fn without_reference(&self, ty: Type) -> Type {
        self.referent(ty).unwrap_or(ty)
    }

    /// The type that a value of this type has once it is copied: an array or a function becomes a pointer.
    pub fn decayed(&mut self, ty: Type) -> Result<Type> {
        match (ty.kind, self.pointee(ty)) {
            (Kind::Array(..), Some(element)) => self.pointer_to(element),
            (Kind::Function(_), _) => self.pointer_to(ty),
            _ => Ok(ty.unqualified()),
        }
    }

    /// An array's innermost element, and its length along each axis.
    pub fn axes(&self, mut ty: Type) -> (Type, Vec<u64>) {
        let mut shape = Vec::new();
        while let (Kind::Array(_, length), Some(element)) = (ty.kind, self.pointee(ty)) {
            shape.push(length.into());
            ty = element;
        }
        (ty, shape)
    }

    /// Whether a type is `auto`, or a pointer or reference to it.
    pub fn has_auto(&self, ty: Type) -> bool {
        ty.kind == Kind::Auto || self.pointee(ty).or(self.referent(ty)).is_some_and(|inner| self.has_auto(inner))
    }

    /// A declared type with its `auto` replaced to suit a value of type `actual`.
    pub fn deduce_auto(&mut self, declared: Type, actual: Type, is_lvalue: bool) -> Result<Type> {
        let Some(inner) = self.pointee(declared).or(self.referent(declared)).filter(|_| self.has_auto(declared)) else {
            let is_auto = declared.kind == Kind::Auto;
            return Ok(if is_auto {
                self.decayed(actual)?.qualified(declared.is_const, declared.is_volatile)
            } else {
                declared
            });
        };
        let actual = if declared.is_reference() { actual } else { self.pointee(actual).unwrap_or(actual) };
        let inner = match inner.kind {
            Kind::Auto => actual.qualified(inner.is_const, inner.is_volatile),
            _ => self.deduce_auto(inner, actual, is_lvalue)?,
        };
        match declared.kind {
            Kind::Reference(_) => self.reference_to(inner, false),
            Kind::RvalueReference(_) => self.reference_to(inner, !is_lvalue),
            _ => Ok(self.pointer_to(inner)?.qualified(declared.is_const, declared.is_volatile)),
        }
    }
}
