//! A line down the page for each thread and a bar for each word of memory, with an arrow for each access.

use warpbook_kit::{Canvas, Rect, Scale, Shape, Tone};
use warpbook_model::hardware::ordering::{Fence, History, Message};

/// Where time starts and ends.
const TOP: f64 = 42.0;
const BOTTOM: f64 = 372.0;
const TITLE_Y: f64 = 9.0;
/// The distance between two lines of a thread's code, and from its line down the page to that code.
const LEADING: f64 = 15.0;
const CODE_MARGIN: f64 = 8.0;

/// The accesses, as groups of shapes that light together.
const VALUE_STORE: usize = 0;
const FLAG_STORE: usize = 1;
const POLLS: usize = 2;
const VALUE_LOAD: usize = 3;

/// The `x` of each thread's line, and of the middle of each word's bar.
#[derive(Clone, Copy)]
struct Columns {
    writer: f64,
    value: f64,
    flag: f64,
    l1: f64,
    reader: f64,
    /// From the middle of a bar to its edge.
    half_bar: f64,
}

struct Diagram {
    columns: Columns,
    clock: Scale,
    message: Message,
    history: History,
}

pub(super) fn draw(canvas: &mut Canvas, message: Message, history: History) {
    // The clock holds still for short histories. It starts early enough for the old values to show, and ends late
    // enough for the reader's last three labels to fit below the flag's return.
    let end = (history.done.max(1150) + 110).max(history.flag_seen * 6 / 5);
    let clock = Scale::linear(-90.0, f64::from(end)).over(TOP, BOTTOM);
    let columns = canvas.pick(
        Columns { writer: 170.0, value: 310.0, flag: 366.0, l1: 490.0, reader: 548.0, half_bar: 16.0 },
        Columns { writer: 78.0, value: 128.0, flag: 162.0, l1: 218.0, reader: 254.0, half_bar: 10.0 },
    );
    let diagram = Diagram { columns, clock, message, history };
    diagram.draw_columns(canvas);
    diagram.draw_l2(canvas);
    diagram.draw_writer(canvas);
    diagram.draw_l1(canvas);
    diagram.draw_polls(canvas);
    diagram.draw_load(canvas);
    let legend =
        [(Tone::WarningSoft, "old"), (Tone::PrimarySoft, "new"), (Tone::Faint, "not held"), (Tone::Hatched, "waiting")];
    canvas.end_with_legend(BOTTOM + 18.0, &legend);
}

impl Diagram {
    fn y(&self, cycle: u32) -> f64 {
        self.clock.at(cycle.into())
    }

    /// The name of each column, and the threads' lines.
    fn draw_columns(&self, canvas: &mut Canvas) {
        let Columns { writer, value, flag, l1, reader, .. } = self.columns;
        canvas.text(writer, TITLE_Y, canvas.pick("Writer, on one SM", "Writer")).end().bold();
        canvas.text(reader, TITLE_Y, canvas.pick("Reader, on another", "Reader")).bold();
        canvas.text((value + flag) / 2.0, TITLE_Y, "L2").middle().bold();
        canvas.text(l1, TITLE_Y, canvas.pick("Reader's L1", "L1")).middle().bold();
        for (x, name) in [(value, "value"), (flag, "flag"), (l1, "value")] {
            canvas.note(x, TOP - 12.0, name).middle();
        }
        for x in [writer, reader] {
            canvas.arrow(x, TOP - 18.0, x, BOTTOM, Tone::Idle);
        }
        canvas.note(writer - CODE_MARGIN, BOTTOM - 6.0, "time").end();
    }

    /// A stretch of a word's bar, with what it holds written at the top.
    fn draw_held(&self, canvas: &mut Canvas, x: f64, (from, to): (f64, f64), tone: Tone, held: &str) {
        let half_bar = self.columns.half_bar;
        canvas.rect(Rect::new(x - half_bar, from, 2.0 * half_bar, to - from), tone);
        canvas.text(x, from + 8.0, held).middle();
    }

    /// The two words in L2, each of which is 0 until its store lands.
    fn draw_l2(&self, canvas: &mut Canvas) {
        let Self { columns, history, .. } = self;
        for (x, lands, new) in [(columns.value, history.value_lands, "42"), (columns.flag, history.flag_lands, "1")] {
            self.draw_held(canvas, x, (TOP, self.y(lands)), Tone::WarningSoft, "0");
            self.draw_held(canvas, x, (self.y(lands), BOTTOM), Tone::PrimarySoft, new);
        }
    }

    /// The old value in the reader's L1, until a fence empties it.
    fn draw_l1(&self, canvas: &mut Canvas) {
        self.draw_held(canvas, self.columns.l1, (TOP, BOTTOM), Tone::Faint, "");
        if self.message.cached {
            let until = if self.history.hits { BOTTOM } else { self.y(self.history.flag_seen + self.message.trip) };
            self.draw_held(canvas, self.columns.l1, (TOP, until), Tone::WarningSoft, "0");
        }
    }

