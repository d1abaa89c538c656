//! One mbarrier, stepped through a script: its two counters, its phase, and a consumer that waits on it.

use warpbook_kit::{Canvas, Choices, Grid, Output, Parameter, Rect, Refusal, Step, Text, Tone, Widget};
use warpbook_kit::{choices, parameters, readouts, widget};
use warpbook_model::hardware::mbarrier::{Barrier, Consumer, Operation, run};
use warpbook_model::notation::text::{count, number};

/// How a whole script turns out for the consumer.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Ready,
    Hangs,
    ReadsTooSoon,
    /// More bytes land than were expected.
    Miscounts,
    NobodyWaits,
}

const OUTCOMES: Choices<Outcome> = choices![
    Outcome::Ready => "ready",
    Outcome::Hangs => "hangs",
    Outcome::ReadsTooSoon => "reads too soon",
    Outcome::Miscounts => "miscounts",
    Outcome::NobodyWaits => "nobody waits",
];

parameters! {
    struct Inputs {
        script: Text = Parameter::text("Script", "wait 0, expect 8192, arrive, land 4096, land 4096")
            .help("Up to 14 of `arrive`, `expect BYTES`, `land BYTES`, `wait 0` and `wait 1`, with commas between them."),
        arrivals: u32 = Parameter::int("Arrivals", 1, 1024, "1")
            .slider(4.0, 1.0)
            .help("The count that the barrier is set up with."),
        step: Step = Parameter::step("Operation", 1.0),
    }
}

readouts! {
    struct Report {
        pending: u32 = Output::number("Arrivals to come"),
        bytes: i32 = Output::number("Bytes to land"),
        phase: u32 = Output::number("Phase"),
        outcome: Outcome = Output::choice("In the end", OUTCOMES),
    }
}

pub(super) static WIDGET: Widget = widget!(
    "mbarrier",
    "One mbarrier stepped through arrivals, expected bytes and landed bytes to the flip of its phase.",
    Inputs,
    Report,
    draw
);

/// The most operations whose rows can be read.
const MOST_OPERATIONS: usize = 14;

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let start = Barrier::new(inputs.arrivals.get());
    let steps = run(start.arrivals, inputs.script.text())
        .map_err(|error| inputs.script.refuse(error.message).at(error.span))?;
    if steps.len() > MOST_OPERATIONS {
        let message = format!("the figure has room for {MOST_OPERATIONS} operations; shorten the script");
        return Err(inputs.script.refuse(message));
    }
    let now = inputs.step.up_to(steps.len() as u32) as usize;
    table(canvas, inputs, start, &steps, now);

    let barrier = state(start, &steps, now);
    let sentence = explain(state(start, &steps, now.saturating_sub(1)), barrier, now == steps.len());
    let foot = canvas.band(canvas.pick(28.0, 44.0));
    canvas.paragraph(foot.x, foot.y + 18.0, foot.w, Tone::Ink, sentence);
    Ok(Report {
        pending: barrier.pending,
        bytes: barrier.bytes,
        phase: barrier.phase,
        outcome: outcome(&steps),
        description: format!(
            "Phase {}, with {} and {} to come. {sentence}",
            barrier.phase,
            count(barrier.pending.into(), "arrival"),
            count(barrier.bytes.into(), "byte")
        ),
    })
}

/// The barrier after so many of the script's operations.
fn state(start: Barrier, steps: &[(Operation, Barrier)], done: usize) -> Barrier {
    steps[..done].last().map_or(start, |&(_, after)| after)
}

