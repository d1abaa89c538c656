//! One warp's way through a transpose: a row of the input, the shared tile, and the output.

use crate::pictures::lanes;
use warpbook_kit::{Axis, Canvas, Choices, Grid, Output, Parameter, Rect, Refusal, Scale, Step, Tone, Widget};
use warpbook_kit::{choices, parameters, readouts, widget};
use warpbook_model::hardware::memory::{BANKS, SECTOR_BYTES, WORD_BYTES, WarpAccess, bank};
use warpbook_model::kernels::transpose::{Method, Stage, TILE, Transpose, Warp};
use warpbook_model::notation::text::count;

const SIDE: usize = TILE as usize;

/// The kernels on offer. Two of them are the same [`Method`], with and without padding.
#[derive(Clone, Copy, PartialEq)]
enum Variant {
    Naive,
    Tiled,
    Padded,
    Swizzled,
}

const METHODS: Choices<Variant> = choices![
    Variant::Naive => "naive": "Naive",
    Variant::Tiled => "tiled": "Tiled",
    Variant::Padded => "padded": "Padded",
    Variant::Swizzled => "swizzled": "Swizzled",
];

parameters! {
    struct Inputs {
        method: Variant = Parameter::choice("Kernel", METHODS, "tiled")
            .help("No tile, `tile[32][32]`, `tile[32][32 + pad]`, or a tile whose columns are XORed with the row."),
        pad: u32 = Parameter::int("Padding", 0, 8, "1")
            .help("The elements that `padded` adds to each row of the tile."),
        n: u32 = Parameter::int("Matrix side", 1, 256, "64")
            .slider(160.0, 1.0)
            .help("The rows, and the columns, of the matrix."),
        width: u32 = Parameter::choice("Bytes per element", choices![2, 4, 8], "4").help("The size of an element."),
        block_x: u32 = Parameter::int("Block x", 0, 7, "1").help("The block's column of tiles in the input."),
        block_y: u32 = Parameter::int("Block y", 0, 7, "0").help("The block's row of tiles in the input."),
        warp: u32 = Parameter::int("Warp", 0, 31, "5")
            .help("The warp to follow, which reads this row of its block's tile."),
        step: Step = Parameter::step("Instruction", 0.8).ordinal(),
    }
}

readouts! {
    struct Report {
        read_sectors: u32 = Output::number("Sectors read"),
        store_wavefronts: u32 = Output::number("Wavefronts to store"),
        load_wavefronts: u32 = Output::number("Wavefronts to load"),
        write_sectors: u32 = Output::number("Sectors written"),
        total_sectors: u32 = Output::number("Sectors, all warps").quiet(),
        total_wavefronts: u32 = Output::number("Wavefronts, all warps").quiet(),
        conflicts: u32 = Output::number("Conflicts, all warps").quiet(),
        efficiency: f64 = Output::number("Global efficiency").share().quiet(),
        pitch: u32 = Output::number("Pitch").unit("elements").quiet(),
        shared_bytes: u32 = Output::number("Shared memory").unit("B").quiet(),
    }
}

pub(super) static WIDGET: Widget = widget!(
    "transpose",
    "The sectors and wavefronts of one warp as it transposes a matrix, directly or through a shared tile.",
    Inputs,
    Report,
    draw
);

