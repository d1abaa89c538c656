//! A small cache, read by read.

use super::{Inputs, Report};
use warpbook_kit::{Canvas, Grid, Rect, Refusal, Tone};
use warpbook_model::hardware::cache::Cache;
use warpbook_model::notation::text::count;

const READS: usize = 24;
/// The lines that a read can want.
const LINES: u32 = 10;

/// A column for each read: the line that it wants, over what the cache then holds.
pub(super) fn draw(inputs: &Inputs, canvas: &mut Canvas) -> Result<Report, Refusal> {
    let (capacity, done) = (inputs.capacity.get(), inputs.step.up_to(READS as u32 - 1) as usize + 1);
    canvas.heading("The line that each read wants");
    canvas.gap(-1.0);
    let reads = Grid::new(canvas.band(26.0), 1, READS, 2.0);
    canvas.gap(10.0);
    canvas.heading("What the cache holds after it");
    canvas.gap(-1.0);
    let slots = Grid::new(canvas.band(168.0), capacity.max(5), READS, 2.0);
    canvas.veil(slots.frame, "Which reads will find their line?");

    let (mut cache, mut hits, mut sentence) = (Cache::new(capacity), 0, String::new());
    let mut kept = Vec::new();
    for i in 0..READS {
        let (line, place) = (wanted_line(inputs, i)?, reads.nth(i));
        canvas.cell(place, Tone::Faint, "").picks(inputs.step, i);
        if i < done {
            let read = cache.read(line);
            hits += usize::from(read.hit);
            sentence = match read.evicted {
                _ if read.hit => format!("Line {line} is in the cache: a hit."),
                Some(old) => format!("Line {line} misses, and evicts line {old}."),
                None => format!("Line {line} misses, and takes an empty slot."),
            };
            canvas.secretly(|canvas| {
                let tone = if read.hit { Tone::PrimarySoft } else { Tone::Hatched };
                canvas.rect(place, tone).picks(inputs.step, i).group(line as usize).tip(&sentence);
                let tone = if read.hit { Tone::Primary } else { Tone::Warning };
                canvas.cell(slots.cell(read.slot, i), tone, &line.to_string()).group(line as usize);
            });
            for slot in (0..capacity).filter(|&slot| slot != read.slot) {
                kept.push((slots.cell(slot, i), cache.line_in(slot)));
            }
        }
        canvas.text(place.mid_x(), reads.frame.mid_y(), &line.to_string()).middle().bold().halo();
    }
    canvas.secretly(|canvas| untouched_slots(canvas, &kept));
    let foot = canvas.band(18.0);
    canvas.text(foot.x, foot.y + 16.0, &sentence).secret();
    canvas.add_legend(&[(Tone::Primary, "hit"), (Tone::Warning, "miss: fetched"), (Tone::Faint, "kept")]);

    Ok(Report {
        hits,
        misses: done - hits,
        hit_rate: hits as f64 / done as f64,
        bands: None,
        wave_mb: None,
        l2_gb: None,
        dram_gb: None,
        description: format!(
            "A cache of {} has {} in {}.",
            count(capacity as f64, "line"),
            count(hits as f64, "hit"),
            count(done as f64, "read")
        ),
    })
}

/// The line that a read wants, which must be a single digit to fit its cell.
fn wanted_line(inputs: &Inputs, read: usize) -> Result<u32, Refusal> {
    match inputs.index.at(&[("i", read as i64), ("lines", inputs.lines.get())])? {
        line if (0..LINES.into()).contains(&line) => Ok(line as u32),
        line => Err(inputs.index.refuse(format!("read {read} wants line {line}, but the lines are 0 to 9"))),
    }
}

/// The slots that reads left alone, with the line in each. Those with the same line are one shape.
fn untouched_slots(canvas: &mut Canvas, slots: &[(Rect, Option<u32>)]) {
    for line in (0..LINES).map(Some).chain([None]) {
        let cells = canvas.batch(Tone::Faint);
        let mut is_empty = true;
        for slot in slots.iter().filter(|slot| slot.1 == line) {
            cells.and_cell(slot.0);
            is_empty = false;
        }
        if let (Some(line), false) = (line, is_empty) {
            cells.group(line as usize);
        }
    }
    for &(place, line) in slots {
        let Some(line) = line else { continue };
        if let Some(label) = canvas.cell_label(place, Tone::Faint, &line.to_string()) {
            label.group(line as usize);
        }
    }
}
