//! Grades a kernel on one launch: its faults, its output and its counters.

use warpbook_model::notation::expr::Expr;
use warpbook_model::notation::text;

use super::case::{Answer, Case, Names, same};
use super::triton;
use super::workload::{self, Workload};
use crate::error::Result;
use crate::{FaultKind, Fill, Input, Language, Options, Report, WarpId};

/// Each comparison that a goal may make, longest sign first, with its words.
const RELATIONS: [(&str, &str); 5] =
    [("<=", "at most "), (">=", "at least "), ("==", ""), ("<", "under "), (">", "over ")];

const CAUSES_OF_NAN: &str =
    ": a NaN comes of arithmetic such as `0 / 0`, `inf - inf` or `0 * inf`, or of reading an output before writing it";

/// How a kernel did on one launch.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Grade {
    /// The run.
    pub report: Report,
    /// Each buffer that the kernel should have changed, and then each input that it changed but should not have.
    pub outputs: Vec<Comparison>,
    /// Each of the exercise's goals, if it applies to this launch.
    pub goals: Vec<Option<Judged>>,
}

/// A buffer against the right answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The buffer's name.
    pub name: String,
    /// Numbers along each axis.
    pub shape: Vec<u64>,
    /// What the kernel left.
    pub found: Vec<f64>,
    /// What it should have left.
    pub wanted: Vec<f64>,
    /// The verdict on each number.
    pub marks: Vec<Mark>,
    /// Whether it is an input, which the kernel should have left as it was.
    pub is_input: bool,
}

/// The verdict on one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// Within the tolerance.
    Right,
    /// Changed, to something else.
    Wrong,
    /// Still as it was before the launch.
    Unwritten,
}

/// A goal against the counters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Judged {
    /// Whether it holds.
    pub is_met: bool,
    /// What the kernel reached, such as `4,096`. Empty unless the goal is one comparison.
    pub found: String,
    /// What it must reach, such as `at most 512`. Empty when `found` is.
    pub wanted: String,
}

impl Grade {
    /// Whether the kernel gave the right answer, with no fault.
    pub fn is_right(&self) -> bool {
        self.report.faults.is_empty() && self.outputs.iter().all(|output| output.complaint().is_none())
    }

    /// Whether it also met every goal.
    pub fn is_passed(&self) -> bool {
        self.is_right() && self.goals.iter().flatten().all(|goal| goal.is_met)
    }
}

impl Comparison {
    fn new(answer: &Answer, report: &Report, tolerance: f64) -> Self {
        let mut found = report.buffer(&answer.name).map_or_else(|| answer.before.clone(), |buffer| buffer.values());
        found.resize(answer.after.len(), f64::NAN);
        let sizes = answer.after.iter().filter(|wanted| wanted.is_finite()).map(|wanted| wanted.abs());
        let mean = sizes.sum::<f64>() / answer.after.len() as f64;
        let mark = |((&found, &wanted), &before): ((&f64, &f64), &f64)| {
            let is_near = wanted.is_finite() && (found - wanted).abs() <= tolerance * (wanted.abs() + mean);
            match (same(found, wanted) || is_near, same(found, before)) {
                (true, _) => Mark::Right,
                (false, true) => Mark::Unwritten,
                (false, false) => Mark::Wrong,
            }
        };
        let marks = found.iter().zip(&answer.after).zip(&answer.before).map(mark).collect();
        let (name, shape, wanted) = (answer.name.clone(), answer.shape.clone(), answer.after.clone());
        Self { name, shape, found, wanted, marks, is_input: false }
    }

    /// An input against what it held, if the kernel changed it.
    fn of_input(name: &str, shape: &[u64], before: &[f64], report: &Report) -> Option<Self> {
        let found = report.buffer(name)?.values();
        let mark = |(&found, &before): (&f64, &f64)| if same(found, before) { Mark::Right } else { Mark::Wrong };
        let marks: Vec<_> = found.iter().zip(before).map(mark).collect();
        let is_changed = marks.contains(&Mark::Wrong);
        is_changed.then(|| Self {
            name: name.into(),
            shape: shape.into(),
            found,
            wanted: before.into(),
            marks,
            is_input: true,
        })
    }

    /// What is wrong with the buffer, if anything is, in words.
    pub fn complaint(&self) -> Option<String> {
        let first = self.marks.iter().position(|&mark| mark != Mark::Right)?;
        let bad = self.marks.iter().filter(|&&mark| mark != Mark::Right).count();
        let (mut rest, mut place) = (first as u64, String::new());
        for &length in self.shape.iter().rev() {
            (rest, place) = (rest / length, format!("[{}]{place}", rest % length));
        }
        let (found, wanted) = (self.found[first], self.wanted[first]);
        let state = match self.marks[first] {
            Mark::Unwritten => "was never written".into(),
            _ => format!("is {}", digits(found, wanted)),
        };
        let all = text::count(self.marks.len() as f64, "value");
        let (bad, wanted) = (text::number(bad as f64), digits(wanted, found));
        let name = &self.name;
        Some(if self.is_input {
            format!(
                "`{name}{place}` {state}, but `{name}` is an input, so it should still be {wanted} ({bad} of {all} changed)"
            )
        } else {
            let cause = if self.marks[first] == Mark::Wrong && found.is_nan() { CAUSES_OF_NAN } else { "" };
            format!("`{name}{place}` {state}, but should be {wanted} ({bad} of {all} wrong){cause}")
        })
    }
}

/// A number with enough digits to tell it from `other`.
fn digits(number: f64, other: f64) -> String {
    let short = text::number(number);
    if number.is_finite() && short != text::number(other) { short } else { format!("{}", number as f32) }
}

