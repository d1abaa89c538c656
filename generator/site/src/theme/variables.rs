//! The variables that templates read. docs/themes.md lists them; their names are a promise to those who override.

use serde::Serialize;
use serde_json::json;
use tera::{Context, Value};

use super::assets;
use super::{CONTENTS_PAGE, Theme};
use crate::book::{Book, Chapter};
use crate::html::{encode, to_root};
use crate::page::{Heading, Page, PageKind};
use crate::publish;

/// Past this many, the contents of a page leave out its subsections.
const MOST_HEADINGS: usize = 16;

/// The variable `book`, which is the same for every page.
pub(super) fn of_book(book: &Book, favicon: &str, abridged: bool) -> Value {
    let config = &book.config;
    Value::from_serializable(&json!({
        "id": id(book),
        "title": config.title,
        "authors": config.authors,
        "description": config.description,
        "language": config.language,
        "direction": if config.right_to_left { "rtl" } else { "ltr" },
        "site_path": config.site_path,
        "repository_url": config.repository_url,
        "search": config.search,
        "print": config.print,
        "favicon": favicon,
        "contents_page": abridged.then_some(CONTENTS_PAGE),
    }))
}

/// The name under which browsers keep this book's progress apart from other books'.
fn id(book: &Book) -> String {
    let mut names = [&book.config.id, &book.config.title].into_iter().chain(book.chapters.iter().map(|c| &c.title));
    let name = names.find(|name| !name.is_empty()).map_or("", String::as_str);
    let words = name.split(|c: char| c.is_whitespace() || ":/\\".contains(c)).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

#[derive(Default, Serialize)]
struct PageVariables<'a> {
    kind: &'static str,
    path: &'a str,
    title: &'a str,
    has_title: bool,
    description: &'a str,
    number: Option<&'a str>,
    designation: Option<String>,
    is_appendix: bool,
    part: Option<&'a str>,
    index: Option<usize>,
    lanes: usize,
    headings: Vec<HeadingVariables<'a>>,
    canonical: Option<String>,
    card: Option<String>,
    edit_url: Option<String>,
    moved: Option<String>,
}

#[derive(Serialize)]
struct HeadingVariables<'a> {
    depth: u8,
    text: &'a str,
    href: String,
}

/// The two highest levels of headings below the page's title.
fn headings(all: &[Heading]) -> Vec<HeadingVariables<'_>> {
    let below_title = all.get(1..).filter(|rest| rest.iter().all(|h| h.level > all[0].level)).unwrap_or(all);
    let top = below_title.iter().map(|heading| heading.level).min().unwrap_or(0);
    let down_to = |level| below_title.iter().filter(move |h| h.level <= level && !h.text.trim().is_empty());
    let deepest = if down_to(top + 1).count() > MOST_HEADINGS { top } else { top + 1 };
    down_to(deepest)
        .map(|h| HeadingVariables { depth: h.level - top, text: &h.text, href: format!("#{}", encode(&h.id)) })
        .collect()
}

fn of_chapter<'a>(theme: &Theme, book: &'a Book, page: &'a Page, index: usize) -> PageVariables<'a> {
    let (config, chapter) = (&book.config, &book.chapters[index]);
    let source = || encode(&config.src.join(&chapter.source).to_string_lossy().replace('\\', "/"));
    PageVariables {
        kind: "chapter",
        path: &chapter.path,
        description: if page.description.is_empty() { &config.description } else { &page.description },
        number: chapter.number.as_deref().filter(|_| config.section_labels),
        designation: chapter.designation(&config.words).filter(|_| config.section_labels),
        is_appendix: chapter.is_appendix(),
        part: chapter.part.as_deref(),
        index: theme.contents.line_of(index),
        lanes: publish::lanes(book, index),
        headings: headings(&page.headings),
        canonical: config.address.as_ref().map(|address| publish::canonical(address, chapter)),
        card: config.address.as_ref().map(|address| format!("{address}{}", encode(&publish::card_path(chapter)))),
        edit_url: config.edit_url_template.as_ref().map(|template| template.replace("{path}", &source())),
        ..PageVariables::default()
    }
}

/// The variables for `page`, or with `None` for the page that lists the whole outline.
pub(super) fn of_page(theme: &Theme, book: &Book, page: Option<&Page>) -> Context {
    let other = |kind, path| PageVariables { kind, path, ..PageVariables::default() };
    let (mut variables, chapter) = match page {
        None => {
            (PageVariables { title: book.config.words.text("page.contents"), ..other("contents", CONTENTS_PAGE) }, None)
        }
        Some(page) => match page.kind {
            PageKind::Chapter(index) => (of_chapter(theme, book, page, index), Some(index)),
            PageKind::Print => (other("print", &page.path), None),
            PageKind::NotFound => (other("not-found", &page.path), None),
        },
    };
    if let Some(page) = page {
        variables.title = &page.title;
        variables.has_title = page.html.contains("<h1");
        variables.moved = (!page.moved.is_empty()).then(|| json!(page.moved).to_string());
    }
    let mut page_value = Value::from_serializable(&variables).into_map().expect("a struct becomes a map");
    page_value.insert("content".into(), Value::safe_string(page.map_or("", |page| &page.html)));

    let neighbour = |index: Option<usize>| {
        let Chapter { title, number, path, .. } = book.chapters.get(index?)?;
        Some(json!({ "title": title, "number": number, "href": encode(path) }))
    };
    let mut context = Context::new();
    context.insert_value("book", theme.book.clone());
    context.insert_value("words", theme.words.clone());
    context.insert_value("page", page_value.into());
    context.insert_value(
        "contents",
        page.map_or_else(|| theme.contents.all(), |_| theme.contents.beside(variables.index)),
    );
    context.insert("previous", &neighbour(chapter.and_then(|index| index.checked_sub(1))));
    context.insert("next", &neighbour(chapter.map(|index| index + 1)));
    context.insert(
        "root",
        &page.filter(|page| page.kind != PageKind::NotFound).map_or(String::new(), |page| to_root(&page.path)),
    );
    insert_links(&mut context, theme, book, page);
    context
}

/// The stylesheets and scripts of a page: the theme's, then the book's own.
fn insert_links(context: &mut Context, theme: &Theme, book: &Book, page: Option<&Page>) {
    let links = |extension, additional: &[String]| -> Vec<String> {
        let names = page.into_iter().flat_map(|page| assets::on_demand(&page.needs));
        let themed = names.filter(|name| name.ends_with(extension)).map(|name| format!("assets/{name}"));
        themed.chain(additional.iter().map(|path| encode(path))).collect()
    };
    context.insert(
        "styles",
        &[vec!["assets/warpbook.css".to_owned()], links(".css", &book.config.additional_css)].concat(),
    );
    context.insert("scripts", &links(".js", &book.config.additional_js));
    let bundle = page.filter(|page| page.needs.live_figures).map(|_| assets::figures_bundle(&theme.files));
    context.insert("figures_bundle", &bundle);
}
