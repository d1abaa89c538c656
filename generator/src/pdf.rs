//! Prints a site's print page to a PDF, through the Chrome or Chromium that is installed.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use memchr::memmem;
use warpbook_site::diagnostic::{Diagnostic, cannot_write, shown};
use warpbook_site::resolve::PRINT_PAGE;
use warpbook_site::site::Site;
use warpbook_site::{html, output};

/// A comment in the PDF, by which a later run knows that it may replace the file.
const MARK: &[u8] = b"% Made by warpbook\n";
/// The variable that names the browser.
const VARIABLE: &str = "WARPBOOK_CHROMIUM";
const PROGRAMS: [&str; 6] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge"];
/// How long the browser may take.
const PATIENCE: Duration = Duration::from_secs(600);

/// The browser that `given` or the environment names, or else the first that is installed.
pub(crate) fn find_browser(given: Option<&Path>) -> Result<PathBuf, Diagnostic> {
    let named = given.map(Path::to_owned).or(env::var_os(VARIABLE).filter(|name| !name.is_empty()).map(PathBuf::from));
    let folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let on_path = PROGRAMS.iter().flat_map(|program| {
        folders.iter().map(move |folder| folder.join(program).with_extension(env::consts::EXE_EXTENSION))
    });
    let on_macos =
        ["Google Chrome", "Chromium"].map(|app| format!("/Applications/{app}.app/Contents/MacOS/{app}").into());
    let on_windows = ["ProgramFiles", "ProgramFiles(x86)", "LocalAppData"].into_iter().filter_map(env::var_os);
    let on_windows = on_windows.flat_map(|folder| {
        ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"]
            .map(|program| Path::new(&folder).join(program))
    });
    named.or_else(|| on_path.chain(on_macos).chain(on_windows).find(|path| path.is_file())).ok_or_else(|| {
        Diagnostic::error("a PDF needs Chrome or Chromium, and neither was found").hint(format!(
            "install one, or name its program with --browser or {VARIABLE}; or build the book and print \
             {PRINT_PAGE} from any browser"
        ))
    })
}

/// Refuses a path that holds anything but an earlier PDF of ours.
pub(crate) fn check(path: &Path) -> Result<(), Diagnostic> {
    let is_ours = || fs::read(path).is_ok_and(|pdf| memmem::rfind(&pdf, MARK).is_some() && pdf.starts_with(b"%PDF"));
    match fs::symlink_metadata(path) {
        Ok(found) if !found.is_file() || !is_ours() => {
            Err(Diagnostic::error(format!("`{}` exists, and is not a PDF that warpbook wrote", shown(path)))
                .hint("give -o another name, or move that file away"))
        }
        _ => Ok(()),
    }
}

/// Writes the PDF whole, or leaves `path` as it was. `check` it first.
pub(crate) fn write(mut site: Site, browser: &Path, path: &Path) -> Result<(), Diagnostic> {
    let failed = cannot_write(path);
    // The work is done beside the result, as a browser from Snap or Flatpak has a temporary folder of its own.
    let scratch =
        std::path::absolute(path).map_err(failed)?.with_added_extension(format!("{}.partial", std::process::id()));
    scratch.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::create_dir(&scratch)).map_err(failed)?;
    site.folder = scratch.join("site");
    let written = output::write(&site).and_then(|()| print(browser, &scratch)).and_then(|mut pdf| {
        // No offset in a PDF points past this keyword, so nothing moves that matters.
        let end = memmem::rfind(&pdf, b"startxref").unwrap_or(pdf.len());
        pdf.splice(end..end, MARK.iter().copied());
        let marked = scratch.join("marked.pdf");
        fs::write(&marked, pdf).and_then(|()| fs::rename(&marked, path)).map_err(failed)
    });
    let _ = fs::remove_dir_all(&scratch);
    written
}

/// The PDF of the site in `scratch`.
fn print(browser: &Path, scratch: &Path) -> Result<Vec<u8>, Diagnostic> {
    let (pdf, log) = (scratch.join("printed.pdf"), scratch.join("browser.log"));
    let option = |name: &str, path: &Path| OsString::from_iter([name.as_ref(), path.as_os_str()]);
    let page = scratch.join("site").join(PRINT_PAGE).to_string_lossy().replace('\\', "/");
    let address = format!("file:///{}", html::encode(page.trim_start_matches('/')).replace("%3A", ":"));
    let mut command = Command::new(browser);
    command
        .args(["--headless", "--no-first-run", "--disable-background-networking", "--disable-component-update"])
        .args(["--no-pdf-header-footer", "--generate-pdf-document-outline"])
        // This waits for fonts, and for scripts that draw diagrams.
        .arg("--virtual-time-budget=30000")
        .args(is_root(scratch).then_some("--no-sandbox"))
        .args([option("--user-data-dir=", &scratch.join("profile")), option("--print-to-pdf=", &pdf), address.into()]);
    let refuse = |what: String| Diagnostic::error(format!("`{}` {what}", browser.display()));
    let started =
        File::create(&log).and_then(|log| command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log).spawn());
    let mut child = started.map_err(|error| {
        refuse(format!("cannot be started: {error}")).hint("name the program of Chrome or Chromium with --browser")
    })?;
    let start = Instant::now();
    while matches!(child.try_wait(), Ok(None)) {
        if start.elapsed() > PATIENCE {
            let _ = child.kill().and_then(|()| child.wait());
            let slow = refuse(format!("did not finish in {} minutes", PATIENCE.as_secs() / 60));
            return Err(slow.hint(format!("build the book, and print {PRINT_PAGE} in parts")));
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    let is_whole = |pdf: &Vec<u8>| pdf.starts_with(b"%PDF") && pdf.trim_ascii_end().ends_with(b"%%EOF");
    fs::read(&pdf).ok().filter(is_whole).ok_or_else(|| {
        let said = fs::read_to_string(&log).unwrap_or_default();
        let last = said.lines().rfind(|line| !line.trim().is_empty());
        let hint = last.map_or("check that it is Chrome or Chromium".into(), |line| format!("it said: {line}"));
        refuse("made no PDF".into()).hint(hint)
    })
}

/// Whether `own`, which this process made, belongs to root. Chrome will not start as root with its sandbox on.
#[cfg(unix)]
fn is_root(own: &Path) -> bool {
    own.metadata().is_ok_and(|metadata| std::os::unix::fs::MetadataExt::uid(&metadata) == 0)
}

#[cfg(not(unix))]
fn is_root(_: &Path) -> bool {
    false
}
