//! A parsed chapter: HTML with holes where something depends on the rest of the book, and what it offers that book.
//!
//! A draft depends only on the book's settings, its outline and the files in `inputs`, so it can be kept between
//! builds. Its holes are filled once for the chapter's page and once for the print page.

mod prose;

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

pub use self::prose::Mark;
pub(crate) use self::prose::{Checkpoint, Prose, Section, push_collapsed};
use crate::book::Chapter;
use crate::cite::{Cite, Form};
use crate::diagnostic::Problem;
use crate::figure::Placed;
use crate::html;
use crate::include::SourceMap;
use crate::numbering::ReferenceForm;
use crate::page::Needs;
use crate::sources::Inputs;
use crate::table::Dataset;
use crate::text::Pos;

/// A parsed chapter.
#[derive(Default)]
pub struct Draft {
    pub chapter: Chapter,
    pub description: Option<String>,
    pub content: Fragment,
    pub anchors: Anchors,
    /// Each heading's level, anchor and content.
    pub headings: Vec<(u8, Anchor, Fragment)>,
    pub labels: Vec<Label>,
    pub targets: Vec<Target>,
    pub terms: Vec<Term>,
    pub exercises: Vec<ListedExercise>,
    pub playgrounds: Vec<Anchor>,
    /// The files that its listings link to.
    pub whole_files: Vec<Arc<WholeFile>>,
    /// The keys that it cites, in order, repeats included.
    pub cited: Vec<String>,
    pub has_bibliography: bool,
    pub has_course: bool,
    pub has_exercise_list: bool,
    /// The relative URLs in the answers that this edition leaves out.
    pub withheld_urls: Vec<String>,
    /// The tables that it read, by the name that it used.
    pub tables: HashMap<String, Arc<Dataset>>,
    pub figures: usize,
    pub quizzes: usize,
    pub needs: Needs,
    pub problems: Vec<Problem>,
    pub map: SourceMap,
    pub inputs: Inputs,
}

/// Something with a name that `{ref}` can use.
pub struct Label {
    pub name: String,
    /// Such as `Figure 7.2`.
    pub title: String,
    /// Such as `7.2`.
    pub number: Option<String>,
    pub anchor: Anchor,
    pub at: Pos,
    /// The widget, if it is one.
    pub widget: Option<Placed>,
    /// It could not be built, so what uses it need not complain again.
    pub is_broken: bool,
}

/// A heading or an equation that `{ref}` can reach. Unlike a label's, its name may be used again in another chapter.
pub struct Target {
    pub name: String,
    pub kind: TargetKind,
    pub anchor: Anchor,
    pub at: Pos,
}

pub enum TargetKind {
    Heading,
    /// With its number or its tag.
    Equation(String),
}

/// What `{exercises}` shows of an exercise.
pub struct ListedExercise {
    pub title: String,
    pub learn: Fragment,
    pub anchor: Anchor,
}

/// The file that a listing was cut from, as the site publishes it.
pub struct WholeFile {
    pub source: PathBuf,
    /// What the site knows it by, such as `kernels/copy.cu`.
    pub address: String,
    /// Its text, with its headers pasted in.
    pub download: String,
    /// What hands it to the playground, if it runs there.
    pub script: Option<String>,
}

impl WholeFile {
    pub fn download_path(&self) -> String {
        format!("files/{}", self.address)
    }

    /// The site path and the content of each file that is published for it.
    pub fn published(&self) -> impl Iterator<Item = (String, String)> {
        let script = self.script.clone().map(|script| (format!("assets/files/{}.js", self.address), script));
        [(self.download_path(), self.download.clone())].into_iter().chain(script)
    }
}

/// An entry of a glossary.
pub struct Term {
    /// As [`term_key`] gives it.
    pub key: String,
    pub anchor: Anchor,
    pub definition: Arc<Fragment>,
    pub at: Pos,
}

