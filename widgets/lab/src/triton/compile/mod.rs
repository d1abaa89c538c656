//! Checks a Triton kernel for its arguments, and writes its tile program.
//!
//! One evaluator reads both the kernel and the host code around it. What is known now (`object`) is worked out as
//! Python would (`constants`, `builtins`); an operation on a tile writes an instruction. Helpers are inlined.
//!
//! | Files | Job |
//! | --- | --- |
//! | `launch`, `signature` | Choose the kernel, and give its parameters their values. |
//! | `modules`, `host` | Follow imports and host code, far enough to learn constants and settings. |
//! | `statements`, `flow`, `loops`, `expressions`, `attributes`, `calls` | The language. |
//! | `library`, `library.triton` | The names in `tl`. Whatever can be written in Triton is. |
//! | `inductor.triton` | The helpers that the kernels of `torch.compile` call. |
//! | `advice` | Hints for names that Triton does not have. |
//! | `numbers`, `maths`, `shapes`, `folds`, `memory`, `windows` | The operations on tiles. |
//! | `finish` | Gives out registers, and works out what the run needs to know. |

mod advice;
mod attributes;
mod builtins;
mod calls;
mod constants;
mod expressions;
mod finish;
mod flow;
mod folds;
mod host;
mod launch;
mod library;
mod loops;
mod maths;
mod memory;
mod modules;
mod numbers;
mod object;
mod shapes;
mod signature;
mod statements;
mod windows;

use std::cell::OnceCell;
use std::collections::BTreeMap;

pub use self::launch::takes;
pub use self::launch::{compile, kernels};
use self::object::{Closure, Object};
use self::signature::Settings;
pub use self::signature::{Declared, declared, parameters};
use super::kernel::{Instruction, Kernel, Op, Tile, Type, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::limits;
use crate::python::tree::{Function, Statement};
use crate::source::{Source, Span};

/// The number of the file that holds the lab's own part of `tl`.
const LIBRARY: u32 = u32::MAX;

#[derive(Clone)]
struct Binding<'s> {
    object: Object<'s>,
    /// How many names its scope had before it.
    order: usize,
    /// Whether host code made it with `tl.constexpr`, so that a kernel may read it.
    is_constexpr: bool,
}

type Names<'s> = BTreeMap<&'s str, Binding<'s>>;

/// The names of a module or of one call.
#[derive(Default)]
struct Scope<'s> {
    parent: Option<usize>,
    file: u32,
    names: Names<'s>,
    /// The modules of `from … import *`, each with a dot after it.
    starred: Vec<&'s str>,
}

/// The function that is being read.
#[derive(Default)]
struct Frame<'s> {
    scope: usize,
    is_host: bool,
    function: &'s str,
    /// The calls between the kernel and this function.
    depth: u32,
    /// The depth that the debugger shows. What the library does belongs to the statement that called it.
    shown_depth: u32,
    /// The loops, and the branches, that are open and are decided only in the run.
    loops: u32,
    branches: u32,
    /// What it returns.
    result: Option<Object<'s>>,
    /// The label at its end, if it may return from several places.
    exit: Option<usize>,
}

struct Compiler<'s> {
    source: Source<'s>,
    /// Room for the text and the tree of each file, which must outlive all that points into them.
    texts: &'s [OnceCell<String>],
    trees: &'s [OnceCell<Vec<Statement<'s>>>],
    /// The path and the scope of each file that has been read.
    modules: Vec<(String, usize)>,
    imported_bytes: usize,
    scopes: Vec<Scope<'s>>,
    frame: Frame<'s>,
    kernel: Kernel,
    /// The functions of the main file that are marked with `@triton.jit`.
    jitted: Vec<Closure<'s>>,
    /// What their decorators said where they stood, since host code may go on to use the same names for other things.
    settings: Vec<(&'s Function<'s>, Settings<'s>)>,
    /// The last place in the reader's text.
    span: Span,
    steps_left: u64,
    host_steps_left: u64,
    nesting: u32,
    labels: usize,
    /// Whether the present statement of host code has met a `tl.constexpr`.
    has_constexpr: bool,
}

/// Follows a file's host code, and then does something with what was learnt.
fn with_compiler<T>(source: &Source, action: &dyn Fn(&mut Compiler) -> Result<T>) -> Result<T> {
    let files = limits::MODULES + 2;
    let texts: Vec<_> = (0..files).map(|_| OnceCell::new()).collect();
    let trees: Vec<_> = (0..files).map(|_| OnceCell::new()).collect();
    let mut compiler = Compiler {
        source: *source,
        texts: &texts,
        trees: &trees,
        modules: Vec::new(),
        imported_bytes: 0,
        scopes: Vec::new(),
        frame: Frame { is_host: true, ..Frame::default() },
        kernel: Kernel { is_debugged: source.is_debugged, ..Kernel::default() },
        jitted: Vec::new(),
        settings: Vec::new(),
        span: Span::START,
        steps_left: limits::COMPILER_STEPS,
        host_steps_left: limits::COMPILER_STEPS,
        nesting: 0,
        labels: 0,
        has_constexpr: false,
    };
    compiler.read_main().and_then(|()| action(&mut compiler))
}

