//! The files of a built site, in memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fs, io};

/// What an output file holds.
#[derive(Clone, PartialEq)]
pub enum Content {
    /// One edition of a site shares these with the next.
    Bytes(Arc<Cow<'static, [u8]>>),
    /// The same as this source file, which is not held in memory.
    Copy(PathBuf),
}

impl Content {
    /// The file's bytes.
    pub fn read(&self) -> io::Result<Cow<'_, [u8]>> {
        match self {
            Self::Bytes(bytes) => Ok(Cow::Borrowed(bytes)),
            Self::Copy(path) => fs::read(path).map(Cow::Owned),
        }
    }
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        text.into_bytes().into()
    }
}

impl From<Vec<u8>> for Content {
    fn from(mut bytes: Vec<u8>) -> Self {
        bytes.shrink_to_fit();
        Self::Bytes(Arc::new(Cow::Owned(bytes)))
    }
}

impl From<&'static [u8]> for Content {
    fn from(bytes: &'static [u8]) -> Self {
        Self::Bytes(Arc::new(Cow::Borrowed(bytes)))
    }
}

/// A built site.
#[derive(Default)]
pub struct Site {
    /// Each file, by its site path.
    pub files: BTreeMap<String, Content>,
    /// The folder that the site is meant for; absolute.
    pub folder: PathBuf,
    /// That folder lies among the book's sources, or holds some of them.
    pub is_among_sources: bool,
    /// How many chapters it has.
    pub pages: usize,
    /// How many numbered figures they hold.
    pub figures: usize,
}

impl Site {
    /// Adds a file, or replaces it.
    pub fn add(&mut self, path: impl Into<String>, content: impl Into<Content>) {
        self.files.insert(path.into(), content.into());
    }
}
