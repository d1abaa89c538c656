//! `{ref}` and `\eqref`: what a name leads to, and the words that stand for it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::Filler;
use crate::diagnostic::{Diagnostic, neighbours};
use crate::draft::{Anchor, Draft, Target, TargetKind};
use crate::html::{self, escape};
use crate::numbering::{ReferenceForm, Series};

/// The headings and equations that have names, by name, each with its chapter. Chapters may share such a name.
pub(super) type Targets<'a> = BTreeMap<&'a str, Vec<(usize, &'a Target)>>;

/// Gathers the book's targets, and warns of each `\label` whose name something else has.
pub(super) fn gather<'a>(drafts: &'a [Arc<Draft>], diagnostics: &mut Vec<Diagnostic>) -> Targets<'a> {
    let mut targets = Targets::new();
    let named = drafts.iter().flat_map(|draft| draft.labels.iter().map(move |it| (it.name.as_str(), (draft, it.at))));
    let mut places: HashMap<_, _> = named.collect();
    for (chapter, draft) in drafts.iter().enumerate() {
        let mut room = crate::limits::DIAGNOSTICS;
        for target in &draft.targets {
            targets.entry(&target.name).or_default().push((chapter, target));
            if matches!(target.kind, TargetKind::Equation(_))
                && let Some((other, at)) = places.insert(&target.name, (draft, target.at)).filter(|_| room > 0)
            {
                room -= 1;
                let twice = Diagnostic::warning(format!("the name `{}` is used twice", target.name));
                let hint = format!("change this one, or the other, at {}", other.map.locate(at));
                diagnostics.push(twice.at(draft.map.locate(target.at)).hint(hint));
            }
        }
    }
    targets
}

/// What a reference leads to.
struct Found {
    chapter: usize,
    /// None for the chapter's start.
    anchor: Option<Anchor>,
    /// Such as `Figure 7.2`, or a heading's words.
    title: String,
    number: Option<String>,
}

impl Filler<'_> {
    pub(super) fn reference(
        &self,
        name: &str,
        words: Option<&str>,
        form: ReferenceForm,
        in_link: bool,
        out: &mut String,
    ) -> Result<(), Diagnostic> {
        let Found { chapter, anchor, title, number } = self.find(name, form)?;
        let words = escape(&match (words, number, form) {
            // MyST's `{numref}` puts the number where its words say.
            (Some(words), Some(number), _) => words.replace("%s", &number).replace("{number}", &number),
            (Some(words), None, _) => words.to_owned(),
            (None, Some(number), ReferenceForm::Number) => number,
            (None, Some(number), ReferenceForm::Equation) => format!("({number})"),
            (None, ..) => title,
        });
        let href = self.href(chapter, anchor.map_or("", |anchor| self.resolver.drafts[chapter].anchors.id(anchor)));
        out.push_str(&if in_link { words } else { format!("<a class=\"ref\" href=\"{href}\">{words}</a>") });
        Ok(())
    }

    /// A `:name:` comes first, then a name in this chapter, then one in another, and last a chapter's file.
    fn find(&self, name: &str, form: ReferenceForm) -> Result<Found, Diagnostic> {
        let names = &self.resolver.names;
        let targets = names.targets.get(name).map_or(&[][..], Vec::as_slice);
        let own = targets.get(targets.partition_point(|it| it.0 < self.chapter)).filter(|it| it.0 == self.chapter);
        let is_own_equation = own.is_some_and(|(_, target)| matches!(target.kind, TargetKind::Equation(_)));
        if let Some(&(chapter, label)) = names.labels.get(name).filter(|_| !is_own_equation) {
            let (title, number) = (label.title.clone(), label.number.clone());
            return Ok(Found { chapter, anchor: Some(label.anchor), title, number });
        }
        // LaTeX and MyST only warn of a reference that leads nowhere.
        let fault = if form == ReferenceForm::Title { Diagnostic::error } else { Diagnostic::warning };
        match (own, targets) {
            (Some(&(chapter, target)), _) | (None, &[(chapter, target)]) => Ok(match &target.kind {
                TargetKind::Heading => self.heading(chapter, target.anchor),
                TargetKind::Equation(number) => {
                    let (title, number) =
                        (Series::Equation.title(&self.resolver.book.config.words, number), Some(number.clone()));
                    Found { chapter, anchor: Some(target.anchor), title, number }
                }
            }),
            (None, [first, second, ..]) => {
                let [first, second] = [first, second].map(|it| &self.resolver.drafts[it.0].chapter.source);
                Err(fault(format!("`{name}` names something in both `{first}` and `{second}`")).hint("rename one"))
            }
            (None, []) => self.by_file(name).ok_or_else(|| {
                let hint = match form {
                    ReferenceForm::Title | ReferenceForm::MystTitle => {
                        format!("give a directive `:name: {name}`, or a heading `{{#{name}}}`")
                    }
                    _ => format!("give an equation `\\label{{{name}}}`"),
                };
                let known = neighbours(&names.labels, name).chain(neighbours(&names.targets, name));
                let known = known.filter(|_| self.has_room());
                fault(format!("nothing is named `{name}`")).hint(hint).suggest(name, known)
            }),
        }
    }

    /// The chapter or the heading that `file.md` or `file.md#id` means, from this chapter or from the source folder.
    fn by_file(&self, name: &str) -> Option<Found> {
        let (file, id) = name.split_once('#').unwrap_or((name, ""));
        let from = |source: &str| self.resolver.addresses.chapter(&html::join(source, file));
        let chapter = if file.is_empty() { self.chapter } else { from(&self.draft().chapter.source).or(from(""))? };
        let draft = &self.resolver.drafts[chapter];
        if id.is_empty() {
            return (!file.is_empty()).then(|| self.whole_chapter(chapter));
        }
        let &(_, anchor, _) = draft.headings.iter().find(|heading| draft.anchors.id(heading.1) == id)?;
        Some(self.heading(chapter, anchor))
    }

    fn whole_chapter(&self, chapter: usize) -> Found {
        let page = &self.resolver.drafts[chapter].chapter;
        let has_number = self.resolver.book.config.section_labels;
        let title = page
            .designation(&self.resolver.book.config.words)
            .filter(|_| has_number)
            .unwrap_or_else(|| page.title.clone());
        Found { chapter, anchor: None, title, number: page.number.clone().filter(|_| has_number) }
    }

    /// A chapter's title stands for the chapter, and any other heading for itself.
    fn heading(&self, chapter: usize, anchor: Anchor) -> Found {
        let headings = &self.resolver.drafts[chapter].headings;
        let index = headings.partition_point(|heading| heading.1 < anchor);
        let whole = Found { anchor: Some(anchor), ..self.whole_chapter(chapter) };
        match headings.get(index).filter(|heading| heading.1 == anchor) {
            // A heading may refer to itself, so one that is being quoted quotes no other.
            Some((level, _, words)) if (index > 0 || *level > 1) && !self.is_quoting => {
                Found { title: self.quoted(chapter, words), number: None, ..whole }
            }
            _ => whole,
        }
    }
}
