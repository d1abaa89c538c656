//! Finds a launch on which a kernel runs, by trying likely ones.
//!
//! What the reader typed is kept for as long as it works. Sizes are guessed from the axes that the kernel uses and from
//! its parameters' names, and a buffer that turns out too short is made longer. In two dimensions, a launch that writes
//! all of its outputs is preferred.

use super::coverage::{Coverage, coverage};
use super::{Form, split};
use crate::error::Result;
use crate::ir::{KernelId, Preset, Scalar, Special};
use crate::launch::{Argument, Launch, Options, Parameter};
use crate::report::{FaultKind, Report};
use crate::syntax::among;
use crate::{Language, Source, python};

/// The most runs in one search, the most steps in each, and the most elements in a buffer that is guessed.
const RUNS: u32 = 64;
const STEPS: u32 = 1_000_000;
const ELEMENTS: u64 = 1 << 22;

/// The side of a matrix, where the launch does not suggest one.
const SIDE: u64 = 64;

#[derive(Clone, Copy)]
struct Shape {
    grid: [u32; 3],
    block: [u32; 3],
    /// What a parameter that is a size gets.
    extent: u64,
    /// The elements of a flat buffer.
    length: u64,
}

#[derive(Clone)]
enum Guess {
    /// A whole argument: one that the reader typed, or one that needs no search.
    Fixed(String),
    Extent,
    Buffer {
        axes: usize,
        growth: u64,
        is_integer: bool,
        is_output: bool,
    },
}

/// A launch that has been tried.
struct Trial {
    form: Form,
    is_right: bool,
    has_grown: bool,
}

struct Search<'a> {
    typed: &'a Form,
    source: &'a Source<'a>,
    language: Language,
    parameters: Vec<Parameter>,
    runs_left: u32,
}

impl Form {
    /// Fields with which a kernel runs: these, if it does, and otherwise the likeliest guess that has no fault. For a
    /// kernel that faults on every launch tried, it is the first guess.
    #[doc(hidden)]
    pub fn fit(&self, source: &Source, language: Language) -> Result<Self> {
        if language.dialect(source.text, self.kernel()) == Language::Triton {
            return super::triton::fit(self, source);
        }
        let parameters = language.parameters_in(source, self.kernel())?;
        Search { typed: self, source, language, parameters, runs_left: RUNS }.best()
    }
}

