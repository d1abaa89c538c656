//! Splits a CSV file into rows.
//!
//! The `csv` crate is not used, because it never reports a quote that is left open, and does not say which cells were
//! in quotes.

use std::borrow::Cow;

use super::TableError;

/// How many rows are read with each delimiter in order to choose one.
const SAMPLE_ROWS: usize = 200;

/// A row that holds something.
pub(super) struct Row<'a> {
    /// The line that it starts on, from 1.
    pub line: usize,
    /// The row as it is written.
    pub source: &'a str,
    /// Its cells, up to the last that holds something.
    pub cells: Vec<Cow<'a, str>>,
    /// How many cells are written, with the empty ones at its end.
    pub written: usize,
}

impl Row<'_> {
    /// How many cells hold something.
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    /// Whether it starts with a `#` that is not in quotes.
    pub fn starts_with_hash(&self) -> bool {
        self.source.trim_start_matches(' ').starts_with('#')
    }

    pub fn error(&self, message: String) -> TableError {
        TableError { line: self.line, message }
    }
}

/// The rows of a text whose lines end in `\n`. It ends after an error.
pub(super) struct Rows<'a> {
    rest: &'a str,
    delimiter: char,
    line: usize,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, delimiter: char) -> Self {
        Self { rest: text, delimiter, line: 1 }
    }

    /// Takes the next cell, and leaves the delimiter or line break that ends it.
    fn cell(&mut self) -> Result<Cow<'a, str>, TableError> {
        let ends = [self.delimiter, '\n'];
        let length = |text: &str| text.find(ends).unwrap_or(text.len());
        let start = self.rest.trim_start_matches(|c| is_padding(c) && !ends.contains(&c));
        // `="7"` is a spreadsheet's way to keep text.
        let Some(quoted) = start.strip_prefix('"').or(start.strip_prefix("=\"")) else {
            let cell;
            (cell, self.rest) = start.split_at(length(start));
            return Ok(cell.trim_end_matches(is_padding).into());
        };
        let line = self.line;
        let unclosed = || TableError {
            line,
            message: "a quote on this line is never closed; close it, and write a quote inside a cell as `\"\"`".into(),
        };
        let close = closing_quote(quoted).ok_or_else(unclosed)?;
        let (inner, after) = (&quoted[..close], &quoted[close + 1..]);
        let trailing;
        (trailing, self.rest) = after.split_at(length(after));
        self.line += inner.matches('\n').count();
        if trailing.chars().all(is_padding) {
            let inner = inner.trim_matches(is_padding);
            Ok(if inner.contains('"') { unquote(inner).into() } else { inner.into() })
        } else if self.line == line {
            Ok(start[..start.len() - self.rest.len()].trim_end_matches(is_padding).into())
        } else {
            Err(unclosed())
        }
    }

    /// Takes the next row, and gives each cell to `each` with its position. Says how many there were.
    fn walk_row(&mut self, mut each: impl FnMut(usize, Cow<'a, str>)) -> Result<usize, TableError> {
        let mut count = 0;
        loop {
            each(count, self.cell().inspect_err(|_| self.rest = "")?);
            count += 1;
            let is_last = !self.rest.starts_with(self.delimiter);
            self.rest = self.rest.get(1..).unwrap_or_default();
            if is_last {
                self.line += 1;
                return Ok(count);
            }
        }
    }

    /// For each row that holds something, how many cells are written and how many [`Row::cells`] would have.
    /// Nothing is kept, so it can measure a file of any size.
    pub fn sizes(mut self) -> impl Iterator<Item = (usize, usize)> {
        let next = move || {
            let mut kept = 0;
            let note = |at, cell: Cow<str>| kept = if cell.is_empty() { kept } else { at + 1 };
            let written = if self.rest.is_empty() { None } else { self.walk_row(note).ok() };
            written.map(|written| (written, kept))
        };
        std::iter::from_fn(next).filter(|&(_, kept)| kept > 0)
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Result<Row<'a>, TableError>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.rest.is_empty() {
            let (start, line, mut cells) = (self.rest, self.line, Vec::new());
            let written = self.walk_row(|at, cell| {
                if !cell.is_empty() {
                    cells.resize(at, Cow::default());
                    cells.push(cell);
                }
            });
            if written.is_err() || !cells.is_empty() {
                let source = start[..start.len() - self.rest.len()].trim_end_matches('\n');
                return Some(written.map(|written| Row { line, source, cells, written }));
            }
        }
        None
    }
}

fn is_padding(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}' || c == '\u{200b}'
}

/// The offset of the first quote that is not doubled.
fn closing_quote(text: &str) -> Option<usize> {
    let mut at = text.find('"')?;
    while text[at + 1..].starts_with('"') {
        at += 2 + text[at + 2..].find('"')?;
    }
    Some(at)
}

/// Undoes the doubling of quotes, and a spreadsheet's `="7"` that was itself put in quotes.
fn unquote(inner: &str) -> String {
    let text = inner.replace("\"\"", "\"");
    text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(&text).to_owned()
}

/// The delimiter that a first line of `sep=;` names, or else the one that splits the longest run of rows.
/// On a tie the rarer delimiter wins, as commas also stand in numbers and titles.
pub(super) fn delimiter(text: &str) -> char {
    const DELIMITERS: [char; 4] = [',', '|', ';', '\t'];
    let named = text.strip_prefix("sep=").and_then(|rest| rest.chars().next()).filter(|c| DELIMITERS.contains(c));
    let lines = text.split_inclusive('\n').filter(|line| !line.trim().is_empty());
    let mut sample: Vec<&str> = lines.clone().filter(|line| !line.starts_with('#')).take(SAMPLE_ROWS).collect();
    if sample.len() < 3 {
        sample = lines.take(SAMPLE_ROWS).collect();
    }
    let sample = sample.concat();
    let longest_run = |&delimiter: &char| {
        let runs = Rows::new(&sample, delimiter).sizes().scan(0, |run, (written, _)| {
            *run = if written > 1 { *run + 1 } else { 0 };
            Some(*run)
        });
        runs.max().unwrap_or(0)
    };
    named.or_else(|| DELIMITERS.into_iter().max_by_key(longest_run)).unwrap_or(',')
}
