//! The way back from a chapter's expanded text to the files that the author edits.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Location, Problem};
use crate::limits::{DIAGNOSTICS, FILE_BYTES};
use crate::text::Pos;

/// For each position in an expanded text, a file and an offset in it. File 0 is the chapter.
#[derive(Default)]
pub struct SourceMap {
    pub(super) files: Vec<(PathBuf, Arc<str>)>,
    /// Ascending by `at`.
    runs: Vec<Run>,
}

struct Run {
    at: Pos,
    file: usize,
    offset: usize,
}

impl SourceMap {
    /// Notes that the text from `at` on is that of `file` from `offset` on.
    pub(super) fn record(&mut self, at: Pos, file: usize, offset: usize) {
        if !self.runs.last().is_some_and(|last| last.file == file && last.offset + (at - last.at) == offset) {
            self.runs.push(Run { at, file, offset });
        }
    }

    /// Takes in a file that a directive read, and gives the position at which its text starts: past all others.
    pub fn adopt(&mut self, path: &Path, text: &str) -> Pos {
        let at = self.runs.last().map_or(0, |last| last.at) + 2 * FILE_BYTES;
        self.runs.push(Run { at, file: self.files.len(), offset: 0 });
        self.files.push((path.to_owned(), text.into()));
        at
    }

    fn origin(&self, at: Pos) -> Option<(&Path, &str, usize)> {
        let run = self.runs[..self.runs.partition_point(|run| run.at <= at)].last()?;
        let (path, text) = &self.files[run.file];
        Some((path, text, run.offset + (at - run.at)))
    }

    /// The file in which the text at `at` was written.
    pub fn path(&self, at: Pos) -> &Path {
        self.origin(at).map_or(Path::new(""), |(path, ..)| path)
    }

    /// The files in which the text of `range` was written, each once, in order.
    pub fn paths_in(&self, range: Range<Pos>) -> Vec<&Path> {
        let first = self.runs.partition_point(|run| run.at <= range.start).saturating_sub(1);
        let (runs, mut seen) = (self.runs[first..].iter().take_while(|run| run.at < range.end), HashSet::new());
        runs.filter(|run| seen.insert(run.file)).map(|run| self.files[run.file].0.as_path()).collect()
    }

    /// The file, line and column at which the text at `at` was written.
    pub fn locate(&self, at: Pos) -> Location {
        let (path, text, offset) = self.origin(at).unwrap_or((Path::new(""), "", 0));
        Location::new(path, text, offset)
    }

    /// Turns problems into diagnostics: in reading order, each once, and no more than can be read.
    pub fn trace(&self, mut problems: Vec<Problem>) -> Vec<Diagnostic> {
        problems.sort_by_key(|problem| problem.at);
        let (mut seen, mut counts, mut diagnostics) = (HashSet::new(), [0, 0], Vec::new());
        for Problem { at, diagnostic } in problems.iter().filter(|&problem| seen.insert(problem)) {
            let count = &mut counts[usize::from(diagnostic.is_error())];
            *count += 1;
            if *count <= DIAGNOSTICS {
                diagnostics.push(diagnostic.clone().or_at(|| self.locate(*at)));
            }
        }
        let left_out: usize = counts.iter().map(|count| count.saturating_sub(DIAGNOSTICS)).sum();
        if left_out > 0 {
            let more = Diagnostic::warning(format!("{left_out} more problems in this file are not shown"));
            diagnostics.push(more.at(Location::file(self.path(0))));
        }
        diagnostics
    }
}
