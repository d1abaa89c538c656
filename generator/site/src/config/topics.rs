//! `[estimate.topics]`: the page of the book that teaches each topic of the estimate's advice.

use std::path::Path;

use warpbook_lab::estimate::Topic;

use super::section::Section;
use crate::diagnostic::Diagnostic;

/// `src` is the folder of the chapters.
pub(super) fn read(mut estimate: Section, src: &Path) -> Vec<(Topic, String)> {
    let (mut section, mut topics) = (estimate.section("topics"), Vec::new());
    for &topic in Topic::ALL {
        let Some(page) = section.string(topic.id()) else { continue };
        let file = page.split('#').next().unwrap_or_default();
        if Path::new(file).is_relative() && src.join(file).is_file() {
            topics.push((topic, page));
        } else {
            let warning = Diagnostic::warning(format!("there is no chapter `{file}`, so this advice has no link"));
            section.report(topic.id(), warning.hint("name the chapter's file as SUMMARY.md does"));
        }
    }
    section.finish(&[]);
    estimate.finish(&[]);
    topics
}
