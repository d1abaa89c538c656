//! Errors and warnings as data: a place, what is wrong there, and how to mend it.

use warpbook_model::notation::text;

use crate::error::{Error, Position};
use crate::source::Span;

/// A mistake in a source, or in the arguments given to it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Where it is, unless it concerns the whole file or the launch.
    pub span: Option<Span>,
    /// The path of the span's file, unless that is the main file.
    pub file: Option<String>,
    /// What is wrong.
    pub message: String,
    /// How to mend it, where the message does not say.
    pub hint: Option<String>,
    /// Whether it is mended by naming one of the file's kernels.
    #[doc(hidden)]
    pub asks_for_kernel: bool,
}

/// A value, or the mistake that stands in its way.
pub type Result<T> = std::result::Result<T, Diagnostic>;

impl Diagnostic {
    #[doc(hidden)]
    pub fn at(span: Span, message: impl Into<String>) -> Self {
        Self { span: Some(span), ..Self::general(message) }
    }

    #[doc(hidden)]
    pub fn general(message: impl Into<String>) -> Self {
        Self { span: None, file: None, message: message.into(), hint: None, asks_for_kernel: false }
    }

    #[doc(hidden)]
    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    #[doc(hidden)]
    pub fn with_message(mut self, message: String) -> Self {
        self.message = message;
        self
    }

    /// The same mistake in the file of this path, or else in the main file.
    #[doc(hidden)]
    pub fn in_file(mut self, path: Option<&str>) -> Self {
        self.file = path.map(String::from);
        self
    }

    /// Hints at the known name that `name` is most likely a misspelling of, if there is one.
    #[doc(hidden)]
    pub fn suggesting<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        // Nearly any short name is one letter away from another.
        match nearest(name, known).filter(|_| name.len() > 2) {
            Some(near) => self.with_hint(format!("did you mean `{near}`?")),
            None => self,
        }
    }
}

impl From<Diagnostic> for Error {
    fn from(Diagnostic { span, file, mut message, hint, .. }: Diagnostic) -> Self {
        let mut position =
            span.filter(|span| span.is_readers()).map(|Span { line, column, .. }| Position { line, column });
        if let Some(hint) = hint {
            message = format!("{message}: {hint}");
        }
        // A `Position` is in the main file, so a place in a header goes into the message.
        if let Some(file) = file
            && let Some(Position { line, column }) = position.take()
        {
            message = format!("{file}:{line}:{column}: {message}");
        }
        Self { position, message }
    }
}

impl From<Error> for Diagnostic {
    fn from(Error { position, message }: Error) -> Self {
        let span = position.map(|Position { line, column }| Span { line, column, ..Span::START });
        Self { span, ..Self::general(message) }
    }
}

/// The known name that `name` is most likely a misspelling of.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    text::nearest(name, known.into_iter().filter(|known| *known != name))
}

/// The most warnings that one compilation gives.
const MOST_WARNINGS: usize = 20;

/// Keeps one warning for each place, since code in a loop or an inlined function is compiled many times.
pub fn add_warning(warnings: &mut Vec<Diagnostic>, warning: Diagnostic) {
    if warnings.len() < MOST_WARNINGS && warnings.iter().all(|known| known.span != warning.span) {
        warnings.push(warning);
    }
}
