//! Which of the lab's code goes in which part.
//!
//! A page fetches any part that a call turns out to need. So a function that is put in the wrong part costs a
//! download, and never a wrong result.

use std::collections::HashMap;

use walrus::ir::{Visitor, dfs_in_order};
use walrus::{ElementItems, ExportItem, FunctionId, Module};

use super::lab_headers;
use super::split::{CORE, Part};
use crate::Result;

/// Each part, with the Rust modules whose code it holds. Those of the languages are named for their files' extensions. A
/// module that is inside another must come before it.
const PARTS: &[(&str, &[&str])] = &[
    ("estimate", &["warpbook_machine::estimate", "warpbook_model::hardware::timing", "warpbook_web::lab::estimate"]),
    ("debug", &["warpbook_lab::debug", "warpbook_web::lab::debug"]),
    (
        "triton",
        &[
            "warpbook_lab::triton",
            "warpbook_machine::triton",
            "warpbook_lab::footprint",
            "warpbook_lab::exercise::triton",
            "warpbook_lab::form::triton",
            "warpbook_web::lab::triton",
        ],
    ),
    ("program", &["warpbook_machine::host", "warpbook_web::lab::program", "warpbook_lab::exercise::program"]),
    ("ptx", &["warpbook_lab::ptx", "warpbook_web::lab::matrices"]),
    ("cu", &["warpbook_lab::cuda", "warpbook_cpp"]),
    ("py-parser", &["warpbook_lab::python::lexer", "warpbook_lab::python::parser", "warpbook_lab::python::tree"]),
    ("py", &["warpbook_lab::python"]),
    ("rs", &["warpbook_lab::rust"]),
];

/// The compiler merges functions that come out the same, so the name of one with fewer instructions than this says
/// little of who uses it.
const TELLING_SIZE: u64 = 80;

/// Takes the parts out of `module`.
pub fn take_from(module: &mut Module) -> Result<Vec<Part>> {
    let homes = homes(module);
    let take = |&(name, _): &(&str, _)| {
        let functions = homes.iter().filter(|home| *home.1 == name).map(|home| *home.0).collect();
        let data = if name == lab_headers::PART { lab_headers::take_from(module)? } else { Vec::new() };
        Ok(Part { name: name.into(), functions, data })
    };
    PARTS.iter().map(take).collect()
}

/// Where each function goes: where its name says, or else with its callers if they are all in one part.
fn homes(module: &Module) -> HashMap<FunctionId, &'static str> {
    let mut homes = HashMap::new();
    for (id, function) in module.funcs.iter_local() {
        let name = module.funcs.get(id).name.as_deref().unwrap_or("");
        let part = PARTS.iter().find(|(_, paths)| paths.iter().any(|path| name.contains(path)));
        homes.extend(part.filter(|_| function.size() >= TELLING_SIZE).map(|part| (id, part.0)));
    }
    let exported = module.exports.iter().filter_map(|export| match export.item {
        ExportItem::Function(id) => Some(id),
        _ => None,
    });
    let in_tables = module.elements.iter().flat_map(|element| match &element.items {
        ElementItems::Functions(ids) => ids.clone(),
        ElementItems::Expressions(..) => Vec::new(),
    });
    let named = homes.clone();
    for id in exported.chain(in_tables) {
        homes.entry(id).or_insert(CORE);
    }
    let mut pending: Vec<_> = homes.keys().copied().collect();
    while let Some(caller) = pending.pop() {
        let (home, mut callees) = (homes[&caller], Callees(Vec::new()));
        if let walrus::FunctionKind::Local(function) = &module.funcs.get(caller).kind {
            dfs_in_order(&mut callees, function, function.entry_block());
        }
        for callee in callees.0.into_iter().filter(|callee| !named.contains_key(callee)) {
            let shared = if homes.get(&callee).is_none_or(|known| *known == home) { home } else { CORE };
            if homes.insert(callee, shared) != Some(shared) {
                pending.push(callee);
            }
        }
    }
    homes.retain(|&id, _| matches!(module.funcs.get(id).kind, walrus::FunctionKind::Local(_)));
    homes
}

struct Callees(Vec<FunctionId>);

impl Visitor<'_> for Callees {
    fn visit_function_id(&mut self, function: &FunctionId) {
        self.0.push(*function);
    }
}
