//! The words that start a declaration: its base type, its storage and its attributes.

use std::rc::Rc;

use super::{Parser, ROUND};
use crate::diagnostic::Result;
use crate::number::Number;
use crate::tree::{CONVERSION, DESTRUCTOR, Name, Specifiers, TypeForm, TypeName};

/// Whether a word is all or part of the name of a built-in type.
pub fn is_type_keyword(word: &str) -> bool {
    matches!(
        word,
        "void"
            | "bool"
            | "char"
            | "short"
            | "int"
            | "long"
            | "signed"
            | "unsigned"
            | "float"
            | "double"
            | "__half"
            | "__nv_bfloat16"
    )
}

/// Whether a word changes nothing in the lab, wherever it stands in a declaration.
pub fn is_hint(word: &str) -> bool {
    matches!(
        word,
        "inline"
            | "__inline"
            | "__inline__"
            | "__forceinline__"
            | "__noinline__"
            | "register"
            | "thread_local"
            | "__restrict"
            | "__restrict__"
            | "__grid_constant__"
            | "__extension__"
    )
}

fn is_attribute(word: &str) -> bool {
    matches!(
        word,
        "alignas"
            | "__align__"
            | "__builtin_align__"
            | "__attribute__"
            | "__declspec"
            | "__launch_bounds__"
            | "__maxnreg__"
            | "__cluster_dims__"
    )
}

/// The flag that a word sets, if it is such a word.
fn flag<'a>(specifiers: &'a mut Specifiers, word: &str) -> Option<&'a mut bool> {
    Some(match word {
        "static" => &mut specifiers.is_static,
        "extern" => &mut specifiers.is_extern,
        "constexpr" | "consteval" => &mut specifiers.is_constexpr,
        "typedef" => &mut specifiers.is_typedef,
        "friend" => &mut specifiers.is_friend,
        "virtual" => &mut specifiers.is_virtual,
        "explicit" => &mut specifiers.is_explicit,
        "mutable" => &mut specifiers.is_mutable,
        "__global__" => &mut specifiers.is_kernel,
        "__device__" => &mut specifiers.is_device,
        "__host__" => &mut specifiers.is_host,
        "__shared__" => &mut specifiers.is_shared,
        "__constant__" => &mut specifiers.is_constant,
        "__managed__" => &mut specifiers.is_managed,
        _ => return None,
    })
}

/// Whether a keyword can start a declaration.
pub fn is_specifier(word: &str) -> bool {
    matches!(word, "const" | "volatile" | "auto" | "decltype" | "typename" | "struct" | "class" | "union" | "enum")
        || is_type_keyword(word)
        || is_hint(word)
        || is_attribute(word)
        || flag(&mut Specifiers::default(), word).is_some()
}

pub fn is_keyword(word: &str) -> bool {
    let is_statement = matches!(
        word,
        "if" | "else"
            | "for"
            | "while"
            | "do"
            | "switch"
            | "case"
            | "default"
            | "break"
            | "continue"
            | "return"
            | "goto"
            | "try"
            | "catch"
            | "asm"
    );
    let is_expression = matches!(
        word,
        "this"
            | "true"
            | "false"
            | "nullptr"
            | "sizeof"
            | "alignof"
            | "new"
            | "delete"
            | "throw"
            | "operator"
            | "noexcept"
    );
    let is_declaration =
        matches!(word, "template" | "using" | "namespace" | "static_assert" | "public" | "protected" | "private");
    is_statement || is_expression || is_declaration || is_specifier(word)
}

/// The type that some keywords make together, such as `unsigned long`.
fn built_in_type<'t>(words: &[&str]) -> TypeForm<'t> {
    let has = |word| words.contains(&word);
    let by_sign = |signed, unsigned| if has("unsigned") { unsigned } else { signed };
    TypeForm::Number(match words.iter().filter(|&&word| word == "long").count() {
        _ if has("void") => return TypeForm::Void,
        _ if has("bool") => Number::Bool,
        _ if has("float") => Number::Float,
        _ if has("double") => Number::Double,
        _ if has("__half") => Number::Half,
        _ if has("__nv_bfloat16") => Number::BrainFloat,
        _ if has("char") && has("signed") => Number::SignedChar,
        _ if has("char") => by_sign(Number::Char, Number::UnsignedChar),
        _ if has("short") => by_sign(Number::Short, Number::UnsignedShort),
        0 => by_sign(Number::Int, Number::Unsigned),
        1 => by_sign(Number::Long, Number::UnsignedLong),
        _ => by_sign(Number::LongLong, Number::UnsignedLongLong),
    })
}

impl<'t> Parser<'t> {
    /// Parses specifiers. There is no type before a constructor, a destructor or a conversion function.
    pub(super) fn specifiers(&mut self, may_be_special: bool) -> Result<(Specifiers<'t>, Option<Rc<TypeName<'t>>>)> {
        let (mut specifiers, mut keywords, mut form) = (Specifiers::default(), Vec::new(), None);
        let (mut is_const, mut is_volatile) = (false, false);
        loop {
            self.attributes(&mut specifiers)?;
            match self.peek() {
                "const" => is_const = true,
                "volatile" => is_volatile = true,
                word if is_type_keyword(word) && form.is_none() => keywords.push(word),
                word => match flag(&mut specifiers, word) {
                    Some(flag) => *flag = true,
                    None if form.is_some() || !keywords.is_empty() => break,
                    None => {
                        form = self.base_type(&specifiers, may_be_special)?;
                        if form.is_none() {
                            break;
                        }
                        continue;
                    }
                },
            }
            if self.advance() == "extern" && self.peek().starts_with('"') {
                // `extern "C"` says how a name is linked, and not that it is defined elsewhere.
                specifiers.is_extern = false;
                self.advance();
            }
        }
        let form = form.or_else(|| (!keywords.is_empty()).then(|| built_in_type(&keywords)));
        Ok((specifiers, form.map(|form| Rc::new(TypeName { form, is_const, is_volatile }))))
    }

