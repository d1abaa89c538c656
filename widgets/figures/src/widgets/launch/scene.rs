//! One thread within its warp, its block and the grid.

use super::Inputs;
use warpbook_kit::{Axis, Canvas, Grid, Rect, Scale, Tone};
use warpbook_model::hardware::launch::{Launch, Thread};
use warpbook_model::hardware::memory::LANES;
use warpbook_model::notation::text::count;

const WARP: u32 = LANES as u32;
/// A block of more threads than this has too many for a shape each to be redrawn within a frame.
const MOST_SHAPES: u32 = 128;
/// The most threads whose cells are large enough for round corners to be worth their bytes.
const MOST_ROUNDED: u32 = 256;
/// The most rows of a block that a pointer can tell apart.
const MOST_ROWS: usize = 128;

/// The launch, its data, and the thread that the reader picked.
pub(super) struct Scene<'a> {
    inputs: &'a Inputs<'a>,
    launch: Launch,
    /// The elements across and down.
    pub data: [u64; 2],
    /// The picked block's number in the grid, and the picked thread's in the block.
    block: u32,
    thread: u32,
    pub picked: Thread,
    /// Whether the launch has only one dimension.
    flat: bool,
}

impl<'a> Scene<'a> {
    /// Reads the data's size and the reader's pick.
    pub fn new(inputs: &'a Inputs, launch: Launch) -> Self {
        let (asked, reach) = ([inputs.width.get(), inputs.height.get()], launch.reach());
        let data = [0, 1].map(|axis| if asked[axis] == 0 { reach[axis] } else { asked[axis] });
        let block = inputs.block.up_to((launch.blocks() - 1) as u32);
        let thread = inputs.thread.up_to(launch.block_threads() - 1);
        Self { inputs, launch, data, block, thread, picked: launch.thread(block.into(), thread), flat: reach[1] == 1 }
    }

    /// Draws the grid, the block and the warp, and gives the sentence that describes them.
    pub fn draw(&self, canvas: &mut Canvas) -> String {
        let Self { launch, block, thread, picked, .. } = *self;
        canvas.gap(22.0);
        let frame = canvas.band(canvas.pick(210.0, 278.0));
        // The gaps leave room for the block's title.
        let (grid, inside) = match (self.flat, canvas.is_wide()) {
            (true, _) => frame.split_top(30.0, 40.0),
            (false, true) => frame.split_left(300.0, 34.0),
            (false, false) => frame.split_top(100.0, 34.0),
        };
        self.grid(canvas, grid);
        self.block(canvas, inside);
        canvas.gap(14.0);
        self.warp(canvas);
        self.arithmetic(canvas);
        let legend = [
            (Tone::PrimarySoft, "has an element"),
            (Tone::Primary, "has one, in the chosen warp"),
            (Tone::Hatched, "past the data"),
            (Tone::Idle, "no thread"),
        ];
        canvas.add_legend(&legend);

        let (blocks, threads) =
            (count(launch.blocks() as f64, "block"), count(launch.block_threads().into(), "thread"));
        format!(
            "In a grid of {blocks} of {threads}, thread {thread} of block {block} is lane {} of warp {}.",
            picked.lane, picked.warp
        )
    }

    /// An index as the kernel would see it: `5`, or `5,2`.
    fn index(&self, [x, y]: [u32; 2]) -> String {
        if self.flat { x.to_string() } else { format!("{x},{y}") }
    }

    fn size(&self, [x, y]: [u32; 2], noun: &str) -> String {
        if self.flat { count(x.into(), noun) } else { format!("{x} × {y} {noun}s") }
    }

