//! The bank map: lanes above, wired to the 32 banks of shared memory, and the words that pile up in each.

use super::lanes;
use warpbook_kit::{Canvas, Grid, Rect, Room, Shape, Tone};
use warpbook_model::hardware::memory::{BANKS, LINE_BYTES, WORD_BYTES, WarpAccess, bank};
use warpbook_model::notation::text::{count, number};

/// What the colours of a bank map mean.
pub(crate) const LEGEND: [(Tone, &str); 2] =
    [(Tone::Primary, "served at once"), (Tone::Hatched, "conflict: has to wait")];

/// One access, and how to show it.
pub(crate) struct BankMap<'a> {
    pub access: &'a WarpAccess,
    /// How many wavefronts have been served.
    pub served: u32,
    /// Whether rows are the 128-byte rows of memory that are touched, rather than wavefronts.
    pub by_address: bool,
}

impl<'a> BankMap<'a> {
    /// The finished access, a wavefront to a row.
    pub fn new(access: &'a WarpAccess) -> Self {
        Self { access, served: u32::MAX, by_address: false }
    }

    /// Draws lanes, wires, banks and piles in `frame`, of which the piles get all but 100 px.
    /// Leave 16 px above it in a narrow room.
    pub fn draw(&self, canvas: &mut Canvas, frame: Rect) {
        let (access, turns) = (self.access, self.access.schedule());
        let margin = canvas.pick(40.0, 19.0);
        let across = |y: f64, h: f64| Rect::new(frame.x + margin, y, frame.w - margin - 1.0, h);
        let waits = |lane: usize| turns[lane].is_some_and(|turn| turn >= self.served);
        let row = lanes::row(canvas, across(frame.y, 24.0), &|lane| match access.address(lane) {
            Some(at) => (
                if waits(lane) { Tone::PrimarySoft } else { Tone::Primary },
                format!("word {}", number((at / WORD_BYTES) as f64)),
            ),
            None => (Tone::Faint, "takes no part".into()),
        });
        let heads = row.with_frame(across(frame.y + 78.0, 18.0));
        let banks = (access.width as usize / WORD_BYTES as usize).max(1);
        for (lane, at) in access.lanes() {
            let (cell, head) = (row.nth(lane), heads.span(0, bank(at / WORD_BYTES), 1, banks));
            canvas
                .wire(
                    cell.mid_x(),
                    cell.bottom(),
                    head.mid_x(),
                    head.y,
                    if waits(lane) { Tone::Idle } else { Tone::Primary },
                )
                .group(lane)
                .key("bank-wire", lane)
                .secret();
        }
        for bank in (0..BANKS).step_by(canvas.pick(1, 4)) {
            canvas.note(heads.nth(bank).mid_x(), heads.frame.mid_y() + 1.0, &bank.to_string()).middle();
        }
        if canvas.is_wide() {
            canvas.note(frame.x, row.frame.mid_y(), "lane");
            canvas.note(frame.x, heads.frame.mid_y() + 1.0, "bank");
        }
        let piles = across(frame.y + 100.0, frame.h - 100.0);
        let columns = canvas.batch(Tone::Faint);
        for bank in 0..BANKS {
            columns.and(row.with_frame(piles).nth(bank));
        }
        canvas.secretly(|canvas| self.piles(canvas, row.with_frame(piles), banks));
    }

    fn piles(&self, canvas: &mut Canvas, mut grid: Grid, banks: usize) {
        let (access, turns) = (self.access, self.access.schedule());
        let rows: Vec<u64> =
            if self.by_address { access.units(LINE_BYTES) } else { (1..=access.wavefronts().into()).collect() };
        grid.rows = rows.len().max((grid.frame.h / 23.0) as usize).max(1);
        let every = (13.0 * grid.rows as f64 / grid.frame.h).ceil() as usize;
        for (at, row) in rows.iter().enumerate().filter(|(at, _)| (rows.len() - 1 - at).is_multiple_of(every.max(1))) {
            let label = row.to_string();
            if label.len() <= canvas.pick(4, 2) {
                canvas.note(grid.frame.x - 4.0, grid.cell(at, 0).mid_y(), &label).end();
            }
        }
        for (lane, at) in access.lanes() {
            let (word, turn) = (at / WORD_BYTES, turns[lane].unwrap_or(0));
            let sharers = lanes::mask_of(access, &|other, address| {
                address / WORD_BYTES == word && (self.by_address || turns[other] == turns[lane])
            });
            if sharers.trailing_zeros() as usize != lane {
                continue;
            }
            let row = if self.by_address {
                rows.iter().position(|&row| row == at / LINE_BYTES).unwrap_or(0)
            } else {
                turn as usize
            };
            let cell = grid.span(row, bank(word), 1, banks);
            let first_of_group =
                turns[lane / access.group_lanes() * access.group_lanes()..].iter().flatten().next() == Some(&turn);
            let tone = match (turn < self.served, first_of_group) {
                (false, _) => Tone::Idle,
                (_, true) => Tone::Primary,
                (_, false) => Tone::Hatched,
            };
            let lanes = sharers.count_ones();
            let tip = format!(
                "Word {}, bank {}: {} in wavefront {}",
                number(word as f64),
                bank(word),
                count(lanes.into(), "lane"),
                turn + 1
            );
            let label = if lanes > 1 || !canvas.is_wide() { String::new() } else { lane.to_string() };
            canvas.cell(cell, tone, &label).groups(sharers).tip(&tip).key("word", lane);
            if lanes > 1 {
                broadcast_mark(canvas, cell.mid_x(), cell.mid_y(), cell.w.min(cell.h) * 0.3, tone.ink())
                    .key("ring", lane);
            }
        }
    }
}

/// The legend at `y`, with the ring that marks a shared word. It takes one line, or two in a narrow room.
pub(crate) fn legend(canvas: &mut Canvas, y: f64) {
    let next = canvas.legend(y, &LEGEND);
    let (x, y) = canvas.pick((280.0, y), (1.0, next));
    canvas.cell(Rect::new(x, y - 6.0, 12.0, 12.0), Tone::Primary, "");
    broadcast_mark(canvas, x + 6.0, y, 3.4, Tone::Panel);
    canvas.note(x + 17.0, y, "one word shared by several lanes");
}

fn broadcast_mark(canvas: &mut Canvas, x: f64, y: f64, radius: f64, tone: Tone) -> &mut Shape {
    canvas.dot(x, y, radius, tone).hollow().bold()
}

/// The bank map for any access, as SVG.
pub fn bank_map_svg(access: &WarpAccess, room: Room) -> String {
    let mut canvas = Canvas::new(room);
    let frame = Rect::new(0.0, 16.0, canvas.width(), 270.0);
    BankMap::new(access).draw(&mut canvas, frame);
    legend(&mut canvas, frame.bottom() + 18.0);
    canvas.height = frame.bottom() + canvas.pick(28.0, 46.0);
    canvas.svg(&format!("The warp takes {}.", count(access.wavefronts().into(), "wavefront")))
}
