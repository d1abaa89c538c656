//! One step of a collective operation: what each GPU holds, what it sends, and what each holds then.

use warpbook_kit::{Canvas, Choices, Grid, Output, Parameter, Rect, Refusal, Step, Tone, Widget, text_width};
use warpbook_kit::{choices, parameters, readouts, widget};
use warpbook_model::kernels::collective::{Algorithm, Collective, Link, Send};
use warpbook_model::notation::text::{number, prefixed};

pub(super) const LINK: Parameter<u32> =
    Parameter::choice("Link", choices![50: "Network", 450: "NVLink 4", 900: "NVLink 5"], "450")
        .help("The specified GB/s of one GPU's link, in each direction.");
pub(super) const LATENCY: Parameter<f64> = Parameter::real("Latency of a step", 0.0, 20.0, "3")
    .slider(20.0, 0.5)
    .unit("µs")
    .help("What a step between GPUs takes, however little it sends. The default is illustrative.");

const ALGORITHMS: Choices<Algorithm> = choices![
    Algorithm::Root => "root": "Through GPU 0",
    Algorithm::Ring => "ring": "Ring",
    Algorithm::OneShot => "one-shot": "One-shot",
    Algorithm::AllToAll => "all-to-all": "All-to-all",
];

parameters! {
    struct Inputs {
        algorithm: Algorithm = Parameter::choice("Method", ALGORITHMS, "ring")
            .help("Three ways to all-reduce, or the all-to-all exchange."),
        gpus: usize = Parameter::int("GPUs", 2, 8, "4").help("The GPUs that take part."),
        megabytes: f64 = Parameter::real("Each GPU's array", 0.001, 1000.0, "100")
            .log()
            .unit("MB")
            .help("The size of one array."),
        link: u32 = LINK,
        latency: f64 = LATENCY,
        step: Step = Parameter::step("Step", 0.7).ordinal(),
    }
}

readouts! {
    struct Report {
        steps: usize = Output::number("Steps"),
        sent_mb: f64 = Output::number("Over the busiest links").unit("MB"),
        time: f64 = Output::number("Time").unit("µs"),
        waiting: f64 = Output::number("Of that, latency").share(),
    }
}

pub(super) static WIDGET: Widget = widget!(
    "collective",
    "An all-reduce or an all-to-all among GPUs, step by step, and its time on links of a given speed.",
    Inputs,
    Report,
    draw
);

/// Each GPU's array is a column of chunks, drawn twice with wires between. These are the tops and the height.
const BEFORE_TOP: f64 = 38.0;
const AFTER_TOP: f64 = 222.0;
const ARRAY_HEIGHT: f64 = 120.0;

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let (algorithm, gpus) = (inputs.algorithm.get(), inputs.gpus.get());
    let collective = Collective { algorithm, gpus, bytes: inputs.megabytes.get() * 1e6 };
    let steps = collective.steps();
    let step = inputs.step.up_to(steps as u32 - 1) as usize;

    let frame = Rect::new(2.0, BEFORE_TOP, canvas.width() - 4.0, ARRAY_HEIGHT);
    let columns = Grid::new(frame, 1, gpus, canvas.pick(14.0, 5.0));
    let scene = Scene { collective, step, sends: collective.sends(step), columns };
    scene.draw_arrays(canvas, Moment::Before);
    scene.draw_arrays(canvas, Moment::After);
    scene.draw_wires(canvas);

    let title = format!("Step {} of {steps}: {}", step + 1, scene.activity());
    canvas.heading(&title);
    let (load, y) = (prefixed(collective.bytes_per_step(), "B"), AFTER_TOP + ARRAY_HEIGHT + 16.0);
    canvas.text(1.0, y, &format!("The busiest link carries {load} in this step."));
    let (soft, strong) =
        if scene.is_exchange() { ("still to send", "received") } else { ("part of the sum", "the whole sum") };
    canvas.end_with_legend(y + 22.0, &[(Tone::PrimarySoft, soft), (Tone::Primary, strong)]);

    let link = Link { bandwidth: inputs.link.get().into(), latency: inputs.latency.get() };
    let time = collective.microseconds(link);
    Ok(Report {
        steps,
        sent_mb: steps as f64 * collective.bytes_per_step() / 1e6,
        time,
        waiting: steps as f64 * link.latency / time,
        description: format!("{title}. Among {gpus} GPUs, the whole takes {} µs.", number(time)),
    })
}

/// The two ends of a step.
#[derive(Clone, Copy)]
enum Moment {
    Before,
    After,
}

/// One step, laid out with a column for each GPU.
struct Scene {
    collective: Collective,
    step: usize,
    sends: Vec<Send>,
    columns: Grid,
}

