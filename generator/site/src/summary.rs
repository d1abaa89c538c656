//! Reads `SUMMARY.md` into the book's outline.
//!
//! Every link is an entry, wherever it stands: in a list it is numbered, elsewhere it is not. Headings after the
//! first are parts, and rules are separators. What looks like a link but is none is an error, never a lost chapter.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::book::{Book, Chapter, Entry, Link, Target};
use crate::config::Config;
use crate::diagnostic::{Diagnostic, Problem, shown};
use crate::limits::NESTING;
use crate::sources::{Inputs, Sources, normalise, spellings};
use crate::text::{indentation, range_in, split_containers};
use crate::{appendices, html, include, markdown};

/// Stands for a space in a link's destination, which Markdown does not allow but people write.
/// Windows allows no bar in a file's name.
const SPACE: &str = "|";
/// What Markdown must not see in a title's formula. Each is hidden as the control character `HIDDEN` + its index.
const MARKUP: &[u8] = b"\\*_[]<&~";
const HIDDEN: u8 = 0x10;

/// Fills in the book's outline and chapters.
pub fn load(book: &mut Book, sources: &Sources) -> Result<Vec<Diagnostic>, Diagnostic> {
    let src = normalise(&book.src());
    let path = src.join("SUMMARY.md");
    let text = sources.text(&path).map_err(|diagnostic| match path.exists() || src.join("summary.md").exists() {
        true => diagnostic,
        false => diagnostic.hint("a book lists its chapters there; `warpbook init DIR` starts one"),
    })?;
    let expanded = include::expand(&path, &text, sources, &mut Inputs::default());
    let mut reader = Reader { problems: expanded.problems, ..Reader::new(&src, sources, &book.config) };
    reader.read(&tidy(&hide_maths(&expanded.text, &book.config)));
    reader.give_paths();
    let Reader { outline, chapters, problems, .. } = reader;
    (book.outline, book.chapters) = (outline, chapters);
    appendices::assign(book);
    Ok(expanded.map.trace(problems))
}

fn is_readme(source: &str) -> bool {
    Path::new(source).file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("readme"))
}

/// The page that has a chapter's own name.
fn own_path(source: &str) -> String {
    Path::new(source.trim_start_matches("../")).with_extension("html").to_string_lossy().into_owned()
}

/// The page that a chapter becomes, unless another chapter has taken it.
pub fn usual_path(source: &str) -> String {
    if is_readme(source) { html::join(&own_path(source), "index.html") } else { own_path(source) }
}

