//! One tile of C sweeps along K: what it loads, how often that is reused, and the speed that this allows.

use crate::pictures::roof;
use warpbook_kit::{Canvas, Choices, Grid, Output, Parameter, Rect, Refusal, Step, Tone, Widget};
use warpbook_kit::{choices, parameters, readouts, widget};
use warpbook_model::hardware::gpu::Gpu;
use warpbook_model::hardware::gpu::Precision;
use warpbook_model::hardware::roofline::Roof;
use warpbook_model::kernels::matmul::{ELEMENT_BYTES, Matmul};
use warpbook_model::notation::text::{count, number, prefixed};

/// The side of a matrix in the drawing.
const SIDE: f64 = 150.0;
/// The most places along a side of C that can be clicked.
const TARGETS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
enum View {
    Block,
    Roofline,
}

const VIEWS: Choices<View> = choices![View::Block => "block": "The block", View::Roofline => "roofline": "Roofline"];

/// What holds the kernel to its speed.
#[derive(Clone, Copy, PartialEq)]
enum Bound {
    Dram,
    Shared,
    Arithmetic,
    CannotLaunch,
}

const BOUNDS: Choices<Bound> = choices![
    Bound::Dram => "DRAM",
    Bound::Shared => "shared memory",
    Bound::Arithmetic => "arithmetic",
    Bound::CannotLaunch => "cannot launch",
];

parameters! {
    struct Inputs {
        tile: u64 = Parameter::choice("Block tile", choices![1: "None", 8, 16, 32, 64, 128, 256], "32")
            .help("The side of a block's tile of C. 1 is the naive kernel."),
        thread: u64 = Parameter::choice("Thread tile", choices![1, 2, 4, 8, 16], "1")
            .help("The side of each thread's tile of C, cut to the block's."),
        depth: u64 = Parameter::choice("Step along K", choices![8, 16, 32, 64, 128], "32")
            .help("How much of K a block stages at a time. The naive kernel takes 1."),
        n: u64 = Parameter::choice("Matrix side", choices![256, 512, 1024, 2048, 4096, 8192], "256")
            .help("The side of A, B and C."),
        row: u64 = Parameter::int("Row", 0, 8191, "96").help("A row of C in the tile to follow."),
        column: u64 = Parameter::int("Column", 0, 8191, "160").help("A column of C in the tile to follow."),
        view: View = Parameter::choice("Beside it", VIEWS, "block").help("What is drawn beside the matrices."),
        gpu: &'static Gpu = Parameter::gpu(),
        step: Step = Parameter::step("Step", 4.0),
    }
}

readouts! {
    struct Report {
        megabytes: f64 = Output::number("Loaded in all").unit("MB"),
        reuse: u64 = Output::number("Uses per load"),
        intensity: f64 = Output::number("Intensity").unit("FLOP/B"),
        shared_bytes: u64 = Output::number("Shared memory").unit("B"),
        attainable: f64 = Output::number("At most").unit("TFLOP/s"),
        bound: Bound = Output::choice("Limited by", BOUNDS),
        threads: u64 = Output::number("Threads").quiet(),
        registers: u64 = Output::number("Data registers").unit("a thread").quiet(),
        memory_roof: f64 = Output::number("DRAM allows").unit("TFLOP/s").quiet(),
        shared_roof: f64 = Output::number("Shared memory allows").unit("TFLOP/s").quiet(),
    }
}

