//! `warpbook build`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use warpbook_site::diagnostic::{Diagnostic, shown};
use warpbook_site::output;
use warpbook_site::site::Site;

use super::{BookArguments, count};
use crate::archive;
use crate::pipeline::Options;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    book: BookArguments,
    /// Where to write the site [default: the book's build-dir, else DIR/book]
    #[arg(short, long, value_name = "OUT")]
    dest_dir: Option<PathBuf>,
    /// Turn errors that lose content into warnings, and mark their places in the page
    #[arg(long)]
    keep_going: bool,
    /// Also pack the site into a zip file, as an offline copy
    #[arg(long, value_name = "FILE")]
    zip: Option<PathBuf>,
    /// The address or path at which the site is served [default: the book's site-url]
    #[arg(long, value_name = "URL")]
    site_url: Option<String>,
}

pub(super) fn run(arguments: &Arguments) -> ExitCode {
    let start = Instant::now();
    let options = Options {
        output: arguments.dest_dir.clone(),
        keep_going: arguments.keep_going,
        site_url: arguments.site_url.clone(),
        ..arguments.book.options()
    };
    let Some(site) = super::build_site(&options) else { return ExitCode::FAILURE };
    if let Err(diagnostic) = write(&site, arguments.zip.as_deref()) {
        return super::fail(&diagnostic);
    }
    let (pages, figures) = (count(site.pages, "page"), count(site.figures, "figure"));
    let (seconds, index) = (start.elapsed().as_secs_f64(), shown(&site.folder.join("index.html")));
    super::print(&format!("Built {pages} and {figures} in {seconds:.2} s. Open {index}\n"))
}

fn write(site: &Site, zip: Option<&Path>) -> Result<(), Diagnostic> {
    let Some(zip) = zip else { return output::write(site) };
    archive::check(zip)?;
    if site.files.values().any(archive::is_copy_of(zip)) {
        // The site offers its own archive, which must be the new one.
        output::check_folder(site)?;
        archive::write(site, zip).and_then(|()| output::write(site))
    } else {
        output::write(site).and_then(|()| archive::write(site, zip))
    }
}
