//! Keeps directives, whose bodies are Markdown again, within the limits of a chapter.

use crate::diagnostic::Diagnostic;
use crate::limits::{DIRECTIVE_BYTES, DIRECTIVE_DEPTH, DIRECTIVES};

/// How far a chapter's directives have gone.
#[derive(Default)]
pub struct Nesting {
    directives: usize,
    /// The length of the HTML that they have made.
    pub bytes: usize,
    /// The names of the directives that are being rendered, outermost first.
    pub open: Vec<String>,
}

impl Nesting {
    /// Counts a directive, unless it is one too many.
    pub fn admit(&mut self) -> Result<(), Diagnostic> {
        self.directives += 1;
        if self.open.len() > DIRECTIVE_DEPTH {
            let message = format!("directives are nested deeper than the limit of {DIRECTIVE_DEPTH}");
            return Err(Diagnostic::error(message).hint("close the outer ones first"));
        }
        if self.directives > DIRECTIVES || self.bytes > DIRECTIVE_BYTES {
            let limits = format!("{DIRECTIVES} directives, or {} MiB of HTML from them", DIRECTIVE_BYTES >> 20);
            return Err(Diagnostic::error(format!("the chapter is past its limit of {limits}")).hint("split it"));
        }
        Ok(())
    }
}
