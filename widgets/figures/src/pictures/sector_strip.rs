//! The sector strip: lanes above, wired to the bytes of global memory that they touch below.

use super::lanes;
use warpbook_kit::{Canvas, Grid, Rect, Room, Tone, text_width};
use warpbook_model::hardware::memory::{LANES, LINE_BYTES, SECTOR_BYTES, WarpAccess};
use warpbook_model::notation::text::{count, number};

/// How far [`Strip::draw`] reaches below its `top`.
pub(crate) const HEIGHT: f64 = 166.0;

/// What the colours of a strip mean.
pub(crate) const LEGEND: [(Tone, &str); 3] =
    [(Tone::Primary, "used"), (Tone::Hatched, "moved, not used"), (Tone::Faint, "not moved")];

/// One access, and how to count it.
pub(crate) struct Strip<'a> {
    pub access: &'a WarpAccess,
    /// The bytes fetched at a time: 32, 64 or 128.
    pub unit: u64,
    /// How many of the fetches, from the lowest address, have arrived.
    pub arrived: usize,
    /// The fewest lines to show, so that patterns can be compared at one scale.
    pub lines: u64,
}

/// A sector's place on the strip.
struct Slot {
    sector: u64,
    rect: Rect,
}

impl<'a> Strip<'a> {
    /// The finished access, in sectors.
    pub fn new(access: &'a WarpAccess) -> Self {
        Self { access, unit: SECTOR_BYTES, arrived: LANES, lines: 4 }
    }

    /// Draws lanes, wires and memory across the canvas. Leave 16 px above `top` in a narrow room.
    pub fn draw(&self, canvas: &mut Canvas, top: f64) {
        let (access, units) = (self.access, self.access.units(self.unit));
        let turn = |address: u64| units.iter().position(|&unit| unit == address / self.unit);
        let here = |address: u64| turn(address).is_some_and(|turn| turn < self.arrived);
        let row =
            lanes::row(canvas, Rect::new(1.0, top, canvas.width() - 2.0, 24.0), &|lane| match access.address(lane) {
                Some(at) => (
                    if here(at) { Tone::Primary } else { Tone::PrimarySoft },
                    format!("{} at byte {}", count(access.width.into(), "byte"), number(at as f64)),
                ),
                None => (Tone::Faint, "takes no part".into()),
            });

        canvas.veil(Rect::new(1.0, top + 104.0, canvas.width() - 2.0, 36.0), "Which sectors will the lanes touch?");
        canvas.secretly(|canvas| {
            let slots = self.lay_out(canvas, Rect::new(1.0, top + 104.0, canvas.width() - 2.0, 36.0), &units);
            for Slot { sector, rect } in &slots {
                let start = sector * SECTOR_BYTES;
                let users = lanes::mask_of(access, &|_, at| at / self.unit == start / self.unit);
                if users == 0 {
                    canvas.rect(*rect, Tone::Faint);
                    continue;
                }
                let tip =
                    format!("Sector {}: {} of 32 bytes used", number(*sector as f64), self.used(start, SECTOR_BYTES));
                canvas.rect(*rect, if here(start) { Tone::Hatched } else { Tone::Idle }).groups(users).tip(&tip);
            }
            for (lane, at) in access.lanes() {
                let Some(Slot { rect, .. }) = slots.iter().find(|slot| slot.sector == at / SECTOR_BYTES) else {
                    continue;
                };
                let byte = rect.w / SECTOR_BYTES as f64;
                let width = (byte * f64::from(access.width)).max(1.2);
                let bytes = Rect {
                    x: (rect.x + byte * (at % SECTOR_BYTES) as f64).min(rect.right() - width),
                    w: width,
                    ..*rect
                };
                let (cell, tone) = (row.nth(lane), if here(at) { Tone::Primary } else { Tone::Idle });
                canvas.wire(cell.mid_x(), cell.bottom(), bytes.mid_x(), bytes.y, tone).group(lane).key("wire", lane);
                // Roomy elements are told apart by a hairline; tight ones overlap, which hides the seams.
                let bytes = if width >= 9.0 { Rect { x: bytes.x + 0.6, w: width - 1.2, ..bytes } } else { bytes };
                let tone = if here(at) { Tone::Primary } else { Tone::PrimarySoft };
                canvas.rect(bytes.inset(-0.35), tone).group(lane).key("bytes", lane);
            }
        });
    }

