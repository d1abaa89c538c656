//! What a site needs in order to be found and shared: canonical addresses, a sitemap and social cards.

mod card;

use crate::book::{Book, Chapter};
use crate::diagnostic::Diagnostic;
use crate::html::{encode, escape};
use crate::parallel;
use crate::site::Content;
pub(crate) use card::lanes;

/// The site's folder of social cards.
pub const CARDS: &str = "assets/cards/";

/// The one address by which a chapter is known, in a site whose own is `address`.
pub(crate) fn canonical(address: &str, chapter: &Chapter) -> String {
    if chapter.path == "index.html" { address.to_owned() } else { format!("{address}{}", encode(&chapter.path)) }
}

/// The site path of a chapter's social card.
pub(crate) fn card_path(chapter: &Chapter) -> String {
    format!("{CARDS}{}.png", chapter.path.strip_suffix(".html").unwrap_or(&chapter.path))
}

/// The files for hosts and crawlers. Most need the book's address.
pub(crate) fn files(book: &Book) -> Result<Vec<(String, Content)>, Diagnostic> {
    // Without this file, GitHub Pages leaves out names that start with an underscore.
    let mut files = vec![(".nojekyll".to_owned(), Vec::new().into())];
    if let Some(address) = &book.config.address {
        files.push(("sitemap.xml".to_owned(), sitemap(book, address).into()));
        let draw = |index, chapter| match crate::figure::export::png(&card::svg(book, index), 1.0) {
            Ok(png) => Ok((card_path(chapter), png.into())),
            Err(error) => Err(Diagnostic::error(format!("cannot draw the card of `{}`: {error}", chapter.source))),
        };
        files.extend(parallel::map(&book.chapters, draw).into_iter().collect::<Result<Vec<_>, _>>()?);
    }
    Ok(files)
}

fn sitemap(book: &Book, address: &str) -> String {
    let url = |chapter| format!("<url><loc>{}</loc></url>\n", escape(&canonical(address, chapter)));
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n{}</urlset>\n",
        book.chapters.iter().map(url).collect::<String>()
    )
}
