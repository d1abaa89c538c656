//! The command line: one module per command.

mod build;
mod build_widgets;
mod check;
mod completions;
mod estimate;
mod eval;
mod grade;
mod init;
mod lab;
mod modules;
mod new_widget;
mod pdf;
mod run;
mod serve;
mod widgets;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use warpbook_site::diagnostic::Diagnostic;
use warpbook_site::site::Site;

use crate::pipeline::{self, Cache, Options};
use crate::stack;

/// Builds interactive textbooks from Markdown.
#[derive(Parser)]
#[command(name = "warpbook", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Build a book into a static site
    Build(build::Arguments),
    /// Find everything that is wrong with a book, writing nothing; warnings fail too
    Check(check::Arguments),
    /// Start a small book that shows each feature once
    Init(init::Arguments),
    /// Preview a book on this machine, and reload it on each save
    Serve(serve::Arguments),
    /// Print a book to a PDF, through an installed Chrome or Chromium
    Pdf(pdf::Arguments),
    /// Print a shell's completion script
    Completions(completions::Arguments),
    /// Run a GPU kernel without a GPU, and count what a profiler would
    Lab(lab::Arguments),
    /// Run a whole CUDA program without a GPU, and count what each launch costs
    Run(run::Arguments),
    /// Estimate how long a kernel would take on a GPU at full size, and say why
    Estimate(estimate::Arguments),
    /// Judge a kernel against an exercise, as the page does
    Grade(grade::Arguments),
    /// Compute one figure, and print its readouts or save its drawing
    Eval(eval::Arguments),
    /// List the widgets, with their parameters and readouts
    Widgets(widgets::Arguments),
    /// Start a widget of your own: a small Rust crate in a book
    NewWidget(new_widget::Arguments),
    /// Compile a book's own widgets to the modules that it names; this needs Rust
    BuildWidgets(build_widgets::Arguments),
}

/// Runs the command that the process's arguments name.
///
/// The status is 0 on success, 1 when the input is at fault and 2 for wrong usage.
pub fn run() -> ExitCode {
    stack::run(|| dispatch(Cli::parse().command)).unwrap_or_else(|diagnostic| fail(&diagnostic))
}

fn dispatch(command: Command) -> ExitCode {
    // These three use one thread, and may be over in a few milliseconds.
    if !matches!(command, Command::Lab(_) | Command::Run(_) | Command::Estimate(_)) {
        stack::start_workers();
    }
    match command {
        Command::Build(arguments) => build::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Init(arguments) => init::run(&arguments),
        Command::Serve(arguments) => serve::run(&arguments),
        Command::Pdf(arguments) => pdf::run(&arguments),
        Command::Completions(arguments) => completions::run(&arguments),
        Command::Lab(arguments) => lab::run(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Estimate(arguments) => estimate::run(&arguments),
        Command::Grade(arguments) => grade::run(&arguments),
        Command::Eval(arguments) => eval::run(&arguments),
        Command::Widgets(arguments) => widgets::run(&arguments),
        Command::NewWidget(arguments) => new_widget::run(&arguments),
        Command::BuildWidgets(arguments) => build_widgets::run(&arguments),
    }
}

/// The arguments of every command that reads a book.
#[derive(Args)]
struct BookArguments {
    /// The book's folder [default: . if it has a book.toml, else book]
    dir: Option<PathBuf>,
    /// Let includes and symbolic links reach outside the book's folder and its git repository
    #[arg(long)]
    allow_outside: bool,
    /// Run the programs that the book names as preprocessors, as mdBook does; only for a book that you trust
    #[arg(long)]
    run_preprocessors: bool,
    /// Make the students' edition, which leaves out answers and solutions
    #[arg(long)]
    students: bool,
}

impl BookArguments {
    fn options(&self) -> Options {
        Options {
            root: self.dir.clone().unwrap_or_else(usual_book),
            allow_outside: self.allow_outside,
            run_preprocessors: self.run_preprocessors,
            is_for_students: self.students,
            ..Options::default()
        }
    }
}

/// The book's folder, where the command line names none.
fn usual_book() -> PathBuf {
    // As in mdBook, a book need not have a `book.toml`.
    let is_bare_book = || Path::new("src/SUMMARY.md").exists() && !Path::new("book/book.toml").exists();
    PathBuf::from(if Path::new("book.toml").exists() || is_bare_book() { "." } else { "book" })
}

/// A word as it would be typed in a command.
fn for_shell(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-+=:,./@".contains(c) || c == std::path::MAIN_SEPARATOR;
    if word.chars().all(is_plain) {
        word.into()
    } else if word.chars().all(|c| is_plain(c) || c == ' ') {
        // Every shell takes these, where Windows's has no single quotes.
        format!("\"{word}\"")
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// Builds a site that is to be written, and prints what is wrong with it. Gives none if it has errors.
fn build_site(options: &Options) -> Option<Site> {
    // The process ends soon, and freeing every draft first would only take time.
    let outcome = pipeline::build(options, &mut std::mem::ManuallyDrop::new(Cache::default()));
    report(&outcome.diagnostics);
    if outcome.site.is_none() {
        warn(&format!("Found {}; nothing was written.", tally(&outcome.diagnostics)));
    }
    outcome.site
}

/// Prints diagnostics to standard error.
fn report(diagnostics: &[Diagnostic]) {
    // In one write, as standard error has no buffer.
    let text: String = diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n\n")).collect();
    let _ = std::io::stderr().write_all(text.as_bytes());
}

/// Prints a line to standard error. If nobody is reading any more, there is nobody to tell.
fn warn(line: &str) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

/// Such as `1 page` or `2 pages`.
fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Such as `2 errors and 1 warning`.
fn tally(diagnostics: &[Diagnostic]) -> String {
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    let counts =
        [(errors, "error"), (diagnostics.len() - errors, "warning")].into_iter().filter(|&(number, _)| number > 0);
    counts.map(|(number, noun)| count(number, noun)).collect::<Vec<_>>().join(" and ")
}

/// Prints the problem that stopped a command, and gives the status for input that is at fault.
fn fail(diagnostic: &Diagnostic) -> ExitCode {
    warn(&diagnostic.to_string());
    ExitCode::FAILURE
}

/// Prints a command's result. A reader that stops early, such as `head`, is no failure.
fn print(text: &str) -> ExitCode {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            fail(&Diagnostic::error(format!("cannot print: {error}")))
        }
        _ => ExitCode::SUCCESS,
    }
}
