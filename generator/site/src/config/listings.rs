//! `[listings]`: which listings link to their whole file, and where the lab opens it.

use super::section::Section;
use crate::diagnostic::Location;

/// The settings of `[listings]`.
#[derive(Debug, Default, PartialEq)]
pub struct Listings {
    /// Of the files that are published whole, with no dot. Empty unless the book asks for any.
    pub extensions: Vec<String>,
    /// The name of the playground in which they open, and where `book.toml` gives it.
    pub playground: Option<(String, Location)>,
}

pub(super) fn read(mut section: Section) -> Listings {
    let extensions = section.strings("whole-files").iter().map(|it| it.trim_start_matches('.').to_owned()).collect();
    let playground = section.string("playground").map(|name| (name, section.locate("playground")));
    section.finish(&[]);
    Listings { extensions, playground }
}
