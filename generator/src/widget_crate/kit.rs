//! Unpacks the kit for an author's crate. It is on no registry, so warpbook carries its source, and the model's.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry};
use warpbook_site::config::KIT_FOLDER;
use warpbook_site::diagnostic::{Diagnostic, cannot_write};

const IGNORE: &str = "# warpbook unpacks this folder, and replaces whatever is changed in it.\n*\n";

/// A crate that warpbook carries.
///
/// Its own manifest would not do: in a checkout that leans on the workspace, and in a package it asks for a registry.
struct Carried {
    /// Its folder, and its name after `warpbook-`.
    name: &'static str,
    source: &'static Dir<'static>,
    dependencies: &'static str,
}

static CRATES: [Carried; 2] = [
    Carried { name: "model", source: &warpbook_model::SOURCE, dependencies: "libm = \"0.2\"" },
    Carried {
        name: "kit",
        source: &warpbook_kit::SOURCE,
        dependencies: r#"libm = "0.2"
serde = { version = "1", features = ["derive"] }
serde_json = { version = "1", features = ["float_roundtrip"] }
warpbook-model = { path = "../model" }"#,
    },
];

impl Carried {
    fn manifest(&self) -> String {
        let Self { name, dependencies, .. } = self;
        let (version, rust, licence) =
            (env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_RUST_VERSION"), env!("CARGO_PKG_LICENSE"));
        format!(
            r#"[package]
name = "warpbook-{name}"
version = "{version}"
edition = "2024"
rust-version = "{rust}"
license = "{licence}"

[dependencies]
{dependencies}

[lints.rust]
warnings = "allow"
"#
        )
    }
}

/// Makes the kit's folder in `crate_folder` hold this warpbook's kit. A file that is right is not touched, so that
/// Cargo need not compile it again.
pub(super) fn unpack(crate_folder: &Path) -> Result<(), Diagnostic> {
    let folder = crate_folder.join(KIT_FOLDER);
    let mut files = BTreeMap::from([(folder.join(".gitignore"), IGNORE.into())]);
    for carried in &CRATES {
        files.insert(folder.join(carried.name).join("Cargo.toml"), carried.manifest().into());
        gather(carried.source, &folder.join(carried.name).join("src"), &mut files);
    }
    let is_right = |(path, bytes): (&PathBuf, &Vec<u8>)| fs::read(path).is_ok_and(|found| found == *bytes);
    if files.iter().all(is_right) {
        return Ok(());
    }
    // A file of another release could clash with these, as `a.rs` does with `a/mod.rs`.
    if folder.exists() {
        fs::remove_dir_all(&folder).map_err(cannot_write(&folder))?;
    }
    for (path, bytes) in &files {
        let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, bytes));
        written.map_err(cannot_write(path))?;
    }
    Ok(())
}

fn gather(source: &Dir, destination: &Path, files: &mut BTreeMap<PathBuf, Vec<u8>>) {
    for entry in source.entries() {
        match entry {
            DirEntry::Dir(inner) => gather(inner, destination, files),
            DirEntry::File(file) => drop(files.insert(destination.join(file.path()), file.contents().to_vec())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each dependency that is not optional, with its features.
    fn dependencies(manifest: &str, workspace: &toml::Table) -> BTreeMap<String, Vec<String>> {
        let manifest: toml::Table = manifest.parse().unwrap();
        let entry = |(name, own): (&String, &toml::Value)| {
            let features = own.get("features").into_iter().flat_map(|list| list.as_array().unwrap());
            let inherited = own.get("workspace").map(|_| &workspace["workspace"]["dependencies"][name]);
            let entry = inherited.unwrap_or(own);
            let version =
                entry.as_str().or_else(|| entry.get("version").filter(|_| entry.get("path").is_none())?.as_str());
            (format!("{name} {}", version.unwrap_or_default()), features.map(toml::Value::to_string).collect())
        };
        manifest["dependencies"]
            .as_table()
            .unwrap()
            .iter()
            .filter(|(_, own)| own.get("optional").is_none())
            .map(entry)
            .collect()
    }

    #[test]
    fn the_unpacked_manifests_ask_for_what_the_real_ones_do() {
        let read =
            |path: &str| fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)).unwrap();
        let workspace = read("Cargo.toml").parse().unwrap();
        for carried in &CRATES {
            let real = read(&format!("widgets/{}/Cargo.toml", carried.name));
            assert_eq!(dependencies(&carried.manifest(), &workspace), dependencies(&real, &workspace));
        }
    }
}
