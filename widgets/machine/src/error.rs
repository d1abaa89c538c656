//! Why a kernel could not be run: a mistake in its source, or in the arguments given to it.

use std::fmt;

/// A place in the source. Both numbers count from 1, and the column counts characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

/// A mistake that stops a kernel from starting.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Where it is, unless it concerns the whole file or the launch.
    pub position: Option<Position>,
    /// What is wrong and, where we can tell, how to mend it.
    pub message: String,
}

impl Error {
    #[doc(hidden)]
    pub fn at(position: Position, message: impl Into<String>) -> Self {
        Self { position: Some(position), message: message.into() }
    }

    #[doc(hidden)]
    pub fn general(message: impl Into<String>) -> Self {
        Self { position: None, message: message.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Position { line, column }) = self.position {
            write!(f, "{line}:{column}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// A value, or the mistake that stands in its way.
pub type Result<T> = std::result::Result<T, Error>;

/// Names in backticks, with commas between them.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}
