//! A row for the CPU and one for each of the GPU's engines, with a bar for each span of time.

use warpbook_kit::{Canvas, Rect, Scale, Tone};
use warpbook_model::hardware::streams::{Kind, Span};
use warpbook_model::notation::text::number;

const BAR_HEIGHT: f64 = 26.0;
/// The tops of the CPU's row and of the first engine's, and the distance from one engine's to the next.
const CPU_TOP: f64 = 2.0;
const ENGINES_TOP: f64 = 64.0;
const ENGINE_PITCH: f64 = 32.0;
/// A bar is drawn this wide however short it is. It may then cover its neighbours, and has no tip.
const THINNEST: f64 = 1.5;
/// With more spans than this, the lines from calls to their work would be too many to follow.
const MOST_JOINED: usize = 60;

pub(super) struct Timeline<'a> {
    pub spans: &'a [Span],
    /// Only the spans of so many calls are drawn.
    pub calls_shown: usize,
    /// The microseconds that the axis shows.
    pub end: f64,
    /// Whether the engines that copy have rows.
    pub has_copies: bool,
    /// Bars name their chunk and their stream where there is more than one.
    pub chunks: u32,
    pub streams: u32,
}

impl Timeline<'_> {
    pub(super) fn draw(&self, canvas: &mut Canvas) {
        // Long timelines are in milliseconds, so that the axis needs no prefixes.
        let (unit, title) = if self.end < 1e4 { (1.0, "Time (µs)") } else { (1e3, "Time (ms)") };
        let clock = Scale::linear(0.0, self.end / unit).over(canvas.pick(66.0, 58.0), canvas.width() - 3.0);
        let row = |kind: Kind| Rect::new(clock.from, self.top(kind), clock.to - clock.from, BAR_HEIGHT);
        for (kind, name) in
            [(Kind::Call, "CPU"), (Kind::In, "Copy in"), (Kind::Kernel, "Kernels"), (Kind::Out, "Copy out")]
        {
            if self.has_copies || matches!(kind, Kind::Call | Kind::Kernel) {
                canvas.text(1.0, row(kind).mid_y(), name);
                canvas.rect(row(kind), Tone::Faint);
            }
        }
        let frame = row(Kind::Call).union(&row(Kind::Out));
        canvas.veil(frame, "Make your prediction first");

        let bar = |span: &Span| {
            let (left, right) = (clock.at(span.start / unit), clock.at(span.end / unit));
            Rect { x: left, w: (right - left - 0.5).max(THINNEST), ..row(span.kind) }
        };
        canvas.secretly(|canvas| {
            if self.spans.len() <= MOST_JOINED {
                self.draw_joins(canvas, &bar);
            }
            // Calls are drawn last, since a wait that follows a very short one would hide it.
            for is_call in [false, true] {
                for span in self.shown().filter(|span| (span.kind == Kind::Call) == is_call) {
                    self.draw_bar(canvas, span, bar(span));
                }
            }
        });

        canvas.axis(&clock, frame.bottom() + 6.0, title);
        let mut legend = vec![(Tone::Muted, "a call"), (Tone::WarningSoft, "waiting"), (Tone::Primary, "a kernel")];
        if self.has_copies {
            legend.push((Tone::PrimarySoft, "a copy"));
        }
        canvas.end_with_legend(frame.bottom() + 58.0, &legend);
    }

    fn shown(&self) -> impl Iterator<Item = &Span> {
        self.spans.iter().filter(|span| span.call < self.calls_shown)
    }

    /// The top of the row that has spans of this kind. Without copies, the GPU has only the kernels' row.
    fn top(&self, kind: Kind) -> f64 {
        match kind {
            Kind::Call | Kind::Wait => CPU_TOP,
            Kind::Kernel if self.has_copies => ENGINES_TOP + ENGINE_PITCH,
            Kind::Out if self.has_copies => ENGINES_TOP + 2.0 * ENGINE_PITCH,
            Kind::In | Kind::Kernel | Kind::Out => ENGINES_TOP,
        }
    }

    /// A line from each call to the work that it queued.
    fn draw_joins(&self, canvas: &mut Canvas, bar: &dyn Fn(&Span) -> Rect) {
        for job in self.shown().filter(|span| !matches!(span.kind, Kind::Call | Kind::Wait)) {
            if let Some(call) = self.spans.iter().find(|span| span.kind == Kind::Call && span.call == job.call) {
                let (from, to) = (bar(call), bar(job));
                let points = [(from.right(), from.bottom()), (to.x, ENGINES_TOP), (to.x, to.y)];
                canvas.polyline(&points, Tone::Idle).group(job.call);
            }
        }
    }

    fn draw_bar(&self, canvas: &mut Canvas, span: &Span, bar: Rect) {
        let chunk = if self.chunks > 1 { span.chunk.to_string() } else { String::new() };
        let (tone, label, name) = match span.kind {
            Kind::Call => (Tone::Muted, "", "A call"),
            Kind::Wait => (Tone::WarningSoft, "waits", "The CPU waits"),
            Kind::In => (Tone::PrimarySoft, chunk.as_str(), "A copy in"),
            Kind::Kernel => (Tone::Primary, chunk.as_str(), "A kernel"),
            Kind::Out => (Tone::PrimarySoft, chunk.as_str(), "A copy out"),
        };
        let cell = canvas.cell(bar, tone, label).group(span.call);
        if bar.w > THINNEST {
            let mut tip = format!("{name}: {} µs", number(span.end - span.start));
            if self.streams > 1 && span.kind != Kind::Wait {
                tip += &format!(", in stream {}", span.chunk % self.streams);
            }
            cell.tip(&tip);
        }
    }
}
