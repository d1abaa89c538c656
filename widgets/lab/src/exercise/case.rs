//! Makes one launch of an exercise concrete: its shape, its data, and the answer that the reference gives.

use warpbook_model::notation::expr::Value;
use warpbook_model::notation::text;

use super::workload::Workload;
use super::{Assignment, Exercise, Formula, MapRecipe, Recipe, label, triton};
use crate::error::{Error, Position, listed};
use crate::launch::{BOX, SWIZZLE};
use crate::machine::wrong_cluster;
use crate::tensor_map;
use crate::{Argument, Fill, Input, Language, Launch, Options, Report, Source, limits};

const REFERENCE_BLOCK: u32 = 256;
/// The numbers that stand for a large buffer. The count is prime, so that they fall differently in each warp.
const SKETCHED_ELEMENTS: u64 = 8191;

pub(super) type Names = Vec<(String, Value)>;

/// A mistake in the exercise itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// In an expression: the offset in the author's file, and what is wrong.
    Formula(usize, String),
    /// In the reference kernel.
    Reference(Error),
}

/// One launch of an exercise, ready to grade kernels.
#[derive(Clone, Debug)]
pub struct Case {
    /// The grid and the block.
    pub launch: Launch,
    /// The blocks in a cluster, if the exercise says.
    pub cluster: Option<[u32; 3]>,
    /// Every size and buffer that a kernel may ask for.
    pub arguments: Vec<Argument>,
    /// The sizes, and the launch's counts of blocks, threads and warps.
    pub(super) sizes: Names,
    pub(super) answers: Vec<Answer>,
    /// The names of the buffers that a kernel must leave as they are.
    pub(super) inputs: Vec<String>,
    /// Each goal, if it applies to this launch.
    pub(super) goals: Vec<Option<String>>,
    pub(super) tolerance: f64,
    /// Whether it is set for the languages that have threads, and for Triton.
    takes_threads: bool,
    pub(super) takes_triton: bool,
}

/// A buffer that the reference changes.
#[derive(Clone, Debug)]
pub(super) struct Answer {
    pub name: String,
    pub shape: Vec<u64>,
    pub before: Vec<f64>,
    pub after: Vec<f64>,
}

fn axes(formulas: &[Formula], sizes: &Names) -> Result<[u32; 3], Flaw> {
    let mut size = [1; 3];
    for (axis, formula) in formulas.iter().enumerate() {
        let surplus = || Flaw::Formula(formula.at, "a launch has at most three axes".into());
        *size.get_mut(axis).ok_or_else(surplus)? = formula.whole(sizes, 1)?;
    }
    Ok(size)
}

fn names(sizes: &[(String, f64)]) -> Names {
    sizes.iter().map(|(name, size)| (name.clone(), Value::Number(*size))).collect()
}

fn size_arguments(sizes: &[(String, f64)]) -> Vec<Argument> {
    let scalar = |size: f64| if size == size.trunc() { Input::Integer(size as i128) } else { Input::Real(size) };
    sizes.iter().map(|(name, size)| Argument { name: name.clone(), input: scalar(*size) }).collect()
}

impl Assignment {
    /// These sizes, and then the values that are derived from them.
    pub fn values(&self, sizes: &[(String, f64)]) -> Result<Vec<(String, f64)>, Flaw> {
        let mut values = sizes.to_vec();
        for (name, formula) in &self.derived {
            values.push((name.clone(), formula.number(&names(&values))?));
        }
        Ok(values)
    }

    /// The launch with these sizes in words, as [`Exercise::describe`] has it, and then the derived values.
    pub fn describe(&self, sizes: &[(String, f64)]) -> Result<String, Flaw> {
        let values = self.values(sizes)?;
        let shown = |(name, value): &(String, f64)| (name.clone(), format!("{value:.3e}").parse().unwrap_or(*value));
        let rounded = |it: &(String, f64)| if it.1 == it.1.trunc() { it.clone() } else { shown(it) };
        let derived: Vec<_> = values[sizes.len()..].iter().map(rounded).collect();
        Ok(self.exercise.describe(&values)? + if derived.is_empty() { "" } else { " · " } + &label(&derived))
    }

