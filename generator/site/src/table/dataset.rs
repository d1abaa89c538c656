//! A table that a book's expressions can ask many questions of, without a search of its rows for each.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use warpbook_model::notation::expr::Value;

use super::Table;

/// What a row of totals is called in the languages that are shipped.
const TOTALS: &str = "total, totals, grand total, sum, summe, gesamt, gesamtergebnis, somme, total général, suma, \
    total general, 合计, 总计, 合計, 総計";

/// The form in which two cells are equal if [`Table::matches`] says so.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Number(u64),
    Text(String),
}

impl Key {
    fn of(cell: &str) -> Self {
        // Adding zero makes a negative zero positive.
        Table::number(cell).map_or_else(|| Self::Text(cell.to_ascii_lowercase()), |n| Self::Number((n + 0.0).to_bits()))
    }
}

/// The rows that hold each value of a column.
type Index = HashMap<Key, Vec<u32>>;

/// A table, with indexes that are made when they are first needed.
pub struct Dataset {
    table: Arc<Table>,
    columns: OnceLock<HashMap<String, usize>>,
    indexes: Vec<OnceLock<Index>>,
    /// The answer to each question so far, by its function and arguments.
    answers: Mutex<HashMap<Vec<String>, Result<Value, String>>>,
}

impl Deref for Dataset {
    type Target = Table;

    fn deref(&self) -> &Table {
        &self.table
    }
}

impl Dataset {
    pub fn new(table: Table) -> Self {
        let indexes = vec![OnceLock::new(); table.columns.len()];
        Self { table: Arc::new(table), columns: OnceLock::new(), indexes, answers: Mutex::default() }
    }

    /// The table, for a figure to keep.
    pub fn share(&self) -> Arc<Table> {
        Arc::clone(&self.table)
    }

    /// What `rows`, `cell`, `sum`, `least` or `most` gives. `arguments` are those after the table's name.
    pub fn ask(&self, function: &str, arguments: &[&str]) -> Result<Value, String> {
        let question: Vec<String> = [function].iter().chain(arguments).map(|&word| word.to_owned()).collect();
        let answers = || self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(answer) = answers().get(&question) {
            return answer.clone();
        }
        let answer = self.answer(function, arguments);
        answers().insert(question, answer.clone());
        answer
    }

    fn answer(&self, function: &str, arguments: &[&str]) -> Result<Value, String> {
        let Some((column, pairs)) = arguments.split_first().filter(|_| function != "rows") else {
            return Ok(Value::Number(self.picked(arguments)?.len() as f64));
        };
        let column = self.position(column)?;
        let cells: Vec<&str> = self.picked(pairs)?.into_iter().map(|row| row[column].as_str()).collect();
        let number = |cell: &&str| {
            Table::number(cell).ok_or_else(|| format!("the column holds `{cell}`, where a number is needed"))
        };
        let numbers = || cells.iter().map(number).collect::<Result<Vec<_>, _>>().map(Vec::into_iter);
        match (function, cells.as_slice()) {
            (_, []) => Err("no row of the table has these values; check the pairs".into()),
            ("cell", [""]) => Err("that cell is empty; fill it in, or pick another row".into()),
            ("cell", [cell]) => Ok(number(cell).map_or_else(|_| Value::Text((*cell).to_owned()), Value::Number)),
            ("cell", _) => {
                Err(format!("{} rows have these values; add a column and a value that pick one", cells.len()))
            }
            ("least", _) => Ok(Value::Number(numbers()?.fold(f64::INFINITY, f64::min))),
            ("most", _) => Ok(Value::Number(numbers()?.fold(f64::NEG_INFINITY, f64::max))),
            _ => Ok(Value::Number(numbers()?.sum())),
        }
    }

    fn position(&self, name: &str) -> Result<usize, String> {
        let columns = self
            .columns
            .get_or_init(|| self.table.columns.iter().enumerate().rev().map(|(at, name)| (name.clone(), at)).collect());
        columns.get(name).map_or_else(|| self.table.column(name), |&at| Ok(at))
    }

