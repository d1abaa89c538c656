//! `warpbook pdf`.

use std::path::PathBuf;
use std::process::ExitCode;

use warpbook_site::diagnostic::{Diagnostic, shown};

use super::{BookArguments, count};
use crate::pdf;
use crate::pipeline::Options;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    book: BookArguments,
    /// Where to write the PDF
    #[arg(short, long, value_name = "FILE", default_value = "book.pdf")]
    output: PathBuf,
    /// The program of Chrome or Chromium [default: WARPBOOK_CHROMIUM, else the first that is installed]
    #[arg(long, value_name = "PROGRAM")]
    browser: Option<PathBuf>,
    /// Turn errors that lose content into warnings, and mark their places in the page
    #[arg(long)]
    keep_going: bool,
}

pub(super) fn run(arguments: &Arguments) -> ExitCode {
    make(arguments).unwrap_or_else(|error| super::fail(&error))
}

fn make(arguments: &Arguments) -> Result<ExitCode, Diagnostic> {
    let browser = pdf::find_browser(arguments.browser.as_deref())?;
    pdf::check(&arguments.output)?;
    let options = Options { keep_going: arguments.keep_going, is_for_print: true, ..arguments.book.options() };
    let Some(site) = super::build_site(&options) else { return Ok(ExitCode::FAILURE) };
    let chapters = count(site.pages, "chapter");
    pdf::write(site, &browser, &arguments.output)?;
    Ok(super::print(&format!("Printed {chapters} to {}\n", shown(&arguments.output))))
}
