//! Writes a site to its folder without harming anything else there, wherever the build is stopped.
//!
//! A manifest says which files are ours. Changed files are first written to a staging folder, so that a full disk
//! leaves the last site whole. The manifest then claims them, each is renamed into place, and stale files are removed.
//! A lock makes a second build wait for the first.

mod manifest;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use self::manifest::Manifest;
use crate::diagnostic::{Diagnostic, Location, cannot_write, shown};
use crate::parallel;
use crate::site::{Content, Site};

/// The folder inside the output that holds the manifest, the lock and staged files.
const PRIVATE: &str = ".warpbook";
/// How many staged files share a folder. Only one thread at a time can add to a folder, and a large one is slow to search.
const BATCH: usize = 48;

/// Whether we have built into a folder.
pub(crate) fn is_ours(folder: &Path) -> bool {
    folder.join(PRIVATE).join("manifest").is_file()
}

/// Refuses a folder that we never built into and that holds visible files, other than a host's `CNAME`.
pub fn check_folder(site: &Site) -> Result<(), Diagnostic> {
    let folder = &site.folder;
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        entries => entries.map_err(failed("use", folder))?,
    };
    let names = entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
    let foreign = names.filter(|name| !name.starts_with('.') && name != "CNAME").min();
    let Some(name) = foreign.filter(|_| !is_ours(folder)) else { return Ok(()) };
    let is_mdbook = folder.join("print.html").exists() || folder.join("toc.html").exists();
    let remedy = if site.is_among_sources {
        "the book's sources are there, so"
    } else if is_mdbook {
        "it looks like mdBook's old output; if so, delete it, or"
    } else {
        "empty it if it is old output, such as mdBook's, or"
    };
    Err(Diagnostic::error(format!(
        "the output folder `{}` holds files that warpbook did not write, such as `{name}`",
        shown(folder)
    ))
    .hint(format!("{remedy} choose another folder with -d or `build-dir`")))
}

/// Makes the site's folder hold the site.
pub fn write(site: &Site) -> Result<(), Diagnostic> {
    let folder = &site.folder;
    check_folder(site)?;
    let private = folder.join(PRIVATE);
    if private.is_symlink() || private.join("lock").is_symlink() {
        return Err(in_the_way(&private));
    }
    fs::create_dir_all(&private).map_err(failed("create", &private))?;
    let lock = File::options().create(true).append(true).open(private.join("lock")).map_err(failed("lock", folder))?;
    match lock.lock() {
        Err(error) if error.kind() != ErrorKind::Unsupported => return Err(failed("lock", folder)(error)),
        _ => {}
    }
    let (record, staging) = (private.join("manifest"), private.join("staging"));
    let old = Manifest::read(&record).map_err(failed("read", &record))?;
    // What is here was left by a build that was killed.
    let _ = fs::remove_dir_all(&staging);
    fs::create_dir(&staging).map_err(failed("create", &staging))?;
    let outcome = Writer { folder, record, staging: &staging, old }.write(site);
    let _ = fs::remove_dir_all(&staging);
    outcome
}

fn failed(action: &str, path: &Path) -> impl FnOnce(io::Error) -> Diagnostic {
    move |error| Diagnostic::error(format!("cannot {action} `{}`: {error}", shown(path)))
}

fn in_the_way(path: &Path) -> Diagnostic {
    Diagnostic::error("warpbook did not write this, and will not replace it or write through it")
        .at(Location::file(path))
        .hint("move it out of the output folder; to publish a file of your own, put it in the book's source folder")
}

pub fn hash_file(path: &Path) -> io::Result<u64> {
    let (mut file, mut hasher, mut buffer) = (File::open(path)?, Xxh3::new(), [0; 32 << 10]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hasher.digest()),
            length => hasher.update(&buffer[..length]),
        }
    }
}

