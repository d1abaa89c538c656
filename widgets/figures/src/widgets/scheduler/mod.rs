//! An SM's warp schedulers on a timeline: who issues in each cycle, who waits, and the bubbles.

mod timeline;

use timeline::Timeline;
use warpbook_kit::{Axis, Canvas, Choices, Output, Parameter, Rect, Refusal, Scale, Step, Tone, Widget};
use warpbook_kit::{choices, parameters, readouts, widget};
use warpbook_model::hardware::gpu::Gpu;
use warpbook_model::hardware::gpu::PARTITIONS;
use warpbook_model::hardware::scheduler::{Arithmetic, Program, ipc};
use warpbook_model::hardware::sm::partition_warps;
use warpbook_model::notation::text::{count, percent};

/// What each warp runs.
#[derive(Clone, Copy, PartialEq)]
enum Mix {
    Math,
    Memory,
    Custom,
}

const MIXES: Choices<Mix> = choices![
    Mix::Math => "math": "Dependent maths",
    Mix::Memory => "memory": "Loads from DRAM",
    Mix::Custom => "custom": "Your own",
];

/// How many of the schedulers are drawn.
#[derive(Clone, Copy, PartialEq)]
enum View {
    One,
    All,
}

const VIEWS: Choices<View> = choices![View::One => "one": "One scheduler", View::All => "all": "All four"];

parameters! {
    struct Inputs {
        gpu: &'static Gpu = Parameter::gpu(),
        mix: Mix = Parameter::choice("Each warp runs", MIXES, "math")
            .help("Chains of dependent FMAs; loads that FMAs then use; or chains with a `latency` of your choosing."),
        warps: u32 = Parameter::int("Warps on the SM", 1, 64, "8")
            .help("Resident warps, dealt to the four schedulers in turn."),
        independent: u32 = Parameter::int("Independent instructions", 1, 8, "1")
            .help("Chains, or loads, in each warp that do not wait for one another."),
        latency: u32 = Parameter::int("Latency", 1, 1000, "12")
            .slider(64.0, 1.0)
            .unit("cycles")
            .help("Of an instruction in the `custom` mix."),
        work: u32 = Parameter::int("FMAs per load", 1, 64, "1")
            .help("Dependent FMAs on each value loaded, in the `memory` mix."),
        cycles: u32 = Parameter::int("Cycles shown", 16, 2048, "32").log().help("The length of the timeline."),
        view: View = Parameter::choice("Show", VIEWS, "all").help("Readouts cover the whole SM either way."),
        step: Step = Parameter::step("Cycle", 4.0),
    }
}

readouts! {
    struct Report {
        ipc: f64 = Output::number("Instructions per cycle"),
        busy: f64 = Output::number("Schedulers busy").share(),
        dram: f64 = Output::number("DRAM bandwidth needed").share().quiet(),
    }
}

pub(super) static WIDGET: Widget = widget!(
    "scheduler",
    "A cycle-level simulation of an SM's four warp schedulers, showing how warps hide one another's latency.",
    Inputs,
    Report,
    draw
);

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let gpu = inputs.gpu.get();
    let (warps, cycles) = (inputs.warps.up_to(gpu.max_warps), inputs.cycles.get());
    let (program, summary) = program(inputs);
    let (shown, row_height, warps_height) =
        if inputs.view.is(View::One) { (1, 24.0, 120.0) } else { (PARTITIONS, 15.0, 60.0) };
    let timeline = Timeline {
        scale: Scale::linear(0.0, cycles.into()).over(canvas.pick(84.0, 56.0), canvas.width() - 2.0),
        cycles_per_column: cycles.div_ceil(canvas.pick(128, 64)),
        now: inputs.step.up_to(cycles),
        row_height,
        warps_height,
        // Hatching would drown thin rows and thin marks.
        stalled: if warps_height / f64::from(partition_warps(0, warps)) < 12.0 || cycles > 128 {
            Tone::WarningSoft
        } else {
            Tone::Hatched
        },
    };

    canvas.paragraph(1.0, 8.0, canvas.width() - 2.0, Tone::Ink, &summary);
    let top = canvas.pick(26.0, 42.0);
    let pitch = row_height + warps_height + 16.0;
    for scheduler in 0..shown {
        timeline::panel(canvas, &timeline, top + pitch * f64::from(scheduler), &program, scheduler, warps);
    }
    let bottom = top + pitch * f64::from(shown) - 8.0;
    let cursor = timeline.scale.at(timeline.now.into());
    if timeline.now < cycles {
        canvas.line(cursor, top - 4.0, cursor, bottom, Tone::Ink).bold();
    }
    canvas.axis(&timeline.scale, bottom, "");
    canvas.note(1.0, bottom + 13.0, "Cycle");
    let frame = Rect::new(timeline.scale.from, bottom - 4.0, timeline.scale.to - timeline.scale.from, 24.0);
    canvas.rect(frame, Tone::Clear).drags(inputs.step, Axis::X, &timeline.scale);
    let passed_over = canvas.pick("eligible, not chosen", "eligible");
    let legend = [
        (Tone::Primary, "issued"),
        (timeline.stalled, "stalled"),
        (Tone::PrimarySoft, passed_over),
        (Tone::Idle, "bubble"),
    ];
    canvas.end_with_legend(bottom + 36.0, &legend);

    let ipc = ipc(&program, warps);
    let busy = ipc / f64::from(PARTITIONS);
    Ok(Report {
        ipc,
        busy,
        dram: program.bandwidth_needed(gpu, ipc),
        description: format!(
            "With {}, the SM issues {} a cycle, and its schedulers are busy {} of the time.",
            count(warps.into(), "warp"),
            count(ipc, "instruction"),
            percent(busy)
        ),
    })
}

/// What every warp runs, and the same in words.
fn program(inputs: &Inputs) -> (Program, String) {
    let (gpu, chains) = (inputs.gpu.get(), inputs.independent.get());
    let arithmetic = |unit: Arithmetic, what: &str| {
        let (many, latency) = (count(chains.into(), "chain"), count(unit.latency.into(), "cycle"));
        let summary = format!("Each warp runs {many} of dependent {what}. A result takes {latency}.");
        (Program::arithmetic(chains, unit), summary)
    };
    match inputs.mix.get() {
        Mix::Math => arithmetic(Arithmetic::of(gpu), "FMAs"),
        Mix::Custom => arithmetic(Arithmetic { latency: inputs.latency.get(), cycles: 1 }, "instructions"),
        Mix::Memory => {
            let (latency, work) = (gpu.latency.dram, inputs.work.get());
            let (loads, uses) = (count(chains.into(), "load"), count((chains * work).into(), "FMA"));
            let summary = format!("Each warp repeats {loads}, then {uses} on the data. A load takes {latency} cycles.");
            (Program::loads(chains, latency, work, Arithmetic::of(gpu)), summary)
        }
    }
}
