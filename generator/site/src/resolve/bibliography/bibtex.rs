//! Splits a BibTeX file into entries and fields, and leaves their LaTeX as it is written.
//!
//! The `biblatex` crate is not used, because it refuses a whole file for a fault in any field of any entry. Here a
//! fault stays with its entry, and nothing is expanded until it is printed.

use std::collections::HashMap;

use crate::diagnostic::{Diagnostic, Problem};
use crate::limits::{BIBTEX_DEPTH, BIBTEX_FIELD_BYTES};

/// Fields that are never printed, and into which reference managers copy any text, with its braces unmatched.
const FREE_TEXT: [&str; 9] =
    ["abstract", "annotation", "annote", "comment", "copyright", "file", "keywords", "review", "mendeley-tags"];

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// One of the pieces that `#` joins.
#[derive(Clone, Copy, PartialEq)]
enum Piece<'a> {
    Text(&'a str),
    /// The name of an `@string`.
    Name(&'a str),
}

pub(super) struct Field<'a> {
    /// In lower case.
    name: String,
    /// The offset of its name in the file.
    pub at: usize,
    pieces: Vec<Piece<'a>>,
}

/// An entry, such as `@book{key, …}`.
pub(super) struct Entry<'a> {
    /// In lower case.
    pub kind: String,
    pub key: &'a str,
    pub at: usize,
    fields: Vec<Field<'a>>,
    /// Why it could not be read.
    pub fault: Option<Problem>,
}

impl<'a> Entry<'a> {
    pub fn field(&self, name: &str) -> Option<&Field<'a>> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// Whether both give the same title.
    pub fn is_like(&self, other: &Self) -> bool {
        self.field("title").map(|field| &field.pieces) == other.field("title").map(|field| &field.pieces)
    }
}

/// A whole file. The positions of its problems are offsets in it.
#[derive(Default)]
pub(super) struct Database<'a> {
    /// One that is so broken as to have no key has an empty one.
    pub entries: Vec<Entry<'a>>,
    /// By name, in lower case.
    strings: HashMap<String, Vec<Piece<'a>>>,
}

impl<'a> Database<'a> {
    pub fn parse(text: &'a str) -> Self {
        let mut database = Self::default();
        // No entry runs on past a line that starts another.
        let is_start = |&at: &usize| opening(&text[at..]).is_some();
        let is_first_on_line = |&at: &usize| text[..at].trim_end_matches([' ', '\t']).ends_with('\n');
        let starts = text.match_indices('@').map(|(at, _)| at).filter(is_first_on_line).filter(is_start);
        let mut at = 0;
        for end in starts.chain([text.len()]) {
            let text = &text[..end];
            while let Some(found) = text[at..].find(['@', '%']) {
                at += found;
                at = match opening(&text[at..]) {
                    Some(opening) => database.read(text, at, opening),
                    None if text[at..].starts_with('%') => text[at..].find('\n').map_or(end, |length| at + length),
                    None => at + 1,
                };
            }
            at = end;
        }
        database
    }

    /// Reads the entry at `at`, and gives the offset after it.
    fn read(&mut self, text: &'a str, at: usize, Opening { kind, length, closer }: Opening) -> usize {
        let kind = kind.to_ascii_lowercase();
        let mut scanner = Scanner { text, at: at + length, closer, counts_escaped_braces: true };
        if kind == "comment" || kind == "preamble" {
            return scanner.until(closer).map_or(text.len(), |_| scanner.at);
        }
        scanner.skip_space();
        let key = if kind == "string" { "" } else { scanner.take(|c| !c.is_whitespace() && c != ',' && c != closer) };
        // BibTeX counts `\{` as a brace, which `C:\papers\}` needs. Biber does not, which a lone `\{` needs.
        let mut lenient = Scanner { counts_escaped_braces: false, ..scanner };
        let fields = scanner.fields(kind != "string").map(|fields| (fields, scanner.at));
        let fields = fields.or_else(|fault| Ok((lenient.fields(kind != "string").map_err(|_| fault)?, lenient.at)));
        let (fields, end, fault) = match fields {
            Ok((fields, end)) => (fields, end, None),
            Err(fault) => (Vec::new(), text.len(), Some(fault)),
        };
        if kind == "string" && fault.is_none() {
            self.strings.extend(fields.into_iter().map(|field| (field.name, field.pieces)));
        } else {
            self.entries.push(Entry { kind, key, at, fields, fault });
        }
        end
    }

    /// A field's LaTeX, with its `@string`s put in.
    pub fn expand(&self, field: &Field) -> Result<String, Problem> {
        let (mut text, mut room) = (String::new(), BIBTEX_FIELD_BYTES);
        self.append(&field.pieces, 0, &mut room, &mut text).map_err(|fault| fault.near(field.at))?;
        if brace_depth(&text) > BIBTEX_DEPTH { Err(too_large().near(field.at)) } else { Ok(text) }
    }

    fn append(&self, pieces: &[Piece], depth: usize, room: &mut usize, text: &mut String) -> Result<(), Diagnostic> {
        for &piece in pieces {
            let (Piece::Text(written) | Piece::Name(written)) = piece;
            // Even an empty piece takes room.
            *room = room.checked_sub(written.len() + 1).filter(|_| depth <= BIBTEX_DEPTH).ok_or_else(too_large)?;
            let month = || MONTHS.into_iter().find(|month| month[..3].eq_ignore_ascii_case(written));
            match piece {
                Piece::Text(_) => text.push_str(written),
                Piece::Name(name) => match self.strings.get(&name.to_lowercase()) {
                    Some(pieces) => self.append(pieces, depth + 1, room, text)?,
                    None => text.push_str(month().ok_or_else(|| {
                        Diagnostic::error(format!("no `@string` defines `{name}`"))
                            .hint(format!("define it, or write `{{{name}}}` if it is text"))
                    })?),
                },
            }
        }
        Ok(())
    }
}