/// A file of the new site.
struct Planned<'a> {
    path: &'a str,
    hash: u64,
    /// Where it waits, unless the right content is in place already.
    staged: Option<PathBuf>,
}

struct Writer<'a> {
    folder: &'a Path,
    record: PathBuf,
    staging: &'a Path,
    old: Manifest,
}

impl Writer<'_> {
    fn write(mut self, site: &Site) -> Result<(), Diagnostic> {
        let stale: Vec<String> = self.old.0.keys().filter(|path| !site.files.contains_key(*path)).cloned().collect();
        let folders: BTreeSet<&str> = site.files.keys().flat_map(|path| parents(path)).collect();
        folders.iter().try_for_each(|folder| self.check_parent(folder, site))?;
        let files: Vec<_> = site.files.iter().collect();
        for batch in (0..files.len()).step_by(BATCH).map(|index| self.batch(index)) {
            fs::create_dir(&batch).map_err(failed("create", &batch))?;
        }
        let plan = parallel::map(&files, |index, (path, content)| self.stage(index, path, content));
        let plan: Vec<Planned> = plan.into_iter().filter_map(Result::transpose).collect::<Result<_, _>>()?;

        let mut new = Manifest::default();
        plan.iter().for_each(|file| new.add(file.path, file.hash));
        if new == self.old && plan.iter().all(|file| file.staged.is_none()) {
            return Ok(());
        }
        plan.iter().for_each(|file| self.old.add(file.path, file.hash));
        self.save(&self.old)?;

        // Where letter case is ignored, a stale name may be a new file's own.
        let new_names: BTreeSet<String> = site.files.keys().map(|path| path.to_lowercase()).collect();
        let is_blocking = |path: &&String| {
            let is_parent_a_file = parents(path).any(|parent| site.files.contains_key(parent));
            folders.contains(path.as_str()) || is_parent_a_file || new_names.contains(&path.to_lowercase())
        };
        stale.iter().filter(is_blocking).try_for_each(|path| self.remove(path))?;
        for folder in folders.iter().map(|folder| self.folder.join(folder)) {
            fs::create_dir_all(&folder).map_err(failed("create", &folder))?;
        }
        // Pages come last, so that what they need is there before them.
        let (pages, others): (Vec<_>, Vec<_>) = plan.iter().partition(|file| file.path.ends_with(".html"));
        for (staged, file) in others.iter().chain(&pages).filter_map(|file| Some((file.staged.as_ref()?, file))) {
            let target = self.folder.join(file.path);
            fs::rename(staged, &target).map_err(cannot_write(&target))?;
        }
        stale.iter().try_for_each(|path| self.remove(path))?;
        if new == self.old { Ok(()) } else { self.save(&new) }
    }

    /// The folder in which the site's file number `index` is staged.
    fn batch(&self, index: usize) -> PathBuf {
        self.staging.join((index / BATCH).to_string())
    }

    fn save(&self, manifest: &Manifest) -> Result<(), Diagnostic> {
        manifest.write(&self.record, &self.staging.join("manifest")).map_err(cannot_write(&self.record))
    }

    /// Refuses to write into a folder of the site where there is a link, or a file that is not ours.
    fn check_parent(&self, path: &str, site: &Site) -> Result<(), Diagnostic> {
        if site.files.contains_key(path) {
            let clash = Diagnostic::error(format!("the site needs `{path}` both as a file and as a folder"));
            return Err(clash.hint("rename the file"));
        }
        let target = self.folder.join(path);
        match target.symlink_metadata() {
            Ok(found) if !found.is_dir() && !self.is_untouched(path) => Err(in_the_way(&target)),
            _ => Ok(()),
        }
    }

    /// Whether `path` is a plain file that still holds what we wrote, and lies behind no link.
    fn is_untouched(&self, path: &str) -> bool {
        let is_ours = |hashes: &BTreeSet<u64>| {
            let target = self.folder.join(path);
            let is_plain = target.symlink_metadata().is_ok_and(|found| found.is_file());
            is_plain
                && !parents(path).any(|parent| self.folder.join(parent).is_symlink())
                && hash_file(&target).is_ok_and(|hash| hashes.contains(&hash))
        };
        self.old.0.get(path).is_some_and(is_ours)
    }

    /// Readies one file. Gives nothing if someone else's file already does its job.
    fn stage<'a>(&self, index: usize, path: &'a str, content: &Content) -> Result<Option<Planned<'a>>, Diagnostic> {
        if !manifest::is_inside(path) {
            return Err(Diagnostic::error(format!("`{path}` cannot be a file of the site")).hint("rename it"));
        }
        let hash = match content {
            Content::Bytes(bytes) => xxh3_64(bytes),
            Content::Copy(source) => hash_file(source).map_err(failed("read", source))?,
        };
        let target = self.folder.join(path);
        if let Ok(found) = target.symlink_metadata() {
            let is_same = found.is_file() && hash_file(&target).is_ok_and(|old| old == hash);
            let is_ours = if found.is_dir() {
                self.holds_only_ours(path)
            } else {
                found.is_file() && self.old.0.contains_key(path)
            };
            let is_same_host = || {
                path == "CNAME"
                    && content.read().is_ok_and(|ours| {
                        fs::read(&target).is_ok_and(|theirs| theirs.trim_ascii() == ours.trim_ascii())
                    })
            };
            match (is_ours, is_same) {
                (true, true) => return Ok(Some(Planned { path, hash, staged: None })),
                (true, false) => {}
                (false, _) if found.is_file() && self.was_ours_in_another_case(path) => {}
                (false, _) if is_same || path == ".nojekyll" || is_same_host() => return Ok(None),
                (false, _) => return Err(in_the_way(&target)),
            }
        }
        let staged = self.batch(index).join(index.to_string());
        let written = match content {
            Content::Bytes(bytes) => fs::write(&staged, &**bytes),
            Content::Copy(source) => {
                File::open(source).and_then(|mut from| io::copy(&mut from, &mut File::create(&staged)?)).map(drop)
            }
        };
        written.map_err(|error| cannot_write(&target)(error).hint("the site that was there is unchanged"))?;
        Ok(Some(Planned { path, hash, staged: Some(staged) }))
    }

    /// Whether the file at `path` is one that we wrote under a name that differs only in letter case.
    fn was_ours_in_another_case(&self, path: &str) -> bool {
        let (lower, hash) = (path.to_lowercase(), hash_file(&self.folder.join(path)));
        hash.is_ok_and(|hash| {
            self.old.0.iter().any(|(old, hashes)| hashes.contains(&hash) && old.to_lowercase() == lower)
        })
    }

    /// Whether a folder has files, and all are ours.
    fn holds_only_ours(&self, folder: &str) -> bool {
        let Ok(entries) = fs::read_dir(self.folder.join(folder)) else { return false };
        let is_ours = |entry: fs::DirEntry| {
            let path = format!("{folder}/{}", entry.file_name().to_string_lossy());
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                self.holds_only_ours(&path)
            } else {
                self.is_untouched(&path)
            }
        };
        entries.flatten().map(is_ours).reduce(|all, one| all && one).unwrap_or(false)
    }

    /// Removes a stale file, unless someone has made it their own, and then the folders that this empties.
    fn remove(&self, path: &str) -> Result<(), Diagnostic> {
        let target = self.folder.join(path);
        if self.is_untouched(path) {
            fs::remove_file(&target).map_err(failed("remove", &target))?;
        }
        if !parents(path).any(|parent| self.folder.join(parent).is_symlink()) {
            // Only an empty folder can be removed in this way.
            let _ = parents(path).rev().try_for_each(|parent| fs::remove_dir(self.folder.join(parent)));
        }
        Ok(())
    }
}

/// The folders of a site path, outermost first.
fn parents(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}