/// The form in which terms are compared.
pub fn term_key(term: &str) -> String {
    term.replace('`', "").replace('’', "'").split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// HTML with holes. `write!` appends HTML to it, and cannot fail.
#[derive(Clone, Default)]
pub struct Fragment {
    pub html: String,
    /// Each with its offset in `html`, ascending.
    pub holes: Vec<(usize, Hole)>,
    /// The words in it that search should find.
    pub prose: Prose,
}

/// What is only known once the whole book is parsed, or differs on the print page.
#[derive(Clone)]
pub enum Hole {
    /// A whole `id` attribute.
    Id(Anchor),
    /// The URL of an anchor in this chapter.
    Jump(Anchor),
    /// A relative URL, as its author wrote it. The page loads a resource; the reader follows any other.
    Url {
        url: String,
        is_resource: bool,
        at: Pos,
    },
    /// `{ref}`. Inside a link it makes no link of its own; so too a term and a citation.
    Reference {
        name: String,
        words: Option<String>,
        form: ReferenceForm,
        in_link: bool,
        at: Pos,
    },
    Term {
        term: String,
        words: String,
        in_link: bool,
        at: Pos,
    },
    Citation {
        works: Vec<Cite>,
        form: Form,
        in_link: bool,
        at: Pos,
    },
    /// `{value}`, or `{fixed}` if it is not live.
    Value {
        source: String,
        is_live: bool,
        at: Pos,
    },
    /// The reference to a footnote with this index. None is left when the chapter is parsed.
    Footnote(usize),
    /// A link that opens the [`WholeFile`] with this address in the book's playground.
    LabLink(String),
    Bibliography,
    Course,
    Exercises,
}

impl Fragment {
    /// Appends HTML.
    pub fn push(&mut self, html: &str) {
        self.html.push_str(html);
    }

    /// Appends words for a reader, which search also finds.
    pub fn words(&mut self, words: &str) {
        self.text(words);
        self.prose.push(words);
    }

    /// Appends words that stand by themselves, such as a label or a cell.
    pub fn label(&mut self, words: &str) {
        self.text(words);
        self.prose.push_apart(words);
    }

    /// Leaves a hole that stands for words.
    pub fn words_later(&mut self, hole: Hole) {
        self.prose.mark(Mark::Hole(Box::new(hole.clone())));
        self.hole(hole);
    }

    /// Appends text that search passes over, such as an attribute's value.
    pub fn text(&mut self, text: &str) {
        html::push_escaped(&mut self.html, text);
    }

    pub fn hole(&mut self, hole: Hole) {
        self.holes.push((self.html.len(), hole));
    }

    pub fn append(&mut self, other: &Fragment) {
        let base = self.html.len();
        self.holes.extend(other.holes.iter().map(|(offset, hole)| (base + offset, hole.clone())));
        self.html.push_str(&other.html);
        self.prose.append(&other.prose);
    }

    /// What `write!` calls.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments) {
        // Writing to a string cannot fail.
        let _ = fmt::Write::write_fmt(&mut self.html, arguments);
    }

    /// Each run of HTML, with the hole that follows it.
    pub fn pieces(&self) -> impl Iterator<Item = (&str, Option<&Hole>)> {
        let ends = self.holes.iter().map(|(offset, hole)| (*offset, Some(hole))).chain([(self.html.len(), None)]);
        ends.scan(0, |start, (end, hole)| Some((&self.html[std::mem::replace(start, end)..end], hole)))
    }

    /// Its relative URLs, as their author wrote them.
    pub fn urls(&self) -> impl Iterator<Item = &str> {
        self.holes.iter().filter_map(|(_, hole)| match hole {
            Hole::Url { url, .. } => Some(url.as_str()),
            _ => None,
        })
    }

    /// Removes the `<p>` around a single paragraph.
    pub fn unwrap_paragraph(mut self) -> Self {
        if let Some(inner) = self.html.strip_prefix("<p>").and_then(|rest| rest.strip_suffix("</p>\n"))
            && !inner.contains("</p>")
        {
            self.html = inner.to_owned();
            self.prose.unmark_paragraphs();
            self.holes.iter_mut().for_each(|(offset, _)| *offset = offset.saturating_sub(3).min(self.html.len()));
        }
        self
    }
}

/// One of a chapter's ids, by its index in [`Anchors`].
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Anchor(usize);

/// Who gets an id that several elements want: the first of the lowest rank.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// A figure, table or equation. Its id is the same on every page that shows it.
    Label,
    /// A heading with `{#id}`.
    Chosen,
    Heading,
    /// Raw HTML. If it loses, it has no id: links to it find the winner.
    Raw,
    /// A footnote, a term or a quiz.
    Generated,
}

/// The ids of a chapter.
#[derive(Default)]
pub struct Anchors {
    /// Until `settle`, the ids that are wanted; then those that are given, of which an empty one is none.
    ids: Vec<(String, Rank)>,
    /// The `name`s of raw `<a>` elements, which links can also reach.
    pub names: Vec<String>,
}

impl Anchors {
    pub fn want(&mut self, id: impl Into<String>, rank: Rank) -> Anchor {
        self.ids.push((id.into(), rank));
        Anchor(self.ids.len() - 1)
    }

    /// How many have been wanted so far.
    pub fn count(&self) -> usize {
        self.ids.len()
    }

    /// Takes the ids from all but the first `count`, as their elements are left out of the page.
    pub fn withdraw(&mut self, count: usize) {
        self.ids[count..].iter_mut().for_each(|(id, _)| id.clear());
    }

    /// Makes the ids distinct.
    pub fn settle(&mut self) {
        let mut order: Vec<_> = self.ids.iter_mut().filter(|(id, _)| !id.is_empty()).collect();
        order.sort_by_key(|(_, rank)| *rank);
        let mut used = Ids::default();
        for (id, rank) in order {
            let given = used.take(id);
            *id = if *rank == Rank::Raw && given != *id { String::new() } else { given };
        }
    }

    pub fn id(&self, anchor: Anchor) -> &str {
        &self.ids[anchor.0].0
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Rank)> {
        self.ids.iter().filter(|(id, _)| !id.is_empty()).map(|(id, rank)| (id.as_str(), *rank))
    }
}

/// The ids that are in use on a page.
#[derive(Default)]
pub(crate) struct Ids {
    used: HashSet<String>,
    /// The last suffix given to each id that was wanted twice.
    repeats: HashMap<String, usize>,
}

impl Ids {
    /// `wanted` if it is free, else the first of `wanted-1`, `wanted-2`… that is, as in mdBook.
    pub fn take(&mut self, wanted: &str) -> String {
        let mut id = wanted.to_owned();
        while !self.used.insert(id.clone()) {
            let count = self.repeats.entry(wanted.to_owned()).or_default();
            *count += 1;
            id = format!("{wanted}-{count}");
        }
        id
    }
}
