//! A layout, its first operand and its memory, in colours that follow each tile through all three.

use super::panel::{Panel, characters, hue};
use super::{Colour, Inputs, LISTED, Matrix, View};
use warpbook_kit::{Canvas, Grid, Rect, Tone};
use warpbook_model::notation::layout::{Mapping, Trace};
use warpbook_model::notation::text::number;

/// The most offsets on the line of memory.
const SLOTS: u64 = 128;

pub(super) struct Scene<'a> {
    inputs: &'a Inputs<'a>,
    result: &'a Matrix<'a>,
    offsets: &'a [u64],
    trace: Option<&'a Trace>,
    /// For each element of each tile in turn, its index in the source; empty if there are no tiles.
    members: Vec<Option<u64>>,
    tile_size: usize,
}

impl<'a> Scene<'a> {
    pub fn new(inputs: &'a Inputs, result: &'a Matrix<'a>, offsets: &'a [u64], trace: Option<&'a Trace>) -> Self {
        let tiles = trace.and_then(|trace| trace.tiles.as_ref()).filter(|tiles| tiles.size() <= LISTED);
        let members = tiles.map_or(Vec::new(), |tiles| (0..tiles.size()).map(|index| tiles.get(index)).collect());
        let tile_size = tiles.map_or(1, |tiles| tiles.rows() as usize);
        Self { inputs, result, offsets, trace, members, tile_size }
    }

    pub fn draw(&self, canvas: &mut Canvas, chosen: u64) {
        let (lines, operand) = (self.inputs.lines.get(), self.inputs.view.is(View::Algebra));
        // Two grids of any more rows would be too many shapes to redraw smoothly.
        let mut frame = Panel::frame(canvas.width(), if operand { lines.min(10) } else { lines });
        let bottom = if operand && !canvas.is_wide() { 2.0 * frame.h + 14.0 } else { frame.h };
        let source = self.trace.and_then(|trace| trace.source.as_ref()).filter(|_| operand);
        if let Some(source) = source {
            frame.w = canvas.pick(350.0, canvas.width());
            self.operand(canvas, frame, source, chosen);
            (frame.x, frame.y) = canvas.pick((370.0, 0.0), (0.0, frame.bottom() + 14.0));
        }
        let title = if self.trace.is_some() { "Result" } else { "Layout" };
        frame.h = bottom - frame.y;
        canvas.secretly(|canvas| {
            let panel = Panel::of(canvas, frame, title, self.result, chosen);
            for (index, rect) in panel.cells() {
                let (tone, label) = (self.result_tone(index), self.result.mapping.offset(index).to_string());
                let cell = canvas.cell(rect, tone, &label).group(self.origin(index).unwrap_or(index) as usize);
                panel.choosable(cell, self.inputs, index);
            }
            panel.borders(canvas, &|index| self.tile_of(self.origin(index)?));
            panel.ring(canvas, chosen, "chosen");
            canvas
                .text(frame.mid_x() + 9.0, bottom + 14.0, &self.sum(chosen, characters(frame.w - 18.0)))
                .mono()
                .middle();
        });
        canvas.veil(frame, "Which offsets does it give?");
        self.memory(canvas, bottom + 42.0, self.result.mapping.offset(chosen));
    }

    /// The first operand, with a ring on the cell that the chosen one came from.
    fn operand(&self, canvas: &mut Canvas, frame: Rect, source: &Mapping, chosen: u64) {
        let panel = Panel::of(canvas, frame, "First operand", &Matrix::new(source), self.origin(chosen).unwrap_or(0));
        for (index, rect) in panel.cells() {
            let label = source.offset(index).to_string();
            canvas.cell(rect, self.source_tone(index), &label).group(index as usize);
        }
        panel.borders(canvas, &|index| self.tile_of(index).filter(|_| self.members.len() > self.tile_size));
        if let Some(index) = self.origin(chosen) {
            panel.ring(canvas, index, "origin");
        }
    }

    /// The arithmetic that gives a cell its offset. If that takes more than `most` characters, it
    /// loses its terms of zero, and then all its terms.
    fn sum(&self, index: u64, most: usize) -> String {
        let mapping = self.result.mapping;
        let mut total = format!(" = {}", mapping.layout.offset(index));
        if mapping.swizzle.is_some() {
            total += &format!(", swizzled to {}", mapping.offset(index));
        }
        for keep_zeros in [true, false] {
            let (mut rest, mut text) = (index, String::new());
            for (size, stride) in mapping.layout.leaves() {
                if keep_zeros || rest % size * stride > 0 {
                    text += &format!("{}{}×{stride}", if text.is_empty() { "" } else { " + " }, rest % size);
                }
                rest /= size;
            }
            if !text.is_empty() && text.chars().count() + total.len() <= most {
                return text + &total;
            }
        }
        ["offset", &total].concat()
    }

    /// The source's index for a cell of the result, unless the cell hangs over the source's edge.
    fn origin(&self, index: u64) -> Option<u64> {
        self.trace.map_or(Some(index), |trace| trace.picks.get(index))
    }

