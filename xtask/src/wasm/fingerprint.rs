//! A hash of everything that decides what the bundles hold, by which a test tells that they are stale.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::Result;

pub const FILE: &str = "widgets/web/bundles/fingerprint";
/// The crate that the bundles are built from.
const CRATE: &str = "widgets/web";
/// This chore, whose flags and lists shape the bundles.
const CHORE: &str = "xtask/src/wasm";
/// The crates with which the chore writes them.
const TOOLS: [&str; 4] = ["lzma-rust2", "walrus", "wasm-bindgen-cli-support", "zopfli"];

/// An FNV-1a hash of what goes into the bundles of the workspace at `root`, whatever its line endings.
pub fn of(root: &Path) -> Result<String> {
    let inputs = inputs(root)?;
    let bytes = inputs.iter().flat_map(|(name, text)| name.bytes().chain([0]).chain(text.bytes()).chain([0]));
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    Ok(format!("{:016x}\n", bytes.filter(|&byte| byte != b'\r').fold(0xcbf2_9ce4_8422_2325, step)))
}

/// Each input's name and text.
fn inputs(root: &Path) -> Result<BTreeMap<String, String>> {
    let read = |path: &str| -> Result<Table> { Ok(fs::read_to_string(root.join(path))?.parse()?) };
    let (workspace, mut inputs) = (read("Cargo.toml")?, BTreeMap::new());
    let shared = workspace.get("workspace").and_then(|it| it.get("dependencies"));
    let (mut pending, mut folders, mut packages) = (vec![CRATE.to_owned()], BTreeSet::new(), Vec::new());
    while let Some(folder) = pending.pop() {
        if !folders.insert(folder.clone()) {
            continue;
        }
        let manifest = read(&format!("{folder}/Cargo.toml"))?;
        for table in ["dependencies", "features"] {
            inputs.insert(format!("{folder} {table}"), manifest.get(table).map(Value::to_string).unwrap_or_default());
        }
        for name in manifest.get("dependencies").and_then(Value::as_table).into_iter().flat_map(Table::keys) {
            let entry = shared.and_then(|shared| shared.get(name));
            inputs.extend(entry.map(|entry| (format!("dependency {name}"), entry.to_string())));
            match entry.and_then(|entry| entry.get("path")?.as_str()) {
                Some(path) => pending.push(path.to_owned()),
                None => packages.push(name.clone()),
            }
        }
        add_sources(root, root.join(folder).join("src"), &mut inputs)?;
    }
    add_sources(root, root.join(CHORE), &mut inputs)?;
    add_packages(&read("Cargo.lock")?, packages, &mut inputs);
    for bundle in super::BUNDLES {
        let mut next = Some(bundle.profile);
        while let Some((name, profile)) = next.and_then(|name| Some((name, workspace.get("profile")?.get(name)?))) {
            inputs.insert(format!("profile {name}"), profile.to_string());
            next = profile.get("inherits").and_then(Value::as_str);
        }
    }
    Ok(inputs)
}

/// Adds the files at and under `path`, without stylesheets and tests.
fn add_sources(root: &Path, path: PathBuf, inputs: &mut BTreeMap<String, String>) -> Result {
    if path.file_stem().is_some_and(|stem| stem == "tests") {
        return Ok(());
    }
    if path.is_dir() {
        return fs::read_dir(path)?.try_for_each(|entry| add_sources(root, entry?.path(), inputs));
    }
    if path.extension().is_some_and(|extension| extension != "css") {
        let text = String::from_utf8_lossy(&fs::read(&path)?).replace('\r', "");
        // Clippy sees to it that nothing follows a file's tests.
        let code = text.split("\n#[cfg(test)]\nmod tests {").next().unwrap_or_default();
        inputs.insert(path.strip_prefix(root)?.to_string_lossy().replace('\\', "/"), code.trim_end().into());
    }
    Ok(())
}

