//! A set of paths that is quick to fill, as a build notes every file that it reads.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;

/// Paths in the form that `normalise` gives. They are compared as bytes, which is far quicker than by their components.
#[derive(Default)]
pub struct PathSet(BTreeSet<OsString>);

impl PathSet {
    pub fn insert(&mut self, path: &Path) {
        self.0.insert(path.into());
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.0.contains(path.as_os_str())
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    pub fn iter(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(Path::new)
    }

    /// Those that lie in `folder`, at any depth.
    pub fn inside(&self, folder: &Path) -> impl Iterator<Item = &Path> {
        let start = folder.join("").into_os_string();
        let after = self.0.range(start.clone()..);
        after.take_while(move |path| path.as_encoded_bytes().starts_with(start.as_encoded_bytes())).map(Path::new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sources::normalise;

    #[test]
    fn a_folder_does_not_hold_paths_that_only_start_with_its_name() {
        let (mut set, path) = (PathSet::default(), |text| normalise(Path::new(text)));
        for text in ["/a", "/a-b/c", "/a.md", "/a/b/c", "/a/d", "/ab/c"] {
            set.insert(&path(text));
        }
        assert_eq!(set.inside(&path("/a")).collect::<Vec<_>>(), [path("/a/b/c"), path("/a/d")]);
        assert_eq!(set.inside(&path("/")).count(), 6);
    }
}
