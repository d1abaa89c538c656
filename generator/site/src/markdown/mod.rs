//! Turns a chapter's Markdown into a [`Draft`].
//!
//! `parse` makes tokens of a text, and a [`Renderer`] writes them out, one module to a feature. A directive renders
//! its body by calling the renderer again, so that footnotes, link references and numbers run through the chapter.

pub mod admonition;
mod colons;
mod elements;
mod emphasis;
mod events;
mod footnotes;
mod formulas;
mod headings;
mod maths;
mod nesting;
mod parse;
mod raw;
mod roles;
mod searched;
mod survey;
mod tables;

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use self::elements::Element;
pub use self::events::{TABLE_END, TABLE_START};
use self::footnotes::Footnotes;
pub(crate) use self::formulas::ranges as formula_ranges;
pub use self::maths::with_plain_maths;
use self::nesting::Nesting;
use self::parse::{LinkDefinitions, Masked};
use crate::book::{Book, Chapter};
use crate::diagnostic::{Diagnostic, Location, Problem};
use crate::draft::{Anchor, Draft, Fragment, Hole, Rank};
use crate::fence::Block;
use crate::html;
use crate::include::{self, Expanded, GUARD};
use crate::language::Words;
use crate::maths::Macros;
use crate::numbering::Counters;
use crate::sources::{Inputs, Sources, normalise};
use crate::text::{Pos, Text, is_blank, split_containers};

/// What writes a fenced or indented block. It is handed in, so that Markdown knows nothing of listings and directives.
pub(crate) type WriteBlock = fn(&mut Renderer, &Block);

/// Reads and parses a chapter. If its file cannot be read, the draft says so.
pub fn read(book: &Book, chapter: &Chapter, sources: &Sources, write_block: WriteBlock) -> Draft {
    let path = normalise(&book.src().join(&chapter.source));
    let mut inputs = Inputs::default();
    let text = inputs.text(sources, &path);
    let mut draft = parse(book, chapter, text.as_deref().unwrap_or_default(), sources, inputs, write_block);
    if let Err(diagnostic) = text {
        let mark = error_mark(&book.config.words, "div", &chapter.source);
        write!(draft.content, "<h1>{}</h1>\n{mark}", html::escape(&chapter.title));
        draft.problems.push(diagnostic.or_at(|| Location::file(&path)).near(0));
    }
    draft
}

/// Parses `text` as the content of a chapter.
pub fn parse(
    book: &Book,
    chapter: &Chapter,
    text: &str,
    sources: &Sources,
    mut inputs: Inputs,
    write_block: WriteBlock,
) -> Draft {
    let path = normalise(&book.src().join(&chapter.source));
    let Expanded { text, map, title, description, problems } = include::expand(&path, text, sources, &mut inputs);
    let title = title.map_or_else(|| chapter.title.clone(), |title| with_plain_maths(&title, &book.config));
    let chapter = Chapter { title, ..chapter.clone() };
    let text = Text::new(text, 0);
    let mut renderer = Renderer {
        book,
        sources,
        draft: Draft { chapter, description, map, inputs, ..Draft::default() },
        out: Fragment { html: String::with_capacity(2 * text.len()), ..Fragment::default() },
        write_block,
        counters: Counters::default(),
        nesting: Nesting::default(),
        open: Vec::new(),
        links: LinkDefinitions::new(),
        footnotes: Footnotes::new(&text),
        last_closings: raw::last_closings(&text),
        heading_text: None,
        comments: Vec::new(),
        macros: Macros::default(),
        heading_names: Vec::new(),
        is_withholding: false,
    };
    renderer.blocks(&text);
    renderer.finish(problems)
}

/// What `--keep-going` shows in the place of something that could not be built.
pub(crate) fn error_mark(words: &Words, element: &str, what: &str) -> String {
    let what: String = what.chars().take(200).collect();
    let text = words.html_with("text.not_built", &[("what", &format!("<code>{}</code>", html::escape(&what)))]);
    format!("<{element} class=\"build-error\">{text}</{element}>")
}

/// Writes one chapter. Directives and roles work through its public fields and methods.
pub struct Renderer<'a> {
    pub book: &'a Book,
    sources: &'a Sources,
    pub draft: Draft,
    /// Where HTML goes at present.
    pub out: Fragment,
    write_block: WriteBlock,
    pub counters: Counters,
    pub nesting: Nesting,
    /// The elements that are open, outermost first.
    open: Vec<Element>,
    links: LinkDefinitions,
    footnotes: Footnotes,
    /// Where the chapter last closes each kind of element.
    last_closings: HashMap<String, Pos>,
    /// Inside a heading, the text that its id is made from.
    heading_text: Option<String>,
    /// The HTML comments so far, ascending.
    comments: Vec<Range<Pos>>,
    /// The macros that the chapter's formulas have defined so far.
    macros: Macros,
    /// The names that lines of `(name)=` have given to the heading that follows.
    heading_names: Vec<(String, Pos)>,
    /// What is being written is an answer that this edition leaves out.
    is_withholding: bool,
}

