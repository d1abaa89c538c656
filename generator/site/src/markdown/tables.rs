//! Loads the CSV files that a chapter names.

use std::path::Path;
use std::sync::Arc;

use super::Renderer;
use crate::diagnostic::Problem;
use crate::table::Dataset;
use crate::text::{Pos, Text};

impl Renderer<'_> {
    /// The table that `name` means: a file relative to the chapter, or the stem of one in the book's data folder.
    pub fn table(&mut self, name: &str, at: Pos) -> Result<Arc<Dataset>, Problem> {
        if let Some(table) = self.draft.tables.get(name) {
            return Ok(Arc::clone(table));
        }
        let beside = self.path(name, at);
        let extension = Path::new(name).extension();
        let path = match &self.book.config.data {
            Some(folder) if !beside.is_file() && !name.contains('/') => {
                let is_file_name = extension.is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
                let shared = self.book.root.join(folder).join(if is_file_name {
                    name.to_owned()
                } else {
                    format!("{name}.csv")
                });
                if extension.is_none() || shared.is_file() { shared } else { beside }
            }
            _ => beside,
        };
        let read = self.draft.inputs.table(self.sources, &path);
        let (table, warnings) = read.map_err(|diagnostic| match (extension, &self.book.config.data) {
            (None, None) if diagnostic.location.is_none() => {
                diagnostic.hint("name a CSV file, or give a folder of them as `[data] dir` in book.toml").near(at)
            }
            _ => diagnostic.near(at),
        })?;
        self.draft.problems.extend(warnings.into_iter().map(|warning| warning.near(at)));
        Ok(Arc::clone(self.draft.tables.entry(name.to_owned()).or_insert(table)))
    }

    /// Loads each table that an expression reads: the strings that are a function's first argument.
    pub(super) fn load_tables(&mut self, expression: &Text) -> Result<(), Problem> {
        let pieces: Vec<&str> = expression.split('"').collect();
        for (before, name) in pieces[..pieces.len() - 1].chunks_exact(2).map(|pair| (pair[0], pair[1])) {
            let function = before.trim_end().strip_suffix('(').unwrap_or_default().trim_end();
            if ["cell", "rows", "sum", "least", "most"].iter().any(|reader| function.ends_with(reader)) {
                self.table(name, expression.pos_of(name))?;
            }
        }
        Ok(())
    }
}
