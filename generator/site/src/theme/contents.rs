//! The book's outline as templates see it, and the part of it that stands beside a page.

use serde::Serialize;
use tera::Value;

use crate::book::{Book, Entry, Target};
use crate::html::encode;

/// The most lines beside a page, so that a page's weight does not grow with the book.
const MOST_LINES: usize = 48;

#[derive(Default, Serialize)]
struct Line<'a> {
    index: usize,
    kind: &'static str,
    title: &'a str,
    number: Option<&'a str>,
    depth: usize,
    path: Option<&'a str>,
    href: Option<String>,
}

pub(super) struct Contents {
    lines: Vec<Value>,
    /// The line under which each line is nested.
    parents: Vec<Option<usize>>,
    /// Each chapter's first line.
    chapter_lines: Vec<Option<usize>>,
}

impl Contents {
    pub fn new(book: &Book) -> Self {
        let mut contents =
            Self { lines: Vec::new(), parents: Vec::new(), chapter_lines: vec![None; book.chapters.len()] };
        let mut ancestors = Vec::new();
        for (index, entry) in book.outline.iter().enumerate() {
            let line = Line { index, ..line(book, entry) };
            if let Entry::Link(link) = entry
                && let Target::Chapter(chapter, _) = link.target
            {
                contents.chapter_lines[chapter].get_or_insert(index);
            }
            ancestors.truncate(line.depth);
            contents.parents.push(ancestors.last().copied());
            ancestors.push(index);
            contents.lines.push(Value::from_serializable(&line));
        }
        contents
    }

    /// Whether pages show only part of the outline.
    pub fn is_abridged(&self) -> bool {
        self.lines.len() > MOST_LINES
    }

    pub fn all(&self) -> Value {
        self.lines.clone().into()
    }

    pub fn line_of(&self, chapter: usize) -> Option<usize> {
        self.chapter_lines[chapter]
    }

    /// The whole of a short outline. Of a long one, the lines nearest to `present` once other branches are folded.
    pub fn beside(&self, present: Option<usize>) -> Value {
        if !self.is_abridged() {
            return self.all();
        }
        let open: Vec<usize> = std::iter::successors(present, |&line| self.parents[line]).collect();
        let is_shown = |&line: &usize| self.parents[line].is_none_or(|parent| open.contains(&parent));
        let shown: Vec<usize> = (0..self.lines.len()).filter(is_shown).collect();
        let middle = shown.iter().position(|&line| Some(line) == present).unwrap_or(0);
        let first = middle.saturating_sub(MOST_LINES / 2).min(shown.len().saturating_sub(MOST_LINES));
        shown[first..].iter().take(MOST_LINES).map(|&line| self.lines[line].clone()).collect::<Vec<_>>().into()
    }
}

fn line<'a>(book: &'a Book, entry: &'a Entry) -> Line<'a> {
    let link = match entry {
        Entry::Part(title) => return Line { kind: "part", title, ..Line::default() },
        Entry::Separator => return Line { kind: "separator", ..Line::default() },
        Entry::Link(link) => link,
    };
    let (kind, path, href) = match &link.target {
        Target::Chapter(chapter, fragment) => {
            let path = &book.chapters[*chapter].path;
            ("chapter", Some(path.as_str()), Some(encode(path) + fragment))
        }
        Target::Draft => ("draft", None, None),
        Target::External(url) => ("external", None, Some(url.clone())),
    };
    let number = link.number.as_deref().filter(|_| book.config.section_labels);
    Line { index: 0, kind, title: &link.title, number, depth: link.depth, path, href }
}
