//! `warpbook check`.

use std::process::ExitCode;

use warpbook_site::output;

use super::{BookArguments, count};
use crate::pipeline::{self, Cache, Options};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    book: BookArguments,
}

pub(super) fn run(arguments: &Arguments) -> ExitCode {
    let options = Options { find_unlisted: true, ..arguments.book.options() };
    let mut outcome = pipeline::build(&options, &mut Cache::default());
    outcome.diagnostics.extend(outcome.site.as_ref().and_then(|site| output::check_folder(site).err()));
    super::report(&outcome.diagnostics);
    let Some(site) = outcome.site.filter(|_| outcome.diagnostics.is_empty()) else {
        super::warn(&format!("Found {}.", super::tally(&outcome.diagnostics)));
        return ExitCode::FAILURE;
    };
    super::print(&format!(
        "Checked {} and {}: no problems.\n",
        count(site.pages, "page"),
        count(site.figures, "figure")
    ))
}