pub(super) fn too_large() -> Diagnostic {
    let message = format!(
        "this refers to itself, or passes the limits of {} KiB and {BIBTEX_DEPTH} levels",
        BIBTEX_FIELD_BYTES >> 10
    );
    Diagnostic::error(message).hint("check its braces, `@string`s, `crossref` and `xdata`")
}

fn brace_depth(text: &str) -> usize {
    let step = |depth: &mut usize, byte| {
        *depth = (*depth + usize::from(byte == b'{')).saturating_sub(usize::from(byte == b'}'));
        Some(*depth)
    };
    text.bytes().scan(0, step).max().unwrap_or(0)
}

/// The start of an entry, such as `@book{`.
struct Opening<'a> {
    kind: &'a str,
    length: usize,
    closer: char,
}

fn opening(text: &str) -> Option<Opening<'_>> {
    let named = text.strip_prefix('@')?.trim_start_matches(' ');
    let (kind, rest) = named.split_at(named.find(|c: char| !c.is_ascii_alphabetic())?);
    let rest = rest.trim_start();
    let closer = if rest.starts_with('{') { '}' } else { rest.starts_with('(').then_some(')')? };
    (!kind.is_empty()).then_some(Opening { kind, length: text.len() - rest.len() + 1, closer })
}

fn is_in_name(c: char) -> bool {
    !c.is_whitespace() && !"\"#%(),={}".contains(c)
}

#[derive(Clone, Copy)]
struct Scanner<'a> {
    text: &'a str,
    at: usize,
    /// What ends the entry.
    closer: char,
    counts_escaped_braces: bool,
}

impl<'a> Scanner<'a> {
    fn take(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = &self.text[self.at..];
        let taken = &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    /// Passes over white space and comments.
    fn skip_space(&mut self) {
        self.take(char::is_whitespace);
        while self.text[self.at..].starts_with('%') {
            self.take(|c| c != '\n');
            self.take(char::is_whitespace);
        }
    }

    fn eat(&mut self, mark: char) -> bool {
        self.skip_space();
        let is_there = self.text[self.at..].starts_with(mark);
        self.at += usize::from(is_there);
        is_there
    }

    fn expected(&self, what: &str) -> Problem {
        let at = self.at.min(self.text.trim_end().len());
        let fault = Diagnostic::error(format!("this is not valid BibTeX: expected {what}"));
        fault.hint("write `@book{key, title = {…}, author = {…}}`").near(at)
    }

    /// The text up to the first `end` that is outside braces.
    fn until(&mut self, end: char) -> Option<&'a str> {
        let (rest, mut depth, mut is_escaped) = (&self.text[self.at..], 0_usize, false);
        for (length, c) in rest.char_indices() {
            let counts = !is_escaped || (self.counts_escaped_braces && c != '"');
            if counts && c == end && depth == 0 {
                self.at += length + 1;
                return Some(&rest[..length]);
            }
            depth = (depth + usize::from(counts && c == '{')).checked_sub(usize::from(counts && c == '}'))?;
            is_escaped = c == '\\' && !is_escaped;
        }
        None
    }

    fn fields(&mut self, follows_key: bool) -> Result<Vec<Field<'a>>, Problem> {
        let (mut fields, mut needs_comma) = (Vec::new(), follows_key);
        loop {
            while self.eat(',') {
                needs_comma = false;
            }
            if self.eat(self.closer) {
                return Ok(fields);
            }
            if self.at == self.text.len() {
                return Err(self.expected("closing brace"));
            }
            if needs_comma {
                return Err(self.expected("comma"));
            }
            // Scopus writes names such as `funding_text 1`.
            let (at, name) = (self.at, self.take(|c| is_in_name(c) || c == ' ').trim_end().to_lowercase());
            if name.is_empty() || !self.eat('=') {
                return Err(self.expected("a field's name and `=`"));
            }
            if FREE_TEXT.contains(&name.as_str()) && !self.counts_escaped_braces && self.skip_lines() {
                continue;
            }
            fields.push(Field { name, at, pieces: self.value()? });
            needs_comma = true;
        }
    }

    /// Moves to the next line that starts a field or ends the entry, if there is one.
    fn skip_lines(&mut self) -> bool {
        let is_next = |line: &str| {
            let (name, value) = line.split_once('=').unwrap_or_default();
            let is_field = name.trim().chars().all(is_in_name) && value.trim_start().starts_with(['{', '"']);
            is_field || line.trim() == "}"
        };
        let rest = &self.text[self.at..];
        let mut starts = rest.match_indices('\n').map(|(at, _)| at + 1);
        let found = starts.find(|&at| rest[at..].lines().next().is_some_and(is_next));
        found.map(|at| self.at += at).is_some()
    }

    fn value(&mut self) -> Result<Vec<Piece<'a>>, Problem> {
        let mut pieces = Vec::new();
        loop {
            pieces.push(if self.eat('{') {
                Piece::Text(self.until('}').ok_or_else(|| self.expected("a brace that closes this one"))?)
            } else if self.eat('"') {
                Piece::Text(self.until('"').ok_or_else(|| self.expected("a quote that closes this one"))?)
            } else {
                match self.take(is_in_name) {
                    "" => return Err(self.expected("a value")),
                    number if number.starts_with(|c: char| c.is_ascii_digit()) => Piece::Text(number),
                    name => Piece::Name(name),
                }
            });
            if !self.eat('#') {
                return Ok(pieces);
            }
        }
    }
}