/// The warp that is followed, and the last of its instructions to have run.
struct View<'a> {
    inputs: &'a Inputs<'a>,
    kernel: Transpose,
    warp: Warp,
    step: usize,
}

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let method = match inputs.method.get() {
        Variant::Naive => Method::Naive,
        Variant::Tiled => Method::Tiled { pad: 0 },
        Variant::Padded => Method::Tiled { pad: inputs.pad.get() },
        Variant::Swizzled => Method::Swizzled,
    };
    let kernel = Transpose { n: inputs.n.get(), width: inputs.width.get(), method };
    let last = kernel.tiles() - 1;
    let warp =
        Warp { block_x: inputs.block_x.up_to(last), block_y: inputs.block_y.up_to(last), row: inputs.warp.get() };
    View { inputs, kernel, warp, step: inputs.step.up_to(3) as usize }.draw(canvas);

    let [read_sectors, store_wavefronts, load_wavefronts, write_sectors] =
        Stage::ALL.map(|stage| kernel.cost(warp, stage).actual);
    let [read, fill, drain, write] = Stage::ALL.map(|stage| kernel.total(stage));
    let (sectors, wavefronts) = (read.actual + write.actual, fill.actual + drain.actual);
    let description = format!(
        "Warp {} reads {}, spends {} in shared memory and writes {}.",
        warp.row,
        count(read_sectors.into(), "sector"),
        count((store_wavefronts + load_wavefronts).into(), "wavefront"),
        count(write_sectors.into(), "sector")
    );
    Ok(Report {
        read_sectors,
        store_wavefronts,
        load_wavefronts,
        write_sectors,
        total_sectors: sectors,
        total_wavefronts: wavefronts,
        conflicts: wavefronts - fill.ideal - drain.ideal,
        efficiency: f64::from(2 * kernel.n * kernel.n * kernel.width) / f64::from(sectors * SECTOR_BYTES as u32),
        pitch: kernel.pitch(),
        shared_bytes: kernel.shared_bytes(),
        description,
    })
}

