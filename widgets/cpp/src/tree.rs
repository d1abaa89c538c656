//! The syntax tree of C++. It says what was written, and nothing of what any name means.
//!
//! Long chains (`a + b + c`, `else if`) are lists, so the tree is only as deep as the source is nested.

use std::rc::Rc;

use super::number::Number;
use super::preprocess::lexer::Token;
use crate::diagnostic::Diagnostic;
use crate::source::Span;

/// The names of the special members. An operator's name is its sign, such as `+` or `[]`.
pub const CONSTRUCTOR: &str = "(constructor)";
pub const DESTRUCTOR: &str = "(destructor)";
pub const CONVERSION: &str = "(conversion)";
/// The name of the variable that a structured binding takes apart.
pub const BINDING: &str = "the structured binding";
/// The library's template that stands for `T C::*`.
pub const MEMBER_POINTER: &str = "__member_pointer";

/// The tokens of a part of the tree, in which to look for the packs that it expands or the variables that it captures.
pub type Words<'t> = &'t [Token<'t>];

/// How tightly a binary operator binds.
pub fn precedence(sign: &str) -> Option<u8> {
    Some(match sign {
        "||" => 1,
        "&&" => 2,
        "|" => 3,
        "^" => 4,
        "&" => 5,
        "==" | "!=" => 6,
        "<" | "<=" | ">" | ">=" => 7,
        "<<" | ">>" => 8,
        "+" | "-" => 9,
        "*" | "/" | "%" => 10,
        ".*" | "->*" => 11,
        _ => return None,
    })
}

/// A name such as `x`, `::x` or `std::vector<int>::iterator`.
pub struct Name<'t> {
    pub root: Root<'t>,
    pub qualifiers: Vec<Segment<'t>>,
    pub last: Segment<'t>,
}

/// Where the search for a name's first segment starts.
pub enum Root<'t> {
    Here,
    Global,
    Decltype(Box<Expression<'t>>),
}

pub struct Segment<'t> {
    pub text: &'t str,
    /// A conversion function has its type here.
    pub arguments: Option<Vec<TemplateArgument<'t>>>,
    pub span: Span,
    /// Its place among all the tokens, which says what has been declared before it.
    pub order: usize,
}

impl<'t> Name<'t> {
    pub fn simple(text: &'t str, span: Span) -> Self {
        Self {
            root: Root::Here,
            qualifiers: Vec::new(),
            last: Segment { text, arguments: None, span, order: usize::MAX },
        }
    }

    pub fn is_qualified(&self) -> bool {
        !self.qualifiers.is_empty() || !matches!(self.root, Root::Here)
    }

    /// The text of each of its segments.
    pub fn words(&self) -> impl Iterator<Item = &'t str> {
        self.qualifiers.iter().chain([&self.last]).map(|segment| segment.text)
    }

    /// Its text, if it is one word with no template arguments.
    pub fn as_word(&self) -> Option<&'t str> {
        (!self.is_qualified() && self.last.arguments.is_none()).then_some(self.last.text)
    }
}

/// A bare name may be parsed as either kind, whatever it turns out to mean.
pub enum TemplateArgument<'t> {
    Type(Rc<TypeName<'t>>),
    Value(Expression<'t>),
    Expansion(Box<TemplateArgument<'t>>, Words<'t>),
}

impl<'t> TemplateArgument<'t> {
    pub fn as_name(&self) -> Option<&Name<'t>> {
        match self {
            Self::Type(ty) => match &ty.form {
                TypeForm::Named(name) | TypeForm::Elaborated(name) if !ty.is_const && !ty.is_volatile => Some(name),
                _ => None,
            },
            Self::Value(Expression { form: Form::Name(name), .. }) => Some(name),
            _ => None,
        }
    }
}

pub struct TemplateParameter<'t> {
    pub name: &'t str,
    pub kind: ParameterKind<'t>,
    pub is_pack: bool,
    pub default: Option<TemplateArgument<'t>>,
}

pub enum ParameterKind<'t> {
    Type,
    Template,
    Value(Rc<TypeName<'t>>),
}

/// Each `template <…>` before a declaration. A member template that is defined outside its class template has two.
pub type Templates<'t> = Vec<Vec<TemplateParameter<'t>>>;

pub struct TypeName<'t> {
    pub form: TypeForm<'t>,
    pub is_const: bool,
    pub is_volatile: bool,
}

