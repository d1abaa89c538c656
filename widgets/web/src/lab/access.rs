//! One access of a watched warp, drawn on the book's sector strip or bank map.

use serde_json::{Value, json};
use warpbook_figures::{Room, bank_map_svg, sector_strip_svg};
use warpbook_lab::{Access, Report, Space};
use warpbook_model::memory::Direction;
use warpbook_model::text::count;

/// The cost, the ideal and their unit.
fn cost(Access { space, access, .. }: &Access) -> (u32, u32, &'static str) {
    match space {
        Space::Global => (access.sectors(), access.ideal_sectors(), "sector"),
        _ => (access.wavefronts(), access.ideal_wavefronts(), "wavefront"),
    }
}

fn verb(access: &Access) -> &'static str {
    if access.access.direction == Direction::Load { "load from" } else { "store to" }
}

fn svg(Access { space, access, array_start, .. }: &Access, room: Room) -> String {
    if *space != Space::Global {
        return bank_map_svg(access, room);
    }
    // A buffer starts on a line, so counting from its start changes nothing but the labels.
    let mut access = access.clone();
    if access.lanes().all(|(_, address)| address >= *array_start) {
        access.addresses = access.addresses.map(|address| address.saturating_sub(*array_start));
    }
    sector_strip_svg(&access, room)
}

/// A name for each access that the warp made on `line`, and a picture of the one with `index`, or else of the worst.
pub fn drawn(report: &Report, line: u32, index: Option<usize>, narrow: bool) -> Value {
    let accesses: Vec<_> =
        report.accesses.iter().filter(|access| access.line == line && access.file.is_none()).collect();
    let excess = |&index: &usize| cost(accesses[index]).0.saturating_sub(cost(accesses[index]).1);
    let worst = || (0..accesses.len()).rev().max_by_key(excess);
    let Some(index) = index.filter(|&index| index < accesses.len()).or_else(worst) else {
        return json!({ "accesses": [], "index": 0, "svg": "", "sentence": "This warp touches no memory on this line." });
    };
    let chosen = accesses[index];
    let (cost, ideal, unit) = cost(chosen);
    let lanes = count(chosen.access.mask.count_ones().into(), "lane");
    let ending = if cost > ideal { format!("where {ideal} would do") } else { "which is ideal".into() };
    let (width, cost) = (chosen.access.width, count(cost.into(), unit));
    json!({
        "accesses": accesses.iter().map(|access| format!("{} {}", verb(access), access.array)).collect::<Value>(),
        "index": index,
        "svg": svg(chosen, if narrow { Room::Narrow } else { Room::Wide }),
        "sentence": format!("A {width}-byte {} `{}` by {lanes} takes {cost}, {ending}.", verb(chosen), chosen.array)
            .replacen("A 8", "An 8", 1),
    })
}
