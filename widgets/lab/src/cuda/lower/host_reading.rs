//! What a source says to the host, where it tests `__CUDA_ARCH__`.
//!
//! nvcc reads a file twice: with that macro for the device, and without it for the host. Here the first reading gives all
//! the declarations, and the second replaces the functions and variables that the host uses.

use std::collections::HashMap;

use crate::cuda::tree::{Declaration, Function, Variable};

/// An entry is `None` where several declarations share its key, and so cannot be told apart.
#[derive(Default)]
pub struct HostReading<'t> {
    /// By name, file, line and column.
    functions: HashMap<(&'t str, [u32; 3]), Option<&'t Function<'t>>>,
    /// By name alone, as the two branches of an `#if` declare a variable in different places.
    variables: HashMap<&'t str, Option<&'t Variable<'t>>>,
}

fn key_of<'t>(function: &Function<'t>) -> (&'t str, [u32; 3]) {
    let name = &function.name.last;
    (name.text, [name.span.file, name.span.line, name.span.column])
}

impl<'t> HostReading<'t> {
    pub fn add(&mut self, declarations: &'t [Declaration<'t>]) {
        for declaration in declarations {
            match declaration {
                Declaration::Function(function) if !function.is_built_in() => {
                    self.functions.entry(key_of(function)).and_modify(|known| *known = None).or_insert(Some(function));
                }
                Declaration::Variable(variable) if variable.name.last.span.is_readers() => {
                    self.variables
                        .entry(variable.name.last.text)
                        .and_modify(|known| *known = None)
                        .or_insert(Some(variable));
                }
                Declaration::Namespace { members, .. } => self.add(members),
                Declaration::Record(record) => self.add(record.members.as_deref().unwrap_or_default()),
                _ => {}
            }
        }
    }

    pub fn function(&self, function: &'t Function<'t>) -> &'t Function<'t> {
        self.functions.get(&key_of(function)).copied().flatten().unwrap_or(function)
    }

    pub fn variable(&self, variable: &'t Variable<'t>) -> &'t Variable<'t> {
        let own = self.variables.get(variable.name.last.text).filter(|_| variable.name.last.span.is_readers());
        own.copied().flatten().unwrap_or(variable)
    }
}
