//! Waits for a change to anything that a build read.
//!
//! It watches folders and not files, because an editor that saves by renaming replaces the file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{Config, ErrorKind, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use warpbook_site::diagnostic::{Diagnostic, shown};
use warpbook_site::sources::PathSet;

/// One save makes several events. It is over when none has come for this long.
const QUIET: Duration = Duration::from_millis(8);
/// A file that changes without pause cannot hold a build back for longer than this.
const PATIENCE: Duration = Duration::from_millis(300);

pub(super) struct Watch {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    /// The book's folder. The folder above it is watched too, as only that tells of its going and its return.
    root: PathBuf,
    read: PathSet,
    folders: BTreeSet<PathBuf>,
    /// Every folder that `read` needs is watched, and none has come or gone since.
    is_settled: bool,
}

impl Watch {
    pub fn new(root: &Path) -> Result<Self, Diagnostic> {
        let (sender, events) = channel();
        // The default also reports reads, by which a build would start the next.
        let watcher = RecommendedWatcher::new(sender, Config::default().with_event_kinds(EventKindMask::CORE))
            .map_err(|error| Diagnostic::error(format!("cannot watch for changes: {error}")))?;
        let (read, folders) = Default::default();
        Ok(Self { watcher, events, root: root.to_owned(), read, folders, is_settled: false })
    }

    /// Watches the paths in `read` from now on, and says whether any lies in a folder that was not watched before.
    pub fn follow(&mut self, read: PathSet) -> Result<bool, Diagnostic> {
        if self.is_settled && read.is_same_as(&self.read) {
            return Ok(false);
        }
        let parents: BTreeSet<&Path> = read.iter().chain([&*self.root]).filter_map(Path::parent).collect();
        let holders = parents.into_iter().filter_map(|parent| parent.ancestors().find(|folder| folder.is_dir()));
        let listed = read.iter().filter(|path| path.is_dir());
        let (mut grew, mut is_complete) = (false, true);
        for folder in holders.chain(listed) {
            if self.folders.contains(folder) {
                continue;
            }
            match self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                Ok(()) => grew |= self.folders.insert(folder.to_owned()),
                Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => {
                    return Err(Diagnostic::error(format!("cannot watch `{}`: {error}", shown(folder)))
                        .hint("raise the system's limit (on Linux, fs.inotify.max_user_watches)"));
                }
                // If the folder has just gone, the next attempt watches the one above it.
                // If it may not be read, the build reports that.
                Err(error) => {
                    grew |= matches!(error.kind, ErrorKind::PathNotFound) || !folder.is_dir();
                    is_complete = false;
                }
            }
        }
        (self.read, self.is_settled) = (read, is_complete && !grew);
        Ok(grew)
    }

    /// Waits up to `limit` for a change that matters, then for the end of that save. Says whether one came.
    pub fn wait(&mut self, limit: Duration) -> bool {
        if !self.next_change(limit) {
            return false;
        }
        let started = Instant::now();
        while started.elapsed() < PATIENCE && self.next_change(QUIET) {}
        true
    }

    fn next_change(&mut self, limit: Duration) -> bool {
        let started = Instant::now();
        while let Ok(event) = self.events.recv_timeout(limit.saturating_sub(started.elapsed())) {
            let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
                // Events were lost, so any folder may have been replaced.
                self.folders.clear();
                self.is_settled = false;
                return true;
            };
            if event.paths.iter().filter(|path| self.note(path)).count() > 0 {
                return true;
            }
        }
        false
    }

    /// Takes note of a change to `path`, and says whether the site may depend on it.
    fn note(&mut self, path: &Path) -> bool {
        // A folder that was replaced must be watched anew, and so must those inside it.
        while let Some(folder) = self.folders.range(path.to_owned()..).next().filter(|it| it.starts_with(path)).cloned()
        {
            self.folders.remove(&folder);
            self.watcher.unwatch(&folder).ok();
            self.is_settled = false;
        }
        let holds_source = self.read.contains(path) || self.read.inside(path).next().is_some();
        self.is_settled &= !(holds_source && path.is_dir());
        holds_source || (path.parent().is_some_and(|folder| self.read.contains(folder)) && !is_scratch(path))
    }
}

/// Whether the name is one that editors give to their own files.
fn is_scratch(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['.', '#']) || name.ends_with('~')
}
