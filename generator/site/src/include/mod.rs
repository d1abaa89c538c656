//! Expands mdBook's `{{#include}}` and its relatives before a chapter is parsed, keeping a map back to each source.

mod front_matter;
mod map;
mod select;

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

pub(crate) use self::map::SourceMap;
use self::select::Selection;
pub use self::select::is_only_marker;
use crate::diagnostic::{Diagnostic, Problem, nearest, shown};
use crate::limits::{FILE_BYTES, INCLUDE_DEPTH, INCLUDE_WORK_BYTES, INCLUDES};
use crate::sources::{Inputs, Sources, normalise, spellings};
use crate::text::{Text, is_blank, range_in, split_containers};

/// Stands before a line's first mark to keep Markdown from seeing it, and is never shown.
/// It lets a listing include a file that holds fences of its own.
pub(crate) const GUARD: &str = "\u{3}";

const COMMANDS: [&str; 5] = ["include", "rustdoc_include", "playground", "playpen", "title"];

/// A chapter's Markdown, ready to parse.
#[derive(Default)]
pub struct Expanded {
    pub text: String,
    pub map: SourceMap,
    /// From `{{#title …}}`.
    pub title: Option<String>,
    /// From the front matter.
    pub description: Option<String>,
    /// One that turns out to lie inside an HTML comment does not count.
    pub problems: Vec<Problem>,
}

/// Expands `text`, the content of `path`.
pub fn expand(path: &Path, text: &str, sources: &Sources, inputs: &mut Inputs) -> Expanded {
    let (matter, body) = front_matter::split(text).unwrap_or(("", text));
    let mut out = Expanded { description: front_matter::description(matter), ..Expanded::default() };
    out.map.files.push((path.to_owned(), text.into()));
    out.map.record(0, 0, 0);
    let known = HashMap::from([(path.to_owned(), 0)]);
    let mut expander = Expander { sources, inputs, out, known, active: vec![(0, Selection::All)], count: 0, work: 0 };
    let piece = Piece { file: 0, text: Text::new(body, text.len() - body.len()), prefix: String::new(), listed: false };
    expander.expand(&piece);
    expander.out
}

/// `text` with a backslash before each command, so that expanding it gives `text` back.
pub fn escape(text: &str) -> String {
    let (mut escaped, mut done) = (String::with_capacity(text.len()), 0);
    for at in memchr::memchr_iter(b'{', text.as_bytes()).filter(|&at| Command::parse(&text[at..]).is_some()) {
        escaped.extend([&text[done..at], "\\"]);
        done = at;
    }
    escaped + &text[done..]
}

struct Expander<'a> {
    sources: &'a Sources,
    inputs: &'a mut Inputs,
    out: Expanded,
    /// The index in the map of each file read so far.
    known: HashMap<PathBuf, usize>,
    /// The includes that are being expanded, outermost first.
    active: Vec<(usize, Selection)>,
    count: usize,
    work: usize,
}

/// Part of a file, on its way into the chapter.
struct Piece {
    file: usize,
    /// Its positions are offsets in the file.
    text: Text,
    /// What keeps its later lines inside the list or quotation that its first line stands in.
    prefix: String,
    /// It stands inside a listing.
    listed: bool,
}

/// One `{{#name argument}}`.
struct Command<'a> {
    whole: &'a str,
    name: &'a str,
    argument: &'a str,
}

impl<'a> Command<'a> {
    /// Reads the command at the start of `text`.
    fn parse(text: &'a str) -> Option<Self> {
        let rest = text.strip_prefix("{{")?.trim_start().strip_prefix('#')?;
        let end = rest.find(['{', '}']).filter(|&end| rest[end..].starts_with("}}"))?;
        let (name, argument) = rest[..end].split_once(char::is_whitespace).unwrap_or((&rest[..end], ""));
        Some(Self { whole: &text[..text.len() - rest.len() + end + 2], name, argument: argument.trim() })
    }
}

