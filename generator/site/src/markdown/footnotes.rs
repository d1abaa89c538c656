//! Footnotes: a list at the end of the chapter, and beside each first reference a copy for the margin.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Renderer;
use super::parse::Spanned;
use crate::diagnostic::Diagnostic;
use crate::draft::{Anchor, Fragment, Hole, Mark, Rank};
use crate::language::Words;
use crate::text::{Pos, Text};

/// A chapter's footnotes so far. Labels are compared in lower case.
pub(super) struct Footnotes {
    /// The labels that seem to be defined. A directive's body may use one whose definition comes later.
    expected: HashSet<String>,
    definitions: HashMap<String, (Fragment, Pos)>,
    /// In the order of their numbers.
    notes: Vec<Note>,
    numbers: HashMap<String, usize>,
    references: Vec<Reference>,
    /// The labels that answers use, where this edition leaves those out.
    withheld: HashSet<String>,
    /// The labels that such answers define. Their citations were left out with the answer.
    defined_in_answers: HashSet<String>,
}

struct Note {
    label: String,
    anchor: Anchor,
    references: Vec<Anchor>,
    has_sidenote: bool,
}

struct Reference {
    note: usize,
    anchor: Anchor,
    /// A side note can float out from here.
    has_margin: bool,
}

impl Footnotes {
    pub fn new(chapter: &str) -> Self {
        let labels = chapter.split("[^").skip(1).filter_map(|rest| rest.split_once(']'));
        let expected = labels.filter(|(_, after)| after.starts_with(':')).map(|(label, _)| key(label)).collect();
        let (definitions, notes, numbers, references, withheld, defined_in_answers) = Default::default();
        Self { expected, definitions, notes, numbers, references, withheld, defined_in_answers }
    }
}

fn key(label: &str) -> String {
    label.split_whitespace().collect::<Vec<_>>().join("-").to_lowercase()
}

impl Renderer<'_> {
    pub(super) fn footnote_reference(&mut self, label: &str, at: Pos) {
        if !self.footnotes.expected.contains(&key(label)) {
            let undefined = Diagnostic::warning(format!("the footnote `{label}` is not defined"));
            self.report(
                undefined.hint(format!("add a line `[^{label}]: …`, or write `\\[` to show a bracket")).near(at),
            );
            return self.words(&format!("[^{label}]"));
        }
        if self.is_withholding {
            self.footnotes.withheld.insert(key(label));
            return;
        }
        let has_margin = self.heading_text.is_none() && !self.is_inside(&["a", "td", "th", "summary"]);
        let (footnotes, anchors) = (&mut self.footnotes, &mut self.draft.anchors);
        let id = label.split_whitespace().collect::<Vec<_>>().join("-");
        let note = *footnotes.numbers.entry(key(label)).or_insert_with(|| {
            let anchor = anchors.want(format!("footnote-{id}"), Rank::Generated);
            footnotes.notes.push(Note { label: label.to_owned(), anchor, references: Vec::new(), has_sidenote: false });
            footnotes.notes.len() - 1
        });
        let earlier = &mut footnotes.notes[note].references;
        let anchor = anchors.want(format!("fr-{id}-{}", earlier.len() + 1), Rank::Generated);
        footnotes.references.push(Reference { note, anchor, has_margin: has_margin && earlier.is_empty() });
        earlier.push(anchor);
        self.out.hole(Hole::Footnote(footnotes.references.len() - 1));
        self.note_heading_text(&(note + 1).to_string());
    }

    pub(super) fn footnote_definition(&mut self, label: &str, text: &Text, content: &[Spanned], at: Pos) {
        if self.footnotes.definitions.contains_key(&key(label)) {
            let twice =
                Diagnostic::warning(format!("the footnote `{label}` is defined twice, and this one is left out"));
            return self.report(twice.hint("give it another label").near(at));
        }
        let content = self.capture(|renderer| renderer.tokens(text, content));
        if self.is_withholding {
            self.footnotes.defined_in_answers.insert(key(label));
        }
        self.footnotes.definitions.insert(key(label), (content, at));
    }

    /// Fills in the references, and writes the list.
    pub(super) fn place_footnotes(&mut self) {
        for (label, (_, at)) in &self.footnotes.definitions {
            if !self.footnotes.numbers.contains_key(label) && !self.footnotes.withheld.contains(label) {
                let unused =
                    Diagnostic::warning(format!("nothing refers to the footnote `{label}`, so it is left out"));
                self.draft.problems.push(unused.hint(format!("write `[^{label}]` where it belongs")).near(*at));
            }
        }
        let listed = if self.book.config.is_for_students {
            self.withhold_footnotes()
        } else {
            (0..self.footnotes.notes.len()).collect()
        };
        if listed.is_empty() {
            return;
        }
        let page = std::mem::take(&mut self.out);
        self.footnotes.fill(&page, true, &mut self.out);
        self.out.prose = page.prose;
        self.out.push("<ol class=\"footnotes\">\n");
        listed.into_iter().for_each(|note| self.footnotes.list_item(note, &self.book.config.words, &mut self.out));
        self.out.push("</ol>\n");
    }

    /// Gives the notes that the students' page leads to. The others belong to answers, as do the files and works that they name.
    fn withhold_footnotes(&mut self) -> BTreeSet<usize> {
        let Footnotes { definitions, notes, numbers, references, .. } = &self.footnotes;
        let (mut reached, mut pending) = (BTreeSet::new(), vec![&self.out]);
        while let Some(fragment) = pending.pop() {
            for (_, hole) in &fragment.holes {
                let Hole::Footnote(reference) = hole else { continue };
                let note = references[*reference].note;
                if reached.insert(note) {
                    pending.extend(definitions.get(&key(&notes[note].label)).map(|(content, _)| content));
                }
            }
        }
        for (label, (content, _)) in definitions {
            if numbers.get(label).is_none_or(|note| !reached.contains(note)) {
                self.draft.withheld_urls.extend(content.urls().map(str::to_owned));
                if self.footnotes.defined_in_answers.contains(label) {
                    continue;
                }
                for (_, hole) in &content.holes {
                    let Hole::Citation { works, .. } = hole else { continue };
                    for work in works {
                        if let Some(at) = self.draft.cited.iter().rposition(|key| *key == work.key) {
                            self.draft.cited.remove(at);
                        }
                    }
                }
            }
        }
        reached
    }
}

