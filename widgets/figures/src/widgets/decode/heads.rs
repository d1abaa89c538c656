//! The query heads, each wired to the keys and values that it reads.

use warpbook_kit::{Canvas, Grid, Rect, Tone};
use warpbook_model::kernels::decode::Transformer;
use warpbook_model::notation::text::count;

pub(super) fn draw(canvas: &mut Canvas, model: &Transformer) {
    // A latent vector is one thing that all the heads share.
    let (heads, shared) = (model.heads() as usize, model.kv_heads.unwrap_or(1.0) as usize);
    canvas.text_line(&count(model.heads(), "query head")).bold();
    canvas.gap(4.0);
    let queries = Grid::new(canvas.band(22.0), 1, heads, 2.0);
    canvas.gap(80.0);

    // The cache is drawn to scale. The whole shelf is a key and a value for every head.
    let shelf = canvas.band(40.0);
    let w = shelf.w * model.cached_numbers() / (2.0 * model.width);
    let stored = Grid::new(Rect { x: (canvas.width() - w) / 2.0, w, ..shelf }, 2, shared, 2.0);
    canvas.cell(shelf, Tone::Faint, "");
    for head in 0..heads {
        let (query, kv_head) = (queries.nth(head), head * shared / heads);
        canvas.cell(query, Tone::PrimarySoft, "q").group(kv_head);
        canvas.wire(query.mid_x(), query.bottom(), stored.nth(kv_head).mid_x(), shelf.y, Tone::Muted).group(kv_head);
    }
    if model.kv_heads.is_some() {
        for (row, name) in ["k", "v"].into_iter().enumerate() {
            for kv_head in 0..shared {
                canvas.cell(stored.cell(row, kv_head), Tone::Primary, name).group(kv_head);
            }
        }
    } else {
        canvas.cell(stored.frame, Tone::Primary, "latent").group(0);
    }

    canvas.gap(6.0);
    let cached = count(model.cached_numbers(), "number");
    canvas.text_line(&format!("Cached for one token, in one layer: {cached}")).bold();
    canvas.gap(2.0);
}
