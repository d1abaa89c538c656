//! The generator's modules import in one direction only, so that each can be read without those above it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The source of a module and of all that is inside it.
fn source_of(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source_of(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|extension| extension == "rs") => {
            let source = fs::read_to_string(path).unwrap();
            source.split("#[cfg(test)]").next().unwrap().to_owned()
        }
        Err(_) => String::new(),
    }
}

/// The first name of each path that follows `crate::`.
fn imports(source: &str) -> BTreeSet<String> {
    let first_name = |path: &str| path.trim().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    let paths = source.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => group.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.map(first_name).collect()
}

#[test]
fn no_module_imports_one_that_imports_it() {
    assert_no_cycle("src", ("pipeline", "directive"));
    assert_no_cycle("site/src", ("resolve", "draft"));
}

/// Checks the crate in `folder`. One import that it is known to have shows that the imports were found.
fn assert_no_cycle(folder: &str, (importer, imported): (&str, &str)) {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut left: BTreeMap<String, BTreeSet<String>> = entries
        .map(|entry| entry.unwrap().path())
        .map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), imports(&source_of(&path))))
        .collect();
    assert!(left[importer].contains(imported));
    loop {
        let imports_none = |name: &String| left[name].iter().all(|other| other == name || !left.contains_key(other));
        let is_unused = |name: &String| left.iter().all(|(other, used)| other == name || !used.contains(name));
        let Some(free) = left.keys().find(|name| imports_none(name) || is_unused(name)).cloned() else { break };
        left.remove(&free);
    }
    assert!(left.is_empty(), "these modules import each other in a cycle: {:?}", left.keys());
}