impl Renderer<'_> {
    /// Writes Markdown.
    pub fn blocks(&mut self, text: &Text) {
        let masked = Masked::new(text, &self.book.config);
        match masked.tokens(&mut self.links) {
            Ok(tokens) => self.enclosed(|renderer| renderer.tokens(text, &tokens)),
            Err(problem) => self.fail(problem, "div", text.lines().next().unwrap_or_default()),
        }
    }

    /// Renders a caption: Markdown, with no `<p>` around it if it is one paragraph.
    pub fn caption(&mut self, text: &Text) -> Fragment {
        self.capture(|renderer| renderer.blocks(text)).unwrap_paragraph()
    }

    /// Renders a title: inline Markdown only, even if it starts like a list or a heading.
    pub fn title(&mut self, text: &Text) -> Fragment {
        let mut inline = Text::default();
        for line in text.whole_lines().filter(|line| !is_blank(line)).map(str::trim_start) {
            let is_block = !split_containers(line).0.is_empty()
                || ["#", "<", "```", "~~~", ":::", "---", "==="].iter().any(|mark| line.starts_with(mark));
            inline.push_str(if is_block { GUARD } else { "" });
            inline.push_part(text, line);
        }
        self.caption(&inline)
    }

    /// What `write` writes, kept apart from the page.
    pub fn capture(&mut self, write: impl FnOnce(&mut Self)) -> Fragment {
        let outer = std::mem::take(&mut self.out);
        self.enclosed(write);
        std::mem::replace(&mut self.out, outer)
    }

    /// Runs `write`, and keeps what it writes out of the search.
    pub fn unsearched(&mut self, write: impl FnOnce(&mut Self)) {
        let before = self.out.prose.checkpoint();
        write(self);
        self.out.prose.rewind(before);
    }

    /// Runs `write`, which writes an answer or a solution.
    ///
    /// The students' edition leaves that out. It is still read, so that both editions number everything alike.
    pub fn answer(&mut self, write: impl FnOnce(&mut Self)) {
        if !self.book.config.is_for_students {
            // Neither a search result nor a link's preview may give it away.
            return self.unsearched(write);
        }
        let Draft { anchors, headings, terms, exercises, cited, .. } = &self.draft;
        let kept = (anchors.count(), headings.len(), terms.len(), exercises.len(), cited.len());
        let was_withholding = std::mem::replace(&mut self.is_withholding, true);
        let answer = self.capture(write);
        self.draft.withheld_urls.extend(answer.urls().map(str::to_owned));
        self.is_withholding = was_withholding;
        self.draft.anchors.withdraw(kept.0);
        self.draft.headings.truncate(kept.1);
        self.draft.terms.truncate(kept.2);
        self.draft.exercises.truncate(kept.3);
        self.draft.cited.truncate(kept.4);
    }

    /// Writes an `id` attribute: `id` itself, unless the chapter has a better use for it.
    pub fn id(&mut self, id: impl Into<String>, rank: Rank) -> Anchor {
        let anchor = self.draft.anchors.want(id, rank);
        self.out.hole(Hole::Id(anchor));
        anchor
    }

    /// Writes the value of an `href`, or of a `src` if it is a resource. A relative URL is checked and rebased later.
    pub fn url(&mut self, url: &str, is_resource: bool, at: Pos) {
        if html::is_absolute(url) {
            self.out.text(&html::tidy_url(url));
        } else {
            self.out.hole(Hole::Url { url: url.to_owned(), is_resource, at });
        }
    }

    /// The file that `name` means, written at `at`: relative to the chapter, or to the included file that holds it.
    pub fn path(&self, name: &str, at: Pos) -> PathBuf {
        let beside = |at| normalise(&self.draft.map.path(at).with_file_name("").join(name.replace('\\', "/")));
        let in_chapter = normalise(&self.book.src().join(html::join(&self.draft.chapter.source, name)));
        if name.starts_with('/') || (!in_chapter.exists() && beside(at).exists()) { beside(at) } else { in_chapter }
    }

    /// Reads a file, so that the chapter is parsed again when it changes.
    pub fn read(&mut self, path: &Path) -> Result<String, Diagnostic> {
        self.draft.inputs.text(self.sources, path)
    }

    pub fn report(&mut self, problem: Problem) {
        self.draft.problems.push(problem);
    }

    /// Reports an error, and marks the place of `what` with `element`.
    pub fn fail(&mut self, problem: Problem, element: &str, what: &str) {
        self.report(problem);
        self.out.push(&error_mark(&self.book.config.words, element, what));
    }

    fn finish(mut self, include_problems: Vec<Problem>) -> Draft {
        self.place_footnotes();
        self.comments.sort_by_key(|comment| comment.start);
        let counts = |problem: &Problem| survey::around(&self.comments, problem.at).is_none();
        self.draft.problems.extend(include_problems.into_iter().filter(counts));
        self.draft.anchors.settle();
        // A guard is left where an include that seemed to be in a listing was not. A space keeps the holes' offsets.
        if self.out.html.contains(GUARD) {
            self.out.html = self.out.html.replace(GUARD, " ");
        }
        self.out.html.shrink_to_fit();
        self.out.holes.shrink_to_fit();
        self.out.prose.shrink_to_fit();
        Draft { content: self.out, ..self.draft }
    }
}