    /// The rows in which each of the named columns holds the value that follows it in `pairs`.
    fn picked(&self, pairs: &[&str]) -> Result<Vec<&Vec<String>>, String> {
        let mut conditions = Vec::new();
        for &[name, wanted] in pairs.as_chunks().0 {
            conditions.push((self.position(name)?, wanted));
        }
        let holders = conditions.iter().map(|&(column, wanted)| {
            let index = self.indexes[column].get_or_init(|| self.index(column));
            index.get(&Key::of(wanted)).map_or(&[][..], Vec::as_slice)
        });
        let Some(fewest) = holders.min_by_key(|rows| rows.len()) else {
            return Ok(self.rows[..self.rows.len() - usize::from(self.ends_with_total())].iter().collect());
        };
        let meets_all =
            |row: &&Vec<String>| conditions.iter().all(|&(column, wanted)| Table::matches(&row[column], wanted));
        Ok(fewest.iter().map(|&row| &self.rows[row as usize]).filter(meets_all).collect())
    }

    /// Whether the last row is a spreadsheet's total: it says so, and it holds the sum of a column above it.
    fn ends_with_total(&self) -> bool {
        let Some((last, above @ [_, ..])) = self.rows.split_last() else { return false };
        let is_label = |cell: &String| {
            let label = cell.trim_end_matches([':', ' ']).to_lowercase();
            TOTALS.split(", ").any(|word| word == label)
        };
        if !last.iter().any(is_label) {
            return false;
        }
        // For each number in the row, whether it is its column's sum, and how many terms that has besides zeros.
        let check = |(column, cell): (usize, &String)| {
            let total = Table::number(cell)?;
            let terms = above.iter().filter_map(|row| Table::number(&row[column])).filter(|&term| term != 0.0);
            // A spreadsheet rounds the cells that it saves.
            Some(((total - terms.clone().sum::<f64>()).abs() <= 0.01 * total.abs(), terms.count()))
        };
        let columns: Vec<_> = last.iter().enumerate().filter_map(check).collect();
        // A kernel may be called `sum`. A zero or a repeated size in its row proves nothing, unless all else agrees.
        columns.iter().any(|&(is_sum, terms)| is_sum && terms > 1)
            || (!columns.is_empty() && columns.iter().all(|&(is_sum, _)| is_sum))
    }

    fn index(&self, column: usize) -> Index {
        let mut index = Index::new();
        for (at, row) in (0..).zip(&self.rows) {
            index.entry(Key::of(&row[column])).or_insert_with(|| Vec::with_capacity(1)).push(at);
        }
        index
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_total_is_not_counted_twice() {
        let sum =
            |last: &str| Dataset::new(Table::from_text(&format!("op\tms\na\t1\nb\t2\n{last}"))).ask("sum", &["ms"]);
        assert_eq!(["Total\t3", "sum\t5", "c\t3"].map(sum), [3.0, 8.0, 6.0].map(|sum| Ok(Value::Number(sum))));
        assert_eq!(["Summe\t3", "Total général :\t3", "合計\t3"].map(sum), [3.0; 3].map(|sum| Ok(Value::Number(sum))));
    }

    #[test]
    fn a_kernel_called_sum_is_no_total() {
        for (rows, count) in [
            ("max\t1\t0\nmin\t2\t0\nsum\t5\t0", 3.0),
            ("max\t1\t1024\nsum\t5\t1024", 2.0),
            ("max\t1\t1024\nTotal\t1\t1024", 1.0),
            ("max\t1\t64\nmin\t2\t64\nSum\t3\t64", 2.0),
        ] {
            let table = Dataset::new(Table::from_text(&format!("op\tms\tn\n{rows}")));
            assert_eq!(table.ask("rows", &[]), Ok(Value::Number(count)), "{rows}");
        }
    }

    #[test]
    fn an_index_picks_the_rows_that_a_search_would() {
        let values = ["1", "1.0", "-0", "0", "a", "A", "", "1e3", "1000"];
        let pairs = || values.into_iter().flat_map(|x| values.map(|y| [x, y]));
        let rows = pairs().map(|pair| pair.map(String::from).into()).collect();
        let data = Dataset::new(Table { columns: vec!["x".into(), "Y z".into()], rows });
        for [x, y] in pairs().chain([["2", "a"]]) {
            assert_eq!(data.picked(&["x", x, "y_z", y]), data.rows_where(&["x", x, "y_z", y]));
        }
    }
}
