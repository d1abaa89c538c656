//! Hints for what newcomers bring from PyTorch and NumPy, and for names that Triton does not have.

use super::object::Object;
use super::{Compiler, LIBRARY};
use crate::diagnostic::{Diagnostic, Result, add_warning};
use crate::syntax::among;

pub const POINTER_IS_NO_TENSOR: &str =
    "a kernel sees only a pointer to a tensor's start, so pass its lengths and strides as arguments";
pub const LOAD_FIRST: &str = "read what a pointer points at with `tl.load`";

/// Names of other libraries, and what to write for them.
const HABITS: &[(&str, &str)] = &[
    ("astype float double half long int", "convert with `.to`, as in `x.to(tl.float32)`"),
    ("bool", "the type of truth values is `tl.int1`"),
    ("inf nan", "write `float(\"inf\")` or `float(\"nan\")`"),
    ("pi", "write `math.pi`"),
    ("libdevice", "write `from triton.language.extra import libdevice`"),
    ("mean", "divide `tl.sum(x)` by the number of elements that are not masked off"),
    ("relu", "write `tl.maximum(x, 0)`"),
    ("square", "write `x * x`"),
    ("any all", "use `tl.max` or `tl.min` of the truth values"),
    ("matmul mm", "use `tl.dot`"),
    ("ones empty", "write `tl.full(shape, 1, dtype)`"),
    ("unsqueeze", "add an axis with `x[:, None]` or `x[None, :]`"),
    ("transpose", "use `tl.trans`"),
    ("ndim size", "use `x.shape`"),
];

pub fn habit(name: &str) -> Option<&'static str> {
    HABITS.iter().find(|entry| among(name, entry.0)).map(|entry| entry.1)
}

impl<'s> Compiler<'s> {
    /// Notes something in the reader's kernel that has a plain meaning here, and would not compile for a GPU.
    pub fn warn(&mut self, problem: &str, hint: &str) {
        if !self.frame.is_host && self.file() != LIBRARY {
            let warning = self.error(format!("Triton 3.6 refuses {problem}")).with_hint(hint);
            add_warning(&mut self.kernel.warnings, warning);
        }
    }

    pub fn is_pointer(&self, object: &Object<'s>) -> bool {
        matches!(*object, Object::Tile(value) if self.ty(value).is_pointer())
    }

    /// The error of a method that a tile does not have.
    pub fn no_method(&mut self, object: &Object<'s>, name: &str) -> Result<Diagnostic> {
        let (error, path) =
            (self.error(format!("{} has no method `{name}`", self.describe(object))), format!("tl.{name}"));
        if self.is_pointer(object) && among(name, "size stride dim numel") {
            return Ok(error.with_hint(POINTER_IS_NO_TENSOR));
        } else if self.is_pointer(object) && name == "load" {
            return Ok(error.with_hint(
                "use `tl.load`; or, if a tensor `a` is meant as a descriptor, add its block's shape to the arguments, \
                as in `a.box=32x32`",
            ));
        }
        self.suggest(error, &path)
    }

    /// The error of a call of a function from Python or from one of its packages, which the lab cannot make.
    pub fn no_call(&mut self, path: &str, arguments: &[Object<'s>]) -> Result<Diagnostic> {
        if arguments.iter().any(|it| matches!(it, Object::Tile(_))) {
            return self.suggest(self.error(format!("`{path}` does not work on values of the run")), path);
        }
        Ok(self.error(format!("the lab cannot work out this call of `{path}`")))
    }

    /// Adds a hint to an error about a function that is not where it was looked for.
    pub fn suggest(&mut self, error: Diagnostic, path: &str) -> Result<Diagnostic> {
        let name = path.rsplit('.').next().unwrap_or(path);
        Ok(if path == "tl.math.max" || path == "tl.math.min" {
            error.with_hint(format!("use `tl.{name}imum`"))
        } else if let Some(hint) = habit(name) {
            error.with_hint(hint)
        } else if self.is_known(&format!("tl.{name}"))? {
            error.with_hint(format!("use `tl.{name}`"))
        } else if self.is_known(&format!("libdevice.{name}"))? {
            error.with_hint(format!("use `libdevice.{name}`, after `from triton.language.extra import libdevice`"))
        } else {
            error.suggesting(name, self.names_in_tl()?)
        })
    }
}
