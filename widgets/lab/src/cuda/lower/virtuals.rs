//! Virtual functions, in host code. An object starts with a pointer to its class's table, whose first entry destroys it.

use std::rc::Rc;

use super::{Operand, Side};
use crate::cuda::compiler::Compiler;
use crate::cuda::meaning::{InstanceId, RecordId};
use crate::cuda::tree::{Body, CONSTRUCTOR, DESTRUCTOR};
use crate::diagnostic::Result;
use crate::ir::Scalar::{I64, U64};
use crate::ir::{Space, Value};

#[derive(Clone)]
pub struct Table {
    /// The function that each entry after the first calls.
    functions: Rc<[InstanceId]>,
    address: Option<Value>,
}

impl<'t> Compiler<'t> {
    fn virtual_functions(&mut self, record: RecordId) -> Result<Rc<[InstanceId]>> {
        if let Some(table) = self.code.virtual_tables.get(&record) {
            return Ok(Rc::clone(&table.functions));
        }
        let inherited =
            self.bases_of(record).first().map(|&base| self.nested(|c| c.virtual_functions(base))).transpose()?;
        let (mut functions, members) =
            (inherited.map_or(Vec::new(), |functions| functions.to_vec()), self.members_of(record)?);
        let mut items: Vec<_> = self.known.tables[members].members.values().flatten().copied().collect();
        items.sort_unstable();
        for id in items {
            let item = self.known.items[id];
            let is_plain =
                !item.is_outside && item.template.is_none() && !matches!(item.name, CONSTRUCTOR | DESTRUCTOR);
            let Some(source) = item.function().filter(|_| is_plain) else { continue };
            self.charge(functions.len())?;
            if !source.specifiers.is_virtual
                && functions.iter().all(|&known| self.instance(known).source.name.last.text != item.name)
            {
                continue;
            }
            let own = self.instance_for_call(id, None, &[])?;
            match functions.iter().position(|&known| self.overrides(own, known)) {
                Some(entry) => functions[entry] = own,
                None => functions.extend(source.specifiers.is_virtual.then_some(own)),
            }
        }
        let table = Table { functions: functions.into(), address: None };
        Ok(Rc::clone(&self.code.virtual_tables.entry(record).or_insert(table).functions))
    }

    fn overrides(&self, function: InstanceId, inherited: InstanceId) -> bool {
        let (function, inherited) = (self.instance(function), self.instance(inherited));
        function.source.name.last.text == inherited.source.name.last.text && function.has_same_parameters(inherited)
    }

    /// The entry of its class's table that a function has, if it is virtual.
    pub(super) fn virtual_entry(&mut self, function: InstanceId) -> Result<Option<usize>> {
        let Some(record) = self.instance(function).receiver else { return Ok(None) };
        if !self.layout(record)?.is_polymorphic {
            return Ok(None);
        }
        Ok(self.virtual_functions(record)?.iter().position(|&known| known == function).map(|index| index + 1))
    }

    /// The function at an entry of the table of the object at a pointer.
    pub(super) fn virtual_pointer(&mut self, object: Value, entry: usize) -> Result<Value> {
        if self.code.inlines() {
            return Err(self.unsupported("virtual functions in kernels"));
        }
        let table = self.builder.load(object, U64);
        let entry = self.builder.offset(table, Value::integer(I64, entry as i64), 8);
        Ok(self.builder.load(entry, U64))
    }

    pub(super) fn has_virtual_destructor(&mut self, record: RecordId) -> Result<bool> {
        let is_virtual = self
            .own_functions(record, DESTRUCTOR)?
            .iter()
            .any(|&item| self.known.items[item].function().is_some_and(|it| it.specifiers.is_virtual));
        match self.bases_of(record).first() {
            Some(&base) if !is_virtual => self.nested(|c| c.has_virtual_destructor(base)),
            _ => Ok(is_virtual),
        }
    }

    /// Points an object that is being made at the table of a class, if the class has one.
    pub(super) fn set_virtual_table(&mut self, object: Operand, record: RecordId) -> Result<()> {
        if !self.layout(record)?.is_polymorphic || self.code.side == Side::Device || self.code.is_unevaluated {
            return Ok(());
        }
        let (table, object) = (self.virtual_table(record)?, self.address(object)?);
        self.builder.store(object, table);
        Ok(())
    }

    fn virtual_table(&mut self, record: RecordId) -> Result<Value> {
        let functions = self.virtual_functions(record)?;
        if let Some(address) = self.code.virtual_tables[&record].address {
            return Ok(address);
        }
        let address = self
            .builder
            .array("a table of virtual functions", Space::Host, U64.into(), &[functions.len() as u64 + 1], 8)?
            .pointer;
        self.code.virtual_tables.insert(record, Table { functions: Rc::clone(&functions), address: Some(address) });
        let mut pointers = vec![self.destructor_pointer(record)];
        for &function in &*functions {
            let is_pure = matches!(self.instance(function).source.body, Body::Pure);
            pointers.push(if is_pure { Value::from_bits(U64, 0) } else { self.function_pointer(function)? });
        }
        let bytes: Vec<_> = pointers.iter().flat_map(|pointer| pointer.constant().unwrap_or(0).to_le_bytes()).collect();
        self.builder.set_contents(address, &bytes);
        Ok(address)
    }
}