    fn tile_of(&self, index: u64) -> Option<usize> {
        self.members.iter().position(|&member| member == Some(index)).map(|place| place / self.tile_size)
    }

    fn source_tone(&self, index: u64) -> Tone {
        match self.trace.and_then(|trace| trace.source.as_ref()) {
            Some(source) if self.trace.is_some_and(|trace| trace.tiles.is_none()) => {
                self.stripe(&Matrix::new(source), index)
            }
            _ => self.tile_of(index).map_or(Tone::Faint, hue),
        }
    }

    fn result_tone(&self, index: u64) -> Tone {
        match self.trace {
            Some(_) => self.origin(index).map_or(Tone::Hatched, |origin| self.source_tone(origin)),
            None => self.stripe(self.result, index),
        }
    }

    fn stripe(&self, matrix: &Matrix, index: u64) -> Tone {
        let number = match self.inputs.colour.get() {
            Colour::Row => index % matrix.rows,
            Colour::Column => index / matrix.rows,
            Colour::Run => matrix.mapping.offset(index) / 8,
            Colour::Bank => matrix.mapping.offset(index),
        };
        hue((number % 8) as usize)
    }

    /// Memory as one line of slots, each in the colour of the cell that lives there.
    fn memory(&self, canvas: &mut Canvas, top: f64, chosen: u64) {
        canvas.height = top + 78.0;
        let inverse = self.trace.is_some_and(|trace| trace.inverse);
        canvas.text(1.0, top, if inverse { "The operand's indices" } else { "Memory" }).bold();
        if self.result.mapping.layout.size() > LISTED {
            canvas.note(1.0, top + 26.0, "Too many elements to trace here.");
            return;
        }
        let copies = self.makes_copies();
        let reach = self
            .members
            .iter()
            .flatten()
            .filter(|_| copies)
            .chain(self.offsets)
            .fold(0, |reach, &at| reach.max(at + 1));
        let slots = reach.min(SLOTS) as usize;
        if reach > SLOTS {
            canvas.note(canvas.width() - 1.0, top, &format!("the first {SLOTS} of {}", number(reach as f64))).end();
        }
        let grid =
            Grid::new(Rect::new(1.0, top + 12.0, (canvas.width() - 2.0).min(44.0 * slots as f64), 26.0), 1, slots, 1.0);
        let ground = canvas.batch(Tone::Faint);
        for slot in (0..slots).filter(|_| copies) {
            ground.and(grid.nth(slot).inset(0.5));
        }
        let tick_every = if slots > canvas.pick(128, 64) { 16 } else { 8 };
        let mut wasted = false;
        for slot in 0..slots {
            let index = self.offsets.iter().position(|&offset| offset == slot as u64).map(|index| index as u64);
            let (tone, group) = match index {
                _ if copies && self.tile_of(slot as u64).is_some() => {
                    (self.source_tone(slot as u64), Some(slot as u64))
                }
                Some(index) => (self.result_tone(index), self.origin(index)),
                None if self.trace.is_some() => (Tone::Faint, None),
                None => (Tone::Hatched, None),
            };
            wasted |= tone == Tone::Hatched;
            let label = if grid.nth(0).w >= 17.0 { slot.to_string() } else { String::new() };
            // Of a tile's copies, only the first is no part of the answer to a prediction.
            canvas.secretly_if(!copies || self.tile_of(slot as u64) != Some(0), |canvas| {
                let cell = canvas.cell(grid.nth(slot), tone, &label);
                if let Some(group) = group {
                    cell.group(group as usize);
                }
            });
            if label.is_empty() && slot % tick_every == 0 && slot + 4 < slots {
                canvas.note(grid.nth(slot).x, top + 48.0, &slot.to_string());
            }
        }
        if chosen < slots as u64 {
            canvas.outline(grid.nth(chosen as usize), Tone::Ink).round(2.0).key("offset", 0).secret();
        }
        if let Some(meaning) = self.colours_meaning() {
            let waste = if self.trace.is_some() { "past the edge" } else { "unused" };
            canvas.legend(top + 70.0, &[(Tone::Hue(0), meaning), (Tone::Hatched, waste)][..1 + usize::from(wasted)]);
        }
    }

    /// Whether the operation lays copies of a tile out in memory, as a product or a complement does, rather than
    /// picking from an operand's cells.
    fn makes_copies(&self) -> bool {
        self.trace.is_some_and(|trace| trace.source.is_none())
    }

    /// What the colours stand for, unless there were too many tiles to colour.
    fn colours_meaning(&self) -> Option<&'static str> {
        Some(match self.trace {
            _ if !self.members.is_empty() && self.makes_copies() => "a colour to each copy",
            _ if self.members.len() > self.tile_size => "a colour to each tile",
            _ if !self.members.is_empty() => "picked",
            Some(Trace { tiles: Some(_), .. }) => return None,
            Some(_) => "colours follow the operand",
            None => match self.inputs.colour.get() {
                Colour::Row => "a colour to each row",
                Colour::Column => "a colour to each column",
                Colour::Run => "a colour to each run of eight slots",
                Colour::Bank => "a colour to each of eight banks",
            },
        })
    }
}
