//! The text that a front end compiles, the headers that it may include, and places in them.

/// A run of characters on one line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// The file's number. The main file is 0.
    pub file: u32,
    /// The line, from 1. Line 0 is text that the reader did not write.
    pub line: u32,
    /// The first character's column, from 1.
    pub column: u32,
    /// The number of characters, or 0 if that is not known.
    pub length: u32,
}

impl Span {
    /// The place before the main file's first character.
    #[doc(hidden)]
    pub const START: Self = Self { file: 0, line: 1, column: 1, length: 0 };

    #[doc(hidden)]
    pub fn new(file: u32, line: u32, column: u32, length: u32) -> Self {
        Self { file, line, column, length }
    }

    #[doc(hidden)]
    pub fn in_file(self, file: u32) -> Self {
        Self { file, ..self }
    }

    #[doc(hidden)]
    pub fn with_length(self, length: u32) -> Self {
        Self { length, ..self }
    }

    /// Whether it is in the reader's text, and not in the lab's own library.
    #[doc(hidden)]
    pub fn is_readers(self) -> bool {
        self.line > 0
    }

    /// The span of `text`, if it starts here. It stops at the end of the first line.
    pub(crate) fn covering(self, text: &str) -> Self {
        Self { length: text.chars().take_while(|&c| c != '\n').count() as u32, ..self }
    }

    /// The place after `text`, if it starts here.
    #[doc(hidden)]
    pub fn after(self, text: &str) -> Self {
        text.chars().fold(Self { length: 0, ..self }, |span, c| match c {
            '\n' => Self { line: span.line + 1, column: 1, ..span },
            _ => Self { column: span.column + 1, ..span },
        })
    }
}

/// A file that `#include` found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// Its path, which should be the same however the file was reached.
    pub path: String,
    /// Its contents.
    pub text: String,
}

/// Where `#include` looks. The lab itself opens no file.
pub trait Headers {
    /// The header called `name` in the file whose path is `from`. The name was in quotes, or else in angle brackets.
    fn find(&self, name: &str, from: &str, is_quoted: bool) -> Option<Header>;
}

/// A file to compile.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Source<'a> {
    /// Its path, from which its quoted includes are found. It may be empty.
    pub path: &'a str,
    /// Its contents.
    pub text: &'a str,
    /// Macros that are defined before its first line, each with its value.
    pub defines: &'a [(String, String)],
    /// The files that it may include.
    pub headers: Option<&'a dyn Headers>,
    /// Whether its kernels are compiled with the notes that the debugger needs.
    #[doc(hidden)]
    pub is_debugged: bool,
}

impl<'a> Source<'a> {
    /// A text with no path, macros or headers.
    pub fn new(text: &'a str) -> Self {
        Self { path: "", text, defines: &[], headers: None, is_debugged: false }
    }

    #[doc(hidden)]
    pub fn for_debugger(self) -> Self {
        Self { is_debugged: true, ..self }
    }
}
