//! The syntax tree of a Rust file. Chains of operators and of `else if` are lists, so that their length adds no depth.

use crate::diagnostic::Result;
use crate::source::Span;

pub struct Item<'s> {
    /// One name, except that the prelude may declare several functions at once.
    pub names: Vec<&'s str>,
    pub span: Span,
    pub attributes: Attributes<'s>,
    /// Each with the name of its type, if it is a constant.
    pub generics: Vec<(&'s str, &'s str)>,
    /// An item that cannot be read is an error only if a kernel uses it, as host code may hold anything.
    pub definition: Result<Definition<'s>>,
}

#[derive(Default)]
pub struct Attributes<'s> {
    pub is_kernel: bool,
    /// What `#[address_space(…)]` names, or nothing.
    pub space: &'s str,
    /// What `#[repr(align(…))]` asks for, or zero.
    pub align: u32,
}

pub enum Definition<'s> {
    Function(Function<'s>),
    Constant(Written<'s>, Expression<'s>),
    /// With whether it is `mut`.
    Static(bool, Written<'s>, Result<Expression<'s>>),
    /// The fields of a tuple struct have empty names.
    Struct(Vec<(&'s str, Written<'s>)>),
    /// Variants with no fields, each with its number.
    Enum(Vec<(&'s str, i64)>),
    Alias(Written<'s>),
    /// Names, each with the path that it stands for.
    Use(Vec<(&'s str, Vec<&'s str>)>),
    Module(Vec<Item<'s>>),
    /// Its name is that of the type.
    Impl(Written<'s>, Vec<Item<'s>>),
    Other,
}

/// A function or a closure. `self` is a parameter like any other.
pub struct Function<'s> {
    pub parameters: Vec<(Pattern<'s>, Written<'s>)>,
    pub result: Written<'s>,
    pub body: Option<Expression<'s>>,
    pub is_unsafe: bool,
}

#[derive(Default)]
pub struct Path<'s> {
    pub segments: Vec<&'s str>,
    /// Generic arguments, with the number of segments before them.
    pub arguments: (Vec<Written<'s>>, usize),
}

/// A type as the source writes it.
pub struct Written<'s> {
    pub span: Span,
    pub form: Form<'s>,
}

pub enum Form<'s> {
    /// `_`, `impl Trait`, or nothing where a type may be left out.
    Inferred,
    Path(Path<'s>),
    Tuple(Vec<Written<'s>>),
    /// The element, and the length unless it is a slice.
    Array(Vec<Written<'s>>),
    Pointer(Access, Box<Written<'s>>),
    /// An array's length, or a constant generic argument.
    Count(Child<'s>),
}

/// The kind of a reference or a pointer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Access {
    pub is_raw: bool,
    pub is_mutable: bool,
}

pub struct Pattern<'s> {
    pub span: Span,
    pub shape: Shape<'s>,
}

pub enum Shape<'s> {
    Anything,
    Name {
        name: &'s str,
        is_mutable: bool,
    },
    Reference(Box<Pattern<'s>>),
    /// A tuple, an array or a tuple struct, with the name before it if any.
    Sequence(&'s str, Vec<Pattern<'s>>),
    Fields(Vec<(&'s str, Pattern<'s>)>),
    /// Comparisons that must all hold, as for a literal or a range.
    Test(Vec<(&'s str, Expression<'s>)>),
    Either(Vec<Pattern<'s>>),
}

pub struct Expression<'s> {
    pub span: Span,
    pub kind: Kind<'s>,
}

pub type Child<'s> = Box<Expression<'s>>;

pub enum Kind<'s> {
    Number(&'s str),
    Truth(bool),
    Text(&'s str),
    Path(Box<Path<'s>>),
    Tuple(Vec<Expression<'s>>),
    Array(Vec<Expression<'s>>),
    Repeat(Child<'s>, Box<Written<'s>>),
    /// A field with an empty name is the `..base`.
    Struct(Box<Path<'s>>, Vec<(&'s str, Expression<'s>)>),
    Field(Child<'s>, &'s str),
    Index(Child<'s>, Child<'s>),
    Call(Child<'s>, Vec<Expression<'s>>),
    Method(Child<'s>, Box<Path<'s>>, Vec<Expression<'s>>),
    Macro(&'s str, Vec<Expression<'s>>),
    /// `shared_array![element; length]`, with the array's type.
    SharedArray(Box<Written<'s>>),
    Unary(&'s str, Child<'s>),
    Borrow(Access, Child<'s>),
    Cast(Child<'s>, Box<Written<'s>>),
    Chain(Child<'s>, Vec<Link<'s>>),
    /// The link's sign is `=`, or the operator without it.
    Assign(Child<'s>, Box<Link<'s>>),
    /// The name of the range's struct, and the ends that it has.
    Range(&'s str, Vec<Expression<'s>>),
    /// Only in a condition.
    Let(Box<Pattern<'s>>, Child<'s>),
    Block(Box<Block<'s>>),
    /// Each condition and its block, and then any `else` block.
    If(Vec<Expression<'s>>),
    Match(Child<'s>, Vec<Arm<'s>>),
    Loop(Box<Loop<'s>>),
    /// `break`, `continue` or `return`, with a label or nothing, and a value.
    Leave(&'s str, &'s str, Option<Child<'s>>),
    Closure(Box<Function<'s>>),
}

/// An operator and the operand after it.
pub struct Link<'s> {
    pub sign: &'s str,
    pub span: Span,
    pub operand: Expression<'s>,
}

#[derive(Default)]
pub struct Block<'s> {
    pub items: Vec<Item<'s>>,
    pub statements: Vec<Statement<'s>>,
    pub value: Option<Expression<'s>>,
}

pub enum Statement<'s> {
    Let(Box<Let<'s>>),
    Effect(Expression<'s>),
}

pub struct Let<'s> {
    pub pattern: Pattern<'s>,
    pub ty: Written<'s>,
    pub value: Option<Expression<'s>>,
    pub otherwise: Option<Expression<'s>>,
}

pub struct Arm<'s> {
    pub pattern: Pattern<'s>,
    pub guard: Option<Expression<'s>>,
    pub value: Expression<'s>,
}

/// `for` has a pattern and a head, `while` only a head, and `loop` neither.
pub struct Loop<'s> {
    pub label: &'s str,
    pub pattern: Option<Pattern<'s>>,
    pub head: Option<Expression<'s>>,
    pub body: Expression<'s>,
}

impl<'s> Path<'s> {
    pub fn of(name: &'s str) -> Self {
        Self { segments: vec![name], ..Self::default() }
    }

    pub fn name(&self) -> &'s str {
        self.segments.last().unwrap_or(&"")
    }
}

impl<'s> Expression<'s> {
    /// The variable that it is, or is a part of.
    pub fn root(&self) -> Option<&'s str> {
        match &self.kind {
            Kind::Path(path) => Some(path.name()),
            Kind::Field(base, _) | Kind::Index(base, _) | Kind::Unary("*", base) | Kind::Method(base, ..) => {
                base.root()
            }
            _ => None,
        }
    }
}

impl Function<'_> {
    pub fn has_self(&self) -> bool {
        matches!(self.parameters.first(), Some((Pattern { shape: Shape::Name { name: "self", .. }, .. }, _)))
    }
}
