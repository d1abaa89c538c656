//! Structs, classes, unions and enumerations.

use super::known::Sort;
use super::{CURLY, Parser};
use crate::diagnostic::Result;
use crate::tree::{Declaration, Enum, Name, Record, Specifiers, TemplateArgument, Templates, TypeForm};

impl<'t> Parser<'t> {
    /// Parses `struct` and what follows. A definition goes into `defined`, and the type refers to it by name.
    pub(super) fn record(&mut self, templates: Templates<'t>, is_typedef: bool) -> Result<TypeForm<'t>> {
        let (keyword, mut specifiers) = (self.at, Specifiers::default());
        let is_union = self.advance() == "union";
        self.attributes(&mut specifiers)?;
        let name = self.defined_name(keyword, is_typedef)?;
        self.eat("final");
        let is_defined = matches!(self.peek(), "{" | ":");
        if !name.is_qualified()
            && name.last.arguments.is_none()
            && (is_defined || self.known.sort(name.last.text).is_none())
        {
            self.known.declare(name.last.text, if templates.is_empty() { Sort::Type } else { Sort::TypeTemplate });
        }
        if !is_defined && !self.is(";") {
            return Ok(TypeForm::Elaborated(name));
        }
        let reference = TypeForm::Elaborated(Name::simple(name.last.text, name.last.span));
        let mut record = Record { templates, specifiers, name, is_union, bases: Vec::new(), members: None };
        if is_defined {
            let class = self.class.replace(record.name.last.text);
            let outcome = self.scoped(|parser| parser.class_body(&mut record));
            self.class = class;
            outcome?;
            while self.is("__attribute__") {
                self.attributes(&mut record.specifiers)?;
            }
        }
        self.defined.push(Declaration::Record(Box::new(record)));
        Ok(reference)
    }

    /// Parses the name after `struct` or `enum`, or makes one up. In `typedef struct { … } Pair;` it is `Pair`.
    fn defined_name(&mut self, keyword: usize, is_typedef: bool) -> Result<Name<'t>> {
        if self.starts_name() {
            return self.name();
        }
        let open = self.find(self.at, &["{", ";"]);
        let next = self.after(open);
        let is_named = is_typedef && self.is_name(next) && matches!(self.text(next + 1), ";" | ",");
        let text = if is_named { self.text(next) } else { self.invented_name(keyword) };
        Ok(Name::simple(text, self.token(keyword).span))
    }

    fn class_body(&mut self, record: &mut Record<'t>) -> Result<()> {
        self.known.set_owner(Some(record.name.last.text));
        let mut goes_on = self.eat(":");
        while goes_on {
            while matches!(self.peek(), "public" | "protected" | "private" | "virtual") {
                if self.advance() == "virtual" {
                    record.specifiers.unsupported = Some("virtual inheritance");
                }
            }
            let (start, base) = (self.at, self.type_name()?);
            if let TypeForm::Named(name) = &base.form {
                self.known.bring_in(name.last.text);
            }
            let (base, words) = (TemplateArgument::Type(base), self.words_since(start));
            record.bases.push(if self.eat("...") { TemplateArgument::Expansion(Box::new(base), words) } else { base });
            goes_on = self.eat(",");
        }
        if !self.skips_bodies {
            let open = self.at;
            self.skips_bodies = true;
            let outcome = self.bracketed(CURLY, |parser| Ok(parser.declarations()));
            (self.skips_bodies, self.at) = (false, open);
            outcome?;
        }
        record.members = Some(self.bracketed(CURLY, |parser| Ok(parser.declarations()))?);
        Ok(())
    }

    /// Like [`record`](Self::record), for `enum`.
    pub(super) fn enumeration(&mut self, is_typedef: bool) -> Result<TypeForm<'t>> {
        let keyword = self.at;
        self.advance();
        let is_scoped = self.eat("class") || self.eat("struct");
        self.attributes(&mut Specifiers::default())?;
        let name = self.defined_name(keyword, is_typedef)?;
        let underlying = self.eat(":").then(|| self.type_name()).transpose()?;
        if self.is("{") {
            self.known.declare(name.last.text, Sort::Type);
            let owner = name.last.text;
            let enumerators = self.list(CURLY, |parser| {
                let name = parser.word()?;
                parser.known.add_member(owner, name, Sort::Value);
                if !is_scoped {
                    parser.known.declare(name, Sort::Value);
                }
                parser.attributes(&mut Specifiers::default())?;
                Ok((name, parser.eat("=").then(|| parser.conditional()).transpose()?))
            })?;
            self.defined.push(Declaration::Enum(Box::new(Enum {
                name: name.last.text,
                is_scoped,
                underlying,
                enumerators,
            })));
        }
        Ok(TypeForm::Elaborated(name))
    }
}
