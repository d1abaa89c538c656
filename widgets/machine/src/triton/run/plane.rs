//! A number for each element of a tensor, with room taken only where one is not 0.

use std::ops::Range;

use crate::limits;

/// The cells that are allocated together.
const PAGE: usize = 1024;

#[derive(Clone, Default)]
pub struct Plane(Vec<Vec<u32>>);

/// Each page that some cells are in, with their places in it.
fn pieces(cells: Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> {
    (cells.start / PAGE..cells.end.div_ceil(PAGE))
        .map(move |page| (page, cells.start.saturating_sub(page * PAGE)..PAGE.min(cells.end - page * PAGE)))
}

impl Plane {
    #[inline]
    pub fn get(&self, cell: usize) -> u32 {
        self.0.get(cell / PAGE).and_then(|page| page.get(cell % PAGE)).copied().unwrap_or(0)
    }

    /// The number in some cells, if all have the same.
    pub fn same(&self, cells: Range<usize>) -> Option<u32> {
        let first = self.get(cells.start);
        let agrees = |(page, places): (usize, Range<usize>)| match self.0.get(page).and_then(|page| page.get(places)) {
            Some(numbers) => numbers.iter().fold(0, |differences, number| differences | (number ^ first)) == 0,
            None => first == 0,
        };
        pieces(cells).all(agrees).then_some(first)
    }

    /// Adds what it allocates to `bytes`, and allocates nothing once they are too many.
    #[inline]
    pub fn fill(&mut self, cells: Range<usize>, number: u32, bytes: &mut usize) {
        for (page, places) in pieces(cells) {
            if self.0.len() <= page {
                self.0.resize(page + 1, Vec::new());
            }
            if self.0[page].is_empty() {
                if *bytes > limits::TILE_RACE_BYTES {
                    return;
                }
                (self.0[page], *bytes) = (vec![0; PAGE], *bytes + PAGE * size_of::<u32>());
            }
            self.0[page][places].fill(number);
        }
    }
}
