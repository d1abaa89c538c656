//! The bytes that each method moves and the extra memory that it needs, as bars on one scale.

use super::Bytes;
use warpbook_kit::{Canvas, Rect, Scale, Tone};
use warpbook_model::kernels::attention::Attention;
use warpbook_model::notation::text::prefixed;

/// A row is a line of text over a bar.
const TITLE: f64 = 18.0;
const BAR: f64 = 24.0;
const ROW: f64 = TITLE + 1.0 + BAR;
const ROW_GAP: f64 = 9.0;

pub(super) fn draw(canvas: &mut Canvas, shape: &Attention, Bytes { plain, flash, least }: Bytes) {
    canvas.heading("Bytes moved");
    let [plain_row, flash_row, cached_row] = canvas.band(3.0 * ROW + 2.0 * ROW_GAP).rows([1.0; 3], ROW_GAP);
    canvas.gap(22.0);
    canvas.heading("Extra memory");
    let [table_row, statistics_row] = canvas.band(2.0 * ROW + ROW_GAP).rows([1.0; 2], ROW_GAP);

    let (table, statistics) = (shape.table_bytes() as f64, shape.statistics_bytes() as f64);
    let scale = Scale::linear(0.0, plain.max(flash)).over(plain_row.x, plain_row.right());
    let trips = ["write S", "read S", "write P", "read P"];
    let bars = [
        (plain_row, Bar { title: "Plain: three kernels", needed: least, total: plain, overhead: &trips }),
        (flash_row, Bar { title: "Flash, with no cache", needed: least, total: flash, overhead: &["K and V again"] }),
        (cached_row, Bar::all_needed("Flash, if L2 catches every repeat", least)),
        (table_row, Bar { title: "Plain: the table of scores", needed: 0.0, total: table, overhead: &["S"] }),
        (statistics_row, Bar::all_needed("Flash: one number for each query", statistics)),
    ];
    for (row, bar) in bars {
        bar.draw(canvas, row, &scale, row == flash_row);
    }
    canvas.veil(flash_row.split_top(TITLE, 1.0).1, "How long is this bar?");
    let legend = [(Tone::Primary, "needed by any method"), (Tone::WarningSoft, "overhead")];
    canvas.end_with_legend(canvas.height + 18.0, &legend);
    canvas.gap(2.0);
}

/// A number of bytes: first those that any method needs, and then equal pieces of overhead.
struct Bar<'a> {
    title: &'a str,
    needed: f64,
    total: f64,
    /// The name of each piece.
    overhead: &'a [&'a str],
}

impl<'a> Bar<'a> {
    fn all_needed(title: &'a str, bytes: f64) -> Self {
        Self { title, needed: bytes, total: bytes, overhead: &[] }
    }

    fn draw(&self, canvas: &mut Canvas, row: Rect, scale: &Scale, is_secret: bool) {
        let (line, track) = row.split_top(TITLE, 1.0);
        canvas.note(line.x, line.mid_y(), self.title);
        canvas.secretly_if(is_secret, |canvas| {
            canvas.text(line.right(), line.mid_y(), &prefixed(self.total, "B")).end().bold();
            let start = scale.at(self.needed);
            if self.total > self.needed {
                let pitch = (scale.at(self.total) - start) / self.overhead.len() as f64;
                for (piece, name) in self.overhead.iter().enumerate() {
                    let place = Rect { x: start + pitch * piece as f64, w: (pitch - 1.0).max(0.5), ..track };
                    canvas.cell(place, Tone::WarningSoft, name);
                }
            }
            if self.needed > 0.0 {
                canvas.cell(Rect { w: (start - 2.0).max(1.0), ..track }, Tone::Primary, "Q K V O");
            }
        });
    }
}
