//! What a front end provides, and the choice of a kernel, which they all make alike.

use crate::colour::Palette;
use crate::diagnostic::{Diagnostic, Result};
use crate::error::listed;
use crate::ir::Program;
use crate::launch::{Argument, Parameter};
use crate::source::Source;

/// One language's way into the intermediate form. Each function takes the source and, after that, the name of the
/// kernel if one was chosen.
pub struct FrontEnd {
    pub name: &'static str,
    /// The usual one first.
    pub extensions: &'static [&'static str],
    pub palette: Palette,
    /// How to declare an array in shared memory, as advice.
    pub how_to_share: &'static str,
    pub kernels: fn(&Source) -> Result<Vec<String>>,
    pub parameters: fn(&Source, Option<&str>) -> Result<Vec<Parameter>>,
    pub compile: fn(&Source, Option<&str>, &[Argument]) -> Result<Program>,
}

/// The place in `names` of the kernel to run. `mark` is what makes a function a kernel in this language.
pub fn choose_kernel(names: &[String], wanted: Option<&str>, mark: &str) -> Result<usize> {
    let known = listed(names.iter().map(String::as_str));
    let message = match (names, wanted) {
        ([], _) => format!("there is no kernel here: mark a function with `{mark}`"),
        ([_], None) => return Ok(0),
        (_, None) => format!("there are several kernels here, so name the one to run: {known}"),
        (_, Some(wanted)) => match names.iter().position(|name| name == wanted) {
            Some(index) => return Ok(index),
            None => format!("there is no kernel `{wanted}` here: choose from {known}"),
        },
    };
    let mut error = Diagnostic::general(message);
    error.asks_for_kernel = !names.is_empty();
    Err(error)
}
