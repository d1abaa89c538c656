//! The one way in which a build reads files: decoded, bounded, kept inside the book, and remembered for `serve`.

mod inputs;
mod path_set;
mod stamp;

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::SystemTime;

use toml::Spanned;
use toml::de::DeTable;
use unicode_normalization::UnicodeNormalization;

pub use self::inputs::Inputs;
pub use self::path_set::PathSet;
pub use self::stamp::Stamp;
use crate::diagnostic::{Diagnostic, Location, nearest, shown};
use crate::limits::FILE_BYTES;
use crate::table::Dataset;
use crate::text::unix_lines;

/// Reads a book's files. Its errors have no location unless the fault lies inside the file: add one with `or_at`.
pub struct Sources {
    /// The folder that files must lie in; `None` if they may lie anywhere.
    boundary: Option<PathBuf>,
    read: Mutex<PathSet>,
    /// The files that chapters were made from, as they were named.
    inputs: Mutex<PathSet>,
    /// A time before anything was read.
    started: SystemTime,
    /// The hash and stamp of each file that was compared with what an earlier build read.
    hashes: Shared<Option<(u64, Option<Stamp>)>>,
    /// Each CSV file, with its hash.
    tables: Shared<(Option<u64>, LoadedTable)>,
}

/// A table and the warnings about it, or why there is none.
type LoadedTable = Result<(Arc<Dataset>, Vec<Diagnostic>), Diagnostic>;

/// What is worked out once for each file, however many chapters ask for it at the same time.
struct Shared<T>(Mutex<HashMap<PathBuf, Arc<OnceLock<T>>>>);

impl<T: Clone> Shared<T> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn get(&self, path: &Path, make: impl FnOnce() -> T) -> T {
        let slot =
            Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(path.to_owned()).or_default());
        slot.get_or_init(make).clone()
    }
}

impl Sources {
    /// `root` is the book's folder, in canonical form.
    pub fn new(root: &Path, allow_outside: bool) -> Self {
        let repository = root.ancestors().find(|folder| folder.join(".git").exists());
        let boundary = (!allow_outside).then(|| repository.unwrap_or(root).to_owned());
        Self {
            boundary,
            read: Mutex::default(),
            inputs: Mutex::default(),
            started: SystemTime::now(),
            hashes: Shared::new(),
            tables: Shared::new(),
        }
    }

    /// Every path that was read or looked for.
    pub fn into_read(self) -> PathSet {
        self.read.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether a path was read or looked for.
    pub fn has_read(&self, path: &Path) -> bool {
        self.read.lock().unwrap_or_else(PoisonError::into_inner).contains(path)
    }

    /// Whether a file in `folder`, at any depth, was read.
    pub fn has_read_inside(&self, folder: &Path) -> bool {
        let read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        read.inside(folder).any(Path::is_file)
    }

    /// Where each file that a chapter was made from really is: its includes, its tables and its exercises' files.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let inputs = self.inputs.lock().unwrap_or_else(PoisonError::into_inner);
        inputs.iter().filter_map(|path| path.canonicalize().ok()).collect()
    }

    fn note_input(&self, path: &Path) {
        self.inputs.lock().unwrap_or_else(PoisonError::into_inner).insert(path);
    }

    /// Notes that the site depends on a file or folder, whether or not it exists.
    pub fn watch(&self, path: &Path) {
        self.watch_normalised(&normalise(path));
    }

    fn watch_normalised(&self, path: &Path) {
        self.read.lock().unwrap_or_else(PoisonError::into_inner).insert(path);
    }

    /// Where a path really leads, if it exists and the book may read it.
    pub fn resolve(&self, path: &Path) -> Result<PathBuf, Diagnostic> {
        self.watch(path);
        let real = path.canonicalize().map_err(|error| unreadable(path, &error))?;
        if real != path {
            self.watch(&real);
        }
        let Some(boundary) = &self.boundary else { return Ok(real) };
        match real.strip_prefix(boundary) {
            Ok(inside) if !inside.iter().any(|part| part == ".git") => Ok(real),
            _ => Err(Diagnostic::error(format!(
                "`{}` leads outside the book's folder and the working tree of its git repository",
                shown(&normalise(path))
            ))
            .hint("move the file inside, or pass --allow-outside if you trust this book")),
        }
    }

