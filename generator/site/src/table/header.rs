//! Tells a table's header and rows from the titles and comments around them.
//!
//! A line is passed over only if it cannot be part of the table. One that might be is kept, with a warning.

use super::TableError;
use super::numbers::{is_number, is_word};
use super::rows::Row;

/// How many lines may stand above the header, besides comments.
const TITLES: usize = 100;

/// What the rows in the lower half of a file, which are data, have in common.
struct Shape {
    /// How many cells are usually written.
    written: usize,
    /// How far the cells that hold something usually reach.
    reach: usize,
    /// The columns that hold mostly numbers.
    numeric: Vec<bool>,
}

impl Shape {
    fn of(rows: &[Row]) -> Self {
        let plain: Vec<&Row> = rows.iter().filter(|row| !row.starts_with_hash()).collect();
        let lower = &plain[plain.len() / 2..];
        let median = |measure: fn(&Row) -> usize| {
            let mut sizes: Vec<usize> = lower.iter().map(|row| measure(row)).collect();
            sizes.sort_unstable();
            sizes.get(sizes.len().saturating_sub(1) / 2).copied().unwrap_or(0)
        };
        // The last rows count for most, as in a short file the lower half may still hold the header.
        let mut votes = vec![0_isize; lower.iter().map(|row| row.cells.len()).max().unwrap_or(0)];
        for (weight, row) in (1..).zip(lower) {
            for (vote, cell) in votes.iter_mut().zip(&row.cells) {
                *vote += weight * (isize::from(is_number(cell)) - isize::from(is_word(cell)));
            }
        }
        let numeric = votes.into_iter().map(|vote| vote > 0).collect();
        Self { written: median(|row| row.written), reach: median(|row| row.cells.len()), numeric }
    }

    /// A row's cells in the columns of numbers.
    fn numeric_cells<'r>(&self, row: &'r Row) -> impl Iterator<Item = &'r str> {
        row.cells.iter().zip(&self.numeric).filter(|(_, is_numeric)| **is_numeric).map(|(cell, _)| cell.as_ref())
    }

    /// Whether a row has words where the data has numbers, as a header does.
    fn names_numbers(&self, row: &Row) -> bool {
        self.numeric_cells(row).any(is_word)
    }

    /// Whether a row has numbers where the data has them, and no words there.
    fn is_data(&self, row: &Row) -> bool {
        self.numeric_cells(row).any(is_number) && !self.names_numbers(row)
    }

    /// Whether `row` stands above the header. `below` are the rows after it.
    fn is_title(&self, row: &Row, below: &[Row]) -> bool {
        if row.starts_with_hash() && below.first().is_some_and(is_marked_as_comment) {
            return true;
        }
        let is_full = |row: &&Row| !row.starts_with_hash() && row.cells.len() >= self.reach;
        let Some(next) = below.iter().find(is_full) else { return false };
        let has_numbers = self.numeric.contains(&true);
        let is_prose = has_prose(row) && !has_prose(next);
        let stands_apart = below[0].line > row.line + 1 + row.source.matches('\n').count() && !self.is_data(next);
        let header_follows = self.names_numbers(next) && !self.numeric_cells(next).any(is_number);
        let names_all_numbers =
            self.numeric.iter().enumerate().all(|(at, &is_numeric)| !is_numeric || is_word(row.cell(at)));
        let is_narrow = row.cells.len() < self.reach;
        if row.starts_with_hash() {
            // A comment, unless it fits the table, as `# of SMs,gpu` does.
            row.written != self.written || is_narrow || header_follows || (!has_numbers && is_prose)
        } else if self.is_data(next) && row.written == self.written && names_all_numbers {
            // It names every column of numbers, and the data follows.
            false
        } else if row.cell(0).is_empty() && !next.cell(0).is_empty() && !is_narrow {
            // The empty corner of a header from pandas, unless it is a title set over the middle of the table.
            stands_apart || (header_follows && row.filled() + 1 < next.filled())
        } else if row.filled() == 1 && next.filled() > 1 {
            // A title in one cell.
            row.cells.len() < next.cells.len() || header_follows
        } else if is_narrow {
            // A title with a delimiter in it, unless it is a header that leaves the last columns unnamed.
            header_follows || is_prose || stands_apart
        } else if has_numbers {
            // The two lines might be a header and its units, but for some further sign.
            let is_bare = row.written == 1;
            header_follows && (is_prose || stands_apart || is_bare || row.cells.len() != next.cells.len())
        } else {
            // In a table of words, only its punctuation and its place tell a title from the header.
            is_prose && (stands_apart || row.written != self.written)
        }
    }

    /// Whether a line under the header that starts with `#` is surely no row of the table.
    fn is_comment(&self, row: &Row, header: &Row) -> bool {
        let is_cut_short = row.cells.len() < self.reach && (row.written == 1 || is_marked_as_comment(row));
        let has_other_width = row.written != self.written && row.written != header.written;
        is_cut_short || (is_marked_as_comment(row) && (has_other_width || self.names_numbers(row)))
    }
}