impl Scene {
    /// Whether chunks change hands without being added up.
    fn is_exchange(&self) -> bool {
        self.collective.algorithm == Algorithm::AllToAll
    }

    /// What the GPUs do in this step.
    fn activity(&self) -> &'static str {
        match self.collective.algorithm {
            Algorithm::Ring if self.step + 1 < self.collective.gpus => "reduce-scatter, adding",
            Algorithm::Ring => "all-gather, copying",
            Algorithm::Root if self.step == 1 => "copying",
            Algorithm::Root | Algorithm::OneShot => "adding",
            Algorithm::AllToAll => "from send buffers to receive buffers",
        }
    }

    /// Every GPU's chunks, with a frame round those that this step sends or receives.
    fn draw_arrays(&self, canvas: &mut Canvas, moment: Moment) {
        let gpus = self.collective.gpus;
        let (y, steps_done) = match moment {
            Moment::Before => (BEFORE_TOP, self.step),
            Moment::After => (AFTER_TOP, self.step + 1),
        };
        let (mut resting, mut framed) = (Vec::new(), Vec::new());
        for (at, sources) in self.collective.held_after(steps_done).into_iter().enumerate() {
            let (gpu, chunk) = (at / gpus, at % gpus);
            let place = Grid::new(Rect { y, ..self.columns.nth(gpu) }, gpus, 1, 3.0).nth(chunk);
            let (tone, label) = match moment {
                _ if !self.is_exchange() => partial_sum(sources, gpus, place.w),
                Moment::Before => {
                    // Step 0 sends to the next GPU, step 1 to the one after that, and so on.
                    let is_unsent = (chunk + gpus - gpu) % gpus > self.step;
                    (if is_unsent { Tone::PrimarySoft } else { Tone::Faint }, format!("{gpu} to {chunk}"))
                }
                Moment::After if sources == 0 => (Tone::Faint, String::new()),
                Moment::After => (Tone::Primary, format!("{chunk} to {gpu}")),
            };
            let mut sends = self.sends.iter().filter(|send| self.place_of(send, moment) == (gpu, chunk)).peekable();
            if sends.peek().is_none() {
                resting.push((place, tone, label));
                continue;
            }
            let cell = canvas.cell(place, tone, &label);
            for send in sends {
                cell.group(send.from);
            }
            framed.push(place);
        }
        // The chunks that take no part answer to no pointer, so those of a colour can be one shape.
        for tone in [Tone::Faint, Tone::PrimarySoft, Tone::Primary] {
            let cells = canvas.batch(tone);
            for chunk in resting.iter().filter(|chunk| chunk.1 == tone) {
                cells.and_cell(chunk.0);
            }
        }
        for (place, tone, label) in &resting {
            canvas.cell_label(*place, *tone, label);
        }
        for place in framed {
            canvas.rect(place, Tone::Ink).hollow().round(3.0);
        }
    }

    /// The GPU and the chunk where a send starts or ends. An exchange files what it receives by its sender.
    fn place_of(&self, send: &Send, moment: Moment) -> (usize, usize) {
        match moment {
            Moment::Before => (send.from, send.chunk),
            Moment::After => (send.to, if self.is_exchange() { send.from } else { send.chunk }),
        }
    }

    /// Each GPU's name, and a wire to every GPU that it sends to.
    fn draw_wires(&self, canvas: &mut Canvas) {
        let gpus = self.collective.gpus;
        for from in 0..gpus {
            let array = self.columns.nth(from);
            canvas.text(array.mid_x(), array.y - 11.0, &format!("GPU {from}")).middle();
            for to in (0..gpus).filter(|&to| self.sends.iter().any(|send| (send.from, send.to) == (from, to))) {
                let end = self.columns.nth(to).mid_x();
                canvas.wire(array.mid_x(), array.bottom() + 2.0, end, AFTER_TOP - 2.0, Tone::Warning).group(from);
            }
        }
    }
}

/// The colour of a chunk that holds the sum from the GPUs in the mask `sources`, and the fullest label that fits it.
fn partial_sum(sources: u32, gpus: usize, width: f64) -> (Tone, String) {
    let mut terms = String::new();
    for gpu in (0..gpus).filter(|gpu| sources >> gpu & 1 == 1) {
        terms.extend([if terms.is_empty() { "" } else { "+" }, &gpu.to_string()]);
    }
    let held = sources.count_ones() as usize;
    let tone = match held {
        _ if held == gpus => Tone::Primary,
        2.. => Tone::PrimarySoft,
        _ => Tone::Faint,
    };
    (tone, if text_width(&terms) + 4.0 <= width { terms } else { format!("{held} of {gpus}") })
}
