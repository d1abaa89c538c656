//! Reads an exercise outside any book, so that the command line can grade a file against it.

use std::path::{Path, PathBuf};

use warpbook_lab::Language;
use warpbook_lab::exercise::{Assignment, Case};
use warpbook_site::diagnostic::Diagnostic;

use super::manifest::{File, Manifest};
use super::proof::Claim;

/// What grading needs of an exercise's folder.
pub(crate) struct Grader {
    pub assignment: Assignment,
    /// The words of each goal.
    pub goals: Vec<String>,
    /// One for each of the exercise's launches.
    pub cases: Vec<Case>,
}

impl Grader {
    pub(crate) fn read(folder: &Path, read: fn(&Path) -> Result<String, Diagnostic>) -> Result<Self, Diagnostic> {
        let open = |path: PathBuf| read(&path).map(|text| File { path, text });
        let file = open(folder.join("exercise.toml"))
            .map_err(|error| error.hint("name the exercise's folder first, and then the kernel's file"))?;
        let manifest: Manifest = file.toml()?;
        let path = |language: Language| folder.join("reference").with_extension(language.extension());
        let language = Language::ALL.iter().copied().find(|&it| path(it).exists()).unwrap_or(Language::ALL[0]);
        let reference = open(path(language))?;
        let has_starter = |language: &Language| folder.join("starter").with_extension(language.extension()).exists();
        let languages: Vec<_> = Language::ALL.iter().copied().filter(has_starter).collect();
        let assignment = manifest.assignment(&file, (language, reference.text.clone()), &languages)?;
        let cases = Claim { assignment: &assignment, manifest: &file, reference: &reference, pairs: &[] }.cases()?;
        Ok(Self { goals: manifest.goal.iter().map(|goal| goal.text.get_ref().clone()).collect(), cases, assignment })
    }
}