    /// The blocks, or as many round the picked one as can be told apart, hatched where they overhang the data.
    fn grid(&self, canvas: &mut Canvas, frame: Rect) {
        let (launch, page) = (self.launch, [if self.flat { 16 } else { 8 }, 8]);
        let shown = [0, 1].map(|axis| launch.grid[axis].min(page[axis]));
        let first =
            [0, 1].map(|axis| (self.picked.block[axis] / page[axis] * page[axis]).min(launch.grid[axis] - shown[axis]));
        canvas.text(frame.x, frame.y - 13.0, &["Grid of ", &self.size(launch.grid, "block")].concat()).bold();
        if shown != launch.grid {
            canvas.note(frame.right(), frame.y - 13.0, "part shown").end();
        }
        let cells = Grid::new(frame, shown[1] as usize, shown[0] as usize, 3.0);
        for at in 0..shown[0] * shown[1] {
            let (index, cell) = ([first[0] + at % shown[0], first[1] + at / shown[0]], cells.nth(at as usize));
            let number = index[1] * launch.grid[0] + index[0];
            let origin = launch.thread(number.into(), 0).element;
            let [across, down] = [0, 1].map(|axis| {
                (self.data[axis].saturating_sub(origin[axis]) as f64 / f64::from(launch.block[axis])).min(1.0)
            });
            if across * down < 1.0 {
                canvas.rect(cell, Tone::Hatched);
            }
            canvas.cell(Rect { w: cell.w * across, h: cell.h * down, ..cell }, Tone::PrimarySoft, "");
            canvas.cell(cell, Tone::Clear, &self.index(index)).sets(self.inputs.block, number);
            if number == self.block {
                if self.flat {
                    let (top, bottom) = (cell.bottom() + 1.0, cell.bottom() + 16.0);
                    canvas.polygon(
                        &[(cell.x, top), (cell.right(), top), (frame.right(), bottom), (frame.x, bottom)],
                        Tone::Faint,
                    );
                }
                canvas.outline(cell, Tone::Ink).round(3.0);
            }
        }
    }

    /// The picked block's threads: a row for each warp, or in two dimensions its own shape with a hue for each warp.
    fn block(&self, canvas: &mut Canvas, frame: Rect) {
        let launch = self.launch;
        let title = format!("Block {}: {}", self.index(self.picked.block), self.size(launch.block, "thread"));
        canvas.text(frame.x, frame.y - 13.0, &title).bold();
        canvas.note(frame.right(), frame.y - 13.0, &count(launch.block_warps().into(), "warp")).end().secret();
        let [columns, rows] = if self.flat { [WARP, launch.block_warps()] } else { launch.block };
        let (left, right) = self.margins(canvas);
        let height = frame.h.min(f64::from(rows) * canvas.pick(36.0, 53.0));
        // In two dimensions the cells stay nearly square, so that a warp keeps its shape.
        let widest = if self.flat { 32.0 } else { (1.25 * height / f64::from(rows)).max(12.0) };
        let width = (frame.w - left - right).min(f64::from(columns) * widest);
        let cells = Grid::new(Rect::new(frame.x + left, frame.y, width, height), rows as usize, columns as usize, 1.5);
        self.threads(canvas, &cells);
        self.warp_names(canvas, frame, &cells);
        canvas.outline(cells.nth(self.thread as usize).inset(-0.5), Tone::Ink);
    }

    /// A cell for each of the block's threads, and for the lanes that its last warp has to spare.
    fn threads(&self, canvas: &mut Canvas, cells: &Grid) {
        let (total, places) = (self.launch.block_threads(), (cells.columns * cells.rows) as u32);
        if total > MOST_SHAPES {
            return self.crowd(canvas, cells);
        }
        for thread in 0..places {
            let cell = canvas.cell(cells.nth(thread as usize), self.tone(thread), "");
            if thread < total {
                cell.sets(self.inputs.thread, thread);
            }
        }
    }

    /// The same cells in few shapes: one for each run of a colour in a warp, under one for each row to be picked from.
    fn crowd(&self, canvas: &mut Canvas, cells: &Grid) {
        let (places, mut first) = ((cells.columns * cells.rows) as u32, 0);
        while first < places {
            let tone = self.tone(first);
            let ends_run = |&next: &u32| next.is_multiple_of(WARP) || self.tone(next) != tone;
            let end = (first + 1..places).find(ends_run).unwrap_or(places);
            let run = first as usize..end as usize;
            if self.launch.block_threads() > MOST_ROUNDED {
                canvas.cells(cells, tone, run);
            } else {
                run.fold(canvas.batch(tone), |shape, thread| shape.and_cell(cells.nth(thread)));
            }
            first = end;
        }
        let together = cells.rows.div_ceil(MOST_ROWS);
        for row in (0..cells.rows).step_by(together) {
            let strip = cells.span(row, 0, together.min(cells.rows - row), cells.columns);
            // The scale reaches almost half a thread beyond each end, so that every cell rounds to its own number.
            let first = (row * cells.columns) as f64;
            let threads = Scale::linear(first - 0.49, first + cells.columns as f64 - 0.51).over(strip.x, strip.right());
            canvas.rect(strip, Tone::Clear).drags(self.inputs.thread, Axis::X, &threads);
        }
    }

