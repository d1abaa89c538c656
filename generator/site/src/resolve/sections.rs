//! Fills the holes in a chapter's prose: its sections for search, and its opening words for link previews.

use super::{Filler, Resolver};
use crate::draft::{Fragment, Hole, Mark, Section, push_collapsed};
use crate::page::PageKind;

/// The most characters in a summary.
const SUMMARY: usize = 180;

/// The sections of a page so far.
#[derive(Default)]
pub(super) struct Sections {
    done: Vec<Section>,
    last: Section,
    is_in_heading: bool,
}

impl Sections {
    pub fn push(&mut self, words: &str) {
        push_collapsed(if self.is_in_heading { &mut self.last.heading } else { &mut self.last.text }, words);
    }

    /// Starts a section, unless its element has lost its id. The first is the top of the page, and takes no id.
    pub fn start(&mut self, id: &str, has_heading: bool) {
        if id.is_empty() {
            return;
        }
        if !self.done.is_empty() || self.last != Section::default() {
            self.done.push(std::mem::replace(&mut self.last, Section { id: id.to_owned(), ..Section::default() }));
        }
        self.is_in_heading = has_heading;
    }
}

impl Resolver<'_> {
    /// A chapter's words, cut at its headings.
    pub fn sections(&self, chapter: usize) -> Vec<Section> {
        let draft = &self.drafts[chapter];
        let filler = self.filler(chapter, PageKind::Chapter(chapter), &draft.chapter.path);
        let mut sections = Sections::default();
        for (words, mark) in draft.content.prose.pieces() {
            sections.push(words);
            match mark {
                Some(Mark::Heading(anchor)) => sections.start(draft.anchors.id(*anchor), true),
                Some(Mark::HeadingEnd) => sections.is_in_heading = false,
                Some(Mark::Item(anchor)) => sections.start(draft.anchors.id(*anchor), false),
                Some(Mark::Hole(hole)) => match **hole {
                    Hole::Bibliography => filler.reference_sections(&mut sections),
                    Hole::Exercises => filler.exercise_words(&mut sections),
                    _ => sections.push(&filler.words_of(hole)),
                },
                Some(Mark::ParagraphStart | Mark::ParagraphEnd) | None => {}
            }
        }
        if !draft.has_bibliography {
            filler.reference_sections(&mut sections);
        }
        sections.done.push(sections.last);
        sections.done
    }
}

impl Filler<'_> {
    /// The words of a reference, a term or a value.
    fn words_of(&self, hole: &Hole) -> String {
        match hole {
            Hole::Term { words, .. } => words.clone(),
            Hole::Reference { .. } | Hole::Value { .. } => {
                self.plain(self.chapter, &Fragment { holes: vec![(0, hole.clone())], ..Fragment::default() })
            }
            _ => String::new(),
        }
    }

    /// The opening words of the chapter's first paragraph, to describe it to search engines and in link previews.
    pub(super) fn summary(&self) -> String {
        let (mut text, mut is_in_paragraph) = (String::new(), false);
        for (words, mark) in self.draft().content.prose.pieces() {
            if is_in_paragraph {
                push_collapsed(&mut text, words);
            }
            match mark {
                Some(Mark::ParagraphStart) => is_in_paragraph = true,
                Some(Mark::Hole(hole)) if is_in_paragraph => push_collapsed(&mut text, &self.words_of(hole)),
                // A paragraph may be only a picture or a formula.
                Some(Mark::ParagraphEnd) if text.is_empty() => is_in_paragraph = false,
                Some(Mark::ParagraphEnd) => break,
                _ => {}
            }
        }
        if let Some((end, _)) = text.trim_end().char_indices().nth(SUMMARY) {
            text.truncate(text[..end].rfind(' ').unwrap_or(end));
            text.push('…');
        }
        text.trim_end().to_owned()
    }
}
