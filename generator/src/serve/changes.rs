//! Tells whether a build changed what a reader would get, so that a save that changes nothing reloads nothing.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use warpbook_site::output::hash_file;
use warpbook_site::site::{Content, Site};
use warpbook_site::sources::Stamp;

/// A larger file is compared by its length and time alone.
const HASHED_BYTES: u64 = 32 << 20;

/// What a copied file held when it was last looked at.
#[derive(Clone, Copy)]
struct Seen {
    length: u64,
    modified: SystemTime,
    hash: Option<u64>,
    stamp: Option<Stamp>,
}

impl Seen {
    fn of(path: &Path, earlier: Option<Self>) -> Option<Self> {
        let (now, metadata) = (SystemTime::now(), path.metadata().ok()?);
        let (length, modified) = (metadata.len(), metadata.modified().ok()?);
        let stamp = Stamp::of(&metadata, now);
        let kept = earlier.filter(|old| stamp.is_some() && old.stamp == stamp);
        kept.or_else(|| {
            let hash = if length <= HASHED_BYTES { hash_file(path).ok() } else { None };
            Some(Self { length, modified, hash, stamp })
        })
    }

    fn is_like(&self, other: &Self) -> bool {
        self.length == other.length
            && self.hash == other.hash
            && (self.hash.is_some() || self.modified == other.modified)
    }
}

/// What each file held that the last site copied.
#[derive(Default)]
pub(super) struct Changes(HashMap<PathBuf, Seen>);

impl Changes {
    /// Whether `site` differs from `last`, which was the site of the previous call.
    pub fn differs(&mut self, last: Option<&Site>, site: &Site) -> bool {
        let look = |content: &Content| match content {
            Content::Copy(path) => Some((path.clone(), Seen::of(path, self.0.get(path).copied())?)),
            Content::Bytes(_) => None,
        };
        let seen = site.files.values().filter_map(look).collect();
        let earlier = std::mem::replace(&mut self.0, seen);
        let is_same = |pair: (&Content, &Content)| match pair {
            (Content::Bytes(old), Content::Bytes(new)) => Arc::ptr_eq(old, new) || old == new,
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
