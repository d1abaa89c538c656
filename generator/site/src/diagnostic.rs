//! Errors and warnings as data, and how they are printed.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Bound::{Excluded, Included, Unbounded};
use std::path::{Path, PathBuf};

use crate::text::Pos;

/// The most characters of a source line that are shown on either side of the column.
const CONTEXT: usize = 80;

/// Whether a problem stops the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    Error,
    Warning,
}

/// A place in a file that the author can edit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub path: PathBuf,
    /// From 1; 0 where the whole file is meant.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// The line's text up to the column, and from it on; cut short where the line is long.
    excerpt: (String, String),
    /// The characters to underline, from the column on.
    width: usize,
}

impl Location {
    /// The place of byte `offset` in `text`, which is the content of `path`.
    pub fn new(path: &Path, text: &str, offset: usize) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let line = memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1;
        let before = before.rsplit('\n').next().unwrap_or_default();
        let column = before.chars().count() + 1;
        let printable = |c: char| if c.is_control() && c != '\t' { ' ' } else { c };
        let before = before.chars().skip(column.saturating_sub(CONTEXT + 1)).map(printable).collect();
        let after = after.chars().take_while(|&c| c != '\n').take(CONTEXT).map(printable).collect();
        Self { path: path.to_owned(), line, column, excerpt: (before, after), width: 1 }
    }

    /// Underlines this many characters, as far as the line is shown.
    pub fn underlining(self, width: usize) -> Self {
        Self { width: width.min(self.excerpt.1.chars().count()).max(1), ..self }
    }

    /// The start of line `line` (from 1) of `text`, which is the content of `path`.
    pub fn of_line(path: &Path, text: &str, line: usize) -> Self {
        Self::new(path, text, text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum())
    }

    /// A whole file or folder.
    pub fn file(path: &Path) -> Self {
        Self { path: path.to_owned(), line: 0, column: 0, excerpt: Default::default(), width: 1 }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", shown(&self.path))?;
        if self.line > 0 { write!(f, ":{}:{}", self.line, self.column) } else { Ok(()) }
    }
}

/// One problem: what is wrong, where, and how to mend it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Lower case, with no full stop.
    pub message: String,
    pub location: Option<Box<Location>>,
    pub hint: Option<String>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), location: None, hint: None }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    /// Places the diagnostic.
    pub fn at(self, location: Location) -> Self {
        Self { location: Some(Box::new(location)), ..self }
    }

    /// Places the diagnostic, unless it already knows a better place.
    pub fn or_at(self, location: impl FnOnce() -> Location) -> Self {
        if self.location.is_some() { self } else { self.at(location()) }
    }

    /// Places the diagnostic in a chapter's expanded text; the chapter's source map later finds the file and line.
    pub fn near(self, at: Pos) -> Problem {
        Problem { at, diagnostic: self }
    }

    /// Says how to mend the problem.
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Suggests the valid name that is nearest to `wrong`, if any is near.
    pub fn suggest<'a>(self, wrong: &str, valid: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(wrong, valid) {
            Some(name) => self.hint(format!("did you mean `{name}`?")),
            None => self,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        write!(f, "{}: {}", if self.is_error() { "error" } else { "warning" }, self.message)?;
        if let Some(Location { line: line @ 1.., excerpt: (before, after), width, .. }) = self.location.as_deref() {
            let indent: String = before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
            write!(f, "\n{line:>5} | {before}{after}\n      | {indent}{}", "^".repeat(*width))?;
        }
        self.hint.as_ref().map_or(Ok(()), |hint| write!(f, "\n  hint: {hint}"))
    }
}

/// A diagnostic that has not been traced to its file yet.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    pub at: Pos,
    pub diagnostic: Diagnostic,
}

/// Names as a message lists them: `` `a`, `b` and `c` ``.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match names.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// The valid name that `wrong` is most likely a slip for.
pub(crate) fn nearest<'a>(wrong: &str, valid: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // The distance takes quadratic time, and nobody types so long a name.
    let wrong = Some(wrong).filter(|wrong| wrong.len() < 256)?.to_lowercase();
    let tolerance = (wrong.chars().count() / 3).clamp(1, 4);
    let candidates = valid.into_iter().filter(|name| name.len().abs_diff(wrong.len()) <= 4 * tolerance);
    // Each letter that one name has and the other lacks takes an edit, and is far quicker to count.
    let (own, length) = (letters(&wrong), wrong.chars().count());
    let is_close = |name: &str| {
        let mut left = own;
        let mut is_shared = |byte: &u8| {
            let count = &mut left[usize::from(byte.to_ascii_lowercase())];
            std::mem::replace(count, count.saturating_sub(1)) > 0
        };
        name.len().abs_diff(length) <= tolerance
            && name.bytes().filter(&mut is_shared).count() + tolerance >= length.max(name.len())
    };
    let candidates = candidates.filter(|name| !name.is_ascii() || is_close(name));
    let scored = candidates.map(|name| (warpbook_model::notation::text::distance(&wrong, &name.to_lowercase()), name));
    scored.filter(|&(distance, _)| distance <= tolerance).min().map(|(_, name)| name)
}

/// How often a name has each ASCII character.
fn letters(name: &str) -> [u8; 128] {
    let mut counts = [0_u8; 128];
    for byte in name.bytes().filter(u8::is_ascii).map(usize::from) {
        counts[byte] = counts[byte].saturating_add(1);
    }
    counts
}

/// The names in `sorted` that are worth comparing with `wrong`: in a small book all, and else those on either side of it.
pub(crate) fn neighbours<'a, K: Borrow<str> + Ord, V>(
    sorted: &'a BTreeMap<K, V>,
    wrong: &str,
) -> impl Iterator<Item = &'a str> + use<'a, K, V> {
    let reach = if sorted.len() <= 500 { sorted.len() } else { 50 };
    let before = sorted.range::<str, _>((Unbounded, Excluded(wrong))).rev().take(reach);
    let after = sorted.range::<str, _>((Included(wrong), Unbounded)).take(reach);
    before.chain(after).map(|(name, _)| name.borrow())
}

/// For `map_err`: the error that `path` could not be written.
pub fn cannot_write(path: &Path) -> impl Fn(std::io::Error) -> Diagnostic + Copy {
    move |error| Diagnostic::error(format!("cannot write `{}`: {error}", shown(path)))
}

/// A path as messages show it: relative to the working directory where it lies inside that.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let path = path.strip_prefix(&here).or_else(|_| path.strip_prefix(".")).unwrap_or(path);
    if path.as_os_str().is_empty() { ".".to_owned() } else { path.display().to_string() }
}
