//! The files of a kernel or a program: reading them, finding their headers, and pointing at places in them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Args;
use warpbook_lab::{Error, Fault, Header, Headers, Language, Source, limits};
use warpbook_site::diagnostic::{Diagnostic, Location, shown};
use warpbook_site::sources::decode;
use warpbook_site::text::unix_lines;

/// Enough to tell that a kernel is too long.
const MOST_BYTES: u64 = 4 * limits::SOURCE_BYTES as u64;

#[derive(Args)]
pub(in crate::commands) struct KernelFile {
    /// The kernel's source; the extension gives the language
    pub file: PathBuf,
}

#[derive(Args, Default)]
pub(in crate::commands) struct Preprocessor {
    /// Look for included files in this folder too
    #[arg(short = 'I', value_name = "DIR")]
    pub folders: Vec<PathBuf>,
    /// Define a macro, as 1 if no value is given
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = parse_define)]
    pub defines: Vec<(String, String)>,
}

fn parse_define(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    if !name.starts_with(|c: char| c.is_alphabetic() || c == '_') || text.contains('\n') {
        return Err("write NAME or NAME=VALUE, such as -D TILE=32".into());
    }
    Ok((name.into(), value.into()))
}

/// The start of a file, up to `most` bytes.
pub(super) fn read_bytes(path: &Path, most: u64) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    match std::fs::File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)) {
        Ok(_) => Ok(bytes),
        Err(error) => Err(Diagnostic::error(format!("cannot read the file: {error}")).at(Location::file(path))),
    }
}

pub(in crate::commands) fn read(path: &Path) -> Result<String, Diagnostic> {
    decode(path, read_bytes(path, MOST_BYTES)?)
}

/// A column of a line, or with no column, where its text starts. Line 0 is the whole file.
fn locate(path: &Path, text: &str, line: u32, column: Option<u32>) -> Location {
    let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1) as usize).map(str::len).sum();
    let line_text = text[start..].lines().next().unwrap_or_default();
    let offset = match column {
        Some(column) => line_text.chars().take(column.saturating_sub(1) as usize).map(char::len_utf8).sum(),
        None => line_text.len() - line_text.trim_start().len(),
    };
    if line == 0 { Location::file(path) } else { Location::new(path, text, start + offset) }
}

fn describe_fault(path: &Path, text: &str, fault: &Fault) -> Diagnostic {
    Diagnostic::error(format!("{}: {}", fault.kind.name(), fault.message)).at(locate(path, text, fault.line, None))
}

impl KernelFile {
    pub fn language(&self) -> Result<Language, Diagnostic> {
        let extension = self.file.extension().unwrap_or_default().to_string_lossy();
        Language::from_extension(&extension).ok_or_else(|| {
            let known: Vec<_> =
                Language::ALL.iter().map(|it| format!(".{} for {}", it.extension(), it.name())).collect();
            let error = Diagnostic::error("cannot tell the language from the file's name");
            error.at(Location::file(&self.file)).hint(format!("end it in {}", known.join(", ")))
        })
    }

    pub fn source(&self) -> Result<String, Diagnostic> {
        read(&self.file)
    }

    pub fn error(&self, source: &str, error: Error) -> Diagnostic {
        let (line, column) = error.position.map_or((0, 0), |position| (position.line, position.column));
        Diagnostic::error(error.message).at(locate(&self.file, source, line, Some(column)))
    }

    pub fn warning(&self, source: &str, warning: &warpbook_lab::Diagnostic) -> Diagnostic {
        place(Diagnostic::warning(&warning.message), warning, &self.file, source)
    }

    pub fn fault(&self, source: &str, fault: &Fault) -> Diagnostic {
        describe_fault(&self.file, source, fault)
    }
}

/// Gives `diagnostic` the place and the hint of one of the lab's, which is about this file.
fn place(diagnostic: Diagnostic, from: &warpbook_lab::Diagnostic, path: &Path, text: &str) -> Diagnostic {
    let span = from.span.unwrap_or_default();
    let location = locate(path, text, span.line, Some(span.column));
    Diagnostic { hint: from.hint.clone(), ..diagnostic.at(location.underlining(span.length as usize)) }
}

