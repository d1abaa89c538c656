//! A ribbon from every GPU to every other, as wide as the tokens that it carries.

use warpbook_kit::{Canvas, Rect, Tone};
use warpbook_model::kernels::moe::{DISPATCH_BYTES, Routing};
use warpbook_model::notation::text::{decimals, prefixed};

/// The tokens that each GPU sends to each.
pub(super) struct Exchange {
    sent: Vec<usize>,
    gpus: usize,
}

/// How a row of GPUs shares the canvas's width.
#[derive(Clone, Copy)]
struct Widths {
    token: f64,
    /// What every GPU has besides its tokens, so that one with few has room for its number.
    padding: f64,
    gap: f64,
}

impl Exchange {
    pub(super) fn new(routing: &Routing, gpus: usize) -> Self {
        Self { sent: routing.exchange(gpus), gpus }
    }

    fn between(&self, from: usize, to: usize) -> usize {
        self.sent[from * self.gpus + to]
    }

    /// The tokens that reach a GPU, its own among them.
    fn received(&self, to: usize) -> usize {
        (0..self.gpus).map(|from| self.between(from, to)).sum()
    }

    pub(super) fn received_over_link(&self, to: usize) -> usize {
        self.received(to) - self.between(to, to)
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        canvas.text_line("The GPU that has the token").tone(Tone::Muted);
        canvas.gap(2.0);
        let [senders, ribbons, receivers] = canvas.band(190.0).rows([24.0, 138.0, 24.0], 2.0);
        canvas.gap(4.0);
        let amounts = Rect { x: 0.0, w: canvas.width(), ..canvas.band(40.0) };
        canvas.gap(2.0);
        canvas.text_line("The GPU that has the expert, and the MB that it receives").tone(Tone::Muted);

        let (gpus, gap) = (self.gpus as f64, canvas.pick(10.0, 4.0));
        let padding = if self.gpus > 1 { 10.0 } else { 0.0 };
        let token = (senders.w - gap * (gpus - 1.0) - padding * gpus) / self.sent.iter().sum::<usize>() as f64;
        let widths = Widths { token, padding, gap };
        let landings = self.draw_receivers(canvas, receivers, amounts, widths);
        self.draw_senders(canvas, senders, ribbons, widths, landings);

        let legend = [(Tone::PrimarySoft, "stays at home"), (Tone::WarningSoft, "crosses a link")];
        canvas.end_with_legend(canvas.height + 16.0, &legend);
        canvas.gap(2.0);
    }

    /// The receiving GPUs, with their megabytes below. Gives the `x` at which each one's first ribbon lands.
    fn draw_receivers(&self, canvas: &mut Canvas, row: Rect, amounts: Rect, widths: Widths) -> Vec<f64> {
        let (mut x, mut landings) = (row.x, Vec::new());
        for to in 0..self.gpus {
            let cell = Rect { x, w: widths.token * self.received(to) as f64 + widths.padding, ..row };
            let bytes = self.received_over_link(to) as f64 * DISPATCH_BYTES;
            let tip = format!("GPU {to} receives {}", prefixed(bytes, "B"));
            canvas.cell(cell, Tone::Idle, &to.to_string()).group(to).tip(&tip);
            let megabytes = decimals(bytes / 1e6, if bytes > 0.0 && bytes < 1e6 { 2 } else { 1 });
            if let Some(label) = canvas.label_in_row(cell.mid_x(), &megabytes, amounts) {
                label.group(to);
            }
            landings.push(x + widths.padding / 2.0);
            x += cell.w + widths.gap;
        }
        landings
    }

    /// The sending GPUs and their ribbons, which land side by side from each receiver's `landings`.
    fn draw_senders(&self, canvas: &mut Canvas, row: Rect, ribbons: Rect, widths: Widths, mut landings: Vec<f64>) {
        let (top, bottom, mut x) = (ribbons.y, ribbons.bottom(), row.x);
        for from in 0..self.gpus {
            let start = x;
            x += widths.padding / 2.0;
            for (to, landing) in landings.iter_mut().enumerate() {
                let width = widths.token * self.between(from, to) as f64;
                let corners = [(x, top), (x + width, top), (*landing + width, bottom), (*landing, bottom)];
                canvas.polygon(&corners, if from == to { Tone::Primary } else { Tone::Warning }).faded().group(to);
                x += width;
                *landing += width;
            }
            x += widths.padding / 2.0;
            canvas.cell(Rect { x: start, w: x - start, ..row }, Tone::Idle, &from.to_string());
            x += widths.gap;
        }
    }
}
