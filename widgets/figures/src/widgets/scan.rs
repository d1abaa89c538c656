//! A prefix sum, step by step; and the scatter that one steers.

mod scatter;
mod sums;

use scatter::Scatter;
use warpbook_kit::{Canvas, Choices, Expression, Grid, Output, Parameter, Refusal, Step, Text, Widget};
use warpbook_kit::{choices, parameters, readouts, widget};
use warpbook_model::kernels::scan::Method;
use warpbook_model::notation::text::count;

const MOST_VALUES: usize = 16;
/// The room for the names of the rows.
const MARGIN: f64 = 45.0;
const CELL_HEIGHT: f64 = 18.0;

#[derive(Clone, Copy, PartialEq)]
enum View {
    Sums,
    Compact,
}

const VIEWS: Choices<View> = choices![View::Sums => "sums": "Running totals", View::Compact => "compact": "Compaction"];

/// A [`Method`] without the size of its groups, which is a parameter of its own.
#[derive(Clone, Copy, PartialEq)]
enum MethodName {
    Serial,
    KoggeStone,
    BrentKung,
    Groups,
}

const METHODS: Choices<MethodName> = choices![
    MethodName::Serial => "serial": "A loop",
    MethodName::KoggeStone => "kogge-stone": "Kogge–Stone",
    MethodName::BrentKung => "brent-kung": "Brent–Kung",
    MethodName::Groups => "groups": "In groups",
];

parameters! {
    struct Inputs {
        view: View = Parameter::choice("Show", VIEWS, "sums")
            .help("The additions of a scan, or the scatter that follows one."),
        method: MethodName = Parameter::choice("Method", METHODS, "kogge-stone")
            .help("Which additions are made, and when."),
        size: usize = Parameter::choice("Values", choices![8, 16], "16").help("How many values are scanned."),
        group: usize = Parameter::choice("Group size", choices![2, 4, 8], "4")
            .help("Values in a group, for the method `groups`."),
        values: Text = Parameter::text("Input", "3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3")
            .help("Whole numbers from 0 to 9. Those past `size` are left out, and zeros make up a short list."),
        keep: Expression = Parameter::expression("keep =", "x % 2 == 0")
            .help("Whether the value `x`, at index `i`, is kept."),
        place: Expression = Parameter::expression("place =", "keep ? before : -1").help(
            "Where a value is written, from `i`, `keep`, the kept values `before` it and their `total`; \
             nowhere if negative.",
        ),
        step: Step = Parameter::step("Step", 1.0),
    }
}

readouts! {
    struct Report {
        steps: usize = Output::number("Steps"),
        additions: usize = Output::number("Additions"),
        total: i64 = Output::number("Total"),
        filled: usize = Output::number("Places filled").quiet(),
        clashes: usize = Output::number("Places written twice").quiet(),
        split: bool = Output::yes_no("Split in order").quiet(),
    }
}

pub(super) static WIDGET: Widget = widget!(
    "scan",
    "Running totals by four methods, step by step; or a scan of ones and zeros that tells each value where to go.",
    Inputs,
    Report,
    draw
);

fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let values = read_values(inputs)?;
    let size = values.len();
    let method = match inputs.method.get() {
        MethodName::Serial => Method::Serial,
        MethodName::KoggeStone => Method::KoggeStone,
        MethodName::BrentKung => Method::BrentKung,
        MethodName::Groups => Method::Groups(inputs.group.get()),
    };
    let steps = method.steps(size);
    let additions: usize = steps.iter().map(|step| step.sources.iter().flatten().count()).sum();

    match inputs.view.get() {
        View::Sums => {
            sums::draw(canvas, method, &values, &steps, inputs.step.up_to(steps.len() as u32) as usize);
            Ok(Report {
                steps: steps.len(),
                additions,
                total: values.iter().sum(),
                filled: size,
                clashes: 0,
                split: false,
                description: format!(
                    "The running totals of {size} values take {}, in {}.",
                    count(additions as f64, "addition"),
                    count(steps.len() as f64, "step")
                ),
            })
        }
        View::Compact => {
            let scatter = Scatter::new(inputs, &values, &steps)?;
            scatter.draw(canvas);
            let (total, filled) = (scatter.total, scatter.places_written_at_least(1));
            Ok(Report {
                steps: steps.len(),
                additions,
                total,
                filled,
                clashes: scatter.places_written_at_least(2),
                split: scatter.is_stable_split(),
                description: format!(
                    "The test keeps {total} of {size} values, and the writes fill {}.",
                    count(filled as f64, "place")
                ),
            })
        }
    }
}

/// The typed values, cut or filled with zeros to the chosen size.
fn read_values(inputs: &Inputs) -> Result<Vec<i64>, Refusal> {
    let typed = inputs.values.numbers(MOST_VALUES, 0.0, 9.0)?;
    if typed.iter().any(|value| value.fract() != 0.0) {
        return Err(inputs.values.refuse("`values` must be whole numbers"));
    }
    Ok((0..inputs.size.get()).map(|at| typed.get(at).map_or(0, |&value| value as i64)).collect())
}

/// Takes the next band of the canvas for a row of cells, and writes its name in the margin.
fn add_row(canvas: &mut Canvas, name: &str, cells: usize) -> Grid {
    let (margin, frame) = canvas.band(CELL_HEIGHT).split_left(MARGIN, 0.0);
    canvas.note(margin.x, margin.mid_y(), name);
    Grid::new(frame, 1, cells, canvas.pick(8.0, 1.5))
}
