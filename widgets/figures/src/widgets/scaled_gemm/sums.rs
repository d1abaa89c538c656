//! One long sum, with and without promotion: the bits that the tensor core keeps, and the error as it grows.

use super::{Inputs, Report, Signs};
use warpbook_kit::{Canvas, Chart, Grid, Rect, Refusal, Scale, Tone};
use warpbook_model::hardware::gpu::{H100, Precision};
use warpbook_model::kernels::scaled_gemm::{Accumulation, INSTRUCTION, KEPT_BITS};
use warpbook_model::notation::text::{number, percent};
use warpbook_model::numbers::float::{E4M3, floor_log2, power_of_two};
use warpbook_model::numbers::random::Random;

/// The power of two of the first bit drawn, and how many are.
const TOP_BIT: i32 = 11;
const BITS: usize = 24;
/// A product of two E4M3 values that is of middling size and uses all eight of its bits.
const TYPICAL: f64 = 11.0 / 16.0 * 13.0 / 32.0;
/// The powers of two of its first bit and its last.
const TYPICAL_FIRST_BIT: i32 = -2;
const TYPICAL_LAST_BIT: i32 = -9;
/// The inputs' scale. Being a power of two, it leaves their bits as they are.
const SCALE: f64 = 256.0;

pub(super) fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let (depth, interval) = (inputs.depth.get(), inputs.interval.multiple_of(INSTRUCTION)?);
    let factors = random_factors(depth, inputs.signs.get());
    let (never, promoted) = (Accumulation::new(&factors, usize::MAX), Accumulation::new(&factors, interval));
    let promoted_name = format!("Promoted every {}", number(interval as f64));

    // The chart lies under the bits of both sums.
    let frame = Rect::new(44.0, 222.0, canvas.width() - 56.0, 130.0);
    let worst = never.errors.iter().chain(&promoted.errors).copied().fold(0.01, f64::max);
    let chart = Chart::new(frame, Scale::linear(0.0, depth as f64), Scale::linear(0.0, worst * 1.1));
    canvas.veil(frame, "How fast does the error grow?");
    canvas.secretly(|canvas| chart.axes(canvas, "Products added", "Distance from the exact sum"));
    let runs = [(&never, "Never promoted", Tone::Warning), (&promoted, promoted_name.as_str(), Tone::Primary)];
    for (row, (run, name, tone)) in runs.into_iter().enumerate() {
        canvas.text_line(name).bold().tone(tone);
        draw_bits(canvas, run.partial.abs());
        let mut points = vec![chart.at(0.0, 0.0)];
        for (instructions, &error) in (1..).zip(&run.errors) {
            points.push(chart.at((instructions * INSTRUCTION) as f64, error));
        }
        canvas.secretly(|canvas| {
            canvas.polyline(&points, tone).bold();
            canvas.text(frame.x + 8.0, frame.y + 12.0 + 17.0 * row as f64, name).tone(tone).halo();
        });
    }
    canvas.height = frame.bottom() + 40.0;

    // A promotion is one FP32 multiply-add for every `interval` in the tensor core.
    let [tensor, ordinary] = [Precision::Fp8, Precision::Fp32].map(|precision| H100.peak(precision).unwrap_or(1.0));
    Ok(Report {
        error: promoted.error(),
        unpromoted: never.error(),
        cost: tensor / ordinary / interval as f64,
        description: format!(
            "The sum is out by {} without promotion, and by {} with it.",
            percent(never.error()),
            percent(promoted.error())
        ),
        zeroed: 0.0,
        allocated: 0,
        computed: 0,
        useful: 0.0,
    })
}

/// Pairs of E4M3 values, spread evenly up to 1.
fn random_factors(pairs: usize, signs: Signs) -> Vec<[f64; 2]> {
    let (mut random, low) = (Random::new(3), if signs == Signs::Mixed { -1.0 } else { 0.0 });
    let mut factor = || E4M3.round(SCALE * (low + (1.0 - low) * random.uniform())) / SCALE;
    (0..pairs).map(|_| [factor(), factor()]).collect()
}

/// The tensor core's sum in binary, over one more product, whose bits beyond the sum's last are lost.
fn draw_bits(canvas: &mut Canvas, sum: f64) {
    canvas.gap(4.0);
    let (names, frame) = canvas.band(42.0).split_left(canvas.pick(129.0, 49.0), 0.0);
    canvas.gap(30.0);
    let grid = Grid::new(frame, 2, BITS, canvas.pick(2.0, 1.0));

    // Bits go by their powers of two.
    let first_kept = floor_log2(sum.max(TYPICAL));
    let last_kept = first_kept + 1 - KEPT_BITS;
    let rows = [("sum", sum, last_kept..=first_kept), ("product", TYPICAL, TYPICAL_LAST_BIT..=TYPICAL_FIRST_BIT)];
    for (row, (name, value, bits)) in rows.into_iter().enumerate() {
        let label = if canvas.is_wide() { format!("{name} {}", number(value)) } else { name.into() };
        canvas.note(names.x, grid.cell(row, 0).mid_y(), &label);
        canvas.cells(&grid, Tone::Faint, row * BITS..(row + 1) * BITS);
        for column in 0..BITS {
            let bit = TOP_BIT - column as i32;
            if bits.contains(&bit) {
                let digit = if (value / power_of_two(bit)) as u64 % 2 == 1 { "1" } else { "0" };
                let tone = if bit < last_kept { Tone::Warning } else { Tone::PrimarySoft };
                canvas.cell(grid.cell(row, column), tone, digit);
            }
        }
    }

    let cell = |bit: i32| grid.cell(1, ((TOP_BIT - bit).max(0) as usize).min(BITS - 1));
    let (left, right) = (cell(first_kept).x, cell(last_kept).right());
    canvas.bracket(left, right, frame.bottom() + 8.0, &format!("{KEPT_BITS} bits kept"));
    if last_kept > TYPICAL_LAST_BIT {
        canvas.text(right + 6.0, frame.bottom() + 10.0, "lost").tone(Tone::Warning);
    }
    // The binary point.
    canvas.dot(cell(0).right() + grid.gap / 2.0, frame.mid_y(), 2.0, Tone::Ink);
}