impl<'s> Compiler<'s> {
    fn file(&self) -> u32 {
        self.scopes[self.frame.scope].file
    }

    /// Moves to a place in the present file. What the library does is put down to the line that called it.
    fn go_to(&mut self, span: Span) {
        if self.file() != LIBRARY {
            self.span = span.in_file(self.file());
        }
    }

    fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::at(self.span, message).in_file(self.kernel.file(self.span))
    }

    fn fail<T>(&self, message: impl Into<String>) -> Result<T> {
        Err(self.error(message))
    }

    fn fail_with<T>(&self, message: impl Into<String>, hint: impl Into<String>) -> Result<T> {
        Err(self.error(message).with_hint(hint))
    }

    /// Fails with what the parser said of a piece of the present file.
    fn fail_as_parsed<T>(&mut self, error: &Diagnostic) -> Result<T> {
        self.go_to(error.span.unwrap_or(self.span));
        let mut placed = self.error(&error.message);
        placed.hint.clone_from(&error.hint);
        Err(placed)
    }

    fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps_left = self.steps_left.saturating_sub(steps as u64);
        let size = self.kernel.code.len().max(self.kernel.tiles.len() / 2);
        if self.steps_left == 0 || size > limits::INSTRUCTIONS {
            return self.fail_with("this is too much to compile", "unroll less, with `range` for `tl.static_range`");
        }
        Ok(())
    }

    /// Goes one level further into an expression, a block, a call or an import.
    fn enter(&mut self) -> Result<()> {
        const STEPS: usize = 8;
        self.spend(STEPS)?;
        if self.nesting >= limits::NESTING {
            return self.fail(format!("the code and its calls are nested more than {} levels deep", limits::NESTING));
        }
        self.nesting += 1;
        Ok(())
    }

    fn leave<T>(&mut self, result: T) -> T {
        self.nesting -= 1;
        result
    }

    /// Scopes are kept to the end, since a lambda may outlive the call that made it, so each costs much.
    fn new_scope(&mut self, parent: usize) -> Result<usize> {
        const STEPS: usize = 200;
        self.spend(STEPS)?;
        self.scopes.push(Scope { parent: Some(parent), file: self.scopes[parent].file, ..Scope::default() });
        Ok(self.scopes.len() - 1)
    }

    fn names(&mut self) -> &mut Names<'s> {
        &mut self.scopes[self.frame.scope].names
    }

    fn bind(&mut self, name: &'s str, object: Object<'s>) {
        let (is_constexpr, names) = (self.has_constexpr, self.names());
        let order = names.get(name).map_or(names.len(), |binding| binding.order);
        names.insert(name, Binding { object, order, is_constexpr });
    }

    fn tile(&self, value: Value) -> &Tile {
        &self.kernel.tiles[value]
    }

    fn ty(&self, value: Value) -> Type {
        self.tile(value).ty
    }

    fn shape(&self, value: Value) -> Vec<u32> {
        self.tile(value).shape.clone()
    }

    /// A value that nothing has written yet.
    fn new_value(&mut self, ty: Type, shape: &[u32]) -> Value {
        let register = self.kernel.tiles.len();
        self.kernel.tiles.push(Tile { ty, shape: shape.into(), register });
        register
    }

    /// The same bits, seen with another type or shape.
    fn alias(&mut self, value: Value, ty: Type, shape: &[u32]) -> Value {
        let alias = self.new_value(ty, shape);
        self.kernel.tiles[alias].register = self.tile(value).register;
        alias
    }

    fn emit(&mut self, op: Op, operands: &[Value], results: &[Value]) {
        let (span, depth, operands, results) = (self.span, self.frame.shown_depth, operands.into(), results.into());
        self.kernel.code.push(Instruction { op, span, depth, operands, results, line: 0, steps: 0, work: None });
    }

    fn compute(&mut self, op: Op, operands: &[Value], ty: Type, shape: &[u32]) -> Value {
        let result = self.new_value(ty, shape);
        self.emit(op, operands, &[result]);
        result
    }

    fn label(&mut self) -> usize {
        self.labels += 1;
        self.labels - 1
    }

    fn mark(&mut self, op: Op) {
        self.emit(op, &[], &[]);
    }
}