pub(super) static WIDGET: Widget = widget!(
    "matmul",
    "The traffic of an FP32 matrix multiplication with block tiles and register tiles, and its place on the roofline.",
    Inputs,
    Report,
    draw
);

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let [n, tile, depth, thread] = [inputs.n, inputs.tile, inputs.depth, inputs.thread].map(|input| input.get());
    let kernel = if tile == 1 { Matmul::naive(n) } else { Matmul { n, tile, depth, thread: thread.min(tile) } };
    let (gpu, intensity) = (inputs.gpu.get(), kernel.intensity());
    let roof = Roof::new(gpu, Precision::Fp32).map_err(|reason| inputs.gpu.refuse(reason))?;
    // A kernel that uses no shared memory is allowed the peak by it.
    let (memory_roof, shared_roof) =
        (roof.attainable(intensity), kernel.shared_roof(gpu).unwrap_or(roof.peak).min(roof.peak));
    let shortage = kernel.shortage(gpu);
    let (attainable, bound) = match shortage {
        Some(_) => (0.0, Bound::CannotLaunch),
        // The table's peak is rounded, so a roof that is level with it may be a hair below.
        None if shared_roof < 0.99 * memory_roof => (shared_roof, Bound::Shared),
        None => (memory_roof, if roof.memory_bound(intensity) { Bound::Dram } else { Bound::Arithmetic }),
    };

    let [row, column] = [inputs.row, inputs.column].map(|input| (input.up_to(n - 1) / tile * tile) as usize);
    let done = inputs.step.up_to(kernel.steps() as u32);
    draw_matrices(canvas, inputs, &kernel, row, column, done as usize);
    draw_tally(canvas, &kernel, done);
    let side = canvas.pick(Rect::new(372.0, 0.0, 346.0, 346.0), Rect::new(1.0, 364.0, 338.0, 346.0));
    canvas.height = side.bottom();
    if inputs.view.is(View::Roofline) {
        draw_roofline(canvas, side, &roof, &kernel, attainable, bound);
    } else {
        draw_block(canvas, side, &kernel, done);
    }
    if let Some(resource) = shortage {
        let excess = if resource.ends_with('s') { "many" } else { "much" };
        canvas
            .text(side.right(), side.y + 9.0, &format!("Cannot launch: too {excess} {resource}"))
            .end()
            .tone(Tone::Warning)
            .bold();
    }

    let description = format!(
        "With a tile of {tile}, each element loaded is used {}, for {} FLOP per byte and at most {} TFLOP/s ({}).",
        count(kernel.reuse() as f64, "time"),
        number(intensity),
        number(attainable),
        BOUNDS.word(bound)
    );
    Ok(Report {
        megabytes: kernel.bytes_loaded() as f64 / 1e6,
        reuse: kernel.reuse(),
        intensity,
        shared_bytes: kernel.shared_bytes(),
        attainable,
        bound,
        threads: kernel.threads(),
        registers: kernel.registers(),
        memory_roof,
        shared_roof,
        description,
    })
}

/// A rectangle that stays visible however thin it is.
fn visible(rect: Rect) -> Rect {
    let (w, h) = (rect.w.max(2.5), rect.h.max(2.5));
    Rect::new(rect.mid_x() - w / 2.0, rect.mid_y() - h / 2.0, w, h)
}

/// A left of C and B above it, so that a tile lines up with the bands that it is made from.
fn draw_matrices(canvas: &mut Canvas, inputs: &Inputs, kernel: &Matmul, row: usize, column: usize, done: usize) {
    let (n, tile, depth) = (kernel.n as usize, kernel.tile as usize, kernel.depth as usize);
    let [a, b, c] = [(2.0, 194.0), (186.0, 20.0), (186.0, 194.0)].map(|(x, y)| {
        let frame = Rect::new(x, y, SIDE, SIDE);
        canvas.rect(frame, Tone::Faint);
        Grid::new(frame, n, n, 0.0)
    });
    let swept = done * depth;
    for (tone, start, length) in [
        (Tone::Idle, 0, n),
        (Tone::PrimarySoft, 0, swept),
        (Tone::Primary, swept.saturating_sub(depth), depth.min(swept)),
    ] {
        if length > 0 {
            canvas
                .batch(tone)
                .and(visible(a.span(row, start, tile, length)))
                .and(visible(b.span(start, column, length, tile)));
        }
    }
    if tile > 1 && swept < n {
        // The next step's tiles wait here unseen, so that they slide from here into the block's shared memory.
        canvas.rect(visible(a.span(row, swept, tile, depth)), Tone::Clear).key("a", done + 1);
        canvas.rect(visible(b.span(swept, column, depth, tile)), Tone::Clear).key("b", done + 1);
    }
    let (sums, share) = (visible(c.span(row, column, tile, tile)), swept as f64 / n as f64);
    canvas.rect(sums, Tone::Idle);
    // Every sum of the tile grows at once, so each part of it fills alike.
    let parts = (sums.w / 6.0).clamp(1.0, 8.0) as usize;
    let (gauges, filled) = (Grid::new(sums, parts, parts, 1.0), canvas.batch(Tone::Primary));
    for part in 0..parts * parts {
        let gauge = gauges.nth(part);
        filled.and(Rect { y: gauge.bottom() - gauge.h * share, h: gauge.h * share, ..gauge });
    }
    let targets = (n / tile).min(TARGETS);
    if n / tile <= 2 * TARGETS {
        let seams = canvas.batch(Tone::Rule);
        for line in (tile..n).step_by(tile) {
            seams.and(Rect { w: 0.8, ..c.span(0, line, n, 1) }).and(Rect { h: 0.8, ..c.span(line, 0, 1, n) });
            seams.and(Rect { h: 0.8, ..a.span(line, 0, 1, n) }).and(Rect { w: 0.8, ..b.span(0, line, n, 1) });
        }
    }
    canvas.line(a.frame.right(), sums.mid_y(), sums.x, sums.mid_y(), Tone::Primary).dashed();
    canvas.line(sums.mid_x(), b.frame.bottom(), sums.mid_x(), sums.y, Tone::Primary).dashed();
    canvas.rect(sums, Tone::Ink).hollow();
    if tile == 1 {
        // A single element is too small to find without a dot.
        for cell in [a.cell(row, swept.max(1) - 1), b.cell(swept.max(1) - 1, column), sums] {
            canvas.dot(cell.mid_x(), cell.mid_y(), 3.0, Tone::Primary);
        }
    }
    for (matrix, name) in [(a, "A"), (b, "B"), (c, "C = A × B")] {
        canvas.text(matrix.frame.x, matrix.frame.y - 11.0, name).bold().halo();
    }
    canvas.note(a.frame.right(), a.frame.y - 11.0, "K →").end();
    canvas.note(b.frame.right(), b.frame.y - 11.0, "K ↓").end();
    for target in 0..targets * targets {
        let (size, y, x) = (n / targets, target / targets, target % targets);
        canvas
            .rect(c.span(y * size, x * size, size, size), Tone::Clear)
            .picks(inputs.row, y * size)
            .picks(inputs.column, x * size);
    }
}

