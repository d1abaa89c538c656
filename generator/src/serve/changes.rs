//! Tells whether a build changed what a reader would get, so that a save that changes nothing reloads nothing.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use warpbook_site::output::hash_file;
use warpbook_site::site::{Content, Site};

/// A larger file is compared by its length and time alone.
const HASHED_BYTES: u64 = 32 << 20;
/// Some file systems keep times no finer than this.
const TICK: Duration = Duration::from_secs(2);

/// What a copied file held when it was last looked at.
#[derive(Clone, Copy)]
struct Stamp {
    length: u64,
    modified: SystemTime,
    hash: Option<u64>,
    /// It was so new that it might change again and keep its time.
    is_recent: bool,
}

impl Stamp {
    fn of(path: &Path, earlier: Option<Self>) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        let (length, modified) = (metadata.len(), metadata.modified().ok()?);
        let kept = earlier.filter(|old| !old.is_recent && (old.length, old.modified) == (length, modified));
        kept.or_else(|| {
            let is_recent = modified.elapsed().is_ok_and(|age| age < TICK);
            let hash = if length <= HASHED_BYTES { hash_file(path).ok() } else { None };
            Some(Self { length, modified, hash, is_recent })
        })
    }

    fn is_like(&self, other: &Self) -> bool {
        self.length == other.length
            && self.hash == other.hash
            && (self.hash.is_some() || self.modified == other.modified)
    }
}

/// The stamp of each file that the last site copied.
#[derive(Default)]
pub(super) struct Changes(HashMap<PathBuf, Stamp>);

impl Changes {
    /// Whether `site` differs from `last`, which was the site of the previous call.
    pub fn differs(&mut self, last: Option<&Site>, site: &Site) -> bool {
        let stamp = |content: &Content| match content {
            Content::Copy(path) => Some((path.clone(), Stamp::of(path, self.0.get(path).copied())?)),
            Content::Bytes(_) => None,
        };
        let stamps = site.files.values().filter_map(stamp).collect();
        let earlier = std::mem::replace(&mut self.0, stamps);
        let is_same = |pair: (&Content, &Content)| match pair {
            (Content::Bytes(old), Content::Bytes(new)) => old == new,
            (Content::Copy(old), Content::Copy(new)) => {
                earlier.get(old).zip(self.0.get(new)).is_some_and(|(old, new)| old.is_like(new))
            }
            _ => false,
        };
        last.is_none_or(|last| {
            !last.files.keys().eq(site.files.keys()) || !last.files.values().zip(site.files.values()).all(is_same)
        })
    }
}