/// Adds the locked versions of the tools, and of the packages with these names and all that they depend on.
fn add_packages(lock: &Table, mut pending: Vec<String>, inputs: &mut BTreeMap<String, String>) {
    let field = |package: &Value, name| package.get(name).and_then(Value::as_str).unwrap_or_default().to_owned();
    let id = |package: &Value| format!("{} {}", field(package, "name"), field(package, "version"));
    let locked = lock.get("package").and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
    // The lock adds a version to a dependency's name only where it has several.
    while let Some(wanted) = pending.pop() {
        for package in locked.iter().filter(|it| field(it, "name") == wanted || id(it) == wanted) {
            if inputs.insert(format!("package {}", id(package)), field(package, "checksum")).is_none() {
                let dependencies = package.get("dependencies").and_then(Value::as_array).into_iter().flatten();
                pending.extend(dependencies.filter_map(Value::as_str).map(String::from));
            }
        }
    }
    for tool in locked.iter().filter(|it| TOOLS.contains(&field(it, "name").as_str())) {
        inputs.insert(format!("package {}", id(tool)), field(tool, "checksum"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::root;

    #[test]
    fn the_committed_bundles_are_fresh() {
        let recorded = fs::read_to_string(root().join(FILE)).unwrap();
        assert_eq!(recorded.trim(), of(root()).unwrap().trim(), "the bundles are stale: run `cargo xtask wasm`");
    }

    #[test]
    fn it_covers_each_crate_of_the_bundles_and_nothing_of_the_generator() {
        let inputs = inputs(root()).unwrap();
        let has = |start: &str| inputs.keys().any(|name| name.starts_with(start));
        for name in ["cpp", "figures", "kit", "lab", "machine", "model", "web"] {
            assert!(has(&format!("widgets/{name}/src/lib.rs")), "{name}");
        }
        assert!(has("package libm ") && has("package walrus ") && has("profile wasm-lab"));
        assert!(!has("generator") && !has("package tera ") && !has("profile dev"));
    }

    /// A workspace in which `IN` and a number marks what goes into the bundles, and `OUT` and a number what does not.
    const WORKSPACE: [(&str, &str); 11] = [
        (
            "Cargo.toml",
            "[workspace.dependencies]\nkit = { path = 'widgets/kit' }\nlibm = 'IN0'\ntera = 'OUT0'\n\
             [profile.dev]\nx = 'OUT1'\n[profile.release]\nx = 'IN1'\n[profile.wasm]\ninherits = 'release'\n\
             [profile.wasm.package.kit]\nx = 'IN2'\n[profile.wasm-lab]\ninherits = 'wasm'\nx = 'IN3'",
        ),
        (
            "Cargo.lock",
            "package = [{ name = 'libm', version = 'IN4', dependencies = ['deep 1'] }, { name = 'tera', version = 'OUT2' },\n\
             { name = 'deep', version = '1', checksum = 'IN5' }, { name = 'deep', version = '2', checksum = 'OUT3' },\n\
             { name = 'zopfli', version = 'IN6' }, { name = 'kit', dependencies = ['tera'] }]",
        ),
        ("widgets/web/Cargo.toml", "[dependencies]\nkit.workspace = true\n[features]\nlab = ['IN7']"),
        ("widgets/web/src/lib.rs", "IN8\n\n#[cfg(test)]\nmod tests {\nOUT4\n}\n"),
        ("widgets/kit/Cargo.toml", "[dependencies]\nlibm.workspace = true\n[dev-dependencies]\ntera = 'OUT5'"),
        ("widgets/kit/src/deep/header.h", "IN9"),
        ("widgets/kit/src/deep/tests.rs", "OUT6"),
        ("widgets/kit/src/shapes.css", "OUT7"),
        ("widgets/kit/tests/main.rs", "OUT8"),
        ("xtask/src/wasm/mod.rs", "INA\n"),
        ("xtask/src/dist.rs", "OUT9"),
    ];

    fn after_changing(old: &str, new: &str) -> String {
        assert!(WORKSPACE.iter().any(|file| file.1.contains(old)), "{old}");
        let folder = tempfile::tempdir().unwrap();
        for (path, text) in WORKSPACE {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text.replace(old, new)).unwrap();
        }
        of(folder.path()).unwrap()
    }

    #[test]
    fn it_changes_with_what_goes_into_the_bundles_and_with_nothing_else() {
        let unchanged = after_changing("\n", "\n");
        for mark in "0123456789A".chars() {
            assert_ne!(after_changing(&format!("IN{mark}"), "new"), unchanged, "IN{mark}");
        }
        for mark in 0..10 {
            assert_eq!(after_changing(&format!("OUT{mark}"), "new"), unchanged, "OUT{mark}");
        }
        assert_eq!(after_changing("\n", "\r\n"), unchanged);
    }
}
