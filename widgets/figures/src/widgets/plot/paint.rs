//! Draws a plot's series.

use crate::sort::sort_by_key;
use warpbook_kit::{Canvas, Chart, Rect, Scale, Table, Tone, text_width};
use warpbook_model::notation::text::number;

/// The most rows in one series.
const MAX_ROWS: usize = 5000;
/// The most rows that get a level bar each.
const MAX_CATEGORIES: usize = 60;
/// Beyond this many points, a series is one element and its points have no tips.
const MAX_DOTS: usize = 120;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Curve,
    Points,
    Line,
    Bars,
}

pub(super) struct Series<'a> {
    pub label: &'a str,
    pub mark: Mark,
    pub tone: Option<Tone>,
    pub dashed: bool,
    pub points: Vec<(f64, f64)>,
    /// Each point's name, where the x column holds words.
    pub categories: Vec<&'a str>,
}

impl<'a> Series<'a> {
    pub fn new(label: &'a str, mark: Mark) -> Self {
        Self { label, mark, tone: None, dashed: false, points: Vec::new(), categories: Vec::new() }
    }

    /// Takes its points from two columns. A row whose y cell is empty has no point.
    pub fn fill(&mut self, rows: &[&'a Vec<String>], x: usize, y: usize) -> Result<(), String> {
        let words = rows.iter().filter(|row| Table::number(&row[x]).is_none()).count() * 2 > rows.len();
        let most = if words { MAX_CATEGORIES } else { MAX_ROWS };
        let read = |cell: &str| {
            Table::number(cell)
                .ok_or_else(|| format!("the table holds `{cell}` where a number is needed; mend the cell, or empty it"))
        };
        for row in rows.iter().filter(|row| !row[y].is_empty()) {
            self.points.push((if words { 0.0 } else { read(&row[x])? }, read(&row[y])?));
            self.categories.extend(words.then_some(row[x].as_str()));
        }
        if self.points.is_empty() || self.points.len() > most {
            return Err(format!(
                "this picks {} rows, and a series takes 1 to {most}; change which rows it picks",
                self.points.len()
            ));
        }
        if self.mark == Mark::Line {
            sort_by_key(&mut self.points, &|point| point.0);
        }
        Ok(())
    }

    /// Amber and grey mean something in a book, so a series gets them only by asking.
    fn tone(&self, index: usize) -> Tone {
        self.tone.unwrap_or(if index == 0 { Tone::Primary } else { Tone::Hue(index - 1) })
    }
}

/// Names each series with a sample of its mark. Gives the `y` below the last line.
fn legend(canvas: &mut Canvas, all: &[Series], mut y: f64) -> f64 {
    let mut x = 2.0;
    for (index, series) in all.iter().enumerate().filter(|(_, series)| !series.label.is_empty() && all.len() > 1) {
        let (width, tone) = (26.0 + text_width(series.label), series.tone(index));
        if x + width > canvas.width() && x > 2.0 {
            (x, y) = (2.0, y + 18.0);
        }
        if series.mark == Mark::Bars || !series.categories.is_empty() {
            canvas.cell(Rect::new(x + 7.0, y + 2.0, 12.0, 12.0), tone, "").strong();
        } else {
            stroke(canvas, series, &[(x, y + 8.0), (x + 20.0, y + 8.0)], tone);
            if series.mark != Mark::Curve {
                point(canvas, x + 10.0, y + 8.0, index, tone, "");
            }
        }
        canvas.note(x + 26.0, y + 8.0, series.label);
        x += width + 16.0;
    }
    if x > 2.0 { y + 18.0 } else { y }
}

fn stroke(canvas: &mut Canvas, series: &Series, points: &[(f64, f64)], tone: Tone) {
    if series.mark != Mark::Points && points.len() > 1 {
        let line = canvas.polyline(points, tone).bold();
        if series.dashed {
            line.dashed();
        }
    }
}

/// A point of the series at `index`. Neighbouring series differ in shape, and not only in colour.
fn point(canvas: &mut Canvas, x: f64, y: f64, index: usize, tone: Tone, tip: &str) {
    let corners: &[(f64, f64)] = match index % 4 {
        0 => &[],
        1 => &[(0.0, -5.5), (5.5, 0.0), (0.0, 5.5), (-5.5, 0.0)],
        2 => &[(-4.0, -4.0), (4.0, -4.0), (4.0, 4.0), (-4.0, 4.0)],
        _ => &[(0.0, -5.5), (5.5, 4.0), (-5.5, 4.0)],
    };
    let corners: Vec<_> = corners.iter().map(|(dx, dy)| (x + dx, y + dy)).collect();
    let shape = if corners.is_empty() { canvas.dot(x, y, 4.3, tone) } else { canvas.polygon(&corners, tone) }.strong();
    if !tip.is_empty() {
        shape.tip(tip);
    }
}

/// The width at which the bars at the two closest values of x stand clear of each other, in a frame `width` wide.
fn bar_width(bars: &[&Series], x: Scale, width: f64) -> f64 {
    let points = bars.iter().flat_map(|series| &series.points).filter(|point| x.holds(point.0));
    let mut places: Vec<f64> = points.map(|point| x.over(0.0, 1.0).at(point.0)).collect();
    sort_by_key(&mut places, &|&place| place);
    let closest = places.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).fold(1.0, f64::min);
    // The axis gives up the width of one group of bars, so that those at its ends stay within the frame.
    let group = width * closest / (1.0 + closest);
    (0.8 * group / bars.len().max(1) as f64).clamp(1.0, 36.0)
}

