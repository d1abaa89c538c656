//! Remembers what a chapter was made from, so that `serve` can tell whether to parse it again.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use xxhash_rust::xxh3::xxh3_64;

use super::{LoadedTable, Sources, Stamp, decode};
use crate::diagnostic::Diagnostic;
use crate::table::{Dataset, read_csv};

/// The files that one chapter was made from.
#[derive(Default)]
pub struct Inputs(Vec<Input>);

struct Input {
    path: PathBuf,
    /// Of its content; none if it could not be read.
    hash: Option<u64>,
    /// The path is in canonical form.
    is_direct: bool,
    /// A stamp that the file had while it held that content.
    stamp: OnceLock<Stamp>,
}

impl Inputs {
    /// Reads a file, and remembers what it held.
    pub fn text(&mut self, sources: &Sources, path: &Path) -> Result<String, Diagnostic> {
        sources.note_input(path);
        let real = sources.resolve(path);
        let is_direct = real.as_ref().is_ok_and(|real| real.as_os_str() == path.as_os_str());
        let found = real.and_then(|real| sources.read(path, &real));
        let hash = found.as_ref().ok().map(|(bytes, _)| xxh3_64(bytes));
        let stamp = found.as_ref().ok().and_then(|(_, stamp)| *stamp).map(OnceLock::from).unwrap_or_default();
        self.0.push(Input { path: path.to_owned(), hash, is_direct, stamp });
        decode(path, found?.0)
    }

    /// Reads a CSV file, unless another chapter has, and remembers what it held.
    pub fn table(&mut self, sources: &Sources, path: &Path) -> LoadedTable {
        sources.note_input(path);
        let (hash, table) = sources.tables.get(path, || {
            let bytes = sources.bytes(path);
            let hash = bytes.as_deref().ok().map(xxh3_64);
            let table = bytes.and_then(|bytes| read_csv(path, &decode(path, bytes)?));
            (hash, table.map(|(table, warnings)| (Arc::new(Dataset::new(table)), warnings)))
        });
        self.0.push(Input { path: path.to_owned(), hash, is_direct: false, stamp: OnceLock::new() });
        table
    }

    /// Whether every file still holds the same.
    pub fn are_unchanged(&self, sources: &Sources) -> bool {
        self.0.iter().all(|input| input.is_unchanged(sources))
    }
}

impl Input {
    fn is_unchanged(&self, sources: &Sources) -> bool {
        let path = &self.path;
        sources.note_input(path);
        // Resolving a path costs more than reading the file, and these bytes are only compared.
        if self.is_direct {
            sources.watch_normalised(path);
            let has = |stamp| fs::metadata(path).is_ok_and(|found| Stamp::of(&found, sources.started) == Some(stamp));
            if self.stamp.get().copied().is_some_and(has) {
                return true;
            }
        }
        let found = sources.hashes.get(path, || {
            let real = if self.is_direct { path.clone() } else { sources.resolve(path).ok()? };
            sources.read(path, &real).ok().map(|(bytes, stamp)| (xxh3_64(&bytes), stamp))
        });
        let is_same = found.map(|(hash, _)| hash) == self.hash;
        if let Some((_, Some(stamp))) = found.filter(|_| is_same) {
            // The file may have been too new for a stamp when it was parsed.
            self.stamp.get_or_init(|| stamp);
        }
        is_same
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::*;

    #[test]
    fn a_change_is_seen_even_if_it_keeps_the_length_and_the_time() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let (path, time) = (root.join("a.md"), SystemTime::now());
        let save = |text: &str| {
            fs::write(root.join("new"), text).unwrap();
            fs::File::open(root.join("new")).unwrap().set_modified(time).unwrap();
            fs::rename(root.join("new"), &path).unwrap();
        };
        let after = |seconds| Sources { started: time + Duration::from_secs(seconds), ..Sources::new(&root, false) };
        let mut inputs = Inputs::default();
        save("one");
        inputs.text(&after(1), &path).unwrap();
        assert!(inputs.are_unchanged(&after(1)) && inputs.0[0].stamp.get().is_none());
        assert!(inputs.are_unchanged(&after(9000)) && inputs.0[0].stamp.get().is_some());

        let sources = after(9000);
        assert!(inputs.are_unchanged(&sources) && sources.has_read(&path));
        assert!(sources.hashes.0.lock().unwrap().is_empty(), "a file with the same stamp was read");
        for (text, is_same) in [("two", false), ("one", true)] {
            save(text);
            assert_eq!(inputs.are_unchanged(&after(9000)), is_same);
        }
    }
}
