//! Links from listings to the playground that opens their files.

use std::sync::Arc;

use super::Filler;
use crate::book::Book;
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::html;

/// The page and the id of the playground that `book.toml` names.
pub(super) struct Playground<'a> {
    page: &'a str,
    id: &'a str,
}

impl<'a> Playground<'a> {
    /// None if the book names no playground, and a warning if it names one that it lacks.
    pub fn find(book: &Book, drafts: &'a [Arc<Draft>]) -> Result<Option<Self>, Diagnostic> {
        let Some((name, location)) = &book.config.listings.playground else { return Ok(None) };
        let all = || {
            drafts.iter().flat_map(|draft| {
                draft.playgrounds.iter().map(|&anchor| Self { page: &draft.chapter.path, id: draft.anchors.id(anchor) })
            })
        };
        all().find(|playground| playground.id == html::slug(name)).map(Some).ok_or_else(|| {
            Diagnostic::warning(format!("no playground is named `{name}`, so listings have no link to the lab"))
                .hint(format!("give a `{{playground}}` the line `:name: {name}`"))
                .suggest(name, all().map(|playground| playground.id))
                .at(location.clone())
        })
    }
}

impl Filler<'_> {
    /// The theme's `lab/link.js` reads this address.
    pub(super) fn lab_link(&self, file: &str, out: &mut String) {
        let Some(Playground { page, id }) = self.resolver.playground else { return };
        let file = html::encode(file).replace(';', "%3B");
        let href = format!("{}#{}?code=file.{file}", html::relative(self.path, page), html::encode_id(id));
        let words = self.resolver.book.config.words.html("listing.open_in_lab");
        out.push_str(&format!(" <a href=\"{}\">{words}</a>", html::escape(&href)));
    }
}
