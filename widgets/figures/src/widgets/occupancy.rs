//! How many blocks fit on an SM: its warp slots, a meter for each resource, and the staircases.

use warpbook_kit::{Axis, Canvas, Chart, Choices, Grid, Input, Output, Parameter, Rect, Refusal, Scale, Tone, Widget};
use warpbook_kit::{choices, parameters, readouts, widget};
use warpbook_model::hardware::gpu::{Gpu, MAX_REGISTERS_PER_THREAD, MAX_THREADS_PER_BLOCK};
use warpbook_model::hardware::occupancy::{Block, Occupancy, Resource};
use warpbook_model::hardware::sm::register_warps;
use warpbook_model::notation::text::{count, number, percent};

/// The sliders against which occupancy is plotted.
#[derive(Clone, Copy, PartialEq)]
enum Stairs {
    None,
    Threads,
    Registers,
    Shared,
    All,
}

const STAIRS: Choices<Stairs> = choices![
    Stairs::None => "none": "None",
    Stairs::Threads => "threads": "Threads",
    Stairs::Registers => "registers": "Registers",
    Stairs::Shared => "shared": "Shared",
    Stairs::All => "all": "All",
];

parameters! {
    struct Inputs {
        gpu: &'static Gpu = Parameter::gpu(),
        threads: u32 = Parameter::int("Threads per block", 1, 4096, "256")
            .slider(1024.0, 32.0)
            .slider_from(32.0)
            .help("The size of a block. More than 1,024 cannot launch."),
        registers: u32 = Parameter::int("Registers per thread", 0, 1024, "32")
            .slider(255.0, 1.0)
            .slider_from(16.0)
            .help("As the compiler reports them. More than 255 cannot launch."),
        shared: u32 = Parameter::int("Shared memory", 0, 1 << 24, "0")
            .slider(233_472.0, 1024.0)
            .unit("B")
            .help("For each block: static and dynamic together, without the system's reserve."),
        stairs: Stairs = Parameter::choice("Staircase", STAIRS, "all")
            .help("The sliders against which occupancy is plotted."),
    }
}

readouts! {
    struct Report {
        blocks: u32 = Output::number("Blocks"),
        warps: u32 = Output::number("Warps"),
        occupancy: f64 = Output::number("Occupancy").share(),
        limit: &'static str = Output::text("Limited by").words("warps|blocks|registers|shared"),
    }
}

pub(super) static WIDGET: Widget = widget!(
    "occupancy",
    "How many blocks of a kernel fit on one SM, by NVIDIA's rules, and which resource runs out first.",
    Inputs,
    Report,
    draw
);

/// The staircase of each slider, and the title of its axis.
const SLIDERS: [(Stairs, &str); 3] = [
    (Stairs::Threads, "Threads per block"),
    (Stairs::Registers, "Registers per thread"),
    (Stairs::Shared, "Shared KB per block"),
];
const METER_PITCH: f64 = 40.0;

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let sliders = [inputs.threads, inputs.registers, inputs.shared];
    let (gpu, asked) = (inputs.gpu.get(), sliders.map(|slider| slider.get()));
    let (fit, verdict) = draw_sm(canvas, gpu, asked);

    let (all, below) = (inputs.stairs.is(Stairs::All), canvas.height);
    for slider in (0..3).filter(|&slider| all || inputs.stairs.is(SLIDERS[slider].0)) {
        let (x, y, width) = if all && canvas.is_wide() {
            (242.0 * slider as f64, below, 236.0)
        } else {
            (0.0, canvas.height, canvas.width())
        };
        let frame = Rect::new(x + 44.0, y + 34.0, width - 52.0, canvas.pick(124.0, 72.0));
        staircase(canvas, frame, gpu, asked, slider, sliders[slider]);
        canvas.height = frame.bottom() + 40.0;
    }

    Ok(Report {
        blocks: fit.blocks,
        warps: fit.warps,
        occupancy: fit.fraction,
        limit: fit.limit.id(),
        description: verdict,
    })
}

