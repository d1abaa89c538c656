//! What a watched warp did on one line, in the book's pictures: sectors, banks, fragments or a swizzled tile.

use serde::Serialize;
use warpbook_figures::{Room, bank_map_svg, sector_strip_svg};
use warpbook_lab::{Access, BoxCopy, Multiplication, Report, Space};
use warpbook_model::hardware::fragments::Matrix;
use warpbook_model::hardware::memory::{Direction, WarpAccess};
use warpbook_model::hardware::swizzle::MatrixDescriptor;
use warpbook_model::notation::text::count;

use super::matrices::{self, Drawing};

/// Something that can be drawn.
#[derive(Clone, Copy)]
enum Subject<'a> {
    Access(&'a Access),
    Fragments(&'a Multiplication),
    Operand(&'a Multiplication, Matrix, MatrixDescriptor),
    Box(&'a BoxCopy),
}

impl Subject<'_> {
    fn name(self) -> String {
        match self {
            Self::Access(access) => format!("{} {}", verb(access), access.array),
            Self::Fragments(multiplication) => format!("fragments of {}", multiplication.product.name()),
            Self::Operand(_, matrix, _) => format!("{matrix:?} in shared memory"),
            Self::Box(copy) => format!("box at {}", matrices::coordinates(copy)),
        }
    }

    /// The sectors or wavefronts beyond the ideal.
    fn excess(self) -> u32 {
        let Self::Access(access) = self else { return 0 };
        let (cost, ideal, _) = cost(access);
        cost.saturating_sub(ideal)
    }

    fn draw(self, room: Room) -> Drawing {
        match self {
            Self::Access(access) => (svg(access, room), sentence(access)),
            Self::Box(copy) => matrices::copied_box(copy, room),
            Self::Fragments(multiplication) => matrices::fragments(multiplication, room),
            Self::Operand(multiplication, matrix, descriptor) => {
                matrices::operand(multiplication, matrix, descriptor, room)
            }
        }
    }
}

/// An access as shared memory serves it.
fn served(Access { access, matrices, .. }: &Access) -> WarpAccess {
    if *matrices > 0 { access.as_matrix_rows() } else { access.clone() }
}

/// The cost, the ideal and their unit.
fn cost(access: &Access) -> (u32, u32, &'static str) {
    let served = served(access);
    match access.space {
        Space::Global => (served.sectors(), served.ideal_sectors(), "sector"),
        _ => (served.wavefronts(), served.ideal_wavefronts(), "wavefront"),
    }
}

fn verb(access: &Access) -> &'static str {
    match (access.access.direction, access.matrices) {
        (Direction::Load, 0) => "load from",
        (Direction::Store, 0) => "store to",
        (Direction::Load, _) => "ldmatrix from",
        (Direction::Store, _) => "stmatrix to",
    }
}

fn svg(whole @ Access { space, access, array_start, .. }: &Access, room: Room) -> String {
    if *space != Space::Global {
        return bank_map_svg(&served(whole), room);
    }
    // A buffer starts on a line, so counting from its start changes nothing but the labels.
    let mut access = access.clone();
    if access.lanes().all(|(_, address)| address >= *array_start) {
        access.addresses = access.addresses.map(|address| address.saturating_sub(*array_start));
    }
    sector_strip_svg(&access, room)
}

fn sentence(access: &Access) -> String {
    let (cost, ideal, unit) = cost(access);
    let ending = if cost > ideal { format!("where {ideal} would do") } else { "which is ideal".into() };
    let (verb, array, cost) = (verb(access), &access.array, count(cost.into(), unit));
    let (width, lanes) = (access.access.width, access.access.mask.count_ones());
    if access.matrices > 0 {
        let article = if access.access.direction == Direction::Load { "An" } else { "A" };
        return format!("{article} {verb} `{array}` of {lanes} rows, served eight at a time, takes {cost}, {ending}.");
    }
    let article = if width == 8 { "An" } else { "A" };
    format!("{article} {width}-byte {verb} `{array}` by {} takes {cost}, {ending}.", count(lanes.into(), "lane"))
}

/// What the warp did on a line. A product comes before the loads that feed it.
fn subjects(report: &Report, line: u32) -> Vec<Subject<'_>> {
    let mut subjects = Vec::new();
    for it in report.multiplications.iter().filter(|it| it.line == line && it.file.is_none()) {
        subjects.push(Subject::Fragments(it));
        let operands = [Matrix::A, Matrix::B].into_iter().zip(it.descriptors);
        subjects.extend(operands.filter_map(|(matrix, descriptor)| Some(Subject::Operand(it, matrix, descriptor?))));
    }
    subjects.extend(report.boxes.iter().filter(|it| it.line == line && it.file.is_none()).map(Subject::Box));
    subjects.extend(report.accesses.iter().filter(|it| it.line == line && it.file.is_none()).map(Subject::Access));
    subjects
}

/// A name for each thing that a warp did on a line, and a picture of the one with `index`.
#[derive(Default, Serialize)]
pub struct Inspected {
    accesses: Vec<String>,
    index: usize,
    svg: String,
    sentence: String,
}

/// Draws what has this `index` among the things that the warp did on `line`, or else the worst of them.
pub fn drawn(report: &Report, line: u32, index: Option<usize>, narrow: bool) -> Inspected {
    let subjects = subjects(report, line);
    let worst = || (0..subjects.len()).rev().max_by_key(|&index| subjects[index].excess());
    let Some(index) = index.filter(|&index| index < subjects.len()).or_else(worst) else {
        return Inspected { sentence: "This warp touches no memory on this line.".into(), ..Inspected::default() };
    };
    let (svg, sentence) = subjects[index].draw(if narrow { Room::Narrow } else { Room::Wide });
    Inspected { accesses: subjects.iter().map(|subject| subject.name()).collect(), index, svg, sentence }
}
