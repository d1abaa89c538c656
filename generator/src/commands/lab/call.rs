//! A kernel, its launch and its arguments, as the command line gives them.

use std::process::ExitCode;

use clap::Args;
use warpbook_lab::{Argument, Language, Launch, Parameter, Source};
use warpbook_site::diagnostic::Diagnostic;

use super::data::Given;
use super::{Files, KernelFile, Preprocessor, printable};
use crate::commands::{fail, for_shell, report};

/// The launch that is suggested when none is given.
const SUGGESTED_GRID: [u32; 3] = [4, 1, 1];
const SUGGESTED_BLOCK: [u32; 3] = [256, 1, 1];
const WRONG_USAGE: u8 = 2;

#[derive(Args)]
pub(in crate::commands) struct Call {
    #[command(flatten)]
    source: KernelFile,
    /// Blocks in the grid, or programs for Triton
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = Launch::parse_size)]
    grid: Option<[u32; 3]>,
    /// Threads in a block; Triton takes none
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = Launch::parse_size)]
    block: Option<[u32; 3]>,
    /// Blocks in a cluster [default: the kernel's `__cluster_dims__`, or 1]
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = Launch::parse_size)]
    pub cluster: Option<[u32; 3]>,
    /// A parameter's value: a number, iota:N, zeros:N, ones:N, random:N, values:1,2,3, null or FILE.npy; a buffer may end in :TYPE
    #[arg(long = "arg", value_name = "NAME=VALUE", value_parser = Given::parse)]
    arguments: Vec<Given>,
    /// The kernel to run, with any template arguments [default: the only one]
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// Dynamic shared memory for each block [default: what is left of 48 KiB]
    #[arg(long, value_name = "BYTES")]
    shared: Option<u32>,
    #[command(flatten)]
    preprocessor: Preprocessor,
}

impl Call {
    /// Reads the files, and gives the kernel to `action`. `command` is the one that hints suggest.
    pub fn make<T>(
        &self,
        command: &str,
        action: impl FnOnce(&Source, Language, &Launch, &[Argument]) -> Result<T, warpbook_lab::Diagnostic>,
    ) -> Result<(Files<'_>, T), Diagnostic> {
        let (language, files) = (self.source.language()?, Files::open(&self.source.file, &[], &self.preprocessor)?);
        let outcome =
            self.make_with(command, language, &files, action).inspect_err(|_| report(&files.warnings(&[])))?;
        Ok((files, outcome))
    }

    /// The command's exit status, after printing any error.
    pub fn status(&self, outcome: Result<ExitCode, Diagnostic>) -> ExitCode {
        let status = outcome.unwrap_or_else(|diagnostic| fail(&diagnostic));
        let is_triton =
            || self.source.source().is_ok_and(|text| self.source.language().is_ok_and(|it| self.is_triton(it, &text)));
        let suits_threads = self.block.is_some() && !self.arguments.iter().any(Given::is_word);
        if self.grid.is_some() && (suits_threads || is_triton()) { status } else { ExitCode::from(WRONG_USAGE) }
    }

    fn is_triton(&self, language: Language, text: &str) -> bool {
        language.dialect(text, self.kernel.as_deref()) == Language::Triton
    }

    fn make_with<T>(
        &self,
        command: &str,
        language: Language,
        files: &Files,
        action: impl FnOnce(&Source, Language, &Launch, &[Argument]) -> Result<T, warpbook_lab::Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let source = files.source();
        let parameters =
            || language.parameters_in(&source, self.kernel.as_deref()).map_err(|error| files.error(&error));
        let is_triton = self.is_triton(language, source.text);
        if is_triton && self.grid.is_none() {
            return Err(
                Diagnostic::error("a launch needs `--grid`").hint("give the number of programs, as in `--grid 4`")
            );
        } else if is_triton && (self.block.is_some() || self.shared.is_some() || self.cluster.is_some()) {
            let warning =
                Diagnostic::warning("Triton takes no `--block`, `--shared` or `--cluster`, so they change nothing");
            report(&[warning.hint("set a program's warps with `--arg num_warps=8`")]);
        }
        let (Some(grid), Some(block)) = (self.grid, self.block.or(is_triton.then_some([1; 3]))) else {
            let error = Diagnostic::error("a launch needs `--grid` and `--block`");
            return Err(error.hint(self.whole_command(command, &parameters()?)));
        };
        let known = if self.arguments.iter().any(Given::is_file) { parameters()? } else { Vec::new() };
        let arguments =
            self.arguments.iter().map(|given| given.argument(&known, is_triton)).collect::<Result<Vec<_>, _>>()?;
        let launch = Launch { kernel: self.kernel.clone(), shared_bytes: self.shared, ..Launch::new(grid, block) };
        action(&source, language, &launch, &arguments).map_err(|error| {
            let (error, parameters) = (files.error(&error), parameters().unwrap_or_default());
            let is_missing = |it: &Parameter| self.given(&it.name).is_none();
            if error.hint.is_none() && !is_triton && parameters.iter().any(is_missing) {
                error.hint(self.whole_command(command, &parameters))
            } else {
                error
            }
        })
    }

    fn given(&self, name: &str) -> Option<&Given> {
        self.arguments.iter().find(|given| given.name() == name)
    }

    /// Suggests this command with an argument for every parameter: the one given, or a guess from the launch's size.
    fn whole_command(&self, command: &str, parameters: &[Parameter]) -> String {
        let (grid, block) = (self.grid.unwrap_or(SUGGESTED_GRID), self.block.unwrap_or(SUGGESTED_BLOCK));
        let threads = grid.into_iter().chain(block).fold(1_u64, |count, axis| count.saturating_mul(axis.into()));
        let size = |size: [u32; 3]| size.map(|axis| axis.to_string()).join(",").trim_end_matches(",1").to_owned();
        let mut options = vec![("--grid", size(grid)), ("--block", size(block))];
        options.extend(self.cluster.map(|cluster| ("--cluster", size(cluster))));
        options.extend(self.kernel.clone().map(|name| ("--kernel", name)));
        options.extend(self.shared.map(|bytes| ("--shared", bytes.to_string())));
        options.extend(self.preprocessor.folders.iter().map(|folder| ("-I", folder.display().to_string())));
        options.extend(self.preprocessor.defines.iter().map(|(name, value)| ("-D", format!("{name}={value}"))));
        for parameter in parameters {
            let given = self.given(&parameter.name).map(|given| given.text.clone());
            options.push(("--arg", given.unwrap_or_else(|| parameter.guess(threads))));
        }
        let options: String = options.iter().map(|(flag, value)| format!(" {flag} {}", for_shell(value))).collect();
        let file = for_shell(&self.source.file.to_string_lossy());
        printable(&format!(
            "this names every argument; set the sizes to suit the kernel:\n    warpbook {command} {file}{options}"
        ))
    }
}
