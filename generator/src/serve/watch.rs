//! Waits for a change to anything that a build read.
//!
//! It watches folders and not files, because an editor that saves by renaming replaces the file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{Config, ErrorKind, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use warpbook_site::diagnostic::{Diagnostic, shown};

/// One save makes several events. It is over when none has come for this long.
const QUIET: Duration = Duration::from_millis(8);
/// A file that changes without pause cannot hold a build back for longer than this.
const PATIENCE: Duration = Duration::from_millis(300);

pub(super) struct Watch {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    /// The book's folder. The folder above it is watched too, as only that tells of its going and its return.
    root: PathBuf,
    read: BTreeSet<PathBuf>,
    folders: BTreeSet<PathBuf>,
}

impl Watch {
    pub fn new(root: &Path) -> Result<Self, Diagnostic> {
        let (sender, events) = channel();
        // The default also reports reads, by which a build would start the next.
        let watcher = RecommendedWatcher::new(sender, Config::default().with_event_kinds(EventKindMask::CORE))
            .map_err(|error| Diagnostic::error(format!("cannot watch for changes: {error}")))?;
        Ok(Self { watcher, events, root: root.to_owned(), read: BTreeSet::new(), folders: BTreeSet::new() })
    }

    /// Watches the paths in `read` from now on, and says whether any lies in a folder that was not watched before.
    pub fn follow(&mut self, read: BTreeSet<PathBuf>) -> Result<bool, Diagnostic> {
        let parents: BTreeSet<&Path> = read.iter().chain([&self.root]).filter_map(|path| path.parent()).collect();
        let holders = parents.into_iter().filter_map(|parent| parent.ancestors().find(|folder| folder.is_dir()));
        let listed = read.iter().map(PathBuf::as_path).filter(|path| path.is_dir());
        let mut grew = false;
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
                Err(error) => grew |= matches!(error.kind, ErrorKind::PathNotFound) || !folder.is_dir(),
            }
        }
        self.read = read;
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
        for folder in self.folders.extract_if(path.to_owned().., |folder| folder.starts_with(path)) {
            self.watcher.unwatch(&folder).ok();
        }
        let holds_source = self.read.range(path.to_owned()..).next().is_some_and(|read| read.starts_with(path));
        holds_source || (path.parent().is_some_and(|folder| self.read.contains(folder)) && !is_scratch(path))
    }
}

/// Whether the name is one that editors give to their own files.
fn is_scratch(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['.', '#']) || name.ends_with('~')
}