pub enum TypeForm<'t> {
    Void,
    Number(Number),
    Auto,
    DecltypeAuto,
    Decltype(Expression<'t>),
    Named(Name<'t>),
    /// A name after `struct` or the like, which declares it if need be.
    Elaborated(Name<'t>),
    Pointer(Rc<TypeName<'t>>),
    Reference(Rc<TypeName<'t>>),
    RvalueReference(Rc<TypeName<'t>>),
    Array(Rc<TypeName<'t>>, Option<Expression<'t>>),
    Function(Rc<Prototype<'t>>),
}

impl<'t> TypeName<'t> {
    pub fn plain(form: TypeForm<'t>) -> Rc<Self> {
        Rc::new(Self { form, is_const: false, is_volatile: false })
    }

    /// Whether it is written as this name, or as a reference to it.
    pub fn names(&self, text: &str) -> bool {
        match &self.form {
            TypeForm::Reference(inner) | TypeForm::RvalueReference(inner) => inner.names(text),
            form => matches!(form, TypeForm::Named(name) if name.last.text == text),
        }
    }
}

pub struct Prototype<'t> {
    pub result: Rc<TypeName<'t>>,
    pub parameters: Vec<Parameter<'t>>,
    /// Whether it ends in C's `...`.
    pub is_variadic: bool,
    pub is_const: bool,
}

pub struct Parameter<'t> {
    /// Empty if it has none.
    pub name: &'t str,
    pub span: Span,
    pub ty: Rc<TypeName<'t>>,
    pub default: Option<Expression<'t>>,
    pub pack: Option<Words<'t>>,
    pub is_grid_constant: bool,
    pub is_restricted: bool,
}

pub struct Expression<'t> {
    pub form: Form<'t>,
    /// The token that stands for it: its operator, its name or its bracket.
    pub span: Span,
}

pub enum Form<'t> {
    Number(Number, u64),
    Text(Vec<u8>),
    Null,
    This,
    Name(Box<Name<'t>>),
    Parenthesised(Box<Expression<'t>>),
    Prefix(&'t str, Box<Expression<'t>>),
    Postfix(&'t str, Box<Expression<'t>>),
    /// Binary operators or commas, to be applied from the left.
    Chain(Box<Expression<'t>>, Vec<Link<'t>>),
    Assignment(&'t str, Box<[Expression<'t>; 2]>),
    Conditional(Box<[Expression<'t>; 3]>),
    Call(Box<Expression<'t>>, Vec<Expression<'t>>),
    /// The kernel, what stands in `<<<…>>>`, and the arguments.
    Launch(Box<Expression<'t>>, Vec<Expression<'t>>, Vec<Expression<'t>>),
    Index(Box<[Expression<'t>; 2]>),
    /// The object, whether it is reached by `->`, and the member.
    Member(Box<Expression<'t>>, bool, Box<Name<'t>>),
    Cast(Rc<TypeName<'t>>, Box<Expression<'t>>),
    /// `T(…)` or `T{…}`.
    Construction(Rc<TypeName<'t>>, Box<Initialiser<'t>>),
    /// `{…}`, each item with any `.name =` before it.
    List(Vec<(Option<&'t str>, Expression<'t>)>),
    SizeOf(Box<TemplateArgument<'t>>),
    AlignOf(Box<TemplateArgument<'t>>),
    PackSize(&'t str),
    Expansion(Box<Expression<'t>>, Words<'t>),
    Fold(Box<Fold<'t>>),
    Lambda(Box<Lambda<'t>>),
    New(Box<New<'t>>),
    /// With whether it is `delete[]`.
    Delete(Box<Expression<'t>>, bool),
    Throw(Option<Box<Expression<'t>>>),
    /// Valid C++ that the lab does not run, by name.
    Unsupported(&'static str),
}

pub struct Link<'t> {
    pub sign: &'t str,
    pub span: Span,
    pub right: Expression<'t>,
}

/// `(left + ... + right)`, where one side may be absent.
pub struct Fold<'t> {
    pub sign: &'t str,
    pub left: Option<(Expression<'t>, Words<'t>)>,
    pub right: Option<(Expression<'t>, Words<'t>)>,
}

pub struct Lambda<'t> {
    /// How it captures what it does not list: by reference, or not.
    pub default_by_reference: Option<bool>,
    pub captures: Vec<Capture<'t>>,
    pub function: Function<'t>,
    pub words: Words<'t>,
}

pub struct Capture<'t> {
    pub name: &'t str,
    pub is_reference: bool,
    pub value: Option<Expression<'t>>,
}

pub struct New<'t> {
    pub placement: Option<Expression<'t>>,
    pub ty: Rc<TypeName<'t>>,
    pub count: Option<Expression<'t>>,
    pub initialiser: Initialiser<'t>,
}

pub enum Initialiser<'t> {
    None,
    /// `= value`, `= {…}` or `{…}`.
    Value(Expression<'t>),
    /// `(…)`.
    Arguments(Vec<Expression<'t>>),
}

impl Expression<'_> {
    /// Where its text starts.
    pub fn start(&self) -> Span {
        match &self.form {
            Form::Postfix(_, first) | Form::Chain(first, _) | Form::Call(first, _) | Form::Member(first, ..) => {
                first.start()
            }
            Form::Assignment(_, parts) | Form::Index(parts) => parts[0].start(),
            Form::Conditional(parts) => parts[0].start(),
            _ => self.span,
        }
    }

    /// Whether it plainly changes nothing.
    pub fn is_pure(&self) -> bool {
        match &self.form {
            Form::Number(..) | Form::Text(_) | Form::Null | Form::This | Form::Name(_) | Form::SizeOf(_) => true,
            Form::List(items) => items.iter().all(|item| item.1.is_pure()),
            Form::Parenthesised(inner) | Form::Member(inner, ..) | Form::Cast(_, inner) => inner.is_pure(),
            Form::Prefix(sign, inner) => !matches!(*sign, "++" | "--") && inner.is_pure(),
            Form::Chain(first, links) => first.is_pure() && links.iter().all(|link| link.right.is_pure()),
            Form::Index(parts) => parts.iter().all(Self::is_pure),
            _ => false,
        }
    }
}

pub struct Statement<'t> {
    pub form: StatementForm<'t>,
    /// Its first token, or a block's last.
    pub span: Span,
}

pub enum StatementForm<'t> {
    Block(Vec<Statement<'t>>),
    Expression(Expression<'t>),
    Declarations(Vec<Declaration<'t>>),
    If(Vec<Branch<'t>>, Option<Box<Statement<'t>>>),
    /// `for` and `while`.
    Loop(Box<Loop<'t>>),
    Do(Box<Statement<'t>>, Expression<'t>),
    /// The variable, the range and the body.
    RangeFor(Box<(Declaration<'t>, Expression<'t>, Statement<'t>)>),
    /// The count of a `#pragma unroll`, and the loop after it.
    Unrolled(Box<(Expression<'t>, Statement<'t>)>),
    Switch(Box<Branch<'t>>),
    /// A `case` with its value, or `default`.
    Case(Option<Expression<'t>>),
    Label(&'t str),
    Goto(&'t str),
    Break,
    Continue,
    Return(Option<Expression<'t>>),
    /// The block of a `try`. Its handlers never run.
    Try(Box<Statement<'t>>),
    Assembly(Box<Assembly<'t>>),
    /// Text that could not be parsed. It is an error only if it is compiled.
    Broken(Box<Diagnostic>),
}

/// An `asm` statement.
pub struct Assembly<'t> {
    /// The string literals that make its text.
    pub pieces: Vec<(String, Span)>,
    pub operands: Vec<AssemblyOperand<'t>>,
}

pub struct AssemblyOperand<'t> {
    pub constraint: String,
    pub is_output: bool,
    pub value: Expression<'t>,
}

/// An `if` or a `switch`, with what it controls.
pub struct Branch<'t> {
    pub is_constexpr: bool,
    pub setup: Option<Statement<'t>>,
    pub condition: Condition<'t>,
    pub body: Statement<'t>,
}

pub enum Condition<'t> {
    Expression(Expression<'t>),
    Variable(Box<Variable<'t>>),
}

pub struct Loop<'t> {
    pub setup: Option<Statement<'t>>,
    pub condition: Option<Condition<'t>>,
    pub step: Option<Expression<'t>>,
    pub body: Statement<'t>,
}

pub enum Declaration<'t> {
    Variable(Box<Variable<'t>>),
    /// `auto [a, b] = …`: the names, and the unnamed variable whose parts they are.
    Bindings(Vec<(&'t str, Span)>, Box<Variable<'t>>),
    Function(Box<Function<'t>>),
    Record(Box<Record<'t>>),
    Enum(Box<Enum<'t>>),
    Alias(Box<Alias<'t>>),
    /// An unnamed or inline namespace is transparent: its members are seen from outside.
    Namespace {
        name: &'t str,
        is_transparent: bool,
        members: Vec<Declaration<'t>>,
    },
    NamespaceAlias(&'t str, Box<Name<'t>>),
    UsingNamespace(Box<Name<'t>>),
    Using(Box<Name<'t>>),
    StaticAssert(Box<StaticAssert<'t>>),
    Broken(Box<Broken<'t>>),
}

/// The words before a declaration, apart from its type.
#[derive(Clone, Default)]
pub struct Specifiers<'t> {
    pub is_static: bool,
    pub is_extern: bool,
    pub is_constexpr: bool,
    pub is_typedef: bool,
    pub is_friend: bool,
    pub is_virtual: bool,
    pub is_explicit: bool,
    pub is_mutable: bool,
    pub is_kernel: bool,
    pub is_device: bool,
    pub is_host: bool,
    pub is_shared: bool,
    pub is_constant: bool,
    pub is_managed: bool,
    pub alignments: Vec<Rc<TemplateArgument<'t>>>,
    /// The first argument of `__launch_bounds__`.
    pub most_threads: Option<Rc<Expression<'t>>>,
    /// The second.
    pub least_blocks: Option<Rc<Expression<'t>>>,
    /// The arguments of `__cluster_dims__`.
    pub cluster: Option<Rc<Vec<Expression<'t>>>>,
    /// An attribute that would change what the code does, by name.
    pub unsupported: Option<&'static str>,
}

pub struct Variable<'t> {
    pub templates: Templates<'t>,
    pub specifiers: Specifiers<'t>,
    pub name: Name<'t>,
    pub ty: Rc<TypeName<'t>>,
    pub initialiser: Initialiser<'t>,
    /// The last token of its declarator.
    pub end: Span,
    /// Its place among all the tokens.
    pub order: usize,
}

pub struct Function<'t> {
    pub templates: Templates<'t>,
    pub specifiers: Specifiers<'t>,
    pub name: Name<'t>,
    pub prototype: Rc<Prototype<'t>>,
    /// What a constructor lists before its body.
    pub initialisers: Vec<(Name<'t>, Initialiser<'t>)>,
    pub body: Body<'t>,
    /// Its place among all the tokens.
    pub order: usize,
}

pub enum Body<'t> {
    None,
    Block(Statement<'t>),
    Defaulted,
    Deleted,
    /// `= 0`.
    Pure,
}

impl Function<'_> {
    /// Whether it is part of the lab's library.
    pub fn is_built_in(&self) -> bool {
        !self.name.last.span.is_readers()
    }

    /// Whether its first parameter is written as a `std::initializer_list`.
    pub fn takes_list(&self) -> bool {
        self.prototype.parameters.first().is_some_and(|first| first.ty.names("initializer_list"))
    }
}

pub struct Record<'t> {
    pub templates: Templates<'t>,
    pub specifiers: Specifiers<'t>,
    /// With template arguments, it is a specialisation.
    pub name: Name<'t>,
    pub is_union: bool,
    pub bases: Vec<TemplateArgument<'t>>,
    /// Absent where it is only declared.
    pub members: Option<Vec<Declaration<'t>>>,
}

pub struct Enum<'t> {
    pub name: &'t str,
    pub is_scoped: bool,
    pub underlying: Option<Rc<TypeName<'t>>>,
    pub enumerators: Vec<(&'t str, Option<Expression<'t>>)>,
}

pub struct Alias<'t> {
    pub templates: Templates<'t>,
    pub name: &'t str,
    pub ty: Rc<TypeName<'t>>,
}

pub struct StaticAssert<'t> {
    pub condition: Expression<'t>,
    pub reason: String,
    pub span: Span,
}

/// A declaration that could not be parsed. It is an error only if it is used.
pub struct Broken<'t> {
    /// A guess at what it declares.
    pub name: &'t str,
    pub is_function: bool,
    pub is_kernel: bool,
    pub error: Diagnostic,
}
