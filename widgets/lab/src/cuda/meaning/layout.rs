//! Sizes, alignments and the places of fields, as nvcc has them on 64-bit Linux.

use std::rc::Rc;

use super::{Argument, Kind, RecordId, Type};
use crate::cuda::compiler::Compiler;
use crate::cuda::tree::{self, Body, CONSTRUCTOR, DESTRUCTOR, Declaration, Specifiers};
use crate::diagnostic::Result;
use crate::ir::Element;

/// The largest array or struct.
const MOST_BYTES: u64 = 1 << 30;
/// The most numbers that one element of a buffer may hold.
const MOST_NUMBERS: usize = 4096;

#[derive(Clone, Copy)]
pub struct Field<'t> {
    /// Empty for a base, and for an unnamed union or struct.
    pub name: &'t str,
    pub ty: Type,
    pub offset: u32,
    /// Absent for a base and for what a lambda captures.
    pub source: Option<&'t tree::Variable<'t>>,
    /// Whether it shares a union with an earlier field.
    pub is_alternative: bool,
}

#[derive(Default)]
pub struct Layout<'t> {
    pub size: u32,
    pub align: u32,
    /// The bases, and then the fields.
    pub parts: Vec<Field<'t>>,
    /// Whether it starts with a pointer to its virtual functions.
    pub is_polymorphic: bool,
    pub is_empty: bool,
    /// Whether making one with no arguments takes any code.
    pub needs_construction: bool,
    /// Whether copying one takes more than copying its bytes.
    pub needs_copying: bool,
    pub needs_destruction: bool,
}

impl Field<'_> {
    pub fn is_base(&self) -> bool {
        self.name.is_empty() && self.source.is_none()
    }
}

impl<'t> Compiler<'t> {
    /// The size and the alignment, in bytes.
    pub fn measure(&mut self, ty: Type) -> Result<(u32, u32)> {
        match (ty.kind, ty.register()) {
            (_, Some(scalar)) => Ok((scalar.size(), scalar.size())),
            (Kind::Reference(_) | Kind::RvalueReference(_), _) => Ok((8, 8)),
            (Kind::Overloads(_), _) => Ok((1, 1)),
            (Kind::Record(record), _) => self.layout(record).map(|layout| (layout.size, layout.align)),
            (Kind::Array(inner, length @ 1..), _) => {
                let (size, align) = self.measure(self.inner(inner))?;
                Ok((self.checked_size(u64::from(size) * u64::from(length))?, align))
            }
            _ => Err(self.error(format!("the size of `{}` is not known", self.spell(ty)))),
        }
    }

    fn checked_size(&self, bytes: u64) -> Result<u32> {
        if bytes > MOST_BYTES {
            Err(self.error("this array or struct is larger than 1 GiB").with_hint("make it smaller"))
        } else {
            Ok(bytes as u32)
        }
    }

    pub fn size_of(&mut self, ty: Type) -> Result<u32> {
        Ok(self.measure(ty)?.0)
    }

    /// Whether something holds of the layout of a class, or of the class that an array holds.
    pub fn layout_says(&mut self, ty: Type, test: fn(&Layout) -> bool) -> Result<bool> {
        self.axes(ty).0.record().map_or(Ok(false), |record| self.layout(record).map(|layout| test(&layout)))
    }

    /// The alignment that `alignas` and its like ask for, or 1.
    pub fn asked_alignment(&mut self, specifiers: &'t Specifiers<'t>) -> Result<u32> {
        let mut align = 1;
        for written in &specifiers.alignments {
            align = align.max(match self.template_argument(written)? {
                Argument::Type(ty) => self.measure(ty)?.1,
                Argument::Value(_, bytes) if bytes.is_power_of_two() && bytes <= 1 << 16 => bytes as u32,
                _ => return Err(self.error("an alignment must be a power of two, up to 65,536")),
            });
        }
        Ok(align)
    }