/// The two sides of a goal that is a single comparison, and the words for its sign.
fn sides(check: &str) -> Option<(&str, &str, &str)> {
    let (mut depth, mut found, mut from) = (0, None, 0);
    for (at, c) in check.char_indices() {
        depth += i32::from(c == '(') - i32::from(c == ')');
        if depth > 0 || at < from {
            continue;
        }
        let relation = RELATIONS.iter().find(|relation| check[at..].starts_with(relation.0));
        if "&|?!".contains(c) || (relation.is_some() && found.is_some()) {
            return None;
        }
        if let Some(&(sign, words)) = relation {
            from = at + sign.len();
            found = Some((&check[..at], words, &check[from..]));
        }
    }
    found
}

/// Whether an expression needs the busiest thread to be found.
fn reads_workload(source: &str) -> bool {
    Expr::parse(source).is_ok_and(|expression| expression.names().iter().any(|name| workload::NAMES.contains(name)))
}

impl Judged {
    /// A goal that has no value, as when it divides by a counter that is zero, is not met.
    fn new(check: &str, scope: &Names, workload: Workload) -> Self {
        let number = |source: &str| Expr::parse(source).and_then(|expression| expression.number(scope)).ok();
        let shown = |(left, words, right): (&str, &str, &str)| {
            let (found, wanted) = (number(left)?, number(right)?);
            let show = |number, other| if found == wanted { text::number(number) } else { digits(number, other) };
            let more = if workload.uncertain().any(|name| left.contains(name)) { " or more" } else { "" };
            Some((show(found, wanted) + more, format!("{words}{}", show(wanted, found))))
        };
        let (found, wanted) = sides(check).and_then(shown).unwrap_or_default();
        Self { is_met: number(check).is_some_and(|value| value != 0.0), found, wanted }
    }
}

impl Case {
    /// Runs a kernel on this launch, and judges what it did.
    pub fn grade(&self, source: &str, language: Language) -> Result<Grade> {
        let mut grade = self.run_and_judge(source, language)?;
        self.find_stored_nans(&mut grade, source, language)?;
        Ok(grade)
    }

    /// Whether a kernel passes this launch. It is quicker than a [`Grade`], which must also say what went wrong.
    #[doc(hidden)]
    pub fn is_passed_by(&self, source: &str, language: Language) -> Result<bool> {
        Ok(self.run_and_judge(source, language)?.is_passed())
    }

    /// An output starts as NaN, so a NaN that the kernel stored looks as if it was never written. A second run, in
    /// which it starts as a number, tells the two apart.
    fn find_stored_nans(&self, grade: &mut Grade, source: &str, language: Language) -> Result<()> {
        /// Every type of float holds this exactly.
        const STAND_IN: f64 = 96.0;
        let is_in_doubt = |mark: Mark, found: f64| mark == Mark::Unwritten && found.is_nan();
        let has_doubt = |it: &&mut Comparison| it.marks.iter().zip(&it.found).any(|it| is_in_doubt(*it.0, *it.1));
        let outputs: Vec<_> = grade.outputs.iter_mut().filter(has_doubt).collect();
        // A kernel that never ends is slow to run again.
        if outputs.is_empty() || grade.report.faults.iter().any(|fault| fault.kind == FaultKind::Limit) {
            return Ok(());
        }
        let mut again = self.clone();
        for argument in again.arguments.iter_mut().filter(|it| outputs.iter().any(|output| output.name == it.name)) {
            if let Input::Buffer { fill: Fill::Data(data), .. } = &mut argument.input {
                data.iter_mut().filter(|number| number.is_nan()).for_each(|number| *number = STAND_IN);
            }
        }
        let report = again.run(source, language, &Options::default())?;
        for Comparison { name, marks, found, .. } in outputs {
            let left = report.buffer(name).map(|buffer| buffer.values()).unwrap_or_default();
            for ((mark, &found), left) in marks.iter_mut().zip(&*found).zip(left) {
                if is_in_doubt(*mark, found) && left != STAND_IN {
                    *mark = Mark::Wrong;
                }
            }
        }
        Ok(())
    }

    fn run_and_judge(&self, source: &str, language: Language) -> Result<Grade> {
        if language.dialect(source, None) == Language::Triton {
            let (report, figures) = triton::run(self, source)?;
            let figures = triton::NAMES.into_iter().zip(figures.map(|figure| figure as f64)).collect::<Vec<_>>();
            return Ok(self.judge(report, &figures, Workload::default()));
        }
        let run = |watch| {
            let mut options = Options::default();
            options.watch = watch;
            self.run(source, language, &options)
        };
        let needs_workload = self.goals.iter().flatten().any(|check| reads_workload(check));
        let mut report = run(needs_workload.then(WarpId::default))?;
        // After a fault the goals count for nothing, and a kernel that never ends is slow to run again.
        let workload = if needs_workload && report.faults.is_empty() {
            Workload::measure(&report, &self.launch, |warp| run(Some(warp)))?
        } else {
            Workload::default()
        };
        report.accesses.clear();
        let figures = workload.named(&report);
        Ok(self.judge(report, &figures, workload))
    }

    fn judge(&self, report: Report, figures: &[(&str, f64)], workload: Workload) -> Grade {
        let scope = self.scope(&report, figures);
        let goals = self.goals.iter().map(|check| Some(Judged::new(check.as_ref()?, &scope, workload))).collect();
        let answers = self.answers.iter().map(|answer| Comparison::new(answer, &report, self.tolerance));
        let inputs = self.buffers().filter(|(name, ..)| self.inputs.contains(name));
        let changed = inputs.filter_map(|(name, shape, before)| Comparison::of_input(name, shape, before, &report));
        let outputs = answers.chain(changed).collect();
        Grade { report, outputs, goals }
    }
}
