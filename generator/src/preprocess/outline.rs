//! Between a book's outline and the tree of items that a preprocessor sees.

use std::collections::HashMap;
use std::iter::Peekable;
use std::slice;

use warpbook_site::book::{Book, Chapter, Entry, Link, Target};
use warpbook_site::diagnostic::Diagnostic;
use warpbook_site::html;

use super::protocol::{self, Item};

/// The book as items. `texts` has the Markdown of each chapter.
pub(super) fn items(book: &Book, texts: &[String]) -> Vec<Item> {
    let mut texts: Vec<Option<&String>> = texts.iter().map(Some).collect();
    level(book, &mut book.outline.iter().peekable(), &[], &mut texts)
}

/// The entries under `parents`. A chapter's text is taken, so that a second link to it is a draft.
fn level(
    book: &Book,
    entries: &mut Peekable<slice::Iter<Entry>>,
    parents: &[String],
    texts: &mut [Option<&String>],
) -> Vec<Item> {
    let depth = |entry: &Entry| if let Entry::Link(link) = entry { link.depth } else { 0 };
    let mut items = Vec::new();
    while let Some(entry) = entries.next_if(|entry| depth(entry) >= parents.len()) {
        items.push(match entry {
            Entry::Part(title) => Item::PartTitle(title.clone()),
            Entry::Separator => Item::Separator,
            Entry::Link(link) => {
                let page = match link.target {
                    Target::Chapter(index, _) => texts[index].take().map(|text| (&book.chapters[index], text)),
                    _ => None,
                };
                Item::Chapter(protocol::Chapter {
                    name: link.title.clone(),
                    content: page.map(|(_, text)| text.clone()).unwrap_or_default(),
                    number: link.number.as_deref().and_then(digits),
                    path: page.map(|(chapter, _)| with_extension(&chapter.path, "md")),
                    source_path: page.map(|(chapter, _)| chapter.source.clone()),
                    parent_names: parents.to_vec(),
                    sub_items: level(book, entries, &[parents, slice::from_ref(&link.title)].concat(), texts),
                })
            }
        });
    }
    items
}

fn digits(number: &str) -> Option<Vec<u32>> {
    number.split('.').map(|part| part.parse().ok()).collect()
}

fn with_extension(path: &str, extension: &str) -> String {
    std::path::Path::new(path).with_extension(extension).to_string_lossy().into_owned()
}

/// Calls `each` on every chapter that has a page, in reading order.
pub(super) fn for_each_page(items: &mut [Item], each: &mut impl FnMut(&mut protocol::Chapter)) {
    for item in items {
        if let Item::Chapter(chapter) = item {
            if chapter.path.is_some() {
                each(chapter);
            }
            for_each_page(&mut chapter.sub_items, each);
        }
    }
}

/// The file that an item's chapter is taken to come from, relative to the source folder.
pub(super) fn source(chapter: &protocol::Chapter) -> String {
    html::join("", chapter.source_path.as_ref().or(chapter.path.as_ref()).map_or("", String::as_str))
}

/// Makes the book's outline and chapters those of `items`. Gives each chapter's text.
pub(super) fn adopt(book: &mut Book, items: Vec<Item>) -> Result<Vec<String>, Diagnostic> {
    let (outline, chapters) = (std::mem::take(&mut book.outline), std::mem::take(&mut book.chapters));
    let mut adoption = Adoption {
        earlier: chapters.iter().map(|chapter| (chapter.source.as_str(), chapter)).collect(),
        book,
        texts: Vec::new(),
        part: None,
        pages: HashMap::new(),
    };
    adoption.level(items, 0)?;
    let Adoption { texts, pages, .. } = adoption;
    warpbook_site::appendices::give_series(&mut book.chapters);

    // The protocol has no links to other sites or to parts of pages. They went as drafts, and are known by title.
    let mut targets = HashMap::new();
    for entry in outline.iter().rev() {
        let Entry::Link(link) = entry else { continue };
        let target = match &link.target {
            Target::Chapter(index, fragment) => {
                pages.get(&chapters[*index].path).map(|&index| Target::Chapter(index, fragment.clone()))
            }
            other => Some(other.clone()),
        };
        targets.extend(target.map(|target| ((&link.title, link.number.clone()), target)));
    }
    for entry in &mut book.outline {
        if let Entry::Link(link) = entry
            && link.target == Target::Draft
        {
            link.target = targets.get(&(&link.title, link.number.clone())).cloned().unwrap_or(Target::Draft);
        }
    }
    Ok(texts)
}

struct Adoption<'a> {
    /// The chapters of `SUMMARY.md`, by file.
    earlier: HashMap<&'a str, &'a Chapter>,
    book: &'a mut Book,
    texts: Vec<String>,
    part: Option<String>,
    /// The index of each chapter so far, by its site path.
    pages: HashMap<String, usize>,
}

impl Adoption<'_> {
    fn level(&mut self, items: Vec<Item>, depth: usize) -> Result<(), Diagnostic> {
        for item in items {
            match item {
                Item::Separator => self.book.outline.push(Entry::Separator),
                Item::PartTitle(title) => {
                    self.part = Some(title.clone());
                    self.book.outline.push(Entry::Part(title));
                }
                Item::Chapter(mut chapter) => {
                    let below = std::mem::take(&mut chapter.sub_items);
                    self.link(chapter, depth)?;
                    self.level(below, depth + 1)?;
                }
            }
        }
        Ok(())
    }

    fn link(&mut self, item: protocol::Chapter, depth: usize) -> Result<(), Diagnostic> {
        let source = source(&item);
        let earlier = self.earlier.get(source.as_str()).copied();
        let number = match earlier {
            Some(chapter) if chapter.number.as_deref().and_then(digits) == item.number => chapter.number.clone(),
            _ => item.number.map(|digits| digits.iter().map(u32::to_string).collect::<Vec<_>>().join(".")),
        };
        let mut target = Target::Draft;
        if let Some(given) = item.path {
            let (path, index) = (with_extension(&html::join("", &given), "html"), self.book.chapters.len());
            if path.is_empty() || path.starts_with("..") || self.pages.insert(path.clone(), index).is_some() {
                let message = format!("a preprocessor put a chapter at `{given}`, which is taken or outside the book");
                return Err(Diagnostic::error(message).hint("each chapter needs a path of its own inside the book"));
            }
            let mut base =
                earlier.cloned().unwrap_or_else(|| Chapter { part: self.part.clone(), ..Chapter::default() });
            if base.number != number {
                base.position.clone_from(&number);
            }
            self.book.chapters.push(Chapter { title: item.name.clone(), number: number.clone(), source, path, ..base });
            self.texts.push(item.content);
            target = Target::Chapter(index, String::new());
        }
        self.book.outline.push(Entry::Link(Link { title: item.name, number, depth, target }));
        Ok(())
    }
}
