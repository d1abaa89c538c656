//! Arrays in files: as arguments, as results to save, and as results to expect.

use std::fmt;
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use warpbook_lab::{Argument, Buffer, Fill, Input, Parameter, Report, Scalar};
use warpbook_site::diagnostic::{Diagnostic, Location, listed};

use super::npy;
use super::table::shortest;

/// A buffer's name and a `.npy` file.
#[derive(Clone)]
pub(super) struct NamedFile {
    name: String,
    path: PathBuf,
}

fn parse_named_file(text: &str) -> Result<NamedFile, String> {
    match text.split_once('=').map(|(name, path)| (name.trim(), path.trim())) {
        Some((name, path)) if !name.is_empty() && npy::is_named(path) => {
            Ok(NamedFile { name: name.into(), path: path.into() })
        }
        _ => Err("write NAME=FILE.npy, such as out=result.npy".into()),
    }
}

/// What `--arg` gives, with its text.
#[derive(Clone)]
pub(super) struct Given {
    pub text: String,
    value: Value,
}

#[derive(Clone)]
enum Value {
    Typed(Argument),
    /// With any type to convert its numbers to.
    File(NamedFile, Option<Scalar>),
    /// A bare word, which is a string for Triton, and otherwise this mistake.
    Word(Argument, warpbook_lab::Error),
}

impl Given {
    pub fn parse(text: &str) -> Result<Self, warpbook_lab::Error> {
        let (file, element) = match text.rsplit_once(':').filter(|(file, _)| npy::is_named(file)) {
            Some((file, element)) => (file, Some(Scalar::parse(element)?)),
            None => (text, None),
        };
        let value = parse_named_file(file)
            .map(|file| Value::File(file, element))
            .or_else(|_| Argument::parse(text).map(Value::Typed));
        let is_word =
            |word: &str| word.starts_with(char::is_alphabetic) && word.chars().all(|c| c.is_alphanumeric() || c == '_');
        let value = value.or_else(|error| {
            match text.split_once('=').filter(|(name, word)| !name.is_empty() && is_word(word)) {
                Some((name, word)) => {
                    Ok(Value::Word(Argument { name: name.trim().into(), input: Input::word(word) }, error))
                }
                None => Err(error),
            }
        })?;
        Ok(Self { text: text.into(), value })
    }

    pub fn name(&self) -> &str {
        let (Value::Typed(Argument { name, .. })
        | Value::Word(Argument { name, .. }, _)
        | Value::File(NamedFile { name, .. }, _)) = &self.value;
        name
    }

    pub fn is_word(&self) -> bool {
        matches!(self.value, Value::Word(..))
    }

    pub fn is_file(&self) -> bool {
        matches!(self.value, Value::File(..))
    }

    /// Where the source says what a parameter holds, a file's numbers are converted to that.
    pub fn argument(&self, parameters: &[Parameter], is_triton: bool) -> Result<Argument, Diagnostic> {
        let (NamedFile { name, path }, asked) = match &self.value {
            Value::Typed(argument) => return Ok(argument.clone()),
            Value::Word(argument, _) if is_triton => return Ok(argument.clone()),
            Value::Word(_, error) => return Err(Diagnostic::error(&error.message)),
            Value::File(file, asked) => (file, *asked),
        };
        let npy::Array { element, shape, values } = npy::read(path)?;
        let parameter = parameters.iter().find(|parameter| parameter.name == *name);
        let input = match (parameter, &values[..]) {
            (Some(Parameter { is_buffer: None | Some(false), .. }), &[value]) if shape.is_empty() => {
                if element.is_float() { Input::Real(value) } else { Input::Integer(value as i128) }
            }
            _ => {
                let is_tensor = parameters.iter().any(|it| it.is_buffer.is_none() && it.name == format!("{name}.box"));
                let is_untyped = parameter.map_or(is_triton, |it| it.is_buffer.is_none());
                let element = asked.or((is_tensor || is_untyped).then_some(element));
                Input::Buffer {
                    shape: if shape.is_empty() { vec![1] } else { shape },
                    element,
                    fill: Fill::Data(values),
                }
            }
        };
        Ok(Argument { name: name.clone(), input })
    }
}

