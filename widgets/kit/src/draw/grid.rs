//! The geometry of equal cells in rows and columns.

use super::Rect;

/// A frame divided into cells, with a gap between them.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Grid {
    /// What the cells fill.
    pub frame: Rect,
    /// How many cells there are down.
    pub rows: usize,
    /// How many there are across.
    pub columns: usize,
    /// The space between two cells.
    pub gap: f64,
}

impl Grid {
    /// A grid that fills `frame`.
    pub const fn new(frame: Rect, rows: usize, columns: usize, gap: f64) -> Self {
        Self { frame, rows, columns, gap }
    }

    /// The same rows and columns in another frame.
    #[must_use]
    pub const fn with_frame(self, frame: Rect) -> Self {
        Self { frame, ..self }
    }

    /// One cell, counting from 0.
    pub fn cell(&self, row: usize, column: usize) -> Rect {
        self.span(row, column, 1, 1)
    }

    /// The cell at a position counted along the rows.
    pub fn nth(&self, index: usize) -> Rect {
        self.cell(index / self.columns.max(1), index % self.columns.max(1))
    }

    /// A block of cells, from its top left one. The gap shrinks where cells are tiny.
    #[inline(never)]
    pub fn span(&self, row: usize, column: usize, rows: usize, columns: usize) -> Rect {
        let along = |length: f64, cells: usize, first: usize, count: usize| {
            let gap = self.gap.min(length / cells.max(1) as f64 / 4.0);
            let pitch = (length + gap) / cells.max(1) as f64;
            (first as f64 * pitch, (count as f64 * pitch - gap).max(0.0))
        };
        let ((x, w), (y, h)) =
            (along(self.frame.w, self.columns, column, columns), along(self.frame.h, self.rows, row, rows));
        Rect::new(self.frame.x + x, self.frame.y + y, w, h)
    }
}
