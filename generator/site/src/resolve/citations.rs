//! Numbers citations, and writes the lists that they lead to.
//!
//! A chapter lists what it cites: at its `{bibliography}`, else at its end. But if the book has a `{bibliography}` in a
//! chapter that cites nothing, that one lists the works of every chapter that has none of its own.

use std::collections::HashMap;
use std::sync::Arc;

use super::bibliography::Work;
use super::sections::Sections;
use super::{Bibliography, Filler, Resolver};
use crate::book::Book;
use crate::cite::{Cite, Form};
use crate::diagnostic::{Diagnostic, neighbours};
use crate::draft::Draft;
use crate::html::{self, escape};
use crate::markdown::error_mark;
use crate::maths::flatten;
use crate::page::{Page, PageKind};
use crate::text::Pos;

pub(super) struct Citations<'a> {
    bibliography: &'a Bibliography,
    /// For each chapter, the chapter that lists what it cites.
    homes: Vec<usize>,
    /// For each chapter, the works that it lists, in order, each with its key.
    lists: Vec<Vec<(&'a str, &'a Work)>>,
    /// The number of each key in a chapter's list.
    numbers: HashMap<(usize, &'a str), usize>,
}

fn id_of(key: &str) -> String {
    format!("cite-{key}")
}

impl<'a> Citations<'a> {
    pub fn new(book: &Book, drafts: &'a [Arc<Draft>], bibliography: &'a Bibliography) -> Self {
        let shared = drafts.iter().position(|draft| draft.has_bibliography && draft.cited.is_empty());
        let home =
            |(chapter, draft): (usize, &Arc<Draft>)| shared.filter(|_| !draft.has_bibliography).unwrap_or(chapter);
        let homes: Vec<usize> = drafts.iter().enumerate().map(home).collect();
        let (mut lists, mut numbers) = (vec![Vec::new(); drafts.len()], HashMap::new());
        for (draft, &home) in drafts.iter().zip(&homes) {
            for (key, work) in draft.cited.iter().filter_map(|key| Some((key.as_str(), bibliography.work(key)?))) {
                numbers.entry((home, key)).or_insert_with(|| {
                    lists[home].push((key, work));
                    lists[home].len()
                });
            }
        }
        if book.config.cites_by_author {
            lists.iter_mut().for_each(|list| list.sort_by_key(|&(_, work)| (&work.order, work.date())));
        }
        Self { bibliography, homes, lists, numbers }
    }

    /// The ids in a chapter's list.
    pub fn ids(&self, chapter: usize) -> impl Iterator<Item = String> {
        self.lists[chapter].iter().map(|(key, _)| id_of(key))
    }

    /// Whether `id` is in a chapter's list.
    pub fn lists(&self, chapter: usize, id: &str) -> bool {
        id.strip_prefix("cite-").is_some_and(|key| self.numbers.contains_key(&(chapter, key)))
    }
}

impl Resolver<'_> {
    /// Adds to a page's needs those of the works that it lists, whose titles may hold maths.
    pub fn add_needs_of_references(&self, page: &mut Page) {
        let lists = &self.citations.lists;
        let listed = match page.kind {
            PageKind::Chapter(chapter) => &lists[chapter..=chapter],
            PageKind::NotFound => &lists[self.book.chapters.len()..],
            _ => lists,
        };
        listed.iter().flatten().for_each(|(_, work)| page.needs.add(&work.needs));
    }
}

impl Filler<'_> {
    pub(super) fn citation(&mut self, works: &[Cite], form: Form, in_link: bool, at: Pos, out: &mut String) {
        let by_author = self.resolver.book.config.cites_by_author;
        let mut cited = Vec::new();
        for cite in works {
            cited.push(self.cited(cite, form, in_link).unwrap_or_else(|| {
                self.problems.extend(self.unknown_key(&cite.key).map(|unknown| unknown.near(at)));
                error_mark(&self.resolver.book.config.words, "span", &cite.key)
            }));
        }
        let has_commas = by_author || works.iter().any(|cite| !cite.after.is_empty());
        let cited = cited.join(if has_commas && form == Form::Aside { "; " } else { ", " });
        let cited = if form == Form::Aside { self.bracketed(&cited) } else { cited };
        out.push_str(&format!("<span class=\"citation\">{cited}</span>"));
    }

    fn bracketed(&self, html: &str) -> String {
        if self.resolver.book.config.cites_by_author { format!("({html})") } else { format!("[{html}]") }
    }

    /// One work of a citation, with its notes.
    fn cited(&self, cite: &Cite, form: Form, in_link: bool) -> Option<String> {
        let citations = &self.resolver.citations;
        let (home, by_author) = (citations.homes[self.chapter], self.resolver.book.config.cites_by_author);
        let (work, number) = (citations.bibliography.work(&cite.key)?, citations.numbers.get(&(home, &cite.key))?);
        let mark = match form {
            Form::Author => work.name.clone(),
            Form::Aside if by_author => format!("{}, {}", work.name, work.date()),
            Form::InText | Form::Year if by_author => work.date(),
            Form::Year => work.year().to_owned(),
            Form::Aside | Form::InText => number.to_string(),
        };
        let href = self.href(home, &id_of(&cite.key));
        let mut html = if in_link { mark } else { format!("<a href=\"{href}\">{mark}</a>") };
        if !cite.before.is_empty() {
            html = format!("{} {html}", escape(&cite.before));
        }
        if !cite.after.is_empty() {
            html = format!("{html}, {}", escape(&cite.after));
        }
        Some(if form == Form::InText { format!("{} {}", work.name, self.bracketed(&html)) } else { html })
    }

    fn unknown_key(&self, key: &str) -> Option<Diagnostic> {
        let bibliography = self.resolver.citations.bibliography;
        let unknown = match &self.resolver.book.config.bibliography {
            _ if bibliography.is_broken || bibliography.works.contains_key(key) => return None,
            Some((file, _)) => Diagnostic::error(format!("`{}` has no entry `{key}`", file.display())).hint("add one"),
            None => Diagnostic::error(format!("`{key}` is cited, but the book has no bibliography"))
                .hint("name a BibTeX file in book.toml, as `bibliography = \"references.bib\"` under `[book]`"),
        };
        Some(unknown.suggest(key, neighbours(&bibliography.works, key).filter(|_| self.has_room())))
    }

    /// Adds a section for each work in the chapter's list.
    pub(super) fn reference_sections(&self, sections: &mut Sections) {
        for (key, work) in &self.resolver.citations.lists[self.chapter] {
            sections.start(&id_of(key), false);
            sections.push(&html::plain(&flatten(&work.reference(self.resolver.book.config.cites_by_author))));
        }
    }

    /// Writes the chapter's list, if it has one.
    pub(super) fn references(&self, has_title: bool, out: &mut String) {
        let list = &self.resolver.citations.lists[self.chapter];
        if list.is_empty() {
            return;
        }
        let by_author = self.resolver.book.config.cites_by_author;
        let element = if by_author { "ul" } else { "ol" };
        let title = self.resolver.book.config.words.html("bibliography.title");
        let title = if has_title { format!("<p class=\"references-title\">{title}</p>") } else { String::new() };
        out.push_str(&format!("<div class=\"references\">{title}<{element}>\n"));
        for (number, (key, work)) in (1..).zip(list) {
            let id = escape(self.id(self.chapter, &id_of(key)));
            let value = if by_author { String::new() } else { format!(" value=\"{number}\"") };
            out.push_str(&format!("<li id=\"{id}\"{value}>{}</li>\n", work.reference(by_author)));
        }
        out.push_str(&format!("</{element}></div>\n"));
    }
}
