//! The record of which files in an output folder are ours.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path};

const HEADER: &str = "warpbook output 1\n";

/// For each site path, the hashes of what we may have left there: one, or several while a build is under way.
#[derive(Default, PartialEq)]
pub(super) struct Manifest(pub BTreeMap<String, BTreeSet<u64>>);

impl Manifest {
    /// Reads the record at `path`. There may be none yet.
    pub fn read(path: &Path) -> io::Result<Self> {
        let text = match fs::read_to_string(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            text => text?,
        };
        let unknown = || io::Error::other("it is damaged, or from a later version; empty the output folder");
        let mut manifest = Self::default();
        for line in text.strip_prefix(HEADER).ok_or_else(unknown)?.split_terminator('\n') {
            let (hash, path) = line.split_once(' ').filter(|(_, path)| is_inside(path)).ok_or_else(unknown)?;
            manifest.add(path, u64::from_str_radix(hash, 16).map_err(|_| unknown())?);
        }
        Ok(manifest)
    }

    pub fn add(&mut self, path: &str, hash: u64) {
        self.0.entry(path.to_owned()).or_default().insert(hash);
    }

    /// Replaces the record at `path` in one step, by way of `scratch`.
    pub fn write(&self, path: &Path, scratch: &Path) -> io::Result<()> {
        let lines =
            self.0.iter().flat_map(|(path, hashes)| hashes.iter().map(move |hash| format!("{hash:016x} {path}\n")));
        fs::write(scratch, lines.fold(HEADER.to_owned(), |text, line| text + &line))?;
        fs::rename(scratch, path)
    }
}

/// Whether a site path stays inside the output folder, and out of what git and we keep there.
pub(super) fn is_inside(path: &str) -> bool {
    let is_plain = |part| matches!(part, Component::Normal(name) if name != ".git" && name != super::PRIVATE);
    !path.is_empty() && !path.contains('\n') && Path::new(path).components().all(is_plain)
}
