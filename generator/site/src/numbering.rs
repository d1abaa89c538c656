//! The series in which figures, tables, equations and theorems are numbered, and how a reference names one.

use std::collections::HashMap;

use crate::language::Words;

/// The series that something is numbered in.
#[derive(Clone, Copy)]
pub enum Series {
    Figure,
    Table,
    Equation,
    /// Theorems, lemmas or the like.
    Statement {
        name: &'static str,
    },
}

impl Series {
    /// What the ids of its members start with.
    pub fn name(self) -> &'static str {
        match self {
            Self::Figure => "figure",
            Self::Table => "table",
            Self::Equation => "equation",
            Self::Statement { name } => name,
        }
    }

    /// Such as `Figure 7.2`.
    pub fn title(self, words: &Words, number: &str) -> String {
        let (key, name) = match self {
            Self::Figure => ("labels.figure", ""),
            Self::Table => ("labels.table", ""),
            Self::Equation => ("labels.equation", ""),
            Self::Statement { name } => ("theorems.numbered", words.text(&format!("theorems.{name}"))),
        };
        words.text_with(key, &[("name", name), ("number", number)])
    }
}

/// The last number that a chapter has given in each series.
#[derive(Default)]
pub struct Counters(HashMap<&'static str, usize>);

impl Counters {
    /// The next count in a series, from 1.
    pub fn next(&mut self, series: Series) -> usize {
        let count = self.0.entry(series.name()).or_default();
        *count += 1;
        *count
    }
}

/// What a reference with no words of its own shows.
#[derive(Clone, Copy, PartialEq)]
pub enum ReferenceForm {
    /// `Equation 7.2`.
    Title,
    /// The same, under one of MyST's names for it.
    MystTitle,
    /// `7.2`.
    Number,
    /// `(7.2)`.
    Equation,
}
