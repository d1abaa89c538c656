//! A CPU's context switch beside a GPU's warp switch, on one clock.

use warpbook_kit::{Axis, Canvas, Grid, Output, Parameter, Rect, Refusal, Scale, Step, Tone, Widget};
use warpbook_kit::{parameters, readouts, widget};
use warpbook_model::hardware::switch::{Action, Method, Turns};
use warpbook_model::notation::text::count;

parameters! {
    struct Inputs {
        threads: u32 = Parameter::int("Threads", 1, 4, "3").help("Threads on the CPU, and warps on the GPU."),
        registers: u32 = Parameter::int("Registers each", 2, 16, "8")
            .help("Each takes the CPU a cycle to save and a cycle to restore."),
        burst: u32 = Parameter::int("Work per turn", 1, 32, "4")
            .unit("cycles")
            .help("How long each runs before it gives way."),
        step: Step = Parameter::step("Cycle", 4.0).ordinal(),
    }
}

readouts! {
    struct Report {
        cpu_busy: f64 = Output::number("CPU working").share(),
        gpu_busy: f64 = Output::number("GPU working").share(),
        cpu_registers: u32 = Output::number("Registers in the CPU"),
        gpu_registers: u32 = Output::number("Register rows in the GPU"),
        switch_cycles: u32 = Output::number("Context switch").unit("cycles").quiet(),
    }
}

pub(super) static WIDGET: Widget = widget!(
    "switch",
    "A context switch, which saves and restores registers, beside a warp switch, which selects other rows. Its costs are illustrative.",
    Inputs,
    Report,
    draw
);

/// The length of the timeline.
const CYCLES: u32 = 64;
/// The threads' names.
const NAMES: [&str; 4] = ["A", "B", "C", "D"];
/// The height of one thread's registers.
const ROW: f64 = 19.0;
/// The height of a processor with its memory.
const PANEL: f64 = 172.0;

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let (threads, registers, burst) = (inputs.threads.get(), inputs.registers.get(), inputs.burst.get());
    let [cpu, gpu] = [Method::SaveAndRestore, Method::Select].map(|method| Turns { method, threads, registers, burst });
    let now = inputs.step.up_to(CYCLES - 1);

    let [first, second] = if canvas.is_wide() {
        canvas.band(PANEL).columns([1.0; 2], 30.0)
    } else {
        canvas.band(2.0 * PANEL + 4.0).rows([1.0; 2], 4.0)
    };
    processor(canvas, first, &cpu, now);
    processor(canvas, second, &gpu, now);

    let clock = Scale::linear(0.0, CYCLES.into()).over(34.0, canvas.width() - 2.0);
    canvas.gap(6.0);
    let top = canvas.band(72.0).y;
    timeline(canvas, &clock, top, &cpu, now);
    timeline(canvas, &clock, top + 28.0, &gpu, now);
    let cursor = clock.at(f64::from(now + 1));
    canvas.line(cursor, top - 4.0, cursor, top + 56.0, Tone::Ink).bold();
    canvas.axis(&clock, top + 56.0, "");
    canvas.rect(Rect::new(clock.from, top, clock.to - clock.from, 76.0), Tone::Clear).drags(
        inputs.step,
        Axis::X,
        &clock,
    );
    canvas.add_legend(&[(Tone::Primary, "working"), (Tone::Hatched, "moving registers")]);

    let (cycles, done) = (count((now + 1).into(), "cycle"), count(cpu.work_done(now + 1).into(), "instruction"));
    Ok(Report {
        cpu_busy: cpu.efficiency(),
        gpu_busy: gpu.efficiency(),
        cpu_registers: cpu.registers_held(),
        gpu_registers: gpu.registers_held(),
        switch_cycles: cpu.switch_cycles(),
        description: format!("After {cycles} the CPU has run {done}, and the GPU {}.", gpu.work_done(now + 1)),
    })
}