impl Footnotes {
    /// Copies the HTML of `fragment` to `out`, with its references filled in.
    fn fill(&mut self, fragment: &Fragment, has_margin: bool, out: &mut Fragment) {
        for (html, hole) in fragment.pieces() {
            out.push(html);
            match hole {
                Some(Hole::Footnote(reference)) => self.reference(*reference, has_margin, out),
                Some(hole) => out.hole(hole.clone()),
                None => {}
            }
        }
    }

    fn reference(&mut self, index: usize, has_margin: bool, out: &mut Fragment) {
        let reference = &self.references[index];
        let (note, number) = (&mut self.notes[reference.note], reference.note + 1);
        let Some((content, _)) = self.definitions.get(&key(&note.label)) else {
            return out.text(&format!("[^{}]", note.label));
        };
        out.push("<sup class=\"footnote-reference\"");
        out.hole(Hole::Id(reference.anchor));
        out.push("><a href=\"");
        out.hole(Hole::Jump(note.anchor));
        write!(out, "\">{number}</a></sup>");
        if has_margin && reference.has_margin && is_phrasing(content) {
            note.has_sidenote = true;
            write!(out, "<span class=\"sidenote\" role=\"note\"><span class=\"sidenote-number\">{number}</span> ");
            for (html, hole) in content.pieces() {
                out.push(&html.replace("<p>", "<span class=\"sidenote-paragraph\">").replace("</p>", "</span>"));
                hole.into_iter().for_each(|hole| out.hole(hole.clone()));
            }
            out.push("</span>");
        }
    }

    fn list_item(&mut self, index: usize, words: &Words, out: &mut Fragment) {
        let Some((content, _)) = self.definitions.get(&key(&self.notes[index].label)).cloned() else { return };
        out.push("<li");
        out.hole(Hole::Id(self.notes[index].anchor));
        write!(
            out,
            "{} value=\"{}\">",
            if self.notes[index].has_sidenote { " class=\"has-sidenote\"" } else { "" },
            index + 1
        );
        self.fill(&content, false, out);
        out.prose.mark(Mark::Item(self.notes[index].anchor));
        out.prose.append(&content.prose);
        let ends_in_paragraph =
            out.html.ends_with("</p>\n") && out.holes.last().is_none_or(|hole| hole.0 < out.html.len());
        if ends_in_paragraph {
            out.html.truncate(out.html.len() - "</p>\n".len());
        }
        let label = words.html_with("text.footnote_back", &[("number", &(index + 1).to_string())]);
        for &reference in &self.notes[index].references {
            out.push(" <a class=\"footnote-back\" href=\"");
            out.hole(Hole::Jump(reference));
            write!(out, "\" aria-label=\"{label}\">↩\u{fe0e}</a>");
        }
        out.push(if ends_in_paragraph { "</p></li>\n" } else { "</li>\n" });
    }
}

/// Whether a note is only paragraphs, with no id, so that a copy of it can stand inside a paragraph.
fn is_phrasing(content: &Fragment) -> bool {
    let has_id = content
        .holes
        .iter()
        .any(|(_, hole)| matches!(hole, Hole::Id(_) | Hole::Footnote(_) | Hole::Bibliography | Hole::Course));
    !has_id
        && content.html.split_terminator("</p>\n").all(|paragraph| paragraph.starts_with("<p>"))
        && content.html.ends_with("</p>\n")
}
