//! `warpbook estimate`: says how long a kernel would take at full size, and why.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use serde_json::{Map, Value, json};
use warpbook_lab::estimate::{Advice, Estimate, EstimateOptions, Topic};
use warpbook_model::hardware::gpu::{GPUS, Gpu, MAX_REGISTERS_PER_THREAD};
use warpbook_model::hardware::timing::duration;
use warpbook_model::notation::text::{count, number, percent, prefixed, suggest};
use warpbook_site::diagnostic::{Diagnostic, Location, shown};
use warpbook_site::sources::Sources;

use super::lab::{Call, Files, label, printable};

/// The characters in a bar that is as long as the whole time.
const BAR_LENGTH: f64 = 40.0;
/// The characters of a line that advice quotes.
const SHOWN_CODE: usize = 70;

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    call: Call,
    /// The GPU; the estimate is unchecked for any but the default
    #[arg(long, value_name = "NAME", default_value = "h100", value_parser = parse_gpu)]
    gpu: &'static Gpu,
    /// Registers for each thread, as `nvcc -Xptxas -v` reports them [default: an estimate]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_REGISTERS_PER_THREAD)))]
    registers: Option<u32>,
    /// The book whose chapters the advice points to [default: . or book, if it has a book.toml]
    #[arg(long, value_name = "DIR")]
    book: Option<PathBuf>,
    /// Print the estimate as JSON
    #[arg(long)]
    json: bool,
}

fn parse_gpu(name: &str) -> Result<&'static Gpu, String> {
    Gpu::find(&name.to_lowercase()).ok_or_else(|| suggest(name, &GPUS.each_ref().map(|gpu| gpu.id)))
}

pub(super) fn run(arguments: &Arguments) -> ExitCode {
    arguments.call.status(estimate(arguments))
}

fn estimate(arguments: &Arguments) -> Result<ExitCode, Diagnostic> {
    let pages = match &arguments.book {
        Some(root) => Pages::of(root)?,
        // A book that was not asked for is no reason to fail.
        None => [".", "book"].iter().find_map(|root| Pages::of(Path::new(root)).ok()).unwrap_or_default(),
    };
    let mut options = EstimateOptions::default();
    (options.gpu, options.registers, options.cluster) = (arguments.gpu, arguments.registers, arguments.call.cluster);
    let (files, estimate) = arguments.call.make("estimate", |source, language, launch, arguments| {
        warpbook_lab::estimate_kernel(source, language, launch, arguments, &options)
    })?;
    let status = super::print(&match arguments.json {
        true => to_json(&estimate, &pages).to_string() + "\n",
        false => printable(&to_text(&estimate, &files, &pages)),
    });
    super::report(&files.warnings(&estimate.warnings));
    Ok(estimate.fault.as_ref().map_or(status, |fault| super::fail(&files.fault(fault))))
}

/// Where a book teaches each topic: an address if it is published, and else a file.
#[derive(Default)]
struct Pages(Vec<(Topic, String)>);

impl Pages {
    fn of(root: &Path) -> Result<Self, Diagnostic> {
        let Some(folder) = root.canonicalize().ok().filter(|folder| folder.join("book.toml").is_file()) else {
            let error = Diagnostic::error("this folder has no book.toml").at(Location::file(root));
            return Err(error.hint("give `--book` the book's own folder"));
        };
        let (config, _) = warpbook_site::config::load(&folder, &Sources::new(&folder, false), false)?;
        let place = |page: &str| match &config.address {
            Some(address) => {
                let (file, fragment) = page.split_at(page.find('#').unwrap_or(page.len()));
                format!("{address}{}{fragment}", warpbook_site::summary::usual_path(file))
            }
            None => shown(&root.join(&config.src).join(page)),
        };
        Ok(Self(config.topics.iter().map(|(topic, page)| (*topic, place(page))).collect()))
    }

    fn find(&self, topic: Topic) -> Option<&String> {
        self.0.iter().find(|page| page.0 == topic).map(|page| &page.1)
    }
}