    /// The two stores, and the fence between them.
    fn draw_writer(&self, canvas: &mut Canvas) {
        let Self { columns: Columns { writer, value, flag, half_bar, .. }, message, history, .. } = *self;
        let (value_sent, value_lands) = (self.y(0), self.y(history.value_lands));
        let (flag_sent, flag_lands) = (self.y(history.flag_sent), self.y(history.flag_lands));
        if message.writer == Fence::Device {
            draw_wait(canvas, writer, value_sent + 3.0, flag_sent - 3.0);
            let acknowledged = self.y(history.value_lands + message.trip);
            canvas.arrow(value - half_bar, value_lands, writer + 5.0, acknowledged, Tone::Muted).dashed();
        }
        let store = canvas.arrow(writer, value_sent, value - half_bar, value_lands, Tone::Primary);
        store.bold().group(VALUE_STORE).tip("The value's store");
        let store = canvas.arrow(writer, flag_sent, flag - half_bar, flag_lands, Tone::Ink);
        store.group(FLAG_STORE).tip("The flag's store");

        let (x, mut y) = (writer - CODE_MARGIN, value_sent - 3.0);
        canvas.text(x, y, canvas.pick("value = 42", "value=42")).end().mono().group(VALUE_STORE);
        y += LEADING;
        write_fence(canvas, x, y, message.writer, Shape::end);
        if message.writer != Fence::None {
            y += LEADING;
        }
        canvas.text(x, flag_sent.max(y), canvas.pick("flag = 1", "flag=1")).end().mono().group(FLAG_STORE);
    }

    /// The reader's round trips to the flag, of which the last finds it set.
    fn draw_polls(&self, canvas: &mut Canvas) {
        let (reader, flag_edge) = (self.columns.reader, self.columns.flag + self.columns.half_bar);
        for poll in 0..self.history.polls {
            let [sent, turns, back] = [0, 1, 2].map(|trips| self.y((2 * poll + trips) * self.message.trip));
            let (tone, answer, answer_tone) = if poll + 1 == self.history.polls {
                (Tone::Ink, "flag is 1", Tone::Ink)
            } else {
                (Tone::Idle, "flag is 0", Tone::Muted)
            };
            canvas.line(reader, sent, flag_edge, turns, tone).group(POLLS);
            canvas.arrow(flag_edge, turns, reader, back, tone).group(POLLS).tip("A poll of the flag");
            canvas.text(reader + CODE_MARGIN, back - 8.0, answer).tone(answer_tone).group(POLLS);
        }
    }

    /// The reader's fence, and then its load of the value from L1 or L2.
    fn draw_load(&self, canvas: &mut Canvas) {
        let Self { columns: Columns { reader, value, l1, half_bar, .. }, message, history, .. } = *self;
        let (flag_seen, sent) = (self.y(history.flag_seen), self.y(history.load_sent));
        if message.reader == Fence::Device {
            draw_wait(canvas, reader, flag_seen + 2.0, sent - 2.0);
        }
        let (x, mut y) = (reader + CODE_MARGIN, flag_seen + 7.0);
        write_fence(canvas, x, y, message.reader, |text| text);
        if message.reader != Fence::None {
            y += LEADING;
        }
        y = y.max(sent);
        canvas.text(x, y, "load value").group(VALUE_LOAD);

        let (tone, answer) = if history.is_stale { (Tone::Warning, "gets 0") } else { (Tone::Primary, "gets 42") };
        let source = half_bar + if history.hits { l1 } else { value };
        // A hit is drawn slower than it is, so that its two legs can be told apart.
        let done = self.y(history.done).max(sent + 12.0);
        let turns = (sent + done) / 2.0;
        canvas.secretly(|canvas| {
            canvas.line(reader, sent, source, turns, tone).bold().group(VALUE_LOAD);
            canvas.arrow(source, turns, reader, done, tone).bold().group(VALUE_LOAD).tip("The load of the value");
            canvas.text(x, done.max(y + LEADING), answer).bold().tone(tone).group(VALUE_LOAD);
        });
    }
}

/// A bar on a thread's line for as long as it waits at a fence.
fn draw_wait(canvas: &mut Canvas, x: f64, from: f64, to: f64) {
    canvas.rect(Rect::new(x - 4.0, from, 8.0, to - from), Tone::Hatched);
}

/// A fence's line of code. The narrow room has space only for its name in words.
fn write_fence(canvas: &mut Canvas, x: f64, y: f64, fence: Fence, align: fn(&mut Shape) -> &mut Shape) {
    let name = match fence {
        Fence::None => "",
        Fence::Block => canvas.pick("__threadfence_block()", "block fence"),
        Fence::Device => canvas.pick("__threadfence()", "fence"),
    };
    let is_code = canvas.is_wide() && fence != Fence::None;
    let text = align(canvas.text(x, y, name));
    if is_code {
        text.mono();
    }
}
