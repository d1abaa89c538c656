//! One warp's access to shared memory, on the bank map.

use crate::figure::Report;
use crate::inputs::Inputs;
use crate::kit::bank_map::{self, BankMap};
use crate::kit::{Canvas, Rect, lanes};
use crate::{Param, Readout, Refusal, Widget};
use warpbook_model::memory::LANES;
use warpbook_model::text::count;

pub(super) static WIDGET: Widget = Widget::new(
    "banks",
    "Which banks of shared memory one warp's load or store hits, and how many wavefronts it takes.",
    &[
        lanes::INDEX,
        lanes::STRIDE,
        Param::int("pad", "Padding", 0, 32, "0")
            .slider(8.0, 1.0)
            .help("A second number for the expressions, as in `lane * (32 + pad)`."),
        lanes::THREADS,
        lanes::ACTIVE,
        lanes::WIDTH,
        lanes::ACCESS,
        Param::choice("rows", "Rows are", "wavefronts:Wavefronts|memory:Memory", "wavefronts")
            .help("Whether words are stacked by when they are served, or by where they lie."),
        Param::step("Wavefront", 3.0),
    ],
    &[
        Readout::new("wavefronts", "Wavefronts"),
        Readout::new("ideal", "Ideal"),
        Readout::new("conflicts", "Conflicts"),
        Readout::new("banks", "Banks used"),
        Readout::new("elements", "Different elements").quiet(),
        Readout::new("last", "Highest index").quiet(),
        Readout::new("sharing", "Most lanes on one").quiet(),
    ],
    draw,
);

fn draw(inputs: &Inputs, canvas: &mut Canvas, report: &mut Report) -> Result<(), Refusal> {
    let access = lanes::access(inputs, 0, &[("pad", inputs.int("pad"))])?;
    let (wavefronts, ideal) = (access.wavefronts(), access.ideal_wavefronts());
    let map = BankMap { access: &access, served: inputs.step(wavefronts), by_address: inputs.is("rows", "memory") };

    let title = if map.by_address { "A row is 128 bytes of memory" } else { "A row is one wavefront" };
    canvas.text(1.0, 8.0, title).bold();
    if access.group_lanes() < LANES {
        canvas.note(canvas.width - 1.0, 8.0, &format!("{} lanes at a time", access.group_lanes())).end().secret();
    }
    let frame = Rect::new(0.0, canvas.pick(22.0, 36.0), canvas.width, canvas.pick(310.0, 280.0));
    map.draw(canvas, frame);
    bank_map::legend(canvas, frame.bottom() + 20.0);
    canvas.height = frame.bottom() + canvas.pick(28.0, 46.0);

    report.number("wavefronts", wavefronts.into());
    report.number("ideal", ideal.into());
    report.number("conflicts", (wavefronts - ideal).into());
    report.number("banks", access.banks_used().into());
    let (mut last, mut sharing) = (0, 0);
    for (_, address) in access.lanes() {
        last = last.max(address / u64::from(access.width));
        sharing = sharing.max(lanes::mask_of(&access, &|_, other| other == address).count_ones());
    }
    report.number("elements", access.units(access.width.into()).len() as f64);
    report.number("last", last as f64);
    report.number("sharing", sharing.into());
    report.describe(format!(
        "The warp uses {} and takes {}; with no conflict it would take {ideal}.",
        count(access.banks_used().into(), "bank"),
        count(wavefronts.into(), "wavefront")
    ));
    Ok(())
}