    /// A file's bytes.
    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        Ok(self.read(path, &self.resolve(path)?)?.0)
    }

    /// A file's text, without a byte order mark and with `\n` ending its lines.
    pub fn text(&self, path: &Path) -> Result<String, Diagnostic> {
        decode(path, self.bytes(path)?)
    }

    /// The names in a folder, sorted; none if there is no such folder.
    pub fn list(&self, folder: &Path) -> Vec<OsString> {
        self.watch(folder);
        let mut names = names_in(folder);
        names.sort();
        names
    }

    /// The bytes of the file that `path` leads to, which is `real`, and its stamp.
    fn read(&self, path: &Path, real: &Path) -> Result<(Vec<u8>, Option<Stamp>), Diagnostic> {
        let refuse = |why: &str| Diagnostic::error(format!("`{}` {why}", shown(&normalise(path))));
        let metadata = fs::metadata(real).map_err(|error| unreadable(path, &error))?;
        if !metadata.is_file() {
            return Err(refuse(if metadata.is_dir() { "is a folder, not a file" } else { "is not a plain file" }));
        }
        if metadata.len() > FILE_BYTES as u64 {
            return Err(refuse(&format!("is larger than the limit of {} MiB", FILE_BYTES >> 20)).hint("split it"));
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        let read = File::open(real).and_then(|file| file.take(FILE_BYTES as u64).read_to_end(&mut bytes));
        read.map(|_| (bytes, Stamp::of(&metadata, self.started))).map_err(|error| unreadable(path, &error))
    }
}

fn names_in(folder: &Path) -> Vec<OsString> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name()).collect()
}

fn unreadable(path: &Path, error: &std::io::Error) -> Diagnostic {
    let path = normalise(path);
    if error.kind() != ErrorKind::NotFound {
        return Diagnostic::error(format!("cannot read `{}`: {error}", shown(&path)));
    }
    let siblings = path.parent().map(names_in).unwrap_or_default();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let hint = match nearest(&name, siblings.iter().filter_map(|sibling| sibling.to_str())) {
        Some(near) if near == name => "it is a symbolic link that leads nowhere".to_owned(),
        Some(near) => format!("did you mean `{near}`?"),
        None => "create the file, or correct the path".to_owned(),
    };
    Diagnostic::error(format!("there is no file `{}`", shown(&path))).hint(hint)
}

/// A path with its accents composed, as most people type them, and decomposed, as macOS may save them.
pub(crate) fn spellings(path: &str) -> impl Iterator<Item = String> {
    (!path.is_ascii()).then(|| [path.nfc().collect(), path.nfd().collect()]).into_iter().flatten()
}

/// Removes `.` and `..` from a path without consulting the disk.
pub fn normalise(path: &Path) -> PathBuf {
    let mut clean = PathBuf::with_capacity(path.as_os_str().len());
    for part in path.components() {
        match (part, clean.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(clean.pop()),
            _ => clean.push(part),
        }
    }
    clean
}

/// Decodes UTF-8, or UTF-16 with a byte order mark. Any other encoding would be a guess, so it is an error.
pub fn decode(path: &Path, bytes: Vec<u8>) -> Result<String, Diagnostic> {
    let refuse = |good: &str, what: String| {
        let good = unix_lines(good.trim_start_matches('\u{feff}').to_owned());
        let location = Location::new(&normalise(path), &good, good.len());
        Diagnostic::error(format!("the file is not valid UTF-8: {what}")).at(location).hint("save it as UTF-8")
    };
    let text = match *bytes {
        [first @ 0xff, 0xfe, ref rest @ ..] | [first @ 0xfe, 0xff, ref rest @ ..] => {
            let unit = if first == 0xff { u16::from_le_bytes } else { u16::from_be_bytes };
            let (pairs, odd) = rest.as_chunks();
            let mut text = String::with_capacity(pairs.len());
            for c in char::decode_utf16(pairs.iter().copied().map(unit).chain(odd.first().map(|_| 0xdc00))) {
                text.push(c.map_err(|_| refuse(&text, "it starts as UTF-16, but is damaged here".to_owned()))?);
            }
            text
        }
        _ => String::from_utf8(bytes).map_err(|error| {
            let (good, bad) = error.as_bytes().split_at(error.utf8_error().valid_up_to());
            refuse(&String::from_utf8_lossy(good), format!("it has the byte 0x{:02X} here", bad[0]))
        })?,
    };
    if let Some(at) = text.find('\0') {
        return Err(refuse(&text[..at], "it has a zero byte here, as binary, UTF-16 and UTF-32 files do".to_owned()));
    }
    Ok(unix_lines(if text.starts_with('\u{feff}') { text.trim_start_matches('\u{feff}').to_owned() } else { text }))
}

/// The table that `text` holds, or where it stops being TOML.
pub fn parse_toml<'t>(path: &Path, text: &'t str) -> Result<Spanned<DeTable<'t>>, Diagnostic> {
    DeTable::parse(text).map_err(|error| {
        let location = Location::new(path, text, error.span().map_or(0, |span| span.start));
        Diagnostic::error(format!("this is not valid TOML: {}", error.message().trim_end())).at(location)
    })
}