/// The warp slots and the meters, for a block's threads, registers and shared bytes. Gives what fits, and that in words.
pub(crate) fn draw_sm(canvas: &mut Canvas, gpu: &Gpu, asked: [u32; 3]) -> (Occupancy, String) {
    let fit = fit(gpu, asked);
    let verdict = verdict(gpu, asked, &fit);

    canvas.heading(&format!("One SM's {} warp slots", gpu.max_warps));
    slots(canvas, gpu, &fit);
    let (left, top) = canvas.pick((252.0, 0.0), (1.0, 114.0));
    for (row, resource) in Resource::ALL.into_iter().enumerate() {
        let track = Rect::new(left, top + 18.0 + METER_PITCH * row as f64, canvas.width() - 1.0 - left, 14.0);
        meter(canvas, track, &fit, resource, asked[1]);
    }
    let legend = [(Tone::Primary, "in use"), (Tone::Warning, "ran out"), (Tone::Hatched, "rounding, reserve")];
    let y = canvas.legend(top + 4.0 * METER_PITCH + 10.0, &legend) + 4.0;
    canvas.secretly(|canvas| {
        canvas.paragraph(
            1.0,
            y,
            canvas.width() - 2.0,
            if fit.blocks == 0 { Tone::Warning } else { Tone::Ink },
            &verdict,
        )
    });
    canvas.height = y + canvas.pick(10.0, 42.0);
    (fit, verdict)
}

fn fit(gpu: &Gpu, [threads, registers, shared_bytes]: [u32; 3]) -> Occupancy {
    Occupancy::new(gpu, Block { threads, registers, shared_bytes })
}

/// What fits and why no more does, or why nothing can launch.
fn verdict(gpu: &Gpu, [_, registers, _]: [u32; 3], fit: &Occupancy) -> String {
    let warps = count(fit.block_warps.into(), "warp");
    if fit.blocks > 0 {
        let mut limit = String::new();
        for resource in Resource::ALL.into_iter().filter(|&resource| fit.ran_out(resource)) {
            limit += if limit.is_empty() { "" } else { " and " };
            limit += ["warp slots", "block slots", "registers", "shared memory"][resource as usize];
        }
        let (blocks, share) = (count(fit.blocks.into(), "block"), percent(fit.fraction));
        return format!("With {blocks} of {warps}, {share} of the slots are full. Another needs more {limit}.");
    }
    let (most, what) = match fit.limit {
        Resource::Shared => (gpu.shared_per_block_bytes(), "bytes of shared memory in a block"),
        Resource::Registers if registers > MAX_REGISTERS_PER_THREAD => {
            (MAX_REGISTERS_PER_THREAD, "registers in a thread")
        }
        Resource::Registers => (register_warps(registers), "warps with this many registers"),
        Resource::Warps | Resource::Blocks => (MAX_THREADS_PER_BLOCK, "threads in a block"),
    };
    format!("This block of {warps} cannot launch: the {} allows at most {} {what}.", gpu.name, number(most.into()))
}

/// The warp slots, each numbered with the block that fills it.
fn slots(canvas: &mut Canvas, gpu: &Gpu, fit: &Occupancy) {
    let grid = canvas.pick(
        Grid::new(Rect::new(1.0, 20.0, 224.0, 132.0), 8, 8, 2.0),
        Grid::new(Rect::new(1.0, 20.0, 338.0, 80.0), 4, 16, 2.0),
    );
    let empty = canvas.batch(Tone::Faint);
    for slot in 0..gpu.max_warps {
        empty.and(grid.nth(slot as usize).inset(0.5));
    }
    canvas.secretly(|canvas| {
        for warp in 0..fit.warps {
            let block = warp / fit.block_warps;
            let tone = if block.is_multiple_of(2) { Tone::Primary } else { Tone::PrimarySoft };

            canvas.cell(grid.nth(warp as usize), tone, &block.to_string());
        }
    });
}

