//! The TOML files of exercises and examples, as their authors write them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::{Spanned, Value};
use warpbook_lab::exercise::{Assignment, Exercise, Formula, Goal, MapRecipe, Recipe};
use warpbook_lab::{Language, Scalar};
use warpbook_site::diagnostic::{Diagnostic, Location};
use warpbook_site::markdown::Renderer;

/// A file that has been read.
#[derive(Clone)]
pub(super) struct File {
    pub path: PathBuf,
    pub text: String,
}

impl File {
    pub fn read(renderer: &mut Renderer, path: PathBuf) -> Result<Self, Diagnostic> {
        Ok(Self { text: renderer.read(&path)?, path })
    }

    /// Reads a file that need not exist.
    pub fn find(renderer: &mut Renderer, path: PathBuf) -> Result<Option<Self>, Diagnostic> {
        let exists = path.symlink_metadata().is_ok();
        Self::read(renderer, path).map(Some).or_else(|error| if exists { Err(error) } else { Ok(None) })
    }

    pub fn error(&self, offset: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(Location::new(&self.path, &self.text, offset))
    }

    /// An error at a line and column of a kernel, or else at its start.
    pub fn lab_error(&self, error: warpbook_lab::Error) -> Diagnostic {
        let position = error.position.unwrap_or_default();
        let lines = self.text.split_inclusive('\n').take(position.line.saturating_sub(1) as usize);
        let start: usize = lines.map(str::len).sum();
        let before = self.text[start..].chars().take(position.column.saturating_sub(1) as usize);
        self.error(start + before.map(char::len_utf8).sum::<usize>(), error.message)
    }

    pub fn toml<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        toml::from_str(&self.text)
            .map_err(|error| self.error(error.span().map_or(0, |span| span.start), error.message()))
    }

    /// Where the content of a TOML value starts, past any quotes.
    pub fn start_of<T>(&self, value: &Spanned<T>) -> usize {
        let written = &self.text[value.span()];
        value.span().end - written.trim_start_matches(['"', '\'']).trim_start_matches('\n').len()
    }

    fn formula(&self, value: &Spanned<Value>) -> Result<Formula, Diagnostic> {
        let text = match value.get_ref() {
            Value::String(text) => text.clone(),
            Value::Integer(number) => number.to_string(),
            Value::Float(number) => number.to_string(),
            _ => return Err(self.error(value.span().start, "this must be a number, or an expression in quotes")),
        };
        Ok(Formula { text, at: self.start_of(value) })
    }

    fn formulas(&self, values: &Axes) -> Result<Vec<Formula>, Diagnostic> {
        if values.get_ref().is_empty() {
            return Err(self.error(values.span().start, "this list is empty").hint("give a size for each axis"));
        }
        values.get_ref().iter().map(|value| self.formula(value)).collect()
    }
}

type Axes = Spanned<Vec<Spanned<Value>>>;
type SizeTable = BTreeMap<Spanned<String>, f64>;