/// What the tile has cost and gained so far, in the corner between A and B.
fn draw_tally(canvas: &mut Canvas, kernel: &Matmul, done: u32) {
    let (swept, n) = (f64::from(done) * kernel.depth as f64, kernel.n as f64);
    canvas.text(2.0, 9.0, &format!("Step {} of {}", number(done.into()), number(kernel.steps() as f64))).bold();
    canvas.note(2.0, 134.0, &format!("Sums: {} of {} terms", number(swept), number(n)));
    canvas.meter(Rect::new(2.0, 145.0, SIDE, 8.0), swept / n, Tone::Primary);
    let so_far = [
        ("Loaded for this tile", kernel.step_bytes(), "B", 36.0),
        ("Work done on it", kernel.step_flops(), "FLOP", 85.0),
    ];
    for (label, each, unit, y) in so_far {
        canvas.note(2.0, y, label);
        canvas.text(2.0, y + 20.0, &prefixed(each as f64 * f64::from(done), unit)).large().bold().secret();
        canvas.veil(Rect::new(2.0, y + 10.0, 60.0, 22.0), "?");
    }
}

/// The same product at two smaller scales: a block's step, and one thread's part in one `k` of it.
fn draw_block(canvas: &mut Canvas, frame: Rect, kernel: &Matmul, done: u32) {
    let Matmul { tile, depth, thread, .. } = *kernel;
    let (threads, fed) = ((tile / thread) as usize, if done == 0 { Tone::Idle } else { Tone::Primary });
    let thick = (128.0 * depth as f64 / tile as f64).clamp(6.0, 28.0);
    let sums = Grid::new(Rect::new(frame.x + 32.0, frame.y + 52.0, 128.0, 128.0), threads, threads, 1.0);
    let (text, width) = (frame.x + 176.0, frame.w - 176.0);
    canvas.text(frame.x, frame.y + 9.0, "One block").bold();
    if tile == 1 {
        draw_unshared(canvas, Grid::new(Rect::new(frame.x, frame.y + 30.0, 160.0, 150.0), 4, 4, 4.0), fed);
        let story = "Nothing is shared. For each k, these 16 threads load 32 floats. Only 8 are different; the hatched ones are repeats.";
        canvas.paragraph(text, frame.y + 58.0, width, Tone::Ink, story);
    } else {
        let a = Rect { x: sums.frame.x - 4.0 - thick, w: thick, ..sums.frame };
        let b = Rect { y: sums.frame.y - 4.0 - thick, h: thick, ..sums.frame };
        // Each tile has a place, which is seen empty while the tile is on its way.
        canvas.cell(a, Tone::Idle, "");
        canvas.cell(b, Tone::Idle, "");
        canvas.cell(a, fed, "A").key("a", done as usize);
        canvas.cell(b, fed, "B").key("b", done as usize);
        canvas.rect(sums.frame, Tone::PrimarySoft);
        let seams = canvas.batch(Tone::Panel);
        for line in (1..threads).filter(|_| threads <= 32) {
            seams.and(Rect { x: sums.cell(0, line).x - 0.8, w: 0.8, ..sums.frame }).and(Rect {
                y: sums.cell(line, 0).y - 0.8,
                h: 0.8,
                ..sums.frame
            });
        }
        canvas.rect(visible(sums.cell(threads - 1, threads / 2)), Tone::Ink);
        canvas.arrow(
            sums.cell(0, threads / 2).mid_x(),
            sums.frame.bottom() + 2.0,
            sums.frame.mid_x() + 8.0,
            frame.y + 220.0,
            Tone::Ink,
        );
        let story = format!(
            "A step brings {} floats into shared memory, and {} make {} multiply-adds from them.",
            number((kernel.step_bytes() / ELEMENT_BYTES) as f64),
            count(kernel.threads() as f64, "thread"),
            number((kernel.step_flops() / 2) as f64)
        );
        canvas.secretly(|canvas| canvas.paragraph(text, frame.y + 58.0, width, Tone::Ink, &story));
    }

    let cells = thread as usize + 1;
    let size = (cells as f64 * 26.0).min(118.0);
    let registers = Grid::new(Rect::new(frame.x + 96.0 - size / 2.0, frame.y + 226.0, size, size), cells, cells, 2.0);
    canvas.text(frame.x, frame.y + 212.0, "One thread").bold();
    for cell in 1..cells * cells {
        let (tone, label) = if cell < cells {
            (fed, "b")
        } else if cell % cells == 0 {
            (fed, "a")
        } else {
            (Tone::PrimarySoft, "")
        };
        canvas.cell(registers.nth(cell), tone, label);
    }
    let (source, work) = (if tile == 1 { "global" } else { "shared" }, count((thread * thread) as f64, "multiply-add"));
    canvas.paragraph(
        text,
        frame.y + 234.0,
        width,
        Tone::Ink,
        &format!("For each k it loads {} floats from {source} memory, and makes {work} in registers.", 2 * thread),
    );
}