    pub fn layout(&mut self, id: RecordId) -> Result<Rc<Layout<'t>>> {
        if let Some(layout) = &self.known.records[id as usize].layout {
            self.work += layout.parts.len() as u64;
            return Ok(Rc::clone(layout));
        }
        let table = self.members_of(id)?;
        let record = &mut self.known.records[id as usize];
        let (Some(source), false) = (record.source, std::mem::replace(&mut record.is_being_laid_out, true)) else {
            return Err(self
                .error(format!("`{}` holds itself", self.spell(Kind::Record(id).into())))
                .with_hint("hold a pointer to it"));
        };
        let scope = self.known.tables[table].scope;
        let layout = self.visit(scope, |c| c.lay_out(id, source)).map(Rc::new);
        let record = &mut self.known.records[id as usize];
        (record.is_being_laid_out, record.layout) = (false, layout.clone().ok());
        for member in source.members.iter().flatten().filter(|_| layout.is_ok()) {
            if let Declaration::StaticAssert(assertion) = member {
                self.visit(scope, |c| c.static_assertion(assertion))?;
            }
        }
        layout
    }

    fn lay_out(&mut self, id: RecordId, source: &'t tree::Record<'t>) -> Result<Layout<'t>> {
        if let Some(feature) = source.specifiers.unsupported {
            self.point_at(source.name.last.span);
            return Err(self.unsupported(feature));
        }
        let members = source.members.as_deref().unwrap_or_default();
        let mut layout = self.empty_layout(source)?;
        let bases = self.known.records[id as usize].bases.clone();
        for (index, &base) in bases.iter().enumerate() {
            if self.layout(base)?.is_polymorphic && index > 0 {
                return Err(self.unsupported("virtual functions in any base but the first"));
            }
        }
        let inherits_pointer =
            bases.first().map_or(Ok(false), |&first| self.layout(first).map(|base| base.is_polymorphic))?;
        if layout.is_polymorphic && !inherits_pointer {
            (layout.size, layout.align, layout.is_empty) = (8, layout.align.max(8), false);
        }
        layout.is_polymorphic |= inherits_pointer;
        for base in bases {
            self.add_part(&mut layout, "", Kind::Record(base).into(), None, false)?;
        }
        for member in members {
            match member {
                Declaration::Variable(field) if !field.specifiers.is_static => {
                    self.add_field(&mut layout, field, source.is_union)?
                }
                Declaration::Broken(broken) if !broken.is_function => return Err(broken.error.clone()),
                _ => {}
            }
        }
        self.finish_layout(layout)
    }

    /// A layout with no parts yet, which knows what the class's own functions ask for.
    fn empty_layout(&mut self, source: &'t tree::Record<'t>) -> Result<Layout<'t>> {
        let mut layout =
            Layout { align: self.asked_alignment(&source.specifiers)?, is_empty: true, ..Layout::default() };
        for member in source.members.iter().flatten() {
            let Declaration::Function(function) = member else { continue };
            layout.is_polymorphic |= function.specifiers.is_virtual;
            let is_written = !matches!(function.body, Body::Defaulted);
            match function.name.last.text {
                DESTRUCTOR => layout.needs_destruction |= is_written || function.specifiers.is_virtual,
                name @ (CONSTRUCTOR | "=") => {
                    layout.needs_construction |= name == CONSTRUCTOR && is_written;
                    layout.needs_copying |= is_written && takes_own_class(function, source.name.last.text);
                }
                _ => {}
            }
        }
        layout.needs_construction |= layout.is_polymorphic;
        layout.needs_copying |= layout.is_polymorphic;
        Ok(layout)
    }

    fn add_field(&mut self, layout: &mut Layout<'t>, field: &'t tree::Variable<'t>, is_union: bool) -> Result<()> {
        self.point_at(field.name.last.span);
        if let Some(feature) = field.specifiers.unsupported {
            return Err(self.unsupported(feature));
        }
        let ty = self.type_named(&field.ty)?;
        layout.needs_construction |= !matches!(field.initialiser, tree::Initialiser::None);
        self.add_part(layout, field.name.last.text, ty, Some(field), is_union)
    }

    pub fn add_part(
        &mut self,
        layout: &mut Layout<'t>,
        name: &'t str,
        ty: Type,
        source: Option<&'t tree::Variable<'t>>,
        is_union: bool,
    ) -> Result<()> {
        let (mut size, mut align) = self.measure(ty)?;
        align = align.max(source.map_or(Ok(1), |field| self.asked_alignment(&field.specifiers))?);
        let mut part = Field { name, ty, offset: 0, source, is_alternative: is_union && !layout.parts.is_empty() };
        if part.is_base() && self.layout_says(ty, |base| base.is_empty)? {
            size = 0;
        } else {
            layout.is_empty = false;
            part.offset = if is_union { 0 } else { layout.size.next_multiple_of(align) };
        }
        layout.size = layout.size.max(self.checked_size(u64::from(part.offset) + u64::from(size))?);
        layout.align = layout.align.max(align);
        if !is_union {
            layout.needs_construction |= self.layout_says(ty, |inner| inner.needs_construction)?;
            layout.needs_copying |= self.layout_says(ty, |inner| inner.needs_copying)?;
            layout.needs_destruction |= self.layout_says(ty, |inner| inner.needs_destruction)?;
        }
        layout.parts.push(part);
        Ok(())
    }

    pub fn finish_layout(&mut self, mut layout: Layout<'t>) -> Result<Layout<'t>> {
        layout.align = layout.align.max(1);
        layout.size = self.checked_size(layout.size.max(1).next_multiple_of(layout.align).into())?;
        Ok(layout)
    }

    /// A field of a class, of its unnamed unions or of its bases, with its offset in the whole.
    pub fn field_named(&mut self, record: RecordId, name: &str) -> Result<Option<Field<'t>>> {
        let layout = self.layout(record)?;
        if let Some(field) = layout.parts.iter().find(|part| part.name == name) {
            return Ok(Some(*field));
        }
        for part in layout.parts.iter().rev().filter(|part| part.name.is_empty()) {
            if let Some(inner) = part.ty.record()
                && let Some(field) = self.nested(|c| c.field_named(inner, name))?
            {
                return Ok(Some(Field { offset: part.offset + field.offset, ..field }));
            }
        }
        Ok(None)
    }

    /// Where a base lies in a class that derives from it.
    pub fn base_offset(&mut self, mut derived: RecordId, base: RecordId) -> Result<Option<u32>> {
        let Some(path) = self.path_to_base(derived, base)? else { return Ok(None) };
        let mut offset = 0;
        for step in path {
            let layout = self.layout(std::mem::replace(&mut derived, step))?;
            offset += layout
                .parts
                .iter()
                .find(|part| part.is_base() && part.ty.record() == Some(step))
                .map_or(0, |part| part.offset);
        }
        Ok(Some(offset))
    }

    /// The numbers in a type, as a buffer of it shows them.
    pub fn element(&mut self, ty: Type) -> Result<Element> {
        let mut element = Element { size: self.size_of(ty)?, fields: Vec::new() };
        self.add_numbers(ty, 0, &mut element)?;
        Ok(element)
    }

    fn add_numbers(&mut self, ty: Type, offset: u32, element: &mut Element) -> Result<()> {
        if element.fields.len() >= MOST_NUMBERS {
            return Err(self.unsupported(&format!("buffers whose elements hold more than {MOST_NUMBERS} numbers")));
        }
        self.nested(|c| match (ty.kind, ty.register()) {
            (_, Some(scalar)) => {
                element.fields.push((offset, scalar));
                Ok(())
            }
            (Kind::Array(inner, length), _) => {
                let size = c.size_of(c.inner(inner))?;
                (0..length).try_for_each(|index| c.add_numbers(c.inner(inner), offset + index * size, element))
            }
            (Kind::Record(record), _) => {
                let layout = c.layout(record)?;
                layout
                    .parts
                    .iter()
                    .filter(|part| !part.is_alternative)
                    .try_for_each(|part| c.add_numbers(part.ty, offset + part.offset, element))
            }
            _ => Ok(()),
        })
    }
}

/// Whether a constructor or `operator=` is written as one that copies or moves its own class.
fn takes_own_class(function: &tree::Function, class: &str) -> bool {
    let ([first, rest @ ..], true) = (&function.prototype.parameters[..], function.templates.is_empty()) else {
        return false;
    };
    first.ty.names(class) && rest.iter().all(|other| other.default.is_some())
}
