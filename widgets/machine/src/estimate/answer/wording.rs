//! The estimate's first sentence, and what it says of itself.

use warpbook_model::hardware::gpu::{Gpu, H100};
use warpbook_model::hardware::occupancy::Resource;
use warpbook_model::hardware::timing::{Limit, Timing, duration};
use warpbook_model::notation::text::{count, number};

use super::{Advice, FileOf};
use crate::diagnostic::Diagnostic;
use crate::error::listed;
use crate::estimate::profile::Profile;
use crate::source::Span;

/// A smaller saving than this share of the time stays out of the first sentence.
const NOTABLE: f64 = 0.15;

/// Such as `an H100`.
fn with_article(gpu: &Gpu) -> String {
    [if gpu.name.starts_with(['A', 'H', 'R']) { "an " } else { "a " }, gpu.name].concat()
}

pub fn summary(gpu: &Gpu, profile: &Profile, timing: &Timing, first: Option<&Advice>) -> String {
    let (time, limit) = (timing.microseconds, timing.limit);
    if !profile.unfinished_loops.is_empty() {
        return format!(
            "At least {} on {}: a loop had not ended, and may never end.",
            duration(time),
            with_article(gpu)
        );
    }
    let opening = format!("About {} on {}: {} is the limit", duration(time), with_article(gpu), limit.subject());
    let rounded = |share: f64| number(5.0 * (20.0 * share).round());
    if let Some(advice) = first.filter(|advice| advice.saved_microseconds >= NOTABLE * time) {
        let (share, name) = (advice.saved_microseconds / time, advice.name);
        let cause = match (advice.line, &advice.file) {
            (Some(line), None) => format!("line {line}'s {name}"),
            _ => name.into(),
        };
        let part = if share > 0.5 { "most".into() } else { format!("about {}%", rounded(share)) };
        return format!("{opening}, and {cause} are {part} of the time.");
    }
    match (limit, timing.bounds.iter().find(|bound| bound.0 == limit)) {
        (Limit::Launch, _) => opening + ", as there is too little work to keep a GPU busy.",
        (Limit::Latency | Limit::Barriers, _) | (_, None) => opening + ".",
        (_, Some((_, bound))) => format!("{opening}, and the kernel reaches about {}% of it.", rounded(bound / time)),
    }
}

/// A test holds these figures to the book's table of checked launches.
pub fn accuracy(gpu: &Gpu, profile: &Profile) -> String {
    let checked = match profile.tiles {
        None => {
            "This is an estimate, not a measurement. On an H100 it is usually within 25%, and now and then out by a \
             factor of two or more."
        }
        Some(_) => {
            "This is an estimate, not a measurement, and it guesses the layouts that Triton's compiler would choose. On \
             an H100 it is usually within 50%, and now and then out by a factor of two or more."
        }
    };
    if gpu.id == H100.id {
        return checked.into();
    }
    format!("{checked} For the {} it is unchecked: the same model, with that GPU's specifications.", gpu.name)
}

pub fn notes(file_of: FileOf, gpu: &Gpu, profile: &Profile, timing: &Timing) -> Vec<String> {
    let describe_line = |span: Span| match file_of(span) {
        Some(path) => format!("line {} of {path}", span.line),
        None => format!("line {}", span.line),
    };
    let mut notes = Vec::new();
    if let Some(inputs) = profile.tiles.as_ref().map(|tiles| &tiles.integer_inputs).filter(|list| !list.is_empty()) {
        notes.push(format!(
            "If the data in {inputs} decides addresses, masks or loops, other data may take another time."
        ));
    }
    if let Some(line) = profile.tiles.as_ref().and_then(|tiles| tiles.missed_access).map(describe_line) {
        notes.push(format!(
            "Few programs touch memory on {line}, and the sample has none of them: the time leaves that out."
        ));
    }
    if let Some(doubt) =
        profile.tiles.as_ref().and_then(|tiles| tiles.doubt.as_ref()).filter(|_| profile.fault.is_none())
    {
        let file = doubt.file.as_ref().map(|path| format!(" of {path}")).unwrap_or_default();
        notes.push(format!(
            "The sample met a fault ({}) on line {}{file}, perhaps only because it leaves out turns, products and \
             stores. The time may be too short. To check the kernel, run it at a small size.",
            doubt.kind.name(),
            doubt.line
        ));
    }
    if !profile.depends_on.is_empty() {
        let buffers = listed(profile.depends_on.iter().map(String::as_str));
        notes.push(format!(
            "The cost depends on the data in {buffers}, which decides addresses or branches. Other data may take \
             another time."
        ));
    }
    for &span in &profile.unfinished_loops {
        let line = describe_line(span);
        notes.push(format!("The loop on {line} had not ended when the sample did, so the time is at least this."));
    }
    for &span in &profile.presumed_loops {
        let line = describe_line(span);
        notes.push(format!(
            "The loop on {line} had not left early when the sample stopped watching, so it is taken to run to its \
             bound. If it ends sooner, the time is less."
        ));
    }
    if profile.fault.is_some() && profile.tiles.is_some() {
        notes.push("The kernel has a fault, so the time may not be that of a right one.".into());
    } else if profile.fault.is_some() {
        notes.push("The kernel has a fault, and the lanes at fault are left out of the time.".into());
    }
    if timing.fits_l2 && timing.limit != Limit::Launch && profile.footprint_bytes > 0.0 {
        notes.push(
            "The data fits in L2, and is taken to be there already, as when a launch is timed by repeating it.".into(),
        );
    }
    if let Some(precision) = super::work::tensor_precision(profile).filter(|&it| gpu.peak(it).is_none()) {
        notes.push(format!("The {} has no {} tensor cores; their work is timed as FP16.", gpu.name, precision.name()));
    }
    if profile.tiles.is_none() && profile.total.warpgroup_flops > 0.0 && gpu.capability != H100.capability {
        notes.push(format!("The {} has no `wgmma`, so this kernel would not run on it.", gpu.name));
    }
    notes
}

/// Why a block cannot start.
pub fn no_room(gpu: &Gpu, profile: &Profile) -> Diagnostic {
    let shared = count(profile.shared_bytes.into(), "byte") + " of shared memory";
    let (need, hint) = match profile.occupancy.limit {
        Resource::Shared if profile.tiles.is_some() => {
            (format!("about {shared}"), "use smaller tiles, or a lower `num_stages`")
        }
        Resource::Shared => (shared, "use smaller tiles"),
        _ => (
            format!(
                "{} with {} each",
                count(profile.threads.into(), "thread"),
                count(profile.registers.into(), "register")
            ),
            "use fewer threads in a block, or fewer registers",
        ),
    };
    Diagnostic::general(format!("an SM of the {} has no room for a block with {need}", gpu.name)).with_hint(hint)
}
