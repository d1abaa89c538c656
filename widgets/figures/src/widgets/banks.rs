//! One warp's access to shared memory, on the bank map.

use crate::pictures::bank_map::{self, BankMap};
use crate::pictures::lanes::{self, Pattern};
use warpbook_kit::{Canvas, Choices, Expression, Output, Parameter, Rect, Refusal, Step, Widget};
use warpbook_kit::{choices, parameters, readouts, widget};
use warpbook_model::hardware::memory::{Direction, LANES};
use warpbook_model::notation::text::count;

/// What a row of the map stands for.
#[derive(Clone, Copy, PartialEq)]
enum Rows {
    Wavefronts,
    Memory,
}

const ROWS: Choices<Rows> = choices![
    Rows::Wavefronts => "wavefronts": "Wavefronts",
    Rows::Memory => "memory": "Memory",
];

parameters! {
    struct Inputs {
        index: Expression = lanes::INDEX,
        stride: i64 = lanes::STRIDE,
        pad: i64 = Parameter::int("Padding", 0, 32, "0")
            .slider(8.0, 1.0)
            .help("A second number for the expressions, as in `lane * (32 + pad)`."),
        threads: usize = lanes::THREADS,
        active: Expression = lanes::ACTIVE,
        width: u32 = lanes::WIDTH,
        access: Direction = lanes::ACCESS,
        rows: Rows = Parameter::choice("Rows are", ROWS, "wavefronts")
            .help("Whether words are stacked by when they are served, or by where they lie."),
        step: Step = Parameter::step("Wavefront", 3.0),
    }
}

readouts! {
    struct Report {
        wavefronts: u32 = Output::number("Wavefronts"),
        ideal: u32 = Output::number("Ideal"),
        conflicts: u32 = Output::number("Conflicts"),
        banks: u32 = Output::number("Banks used"),
        elements: usize = Output::number("Different elements").quiet(),
        last: u64 = Output::number("Highest index").quiet(),
        sharing: u32 = Output::number("Most lanes on one").quiet(),
    }
}

pub(super) static WIDGET: Widget = widget!(
    "banks",
    "Which banks of shared memory one warp's load or store hits, and how many wavefronts it takes.",
    Inputs,
    Report,
    draw
);

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let Inputs { index, stride, threads, active, width, access, .. } = *inputs;
    let access =
        Pattern { index, stride, threads, active, width, access }.warp_access(0, &[("pad", inputs.pad.get())])?;
    let (wavefronts, ideal) = (access.wavefronts(), access.ideal_wavefronts());
    let map =
        BankMap { access: &access, served: inputs.step.up_to(wavefronts), by_address: inputs.rows.is(Rows::Memory) };

    canvas.heading(if map.by_address { "A row is 128 bytes of memory" } else { "A row is one wavefront" });
    if access.group_lanes() < LANES {
        canvas.aside(&format!("{} lanes at a time", access.group_lanes())).secret();
    }
    let frame = Rect::new(0.0, canvas.pick(22.0, 36.0), canvas.width(), canvas.pick(310.0, 280.0));
    map.draw(canvas, frame);
    bank_map::legend(canvas, frame.bottom() + 20.0);
    canvas.height = frame.bottom() + canvas.pick(28.0, 46.0);

    let (mut last, mut sharing) = (0, 0);
    for (_, address) in access.lanes() {
        last = last.max(address / u64::from(access.width));
        sharing = sharing.max(lanes::mask_of(&access, &|_, other| other == address).count_ones());
    }
    Ok(Report {
        wavefronts,
        ideal,
        conflicts: wavefronts - ideal,
        banks: access.banks_used(),
        elements: access.units(access.width.into()).len(),
        last,
        sharing,
        description: format!(
            "The warp uses {} and takes {}; with no conflict it would take {ideal}.",
            count(access.banks_used().into(), "bank"),
            count(wavefronts.into(), "wavefront")
        ),
    })
}
