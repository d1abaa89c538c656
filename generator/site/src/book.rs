//! A book: its settings and its outline.

use std::path::PathBuf;

use crate::config::Config;
use crate::language::Words;
use crate::module::Catalogue;

/// Everything that is known before any chapter is read.
#[derive(Debug, Default, PartialEq)]
pub struct Book {
    /// The folder that holds `book.toml`; absolute.
    pub root: PathBuf,
    pub config: Config,
    /// The widgets that its chapters can use.
    pub widgets: Catalogue,
    /// The lines of `SUMMARY.md`, in order. Nesting is given by each entry's depth.
    pub outline: Vec<Entry>,
    /// The entries that have a page, in reading order.
    pub chapters: Vec<Chapter>,
}

impl Book {
    /// The folder that holds `SUMMARY.md`.
    pub fn src(&self) -> PathBuf {
        self.root.join(&self.config.src)
    }
}

/// One line of the outline.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    /// A part's title, as plain text.
    Part(String),
    Separator,
    Link(Link),
}

impl Entry {
    /// The number, the title and the index of a chapter that is on the course map: a numbered one at the top level.
    pub fn on_course(&self) -> Option<(&str, &str, usize)> {
        match self {
            Self::Link(Link { title, number: Some(number), depth: 0, target: Target::Chapter(chapter, _) }) => {
                Some((number, title, *chapter))
            }
            _ => None,
        }
    }
}

/// A line of the outline that names a chapter, a draft or another site.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// Plain text.
    pub title: String,
    /// Such as `3`, `3.2` or `A`; prefix and suffix chapters have none.
    pub number: Option<String>,
    /// 0 at the top level, and never more than one deeper than the link before.
    pub depth: usize,
    pub target: Target,
}

/// Where a line of the outline leads.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// An index into `Book::chapters`, and a fragment that is empty or starts with `#`.
    Chapter(usize, String),
    /// Nowhere: the chapter is not written yet.
    Draft,
    /// An absolute URL.
    External(String),
}

/// A Markdown file that becomes a page.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chapter {
    /// Plain text.
    pub title: String,
    /// Such as `3`, `3.2` or, for an appendix, `A`.
    pub number: Option<String>,
    /// Its number if appendices are counted as chapters. Ids are made from this.
    pub position: Option<String>,
    /// What the numbers of its figures start with. No two chapters have the same.
    pub series: Option<String>,
    /// The title of the part that it belongs to.
    pub part: Option<String>,
    /// The Markdown file, relative to the source folder, with forward slashes.
    pub source: String,
    /// The page's site path.
    pub path: String,
}

impl Chapter {
    pub fn is_appendix(&self) -> bool {
        self.number.as_ref().is_some_and(|number| number.starts_with(char::is_alphabetic))
    }

    /// Such as `Chapter 3`, if it has a number.
    pub fn designation(&self, words: &Words) -> Option<String> {
        let number = self.number.as_deref()?;
        let key = match number.contains('.') {
            true => "labels.section",
            false if self.is_appendix() => "labels.appendix",
            false => "labels.chapter",
        };
        Some(words.text_with(key, &[("number", number)]))
    }

    /// The number of its `count`th figure, theorem or the like, such as `7.2`.
    pub fn number_of(&self, count: usize) -> String {
        self.series.as_ref().map_or(count.to_string(), |series| format!("{series}.{count}"))
    }
}
