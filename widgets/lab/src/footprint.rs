//! Which part of a tensor each Triton program touches on one line.

use crate::diagnostic::Result;
pub use crate::triton::AccessKind;
use crate::triton::{self, Kernel, Observer, Place, TileAccess, number_of};
use crate::{Argument, Language, Launch, Options, Source, Span, limits};

/// What one line does to a tensor, with one access of one program picked out.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Footprint {
    /// The chosen program's number, with x counting fastest.
    pub program: u32,
    /// Its accesses on the line, in order, up to [`limits::WATCHED_ACCESSES`].
    pub accesses: Vec<TileUse>,
    /// The place among those of the chosen one.
    pub index: usize,
    /// That access's tensor.
    pub tensor: String,
    /// Its shape.
    pub shape: Vec<u64>,
    /// The elements in a row of the tensor, or else a number that suits a picture.
    pub columns: usize,
    /// For each of its elements up to a limit, the programs that touch it in that expression.
    pub visitors: Vec<Visitors>,
    /// What the chosen program does to each of those.
    pub shares: Vec<Share>,
}

/// One load, store or atomic of a tile.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TileUse {
    /// What it does.
    pub kind: AccessKind,
    /// The tensor of its first pointer.
    pub tensor: String,
    /// The tile's elements.
    pub elements: u64,
    /// Those that are masked off.
    pub masked: u64,
    /// The distinct sectors of the others.
    pub sectors: u64,
    /// The fewest sectors that could hold their bytes.
    pub ideal_sectors: u64,
}

/// The programs that touch an element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Visitors {
    /// How many do.
    pub count: u32,
    /// The number of the first.
    pub first: u32,
    /// The number of the last.
    pub last: u32,
}

/// What the chosen program does to an element. Where it does several of these, the latest here counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Share {
    /// Nothing.
    #[default]
    None,
    /// It touches it in another turn.
    Other,
    /// The chosen access points to it, but is masked off.
    Masked,
    /// The chosen access touches it.
    Chosen,
}

/// What one expression on the line does to one tensor.
struct Map {
    span: Span,
    tensor: usize,
    /// The step from one row of the first tile to the next, in elements.
    pitch: Option<usize>,
    visitors: Vec<Visitors>,
    shares: Vec<Share>,
}

struct Mapper<'a> {
    kernel: &'a Kernel,
    grid: [u32; 3],
    line: u32,
    program: Option<u32>,
    index: usize,
    maps: Vec<Map>,
    accesses: Vec<TileUse>,
    /// The map and the places of the chosen access or, until the program has made that many, of its first.
    chosen: Option<(usize, usize, Vec<Place>)>,
}

impl Mapper<'_> {
    fn element(&self, tensor: usize, place: &Place) -> Option<usize> {
        let offset = usize::try_from(place.offset).ok().filter(|_| place.tensor == Some(tensor))?;
        Some(offset / self.kernel.element(tensor).size() as usize)
    }

    fn new_map(&self, access: &TileAccess, tensor: usize, places: &[Place]) -> Map {
        let length = self.kernel.tensors[tensor].shape.iter().product::<u64>().min(limits::PICTURED_ELEMENTS) as usize;
        let step = |to: usize| self.element(tensor, places.get(to)?)?.checked_sub(self.element(tensor, &places[0])?);
        let steps = [step(1), step(access.shape.last().map_or(0, |&side| side as usize))];
        let is_matrix = access.shape.iter().filter(|&&side| side > 1).count() > 1;
        let pitch = steps.into_iter().flatten().max().filter(|&pitch| is_matrix && (4..length).contains(&pitch));
        let (visitors, shares) = (vec![Visitors::default(); length], vec![Share::None; length]);
        Map { span: access.span, tensor, pitch, visitors, shares }
    }
}

impl Observer for Mapper<'_> {
    fn access(&mut self, access: &TileAccess) {
        if access.span.line != self.line || self.kernel.file(access.span).is_some() {
            return;
        }
        let places: Vec<_> = access.places().collect();
        let Some(tensor) = places.iter().find_map(|place| place.tensor) else { return };
        let at =
            self.maps.iter().position(|map| map.span == access.span && map.tensor == tensor).unwrap_or_else(|| {
                self.maps.push(self.new_map(access, tensor, &places));
                self.maps.len() - 1
            });
        let program = number_of(access.program, self.grid);
        let is_chosen = *self.program.get_or_insert(program) == program;
        for place in places.iter().filter(|place| place.is_active) {
            let Some(element) = self.element(tensor, place).filter(|&it| it < self.maps[at].shares.len()) else {
                continue;
            };
            let Map { visitors, shares, .. } = &mut self.maps[at];
            let Visitors { count, first, last } = visitors[element];
            if count == 0 || last != program {
                let first = if count == 0 { program } else { first };
                visitors[element] = Visitors { count: count + 1, first, last: program };
            }
            if is_chosen {
                shares[element] = Share::Other;
            }
        }
        if !is_chosen || self.accesses.len() >= limits::WATCHED_ACCESSES as usize {
            return;
        }
        self.accesses.push(TileUse {
            kind: access.kind,
            tensor: self.kernel.tensors[tensor].name.to_string(),
            elements: access.elements(),
            masked: access.elements() - access.active,
            sectors: access.sectors,
            ideal_sectors: access.ideal_sectors,
        });
        if self.chosen.is_none() || self.accesses.len() - 1 == self.index {
            self.chosen = Some((self.accesses.len() - 1, at, places));
        }
    }
}

impl Footprint {
    /// Runs a launch, and picks out the access with `index` among those that `program` makes on `line` of the main
    /// file. With no program it is the first that runs the line, and with no such access its first.
    #[inline(never)]
    pub fn of_line(
        source: &Source,
        launch: &Launch,
        arguments: &[Argument],
        line: u32,
        program: Option<u32>,
        index: usize,
    ) -> Result<Self> {
        let kernel = &Language::Triton.compile_tiles(source, launch.kernel.as_deref(), arguments)?;
        let (maps, accesses, chosen) = Default::default();
        let mut mapper = Mapper { kernel, grid: launch.grid, line, program, index, maps, accesses, chosen };
        triton::run(kernel, launch.grid, arguments, &Options::default(), &mut mapper)?;
        // A program that never runs the line is shown among those that do.
        let (index, at, places) = mapper.chosen.take().unwrap_or_default();
        let program = mapper.program.unwrap_or(0);
        if at >= mapper.maps.len() {
            return Ok(Self { program, ..Self::default() });
        }
        let Map { tensor, pitch, visitors, mut shares, .. } = mapper.maps.swap_remove(at);
        for place in &places {
            if let Some(share) = mapper.element(tensor, place).and_then(|element| shares.get_mut(element)) {
                *share = (*share).max(if place.is_active { Share::Chosen } else { Share::Masked });
            }
        }
        let (tensor, shape) = (kernel.tensors[tensor].name.to_string(), kernel.tensors[tensor].shape.clone());
        let row = shape.last().filter(|_| shape.len() > 1).map(|&length| length as usize).or(pitch);
        let plain = (2 * visitors.len().isqrt()).next_power_of_two().max(32);
        let columns = row.unwrap_or(plain).min(visitors.len()).max(1);
        Ok(Self { program, accesses: mapper.accesses, index, tensor, shape, columns, visitors, shares })
    }
}
