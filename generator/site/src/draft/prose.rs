//! The words of a chapter, which are gathered beside its HTML as that is written. Search and link previews use them.
//!
//! The theme's `search/landing.js` finds a result in the page, so it must agree on what is left out.

use super::{Anchor, Hole};

/// Words as a reader meets them, with marks between them.
#[derive(Clone, Default)]
pub struct Prose {
    text: String,
    /// Each with its offset in `text`, ascending.
    marks: Vec<(usize, Mark)>,
}

#[derive(Clone)]
pub enum Mark {
    /// A heading or a defined term starts. A search result may lead here.
    Heading(Anchor),
    HeadingEnd,
    /// A footnote starts, or another item of a list that has an id. A search result may lead here too.
    Item(Anchor),
    ParagraphStart,
    ParagraphEnd,
    /// Words that depend on the rest of the book.
    Hole(Box<Hole>),
}

/// How far some prose had come.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    text: usize,
    marks: usize,
}

impl Prose {
    pub fn push(&mut self, words: &str) {
        self.text.push_str(words);
    }

    /// Adds words that stand by themselves, such as a label or a cell.
    pub fn push_apart(&mut self, words: &str) {
        self.text.extend([" ", words, " "]);
    }

    /// Keeps the next word from running on from the last.
    pub fn gap(&mut self) {
        self.text.push(' ');
    }

    pub fn mark(&mut self, mark: Mark) {
        self.marks.push((self.text.len(), mark));
    }

    pub fn append(&mut self, other: &Self) {
        let base = self.text.len();
        self.marks.extend(other.marks.iter().map(|(offset, mark)| (base + offset, mark.clone())));
        self.text.push_str(&other.text);
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { text: self.text.len(), marks: self.marks.len() }
    }

    /// Leaves out all that has been added since `checkpoint`.
    pub fn rewind(&mut self, checkpoint: Checkpoint) {
        self.text.truncate(checkpoint.text);
        self.marks.truncate(checkpoint.marks);
    }

    /// Forgets where its paragraphs are, as a title or a caption has none.
    pub fn unmark_paragraphs(&mut self) {
        self.marks.retain(|(_, mark)| !matches!(mark, Mark::ParagraphStart | Mark::ParagraphEnd));
    }

    pub fn shrink_to_fit(&mut self) {
        self.text.shrink_to_fit();
        self.marks.shrink_to_fit();
    }

    /// Each run of words, with the mark that follows it.
    pub fn pieces(&self) -> impl Iterator<Item = (&str, Option<&Mark>)> {
        let ends = self.marks.iter().map(|(offset, mark)| (*offset, Some(mark))).chain([(self.text.len(), None)]);
        ends.scan(0, |start, (end, mark)| Some((&self.text[std::mem::replace(start, end)..end], mark)))
    }
}

/// A heading and the text up to the next one; or a footnote or a reference, which has no heading.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Section {
    /// The id of its heading or list item. Empty for the top of the page.
    pub id: String,
    pub heading: String,
    pub text: String,
}

/// Appends `words` to `text`, with one space for each run of white space.
pub(crate) fn push_collapsed(text: &mut String, words: &str) {
    let (mut start, mut is_after_space) = (0, text.is_empty() || text.ends_with(' '));
    for (at, byte) in words.bytes().enumerate() {
        let is_space = byte <= b' ';
        // A lone space is the usual case, and stays in the run that is being copied.
        if is_space & (is_after_space | (byte != b' ')) {
            text.push_str(&words[start..at]);
            text.push_str(if is_after_space { "" } else { " " });
            start = at + 1;
        }
        is_after_space = is_space;
    }
    text.push_str(&words[start..]);
}
