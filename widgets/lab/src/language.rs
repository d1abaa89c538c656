//! The languages that the lab reads, and the ways to run them.

use warpbook_machine::estimate::{self, Estimate, EstimateOptions};

use crate::colour::Colour;
use crate::diagnostic::{Diagnostic, Result};
use crate::error;
use crate::front_end::FrontEnd;
use crate::host::{self, Console, ProgramOptions, ProgramReport};
use crate::ir::{FunctionId, Program, Scalar};
use crate::launch::{Argument, Input, Launch, Options, Parameter};
use crate::report::Report;
use crate::source::Source;
use crate::{cuda, limits, machine, pasted, python, rust, triton};

/// A language in which kernels are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// CUDA C++.
    Cuda,
    /// Python, in Numba's CUDA dialect.
    Python,
    /// Rust, in the dialect of Rust-CUDA's `cuda_std`.
    Rust,
    /// Python, in Triton's dialect. [`Python`](Self::Python) turns into this for a text with `@triton.jit`.
    Triton,
}

impl Language {
    /// Every language.
    pub const ALL: &[Self] = &[Self::Cuda, Self::Python, Self::Rust, Self::Triton];

    fn front_end(self) -> &'static FrontEnd {
        match self {
            Self::Cuda => &cuda::FRONT_END,
            Self::Python => &python::FRONT_END,
            Self::Rust => &rust::FRONT_END,
            Self::Triton => &triton::FRONT_END,
        }
    }

    /// The language in which a kernel of a text is read: this one, unless it is Python and the kernel is Triton's.
    pub fn dialect(self, text: &str, kernel: Option<&str>) -> Self {
        // The page needs this before it has any WASM, so its `dialectOf` has the same rules. Both meet `dialects.json`.
        if self != Self::Python {
            return self;
        }
        let kernel = kernel.map(str::trim).filter(|name| !name.is_empty());
        let (mut has_triton, mut marked, imports_jit) = (false, self, text.contains("from triton import"));
        for line in text.lines().map(str::trim_start) {
            if line.starts_with("@triton.jit") || (imports_jit && line.starts_with("@jit")) {
                (has_triton, marked) = (true, Self::Triton);
            } else if let Some(rest) = line.strip_prefix("def ") {
                if kernel.is_some() && rest.split('(').next().map(str::trim) == kernel && text.contains("cuda.jit") {
                    return marked;
                }
                marked = self;
            }
        }
        // Someone who forgot the mark should be told of Triton's.
        if has_triton || (text.contains("import triton") && !text.contains("numba")) { Self::Triton } else { self }
    }

    /// The language of files with this extension, which has no dot.
    pub fn from_extension(extension: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|language| language.front_end().extensions.contains(&extension))
    }

    /// The usual extension of its files, with no dot.
    pub fn extension(self) -> &'static str {
        self.front_end().extensions[0]
    }

    /// Its name for people.
    pub fn name(self) -> &'static str {
        self.front_end().name
    }

    /// The text in pieces, each with its colour. Together they are the whole text.
    pub fn colour(self, source: &str) -> Vec<(Colour, &str)> {
        self.dialect(source, None).front_end().palette.spans(source)
    }

    /// The names of the kernels in a text.
    pub fn kernels(self, source: &str) -> error::Result<Vec<String>> {
        Ok(self.kernels_in(&Source::new(source))?)
    }

    /// The parameters of a kernel. A text with one kernel needs no name.
    pub fn parameters(self, source: &str, kernel: Option<&str>) -> error::Result<Vec<Parameter>> {
        Ok(self.parameters_in(&Source::new(source), kernel)?)
    }

    /// Like [`kernels`](Self::kernels), for a file that may have headers.
    pub fn kernels_in(self, source: &Source) -> Result<Vec<String>> {
        Ok(self.read(source, self.dialect(source.text, None).front_end().kernels)?.0)
    }

    /// Like [`parameters`](Self::parameters), for a file that may have headers.
    pub fn parameters_in(self, source: &Source, kernel: Option<&str>) -> Result<Vec<Parameter>> {
        let parameters = self.dialect(source.text, kernel).front_end().parameters;
        Ok(self.read(source, |source| parameters(source, kernel))?.0)
    }

    /// Whether a file is a whole program, which [`run_program`] can run.
    pub fn has_main(self, source: &Source) -> bool {
        self == Self::Cuda && self.read(source, |source| Ok(cuda::has_main(source))).is_ok_and(|found| found.0)
    }

    /// Compiles a kernel for its arguments, and runs nothing.
    #[doc(hidden)]
    pub fn check_kernel(self, source: &Source, kernel: Option<&str>, arguments: &[Argument]) -> Result<()> {
        match self.dialect(source.text, kernel) {
            Self::Triton => self.compile_tiles(source, kernel, arguments).map(drop),
            _ => self.compile_threads(source, kernel, arguments).map(drop),
        }
    }

    /// Gives a front end the source as plain text, and adds the warnings about what was not plain.
    fn read<T>(self, source: &Source, action: impl FnOnce(&Source) -> Result<T>) -> Result<(T, Vec<Diagnostic>)> {
        if source.text.len() > limits::SOURCE_BYTES {
            return Err(Diagnostic::general(format!("the source is longer than {} bytes", limits::SOURCE_BYTES)));
        }
        pasted::read_plainly(source, &self.front_end().palette, action)
    }

    /// The intermediate form of the kernel that a launch names.
    pub(crate) fn compile_kernel(self, source: &Source, launch: &Launch, arguments: &[Argument]) -> Result<Program> {
        self.compile_threads(source, launch.kernel.as_deref(), arguments)
    }

    fn compile_threads(self, source: &Source, kernel: Option<&str>, arguments: &[Argument]) -> Result<Program> {
        let language = self.dialect(source.text, kernel);
        for Argument { name, input } in arguments.iter().filter(|_| language != Self::Triton) {
            if input.as_word().is_some() {
                return Err(Diagnostic::general(format!(
                    "`{name}` needs a number or a buffer: only Triton takes words"
                )));
            } else if let Input::Buffer { element: Some(Scalar::E4M3 | Scalar::E5M2), .. } = input {
                return Err(Diagnostic::general(format!("only Triton takes 8-bit floats: give `{name}` as `uint8`")));
            }
        }
        self.compile(source, |source| (language.front_end().compile)(source, kernel, arguments))
    }

    /// All the parameters of a Triton kernel, with those that need no argument.
    pub(crate) fn declared(self, source: &Source, kernel: Option<&str>) -> Result<Vec<triton::Declared>> {
        Ok(self.read(source, |source| triton::declared(source, kernel))?.0)
    }

    /// The tile program of a Triton kernel.
    pub(crate) fn compile_tiles(
        self,
        source: &Source,
        kernel: Option<&str>,
        arguments: &[Argument],
    ) -> Result<triton::Kernel> {
        let (mut kernel, warnings) = self.read(source, |source| triton::compile(source, kernel, arguments))?;
        kernel.warnings.splice(..0, warnings);
        Ok(kernel)
    }

    fn compile(self, source: &Source, compile: impl FnOnce(&Source) -> Result<Program>) -> Result<Program> {
        let (mut program, warnings) = self.read(source, compile)?;
        program.warnings.splice(..0, warnings);
        program.how_to_share = self.front_end().how_to_share;
        Ok(program)
    }
}