    /// Each warp's name, where there is room: beside its row, or in two dimensions on its first threads.
    fn warp_names(&self, canvas: &mut Canvas, frame: Rect, cells: &Grid) {
        let total = self.launch.block_threads();
        for warp in 0..self.launch.block_warps() {
            let (first, name) = (warp * WARP, format!("warp {warp}"));
            let cell = cells.nth(first as usize);
            if self.flat && (cell.h >= 11.0 || warp == self.picked.warp) {
                canvas.note(frame.x, cell.mid_y(), &name);
                if canvas.is_wide() {
                    canvas.note(frame.right(), cell.mid_y(), &format!("{first}–{}", total.min(first + WARP) - 1)).end();
                }
            } else if !self.flat && cell.h >= 12.0 && cells.columns <= LANES && cells.frame.right() - cell.x >= 54.0 {
                canvas
                    .cell(Rect::new(cell.x + 2.0, cell.mid_y() - 6.0, 50.0, 13.0), Tone::Panel, &name)
                    .sets(self.inputs.thread, first);
            }
        }
    }

    /// The room for labels on either side of a row of lanes.
    fn margins(&self, canvas: &Canvas) -> (f64, f64) {
        if self.flat { (50.0, canvas.pick(64.0, 0.0)) } else { (0.0, 0.0) }
    }

    fn tone(&self, number: u32) -> Tone {
        let thread = self.launch.thread(self.block.into(), number);
        match (number < self.launch.block_threads(), thread.within(self.data)) {
            (false, _) => Tone::Idle,
            (_, false) => Tone::Hatched,
            _ if thread.warp == self.picked.warp => Tone::Primary,
            _ if self.flat => Tone::PrimarySoft,
            _ => Tone::Hue(thread.warp as usize),
        }
    }

    /// The picked warp's lanes.
    fn warp(&self, canvas: &mut Canvas) {
        let Thread { index, warp, lane, .. } = self.picked;
        canvas.heading(&format!("Warp {warp}: thread {} is lane {lane}", self.index(index)));
        let (band, (left, right)) = (canvas.band(22.0), self.margins(canvas));
        let cells = Grid::new(Rect { x: band.x + left, w: band.w - left - right, ..band }, 1, LANES, 1.5);
        if self.flat {
            canvas.note(band.x, band.mid_y(), "lane");
        }
        for at in 0..WARP {
            let (number, label) = (warp * WARP + at, if canvas.is_wide() { at.to_string() } else { String::new() });
            let cell = canvas.cell(cells.nth(at as usize), self.tone(number), &label);
            if number < self.launch.block_threads() {
                cell.sets(self.inputs.thread, number);
                if !self.flat {
                    cell.tip(&["threadIdx ", &self.index(self.launch.thread(0, number).index)].concat());
                }
            }
        }
        canvas.outline(cells.nth(lane as usize).inset(-0.5), Tone::Ink);
    }

    /// How the picked thread works out its element, a line to each dimension.
    fn arithmetic(&self, canvas: &mut Canvas) {
        let (Thread { block, index, element, .. }, band) = (self.picked, canvas.band(37.0));
        for (axis, name) in ["x", "y"].into_iter().enumerate().take(if self.flat { 1 } else { 2 }) {
            let rule = if canvas.is_wide() {
                format!(" = blockIdx.{name} * blockDim.{name} + threadIdx.{name}")
            } else {
                String::new()
            };
            let (variable, size) = (if self.flat { "i" } else { name }, self.launch.block[axis]);
            let sum = format!("{variable}{rule} = {} * {size} + {} = {}", block[axis], index[axis], element[axis]);
            canvas.text(band.x, band.y + 17.0 + 17.0 * axis as f64, &sum).mono();
        }
    }
}
