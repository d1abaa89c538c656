//! Warps going through a branch or a loop: a row for each instruction issued, and a column for each lane.

use warpbook_kit::{Canvas, Choices, Expression, Grid, Output, Parameter, Rect, Refusal, Step, Tone, Widget};
use warpbook_kit::{choices, parameters, readouts, widget};
use warpbook_model::hardware::divergence::{Flow, Stretch, sorted_order};
use warpbook_model::hardware::memory::LANES;
use warpbook_model::notation::text::{count, percent};
use warpbook_model::numbers::random::Random;

#[derive(Clone, Copy, PartialEq)]
enum Code {
    Branch,
    Loop,
}

const FLOWS: Choices<Code> = choices![Code::Branch => "branch": "A branch", Code::Loop => "loop": "A loop"];

parameters! {
    struct Inputs {
        flow: Code = Parameter::choice("Code", FLOWS, "branch").help("An `if` with an `else`, or a counted loop."),
        condition: Expression = Parameter::expression("Condition", "i % 2 == 0")
            .help("The branch's test: an integer expression in the thread's `i`, `lane`, `warp` and datum `x`, from 0 to 99."),
        count: Expression = Parameter::expression("Loop count", "x / 8")
            .help("Trips round the loop, in the same variables; at most 64."),
        then: u32 = Parameter::int("If path", 1, 8, "4")
            .unit("instructions")
            .help("The length of the path taken when the test holds."),
        otherwise: u32 = Parameter::int("Else path", 0, 8, "4")
            .unit("instructions")
            .help("The length of the other path."),
        warps: usize = Parameter::choice("Warps", choices![1, 2, 4], "4").help("How many warps run the code."),
        sorted: bool = Parameter::switch("Sort the data first", false)
            .help("Puts elements with the same outcome in neighbouring threads."),
        step: Step = Parameter::step("Instruction", 2.0),
    }
}

readouts! {
    struct Report {
        issued: u32 = Output::number("Instructions issued"),
        utilisation: f64 = Output::number("Lane utilisation").share(),
        divergent: u32 = Output::number("Divergent warps"),
        useful: u32 = Output::number("Lane instructions").quiet(),
        taken: usize = Output::number("Threads that enter").quiet(),
    }
}

pub(super) static WIDGET: Widget = widget!(
    "divergence",
    "The active masks of warps whose lanes disagree at a branch or leave a loop at different times.",
    Inputs,
    Report,
    draw
);

const MAX_TRIPS: i64 = 64;
/// The height of the rows in which all lanes are together, before and after.
const TOGETHER: f64 = 16.0;

/// What every warp's column has in common.
struct Plan {
    flow: Flow,
    /// The height of an instruction.
    row: f64,
    /// The instructions played so far.
    now: u32,
}

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let (taken, otherwise) = (inputs.then.get(), inputs.otherwise.get());
    let flow = if inputs.flow.is(Code::Loop) { Flow::Loop } else { Flow::Branch { taken, otherwise } };
    let (mut outcomes, mut data) = evaluate(inputs, flow)?;
    if inputs.sorted.get() {
        let order = sorted_order(&outcomes);
        [outcomes, data] = [outcomes, data].map(|values| order.iter().map(|&item| values[item]).collect());
    }
    let longest = outcomes.chunks(LANES).map(|warp| flow.cost(warp).issued).max().unwrap_or(0);
    let warps = inputs.warps.get();
    let across = warps.min(canvas.pick(4, 2));
    let area = if across < warps { 104.0 } else { 144.0 };
    let rows = if flow == Flow::Loop { longest } else { taken + otherwise };
    let plan = Plan { flow, row: (area / f64::from(rows.max(1))).min(18.0), now: inputs.step.up_to(longest) };

    let bands = warps / across;
    let frame = canvas.band((area + 2.0 * TOGETHER + 56.0) * bands as f64);
    let columns = Grid::new(frame, bands, across, 8.0);
    for (warp, (outcomes, data)) in outcomes.chunks(LANES).zip(data.chunks(LANES)).enumerate() {
        column(canvas, &plan, columns.nth(warp), warp, outcomes, data);
    }
    let legend = [(Tone::Primary, "active lane"), (Tone::Hatched, "masked off"), (Tone::PrimarySoft, "all together")];
    canvas.end_with_legend(frame.bottom() + 8.0, &legend);

    let cost = flow.cost(&outcomes);
    let (issued, share) = (count(cost.issued.into(), "instruction"), percent(cost.utilisation()));
    Ok(Report {
        issued: cost.issued,
        utilisation: cost.utilisation(),
        divergent: cost.divergent_warps,
        useful: cost.useful,
        taken: outcomes.iter().filter(|&&outcome| outcome > 0).count(),
        description: format!(
            "The code takes {issued} in {}, with {share} of the lanes active.",
            count(warps as f64, "warp")
        ),
    })
}