/// `exercise.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    pub title: String,
    pub learn: Spanned<String>,
    #[serde(default)]
    pub hints: Vec<Spanned<String>>,
    launches: Spanned<Vec<SizeTable>>,
    timed: Option<Spanned<SizeTable>>,
    grid: Axes,
    block: Option<Axes>,
    num_warps: Option<Spanned<Value>>,
    #[serde(default)]
    derived: BTreeMap<Spanned<String>, Spanned<Value>>,
    cluster: Option<Axes>,
    shared: Option<Spanned<Value>>,
    tolerance: Option<Spanned<f64>>,
    buffer: Vec<BufferEntry>,
    #[serde(default)]
    pub goal: Vec<GoalEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BufferEntry {
    name: Spanned<String>,
    #[serde(rename = "type")]
    element: Option<Spanned<String>>,
    shape: Axes,
    fill: Option<Spanned<Value>>,
    #[serde(default)]
    scratch: bool,
    #[serde(rename = "box")]
    sides: Option<Axes>,
    swizzle: Option<Spanned<Value>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GoalEntry {
    pub text: Spanned<String>,
    pub check: Spanned<Value>,
    when: Option<Spanned<Value>>,
}

/// Refuses a name that no kernel could give a parameter, or that `taken` already holds.
fn claim(file: &File, name: &Spanned<String>, taken: &mut Vec<String>) -> Result<String, Diagnostic> {
    let (at, name) = (name.span().start, name.get_ref());
    let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_word || !name.starts_with(|c: char| !c.is_ascii_digit()) {
        return Err(file.error(at, format!("`{name}` cannot name a parameter")).hint("use letters, digits and `_`"));
    }
    if taken.contains(name) {
        return Err(file.error(at, format!("`{name}` already names a size or a buffer")).hint("rename one"));
    }
    taken.push(name.clone());
    Ok(name.clone())
}

/// A launch's sizes in the order written. They must have the names of the `first` launch's.
fn in_order(file: &File, launch: &SizeTable, first: &SizeTable, at: usize) -> Result<Vec<(String, f64)>, Diagnostic> {
    let mut sizes: Vec<_> = launch.iter().collect();
    sizes.sort_by_key(|(name, _)| name.span().start);
    if !launch.keys().eq(first.keys()) {
        let at = sizes.first().map_or(at, |(name, _)| name.span().start);
        return Err(file.error(at, "this launch names other sizes than the first").hint("give each the same"));
    }
    Ok(sizes.into_iter().map(|(name, size)| (name.get_ref().clone(), *size)).collect())
}

impl Manifest {
    /// What the lab grades with. `file` is the one that this was read from, and `languages` are those of the starters.
    pub fn assignment(
        &self,
        file: &File,
        reference: (Language, String),
        languages: &[Language],
    ) -> Result<Assignment, Diagnostic> {
        let optional = |value: &Option<Spanned<Value>>| value.as_ref().map(|value| file.formula(value)).transpose();
        let (launches, mut taken) = self.sizes(file)?;
        let derived = self.derived(file, &mut taken)?;
        let mut buffers = Vec::new();
        for entry in &self.buffer {
            let parse = |name: &Spanned<String>| {
                Scalar::parse(name.get_ref()).map_err(|error| file.error(name.span().start, error.message))
            };
            buffers.push(Recipe {
                name: claim(file, &entry.name, &mut taken)?,
                element: entry.element.as_ref().map_or(Ok(Scalar::F32), parse)?,
                shape: file.formulas(&entry.shape)?,
                fill: optional(&entry.fill)?,
            });
        }
        let goal = |entry: &GoalEntry| Ok(Goal { check: file.formula(&entry.check)?, when: optional(&entry.when)? });
        if let Some(tolerance) = self.tolerance.as_ref().filter(|tolerance| !(0.0..0.5).contains(tolerance.get_ref())) {
            return Err(file.error(tolerance.span().start, "the tolerance must be at least 0, and under 0.5"));
        }
        let exercise = Exercise {
            launches,
            grid: file.formulas(&self.grid)?,
            block: self.block(file, languages)?,
            shared: optional(&self.shared)?,
            buffers,
            goals: self.goal.iter().map(goal).collect::<Result<_, Diagnostic>>()?,
            tolerance: self.tolerance.as_ref().map_or(0.0, |tolerance| *tolerance.get_ref()),
            reference,
        };
        let scratch = self.buffer.iter().filter(|entry| entry.scratch).map(|entry| entry.name.get_ref().clone());
        let mut assignment = Assignment::new(exercise, scratch.collect());
        (assignment.derived, assignment.takes_triton) = (derived, languages.contains(&Language::Triton));
        let timed =
            |table: &Spanned<_>| in_order(file, table.get_ref(), &self.launches.get_ref()[0], table.span().start);
        assignment.timed = self.timed.as_ref().map(timed).transpose()?;
        assignment.cluster = self.cluster.as_ref().map_or(Ok(Vec::new()), |axes| file.formulas(axes))?;
        for BufferEntry { name, sides, swizzle, .. } in &self.buffer {
            if let Some(sides) = sides {
                let (sides, swizzle) = (file.formulas(sides)?, optional(swizzle)?);
                assignment.maps.push(MapRecipe { buffer: name.get_ref().clone(), sides, swizzle });
            } else if let Some(swizzle) = swizzle {
                let error = file.error(swizzle.span().start, "only a buffer with a tensor map has a swizzle");
                return Err(error.hint("give it a box too, as in `box = [8, 32]`"));
            }
        }
        Ok(assignment)
    }

    /// Only an exercise that is in Triton alone may leave the block out.
    fn block(&self, file: &File, languages: &[Language]) -> Result<Vec<Formula>, Diagnostic> {
        match &self.block {
            Some(axes) => file.formulas(axes),
            None if languages == [Language::Triton] => Ok(Vec::new()),
            None => Err(file.error(self.grid.span().start, "the exercise has a `grid`, but no `block`").hint(
                "add one, as in `block = [256]`; only an exercise whose one starter is starter.triton.py has none",
            )),
        }
    }

    /// The derived values in the order written, and then Triton's number of warps.
    fn derived(&self, file: &File, taken: &mut Vec<String>) -> Result<Vec<(String, Formula)>, Diagnostic> {
        let warps = self.num_warps.as_ref().map(|value| (Spanned::new(value.span(), "num_warps".to_owned()), value));
        let mut entries: Vec<_> = self.derived.iter().map(|(name, value)| (name.clone(), value)).collect();
        entries.sort_by_key(|(name, _)| name.span().start);
        let entry = |(name, value)| Ok((claim(file, &name, taken)?, file.formula(value)?));
        entries.into_iter().chain(warps).map(entry).collect()
    }

    /// Each launch's sizes in the order written, and the names that they take up.
    #[expect(clippy::type_complexity, reason = "it is the type of `Exercise::launches`, beside a list of names")]
    fn sizes(&self, file: &File) -> Result<(Vec<Vec<(String, f64)>>, Vec<String>), Diagnostic> {
        let at = self.launches.span().start;
        let Some(first) = self.launches.get_ref().first() else {
            return Err(file
                .error(at, "the exercise has no launch")
                .hint("list some, as in `[{ n = 64 }, { n = 77 }]`"));
        };
        let mut taken = Vec::new();
        first.keys().try_for_each(|name| claim(file, name, &mut taken).map(drop))?;
        let launches = self.launches.get_ref().iter().map(|launch| in_order(file, launch, first, at));
        Ok((launches.collect::<Result<_, _>>()?, taken))
    }
}
