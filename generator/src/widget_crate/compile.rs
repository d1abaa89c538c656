//! Has Cargo compile an author's crate to a module.

use std::ffi::OsString;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use warpbook_site::config::{KIT_FOLDER, ModuleSettings};
use warpbook_site::diagnostic::{Diagnostic, cannot_write, shown};
use warpbook_site::module::Module;
use warpbook_site::sources::Sources;

use super::kit;

const TARGET: &str = "wasm32-unknown-unknown";

/// A profile for a small download. It is given on the command line, since Cargo ignores the profiles of a crate that is
/// a member of a workspace.
const PROFILE: [&str; 6] =
    ["inherits='release'", "opt-level='s'", "lto=true", "codegen-units=1", "panic='abort'", "strip=true"];

/// Compiles the crate in `folder`, and writes its module where `settings` say. A faulty one does not replace the last.
pub(crate) fn compile(
    root: &Path,
    settings: &ModuleSettings,
    folder: &Path,
    sources: &Sources,
) -> Result<(Module, usize), Diagnostic> {
    let manifest = sources.text(&folder.join("Cargo.toml"))?;
    let (folder, file) = (sources.resolve(folder)?, root.join(&settings.file));
    let holder = file.parent().unwrap_or(root);
    // The module must be written where the book may read it.
    sources.resolve(holder.ancestors().find(|folder| folder.exists()).unwrap_or(root))?;
    if manifest.contains(&format!("{KIT_FOLDER}/")) {
        kit::unpack(&folder)?;
    }
    let built = run_cargo(&folder)?;
    let bytes =
        fs::read(&built).map_err(|error| Diagnostic::error(format!("cannot read `{}`: {error}", shown(&built))))?;
    let module = Module::new(settings, &bytes)?;
    if fs::read(&file).ok().as_ref() != Some(&bytes) {
        // `serve` must never see half of it.
        let partial = holder.join(format!(".{}.tmp", settings.name));
        let written = fs::create_dir_all(holder).and_then(|()| fs::write(&partial, &bytes));
        written.and_then(|()| fs::rename(&partial, &file)).map_err(cannot_write(&file))?;
    }
    Ok((module, bytes.len()))
}

/// Gives the file that Cargo made. Its own messages go to the terminal.
fn run_cargo(folder: &Path) -> Result<PathBuf, Diagnostic> {
    let sysroot = check_compiler(folder)?;
    let mut cargo = Command::new(program("CARGO", "cargo"));
    cargo.args(["rustc", "--lib", "--crate-type=cdylib", "--message-format=json-render-diagnostics"]);
    cargo.args(["--target", TARGET, "--profile=widget"]);
    cargo.args(PROFILE.map(|setting| format!("--config=profile.widget.{setting}")));
    // This also keeps out flags that are meant for the machine's own target, which would break the link.
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags_that_hide_paths(folder, sysroot).join("\x1f"));
    let output = cargo.current_dir(folder).stderr(Stdio::inherit()).output().map_err(|why| cannot_run(&cargo, &why))?;
    let module_in = |line: &str| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        let mut files = message["filenames"].as_array()?.iter().filter_map(serde_json::Value::as_str);
        files.find(|file| file.ends_with(".wasm")).map(PathBuf::from)
    };
    let built = String::from_utf8_lossy(&output.stdout).lines().rev().find_map(module_in);
    built.filter(|_| output.status.success()).ok_or_else(|| {
        Diagnostic::error(format!("the crate in `{}` does not compile", shown(folder)))
            .hint("mend what Cargo reports above; the module was left as it was")
    })
}

/// Checks that the compiler has the target, and gives the folder in which it is installed.
fn check_compiler(folder: &Path) -> Result<PathBuf, Diagnostic> {
    let mut rustc = Command::new(program("RUSTC", "rustc"));
    rustc.args(["--print=sysroot", "--print=target-libdir", "--target", TARGET]).current_dir(folder);
    let output = rustc.stderr(Stdio::inherit()).output().map_err(|why| cannot_run(&rustc, &why))?;
    // rustc names the target's folder even when it is not installed.
    match String::from_utf8_lossy(&output.stdout).lines().collect::<Vec<_>>()[..] {
        [sysroot, libraries] if Path::new(libraries).is_dir() => Ok(sysroot.into()),
        _ => Err(Diagnostic::error(format!("the Rust compiler lacks the target {TARGET}"))
            .hint(format!("run `rustup target add {TARGET}`, or set RUSTC to a compiler that has it"))),
    }
}

/// The program that an environment variable names, or else the usual one.
fn program(variable: &str, usual: &str) -> OsString {
    std::env::var_os(variable).filter(|name| !name.is_empty()).unwrap_or_else(|| usual.into())
}

fn cannot_run(command: &Command, why: &std::io::Error) -> Diagnostic {
    let why = if why.kind() == ErrorKind::NotFound { "it is not installed".to_owned() } else { why.to_string() };
    Diagnostic::error(format!("cannot run `{}`: {why}", command.get_program().display()))
        .hint("compiling a widget needs Rust, from https://rustup.rs; building a book with its modules does not")
}

/// A panic's message names its source file, and must not publish this machine's folders. Of two flags that fit a path,
/// rustc takes the later.
fn flags_that_hide_paths(folder: &Path, sysroot: PathBuf) -> Vec<String> {
    let above = folder.ancestors().filter(|path| path.parent().is_some()).enumerate();
    let mut names: Vec<_> = above.map(|(levels, path)| (path.to_owned(), vec![".."; levels].join("/"))).collect();
    names.reverse();
    let cargo_home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
    names.extend(cargo_home.or_else(|| Some(std::env::home_dir()?.join(".cargo"))).map(|home| (home, "cargo".into())));
    names.push((sysroot.join("lib").join("rustlib"), "rust".into()));
    names.iter().map(|(path, name)| format!("--remap-path-prefix={}={name}", path.display())).collect()
}