fn is_marked_as_comment(row: &Row) -> bool {
    row.starts_with_hash() && row.cell(0).trim_start_matches('#').starts_with(' ')
}

/// Whether a row is punctuated as a sentence is.
fn has_prose(row: &Row) -> bool {
    row.source.contains(", ") || row.source.contains("; ")
}

/// Takes the header out of `rows`, and leaves only the data.
pub(super) fn take<'a>(rows: &mut Vec<Row<'a>>, doubts: &mut Vec<TableError>) -> Result<Row<'a>, TableError> {
    let shape = Shape::of(rows);
    let mut titles = 0;
    let is_header = |&at: &usize| {
        titles += usize::from(!rows[at].starts_with_hash());
        titles > TITLES || !shape.is_title(&rows[at], &rows[at + 1..rows.len().min(at + TITLES)])
    };
    let lacking =
        |what: &str| TableError { line: 1, message: format!("{what}; it needs a header and at least one row") };
    let at = (0..rows.len()).find(is_header).ok_or_else(|| lacking("the table is empty"))?;
    let header = rows.drain(..=at).next_back().ok_or_else(|| lacking("the table is empty"))?;
    rows.retain(|row| row.cells != header.cells && !(row.starts_with_hash() && shape.is_comment(row, &header)));
    let first = rows.first().ok_or_else(|| lacking("the table has only one line"))?;

    // An empty corner over a column of labels is how pandas writes a header, whose other cells may be numbers.
    let has_corner = header.cell(0).is_empty() && !first.cell(0).is_empty();
    let has_quotes = header.source.contains('"');
    let is_all_numbers = header.cells.iter().all(|cell| cell.is_empty() || is_number(cell));
    let counts_up = || header.cells.iter().skip(1).enumerate().all(|(at, cell)| *cell == at.to_string());
    if is_all_numbers && !(has_corner && (is_word(first.cell(0)) || counts_up())) {
        return Err(header.error("the first full row holds only numbers; add a header that names every column".into()));
    }
    if shape.is_data(&header) && !has_corner && !has_quotes {
        let message =
            "this line is taken as the header, but looks like data; add a header, or put these names in quotes";
        doubts.push(header.error(message.into()));
    }
    let is_rule = shape.numeric.contains(&true) && !first.cells.iter().any(|cell| is_word(cell) || is_number(cell));
    let has_only_words = shape.names_numbers(first) && !shape.numeric_cells(first).any(is_number);
    let is_only_one = || rows.len() > 2 && !rows[1..].iter().any(|row| shape.names_numbers(row));
    if (has_only_words || is_rule) && !first.source.contains('"') && is_only_one() {
        doubts.push(first.error(format!(
            "this line is taken as data, but looks like a header or its units; start it or line {} with `# `, or, \
             if it is data, put its words in quotes",
            header.line
        )));
    }
    if let Some(row) = rows.iter().find(|row| is_marked_as_comment(row)) {
        let message =
            "this line starts like a comment, but is kept as a row; remove it, or put its first cell in quotes";
        doubts.push(row.error(message.into()));
    }
    Ok(header)
}