    /// The blocks in a cluster of the launch with these sizes, if the exercise says.
    pub(super) fn cluster_size(&self, sizes: &[(String, f64)]) -> Result<Option<[u32; 3]>, Flaw> {
        let Some(first) = self.cluster.first() else { return Ok(None) };
        let (launch, sizes) = self.exercise.launch(&self.values(sizes)?)?;
        let size = axes(&self.cluster, &sizes)?;
        match wrong_cluster(None, launch.grid, size, limits::PORTABLE_CLUSTER_BLOCKS) {
            Some(what) => Err(Flaw::Formula(first.at, format!("the launch {what}"))),
            None => Ok(Some(size)),
        }
    }
}

impl Exercise {
    /// The launch with these sizes, and what its expressions may read.
    fn launch(&self, sizes: &[(String, f64)]) -> Result<(Launch, Names), Flaw> {
        let mut sizes = names(sizes);
        let mut launch = Launch::new(axes(&self.grid, &sizes)?, axes(&self.block, &sizes)?);
        launch.shared_bytes = self.shared.as_ref().map(|bytes| bytes.whole(&sizes, 0)).transpose()?;
        let [blocks, threads] = [launch.grid, launch.block].map(|size| size.map(f64::from).iter().product::<f64>());
        let warps = blocks * (threads / 32.0).ceil();
        let counts = [("blocks", blocks), ("threads", blocks * threads), ("warps", warps), ("programs", blocks)];
        sizes.extend(counts.map(|(name, count)| (name.into(), Value::Number(count))));
        Ok((launch, sizes))
    }

    /// The launch with these sizes, and the shape of each buffer, however large. No data is made.
    #[doc(hidden)]
    pub fn outline(&self, sizes: &[(String, f64)]) -> Result<(Launch, Vec<Vec<u64>>), Flaw> {
        let (launch, sizes) = self.launch(sizes)?;
        let shape = |recipe: &Recipe| recipe.shape.iter().map(|axis| axis.whole(&sizes, 1).map(u64::from)).collect();
        Ok((launch, self.buffers.iter().map(shape).collect::<Result<_, _>>()?))
    }

    /// The launch with these sizes, however large, for an estimate. It has no answers, and so grades nothing. Each
    /// buffer holds only its first numbers, which the estimate repeats.
    pub(super) fn sketch(&self, sizes: &[(String, f64)]) -> Result<Case, Flaw> {
        let (mut arguments, (launch, shapes)) = (size_arguments(sizes), self.outline(sizes)?);
        let sizes = self.launch(sizes)?.1;
        for (recipe, shape) in self.buffers.iter().zip(shapes) {
            let count = shape.iter().fold(1, |count: u64, axis| count.saturating_mul(*axis)).min(SKETCHED_ELEMENTS);
            let fill = match &recipe.fill {
                Some(fill) => Fill::Data(recipe.data(fill, &sizes, count, shape.last().copied().unwrap_or(1))?),
                None => Fill::Zeros,
            };
            let input = Input::Buffer { shape, element: Some(recipe.element), fill };
            arguments.push(Argument { name: recipe.name.clone(), input });
        }
        Ok(self.unsolved(launch, arguments, sizes))
    }

    /// A case with no answers and no goals yet.
    fn unsolved(&self, launch: Launch, arguments: Vec<Argument>, sizes: Names) -> Case {
        let (cluster, answers, inputs, goals, takes_triton) = Default::default();
        let (tolerance, takes_threads) = (self.tolerance, !self.block.is_empty());
        Case { launch, cluster, arguments, sizes, answers, inputs, goals, tolerance, takes_threads, takes_triton }
    }