fn to_json(estimate: &Estimate, pages: &Pages) -> Value {
    let (timing, fit) = (&estimate.timing, &estimate.timing.occupancy);
    let advice = |it: &Advice| {
        json!({
            "topic": it.topic.id(), "line": it.line, "file": it.file, "cause": it.cause, "remedy": it.remedy,
            "saved_microseconds": it.saved_microseconds, "page": pages.find(it.topic),
        })
    };
    let bounds: Map<_, _> = timing.bounds.iter().map(|(limit, time)| (limit.id().into(), json!(time))).collect();
    let written = estimate.counters.iter().filter_map(|it| Some((it.name.into(), json!(it.written? as u64))));
    let fault = |it: &warpbook_lab::Fault| json!({ "kind": it.kind.name(), "line": it.line, "file": it.file, "message": it.message });
    let mut answer = json!({
        "kernel": estimate.kernel, "gpu": estimate.gpu.id, "summary": estimate.summary, "accuracy": estimate.accuracy,
        "microseconds": timing.microseconds, "limit": timing.limit.id(), "bounds": bounds,
        "occupancy": fit.fraction, "occupancy_limit": fit.limit.id(), "waves": timing.waves,
        "registers": estimate.block.registers, "shared_bytes": estimate.block.shared_bytes,
        "flops": estimate.flops.round() as u64, "dram_bytes": estimate.dram_bytes.round() as u64,
        "as_written": written.collect::<Map<_, _>>(),
        "advice": estimate.advice.iter().map(advice).collect::<Value>(), "notes": estimate.notes,
        "faults": estimate.fault.iter().map(fault).collect::<Value>(),
    });
    estimate.counters.iter().for_each(|counter| answer[counter.name] = json!(counter.optimised as u64));
    answer
}

fn to_text(estimate: &Estimate, files: &Files, pages: &Pages) -> String {
    let (timing, fit) = (&estimate.timing, &estimate.timing.occupancy);
    let mut out = format!("{}\n{}\n", estimate.summary, estimate.accuracy);
    estimate.notes.iter().for_each(|note| out.extend([note, "\n"]));

    out += "\nThe time that each resource would need alone:\n";
    for (limit, time) in timing.notable_bounds() {
        let bar = "█".repeat((BAR_LENGTH * time / timing.microseconds).round() as usize);
        let _ = writeln!(out, "{}", format!("  {:17} {:>8}  {bar}", limit.label(), duration(time)).trim_end());
    }
    let seconds = timing.microseconds / 1e6;
    let _ = writeln!(
        out,
        "\nOccupancy: {}, with room for {} of {} on an SM and {} for each thread.\nRates: {} and {} of DRAM traffic.",
        percent(fit.fraction),
        count(fit.blocks.into(), "block"),
        count(fit.block_warps.into(), "warp"),
        count(estimate.block.registers.into(), "register"),
        prefixed(estimate.flops / seconds, "FLOP/s"),
        prefixed(if timing.fits_l2 { 0.0 } else { estimate.dram_bytes / seconds }, "B/s"),
    );

    for (index, advice) in estimate.advice.iter().enumerate() {
        let _ = write!(out, "\n{}. Up to {} to save", index + 1, duration(advice.saved_microseconds));
        if let Some(line) = advice.line {
            let whole = files.line(advice.file.as_deref(), line);
            let mut code: String = whole.trim().chars().take(SHOWN_CODE).collect();
            code.extend((code.len() < whole.trim().len()).then_some('…'));
            let _ = write!(out, " on line {}: {code}", label(advice.file.as_deref(), line));
        }
        let _ = writeln!(out, "\n   {}\n   {}", advice.cause, advice.remedy);
        out.extend(pages.find(advice.topic).map(|page| format!("   See {page}\n")));
    }

    let heading = if estimate.counters.iter().any(|it| it.written.is_some()) { "as written" } else { "" };
    let _ = writeln!(out, "\n{:25} {heading:>18} {:>18}", "", "as optimised");
    for counter in estimate.counters.iter().filter(|it| it.optimised + it.written.unwrap_or(0.0) > 0.0) {
        let written = counter.written.map(number).unwrap_or_default();
        let _ = writeln!(out, "{:25} {written:>18} {:>18}", counter.label, number(counter.optimised));
    }
    out
}
