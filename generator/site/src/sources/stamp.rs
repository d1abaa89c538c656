//! Tells that a file has not changed, without reading it.

use std::fs::Metadata;
use std::time::{Duration, SystemTime};

/// Some file systems keep times no finer than this.
const TICK: Duration = Duration::from_secs(2);

/// What the file system says of a file. While that stays the same, so does the file's content.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp {
    length: u64,
    modified: SystemTime,
    inode: Option<Inode>,
}

/// On Unix, these also tell of a change that kept the time of modification, as `cp -p` does.
#[derive(Clone, Copy, PartialEq)]
struct Inode {
    number: u64,
    changed: SystemTime,
}

impl Stamp {
    /// None for a file that is so new at `now` that it might change again and keep its times. Take `now` first, then
    /// `metadata`, and then read the file.
    pub fn of(metadata: &Metadata, now: SystemTime) -> Option<Self> {
        let (modified, inode) = (metadata.modified().ok()?, inode(metadata));
        let latest = inode.map_or(modified, |inode| inode.changed.max(modified));
        (now.duration_since(latest).ok()? > TICK).then_some(Self { length: metadata.len(), modified, inode })
    }
}

#[cfg(unix)]
fn inode(metadata: &Metadata) -> Option<Inode> {
    use std::os::unix::fs::MetadataExt;

    let age = Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?);
    Some(Inode { number: metadata.ino(), changed: SystemTime::UNIX_EPOCH.checked_add(age)? })
}

#[cfg(not(unix))]
fn inode(_: &Metadata) -> Option<Inode> {
    None
}