/// A row for the setting up and one for each operation, filled in as far as `now`.
fn table(canvas: &mut Canvas, inputs: &Inputs, start: Barrier, steps: &[(Operation, Barrier)], now: usize) {
    let most_bytes = steps.iter().fold(1, |most, step| step.1.bytes.unsigned_abs().max(most));

    // The left edge of each column, and the right edge of the last.
    let edges = canvas.pick([6.0, 200.0, 330.0, 540.0, 610.0, 722.0], [4.0, 96.0, 150.0, 226.0, 268.0, 341.0]);
    let headings = canvas.pick(
        ["", "Arrivals to come", "Bytes to land", "Phase", "Consumer"],
        ["", "Arrivals", "Bytes", "Phase", "Consumer"],
    );
    for (x, heading) in edges.into_iter().zip(headings) {
        canvas.text(x, 8.0, heading).bold();
    }
    canvas.gap(20.0);
    let rows = Grid::new(canvas.band(252.0), steps.len().max(5) + 1, 1, 0.0);
    for step in 0..=steps.len() {
        let row = rows.nth(step);
        let height = (row.h - 3.0).min(24.0);
        let cell = |column: usize| {
            Rect::new(edges[column], row.mid_y() - height / 2.0, edges[column + 1] - edges[column] - 8.0, height)
        };
        let (actor, operation) = step.checked_sub(1).map_or(("", "set up".into()), |at| words(steps[at].0));
        if canvas.is_wide() {
            canvas.note(edges[0], row.mid_y(), actor);
        }
        let tone = if step <= now { Tone::Ink } else { Tone::Muted };
        canvas.text(canvas.pick(78.0, edges[0]), row.mid_y(), &operation).tone(tone);
        if step <= now {
            let barrier = state(start, steps, step);
            counter(canvas, cell(1), barrier.pending.into(), barrier.arrivals);
            counter(canvas, cell(2), barrier.bytes.into(), most_bytes);
            let flipped = step > 0 && barrier.phase != state(start, steps, step - 1).phase;
            canvas.cell(cell(3), if flipped { Tone::Primary } else { Tone::Faint }, &barrier.phase.to_string());
            let (tone, doing) = consumer(barrier.consumer);
            canvas.cell(cell(4), tone, doing);
        }
        let frame =
            canvas.rect(row, if step == now { Tone::Muted } else { Tone::Clear }).round(4.0).picks(inputs.step, step);
        if step == now {
            frame.hollow();
        }
    }
}

/// Bytes still owed at the script's end will land while the consumer reads.
fn outcome(steps: &[(Operation, Barrier)]) -> Outcome {
    let Some(&(_, last)) = steps.last() else { return Outcome::NobodyWaits };
    match last.consumer {
        _ if steps.iter().any(|&(_, after)| after.consumer == Consumer::Early || reads_before_any_phase(after)) => {
            Outcome::ReadsTooSoon
        }
        Consumer::Waiting(_) => Outcome::Hangs,
        Consumer::Away => Outcome::NobodyWaits,
        _ if last.bytes > 0 => Outcome::ReadsTooSoon,
        _ if last.bytes < 0 => Outcome::Miscounts,
        _ => Outcome::Ready,
    }
}

/// Whether the consumer is reading a tile that is still owed, as `wait 1` on a new barrier lets it.
fn reads_before_any_phase(barrier: Barrier) -> bool {
    barrier.consumer == Consumer::Reading && barrier.phase == 0 && barrier.bytes > 0
}

/// Who performs an operation, and how a script spells it.
fn words(operation: Operation) -> (&'static str, String) {
    match operation {
        Operation::Arrive => ("producer", "arrive".into()),
        Operation::Expect(bytes) => ("producer", format!("expect {bytes}")),
        Operation::Land(bytes) => ("TMA", format!("land {bytes}")),
        Operation::Wait(parity) => ("consumer", format!("wait {parity}")),
    }
}

fn counter(canvas: &mut Canvas, track: Rect, value: f64, most: u32) {
    canvas.meter(track, value.abs() / f64::from(most), Tone::WarningSoft);
    canvas.text(track.x + 4.0, track.mid_y(), &number(value));
}

fn consumer(consumer: Consumer) -> (Tone, &'static str) {
    match consumer {
        Consumer::Away => (Tone::Faint, ""),
        Consumer::Waiting(_) => (Tone::WarningSoft, "waits"),
        Consumer::Reading => (Tone::Primary, "reads"),
        Consumer::Early => (Tone::Warning, "too soon"),
    }
}

/// What the step from `before` to `after` means.
fn explain(before: Barrier, after: Barrier, last: bool) -> &'static str {
    match after.consumer {
        Consumer::Early => "Bytes have landed after the consumer began to read: it was let through too soon.",
        Consumer::Waiting(_) if last => "Nothing more will happen, so the consumer waits for ever.",
        Consumer::Reading if after.bytes > 0 && (last || reads_before_any_phase(after)) => {
            "The consumer is reading while bytes are still owed: it was let through too soon."
        }
        Consumer::Reading if after.bytes < 0 && last => {
            "More bytes landed than were expected, so the count for the next tile starts out wrong."
        }
        _ if after.phase != before.phase => "Both counters reached zero: the phase advances, and the arrivals refill.",
        _ if after.pending == 0 => "Everyone has arrived, but the byte count is not zero, so the phase goes on.",
        _ => "The phase goes on until both counters are zero.",
    }
}
