//! `{course}`: a map of the book's parts and numbered chapters.

use super::Filler;
use crate::book::Entry;
use crate::html::escape;

impl Filler<'_> {
    pub(super) fn course(&self, out: &mut String) {
        let book = self.resolver.book;
        let mut parts = vec![("", String::new())];
        for entry in &book.outline {
            if let Entry::Part(title) = entry {
                parts.push((title, String::new()));
            } else if let Some((number, title, chapter)) = entry.on_course() {
                let (path, href) = (escape(&book.chapters[chapter].path), self.href(chapter, ""));
                let number = format!("<span class=\"course-number\">{number}</span>");
                let title = format!("<span class=\"course-title\">{}</span>", escape(title));
                let item = format!("<li data-path=\"{path}\"><a href=\"{href}\">{number} {title}</a></li>\n");
                parts.last_mut().into_iter().for_each(|(_, items)| items.push_str(&item));
            }
        }
        out.push_str(&format!("<nav class=\"course\" aria-label=\"{}\">\n", book.config.words.html("course.title")));
        for (title, items) in parts.iter().filter(|(_, items)| !items.is_empty()) {
            let title = if title.is_empty() {
                String::new()
            } else {
                format!("<p class=\"course-part-title\">{}</p>", escape(title))
            };
            out.push_str(&format!("<div class=\"course-part\">{title}<ol>\n{items}</ol></div>\n"));
        }
        out.push_str("</nav>\n");
    }
}
