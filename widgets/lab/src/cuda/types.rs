//! C++'s types: their sizes, their names, and the usual arithmetic conversions.

use super::compiler::Compiler;
use crate::diagnostic::Result;
use crate::ir::Scalar::{self, BF16, Bool, F16, F32, F64, I32, U64};

/// The most pointers and arrays that a type may have inside one another.
const DEPTH: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub kind: Kind,
    pub is_const: bool,
    pub is_volatile: bool,
}

/// A type that another refers to: see [`Compiler::inner`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inner(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Void,
    Scalar(Scalar),
    Pointer(Inner),
    Reference(Inner),
    /// With its length, or 0 if that is not given.
    Array(Inner, u32),
    Record(u32),
    /// A lambda or a list in braces, with its entry among [`Compiler::deferred`].
    Lambda(u32),
    List(u32),
    /// A function's name, with its entry among [`Compiler::functions`].
    Function(u32),
    /// A string literal, with the place of its token.
    Text(u32),
    Auto,
    /// A template parameter that is still to be deduced.
    Unknown(u32),
}

impl From<Kind> for Type {
    fn from(kind: Kind) -> Self {
        Self { kind, is_const: false, is_volatile: false }
    }
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Self {
        Kind::Scalar(scalar).into()
    }
}

impl Type {
    /// The type of the register that can hold it, if one can.
    pub fn register(self) -> Option<Scalar> {
        match self.kind {
            Kind::Scalar(scalar) => Some(scalar),
            Kind::Pointer(_) => Some(U64),
            _ => None,
        }
    }

    pub fn is_record(self) -> bool {
        matches!(self.kind, Kind::Record(_))
    }

    pub fn const_if(self, is_const: bool) -> Self {
        Self { is_const: self.is_const || is_const, ..self }
    }
}

/// What a number becomes before any arithmetic.
pub fn promoted(scalar: Scalar) -> Scalar {
    if scalar.size() < 4 && !scalar.is_float() { I32 } else { scalar }
}

/// The type in which two numbers are combined.
pub fn common(a: Scalar, b: Scalar) -> Scalar {
    match (promoted(a), promoted(b)) {
        (a, b) if a == b => a,
        (F64, _) | (_, F64) => F64,
        (a, b) if a.is_float() || b.is_float() => F32,
        (a, b) if (a.size(), !a.is_signed()) > (b.size(), !b.is_signed()) => a,
        (_, b) => b,
    }
}

impl Compiler<'_> {
    pub fn inner(&self, inner: Inner) -> Type {
        self.types[inner.0 as usize].0
    }

    pub fn intern(&mut self, ty: Type) -> Result<Inner> {
        let depth = match ty.kind {
            Kind::Pointer(inner) | Kind::Reference(inner) | Kind::Array(inner, _) => self.types[inner.0 as usize].1 + 1,
            _ => 0,
        };
        if depth >= DEPTH {
            return self.unsupported(&format!("types with more than {DEPTH} levels of pointers and arrays"));
        }
        let index = self.types.iter().position(|known| known.0 == ty).unwrap_or(self.types.len());
        if index == self.types.len() {
            self.types.push((ty, depth));
        }
        self.work += index as u64 / 4;
        Ok(Inner(index as u32))
    }

    pub fn pointer_to(&mut self, ty: Type) -> Result<Type> {
        Ok(Kind::Pointer(self.intern(ty)?).into())
    }

    /// What a pointer points to, or an array holds.
    pub fn pointee(&self, ty: Type) -> Option<Type> {
        match ty.kind {
            Kind::Pointer(inner) => Some(self.inner(inner)),
            Kind::Array(inner, _) => Some(self.inner(inner).const_if(ty.is_const)),
            _ => None,
        }
    }

    pub fn referent(&self, ty: Type) -> Option<Type> {
        if let Kind::Reference(inner) = ty.kind { Some(self.inner(inner)) } else { None }
    }

    /// The type that a value of this type has once it is copied: an array becomes a pointer.
    pub fn decayed(&mut self, ty: Type) -> Result<Type> {
        match (ty.kind, self.pointee(ty)) {
            (Kind::Array(..), Some(element)) => self.pointer_to(element),
            (kind, _) => Ok(kind.into()),
        }
    }

    /// Whether two types are the same but for `const`, on themselves or on their elements.
    pub fn is_same(&self, a: Type, b: Type) -> bool {
        match (a.kind, b.kind) {
            (Kind::Array(a, n), Kind::Array(b, m)) => n == m && self.is_same(self.inner(a), self.inner(b)),
            (a, b) => a == b,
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

    /// The size and the alignment, in bytes.
    pub fn layout(&mut self, ty: Type) -> Result<(u32, u32)> {
        match (ty.kind, ty.register()) {
            (_, Some(scalar)) => Ok((scalar.size(), scalar.size())),
            (Kind::Record(record), _) => self.complete(record),
            (Kind::Array(inner, length @ 1..), _) => {
                let (size, align) = self.nested(|c| c.layout(c.inner(inner)))?;
                let size = size.checked_mul(length).filter(|&size| size <= 1 << 30);
                Ok((size.ok_or_else(|| self.error("this array is larger than 1 GiB"))?, align))
            }
            _ => Err(self.error(format!("the size of `{}` is not known", self.spell(ty)))),
        }
    }

    pub fn size_of(&mut self, ty: Type) -> Result<u32> {
        Ok(self.layout(ty)?.0)
    }

    /// A type as a message shows it.
    pub fn spell(&self, ty: Type) -> String {
        let name = match ty.kind {
            Kind::Pointer(inner) => return self.spell(self.inner(inner)) + "*",
            Kind::Reference(inner) => return self.spell(self.inner(inner)) + "&",
            Kind::Array(..) => {
                let (element, shape) = self.axes(ty);
                let axis = |&length: &u64| if length == 0 { "[]".into() } else { format!("[{length}]") };
                return self.spell(element) + &shape.iter().map(axis).collect::<String>();
            }
            Kind::Void => "void",
            Kind::Scalar(scalar) => spell_scalar(scalar),
            Kind::Record(record) => self.records[record as usize].name,
            Kind::Lambda(_) => "lambda",
            Kind::List(_) => "{…}",
            Kind::Function(_) => "function",
            Kind::Text(_) => "string literal",
            Kind::Auto | Kind::Unknown(_) => "auto",
        };
        [if ty.is_const { "const " } else { "" }, name].concat()
    }
}

pub fn spell_scalar(scalar: Scalar) -> &'static str {
    match scalar {
        Bool => "bool",
        Scalar::I8 => "char",
        Scalar::U8 => "unsigned char",
        Scalar::I16 => "short",
        Scalar::U16 => "unsigned short",
        I32 => "int",
        Scalar::U32 => "unsigned",
        Scalar::I64 => "long long",
        U64 => "unsigned long long",
        F16 => "half",
        BF16 => "__nv_bfloat16",
        F32 => "float",
        F64 => "double",
    }
}