/// Compiles a kernel and runs it. What goes wrong once it has started is in the report, as a fault.
pub fn run(
    source: &str,
    language: Language,
    launch: &Launch,
    arguments: &[Argument],
    options: &Options,
) -> error::Result<Report> {
    Ok(run_kernel(&Source::new(source), language, launch, arguments, options)?)
}

/// Like [`run`], for a file that may have headers and macros. Its error has a span and a hint.
pub fn run_kernel(
    source: &Source,
    language: Language,
    launch: &Launch,
    arguments: &[Argument],
    options: &Options,
) -> Result<Report> {
    if language.dialect(source.text, launch.kernel.as_deref()) == Language::Triton {
        let kernel = language.compile_tiles(source, launch.kernel.as_deref(), arguments)?;
        return triton::run(&kernel, launch.grid, arguments, options, &mut ());
    }
    let program = language.compile_kernel(source, launch, arguments)?;
    let mut report = machine::run(&program, launch, arguments, options).map_err(|error| program.with_file(error))?;
    report.warnings = program.warnings;
    Ok(report)
}

/// Estimates how long a launch of any size would take on a GPU. It runs only a sample, and so checks little.
pub fn estimate_kernel(
    source: &Source,
    language: Language,
    launch: &Launch,
    arguments: &[Argument],
    options: &EstimateOptions,
) -> Result<Estimate> {
    if language.dialect(source.text, launch.kernel.as_deref()) == Language::Triton {
        let kernel = language.compile_tiles(source, launch.kernel.as_deref(), arguments)?;
        return estimate::of_tiles(&kernel, launch, arguments, options);
    }
    estimate::of_kernel(&language.compile_kernel(source, launch, arguments)?, launch, arguments, options)
}

/// Compiles a whole program in CUDA C++, and runs its `main`. What goes wrong once it has started is in the report.
pub fn run_program(source: &Source, options: &ProgramOptions, console: &mut dyn Console) -> Result<ProgramReport> {
    let (program, entry) = compile_program(source)?;
    Ok(host::run(&program, entry, options, console))
}

/// A whole program, and the function with which it starts.
pub(crate) fn compile_program(source: &Source) -> Result<(Program, FunctionId)> {
    let program = Language::Cuda.compile(source, cuda::compile_program)?;
    let entry = program.entry.ok_or_else(|| Diagnostic::general("there is no `main` here"))?;
    Ok((program, entry))
}

/// Compiles a whole program in CUDA C++, and runs nothing.
pub fn check_program(source: &Source) -> Result<()> {
    compile_program(source).map(drop)
}
