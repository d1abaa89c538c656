//! Settles how each column writes its numbers, and rewrites them in plain form.

use std::borrow::Cow;

use super::rows::Row;
use super::{Table, TableError};

/// What may part the thousands of a number, besides the mark that is not its decimal one.
const SEPARATORS: [char; 6] = [' ', '\u{a0}', '\u{2009}', '\u{202f}', '\'', '’'];

/// What people and programs write where a number is missing.
const GAPS: [&str; 18] = [
    "", "-", "--", "–", "—", "?", "na", "n/a", "nan", "null", "none", "inf", "-inf", "oom", "#n/a", "#div/0!",
    "#value!", "#ref!",
];

/// The end of each message about a number that could be read in two ways.
const ADVICE: &str = "say how the file writes numbers with a first line of `# decimal=.` or `# decimal=,`";

/// The cell in plain form, if it is a number written with this decimal mark.
fn plain_number(cell: &str, mark: char) -> Option<Cow<'_, str>> {
    if cell.bytes().all(|byte| byte.is_ascii_digit()) {
        return Table::number(cell).map(|_| cell.into());
    }
    let unsigned = cell.strip_prefix(['-', '−', '+']).unwrap_or(cell);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == mark) {
        return None;
    }
    let (whole, rest) = unsigned.split_at(unsigned.find([mark, 'e', 'E']).unwrap_or(unsigned.len()));
    let other_mark = if mark == '.' { ',' } else { '.' };
    let groups: Vec<_> = whole.split(|c| c == other_mark || SEPARATORS.contains(&c)).collect();
    let grouped = groups.len() == 1
        || (1..=3).contains(&groups[0].len())
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3);
    let sign = if cell.starts_with(['-', '−']) { "-" } else { "" };
    let plain = [sign, &groups.concat(), &rest.replacen(mark, ".", 1).replace('−', "-")].concat();
    (grouped && !rest.contains(other_mark) && Table::number(&plain).is_some()).then_some(plain.into())
}

/// Whether a cell is a number with either decimal mark.
pub(super) fn is_number(cell: &str) -> bool {
    plain_number(cell, '.').is_some() || plain_number(cell, ',').is_some()
}

/// Whether a cell is neither a number nor a gap.
pub(super) fn is_word(cell: &str) -> bool {
    !is_number(cell) && !GAPS.iter().any(|gap| gap.eq_ignore_ascii_case(cell))
}

/// A cell that shows something about its column, and its line.
type Example = (usize, String);

/// What a column's own cells show.
#[derive(Default)]
struct Evidence {
    /// A number that can only have a decimal point, such as `0.5`.
    point: Option<Example>,
    /// One that can only have a decimal comma.
    comma: Option<Example>,
    /// One that can be read both ways, such as `1.250`.
    either: Option<Example>,
    /// It holds several numbers in one cell, such as `16,16,1`, so its other cells are lists too.
    has_lists: bool,
    /// How many more of its cells are words than numbers.
    words: isize,
}

impl Evidence {
    fn note(&mut self, line: usize, cell: &str) {
        let example = match (plain_number(cell, '.'), plain_number(cell, ',')) {
            (None, None) => {
                let is_list = cell.chars().all(|c| c.is_ascii_digit() || ", .".contains(c));
                self.has_lists |= is_list && cell.starts_with(|c: char| c.is_ascii_digit());
                self.words += isize::from(is_word(cell));
                return;
            }
            (Some(_), None) => Some(&mut self.point),
            (None, Some(_)) => Some(&mut self.comma),
            (point, comma) => (point != comma).then_some(&mut self.either),
        };
        self.words -= 1;
        if let Some(example) = example {
            example.get_or_insert_with(|| (line, cell.to_owned()));
        }
    }

    /// Whether the column says anything about the others.
    fn is_numeric(&self) -> bool {
        !self.has_lists && self.words <= 0
    }
}

/// What the file's columns of numbers show between them.
struct File<'a> {
    delimiter: char,
    point: Option<&'a Example>,
    comma: Option<&'a Example>,
    /// A number such as `1.250` in a column that settles nothing itself.
    dotted: Option<&'a Example>,
}

impl<'a> File<'a> {
    fn new(columns: &'a [Evidence], delimiter: char) -> Self {
        let numeric = || columns.iter().filter(|column| column.is_numeric());
        let mut unsettled = numeric().filter(|column| column.comma.is_none()).flat_map(|column| &column.either);
        Self {
            delimiter,
            point: numeric().find_map(|column| column.point.as_ref()),
            comma: numeric().find_map(|column| column.comma.as_ref()),
            dotted: unsettled.find(|example| example.1.contains('.')),
        }
    }