    /// Draws what crosses the bus: the fetches side by side in 32 places, each teal for the share
    /// of it that is used. A narrow `frame` should be tall enough for two rows.
    pub fn tray(&self, canvas: &mut Canvas, frame: Rect) {
        let rows = if frame.w < 400.0 && frame.h >= 30.0 { 2 } else { 1 };
        let grid = Grid::new(frame, rows, LANES / rows, canvas.pick(3.0, 2.5));
        let places = canvas.batch(Tone::Faint);
        for place in 0..LANES {
            places.and(grid.nth(place));
        }
        for (place, unit) in self.access.units(self.unit).into_iter().take(self.arrived).enumerate() {
            let (cell, users) = (grid.nth(place), lanes::mask_of(self.access, &|_, at| at / self.unit == unit));
            let share = self.used(unit * self.unit, self.unit) as f64 / self.unit as f64;
            canvas.rect(cell, Tone::Hatched).groups(users).secret();
            canvas.rect(Rect { w: cell.w * share, ..cell }.inset(-0.35), Tone::Primary).groups(users).secret();
        }
    }

    /// The bytes of a span that some lane asked for.
    fn used(&self, start: u64, bytes: u64) -> u64 {
        let mask = lanes::mask_of(self.access, &|_, at| (start..start + bytes).contains(&at));
        WarpAccess { mask, ..self.access.clone() }.bytes_used()
    }

    /// The lines to show: those touched, the gaps between them if all fit, and enough more to make up the minimum.
    fn shown_lines(&self, most: u64) -> Vec<u64> {
        let mut lines = self.access.units(LINE_BYTES);
        let (first, last) = (lines.first().copied().unwrap_or(0), lines.last().copied().unwrap_or(0));
        if last - first < most {
            let first = if last < self.lines { 0 } else { first };
            lines = (first..=last.max(first + self.lines - 1)).collect();
        }
        lines
    }

    /// Places the sectors, and draws the brackets and folds. When lines crowd, sectors that are not fetched give up width.
    fn lay_out(&self, canvas: &mut Canvas, frame: Rect, units: &[u64]) -> Vec<Slot> {
        let roomy = canvas.pick(12, 8);
        let lines = self.shown_lines(roomy);
        let crowded = lines.len() as u64 > roomy;
        let weight =
            |sector: u64| if !crowded || units.contains(&(sector * SECTOR_BYTES / self.unit)) { 1.0 } else { 0.25 };
        let folded = |at: usize| at > 0 && lines[at] != lines[at - 1] + 1;
        let (gap, fold) =
            if crowded { canvas.pick((2.5, 6.0), (1.2, 3.0)) } else { canvas.pick((5.0, 20.0), (3.0, 12.0)) };
        let space = |at: usize| if folded(at) { fold } else { gap * f64::from(at > 0) };
        let (mut weights, mut spaces) = (0.0, 0.0);
        for (at, line) in lines.iter().enumerate() {
            weights += (0..4).map(|sector| weight(line * 4 + sector)).sum::<f64>();
            spaces += space(at);
        }
        let (pitch, mut x, mut slots) = ((frame.w - spaces) / weights, frame.x, Vec::new());
        for (at, &line) in lines.iter().enumerate() {
            if folded(at) {
                let (middle, lean) = (x + fold / 2.0, fold / 7.0);
                let zigzag = [0.0, 1.0, 2.0, 3.0, 4.0]
                    .map(|turn: f64| (middle + lean * (turn % 2.0 * 2.0 - 1.0), frame.y + frame.h * turn / 4.0));
                canvas.polyline(&zigzag, Tone::Muted);
            }
            x += space(at);
            let left = x;
            for sector in line * 4..line * 4 + 4 {
                let width = pitch * weight(sector);
                let seam = (width / 8.0).min(2.0);
                slots.push(Slot { sector, rect: Rect { x: x + seam / 2.0, w: width - seam, ..frame } });
                x += width;
            }
            let (long, short) = (format!("line {}", number(line as f64)), number(line as f64));
            let last = format!("line {}", number(lines[lines.len() - 1] as f64));
            let label = if crowded {
                ""
            } else if text_width(&last) + 4.0 < x - left {
                &long
            } else {
                &short
            };
            canvas.bracket(left + 0.5, x - 0.5, frame.bottom() + 7.0, label);
        }
        if crowded {
            let folds = if (0..lines.len()).any(folded) { "; a zigzag folds away a gap" } else { "" };
            canvas
                .note(
                    frame.mid_x(),
                    frame.bottom() + 18.0,
                    &(count(lines.len() as f64, "line") + " of 128 bytes" + folds),
                )
                .middle();
        }
        slots
    }
}

/// The sector strip for any access, as SVG.
pub fn sector_strip_svg(access: &WarpAccess, room: Room) -> String {
    let mut canvas = Canvas::new(room);
    Strip::new(access).draw(&mut canvas, 16.0);
    canvas.height = canvas.legend(HEIGHT + 28.0, &LEGEND) - 8.0;
    canvas.svg(&format!("The warp touches {}.", count(access.sectors().into(), "sector")))
}
