//! Which of the figures' code and data goes in which part: one for each widget, and one for authors' modules.
//!
//! A part holds what only it can reach, and the core holds the rest. So a widget never needs a part but its own, and a
//! site can leave the others out.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::Path;

use walrus::Module;

use super::links::{self, Item, reach};
use super::split::{Part, take_data};
use crate::Result;

/// What stands before a widget's name in the names of its functions.
const WIDGETS: &str = "::widgets::";
/// The part that reads and checks what authors' modules say, and how the name of its one export starts.
const MODULES: (&str, &str) = ("modules", "figures_addModule");
/// The export that reads a request and writes an answer as JSON. The first release's scripts call another.
const DRAW_IN_JSON: &str = "figures_draw";
/// The compiler merges functions that come out the same, so the name of one with fewer bytes than this says little of
/// who uses it.
const TELLING_BYTES: usize = 200;

/// Takes the parts out of `module`, which wasm-bindgen made from what the linker wrote as `linked`.
pub fn take_from(module: &mut Module, linked: &[u8]) -> Result<Vec<Part>> {
    take_some(module, linked, &[MODULES.1], |_| true)
}

/// Empties, in a file that holds the whole, what the first release's scripts never call: authors' modules, and drawing
/// from JSON. No other scripts load that file.
pub fn drop_unreleased(whole: &Path, linked: &[u8]) -> Result {
    let mut module = Module::from_file(whole)?;
    let part = take_some(&mut module, linked, &[MODULES.1, DRAW_IN_JSON], |name| name == MODULES.0)?.pop();
    for id in part.ok_or_else(|| format!("the figures no longer export `{}`", MODULES.1))?.functions {
        let mut body = module.funcs.get_mut(id).kind.unwrap_local_mut().builder_mut().func_body();
        body.instrs_mut().clear();
        body.unreachable();
    }
    Ok(module.emit_wasm_file(whole)?)
}

fn take_some(
    module: &mut Module,
    linked: &[u8],
    for_modules: &[&str],
    is_wanted: fn(&str) -> bool,
) -> Result<Vec<Part>> {
    let items = links::read(linked)?;
    let homes = homes(&items, for_modules);
    let mut by_name = HashMap::new();
    for (item, &home) in items.iter().zip(&homes) {
        // Of two functions with one name, neither moves unless both go the same way.
        by_name.entry(&item.name).and_modify(|known| *known = home.filter(|_| *known == home)).or_insert(home);
    }
    let mut names: Vec<_> = homes.iter().flatten().copied().filter(|name| is_wanted(name)).collect();
    names.sort_unstable();
    names.dedup();
    let take = |name: &str| -> Result<Part> {
        let is_own = |id: &_| module.funcs.get(*id).name.as_ref().and_then(|it| *by_name.get(it)?) == Some(name);
        let functions = module.funcs.iter_local().map(|(id, _)| id).filter(is_own).collect();
        let data = stretches(&items, &homes, name).into_iter().map(|at| Ok((at.start, take_data(module, at)?)));
        Ok(Part { name: name.replace('_', "-"), functions, data: data.collect::<Result<_>>()? })
    };
    names.into_iter().map(take).collect()
}

/// The widget in whose file a function stands.
fn widget_of(item: &Item) -> Option<&str> {
    item.name.split_once(WIDGETS)?.1.split("::").next()
}

/// The part of each item, or none for the core. The exports that start as one of `for_modules` go in the modules' part.
fn homes<'a>(items: &'a [Item], for_modules: &[&str]) -> Vec<Option<&'a str>> {
    let is_telling = |item: &Item, widget| widget_of(item) == Some(widget) && item.bytes.len() >= TELLING_BYTES;
    // The core comes to a widget's code only through the pointers in its declaration.
    let entered = |user: usize, used: usize| {
        let (entry, widget) = (&items[used], widget_of(&items[used]).filter(|_| items[user].address.is_some())?);
        (is_telling(entry, widget) || entry.uses.iter().any(|&next| is_telling(&items[next], widget))).then_some(widget)
    };
    let exported = (0..items.len()).filter(|&at| items[at].export.is_some());
    let is_for_modules = |name: &String| for_modules.iter().any(|start| name.starts_with(start));
    let (for_modules, exported) = exported.partition(|&at| items[at].export.as_ref().is_some_and(is_for_modules));
    let core = reach(items, exported, |user, used| entered(user, used).is_none());
    let mut entries = BTreeMap::from([(MODULES.0, for_modules)]);
    for (user, &used) in core.iter().flat_map(|&user| items[user].uses.iter().map(move |used| (user, used))) {
        if let Some(widget) = entered(user, used) {
            entries.entry(widget).or_default().push(used);
        }
    }
    let mut users = vec![Vec::new(); items.len()];
    for (part, entries) in entries {
        for item in reach(items, entries, |_, used| !core.contains(&used)).difference(&core) {
            users[*item].push(part);
        }
    }
    users.into_iter().map(|users| if let [only] = users[..] { Some(only) } else { None }).collect()
}

/// The addresses of a part's data, with neighbours joined. Data that overlaps another's stays in the core.
fn stretches(items: &[Item], homes: &[Option<&str>], part: &str) -> Vec<Range<usize>> {
    let addresses = |(item, home): (&Item, _)| Some((item.address?..item.address? + item.bytes.len(), home));
    let data = items.iter().zip(homes.iter().copied()).filter_map(addresses).filter(|(at, _)| !at.is_empty());
    let (own, others): (Vec<_>, Vec<_>) = data.partition(|(_, home)| *home == Some(part));
    let is_free = |at: &Range<usize>| others.iter().all(|(other, _)| other.end <= at.start || at.end <= other.start);
    let mut own: Vec<_> = own.into_iter().map(|(at, _)| at).filter(is_free).collect();
    own.sort_by_key(|at| at.start);
    let mut joined = Vec::<Range<usize>>::new();
    for at in own {
        match joined.last_mut().filter(|last| at.start <= last.end) {
            Some(last) => last.end = last.end.max(at.end),
            None => joined.push(at),
        }
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    fn function(name: &str, bytes: usize, uses: &[usize]) -> Item {
        Item { name: name.replace('@', WIDGETS), bytes: 0..bytes, uses: uses.into(), ..Item::default() }
    }

    fn data(addresses: Range<usize>, uses: &[usize]) -> Item {
        Item { address: Some(addresses.start), bytes: addresses, uses: uses.into(), ..Item::default() }
    }

    #[test]
    fn a_part_holds_only_what_nothing_else_can_reach() {
        let items = [
            Item { export: Some("draw".into()), ..function("draw", 900, &[1]) },
            data(0..8, &[2, 3, 9]),
            function("@banks::glue", 20, &[4]),
            function("@scan::draw", 900, &[5, 7]),
            function("@banks::draw", 900, &[5, 6, 8]),
            // The other widget comes to this through a table of methods.
            data(8..16, &[10]),
            data(16..24, &[]),
            function("model::scan", 900, &[]),
            data(24..30, &[]),
            // The compiler has merged a function of the core's with this.
            function("@scan::closure", 20, &[]),
            function("@banks::closure", 900, &[11]),
            data(28..30, &[]),
        ];
        let homes = homes(&items, &[]);
        let named: Vec<_> = homes.iter().map(|home| home.unwrap_or("-")).collect();
        assert_eq!(named.join(" "), "- - banks scan banks - banks scan banks - - -");
        assert_eq!(stretches(&items, &homes, "banks"), [Range { start: 16, end: 24 }]);
    }
}
