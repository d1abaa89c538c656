//! Reads a CSV file as people and spreadsheets really save one.
//!
//! The delimiter is whichever of comma, semicolon, tab and bar fits best. Empty rows and columns, `#` comments and
//! title lines above the header are passed over. Numbers are rewritten in plain form. What could be read in two ways
//! gets a warning if one reading is the likelier, and is refused if not.

mod dataset;
mod header;
mod numbers;
mod rows;

use std::collections::HashSet;
use std::path::Path;

pub use warpbook_figures::Table;

pub use self::dataset::Dataset;
use self::rows::{Row, Rows};
use crate::diagnostic::{Diagnostic, Location};
use crate::text::unix_lines;

/// The most cells in a table, which a page may have to carry.
const MAX_CELLS: usize = 1_000_000;
/// The most warnings about one file.
const MAX_DOUBTS: usize = 10;

/// Why a file is not a table, or may have been misread.
#[derive(Clone, Debug, PartialEq, Eq)]
struct TableError {
    line: usize,
    message: String,
}

/// The table in `text`, which is the content of `path`, and a warning of each guess that was made.
pub fn read_csv(path: &Path, text: &str) -> Result<(Table, Vec<Diagnostic>), Diagnostic> {
    let place = |line| Location::of_line(path, text, line);
    let (table, doubts) = read_table(text).map_err(|error| Diagnostic::error(error.message).at(place(error.line)))?;
    let warn = |doubt: TableError| Diagnostic::warning(doubt.message).at(place(doubt.line));
    Ok((table, doubts.into_iter().take(MAX_DOUBTS).map(warn).collect()))
}

fn read_table(text: &str) -> Result<(Table, Vec<TableError>), TableError> {
    let text = unix_lines(text.trim_start_matches('\u{feff}').to_owned());
    let delimiter = rows::delimiter(&text);
    check_size(&text, delimiter)?;
    let mut rows = Rows::new(&text, delimiter).collect::<Result<Vec<_>, _>>()?;
    let declared = rows.iter().find_map(declared_mark);
    rows.retain(|row| declared_mark(row).is_none() && !(row.line == 1 && row.cell(0).starts_with("sep=")));

    let mut doubts = Vec::new();
    let header = header::take(&mut rows, &mut doubts)?;
    let widest = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let width = widest.clamp(header.cells.len(), header.written);
    if rows.len() * width > MAX_CELLS {
        return Err(too_large(header.line));
    }
    rows.iter().try_for_each(|row| check_row(row, width))?;
    doubts.extend(rows.iter().find_map(|row| swallowed_rows(row, delimiter)));
    let mut names = HashSet::new();
    if let Some(name) = header.cells.iter().find(|name| !name.is_empty() && !names.insert(*name)) {
        return Err(header.error(format!("two columns are named `{name}`; rename one")));
    }
    numbers::normalise(&mut rows, width, delimiter, declared, &mut doubts)?;

    let is_used = |&at: &usize| !header.cell(at).is_empty() || rows.iter().any(|row| !row.cell(at).is_empty());
    let kept: Vec<usize> = (0..width).filter(is_used).collect();
    let cells = |row: Row| kept.iter().map(|&at| row.cell(at).to_owned()).collect();
    Ok((Table { columns: cells(header), rows: rows.into_iter().map(cells).collect() }, doubts))
}

/// The mark that a line of `# decimal=,` or `# decimal=.` names.
fn declared_mark(row: &Row) -> Option<char> {
    let setting = row.source.trim_start_matches('"').strip_prefix('#')?.trim_start().strip_prefix("decimal")?;
    setting.trim_start().strip_prefix('=')?.trim_start().chars().next().filter(|mark| ['.', ','].contains(mark))
}

fn too_large(line: usize) -> TableError {
    let message = format!("the table has more than {MAX_CELLS} cells; keep only the rows that the book needs");
    TableError { line, message }
}

/// Refuses a file that is plainly too large before any of it is kept. The header does not count.
fn check_size(text: &str, delimiter: char) -> Result<(), TableError> {
    /// Room for titles and comments.
    const ALLOWANCE: usize = 10_000;
    if text.len() > MAX_CELLS {
        let (mut cells, mut widest) = (0, 0);
        for (_, size) in Rows::new(text, delimiter).sizes() {
            (cells, widest) = (cells + size, widest.max(size));
            if widest.max(cells - widest) > MAX_CELLS + ALLOWANCE {
                return Err(too_large(1));
            }
        }
    }
    Ok(())
}

