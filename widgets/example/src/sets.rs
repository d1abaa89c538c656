//! `cache-sets`: a loop goes three times over some lines, through a cache of eight.

use warpbook_kit::text::count;
use warpbook_kit::{Canvas, Grid, Output, Parameter, Refusal, Step, Tone, Widget};
use warpbook_kit::{choices, parameters, readouts, widget};

use crate::cache::{Cache, Outcome};

const CAPACITY: usize = 8;
const PASSES: usize = 3;
const MOST_LINES: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Order {
    Forwards,
    ToAndFro,
}

parameters! {
    struct Inputs {
        lines: usize = Parameter::int("Lines", 1, MOST_LINES as i64, "6").help("How many lines each pass reads."),
        stride: usize = Parameter::int("Stride", 1, 16, "1").unit("lines").help("The distance between two of them."),
        ways: usize = Parameter::choice("Ways", choices![1, 2, 4, 8], "8").help("The lines that one set can hold."),
        order: Order = Parameter::choice(
            "Order",
            choices![Order::Forwards => "forwards": "Forwards", Order::ToAndFro => "to-and-fro": "To and fro"],
            "forwards",
        )
        .help("Whether the second pass runs backwards."),
        step: Step = Parameter::step("Read", 1.5),
    }
}

readouts! {
    struct Report {
        hits: usize = Output::number("Hits"),
        cold: usize = Output::number("Cold misses"),
        capacity: usize = Output::number("Capacity misses"),
        conflict: usize = Output::number("Conflict misses"),
        misses: usize = Output::number("Misses").quiet(),
        reads: usize = Output::number("Reads").quiet(),
    }
}

/// What a small cache keeps and evicts, read by read.
pub static SETS: Widget = widget!("cache-sets", "What a cache of eight lines keeps and evicts.", Inputs, Report, draw);

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let (lines, ways) = (inputs.lines.get(), inputs.ways.get());
    let line_of = |read: usize| {
        let is_backwards = inputs.order.is(Order::ToAndFro) && read / lines % 2 == 1;
        inputs.stride.get() * if is_backwards { lines - 1 - read % lines } else { read % lines }
    };
    let program: Vec<usize> = (0..PASSES * lines).map(line_of).collect();
    let reads = inputs.step.up_to(program.len() as u32) as usize;
    let mut cache = Cache::new(CAPACITY, ways);
    let outcomes: Vec<Outcome> = program[..reads].iter().map(|&line| cache.access(line)).collect();

    draw_program(canvas, inputs, &program, &outcomes);
    canvas.gap(16.0);
    draw_cache(canvas, &cache, outcomes.last().copied().zip(program[..reads].last().copied()));
    canvas.add_legend(&Outcome::legend());

    let [hits, cold, capacity, conflict] = Outcome::NAMED.map(|(outcome, _)| outcome.count(&outcomes));
    let description = format!("A cache with {} has hit on {hits} of {reads} reads.", count(ways as f64, "way"));
    Ok(Report { hits, cold, capacity, conflict, misses: reads - hits, reads, description })
}

/// A row for each pass, with the reads that are done in the colours of their outcomes.
fn draw_program(canvas: &mut Canvas, inputs: &Inputs, program: &[usize], outcomes: &[Outcome]) {
    let lines = inputs.lines.get();
    canvas.heading("The lines read");
    canvas.aside("one row for each pass");
    let grid = Grid::new(canvas.band(96.0).inset(2.0), PASSES, MOST_LINES, 4.0);
    let place = |read: usize| grid.cell(read / lines, read % lines);
    for (read, &line) in program.iter().enumerate() {
        let tone = outcomes.get(read).map_or(Tone::Faint, |outcome| outcome.tone());
        canvas.cell(place(read), tone, &line.to_string()).group(line).picks(inputs.step, read + 1).secret();
    }
    if let Some(last) = outcomes.len().checked_sub(1) {
        canvas.outline(place(last).inset(-1.0), Tone::Ink).round(4.0).key("now", 0).secret();
    }
    canvas.veil(grid.frame, "Which reads will hit?");
}

/// The sets side by side. Each line keeps its key, so it slides along its set as it ages, and drops out when evicted.
fn draw_cache(canvas: &mut Canvas, cache: &Cache, last: Option<(Outcome, usize)>) {
    let (sets, ways) = (cache.sets.len(), CAPACITY / cache.sets.len());
    canvas.heading("The cache");
    canvas.aside(if ways > 1 { "most recently used on the left" } else { "one place for each line" });
    let [labels, held, dropped] =
        [18.0, 40.0, 36.0].map(|height| Grid::new(canvas.band(height), 1, sets, canvas.pick(14.0, 6.0)));
    let slots = |row: &Grid, set: usize| Grid::new(row.nth(set).inset(3.0), 1, ways, 3.0);
    for (set, lines) in cache.sets.iter().enumerate() {
        let label = labels.nth(set);
        let name = if sets > 1 { format!("Set {set}") } else { format!("{CAPACITY} places") };
        canvas.note(label.mid_x(), label.mid_y(), &name).middle();
        canvas.rect(held.nth(set), Tone::Muted).hollow().round(5.0);
        canvas.cells(&slots(&held, set), Tone::Faint, 0..ways);
        for (age, &line) in lines.iter().enumerate() {
            let tone = last.filter(|last| last.1 == line).map_or(Tone::Idle, |last| last.0.tone());
            canvas.cell(slots(&held, set).nth(age), tone, &line.to_string()).key("line", line).group(line).secret();
        }
    }
    if let Some(line) = cache.evicted {
        let mut place = slots(&dropped, cache.set_of(line)).nth(ways - 1);
        place.y += 4.0;
        canvas.cell(place, Tone::Faint, &line.to_string()).key("line", line).group(line).secret();
        if place.x > canvas.width() / 2.0 {
            canvas.note(place.x - 6.0, place.mid_y(), "evicted").end().secret();
        } else {
            canvas.note(place.right() + 6.0, place.mid_y(), "evicted").secret();
        }
    }
}