impl View<'_> {
    /// The arrays in the order that the data takes, and the cost of each instruction under them.
    fn draw(&self, canvas: &mut Canvas) {
        let direct = self.kernel.method == Method::Naive;
        let side = canvas.pick(if direct { 230.0 } else { 192.0 }, 156.0);
        let input = Rect::new(2.0, 22.0, side, side);
        let output = Rect { x: canvas.width() - side - 2.0, ..input };
        let tile_width = 6.0 * f64::from(self.kernel.pitch());
        let tile = Rect::new(
            (canvas.width() - tile_width) / 2.0,
            canvas.pick(input.y, input.bottom() + 34.0),
            tile_width,
            192.0,
        );
        let [read, written] =
            [(input, Stage::Read), (output, Stage::Write)].map(|(frame, stage)| self.matrix(canvas, frame, stage));
        self.elements(canvas, &read, Stage::Read);
        let y = input.mid_y();
        if direct {
            canvas.arrow(input.right() + 5.0, y, output.x - 5.0, y, Tone::Muted).bold();
            canvas.note(tile.mid_x(), y - 13.0, canvas.pick("through one register per lane", "")).middle();
        } else if canvas.is_wide() {
            canvas.arrow(input.right() + 12.0, y, tile.x - 12.0, y, Tone::Muted).bold();
            canvas.arrow(tile.right() + 12.0, y, output.x - 12.0, y, Tone::Muted).bold();
        } else {
            canvas.arrow(24.0, input.bottom() + 10.0, tile.x - 10.0, tile.y + 40.0, Tone::Muted).bold();
            canvas
                .arrow(tile.right() + 10.0, tile.y + 40.0, canvas.width() - 24.0, input.bottom() + 10.0, Tone::Muted)
                .bold();
        }
        let top = if direct { input.bottom() + 20.0 } else { self.tile(canvas, tile) };
        // These travel from the tile, so they lie above it.
        self.elements(canvas, &written, Stage::Write);
        let (rows, columns) = if direct { canvas.pick((1, 3), (1, 2)) } else { canvas.pick((1, 4), (2, 2)) };
        let panels =
            Grid::new(Rect::new(1.0, top, canvas.width() - 2.0, 124.0 * rows as f64 - 20.0), rows, columns, 20.0);
        for (at, stage) in Stage::ALL.into_iter().enumerate().filter(|(_, stage)| !(direct && stage.is_shared())) {
            self.cost(canvas, panels.nth(at.min(rows * columns - 1)), stage);
        }
        canvas.height = panels.frame.bottom();
    }

    /// Marks the element of each lane, amber if there is more waste than the one sector that misalignment costs.
    fn elements(&self, canvas: &mut Canvas, grid: &Grid, stage: Stage) {
        let cost = self.kernel.cost(self.warp, stage);
        let tone = if cost.actual > cost.ideal + u32::from(!stage.is_shared()) { Tone::Warning } else { Tone::Primary };
        if stage as usize <= self.step {
            canvas.secretly_if(stage as usize > Stage::Fill as usize, |canvas| {
                self.mark(canvas, grid, stage, stage, tone)
            });
        }
        // What a later instruction will move from here waits here unseen, so that it is seen to travel.
        let onward = match stage {
            Stage::Read if self.kernel.method == Method::Naive => Some(Stage::Write),
            Stage::Read => Some(Stage::Fill),
            Stage::Drain => Some(Stage::Write),
            Stage::Fill | Stage::Write => None,
        };
        if let Some(onward) = onward.filter(|&onward| onward as usize > self.step) {
            self.mark(canvas, grid, stage, onward, Tone::Clear);
        }
    }

    /// Draws the shapes that stand for the elements of `stage`, where the lanes are in the stage `at`.
    fn mark(&self, canvas: &mut Canvas, grid: &Grid, at: Stage, stage: Stage, tone: Tone) {
        let cells = (0..TILE).filter_map(|lane| {
            let (row, column) = self.kernel.place(self.warp, at, lane)?;
            let cell = grid.cell(row as usize, column as usize);
            let cell = if at.is_shared() {
                Rect { w: 5.0, h: 5.0, ..cell }
            } else {
                cell.inset((cell.w / 2.0 - 1.6).min(-0.1))
            };
            Some((lane as usize, cell))
        });
        if !stage.is_shared() {
            // In a matrix the elements are too small to point at singly.
            let mut cells = cells.peekable();
            if cells.peek().is_some() {
                cells.fold(canvas.batch(tone), |run, (_, cell)| run.and(cell)).key("run", stage as usize);
            }
            return;
        }
        for (lane, cell) in cells {
            let element = canvas.rect(cell, tone).key("element", stage as usize * SIDE + lane);
            if at == stage {
                element.group(lane).tip(&format!("Lane {lane}"));
            }
        }
    }

    /// The input or the output, under the tiles that cover it. Gives the grid of its elements.
    fn matrix(&self, canvas: &mut Canvas, frame: Rect, stage: Stage) -> Grid {
        let (n, tiles, reads) = (self.kernel.n as usize, self.kernel.tiles() as usize, stage == Stage::Read);
        let grid = Grid::new(frame, tiles * SIDE, tiles * SIDE, 0.0);
        canvas.text(frame.x, frame.y - 13.0, if reads { "Input" } else { "Output" }).bold();
        canvas.note(frame.right(), frame.y - 13.0, &format!("{n} × {n}")).end();
        canvas.rect(grid.span(0, 0, n, n), Tone::Faint);
        for block in 0..tiles * tiles {
            let (x, y) = (block % tiles, block / tiles);
            let (row, column) = if reads { (y * SIDE, x * SIDE) } else { (x * SIDE, y * SIDE) };
            if (x, y) == (self.warp.block_x as usize, self.warp.block_y as usize) {
                let own = grid.span(row, column, SIDE.min(n - row), SIDE.min(n - column));
                canvas.rect(own, Tone::PrimarySoft).key("block", stage as usize);
            }
            let tile = grid.span(row, column, SIDE, SIDE);
            canvas.rect(tile, Tone::Idle).hollow();
            canvas.rect(tile, Tone::Clear).picks(self.inputs.block_x, x).picks(self.inputs.block_y, y);
        }
        grid
    }

    /// The tile as it is declared, with a dot on every element of one bank. Gives the `y` below it.
    fn tile(&self, canvas: &mut Canvas, frame: Rect) -> f64 {
        let (pitch, width) = (self.kernel.pitch() as usize, u64::from(self.kernel.width));
        let grid = Grid::new(frame, SIDE, pitch, 0.0);
        let data = grid.span(0, 0, SIDE, SIDE);
        canvas.text(frame.x, frame.y - 13.0, "Shared").bold();
        canvas.text(frame.right(), frame.y - 13.0, &format!("tile[32][{pitch}]")).end().mono();
        let rows = Scale::linear(0.0, (TILE - 1).into()).over(grid.cell(0, 0).mid_y(), grid.cell(SIDE - 1, 0).mid_y());
        canvas.rect(data, Tone::Faint).drags(self.inputs.warp, Axis::Y, &rows);
        if pitch > SIDE {
            canvas.rect(grid.span(0, SIDE, SIDE, pitch - SIDE), Tone::Hatched).tip("Padding: never read or written");
        }
        self.elements(canvas, &grid, Stage::Fill);
        self.elements(canvas, &grid, Stage::Drain);
        let marked = bank(u64::from(self.warp.row) * width / WORD_BYTES);
        let dots = canvas.batch(Tone::Ink).secret();
        for element in (0..SIDE * pitch).filter(|&element| bank(element as u64 * width / WORD_BYTES) == marked) {
            let cell = grid.nth(element);
            dots.and(Rect::new(cell.x + 1.0, cell.y + 1.0, 3.0, 3.0));
        }
        canvas.bracket(data.x, data.right(), frame.bottom() + 7.0, &format!("width 32; dots mark bank {marked}"));
        canvas.bracket(frame.x, frame.right(), frame.bottom() + 30.0, &format!("pitch {pitch}"));
        frame.bottom() + 62.0
    }

    /// What one instruction costs: its sectors side by side, or its words piled on their banks.
    fn cost(&self, canvas: &mut Canvas, frame: Rect, stage: Stage) {
        let (access, cost) = (self.kernel.access(self.warp, stage), self.kernel.cost(self.warp, stage));
        let title = match stage {
            Stage::Read => "Read a row",
            Stage::Fill => "Store it in the tile",
            Stage::Drain => "Load a column",
            Stage::Write if self.kernel.method == Method::Naive => "Write it as a column",
            Stage::Write => "Write it as a row",
        };
        canvas.text(frame.x, frame.y + 6.0, title).bold();
        let area = Rect::new(frame.x, frame.y + 18.0, frame.w, 64.0);
        let grid = if stage.is_shared() {
            Grid::new(Rect { w: 159.0, ..area }, 1, BANKS, 1.0)
        } else {
            Grid::new(area, 4, 8, 2.5)
        };
        canvas.cells(&grid, Tone::Faint, 0..BANKS);
        if stage as usize > self.step {
            return;
        }
        canvas.secretly_if(stage as usize > Stage::Fill as usize, |canvas| {
            if stage.is_shared() {
                draw_piles(
                    canvas,
                    &access,
                    stage,
                    Grid::new(grid.frame, (cost.actual as usize).max(8), grid.columns, grid.gap),
                );
            } else {
                draw_sectors(canvas, &access, grid);
            }
            let total = count(cost.actual.into(), if stage.is_shared() { "wavefront" } else { "sector" });
            let tone = if cost.actual > cost.ideal { Tone::Warning } else { Tone::Primary };
            canvas.text(frame.x, area.bottom() + 12.0, &total).tone(tone).bold();
        });
        canvas.note(frame.right(), area.bottom() + 12.0, if stage.is_shared() { "by bank" } else { "" }).end();
    }
}