/// Neighbouring threads of the naive kernel, each with its own copy of an element of A and one of B.
fn draw_unshared(canvas: &mut Canvas, threads: Grid, fed: Tone) {
    for thread in 0..threads.rows * threads.columns {
        let loads = Grid::new(threads.nth(thread).inset(3.0), 1, 2, 2.0);
        canvas.cell(threads.nth(thread), Tone::Faint, "");
        for (at, name, first) in [(0, "a", thread % threads.columns == 0), (1, "b", thread < threads.columns)] {
            canvas.cell(loads.nth(at), if first { fed } else { Tone::Hatched }, name);
        }
    }
}

fn draw_roofline(canvas: &mut Canvas, frame: Rect, roof: &Roof, kernel: &Matmul, attainable: f64, bound: Bound) {
    let area = Rect::new(frame.x + 44.0, frame.y + 26.0, frame.w - 54.0, frame.h - 68.0);
    let chart = roof::draw(canvas, area, roof);
    let (from, to) =
        (roof::spot(&chart, roof, Matmul::naive(kernel.n).intensity()), roof::spot(&chart, roof, kernel.intensity()));
    canvas.dot(from.0, from.1, 4.0, Tone::Muted);
    canvas.secretly(|canvas| {
        if attainable > 0.0 {
            let (y, starved) = (chart.y.at(attainable), bound == Bound::Shared);
            if starved {
                canvas.line(to.0, to.1, to.0, y, Tone::Muted);
                canvas.dot(to.0, to.1, 4.0, Tone::Muted).hollow();
                canvas.line(to.0, y, area.right(), y, Tone::Warning).dashed();
                canvas.dot(to.0, y, 5.5, Tone::Warning).key("kernel", 0);
                canvas.text(area.right(), y + 13.0, "shared memory's limit").end().tone(Tone::Warning).halo();
            } else {
                roof::place(canvas, &chart, roof, kernel.intensity(), 0);
            }
        }
    });
    canvas.label_near(from.0, from.1, "naive", area).map(|label| label.tone(Tone::Muted));
}