impl Expander<'_> {
    fn expand(&mut self, piece: &Piece) {
        let text: &str = &piece.text;
        let mut listings = None;
        let mut done = 0;
        for at in memchr::memchr_iter(b'{', text.as_bytes()) {
            let Some(command) = Command::parse(&text[at..]).filter(|_| at >= done) else { continue };
            if text[done..at].ends_with('\\') {
                self.emit(piece, &text[done..at - 1]);
                done = at;
                continue;
            }
            if command.argument.is_empty() {
                continue;
            }
            self.emit(piece, &text[done..at]);
            self.start_line(piece, &text[at..]);
            done = at;

            if !COMMANDS.contains(&command.name) {
                if let Some(name) = nearest(command.name, COMMANDS) {
                    let slip = Diagnostic::warning(format!("`{{{{#{}}}}}` is shown as text", command.name));
                    self.out.problems.push(slip.hint(format!("did you mean `{name}`?")).near(self.out.text.len()));
                }
                continue;
            }
            done += command.whole.len();
            let is_listed = || {
                let listings: &Vec<Range<usize>> = listings.get_or_insert_with(|| find_listings(text));
                listings.get(listings.partition_point(|range| range.end <= at)).is_some_and(|range| range.start <= at)
            };
            if let Err(diagnostic) = self.run(piece, &command, is_listed) {
                self.out.map.record(self.out.text.len(), piece.file, piece.text.pos(at));
                self.out.problems.push(diagnostic.near(self.out.text.len()));
                self.out.text.push_str(&format!("[error: could not include {}]", command.argument.replace('\n', " ")));
            }
        }
        self.emit(piece, &text[done..]);
    }

    fn is_spent(&self) -> bool {
        self.count > INCLUDES || self.work > INCLUDE_WORK_BYTES || self.out.text.len() > FILE_BYTES
    }

    fn run(&mut self, parent: &Piece, command: &Command, is_listed: impl FnOnce() -> bool) -> Result<(), Diagnostic> {
        if command.name == "title" {
            self.out.title = Some(command.argument.to_owned());
            return Ok(());
        }
        if self.is_spent() {
            return Ok(());
        }
        self.count += 1;
        let outcome = self.include(parent, command, is_listed);
        // Only the outermost include reports, as it is the one that the chapter's author can see.
        if self.active.len() == 1 && self.is_spent() {
            let (size, work) = (FILE_BYTES >> 20, INCLUDE_WORK_BYTES >> 20);
            let limits = format!("{INCLUDES} includes, {size} MiB of text or {work} MiB of files searched");
            let message = format!("the chapter grows past its limit of {limits}");
            return Err(Diagnostic::error(message).hint("include less, or split the chapter"));
        }
        outcome
    }

    fn include(
        &mut self,
        parent: &Piece,
        command: &Command,
        is_listed: impl FnOnce() -> bool,
    ) -> Result<(), Diagnostic> {
        let is_playground = command.name.starts_with("play");
        let folder = self.out.map.files[parent.file].0.parent().unwrap_or(Path::new("")).to_owned();
        let (name, selection, attributes) = split_argument(&folder, command.argument, is_playground);
        let selection = Selection::parse(selection)?;
        let written = name.replace('\\', "/");
        let respelt = spellings(&written).find(|other| !folder.join(&written).exists() && folder.join(other).exists());
        let file = self.open(&folder.join(respelt.as_ref().unwrap_or(&written)))?;
        self.check_nesting(file, &selection)?;
        let content = Arc::clone(&self.out.map.files[file].1);
        self.work += content.len();

        let is_whole_markdown = name.ends_with(".md") && selection == Selection::All;
        let matter = front_matter::split(&content).filter(|_| is_whole_markdown);
        // Telling whether it stands in a listing takes a parse, so that is asked only where the answer counts.
        let listing_matters = matter.is_some() || content.contains("```") || content.contains("~~~");
        let listed = is_playground || parent.listed || (listing_matters && is_listed());
        let body = matter.filter(|_| !listed).map_or(&*content, |(_, body)| body);
        let whole = Text::new(body, content.len() - body.len());
        let text = selection.take(&whole, name, command.name == "rustdoc_include")?;
        let piece = Piece { file, text, prefix: continuation(&self.out.text), listed };

        if is_playground {
            self.out.text.push_str(&format!("```rust {attributes}\n{}", piece.prefix));
        }
        self.active.push((file, selection));
        self.expand(&piece);
        self.active.pop();
        if is_playground {
            self.out.text.push_str(&format!("\n{0}```\n{0}", piece.prefix));
        }
        Ok(())
    }

    fn open(&mut self, path: &Path) -> Result<usize, Diagnostic> {
        // Behind a symbolic link to a folder, `..` may lead elsewhere than it seems to.
        let clean = normalise(path);
        let path = if clean.exists() || !path.exists() { clean } else { path.to_owned() };
        if let Some(&file) = self.known.get(&path) {
            return Ok(file);
        }
        let text = self.inputs.text(self.sources, &path)?;
        self.known.insert(path.clone(), self.out.map.files.len());
        self.out.map.files.push((path, text.into()));
        Ok(self.out.map.files.len() - 1)
    }

    fn check_nesting(&self, file: usize, selection: &Selection) -> Result<(), Diagnostic> {
        if let Some(start) = self.active.iter().position(|active| active.0 == file && active.1 == *selection) {
            let files = self.active[start..].iter().map(|active| active.0).chain([file]);
            let chain: Vec<String> = files.map(|file| shown(&self.out.map.files[file].0)).collect();
            return Err(Diagnostic::error(format!("the includes form a cycle: {}", chain.join(" → ")))
                .hint("remove one of them, or write `\\{{#include …}}` to show it as text"));
        }
        if self.active.len() > INCLUDE_DEPTH {
            let message = format!("includes are nested deeper than the limit of {INCLUDE_DEPTH}");
            return Err(Diagnostic::error(message).hint("include the inner files directly"));
        }
        Ok(())
    }

    /// Copies `part`, a slice of the piece, to the chapter.
    fn emit(&mut self, piece: &Piece, part: &str) {
        for line in part.split_inclusive('\n') {
            if self.active.len() > 1 && self.out.text.len() > FILE_BYTES {
                return;
            }
            self.start_line(piece, line);
            self.out.text.push_str(line);
        }
    }

    /// Prepares for `line`, a slice of the piece: writes its prefix if it starts a line, and maps it.
    fn start_line(&mut self, piece: &Piece, line: &str) {
        let start = range_in(&piece.text, line).start;
        let out = &mut self.out.text;
        if start > 0 && out.ends_with('\n') {
            out.push_str(if is_blank(line) { piece.prefix.trim_end() } else { &piece.prefix });
        }
        if piece.listed && ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence)) {
            out.push_str(GUARD);
        }
        self.out.map.record(out.len(), piece.file, piece.text.pos(start));
    }
}