/// One resource: a segment for each resident block, and the outline of the next.
fn meter(canvas: &mut Canvas, track: Rect, fit: &Occupancy, resource: Resource, registers: u32) {
    let (demand, ran_out) = (fit.demand(resource), fit.ran_out(resource));
    let (capacity, asked, taken) = (demand.capacity as f64, demand.asked as f64, demand.taken as f64);
    let scale = Scale::linear(0.0, capacity).over(track.x, track.right());
    let span =
        |from: f64, length: f64| Rect { x: scale.at(from), w: scale.at(from + length) - scale.at(from), ..track };
    let name = ["Warp slots", "Block slots", "Registers", "Shared bytes"][resource as usize];
    let y = track.y - 10.0;
    canvas.text(track.x, y, name).bold();
    canvas.cell(track, Tone::Faint, "");

    canvas.secretly(|canvas| {
        let each = format!("{} of {}", number(taken), number(capacity));
        canvas.note(track.x + 86.0, y, &(each + canvas.pick(" for each block", " each")));
        let room = demand.allows.map_or("no limit".into(), |blocks| format!("room for {blocks}"));
        canvas.text(track.right(), y, &room).end().tone(if ran_out { Tone::Warning } else { Tone::Muted });
        let used = if ran_out { Tone::Warning } else { Tone::Primary };
        for (tone, offset, length) in [(used, 0.0, asked), (Tone::Hatched, asked, taken - asked)] {
            let segments = canvas.batch(tone);
            for block in (0..fit.blocks).filter(|_| length > 0.0) {
                let segment = span(f64::from(block) * taken + offset, length);
                segments.and(Rect { w: segment.w - (segment.w / 4.0).min(1.0), ..segment });
            }
        }
        // What is left in each partition after its last whole warp is of no use to anyone.
        let usable = taken / f64::from(fit.block_warps) * f64::from(register_warps(registers));
        if resource == Resource::Registers && usable < capacity {
            canvas
                .rect(span(usable, capacity), Tone::Hatched)
                .tip("Scraps in the four partitions, each too small for a warp");
        }
        let next = span(f64::from(fit.blocks) * taken, taken);
        if ran_out && next.w > 0.0 {
            canvas.rect(next, Tone::Warning).hollow().dashed();
        }
    });
}

/// Occupancy against one slider, with the other two held where they are.
fn staircase(canvas: &mut Canvas, frame: Rect, gpu: &Gpu, asked: [u32; 3], slider: usize, input: Input<u32>) {
    // Occupancy changes only at multiples of the stride.
    let (most, stride, unit) =
        [(MAX_THREADS_PER_BLOCK, 32, 1.0), (MAX_REGISTERS_PER_THREAD, 1, 1.0), (gpu.shared_kb() * 1024, 128, 1024.0)]
            [slider];
    let chart = Chart::new(frame, Scale::linear(0.0, f64::from(most) / unit), Scale::linear(0.0, 100.0));
    chart.axes(canvas, SLIDERS[slider].1, "Occupancy (%)");
    let point = |x: u32, value: u32| {
        let mut changed = asked;
        changed[slider] = value;
        chart.at(f64::from(x) / unit, 100.0 * fit(gpu, changed).fraction)
    };
    let mut steps = vec![(frame.x, frame.bottom())];
    for from in (0..most).step_by(stride as usize) {
        let ((x, y), (_, level)) = (point(from, from + stride), steps[steps.len() - 1]);
        if y != level {
            steps.extend([(x, level), (x, y)]);
        }
    }
    steps.extend([(frame.right(), steps[steps.len() - 1].1), (frame.right(), frame.bottom())]);
    canvas.secretly(|canvas| {
        canvas.polygon(&steps, Tone::PrimarySoft).faded();
        canvas.polyline(&steps[2.min(steps.len() - 3)..steps.len() - 1], Tone::Primary).bold();
        chart.mark(canvas, (f64::from(asked[slider]) / unit, 100.0 * fit(gpu, asked).fraction), 4.5, Tone::Ink);
    });
    canvas.veil(frame, "How many fit?");
    let values = Scale::linear(0.0, most.into()).over(frame.x, frame.right());
    canvas.rect(frame, Tone::Clear).drags(input, Axis::X, &values);
}