    /// The decimal mark of a column; none if its cells stay as they are written.
    ///
    /// The table in docs/data-files.md gives these rules with examples.
    fn mark(&self, column: &Evidence, doubts: &mut Vec<TableError>) -> Result<Option<char>, TableError> {
        let mut doubt = |(line, cell): &Example, reading: String| {
            doubts.push(TableError { line: *line, message: format!("`{cell}` is read as {reading}; {ADVICE}") });
        };
        // Spreadsheets part cells with semicolons where the comma is the decimal mark.
        let has_semicolons = self.delimiter == ';';
        Ok(match (&column.point, &column.comma, &column.either) {
            _ if column.has_lists && column.point.is_none() && column.either.is_none() => None,
            (.., Some((_, cell))) if column.has_lists && (!cell.contains('.') || !has_semicolons) => None,
            (Some((first, point)), Some((line, comma)), _) if column.is_numeric() && self.delimiter != ',' => {
                let message = format!(
                    "`{comma}` has a decimal comma, but `{point}` on line {first} has a decimal point; use one of \
                     them throughout"
                );
                return Err(TableError { line: *line, message });
            }
            (Some(_), Some(_), _) => None,
            (Some(_), None, _) | (None, None, None) => Some('.'),
            (None, Some(_), _) if !has_semicolons && (self.point.or(self.dotted).is_some() || column.words > 0) => None,
            (None, Some(example), _) => {
                if self.delimiter == ',' || self.point.is_some() {
                    doubt(example, "one number with a decimal comma, but could be two".into());
                }
                Some(',')
            }
            (None, None, Some(example @ (line, cell))) => {
                let is_dotted = cell.contains('.');
                // The column settles nothing itself. Do others plainly have decimal points, or decimal commas?
                let (mark, is_sure) = match (self.point.is_some(), self.comma.is_some()) {
                    (true, false) => ('.', true),
                    (true, true) if !has_semicolons => ('.', true),
                    (false, true) if has_semicolons => (',', !is_dotted),
                    (false, true) if self.dotted.is_none() => (',', self.delimiter != ','),
                    (false, true) => ('.', false),
                    (false, false) if is_dotted && !has_semicolons => ('.', true),
                    (false, false) if self.delimiter == ',' => ('.', self.dotted.is_some()),
                    _ => {
                        let message = format!("`{cell}` could have a decimal mark or a thousands separator; {ADVICE}");
                        return Err(TableError { line: *line, message });
                    }
                };
                if !is_sure {
                    let read = |mark| plain_number(cell, mark).unwrap_or_default();
                    doubt(
                        example,
                        format!("{}, but could be {}", read(mark), read(if mark == '.' { ',' } else { '.' })),
                    );
                }
                Some(mark)
            }
        })
    }
}

/// Rewrites every number. `declared` is the decimal mark, where the file names it.
pub(super) fn normalise(
    rows: &mut [Row],
    width: usize,
    delimiter: char,
    declared: Option<char>,
    doubts: &mut Vec<TableError>,
) -> Result<(), TableError> {
    let mut columns: Vec<Evidence> = (0..width).map(|_| Evidence::default()).collect();
    for row in rows.iter() {
        columns.iter_mut().zip(&row.cells).for_each(|(column, cell)| column.note(row.line, cell));
    }
    let file = File::new(&columns, delimiter);
    let mut marks = Vec::new();
    for column in &columns {
        marks.push(match (declared, &column.point) {
            (Some(','), Some((line, cell))) if column.is_numeric() => {
                let message = format!("`{cell}` has a decimal point, but the file says `# decimal=,`; write a comma");
                return Err(TableError { line: *line, message });
            }
            (Some('.'), _) if column.has_lists || column.comma.is_some() => None,
            (Some(mark), _) => Some(mark),
            (None, _) => file.mark(column, doubts)?,
        });
    }
    for (cell, mark) in rows.iter_mut().flat_map(|row| row.cells.iter_mut().zip(&marks)) {
        if let Some(plain) = mark.and_then(|mark| plain_number(cell, mark)).filter(|plain| plain != cell) {
            *cell = plain.into_owned().into();
        }
    }
    Ok(())
}
