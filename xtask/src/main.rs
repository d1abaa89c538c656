//! Project chores: `cargo xtask CHORE`.

mod bench;
mod bench_lab;
mod dist;
mod estimates;
mod example;
mod scripts;
mod semver;
mod test;
mod wasm;

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: cargo xtask CHORE

  test [rust|python|browser]...  Run the tests (by default all), installing what they need
  lint                           Run the linters, installing them
  semver                         Check that the released Rust items are all still there, installing the checker
  scripts                        Rebuild the theme's committed scripts and stylesheets
  wasm [BUNDLE...|--check]       Rebuild the committed WebAssembly bundles, or only prove that they compile
  example                        Rebuild the committed module of widgets/example
  bench [BOOK]...                Measure warpbook beside mdBook and Hugo, on these books and two generated ones
  bench-first-build COMMIT       Time the README's first command on fresh clones of HEAD and of that commit
  bench-figures [--beside WARPBOOK] [WIDGET]...
                                 Drag the textbook's sliders in Chromium, and time each frame
  bench-lab [WARPBOOK]           Time the kernel lab beside Numba, Triton, CPython, and any other warpbook named
  estimates [WARPBOOK]           Estimate each launch of book/measurements/estimates*.csv again, and say how close they are
  dist                           Make the release archive, in target/dist";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let done = match arguments[..] {
        ["test", ref suites @ ..] => test::test(suites),
        ["lint"] => test::lint(),
        ["semver"] => semver::check(),
        ["scripts"] => scripts::rebuild(),
        ["wasm", "--check"] => wasm::check(),
        ["wasm", ref bundles @ ..] => wasm::rebuild(bundles),
        ["example"] => example::rebuild(),
        ["bench", ref books @ ..] => bench::run(books),
        ["bench-first-build", commit] => bench::first_build::run(commit),
        ["bench-figures", "--beside", other, ref widgets @ ..] => bench::figures(Some(other), widgets),
        ["bench-figures", ref widgets @ ..] if !widgets.contains(&"--beside") => bench::figures(None, widgets),
        ["bench-lab"] => bench_lab::bench(None),
        ["bench-lab", other] => bench_lab::bench(Some(other)),
        ["estimates"] => estimates::renew(None),
        ["estimates", warpbook] => estimates::renew(Some(warpbook)),
        ["dist"] => dist::run(),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    done.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// The workspace's folder.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the workspace")
}

/// A program to be run in the workspace's folder, with `arguments` split at spaces.
fn command(program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root()).args(arguments.split_whitespace());
    // Cargo describes this package to it in these. Build scripts that saw them would be run again by each chore.
    let is_own = |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_own)) {
        command.env_remove(name);
    }
    command
}

fn cargo(arguments: &str) -> Command {
    command(std::env::var_os("CARGO").unwrap_or("cargo".into()), arguments)
}

/// Runs a command, which must succeed.
fn run(command: &mut Command) -> Result {
    output(command.stdout(Stdio::inherit())).map(drop)
}

/// Runs a command, which must succeed, and gives what it printed.
fn output(command: &mut Command) -> Result<String> {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let shown = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    let done = command.stderr(Stdio::inherit()).output().map_err(|error| format!("cannot run `{shown}`: {error}"))?;
    if done.status.success() { Ok(String::from_utf8(done.stdout)?) } else { Err(format!("`{shown}` failed").into()) }
}

/// Builds the `warpbook` command with Cargo's `flags`, and gives its path.
fn build_warpbook(flags: &str) -> Result<std::path::PathBuf> {
    let messages =
        output(&mut cargo(&format!("build --bin warpbook --message-format=json-render-diagnostics {flags}")))?;
    let executable = |line| Some(serde_json::from_str::<serde_json::Value>(line).ok()?["executable"].as_str()?.into());
    Ok(messages.lines().rev().find_map(executable).ok_or("Cargo built no executable")?)
}