/// Draws axes and series, and sets the canvas's height.
pub(super) fn chart(canvas: &mut Canvas, all: &[Series], x: (Scale, &str), y: (Scale, &str)) -> Chart {
    let frame = Rect::new(48.0, 26.0, canvas.width() - 58.0, canvas.pick(250.0, 210.0));
    let bars: Vec<_> = all.iter().filter(|series| series.mark == Mark::Bars).collect();
    let bar = bar_width(&bars, x.0, frame.w);
    let mut chart = Chart::new(frame, x.0, y.0);
    let inset = bar * bars.len() as f64 / 2.0;
    chart.x = chart.x.over(frame.x + inset, frame.right() - inset);
    chart.axes(canvas, x.1, y.1);

    let mut bar_left = -inset;
    for (index, series) in all.iter().enumerate() {
        canvas.secretly(|canvas| {
            let (tone, mut run) = (series.tone(index), Vec::new());
            let inside = |at: usize| series.points.get(at).is_some_and(|&(x, y)| chart.holds(x, y));
            // A line runs on to the edge where it leaves the frame, and breaks until it comes back.
            for (at, &(x, y)) in series.points.iter().enumerate().filter(|_| series.mark != Mark::Bars) {
                if !y.is_nan() && (inside(at) || inside(at + 1) || inside(at.wrapping_sub(1))) {
                    run.push(chart.at(x, y));
                }
                if !inside(at) && !inside(at + 1) || y.is_nan() || at + 1 == series.points.len() {
                    stroke(canvas, series, &std::mem::take(&mut run), tone);
                }
            }
            let marks: Vec<_> = series
                .points
                .iter()
                .filter(|&&(x, y)| {
                    series.mark != Mark::Curve && chart.x.holds(x) && (series.mark == Mark::Bars || chart.y.holds(y))
                })
                .collect();
            if series.mark != Mark::Curve && marks.len() < series.points.len() {
                canvas.no_room_for(&[series.label, ", beyond the axes"].concat());
            }
            let shape = |&(x, y): &(f64, f64)| match chart.at(x, y) {
                (x, y) if series.mark == Mark::Bars => {
                    Rect::new(x + bar_left, y, bar, 0.0).union(&Rect::new(x + bar_left, chart.y.at(0.0), 0.0, 0.0))
                }
                (x, y) => Rect::new(x, y, 0.0, 0.0).inset(-1.5),
            };
            if marks.len() > MAX_DOTS {
                marks.iter().fold(canvas.batch(tone).strong(), |batch, mark| batch.and(shape(mark)));
            }
            for mark in marks.iter().filter(|_| marks.len() <= MAX_DOTS) {
                let (rect, tip) = (shape(mark), format!("{}: {} at {}", series.label, number(mark.1), number(mark.0)));
                if series.mark == Mark::Bars {
                    canvas.rect(rect, tone).strong().tip(&tip);
                } else {
                    point(canvas, rect.mid_x(), rect.mid_y(), index, tone, &tip);
                }
            }
            bar_left += if series.mark == Mark::Bars { bar } else { 0.0 };
        });
    }
    canvas.height = legend(canvas, all, frame.bottom() + 42.0);
    chart
}

/// The reader's place on the first curve. Among measured points it is a ring, so that it hides none of them.
pub(super) fn marker(canvas: &mut Canvas, chart: &Chart, values: (f64, f64), among_points: bool) {
    canvas.secretly(|canvas| {
        let (x, y) = chart.at(values.0, values.1);
        let is_inside = chart.holds(values.0, values.1);
        if is_inside {
            canvas.line(chart.frame.x, y, (x - 8.0).max(chart.frame.x), y, Tone::Muted).dashed();
            canvas.line(x, chart.frame.bottom(), x, (y + 8.0).min(chart.frame.bottom()), Tone::Muted).dashed();
        }
        if is_inside && among_points {
            canvas.dot(x, y, 8.0, Tone::Ink).hollow().bold();
        } else {
            chart.mark(canvas, values, 7.5, Tone::Panel);
            chart.mark(canvas, values, 5.5, Tone::Ink);
        }
    });
}

/// One level bar for each named row, so that long names stay readable on a phone.
pub(super) fn level_bars(canvas: &mut Canvas, all: &[Series], scale: Scale, title: &str) {
    let mut names: Vec<&str> = Vec::new();
    for name in all.iter().flat_map(|series| &series.categories) {
        if !names.contains(name) {
            names.push(name);
        }
    }
    let beside = canvas
        .is_wide()
        .then(|| names.iter().fold(0.0, |widest: f64, name| widest.max(text_width(name))) + 10.0)
        .filter(|left| *left < 300.0);
    let (scale, mut y) = (scale.over(beside.unwrap_or(2.0), canvas.width() - 50.0), 2.0);
    for name in names {
        match beside {
            Some(left) => canvas.text(left - 8.0, y + 9.0, name).end(),
            None => canvas.text(2.0, y + 6.0, name),
        };
        y += if beside.is_some() { 0.0 } else { 15.0 };
        for (index, series) in all.iter().enumerate() {
            for (_, &(_, value)) in series.categories.iter().zip(&series.points).filter(|pair| *pair.0 == name) {
                let bar = Rect::new(scale.at(0.0), y, 0.0, 18.0).union(&Rect::new(scale.at(value), y, 0.0, 0.0));
                canvas.cell(bar, series.tone(index), "").strong().secret();
                canvas.note(bar.right() + 5.0, bar.mid_y(), &number(value)).secret();
                y += 20.0;
            }
        }
        y += 7.0;
    }
    canvas.axis(&scale, y, title);
    canvas.height = legend(canvas, all, y + 42.0);
}