/// Each thread's outcome, 0 or 1 for a branch and the trips for a loop, and its datum.
fn evaluate(inputs: &Inputs, flow: Flow) -> Result<(Vec<u32>, Vec<u32>), Refusal> {
    let formula = if flow == Flow::Loop { inputs.count } else { inputs.condition };
    let (mut outcomes, mut data, mut random) = (Vec::new(), Vec::new(), Random::new(1));
    let lanes = LANES as i64;
    for i in 0..inputs.warps.get() as i64 * lanes {
        let x = (random.bits() % 100) as i64;
        let value = formula.at(&[("i", i), ("lane", i % lanes), ("warp", i / lanes), ("x", x)])?;
        if flow == Flow::Loop && value > MAX_TRIPS {
            let message =
                format!("thread {i} would loop {value} times, too many to draw; keep the count to {MAX_TRIPS}");
            return Err(inputs.count.refuse(message).at(0..inputs.count.text().len()));
        }
        outcomes.push(if flow == Flow::Loop { value.max(0) as u32 } else { u32::from(value != 0) });
        data.push(x as u32);
    }
    Ok((outcomes, data))
}

/// One warp, from the test at the top to where its lanes rejoin.
fn column(canvas: &mut Canvas, plan: &Plan, frame: Rect, warp: usize, outcomes: &[u32], data: &[u32]) {
    let gutter = canvas.pick(32.0, 28.0);
    let head = Rect::new(frame.x + gutter, frame.y + 19.0, frame.w - gutter, TOGETHER);
    canvas.text(head.x, frame.y + 8.0, &format!("Warp {warp}")).bold();
    canvas.note(frame.x, head.mid_y(), "test");
    canvas.rect(head, Tone::PrimarySoft);

    let bottom = canvas.secretly(|canvas| {
        let (issued, mut bottom) = paths(canvas, plan, frame.x, Rect { y: head.bottom() + 3.0, ..head }, outcomes);
        let cost = plan.flow.cost(outcomes);
        if issued == cost.issued {
            let foot = Rect { y: bottom + 2.0, ..head };
            bottom = foot.bottom();
            canvas.rect(foot, Tone::PrimarySoft);
            canvas.note(frame.x, foot.mid_y(), "join");
            canvas.text(head.x, bottom + 11.0, &format!("{issued} issued, {} active", percent(cost.utilisation())));
        }
        bottom
    });

    // Lines of the ground's colour cut the rows into lanes, in far fewer shapes than cells would take.
    let (lanes, cuts) = (Grid::new(head, 1, LANES, 0.0), canvas.batch(Tone::Panel));
    for lane in 1..LANES {
        cuts.and(Rect::new(lanes.nth(lane).x - 0.4, head.y, 0.8, bottom - head.y));
    }
    canvas.veil(Rect { y: head.bottom() + 3.0, h: frame.bottom() - head.bottom() - 16.0, ..head }, "?");
    for (lane, &outcome) in outcomes.iter().enumerate().filter(|_| head.w > 250.0) {
        let label = if plan.flow == Flow::Loop { outcome.to_string() } else { ["F", "T"][outcome as usize].into() };
        let shown = if head.w > 500.0 || plan.flow != Flow::Loop { &label } else { "" };
        canvas.cell(lanes.nth(lane), Tone::Clear, shown).tip(&format!("Lane {lane}, x = {}: {label}", data[lane]));
    }
}

/// The instructions played so far, from the top of `frame`, with labels at `margin`. Gives how many
/// they are, and where they end.
fn paths(canvas: &mut Canvas, plan: &Plan, margin: f64, frame: Rect, outcomes: &[u32]) -> (u32, f64) {
    let y = |instructions: u32| frame.y + plan.row * f64::from(instructions);
    let (total, mut issued) = (plan.flow.cost(outcomes).issued.min(plan.now), 0);
    if total > 0 {
        canvas.rect(Rect { h: y(total) - frame.y, ..frame }.inset(0.5), Tone::Hatched);
    }
    for (number, Stretch { mask, instructions }) in plan.flow.trace(outcomes).into_iter().enumerate() {
        let played = instructions.min(total - issued);
        if mask == 0 || played == 0 {
            continue;
        }
        let band = Rect { y: y(issued), h: y(played) - frame.y, ..frame };
        issued += played;
        let (lanes, active, mut lane) = (Grid::new(band, 1, LANES, 0.0), canvas.batch(Tone::Primary), 0);
        while lane < LANES {
            let run = (mask >> lane).trailing_ones() as usize;
            if run > 0 {
                active.and(lanes.span(0, lane, 1, run));
            }
            lane += run + 1;
        }
        let tip = format!("Active mask 0x{mask:08X}: {}", count(mask.count_ones().into(), "lane"));
        canvas.rect(band, Tone::Clear).tip(&tip);
        if plan.flow != Flow::Loop && band.h >= 11.0 {
            canvas.note(margin, band.mid_y(), ["if", "else"][number]);
        }
    }
    if plan.flow == Flow::Loop && y(total) - frame.y >= 11.0 {
        canvas.note(margin, (frame.y + y(total)) / 2.0, "loop");
    }
    let cuts = canvas.batch(Tone::Panel);
    for row in 1..=total {
        cuts.and(Rect { y: y(row) - 0.5, h: (plan.row / 8.0).min(1.0), ..frame });
    }
    (total, y(total))
}
