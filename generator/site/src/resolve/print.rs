//! The print page: its contents, then every chapter in turn, with ids made distinct and links kept on the page.

use std::collections::HashMap;

use super::{Filler, PRINT_PAGE, Resolver};
use crate::book::{Entry, Link, Target};
use crate::draft::{Ids, Rank};
use crate::html;
use crate::page::{Needs, Page, PageKind};

impl Filler<'_> {
    /// The book's outline, as links to its chapters on this page.
    fn contents(&self, out: &mut String) {
        let book = self.resolver.book;
        let title = book.config.words.html("page.contents");
        // The rail is already the landmark called "Contents".
        let label = book.config.words.html("page.on_this_page");
        out.push_str(&format!("<nav class=\"print-contents\" aria-label=\"{label}\"><h2>{title}</h2>\n<ol>\n"));
        for entry in &book.outline {
            match entry {
                Entry::Part(title) => out.push_str(&format!("<li class=\"print-part\">{}</li>\n", html::escape(title))),
                Entry::Link(Link { title, number, depth, target: Target::Chapter(chapter, fragment) }) => {
                    let id = html::decode(fragment.trim_start_matches('#'));
                    let is_here = !id.is_empty() && self.resolver.drafts[*chapter].anchors.iter().any(|it| it.0 == id);
                    let href = self.href(*chapter, if is_here { &id } else { "" });
                    let number = number.as_deref().filter(|_| book.config.section_labels).unwrap_or_default();
                    let link = format!("<a href=\"{href}\"><span>{number}</span> {}</a>", html::escape(title));
                    out.push_str(&format!("<li data-depth=\"{}\">{link}</li>\n", depth.min(&3)));
                }
                _ => {}
            }
        }
        out.push_str("</ol></nav>\n");
    }
}

impl Resolver<'_> {
    /// The whole book. Its figures are still, so that it needs no script.
    pub fn print_page(&self) -> Page {
        let drafts = &self.drafts[..self.book.chapters.len()];
        let renamed = self.distinct_ids();
        let size = drafts.iter().map(|draft| draft.content.html.len() + 64 * draft.content.holes.len() + 256).sum();
        let (mut html, mut needs) = (String::with_capacity(size), Needs::default());
        if drafts.len() > 1 {
            Filler { renamed: &renamed, ..self.filler(0, PageKind::Print, PRINT_PAGE) }.contents(&mut html);
        }
        for (chapter, draft) in drafts.iter().enumerate() {
            let mut filler = Filler { renamed: &renamed, ..self.filler(chapter, PageKind::Print, PRINT_PAGE) };
            let number = draft.chapter.number.as_ref().filter(|_| self.book.config.section_labels);
            let number = number.map_or(String::new(), |number| format!(" data-number=\"{number}\""));
            html.push_str(&format!(
                "<section class=\"print-chapter\"{number} id=\"{}\">\n",
                html::escape(filler.id(chapter, ""))
            ));
            if !draft.headings.iter().any(|&(level, ..)| level <= 2) {
                html.push_str(&format!("<h1>{}</h1>\n", html::escape(&draft.chapter.title)));
            }
            filler.chapter(&mut html);
            html.push_str("</section>\n");
            needs.add(&draft.needs);
        }
        needs.live_figures = false;
        needs.assets.retain(|name| name.ends_with(".css"));
        let (path, title) = (PRINT_PAGE.to_owned(), self.book.config.title.clone());
        Page {
            kind: PageKind::Print,
            path,
            title,
            description: String::new(),
            html,
            headings: Vec::new(),
            needs,
            moved: Vec::new(),
        }
    }

    /// For each chapter, the ids that it must change, and under the empty id the id of its start.
    fn distinct_ids(&self) -> Vec<HashMap<String, String>> {
        let drafts = &self.drafts[..self.book.chapters.len()];
        let mut used = Ids::default();
        let labels = drafts.iter().flat_map(|draft| draft.anchors.iter()).filter(|&(_, rank)| rank == Rank::Label);
        labels.for_each(|(id, _)| drop(used.take(id)));
        let rename = |chapter: usize| {
            let draft = &drafts[chapter];
            let start =
                format!("chapter-{}", html::slug(&draft.chapter.path.trim_end_matches(".html").replace('/', "-")));
            let own = draft.anchors.iter().filter(|&(_, rank)| rank != Rank::Label).map(|(id, _)| id.to_owned());
            let start = (String::new(), used.take(&start));
            let ids = own.chain(self.citations.ids(chapter)).map(|id| (used.take(&id), id));
            ids.filter(|(new, old)| new != old).map(|(new, old)| (old, new)).chain([start]).collect()
        };
        (0..drafts.len()).map(rename).collect()
    }
}
