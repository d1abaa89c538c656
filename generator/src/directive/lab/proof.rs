//! Proves an exercise: in each language the solution passes every launch, and the starter runs but does not.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use warpbook_lab::exercise::{Assignment, Case, Comparison, Exercise, Flaw, Grade, label};
use warpbook_lab::{Fault, Language};
use warpbook_site::diagnostic::{Diagnostic, Location};
use warpbook_site::parallel;
use xxhash_rust::xxh3::xxh3_128;

use super::manifest::File;

/// The hashes of what this process has proved, so that under `serve` a change to a chapter's prose runs no kernel.
static PROVED: Mutex<BTreeSet<u128>> = Mutex::new(BTreeSet::new());

/// An exercise in one language.
pub(super) struct Pair {
    pub language: Language,
    pub starter: File,
    pub solution: File,
}

/// An exercise, with the files that it was read from.
pub(super) struct Claim<'a> {
    pub assignment: &'a Assignment,
    pub manifest: &'a File,
    pub reference: &'a File,
    pub pairs: &'a [Pair],
}

/// Runs `prove`, unless it has already succeeded for the same `facts`.
pub(super) fn once<E>(facts: &str, prove: impl FnOnce() -> Result<(), E>) -> Result<(), E> {
    let proved = || PROVED.lock().unwrap_or_else(PoisonError::into_inner);
    let hash = xxh3_128(facts.as_bytes());
    if !proved().contains(&hash) {
        prove()?;
        proved().insert(hash);
    }
    Ok(())
}

impl Claim<'_> {
    fn exercise(&self) -> &Exercise {
        &self.assignment.exercise
    }

    /// Gives everything that is wrong, if anything is. Some or all of it may be only warnings.
    pub fn prove(&self) -> Result<(), Vec<Diagnostic>> {
        let kernels = self.pairs.iter().flat_map(|it| [it.language.name(), &it.starter.text, &it.solution.text]);
        let facts = self.assignment.to_text() + &kernels.flat_map(|text| ["\0", text]).collect::<String>();
        once(&facts, || {
            let cases = self.cases().map_err(|flaw| vec![flaw])?;
            let check = |_, pair| rayon::join(|| self.solution(pair, &cases), || self.starter(pair, &cases));
            let faults = parallel::map(self.pairs, check).into_iter().flat_map(|(a, b)| [a.err(), b.err()]);
            let faults: Vec<_> = faults.flatten().collect();
            if faults.is_empty() { Ok(()) } else { Err(faults) }
        })
    }

    fn flaw(&self, flaw: Flaw, sizes: &[(String, f64)]) -> Diagnostic {
        let diagnostic = match flaw {
            Flaw::Formula(at, message) => self.manifest.error(at, message),
            Flaw::Reference(error) => self.reference.lab_error(error),
        };
        diagnostic.hint(format!("the launch is {}", label(sizes)))
    }

    pub fn cases(&self) -> Result<Vec<Case>, Diagnostic> {
        let case = |sizes: &Vec<_>| self.assignment.case(sizes).map_err(|flaw| self.flaw(flaw, sizes));
        // Gathered first, so that the error is always the first launch's.
        let cases = parallel::map(&self.exercise().launches, |_, sizes| case(sizes));
        let cases = cases.into_iter().collect::<Result<Vec<_>, _>>()?;
        if let Some(sizes) = &self.assignment.timed {
            self.assignment.sketch(sizes).map_err(|flaw| self.flaw(flaw, sizes))?;
        }
        let is_idle = |index: &usize| cases.iter().all(|case| !case.has_goal(*index));
        match (0..self.exercise().goals.len())
            .find(is_idle)
            .and_then(|index| self.exercise().goals[index].when.as_ref())
        {
            Some(when) => Err(self.manifest.error(when.at, "this holds for no launch, so the goal is never checked")),
            None => Ok(cases),
        }
    }

    /// The solution's first error or, if it has none, its first warning.
    fn solution(&self, pair: &Pair, cases: &[Case]) -> Result<(), Diagnostic> {
        let grades = parallel::map(cases, |_, case| case.grade(&pair.solution.text, pair.language));
        let mut warning = None;
        for (grade, sizes) in grades.into_iter().zip(&self.exercise().launches) {
            let grade = grade.map_err(|error| pair.solution.lab_error(error))?;
            if let Some(failure) = self.failure(&pair.solution, &grade) {
                return Err(failure.hint(format!("the launch is {}", label(sizes))));
            }
            warning = warning.or_else(|| newer_failure(&pair.solution, &grade, &label(sizes)));
        }
        warning.map_or(Ok(()), Err)
    }

    fn failure(&self, solution: &File, grade: &Grade) -> Option<Diagnostic> {
        // A fault may have stopped the run, and then the outputs and the counters say nothing.
        if !grade.report.faults.is_empty() {
            let fault = grade.report.faults.iter().find(|fault| !fault.is_from_newer_check)?;
            return Some(located(Diagnostic::error, solution, fault));
        }
        if let Some(complaint) = grade.outputs.iter().filter(|it| !it.is_input).find_map(Comparison::complaint) {
            return Some(solution.error(0, format!("the solution disagrees with the reference: {complaint}")));
        }
        let mut goals = self.exercise().goals.iter().zip(&grade.goals);
        let (goal, judged) = goals.find_map(|(goal, judged)| Some((goal, judged.as_ref().filter(|it| !it.is_met)?)))?;
        let name = solution.path.file_name().unwrap_or_default().display();
        let mut message = format!("`{name}` misses this goal");
        if !judged.found.is_empty() {
            message += &format!(": it reaches {}, and needs {}", judged.found, judged.wanted);
        }
        Some(self.manifest.error(goal.check.at, message))
    }

    fn starter(&self, pair: &Pair, cases: &[Case]) -> Result<(), Diagnostic> {
        for case in cases {
            if !case.is_passed_by(&pair.starter.text, pair.language).map_err(|error| pair.starter.lab_error(error))? {
                return Ok(());
            }
        }
        let passes = pair.starter.error(0, "the starter already passes, so there is nothing to do");
        Err(passes.hint("add a launch that it gets wrong, or a goal that it misses"))
    }
}

fn located(diagnostic: fn(String) -> Diagnostic, solution: &File, fault: &Fault) -> Diagnostic {
    let location = Location::of_line(&solution.path, &solution.text, fault.line as usize);
    diagnostic(format!("the solution has a fault: {}", fault.message)).at(location)
}

/// What a solution fails that the first release did not check. It is a warning, so that a book of that time builds.
fn newer_failure(solution: &File, grade: &Grade, sizes: &str) -> Option<Diagnostic> {
    let refused = format!("the launch is {sizes}, and the page will refuse this solution");
    if let Some(fault) = grade.report.faults.first() {
        return Some(located(Diagnostic::warning, solution, fault).hint(format!("{refused} until it is mended")));
    }
    let input = grade.outputs.iter().find(|output| output.is_input)?;
    let warning = Diagnostic::warning(format!("the solution overwrites an input: {}", input.complaint()?));
    let hint = format!("{refused}; if a kernel may overwrite `{}`, give that buffer `scratch = true`", input.name);
    Some(warning.at(Location::new(&solution.path, &solution.text, 0)).hint(hint))
}
