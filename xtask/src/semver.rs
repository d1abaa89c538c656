//! Checks the public Rust items against those of the last release, with cargo-semver-checks.

use std::path::PathBuf;

use crate::{Result, cargo, command, root, run};

/// The commit of the last release. `docs/releasing.md` says when to move it.
const RELEASE: &str = "45098062cf6f2545a65ab3d869e05a89d18b2632";
const CHECKER_VERSION: &str = "0.51.0";
/// The libraries of that release. The generator's own has one item, `run`, whose type a test holds.
const CRATES: [&str; 5] = ["warpbook-model", "warpbook-figures", "warpbook-lab", "warpbook-web", "warpbook-themes"];

/// Fails if a change would break a program that was written against the release.
pub fn check() -> Result {
    // The version is 0.x, in which Cargo's rules would allow a break; ours do not.
    let flags = format!("semver-checks --baseline-rev {RELEASE} --release-type minor --default-features");
    run(command(checker()?, &flags).args(CRATES.iter().flat_map(|name| ["--package", name])))
}

fn checker() -> Result<PathBuf> {
    let folder = root().join("target/tools").join(format!("cargo-semver-checks-{CHECKER_VERSION}"));
    let program = folder.join("bin/cargo-semver-checks").with_extension(std::env::consts::EXE_EXTENSION);
    if !program.exists() {
        let install = format!("install --quiet --locked --debug cargo-semver-checks@{CHECKER_VERSION} --root");
        // Its own profile optimises 300 dependencies, which takes twenty minutes and saves seconds.
        let plain = ["profile.dev.debug=false", r#"profile.dev.package."*".opt-level=0"#];
        run(cargo(&install).arg(folder).args(plain.iter().flat_map(|setting| ["--config", setting])))?;
    }
    Ok(program)
}