/// Splits an include's argument into a path, a selection and further words. A path may hold spaces.
fn split_argument<'a>(folder: &Path, argument: &'a str, has_attributes: bool) -> (&'a str, &'a str, &'a str) {
    let split = |text: &'a str| {
        let (path, selection) = text.split_once(':').unwrap_or((text, ""));
        (path.trim().trim_matches(['"', '\'']), selection.trim().trim_matches(['"', '\'']))
    };
    let (first, others) = argument.split_once(char::is_whitespace).unwrap_or((argument, ""));
    let (whole, short) = (split(argument), split(first));
    let has_words = !others.is_empty() && !short.1.is_empty() && !first.ends_with(':');
    if has_attributes
        || has_words
        || (whole.0 != short.0 && !folder.join(whole.0).exists() && folder.join(short.0).is_file())
    {
        (short.0, short.1, others.lines().next().unwrap_or_default())
    } else {
        (whole.0, whole.1, "")
    }
}

/// The prefix that keeps a new line inside the lists and quotations of the last line of `text`.
fn continuation(text: &str) -> String {
    let line = &text[memchr::memrchr(b'\n', text.as_bytes()).map_or(0, |at| at + 1)..];
    let (marks, _) = split_containers(line);
    let (marks, footnote) = marks.split_once("[^").map_or((marks, ""), |(before, _)| (before, "    "));
    marks.chars().map(|c| if c == '>' || c == '\t' { c } else { ' ' }).chain(footnote.chars()).collect()
}

/// The ranges of the fenced blocks that are not directives.
fn find_listings(text: &str) -> Vec<Range<usize>> {
    let listing = |(event, range)| match event {
        Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) if !info.starts_with('{') => Some(range),
        _ => None,
    };
    Parser::new(text).into_offset_iter().filter_map(listing).collect()
}
