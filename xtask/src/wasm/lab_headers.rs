//! Moves the C++ library's headers from the data of the lab's core to the part that reads them, without their comments.
//!
//! Each keeps its address and its length. The core alone has zeros there, but nothing in it reads them: a call that
//! wants a header has been through the C++ front end already, and so has had its part added.

use std::fs;

use walrus::Module;

use super::split::{segments, take_data};
use crate::{Result, root};

const LIBRARY: &str = "widgets/cpp/src/library";

/// The part that gets them.
pub const PART: &str = "cu";

/// Gives each header's address, and what is to stand there.
pub fn take_from(core: &mut Module) -> Result<Vec<(usize, Vec<u8>)>> {
    let mut paths: Vec<_> = fs::read_dir(root().join(LIBRARY))?.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "h"));
    paths.sort();
    let take = |path: &std::path::PathBuf| -> Result<_> {
        let text = fs::read_to_string(path)?;
        let missing = || format!("{} is not in the lab: list it in mod.rs beside it, or remove it", path.display());
        let address = find(core, text.as_bytes()).ok_or_else(missing)?;
        take_data(core, address..address + text.len())?;
        Ok((address, bare(&text)))
    };
    paths.iter().map(take).collect()
}

/// The address of some bytes in a module's data.
fn find(module: &Module, bytes: &[u8]) -> Option<usize> {
    segments(module).find_map(|(start, data)| Some(start + data.value.windows(bytes.len()).position(|it| it == bytes)?))
}

/// A header with the same tokens on the same lines, and of the same length, that compresses better.
fn bare(text: &str) -> Vec<u8> {
    let (mut bare, mut is_continued) = (Vec::new(), false);
    for line in text.split('\n') {
        let kept = match line.trim_start() {
            _ if is_continued => line,
            comment if comment.starts_with("//") => "",
            code => code,
        };
        bare.extend(kept.bytes().chain([b'\n']));
        is_continued = kept.trim_end().ends_with('\\');
    }
    bare.resize(text.len(), b'\n');
    bare
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_bare_header_keeps_its_code_its_lines_and_its_length() {
        let text = "// Why.\n#define A a\\\n  b\n  f(\"// x\");";
        let bare = String::from_utf8(super::bare(text)).unwrap();
        assert_eq!((bare.trim_end(), bare.len()), ("\n#define A a\\\n  b\nf(\"// x\");", text.len()));
    }
}