fn check_row(row: &Row, width: usize) -> Result<(), TableError> {
    if row.cells.len() > width {
        return Err(row.error(format!(
            "this row has {} cells but the header has {width}; put quotes round a cell that holds the delimiter",
            row.cells.len()
        )));
    }
    if row.written == 1 && width > 1 {
        return Err(row.error(format!(
            "this row has one cell but the header has {width}; complete it, close its quote, or start it with `# `"
        )));
    }
    Ok(())
}

/// Two stray quotes make one cell of all that lies between them, and that is valid CSV.
fn swallowed_rows(row: &Row, delimiter: char) -> Option<TableError> {
    let is_like_row = |line: &str| line.split(delimiter).count() == row.written;
    (row.written > 1 && row.source.contains('\n') && row.source.lines().all(is_like_row)).then(|| {
        let last = row.line + row.source.matches('\n').count();
        row.error(format!(
            "a cell in quotes runs from here to line {last}, over lines that look like rows; close its quote here, or \
             put the cell on one line"
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::{Table, TableError};

    /// A table that must leave no doubt.
    fn read_table(text: &str) -> Result<Table, TableError> {
        super::read_table(text).inspect(|(_, doubts)| assert_eq!(doubts, &[], "{text}")).map(|(table, _)| table)
    }

    /// A table on one line, with `|` between cells and ` / ` between rows.
    fn brief(table: &Table) -> String {
        table.to_text().replace('\t', "|").replace('\n', " / ")
    }

    #[test]
    fn a_table_reads_the_same_however_it_was_saved() {
        let clean = read_table("size,time\n1,0.5\n2,1234.5\n").unwrap();
        assert_eq!(clean.rows, [["1", "0.5"], ["2", "1234.5"]]);
        for saved in [
            "\u{feff}size,time\r\n1,0.5\r\n2,\"1,234.5\"",
            "sep=;\nsize;time\n1;0,5\n2;1.234,5\n",
            "size\ttime\n\n1\t0,5\n\t\n2\t1 234,5\n",
            "Timings,,\n,,\n,size,time\n,1,0.5\n,2,1234.5\n,,\n",
            "# A remark, with a comma\nsize , time\n1, \"0.5\"\nsize,time\n+2,1234.5\n",
        ] {
            assert_eq!(read_table(saved).as_ref(), Ok(&clean), "{saved}");
        }
    }

    #[test]
    fn no_header_or_row_is_lost() {
        for (saved, table) in [
            (",ms\nnaive,2\ntiled,4\n", "|ms / naive|2 / tiled|4"),
            (",ms\nnaive,#DIV/0!\ntiled,4\n", "|ms / naive|#DIV/0! / tiled|4"),
            (",ms\nnaive,slow\ntiled,4\n", "|ms / naive|slow / tiled|4"),
            ("ms,\n2,naive\n4,tiled\n", "ms| / 2|naive / 4|tiled"),
            (",0,1\n0,5,6\n1,7,8\n", "|0|1 / 0|5|6 / 1|7|8"),
            (",,ms\na,x,1\nb,y,2\n", "||ms / a|x|1 / b|y|2"),
            (",colour\napple,red\npear,green\n", "|colour / apple|red / pear|green"),
            ("a,,c\nx,y,z\nu,v,w\n", "a||c / x|y|z / u|v|w"),
            ("a,b,\n1,2,x\n3,4,y\n", "a|b| / 1|2|x / 3|4|y"),
            ("# of SMs,gpu\n108,A100\n132,H100\n", "# of SMs|gpu / 108|A100 / 132|H100"),
            ("# Run 2\n# size, time\n1, 2\n", "# size|time / 1|2"),
            ("#,colour\n#1,red\n#2,blue\n", "#|colour / #1|red / #2|blue"),
            ("what,n\n\"# of SMs\",132\n# A remark\nwarps,64\n", "what|n / # of SMs|132 / warps|64"),
            ("n,ms\n1,2\n# 2,9\n# slow, we think\n3,4\n", "n|ms / 1|2 / 3|4"),
            ("Timings, H100\nn,ms\n1,2\n", "n|ms / 1|2"),
            ("Timings, H100, fp16\nn,ms\n1,2\n3,4\n", "n|ms / 1|2 / 3|4"),
            ("Zeiten, H100\nMai, 2026\nn;ms\n1;2,5\n2;3,5\n", "n|ms / 1|2.5 / 2|3.5"),
            ("Device,H100,\nn,ms,error\n1,2,3\n", "n|ms|error / 1|2|3"),
            ("Fruit, by colour\n\nname,colour\napple,red\n", "name|colour / apple|red"),
            ("Timings\nms\n1\n2\n", "ms / 1 / 2"),
            ("n,note\n1, \"a, \"\"b\"\"\"\n2,5\" disk\n", "n|note / 1|a, \"b\" / 2|5\" disk"),
        ] {
            assert_eq!(read_table(saved).as_ref().map(brief), Ok(table.to_owned()), "{saved}");
        }
    }

    #[test]
    fn each_column_has_its_own_way_with_numbers() {
        for (saved, table) in [
            ("block,ms\n\"32,8\",1.25\n\"128,128\",2\n", "block|ms / 32,8|1.25 / 128,128|2"),
            ("block\tms\n32,8\t0.5\n", "block|ms / 32,8|0.5"),
            ("block,ms\n\"16,16,1\",1.250\n\"128,128\",2.125\n", "block|ms / 16,16,1|1.250 / 128,128|2.125"),
            ("lanes,n\n1 2 3,1\n128 256,2\n", "lanes|n / 1 2 3|1 / 128 256|2"),
            ("a;b\n0,5;1,250\n", "a|b / 0.5|1.250"),
            ("# decimal=,\nn,ms\n1.024,\"0,5\"\n", "n|ms / 1024|0.5"),
            ("# decimal=.\nblock,ms\n\"32,8\",1.250\n", "block|ms / 32,8|1.250"),
        ] {
            assert_eq!(read_table(saved).as_ref().map(brief), Ok(table.to_owned()), "{saved}");
        }
    }

    #[test]
    fn a_guess_is_told_at_its_line() {
        for (saved, table, line, cause) in [
            ("block,ms\n\"32,8\",1.250\n", "block|ms / 32,8|1.250", 2, "read as 1.250, but could be 1250"),
            ("n;ms\n1.024;0,5\n", "n|ms / 1024|0.5", 2, "read as 1024, but could be 1.024"),
            ("n,ms\n1,\"32,8\"\n", "n|ms / 1|32.8", 2, "could be two"),
            ("n,ms\n1,2\n2,\"1,250\"\n", "n|ms / 1|2 / 2|1250", 3, "read as 1250"),
            ("naive,2\ntiled,4\n", "naive|2 / tiled|4", 1, "looks like data"),
            ("Run,H100\nn,ms\n1,2\n3,4\n", "Run|H100 / n|ms / 1|2 / 3|4", 2, "looks like a header"),
            ("what,n\n# of SMs,132\nwarps,64\n", "what|n / # of SMs|132 / warps|64", 2, "kept as a row"),
            ("n,w\n1,\"a\n2,b\"\n3,c\n", "n|w / 1|a 2,b / 3|c", 2, "look like rows"),
        ] {
            let (read, doubts) = super::read_table(saved).unwrap();
            assert_eq!(brief(&read), table);
            assert!(doubts.len() == 1 && doubts[0].line == line && doubts[0].message.contains(cause), "{doubts:?}");
        }
    }

    #[test]
    fn what_could_be_misread_is_refused_at_its_line() {
        for (saved, line, cause) in [
            ("a;b\n1;2\n\n2;1,234\n", 4, "decimal mark or a thousands separator"),
            ("a;b\n1;0.5\n2;0,5\n", 3, "use one of them"),
            ("a,b\n1,2\n3,4\n5,6,7\n", 4, "3 cells"),
            ("a,a\n1,2\n", 1, "two columns"),
            ("1,2\n3,4\n", 1, "add a header"),
            ("a,b\n", 1, "only one line"),
            ("", 1, "empty"),
            ("t,n\n1,a\n2,\"b\n3,c\n4,d\n", 3, "never closed"),
            ("t,n\n1,\"x\ny\"\n2,\"b\n3,\"c\"\n", 4, "never closed"),
            ("a,b\n1,2,3\n4,5,6\n", 2, "3 cells"),
            ("# decimal=,\na;b\n1;0.5\n", 3, "has a decimal point"),
            (&"1,2\n".repeat(600_000), 1, "more than 1000000 cells"),
        ] {
            let error = read_table(saved).unwrap_err();
            assert!(error.line == line && error.message.contains(cause), "{saved}: {error:?}");
        }
    }

    #[test]
    fn any_text_gives_a_rectangle_or_an_error() {
        let pieces =
            [",", ";", "\t", "\n", "\n", "\r", "\"", "a", "b", "1", "0,5", "1.234", "é", " ", "-", "e", "# ", "="];
        let (mut rng, mut tables) = (fastrand::Rng::with_seed(5), 0);
        for _ in 0..5000 {
            let text: String = (0..rng.usize(..24)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            if let Ok((table, _)) = super::read_table(&text) {
                assert!(table.rows.iter().all(|row| row.len() == table.columns.len()), "{text:?}");
                tables += 1;
            }
        }
        assert!(tables > 100);
    }
}