/// Where every thread's registers are in one cycle: on the processor, or out in memory.
fn processor(canvas: &mut Canvas, frame: Rect, turns: &Turns, now: u32) {
    let (current, action) = turns.at(now);
    let selects = turns.method == Method::Select;
    let doing = match action {
        Action::Work => "running ",
        Action::Save(_) => "saving ",
        Action::Restore(_) => "restoring ",
    };
    canvas.text(frame.x, frame.y + 8.0, if selects { "GPU: a warp switch" } else { "CPU: a context switch" }).bold();
    let tone = if action == Action::Work { Tone::Primary } else { Tone::Warning };
    canvas.text(frame.right(), frame.y + 8.0, &[doing, NAMES[current as usize]].concat()).end().bold().tone(tone);

    let (chip_rows, memory_rows) = if selects { (turns.threads, 1) } else { (1, turns.threads) };
    let chip = store(canvas, Rect { y: frame.y + 22.0, ..frame }, chip_rows, turns.registers, "On chip");
    let memory = store(canvas, Rect { y: chip.frame.bottom() + 30.0, ..frame }, memory_rows, turns.registers, "Memory");
    for thread in 0..turns.threads {
        for register in 0..turns.registers {
            let loaded = match action {
                Action::Work => true,
                Action::Save(moved) => register > moved,
                Action::Restore(moved) => register <= moved,
            };
            let (row, column) = (thread as usize, register as usize);
            let home = if selects { chip.cell(row, column) } else { memory.cell(row, column) };
            let place = if !selects && thread == current && loaded { chip.cell(0, column) } else { home };
            canvas.cell(place, Tone::Hue(row), NAMES[row]);
        }
    }
    if selects {
        canvas.note(memory.frame.mid_x(), memory.frame.mid_y(), "nothing to save").middle();
    }
    match action {
        Action::Work => {
            let row = chip.span(if selects { current as usize } else { 0 }, 0, 1, chip.columns);
            canvas.outline(row.inset(-1.0), Tone::Primary).round(3.0);
        }
        Action::Save(moved) | Action::Restore(moved) => {
            let (inner, outer) = (chip.cell(0, moved as usize), memory.cell(current as usize, moved as usize));
            let (x, upper, lower) = (inner.mid_x(), inner.bottom() + 7.0, memory.frame.y - 7.0);
            canvas.rect(outer, Tone::Warning).hollow().round(3.0);
            canvas.rect(inner, Tone::Warning).hollow().round(3.0);
            let (from, to) = if action == Action::Save(moved) { (upper, lower) } else { (lower, upper) };
            canvas.arrow(x, from, x, to, Tone::Warning).bold();
        }
    }
}

/// A labelled box with empty places for rows of registers.
fn store(canvas: &mut Canvas, frame: Rect, rows: u32, registers: u32, label: &str) -> Grid {
    let outline = Rect { h: ROW * f64::from(rows) + 10.0, ..frame };
    canvas.cell(outline, Tone::Faint, "");
    canvas.note(outline.x + 7.0, outline.y + 14.0, label);
    let places = Rect::new(outline.x + 62.0, outline.y + 6.0, outline.w - 68.0, outline.h - 12.0);
    Grid::new(places, rows as usize, registers as usize, 2.0)
}

/// What a processor does in every cycle, with the cycles still to come faded.
fn timeline(canvas: &mut Canvas, clock: &Scale, y: f64, turns: &Turns, now: u32) {
    canvas.text(1.0, y + 11.0, if turns.method == Method::Select { "GPU" } else { "CPU" }).bold();
    let doing = |cycle: u32| match turns.at(cycle) {
        (thread, Action::Work) => (Tone::Primary, NAMES[thread as usize]),
        (_, Action::Save(_)) => (Tone::Hatched, "save"),
        (_, Action::Restore(_)) => (Tone::Hatched, "restore"),
    };
    let mut start = 0;
    for end in 1..=CYCLES {
        if end == CYCLES || end == now + 1 || doing(end) != doing(start) {
            let ((tone, label), x) = (doing(start), clock.at(start.into()));
            let span = Rect::new(x, y, clock.at(end.into()) - x - 1.0, 22.0);
            if start > now {
                canvas.cell(span, tone, "").faded();
            } else {
                canvas.cell(span, tone, label);
            }
            start = end;
        }
    }
}
