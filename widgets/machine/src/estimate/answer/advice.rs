//! Finds what would save time, by running the model again with each cause removed.

use warpbook_model::hardware::gpu::{Gpu, MAX_THREADS_PER_BLOCK};
use warpbook_model::hardware::timing::{Timing, Work};

use super::{Advice, FileOf, Topic, launch_causes, line_causes, work};
use crate::estimate::profile::{LineProfile, Profile};
use crate::source::Span;

/// A saving under this share of the time is well within the estimate's own error.
const LEAST_SAVING: f64 = 0.05;
const MOST_ADVICE: usize = 5;

/// Something that may cost time, in the reader's terms.
pub struct Cause {
    pub topic: Topic,
    pub span: Option<Span>,
    /// A plural noun for it, such as `bank conflicts`.
    pub name: &'static str,
    pub finding: String,
    pub remedy: &'static str,
}

pub struct Adviser<'a> {
    pub gpu: &'a Gpu,
    pub profile: &'a Profile,
    pub work: &'a Work,
    pub timing: &'a Timing,
    /// Each cause that is worth telling, with the microseconds that it costs.
    found: Vec<(Cause, f64)>,
}

impl Adviser<'_> {
    /// Chooses between words for a kernel of threads and for one in Triton.
    pub fn words(&self, for_threads: &'static str, for_tiles: &'static str) -> &'static str {
        if self.profile.tiles.is_some() { for_tiles } else { for_threads }
    }

    /// Whether a program in Triton could be given more warps.
    pub fn may_add_warps(&self) -> bool {
        self.profile.threads < MAX_THREADS_PER_BLOCK
    }

    /// What the grid is made of.
    pub fn block(&self) -> &'static str {
        self.words("block", "program")
    }

    /// Keeps a cause if the launch is quicker as `without`.
    pub fn weigh(&mut self, without: &Work, cause: Cause) {
        let now = self.timing.microseconds;
        let saving = Timing::new(self.gpu, without).map_or(0.0, |then| now - then.microseconds);
        if saving >= LEAST_SAVING * now {
            let place = self.found.iter().take_while(|other| other.1 >= saving).count();
            self.found.insert(place, (cause, saving));
        }
    }

    /// The same, where the cause is removed by a change to each line.
    pub fn weigh_lines(&mut self, change: &dyn Fn(&mut LineProfile), cause: Cause) {
        let mut lines = self.profile.lines.clone();
        lines.iter_mut().for_each(change);
        self.weigh(&work::of(self.profile, &lines), cause);
    }

    /// The line with the most of something, if any has some.
    pub fn line_with_most(&self, amount: &dyn Fn(&LineProfile) -> f64) -> Option<Span> {
        let lines = self.profile.lines.iter().filter(|line| amount(line) > 0.0);
        lines.max_by(|a, b| amount(a).total_cmp(&amount(b))).map(|line| line.span)
    }
}

/// The advice, with the largest saving first.
pub fn advise(file_of: FileOf, gpu: &Gpu, profile: &Profile, work: &Work, timing: &Timing) -> Vec<Advice> {
    let mut adviser = Adviser { gpu, profile, work, timing, found: Vec::new() };
    line_causes::weigh(&mut adviser);
    launch_causes::weigh(&mut adviser);
    let advice = |(cause, saved_microseconds): (Cause, f64)| {
        let span = cause.span.filter(|span| span.is_readers());
        Advice {
            topic: cause.topic,
            line: span.map(|span| span.line),
            file: span.and_then(file_of).map(String::from),
            cause: cause.finding,
            remedy: cause.remedy,
            saved_microseconds,
            name: cause.name,
        }
    };
    adviser.found.into_iter().take(MOST_ADVICE).map(advice).collect()
}
