//! `{exercises}`: every exercise of the book, under its chapter.

use super::Filler;
use super::sections::Sections;
use crate::html::escape;

impl Filler<'_> {
    pub(super) fn exercises(&self, out: &mut String) {
        out.push_str("<div class=\"exercises\">\n");
        for (chapter, draft) in self.resolver.drafts.iter().enumerate().filter(|(_, it)| !it.exercises.is_empty()) {
            let number = draft.chapter.number.as_ref().map(|number| format!("<span>{number}</span> "));
            let (number, title) = (number.unwrap_or_default(), escape(&draft.chapter.title));
            let link = format!("<a href=\"{}\">{number}{title}</a>", self.href(chapter, ""));
            out.push_str(&format!("<div><p class=\"exercises-chapter\">{link}</p><ul>\n"));
            for exercise in &draft.exercises {
                let id = draft.anchors.id(exercise.anchor);
                let link = format!("<a href=\"{}\">{}</a>", self.href(chapter, id), escape(&exercise.title));
                let learn = escape(&self.plain(chapter, &exercise.learn));
                out.push_str(&format!("<li data-challenge=\"{}\">{link} <span>{learn}</span></li>\n", escape(id)));
            }
            out.push_str("</ul></div>\n");
        }
        out.push_str("</div>\n");
    }

    pub(super) fn exercise_words(&self, sections: &mut Sections) {
        for (chapter, draft) in self.resolver.drafts.iter().enumerate().filter(|(_, it)| !it.exercises.is_empty()) {
            let number = draft.chapter.number.as_deref().unwrap_or_default();
            sections.push(&format!(" {number} {} ", draft.chapter.title));
            for exercise in &draft.exercises {
                sections.push(&format!("{} {} ", exercise.title, self.plain(chapter, &exercise.learn)));
            }
        }
    }
}