impl Search<'_> {
    fn best(&mut self) -> Result<Form> {
        let launch = self.typed.launch().unwrap_or_else(|_| Launch::new([4, 1, 1], [256, 1, 1]));
        let (mut fresh, typed) = (self.guesses(), self.typed_arguments());
        let usage = self.settle_types(&mut fresh, &launch);
        let keep = |(guess, typed): (&Guess, &Option<String>)| typed.clone().map_or(guess.clone(), Guess::Fixed);
        let kept: Vec<_> = fresh.iter().zip(&typed).map(keep).collect();
        let shapes = shapes(&launch, usage);
        let is_flat = usage.block_axes == 1 && usage.thread_axes == 1;
        // Arguments that were typed for another shape would only fit this one by chance.
        let with_typed = typed.iter().any(Option::is_some) && usage.suits(&launch);
        let attempts =
            with_typed.then_some((shapes[0], &kept)).into_iter().chain(shapes.iter().map(|&it| (it, &fresh)));
        let (mut first, mut sound) = (None, Vec::new());
        for (shape, guesses) in attempts {
            let trial = self.try_shape(shape, guesses.clone());
            if !trial.is_right {
                first = first.or(Some(trial.form));
                continue;
            }
            // In two dimensions, needing longer buffers more likely means that the grid is too large.
            let rank = match (is_flat, trial.has_grown) {
                (true, _) => return Ok(trial.form),
                (_, true) => (true, Coverage::Part),
                _ => (false, coverage(&trial.form, |launch, arguments| self.run(launch, arguments))),
            };
            if rank.1 == Coverage::Whole {
                return Ok(trial.form);
            }
            sound.push((rank, trial.form));
        }
        let best = sound.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, form)| form);
        Ok(best.or(first).unwrap_or_else(|| self.typed.clone()))
    }

    fn guesses(&self) -> Vec<Guess> {
        let guess = |parameter: &Parameter| {
            let name = &parameter.name;
            let axes = match (self.language, parameter.is_buffer) {
                _ if parameter.describes_map() => return Guess::Fixed(parameter.guess(0)),
                (Language::Python, is_buffer) => {
                    python::axes_of(self.source.text, self.typed.kernel(), name).max((is_buffer == Some(true)).into())
                }
                (_, is_buffer) => (is_buffer != Some(false)).into(),
            };
            match parameter.element {
                _ if axes > 0 => Guess::Buffer { axes, growth: 1, is_integer: false, is_output: false },
                Some(ty) if ty.is_float() => Guess::Fixed(format!("{name}=1.0")),
                Some(Scalar::Bool) => Guess::Fixed(format!("{name}=1")),
                Some(ty) if ty.size() > 1 && !is_small(name) => Guess::Extent,
                None if is_size(name) => Guess::Extent,
                _ => Guess::Fixed(format!("{name}=2")),
            }
        };
        self.parameters.iter().map(guess).collect()
    }

    /// For each parameter, the argument that the reader typed for it.
    fn typed_arguments(&self) -> Vec<Option<String>> {
        let typed = split(&self.typed.arguments);
        let find = |name: &str| typed.iter().find(|text| text.split('=').next().map(str::trim) == Some(name)).cloned();
        self.parameters.iter().map(|parameter| find(&parameter.name)).collect()
    }

    /// Makes buffers integers where the kernel compiles only so, as when Python uses one as an index.
    fn settle_types(&self, guesses: &mut Vec<Guess>, launch: &Launch) -> Usage {
        let shape = Shape { grid: launch.grid, block: launch.block, extent: SIDE, length: SIDE };
        let untyped = (0..guesses.len()).filter(|&index| self.parameters[index].is_buffer.is_none());
        let untyped: Vec<_> = untyped.filter(|&index| matches!(guesses[index], Guess::Buffer { .. })).take(8).collect();
        for integers in [&[][..]].into_iter().chain(untyped.chunks(1)).chain([&untyped[..]]) {
            let mut changed = guesses.clone();
            for &index in integers {
                if let Guess::Buffer { is_integer, .. } = &mut changed[index] {
                    *is_integer = true;
                }
            }
            if let Some(usage) = self.usage(&self.form(shape, &changed)) {
                *guesses = changed;
                return usage;
            }
        }
        Usage { block_axes: 1, thread_axes: 1, most_threads: None }
    }

    fn usage(&self, form: &Form) -> Option<Usage> {
        let (launch, arguments) = form.parse().ok()?;
        let program = self.language.compile_kernel(self.source, &launch, &arguments).ok()?;
        let kernel = program.kernel(KernelId::FIRST);
        let axes = |index: fn(usize) -> Special| {
            (1..3).rfind(|&axis| kernel.presets.contains(&Preset::Special(index(axis)))).unwrap_or(0) + 1
        };
        let most_threads = kernel.most_threads.and_then(|threads| threads.try_into().ok());
        Some(Usage { block_axes: axes(Special::BlockIndex), thread_axes: axes(Special::ThreadIndex), most_threads })
    }

    fn try_shape(&mut self, shape: Shape, mut guesses: Vec<Guess>) -> Trial {
        let mut trial = Trial { form: self.form(shape, &guesses), is_right: false, has_grown: false };
        while let Ok((launch, arguments)) = self.form(shape, &guesses).parse()
            && let Some(report) = self.run(&launch, &arguments)
        {
            if report.faults.is_empty() {
                self.clear_outputs(&report, &mut guesses);
                return Trial { form: self.form(shape, &guesses), is_right: true, ..trial };
            }
            if !self.grow(&report, &mut guesses) {
                break;
            }
            trial.has_grown = true;
        }
        trial
    }

    /// Every run of a search is made here, so that each counts against [`RUNS`].
    fn run(&mut self, launch: &Launch, arguments: &[Argument]) -> Option<Report> {
        self.runs_left = self.runs_left.checked_sub(1)?;
        let options = Options::with_max_steps(STEPS);
        crate::run_kernel(self.source, self.language, launch, arguments, &options).ok()
    }

    /// Doubles, at least, the buffer that the run went past the end of. Says whether there was one.
    fn grow(&self, report: &Report, guesses: &mut [Guess]) -> bool {
        let Some(fault) = report.faults.last().filter(|fault| fault.kind == FaultKind::OutOfBounds) else {
            return false;
        };
        // The fault of an array that knows its shape has no address, but names the array.
        let is_named = |name: &str| match &fault.address {
            Some((array, offset)) => array == name && *offset > 0,
            None => fault.message.contains(&format!("`{name}`")),
        };
        let Some(index) = self.parameters.iter().position(|parameter| is_named(&parameter.name)) else { return false };
        let (Guess::Buffer { axes, growth, .. }, Some(buffer)) =
            (&mut guesses[index], report.buffer(&self.parameters[index].name))
        else {
            return false;
        };
        let reach = fault.address.as_ref().map_or(0, |address| address.1 as u64) / buffer.bytes.len().max(1) as u64;
        let factor = (reach + 1).max(2).next_power_of_two();
        *growth *= factor;
        buffer.shape.iter().product::<u64>().saturating_mul(factor.saturating_pow(*axes as u32)) <= ELEMENTS
    }

    /// Has the buffers that the kernel changed start as zeros, unless it changed them all and so works in place.
    fn clear_outputs(&self, report: &Report, guesses: &mut [Guess]) {
        let is_changed = |name: &str| {
            report.buffer(name).is_some_and(|buffer| {
                (0..)
                    .zip(buffer.scalars())
                    .any(|(index, (ty, bits))| bits != crate::ir::convert(Scalar::I64, ty, index))
            })
        };
        if report.buffers.iter().all(|buffer| is_changed(&buffer.name)) {
            return;
        }
        for (parameter, guess) in self.parameters.iter().zip(guesses) {
            if let Guess::Buffer { is_output, .. } = guess {
                *is_output = is_changed(&parameter.name);
            }
        }
    }

    fn form(&self, shape: Shape, guesses: &[Guess]) -> Form {
        let argument = |(Parameter { name, .. }, guess): (&Parameter, &Guess)| match *guess {
            Guess::Fixed(ref text) => text.clone(),
            Guess::Extent => format!("{name}={}", shape.extent),
            Guess::Buffer { axes, growth, is_integer, is_output } => {
                let side = if axes == 1 {
                    shape.length
                } else {
                    shape.extent.min(1 << (ELEMENTS.ilog2() as usize / axes - 1))
                };
                let sides = vec![(side * growth).to_string(); axes].join("x");
                format!(
                    "{name}={}:{sides}{}",
                    if is_output { "zeros" } else { "iota" },
                    if is_integer { ":int32" } else { "" }
                )
            }
        };
        let size = |size: [u32; 3]| {
            let axes = size.iter().rposition(|&length| length > 1).unwrap_or(0);
            size[..=axes].iter().map(u32::to_string).collect::<Vec<_>>().join(",")
        };
        let arguments = self.parameters.iter().zip(guesses).map(argument).collect::<Vec<_>>().join(" ");
        Form { grid: size(shape.grid), block: size(shape.block), arguments, ..self.typed.clone() }
    }
}

