//! What the schedules do with registers. Each drawing gives the sentence that describes it.

use super::{Inputs, THREADS};
use warpbook_kit::{Canvas, Grid, Rect, Tone};
use warpbook_model::hardware::gpu::{MAX_REGISTERS_PER_THREAD, REGISTERS_PER_SM};
use warpbook_model::kernels::pipeline::{Pipeline, Trade, WARPGROUP};
use warpbook_model::notation::text::count;

/// The way from global to shared memory: through a thread's registers, or past them.
pub(super) fn path(canvas: &mut Canvas, pipeline: &Pipeline) -> String {
    let staging = pipeline.staging_registers(THREADS);
    let (memory_width, file_width, height) = canvas.pick((110.0, 300.0, 72.0), (50.0, 150.0, 60.0));
    for (top, title, held) in [(0.0, "Ordinary loads", staging), (height + 74.0, "Asynchronous copies", 0)] {
        let global = Rect::new(1.0, top + if held > 0 { 26.0 } else { 50.0 }, memory_width, height);
        let shared = Rect { x: canvas.width() - memory_width - 1.0, ..global };
        let file = Rect { x: (canvas.width() - file_width) / 2.0, w: file_width, ..global };
        canvas.text(1.0, top + 8.0, title).bold();
        canvas.cell(global, Tone::Idle, canvas.pick("Global memory", "Global"));
        canvas.cell(shared, Tone::PrimarySoft, canvas.pick("Shared memory", "Shared"));
        let registers = Grid::new(file, 8, 32, 1.5);
        canvas.cells(&registers, Tone::Faint, 0..MAX_REGISTERS_PER_THREAD as usize);
        canvas.cells(&registers, Tone::Warning, 0..held.min(MAX_REGISTERS_PER_THREAD) as usize);
        let label = if held > MAX_REGISTERS_PER_THREAD {
            format!("{held} registers are needed, but a thread has only {MAX_REGISTERS_PER_THREAD}")
        } else {
            format!("{held} of a thread's {MAX_REGISTERS_PER_THREAD} registers wait for data")
        };
        let tone = if held > 0 { Tone::Warning } else { Tone::Muted };
        canvas.text(file.mid_x(), file.bottom() + 13.0, &label).middle().tone(tone);
        if held > 0 {
            let (load, store) = canvas.pick(("ld.global", "st.shared"), ("ld", "st"));
            for (from, to, name) in [(global.right(), file.x, load), (file.right(), shared.x, store)] {
                canvas.arrow(from + 5.0, file.mid_y(), to - 5.0, file.mid_y(), Tone::Ink).bold();
                canvas.text((from + to) / 2.0, file.mid_y() - 13.0, name).middle().mono();
            }
        } else {
            let (over, from, to) = (file.y - 16.0, global.mid_x(), shared.mid_x());
            canvas.polyline(&[(from, file.y - 3.0), (from, over), (to, over)], Tone::Primary).bold();
            canvas.arrow(to, over, to, file.y - 3.0, Tone::Primary).bold();
            canvas.text(file.mid_x(), over - 11.0, "cp.async").middle().mono();
        }
        canvas.height = file.bottom() + 24.0;
    }
    format!(
        "To have {} in flight, ordinary loads need {} in each thread; cp.async needs none.",
        count(pipeline.stages as f64, "tile"),
        count(staging.into(), "register")
    )
}

/// The register file, shared equally at launch and then as `setmaxnreg` leaves it.
pub(super) fn trade(canvas: &mut Canvas, inputs: &Inputs, trade: &Trade) -> String {
    let (consumers, accumulators) = (inputs.consumers.get(), inputs.accumulators.get());
    let per_register = (canvas.width() - 2.0) * f64::from(WARPGROUP) / f64::from(REGISTERS_PER_SM);
    let states = [("At launch", trade.launch, trade.launch), ("After setmaxnreg", trade.producer, trade.consumer)];
    for (title, producer, consumer) in states {
        canvas.gap(1.0);
        canvas.heading(title);
        let (spare, verdict, tone) = match consumer.checked_sub(accumulators) {
            Some(spare) => (spare, "left beside the sums", Tone::Muted),
            None => (accumulators - consumer, "too few for the sums", Tone::Warning),
        };
        canvas.aside(&format!("{spare} {verdict}")).tone(tone);
        let file = canvas.band(38.0);
        canvas.cell(file, Tone::Faint, "");
        let mut x = file.x;
        for group in 0..=consumers {
            let registers = if group == 0 { producer } else { consumer };
            let share = Rect { x, w: f64::from(registers) * per_register - 2.0, ..file };
            canvas.cell(share, if group == 0 { Tone::Warning } else { Tone::PrimarySoft }, "");
            if group > 0 {
                let sums = Rect { w: share.w.min(f64::from(accumulators) * per_register), ..share };
                canvas.cell(
                    sums,
                    if accumulators > consumer { Tone::Hatched } else { Tone::Primary },
                    &format!("{accumulators} sums"),
                );
            }
            canvas.bracket(share.x, share.right(), share.bottom() + 7.0, "");
            canvas.text(share.mid_x(), share.bottom() + 18.0, &registers.to_string()).middle();
            x = share.right() + 2.0;
        }
        canvas.gap(38.0);
    }
    let legend = [
        (Tone::Warning, "producer"),
        (Tone::Primary, "a consumer's sums"),
        (Tone::PrimarySoft, "its other registers"),
        (Tone::Hatched, "sums that do not fit"),
    ];
    let y = canvas.legend(canvas.height + 6.0, &legend);
    canvas.note(1.0, y, "The bar is the register file; numbers are per thread.");
    let limit = if trade.launch == MAX_REGISTERS_PER_THREAD {
        format!("No thread can use more than {MAX_REGISTERS_PER_THREAD}, so nothing is gained.")
    } else if inputs.producer_registers.get() > trade.launch {
        format!("The producer has only {} to keep, so nothing moves.", trade.launch)
    } else {
        String::new()
    };
    canvas.text(1.0, y + 18.0, &limit).tone(Tone::Warning);
    canvas.height = y + 28.0;
    format!(
        "Every thread starts with {} registers; the producer keeps {}, and each consumer gets {}.",
        trade.launch, trade.producer, trade.consumer
    )
}
