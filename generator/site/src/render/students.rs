//! Finds the files of the source folder that could give an answer away, which the students' edition does not publish.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use crate::draft::Draft;
use crate::resolve::Addresses;
use crate::site::{Content, Site};
use crate::sources::Sources;

/// The site paths of what chapters were made from and what answers link to, unless the remaining text links to it.
///
/// One file often holds both a task and its solution, so an input is withheld wherever it is used. The pages already
/// show what students need of it.
pub(super) fn withheld_files(
    drafts: &[Arc<Draft>],
    addresses: &Addresses,
    sources: &Sources,
    site: &Site,
) -> Vec<String> {
    let (mut in_answers, mut in_text) = (HashSet::new(), HashSet::new());
    for draft in drafts {
        in_answers.extend(draft.withheld_urls.iter().filter_map(|url| addresses.file(draft, url)));
        in_text.extend(draft.content.urls().filter_map(|url| addresses.file(draft, url)));
    }
    let inputs: HashSet<PathBuf> = sources.inputs().into_iter().collect();
    let is_withheld = |(path, content): &(&String, &Content)| match content {
        Content::Copy(file) => (inputs.contains(file) || in_answers.contains(*path)) && !in_text.contains(*path),
        Content::Bytes(_) => false,
    };
    site.files.iter().filter(is_withheld).map(|(path, _)| path.clone()).collect()
}
