//! Finds `:::` directives, and disguises each as a `~~~` fence so that the Markdown parser treats it as one block.

use std::ops::Range;

use super::survey::{Survey, around};
use crate::fence::split_info;
use crate::text::{range_in, split_containers};

/// Disguises the outermost directives of `text` in `copy`, which has the same length. Gives their ranges.
pub(super) fn disguise(text: &str, survey: &Survey, copy: &mut [u8]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    // The colons of each fence that is open.
    let mut open: Vec<Range<usize>> = Vec::new();
    for line in text.split_inclusive('\n') {
        let (_, content) = split_containers(line);
        let start = range_in(text, content).start;
        if !open.is_empty() && content.starts_with("~~~") {
            copy[start] = b'x';
        }
        let info = content.trim_start_matches(':');
        let colons = start..start + content.len() - info.len();
        let is_code = || {
            around(&survey.fenced, start).is_some() || (open.is_empty() && around(&survey.verbatim, start).is_some())
        };
        if colons.len() < 3 || is_code() {
            continue;
        }
        if split_info(info.trim()).is_some() {
            if open.is_empty() {
                copy[colons.clone()].fill(b'~');
                found.push(start..text.len());
            }
            open.push(colons);
        } else if info.trim().is_empty() && !open.is_empty() {
            // A closing fence ends the innermost of its own length, else the innermost if it is long enough.
            let exact = open.iter().rev().take(crate::limits::NESTING).position(|fence| fence.len() == colons.len());
            let fitting = open.last().filter(|fence| fence.len() <= colons.len()).map(|_| 0);
            let Some(inner) = exact.or(fitting) else { continue };
            open.truncate(open.len() - inner - 1);
            if let (true, Some(directive)) = (open.is_empty(), found.last_mut()) {
                directive.end = colons.end;
                copy[colons].fill(b'~');
            }
        }
    }
    found
}