    /// Parses specifiers for their type alone. `what` says what was expected, should they have none.
    pub(super) fn specified_type(&mut self, what: &str) -> Result<Rc<TypeName<'t>>> {
        self.specifiers(false)?.1.ok_or_else(|| self.expected(what))
    }

    /// Whether a `decltype(…)` comes next that is a type by itself, with no `::` after it.
    pub(super) fn is_whole_decltype(&self) -> bool {
        self.is("decltype") && self.text(self.after(self.at + 1)) != "::"
    }

    /// Parses a type that is not made of keywords alone, if one comes next.
    fn base_type(&mut self, specifiers: &Specifiers, may_be_special: bool) -> Result<Option<TypeForm<'t>>> {
        Ok(Some(match self.peek() {
            "auto" => {
                self.advance();
                TypeForm::Auto
            }
            "decltype" if self.ahead(2) == "auto" => {
                self.at = self.after(self.at + 1);
                TypeForm::DecltypeAuto
            }
            "decltype" if self.is_whole_decltype() => {
                self.advance();
                TypeForm::Decltype(self.bracketed(ROUND, Self::expression)?)
            }
            "struct" | "class" | "union" => self.record(Vec::new(), specifiers.is_typedef)?,
            "enum" => self.enumeration(specifiers.is_typedef)?,
            "typename" | "decltype" => {
                self.eat("typename");
                TypeForm::Named(self.name()?)
            }
            _ if self.starts_name() && !self.is("operator") => {
                let (start, name) = (self.at, self.name()?);
                if may_be_special && self.is("(") && self.is_special_member(&name) {
                    self.at = start;
                    return Ok(None);
                }
                TypeForm::Named(name)
            }
            _ => return Ok(None),
        }))
    }

    /// Whether a name is that of a function with no type before it.
    pub(super) fn is_special_member(&self, name: &Name) -> bool {
        let class = name.qualifiers.last().map(|owner| owner.text).or(self.class);
        matches!(name.last.text, DESTRUCTOR | CONVERSION) || class == Some(name.last.text)
    }

    /// Parses any attributes and hints.
    pub(super) fn attributes(&mut self, specifiers: &mut Specifiers<'t>) -> Result<()> {
        loop {
            match self.peek() {
                "[" if self.ahead(1) == "[" => self.skip(),
                "alignas" | "__align__" | "__builtin_align__" => self.alignment(specifiers)?,
                "__launch_bounds__" => {
                    self.advance();
                    let mut bounds = self.nested(Self::arguments)?.into_iter().map(Rc::new);
                    (specifiers.most_threads, specifiers.least_blocks) = (bounds.next(), bounds.next());
                }
                "__cluster_dims__" => {
                    self.advance();
                    specifiers.cluster = Some(Rc::new(self.nested(Self::arguments)?));
                }
                word if is_attribute(word) => {
                    let end = self.after(self.at + 1);
                    while self.at < end {
                        match self.peek() {
                            "aligned" if self.ahead(1) == "(" => self.alignment(specifiers)?,
                            word => {
                                specifiers.unsupported =
                                    specifiers.unsupported.or((word == "packed").then_some("packed structs"));
                                self.advance();
                            }
                        }
                    }
                }
                word if is_hint(word) => drop(self.advance()),
                _ => return Ok(()),
            }
        }
    }

    fn alignment(&mut self, specifiers: &mut Specifiers<'t>) -> Result<()> {
        self.advance();
        specifiers.alignments.push(Rc::new(self.nested(|parser| parser.bracketed(ROUND, Self::type_or_value))?));
        Ok(())
    }

    /// Whether a type comes next. A name that nothing has declared is judged by what follows it.
    pub(super) fn starts_type(&mut self) -> bool {
        if is_specifier(self.peek()) && (!self.is("decltype") || self.is_whole_decltype()) {
            return true;
        }
        if !self.starts_name() && !self.is("decltype") {
            return false;
        }
        if !matches!(self.ahead(1), "::" | "<")
            && let Some(sort) = self.known.sort(self.peek())
        {
            return sort.is_type();
        }
        let start = self.at;
        let is_type = self.attempt(Self::name).is_some_and(|name| {
            let sort = self.known.qualified_sort(&name.qualifiers, name.last.text);
            sort.is_some_and(super::known::Sort::is_type)
                || self.is_name(self.at)
                || (sort.is_none() && self.looks_like_pointer_declarator())
        });
        self.at = start;
        is_type
    }

    /// Whether what comes next makes sense only after a type: `*)`, `**`, `* const` or `* p =`.
    fn looks_like_pointer_declarator(&self) -> bool {
        let is_sign = matches!(self.peek(), "*" | "&");
        let is_abstract = matches!(self.ahead(1), ")" | ">" | "," | "const") || is_hint(self.ahead(1));
        let is_initialised = self.is_name(self.at + 1) && self.ahead(2) == "=";
        self.is("const") || (is_sign && (is_abstract || is_initialised || (self.ahead(1), self.ahead(2)) == ("*", ")")))
    }
}