    /// The launch with these sizes in words, such as `4 blocks of 256 threads · src[1000] · dst[1000]`.
    pub fn describe(&self, sizes: &[(String, f64)]) -> Result<String, Flaw> {
        let (launch, sizes) = self.launch(sizes)?;
        let counted = |size: &[u32], noun| match size {
            [one] => text::count((*one).into(), noun),
            _ => format!("{} {noun}s", size.iter().map(u32::to_string).collect::<Vec<_>>().join(" × ")),
        };
        let (grid, block) = (&launch.grid[..self.grid.len()], &launch.block[..self.block.len()]);
        let mut words = match block {
            [] => counted(grid, "program"),
            _ => format!("{} of {}", counted(grid, "block"), counted(block, "thread")),
        };
        for recipe in &self.buffers {
            words.extend([" · ", &recipe.name]);
            words.extend(recipe.lengths(&sizes)?.iter().map(|length| format!("[{length}]")));
        }
        Ok(words)
    }

    /// Prepares the launch with these sizes, and runs the reference on it.
    pub fn case(&self, sizes: &[(String, f64)]) -> Result<Case, Flaw> {
        let mut arguments = size_arguments(sizes);
        let (launch, sizes) = self.launch(sizes)?;
        for recipe in &self.buffers {
            arguments.push(Argument { name: recipe.name.clone(), input: recipe.make(&sizes)? });
        }
        let mut case = self.unsolved(launch, arguments, sizes);
        let (report, of_programs) = (Report::default(), triton::NAMES.map(|name| (name, 0.0)));
        let scope = case.scope(&report, &[&Workload::default().named(&report)[..], &of_programs].concat());
        for goal in &self.goals {
            goal.check.parse()?.check(&scope).map_err(|error| goal.check.flaw(error))?;
            let applies = goal.when.as_ref().map_or(Ok(1.0), |when| when.number(&case.sizes))? != 0.0;
            case.goals.push(applies.then(|| goal.check.text.clone()));
        }
        case.answers = case.solve(self.reference.0, &self.reference.1).map_err(Flaw::Reference)?;
        // A buffer with no `fill` holds nothing that is worth keeping.
        let filled = self.buffers.iter().filter(|recipe| recipe.fill.is_some()).map(|recipe| recipe.name.clone());
        case.inputs = filled.filter(|name| case.answers.iter().all(|answer| answer.name != *name)).collect();
        Ok(case)
    }
}

/// Whether two numbers are the same, taking one NaN for another.
pub(super) fn same(a: f64, b: f64) -> bool {
    a == b || (a.is_nan() && b.is_nan())
}

impl Case {
    /// Adds the arguments that a kernel needs to take a buffer as a tensor map.
    pub(super) fn add_map(&mut self, MapRecipe { buffer, sides, swizzle }: &MapRecipe) -> Result<(), Flaw> {
        let at = sides.first().map_or(0, |side| side.at);
        let sides =
            sides.iter().map(|side| side.whole(&self.sizes, 1).map(f64::from)).collect::<Result<Vec<_>, _>>()?;
        let sides = Input::Buffer { shape: vec![sides.len() as u64], element: None, fill: Fill::Data(sides) };
        let swizzle = Input::Integer(swizzle.as_ref().map_or(Ok(0), |bytes| bytes.whole(&self.sizes, 0))?.into());
        let tensor = self.arguments.iter().find(|argument| argument.name == *buffer);
        tensor_map::of_buffer(buffer, tensor.map_or(&Input::NULL, |it| &it.input), Some(&sides), Some(&swizzle))
            .map_err(|message| Flaw::Formula(at, message))?;
        let arguments = [(BOX, sides), (SWIZZLE, swizzle)];
        self.arguments.extend(arguments.map(|(ending, input)| Argument { name: format!("{buffer}{ending}"), input }));
        Ok(())
    }

    pub(super) fn buffers(&self) -> impl Iterator<Item = (&String, &Vec<u64>, &Vec<f64>)> {
        self.arguments.iter().filter_map(|argument| match &argument.input {
            Input::Buffer { shape, fill: Fill::Data(data), .. } => Some((&argument.name, shape, data)),
            _ => None,
        })
    }