fn draw_piles(canvas: &mut Canvas, access: &WarpAccess, stage: Stage, grid: Grid) {
    let (turns, banks) = (access.schedule(), access.width.div_ceil(WORD_BYTES as u32) as usize);
    for (lane, at) in access.lanes() {
        let (turn, bank) = (turns[lane].unwrap_or(0), bank(at / WORD_BYTES));
        let first = turns[lane / access.group_lanes() * access.group_lanes()] == Some(turn);
        let tone = if first { Tone::Primary } else { Tone::Warning };
        canvas
            .rect(grid.span(turn as usize, bank, 1, banks), tone)
            .group(lane)
            .key("word", stage as usize * SIDE + lane);
    }
}

fn draw_sectors(canvas: &mut Canvas, access: &WarpAccess, grid: Grid) {
    for (place, sector) in access.units(SECTOR_BYTES).into_iter().enumerate() {
        let (cell, users) = (grid.nth(place), lanes::mask_of(access, &|_, at| at / SECTOR_BYTES == sector));
        let share = f64::from(users.count_ones() * access.width) / SECTOR_BYTES as f64;
        canvas.rect(cell, Tone::Hatched).groups(users);
        canvas.rect(Rect { w: cell.w * share, ..cell }.inset(-0.35), Tone::Primary).groups(users);
    }
}