/// Hides the markup in each formula. Offsets stay the same.
fn hide_maths(text: &str, config: &Config) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for line in text.lines() {
        let title = line.split("](").next().unwrap_or_default();
        let start = range_in(text, title).start;
        for range in markdown::formula_ranges(title, config) {
            for byte in &mut bytes[start + range.start..start + range.end] {
                *byte = MARKUP.iter().position(|mark| mark == byte).map_or(*byte, |index| HIDDEN + index as u8);
            }
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Blanks out comments, which would end a list, and protects spaces in destinations. Offsets stay the same.
fn tidy(text: &str) -> String {
    let mut tidied = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find("<!--") {
        let Some(length) = rest[start..].find("-->") else { break };
        let in_code = rest[..start].rsplit('\n').next().is_some_and(|line| line.matches('`').count() % 2 == 1);
        let (before, comment) = rest[..start + length + 3].split_at(if in_code { start + length + 3 } else { start });
        tidied.push_str(before);
        tidied.extend(comment.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        rest = &rest[start + length + 3..];
    }
    tidied.push_str(rest);
    let shared = tidied.lines().filter(|line| line.contains("](")).map(indentation).min().unwrap_or(0);
    tidied.split_inclusive('\n').map(|line| tidy_line(line, shared)).collect()
}

fn tidy_line(line: &str, shared_indentation: usize) -> String {
    let mut line = line.to_owned();
    if let Some(start) = line.rfind("](").map(|at| at + 2)
        && let Some(end) = line.rfind(".md").filter(|&end| end > start)
        && !line[start..end].contains(['<', '"'])
    {
        let start = start + indentation(&line[start..]);
        line.replace_range(start..end, &line[start..end].replace(' ', SPACE));
    }
    // A list that is indented as a whole would be read as code. Its indentation moves to the end of each line.
    let shift = shared_indentation.min(indentation(&line));
    let content = line.trim_end_matches('\n');
    format!("{}{}{}", &content[shift..], " ".repeat(shift), &line[content.len()..])
}

struct Reader<'a> {
    src: &'a Path,
    sources: &'a Sources,
    config: &'a Config,
    outline: Vec<Entry>,
    chapters: Vec<Chapter>,
    /// For each chapter's file, its index and where it is first listed.
    listed: HashMap<String, (usize, usize)>,
    /// The number of the last numbered entry.
    number: Vec<usize>,
    part: Option<String>,
    problems: Vec<Problem>,
}

/// The inline content of a heading, a paragraph or a list item.
#[derive(Default)]
struct Line {
    at: usize,
    /// The text outside links.
    text: String,
    /// The title, destination and offset of each link.
    links: Vec<(String, String, usize)>,
    in_link: bool,
}

impl Line {
    fn push(&mut self, text: &str, range: &Range<usize>) {
        if self.text.is_empty() {
            self.at = range.start;
        }
        match self.links.last_mut() {
            Some((title, ..)) if self.in_link => title.push_str(text),
            _ => self.text.push_str(text),
        }
    }
}

impl<'a> Reader<'a> {
    fn new(src: &'a Path, sources: &'a Sources, config: &'a Config) -> Self {
        let (outline, chapters, listed, number, part, problems) = Default::default();
        Self { src, sources, config, outline, chapters, listed, number, part, problems }
    }

    /// A title as plain text, on one line.
    fn title(&self, text: &str) -> String {
        let show =
            |c: char| (c as usize).checked_sub(HIDDEN.into()).and_then(|it| MARKUP.get(it)).map_or(c, |&it| it.into());
        collapse(&markdown::with_plain_maths(&text.chars().map(show).collect::<String>(), self.config))
    }

    fn read(&mut self, text: &str) {
        let (mut line, mut depth, mut is_first_in_item, mut has_title) = (Line::default(), 0, false, false);
        for (event, range) in Parser::new_ext(text, Options::ENABLE_STRIKETHROUGH).into_offset_iter() {
            match event {
                Event::Start(Tag::Link { dest_url, .. }) => {
                    line.links.push((String::new(), dest_url.replace(SPACE, " "), range.start));
                    line.in_link = true;
                }
                Event::End(TagEnd::Link) => line.in_link = false,
                Event::Text(part) | Event::Code(part) => line.push(&part, &range),
                Event::InlineHtml(tag) if is_type_argument(&tag, &text[range.end..]) => line.push(&tag, &range),
                Event::SoftBreak | Event::HardBreak => line.push(" ", &range),
                Event::Html(markup) if markup.contains("](") || markup.contains("href=") => self.refuse(range.start),
                Event::End(TagEnd::Heading(level)) => {
                    let Line { text: title, links, .. } = &line;
                    let title: String = links.iter().map(|link| link.0.as_str()).chain([title.as_str()]).collect();
                    let is_title = self.outline.is_empty() && !has_title && level == HeadingLevel::H1;
                    // A rule directly under a link turns the link into a heading, in Markdown's eyes.
                    let is_underlined_link = !links.is_empty() && !text[range].starts_with('#');
                    has_title = true;
                    if !is_title && !is_underlined_link {
                        self.part = Some(self.title(&title));
                        self.outline.push(Entry::Part(self.title(&title)));
                    }
                    self.add_line(text, std::mem::take(&mut line), depth, false);
                    self.outline.extend(is_underlined_link.then_some(Entry::Separator));
                }
                Event::Start(Tag::List(_)) if depth == NESTING => {
                    let message = format!("chapters are nested deeper than the limit of {NESTING}");
                    return self.problems.push(Diagnostic::error(message).near(range.start));
                }
                Event::Start(Tag::List(_)) | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::CodeBlock) => {
                    self.add_line(text, std::mem::take(&mut line), depth, std::mem::take(&mut is_first_in_item));
                    depth += usize::from(matches!(event, Event::Start(_)));
                }
                Event::End(TagEnd::List(_)) => depth -= 1,
                Event::Start(Tag::Item) => is_first_in_item = true,
                Event::Rule => self.outline.push(Entry::Separator),
                _ => {}
            }
        }
    }

    fn refuse(&mut self, at: usize) {
        let hint = "write `- [Title](file.md)`, indented no more than four spaces past its parent, and outside HTML";
        self.problems.push(Diagnostic::error("this line is not read as a link to a chapter").hint(hint).near(at));
    }

    /// Adds a line that stands inside `lists` lists.
    fn add_line(&mut self, text: &str, line: Line, lists: usize, is_item: bool) {
        let is_broken = line.text.contains("](") || (line.links.is_empty() && is_item && line.text.contains(".md"));
        if is_broken || (line.text.contains("] (") && line.text.contains(".md")) {
            self.refuse(line.at);
        } else if line.links.is_empty() && is_item && !line.text.trim().is_empty() {
            self.add_link(&line.text, "", line.at, lists);
        }
        for (index, (title, destination, at)) in line.links.iter().enumerate() {
            // A link that only continues an item's text belongs where its own line says.
            let before = text[..*at].rsplit('\n').next().unwrap_or_default();
            let has_bullet = !split_containers(before).0.trim().is_empty();
            let lists = match (index, before) {
                (1.., "") => 0,
                (1.., _) if has_bullet && range_in(text, before).start > line.links[0].2 => lists + 1,
                _ => lists,
            };
            self.add_link(title, destination, *at, lists);
        }
    }

    fn add_link(&mut self, title: &str, destination: &str, at: usize, lists: usize) {
        let title = self.title(if title.trim().is_empty() { destination } else { title });
        let depth = lists.saturating_sub(1).min(self.number.len());
        let number = (lists > 0).then(|| {
            self.number.resize(depth + 1, 0);
            self.number[depth] += 1;
            self.number.iter().map(usize::to_string).collect::<Vec<_>>().join(".")
        });
        let target = match destination.trim() {
            "" | "#" => Target::Draft,
            url if html::is_absolute(url) => self.external(url, at),
            path => self.chapter(&title, number.as_deref(), path, at),
        };
        self.outline.push(Entry::Link(Link { title, number, depth, target }));
    }

    fn external(&mut self, url: &str, at: usize) -> Target {
        if ["http://", "https://", "mailto:", "//"].iter().any(|start| url.starts_with(start)) {
            return Target::External(html::tidy_url(url));
        }
        let hint = "name a file relative to SUMMARY.md, or an address that starts with https://";
        self.problems.push(Diagnostic::error(format!("`{url}` cannot be a chapter")).hint(hint).near(at));
        Target::Draft
    }

    fn chapter(&mut self, title: &str, number: Option<&str>, destination: &str, at: usize) -> Target {
        let (source, fragment) = self.find_file(destination);
        if let Some(&(index, _)) = self.listed.get(&source) {
            if fragment.is_empty() {
                let twice = Diagnostic::warning(format!("`{source}` is listed twice"));
                self.problems.push(twice.hint("both entries lead to one page; remove one").near(at));
            }
            return Target::Chapter(index, fragment);
        }
        if let Err(diagnostic) = self.sources.resolve(&self.src.join(&source)) {
            self.problems.push(diagnostic.near(at));
            return Target::Draft;
        }
        self.listed.insert(source.clone(), (self.chapters.len(), at));
        let (title, number) = (title.to_owned(), number.map(str::to_owned));
        let (part, position) = (self.part.clone(), number.clone());
        self.chapters.push(Chapter { title, number, position, part, source, ..Chapter::default() });
        Target::Chapter(self.chapters.len() - 1, fragment)
    }

    /// The file that a destination means, relative to the source folder, and the fragment after it.
    fn find_file(&self, destination: &str) -> (String, String) {
        let literal = html::join("", destination);
        if self.src.join(&literal).is_file() {
            return (literal, String::new());
        }
        let (path, fragment) = destination.split_at(destination.find('#').unwrap_or(destination.len()));
        let path = html::join("", &html::decode(path));
        let page = path.strip_suffix(".html").map(|stem| format!("{stem}.md"));
        let indexes = ["README.md", "index.md"].map(|name| html::join("", &format!("{path}/{name}")));
        let found = [path.clone()]
            .into_iter()
            .chain(spellings(&path))
            .chain(page)
            .chain(indexes)
            .find(|candidate| self.src.join(candidate).is_file());
        (found.unwrap_or(path), html::tidy_url(fragment))
    }

    /// Gives each chapter mdBook's path for it. A README yields `index.html` to a real `index.md`.
    fn give_paths(&mut self) {
        let mut order: Vec<usize> = (0..self.chapters.len()).collect();
        order.sort_by_key(|&index| {
            (self.chapters[index].source.starts_with("../"), is_readme(&self.chapters[index].source))
        });
        let mut taken = HashMap::<String, String>::new();
        for index in order {
            let chapter = &mut self.chapters[index];
            let (own, wanted) = (own_path(&chapter.source), usual_path(&chapter.source));
            let stem = own.trim_end_matches(".html");
            let fallbacks = [wanted.clone(), own.clone()].into_iter().chain((1..).map(|n| format!("{stem}-{n}.html")));
            chapter.path = fallbacks.into_iter().find(|path| !taken.contains_key(path)).unwrap_or_default();
            if let Some(other) = taken.get(&wanted) {
                let (this, other) = (&chapter.source, shown(Path::new(other)));
                let clash =
                    format!("`{this}` and `{other}` would both become `{wanted}`, so this one is `{}`", chapter.path);
                self.problems.push(Diagnostic::warning(clash).hint("rename one of them").near(self.listed[this].1));
            }
            taken.insert(chapter.path.clone(), chapter.source.clone());
        }
    }
}

fn collapse(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether an inline tag is really text, like the `<T>` of `Vec<T>`: it has no attributes and its line never closes it.
fn is_type_argument(tag: &str, after: &str) -> bool {
    let name = tag.trim_matches(['<', '>']);
    let line = after.lines().next().unwrap_or_default();
    name.chars().all(char::is_alphanumeric) && !["br", "wbr"].contains(&name) && !line.contains(&format!("</{name}>"))
}