    fn solve(&self, language: Language, reference: &str) -> crate::error::Result<Vec<Answer>> {
        let threads = self.buffers().map(|buffer| buffer.2.len() as u32).max().unwrap_or(1);
        let launch = Launch::new([threads.div_ceil(REFERENCE_BLOCK), 1, 1], [REFERENCE_BLOCK, 1, 1]);
        let arguments = self.arguments_for(reference, language)?;
        let report = crate::run(reference, language, &launch, &arguments, &Options::default())?;
        if let Some(fault) = report.faults.first() {
            return Err(Error::at(Position { line: fault.line, column: 1 }, &fault.message));
        }
        let mut answers = Vec::new();
        for (name, shape, before) in self.buffers() {
            let after = report.buffer(name).map(|buffer| buffer.values()).unwrap_or_default();
            if after.iter().zip(before).any(|(&after, &before)| !same(after, before)) {
                answers.push(Answer { name: name.clone(), shape: shape.clone(), before: before.clone(), after });
            }
        }
        if answers.is_empty() {
            return Err(Error::general("the reference changes no buffer, so a kernel that does nothing would pass"));
        }
        Ok(answers)
    }

    /// The arguments that a kernel has parameters for. It must be in a language that the exercise is set for.
    pub fn arguments_of(&self, source: &str, language: Language) -> crate::error::Result<Vec<Argument>> {
        match language.dialect(source, None) {
            Language::Triton if self.takes_triton => {}
            Language::Triton => return Err(Error::general("this exercise is about threads, so it takes no Triton")),
            _ if self.takes_threads => {}
            _ => return Err(Error::general("this exercise takes only Triton: mark the kernel with `@triton.jit`")),
        }
        self.arguments_for(source, language)
    }

    fn arguments_for(&self, source: &str, language: Language) -> crate::error::Result<Vec<Argument>> {
        let mut arguments = Vec::new();
        for parameter in language.parameters(source, None)? {
            let Some(argument) = self.arguments.iter().find(|argument| argument.name == parameter.name) else {
                let known = listed(self.arguments.iter().map(|argument| argument.name.as_str()));
                let name = parameter.name;
                return Err(Error::general(format!("the exercise gives no argument `{name}`: it gives {known}")));
            };
            arguments.push(argument.clone());
        }
        if language.dialect(source, None) == Language::Triton {
            // The grid was worked out from the exercise's values, so they take the place of the kernel's defaults.
            let mut optional = Language::Triton.declared(&Source::new(source), None)?;
            optional.retain(|parameter| !parameter.is_needed);
            arguments.extend(self.arguments.iter().filter(|it| crate::triton::takes(&optional, &it.name)).cloned());
        }
        Ok(arguments)
    }

    /// Whether the exercise's goal with this index applies to this launch.
    pub fn has_goal(&self, index: usize) -> bool {
        self.goals.get(index).is_some_and(Option::is_some)
    }

    /// Runs a kernel on this launch, without grading it.
    pub fn run(&self, source: &str, language: Language, options: &Options) -> crate::error::Result<Report> {
        let mut options = options.clone();
        options.cluster = options.cluster.or(self.cluster);
        crate::run(source, language, &self.launch, &self.arguments_of(source, language)?, &options)
    }

    /// What a goal may read. `later` are the figures that only threads have, or only Triton's programs.
    pub(super) fn scope(&self, report: &Report, later: &[(&str, f64)]) -> Names {
        let counters = report.totals.named().into_iter().map(|(name, count)| (name, count as f64));
        let others = [("shared_bytes", report.shared_bytes as f64), ("active_lanes", report.totals.active_lanes())];
        let counters = counters.chain(others).map(|(name, count)| (name.into(), Value::Number(count)));
        // The first of a name wins, so an author's size may have the name of one of these later figures.
        let later = later.iter().map(|&(name, count)| (name.into(), Value::Number(count)));
        counters.chain(self.sizes.iter().cloned()).chain(later).collect()
    }
}
