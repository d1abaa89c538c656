//! The bytes of the blocks that hold the values shown. A K block is drawn whole, too finely for its digits.

use super::blocks::MOST_SHOWN;
use super::hex;
use super::tensor::Tensor;
use warpbook_kit::{Canvas, Grid, Tone};
use warpbook_model::notation::text::count;
use warpbook_model::numbers::quantize::Scheme;

const ROW_HEIGHT: f64 = 21.0;
/// The least width of a byte that shows its two digits.
const DIGITS_WIDTH: f64 = 17.0;

/// Where in the tensor's bytes a value's low bits are.
pub(super) fn byte_of(scheme: Scheme, index: usize) -> usize {
    scheme.tensor_bytes() + index / scheme.block_values() * scheme.block_bytes() + scheme.byte_of(index)
}

pub(super) fn draw(canvas: &mut Canvas, tensor: &Tensor) {
    let scheme = tensor.scheme;
    let blocks = tensor.values.len().min(MOST_SHOWN).div_ceil(scheme.block_values());
    let bytes = &tensor.bytes[..scheme.tensor_bytes() + blocks * scheme.block_bytes()];
    canvas.text_line(&title(tensor, blocks)).bold().secret();
    canvas.gap(4.0);
    let rows = canvas.pick(2, 4);
    let grid = Grid::new(canvas.band(ROW_HEIGHT * rows as f64), rows, bytes.len().div_ceil(rows), 1.5);

    canvas.veil(grid.frame, "How many bytes do these values take?");
    canvas.secretly(|canvas| {
        for (at, &byte) in bytes.iter().enumerate() {
            let field = at.checked_sub(scheme.tensor_bytes()).and_then(|at| scheme.field_at(at % scheme.block_bytes()));
            let (place, is_code) = (grid.nth(at), field.is_some_and(|field| field.codes));
            let digits = if place.w >= DIGITS_WIDTH { hex(&[byte]) } else { String::new() };
            let cell = canvas.cell(place, if is_code { Tone::PrimarySoft } else { Tone::Warning }, &digits).group(at);
            if !is_code {
                cell.tip(field.map_or("FP32 scale of the tensor", |field| field.name));
            }
        }
    });

    // The caveat stands beside the legend, or under it in the narrow room.
    let legend_y = grid.frame.bottom() + 14.0;
    let next_line = canvas.legend(legend_y, &[(Tone::Warning, "scales"), (Tone::PrimarySoft, "codes")]);
    let (x, y) = canvas.pick((150.0, legend_y), (1.0, next_line));
    if scheme.has_simpler_encoder() {
        canvas.note(x, y, "Decoded exactly; our encoder is simpler than llama.cpp's.");
    }
    canvas.height = y + 8.0;
}

/// What the first `blocks` hold, and in how many bytes.
fn title(tensor: &Tensor, blocks: usize) -> String {
    let scheme = tensor.scheme;
    let room = blocks * scheme.block_values();
    let values = room.min(tensor.values.len());
    let mut title = count(values as f64, "value");
    if values < room {
        title += &format!(" and {}", count((room - values) as f64, "zero"));
    }
    title += &format!(" in {} bytes", blocks * scheme.block_bytes());
    if scheme.tensor_bytes() > 0 {
        title += &format!(", after {} for the tensor", scheme.tensor_bytes());
    }
    title
}