/// A main file, and the headers that have been read for it.
pub(in crate::commands) struct Files<'a> {
    path: String,
    text: String,
    preprocessor: &'a Preprocessor,
    /// By the path that the lab knows each under.
    headers: RefCell<BTreeMap<String, String>>,
    /// Headers that are there but cannot be read. The lab passes over them, as over those that are not there.
    unreadable: RefCell<Vec<Diagnostic>>,
}

impl<'a> Files<'a> {
    /// Any `others` are included at the end of the main file.
    pub fn open(main: &Path, others: &[PathBuf], preprocessor: &'a Preprocessor) -> Result<Self, Diagnostic> {
        if let Some(folder) = preprocessor.folders.iter().find(|folder| !folder.is_dir()) {
            super::super::report(&[Diagnostic::warning("`-I` names no folder").at(Location::file(folder))]);
        }
        let mut text = read(main)?;
        for other in others {
            read(other)?;
            text += &format!("\n#include \"{}\"\n", std::path::absolute(other).as_ref().unwrap_or(other).display());
        }
        let path = main.to_string_lossy().into_owned();
        Ok(Self { path, text, preprocessor, headers: RefCell::default(), unreadable: RefCell::default() })
    }

    pub fn source(&self) -> Source<'_> {
        let mut source = Source::new(&self.text);
        (source.path, source.defines) = (&self.path, &self.preprocessor.defines);
        source.headers = Some(self);
        source
    }

    /// Uses the path and the text of a header, or else of the main file.
    fn with_file<T>(&self, header: Option<&str>, action: impl FnOnce(&Path, &str) -> T) -> T {
        match header {
            Some(path) => action(Path::new(path), self.headers.borrow().get(path).map_or("", String::as_str)),
            None => action(Path::new(&self.path), &self.text),
        }
    }

    pub fn line(&self, header: Option<&str>, line: u32) -> String {
        self.with_file(header, |_, text| text.lines().nth((line as usize).wrapping_sub(1)).unwrap_or("").to_owned())
    }

    pub fn error(&self, error: &warpbook_lab::Diagnostic) -> Diagnostic {
        self.place(Diagnostic::error(&error.message), error)
    }

    /// The lab's warnings, after those about headers that could not be read.
    pub fn warnings(&self, warnings: &[warpbook_lab::Diagnostic]) -> Vec<Diagnostic> {
        let placed = warnings.iter().map(|warning| self.place(Diagnostic::warning(&warning.message), warning));
        self.unreadable.take().into_iter().chain(placed).collect()
    }

    fn place(&self, diagnostic: Diagnostic, from: &warpbook_lab::Diagnostic) -> Diagnostic {
        self.with_file(from.file.as_deref(), |path, text| place(diagnostic, from, path, text))
    }

    pub fn fault(&self, fault: &Fault) -> Diagnostic {
        self.with_file(fault.file.as_deref(), |path, text| describe_fault(path, text, fault))
    }
}

impl Headers for Files<'_> {
    fn find(&self, name: &str, from: &str, is_quoted: bool) -> Option<Header> {
        let beside = Path::new(from).parent().filter(|_| is_quoted);
        let folders = beside.into_iter().chain(self.preprocessor.folders.iter().map(PathBuf::as_path));
        let file = folders.map(|folder| folder.join(name)).find(|file| file.is_file())?;
        let path = shown(&file.canonicalize().unwrap_or(file));
        let mut headers = self.headers.borrow_mut();
        if !headers.contains_key(&path) {
            let text = match read_bytes(Path::new(&path), MOST_BYTES) {
                // Old headers often have a Latin-1 name in a comment, which compilers do not mind.
                Ok(bytes) => decode(Path::new(&path), bytes.clone())
                    .unwrap_or_else(|_| unix_lines(String::from_utf8_lossy(&bytes).into())),
                Err(error) => {
                    self.unreadable
                        .borrow_mut()
                        .push(Diagnostic::warning(error.message).at(Location::file(Path::new(&path))));
                    String::new()
                }
            };
            headers.insert(path.clone(), text);
        }
        Some(Header { text: headers[&path].clone(), path })
    }
}