#[derive(Args)]
pub(super) struct Results {
    /// Write a buffer to a file after the run
    #[arg(long, value_name = "NAME=FILE.npy", value_parser = parse_named_file)]
    save: Vec<NamedFile>,
    /// Fail unless a buffer ends as close to a file's array as the tolerances ask
    #[arg(long, value_name = "NAME=FILE.npy", value_parser = parse_named_file)]
    expect: Vec<NamedFile>,
    /// The tolerance of --expect, as a share of the expected value
    #[arg(long, value_name = "X", default_value_t = 1e-5, value_parser = parse_tolerance)]
    rtol: f64,
    /// The tolerance of --expect that is added to that
    #[arg(long, value_name = "X", default_value_t = 1e-8, value_parser = parse_tolerance)]
    atol: f64,
}

fn parse_tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&number: &f64| number >= 0.0 && number.is_finite()).ok_or("write a number such as 1e-3")
}

/// How a buffer differs from what was expected.
#[derive(Serialize)]
pub(super) struct Comparison {
    name: String,
    values: usize,
    /// Those outside the tolerance.
    pub wrong: usize,
    /// The flat index of the first of them.
    first_wrong: Option<usize>,
    /// JSON has `null` where it is infinite.
    largest_difference: f64,
    #[serde(skip)]
    first_wrong_text: String,
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Self { name, values, wrong, .. }, largest) = (self, shortest((self.largest_difference as f32).into()));
        match wrong {
            0 => write!(f, "`{name}` is as expected; the largest difference is {largest}"),
            _ => write!(
                f,
                "`{name}` is not as expected in {wrong} of its {values} values: {}, and the largest difference is {largest}",
                self.first_wrong_text
            ),
        }
    }
}

fn buffer<'r>(report: &'r Report, name: &str) -> Result<&'r Buffer, Diagnostic> {
    report.buffer(name).ok_or_else(|| {
        let names = || report.buffers.iter().map(|buffer| buffer.name.as_str());
        let known = if report.buffers.is_empty() { "none".into() } else { listed(names()) };
        Diagnostic::error(format!("the kernel has no buffer `{name}`"))
            .hint(format!("it has {known}"))
            .suggest(name, names())
    })
}

impl Results {
    pub fn save(&self, report: &Report) -> Result<(), Diagnostic> {
        self.save.iter().try_for_each(|NamedFile { name, path }| {
            std::fs::write(path, npy::encode(buffer(report, name)?))
                .map_err(|error| Diagnostic::error(format!("cannot write the file: {error}")).at(Location::file(path)))
        })
    }

    pub fn compare(&self, report: &Report) -> Result<Vec<Comparison>, Diagnostic> {
        self.expect.iter().map(|file| self.compare_one(buffer(report, &file.name)?, file)).collect()
    }

    fn compare_one(&self, buffer: &Buffer, NamedFile { name, path }: &NamedFile) -> Result<Comparison, Diagnostic> {
        let (found, expected) = (buffer.values(), npy::read(path)?);
        if found.len() != expected.values.len() {
            let message = format!("the array has {} values, but `{name}` has {}", expected.values.len(), found.len());
            return Err(Diagnostic::error(message).at(Location::file(path)));
        }
        let difference = |index: usize| match (found[index], expected.values[index]) {
            (found, expected) if found == expected || (found.is_nan() && expected.is_nan()) => 0.0,
            (found, expected) if found.is_finite() && expected.is_finite() => (found - expected).abs(),
            _ => f64::INFINITY,
        };
        // Whole numbers are not rounded, so they must be equal.
        let is_exact = buffer.plain_bytes().is_some_and(|(ty, _)| !ty.is_float());
        let allowed = |index: usize| if is_exact { 0.0 } else { self.atol + self.rtol * expected.values[index].abs() };
        let is_wrong = |&index: &usize| difference(index).is_infinite() || difference(index) > allowed(index);
        let first_wrong = (0..found.len()).find(is_wrong);
        let first_wrong_text = first_wrong.map(|index| {
            let (found, wanted) = (shortest(found[index]), shortest(expected.values[index]));
            format!("`{name}{}` is {found}, not {wanted}", subscripts(index as u64, &expected.shape))
        });
        Ok(Comparison {
            name: name.clone(),
            values: found.len(),
            wrong: (0..found.len()).filter(is_wrong).count(),
            first_wrong,
            largest_difference: (0..found.len()).map(difference).fold(0.0, f64::max),
            first_wrong_text: first_wrong_text.unwrap_or_default(),
        })
    }
}

/// Such as `[2][5]`.
fn subscripts(index: u64, shape: &[u64]) -> String {
    let axes = shape.iter().rev();
    axes.fold((index, String::new()), |(rest, text), length| (rest / length, format!("[{}]{text}", rest % length))).1
}