/// What a kernel's code says of its launch.
#[derive(Clone, Copy)]
struct Usage {
    block_axes: usize,
    thread_axes: usize,
    most_threads: Option<u32>,
}

impl Usage {
    /// Whether a launch has more than one block and thread along just the axes that the kernel uses.
    fn suits(self, launch: &Launch) -> bool {
        let axes = |size: [u32; 3]| size.iter().rposition(|&length| length > 1).unwrap_or(0) + 1;
        axes(launch.block) == self.thread_axes && (axes(launch.grid) == self.block_axes || launch.grid == [1; 3])
    }
}

/// The launches to try, the likeliest first.
fn shapes(typed: &Launch, usage: Usage) -> Vec<Shape> {
    let axes = usage.block_axes.max(usage.thread_axes);
    let shape = |grid, block, extent: u64| Shape { grid, block, extent, length: extent.saturating_pow(axes as u32) };
    let mut shapes = Vec::new();
    if usage.suits(typed) {
        let reach = |axis: usize| u64::from(typed.grid[axis]) * u64::from(typed.block[axis]);
        shapes.push(shape(typed.grid, typed.block, (0..axes).map(reach).max().unwrap_or(1)));
    }
    let blocks: Vec<_> = match usage.thread_axes {
        1 => usage.most_threads.into_iter().chain([256, 128, 64, 32, 512, 1024]).map(|x| [x, 1, 1]).collect(),
        2 => vec![[16, 16, 1], [32, 32, 1], [32, 8, 1], [8, 8, 1]],
        _ => vec![[8, 8, 8], [4, 4, 4]],
    };
    if axes == 1 {
        shapes.extend(blocks.iter().map(|&block| shape([4, 1, 1], block, 4 * u64::from(block[0]))));
        // A thread, a warp or a block for each row of a matrix.
        let rows = [(2, 32), (16, 128), (SIDE as u32, 64)];
        let by_rows =
            rows.map(|(blocks, threads)| Shape { length: SIDE * SIDE, ..shape([blocks, 1, 1], [threads, 1, 1], SIDE) });
        let place = shapes.len() - blocks.len() + 1;
        shapes.splice(place..place, by_rows);
        return shapes;
    }
    let grid = std::array::from_fn(|axis| if axis < usage.block_axes && usage.block_axes > 1 { 2 } else { 1 });
    let tiled = |block: [u32; 3], tile: u32| shape(grid, block, (grid[0] * tile).into());
    // First with an element for each thread, and then with a larger tile for each block.
    shapes.extend(blocks.iter().filter(|_| usage.thread_axes > 1).map(|&block| tiled(block, block[0])));
    shapes.extend([32, 64, 128].into_iter().flat_map(|tile| blocks.iter().map(move |&block| tiled(block, tile))));
    shapes
}

pub(super) fn is_size(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let endings = "size len length count width height depth rows cols columns dim elements";
    among(&name, "n m k l d h w nx ny nz")
        || name.starts_with("num")
        || endings.split(' ').any(|end| name.ends_with(end))
}

/// Whether a whole number is more likely a step or a setting than a size.
fn is_small(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let words = "step offset shift radius iter repeat round factor value seed scale alpha beta";
    name == "stride" || words.split(' ').any(|word| name.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_run_that_finds_a_launchs_coverage_counts_too() {
        let source = &Source::new("__global__ void k(float* a) { a[threadIdx.y * 16 + threadIdx.x] = 1; }");
        let typed = &Form { grid: "1".into(), block: "16,16".into(), ..Form::default() };
        let parameters = Language::Cuda.parameters_in(source, None).unwrap();
        let mut search = Search { typed, source, language: Language::Cuda, parameters, runs_left: RUNS };
        assert_eq!(search.best().unwrap().block, "16,16");
        assert_eq!(search.runs_left, RUNS - 2);
    }
}
