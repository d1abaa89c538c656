//! Whether a listing's file runs in the lab, and on which launch.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde_json::{Value, json};
use warpbook_lab::{FaultKind, Form, Language, Options, ProgramOptions};
use warpbook_site::diagnostic::{Diagnostic, Location, Severity, listed, shown};
use warpbook_site::listing::{is_lab_line, lab_setting};
use warpbook_site::text::offset_in;
use xxhash_rust::xxh3::xxh3_128;

use super::super::manifest::File;
use super::super::playground::settle_block;
use super::super::surroundings::{Surroundings, without_anchors};
use super::headers::Tree;

/// The instructions of warps and of the host that one file may take, as every build runs them all.
const STEPS: u32 = 2_000_000;
const HOST_STEPS: u64 = 20_000_000;

const SETTINGS: [&str; 7] = ["kernel", "grid", "block", "shared", "arguments", "defines", "faults"];

type Verdict = Result<(), Diagnostic>;

/// By a hash of all that a run depends on, so that neither a second chapter nor `serve` runs a file again.
static VERDICTS: Mutex<BTreeMap<u128, Arc<OnceLock<Verdict>>>> = Mutex::new(BTreeMap::new());

/// The value of each of [`SETTINGS`].
fn settings(file: &File) -> Result<[String; 7], Diagnostic> {
    let mut values = <[String; 7]>::default();
    for (name, value) in file.text.lines().filter_map(lab_setting) {
        let Some(index) = SETTINGS.iter().position(|known| *known == name) else {
            let unknown = file.error(offset_in(&file.text, name), format!("`{name}` is not a setting of the lab"));
            return Err(unknown.hint(format!("the settings are {}", listed(SETTINGS))).suggest(name, SETTINGS));
        };
        // A long list may go on in a second line.
        values[index] = format!("{} {value}", values[index]).trim().to_owned();
    }
    Ok(values)
}

/// What the page needs to open a file, if it runs. One that was written for the lab and does not run gives a warning.
pub(super) fn offer(tree: &Tree) -> Result<Option<Value>, Diagnostic> {
    let file = &tree.files[0];
    let Some(language) = file.path.extension().and_then(|extension| Language::from_extension(extension.to_str()?))
    else {
        return Ok(None);
    };
    let is_program = language.has_main(&warpbook_lab::Source::new(&file.text));
    let has_settings = file.text.lines().any(is_lab_line);
    if !has_settings && !is_program {
        return Ok(None);
    }
    match try_out(tree, language, is_program) {
        Ok(offer) => Ok(Some(offer)),
        Err(why) if has_settings || file.text.contains("__WARPBOOK__") => {
            let message = format!("`{}` has no link to the lab: {}", shown(&file.path), why.message);
            Err(Diagnostic { severity: Severity::Warning, message, ..why }.or_at(|| Location::file(&file.path)))
        }
        Err(_) => Ok(None),
    }
}

fn try_out(tree: &Tree, language: Language, has_main: bool) -> Result<Value, Diagnostic> {
    let file = &tree.files[0];
    let [kernel, grid, block, shared, arguments, defines, faults] = settings(file)?;
    let language = language.dialect(&file.text, Some(&kernel));
    let mut form = Form { kernel, grid, block, shared, arguments };
    let is_program = has_main && form == Form::default();
    if is_program {
        // These are for a reader who turns to one of its kernels.
        (form.grid, form.block) = ("1".into(), "32".into());
    } else if form.grid.is_empty() || (form.block.is_empty() && language != Language::Triton) {
        return Err(
            Diagnostic::error("it has no launch").hint("add lines such as `// LAB grid: 4` and `// LAB block: 256`")
        );
    }
    settle_block(&mut form, language);
    let surroundings = Surroundings::of(tree.files[1..].to_vec(), &defines)?;
    let Form { kernel, grid, block, shared, arguments } = &form;
    let run = if is_program { "program" } else { "kernel" };
    let offer = json!({
        "source": surroundings.opening(language) + &without_anchors(&file.text),
        "language": language.extension(),
        "headers": surroundings.headers(),
        "fields": { "kernel": kernel, "grid": grid, "block": block, "shared": shared, "arguments": arguments, "run": run },
    });

    let facts = xxh3_128(format!("{} {offer} {}", file.path.display(), file.text).as_bytes());
    let verdict = Arc::clone(VERDICTS.lock().unwrap_or_else(PoisonError::into_inner).entry(facts).or_default());
    let must_fault = match faults.as_str() {
        "" | "false" => false,
        "true" => true,
        other => return Err(Diagnostic::error(format!("`faults` is `true` or `false`, and not `{other}`"))),
    };
    let judge = || judge(file, &surroundings, language, (!is_program).then_some(&form), must_fault);
    verdict.get_or_init(judge).clone().map(|()| offer)
}

/// Runs a file within the budget. With no launch, it is a whole program.
fn judge(file: &File, around: &Surroundings, language: Language, launch: Option<&Form>, must_fault: bool) -> Verdict {
    let source = around.source(&file.text);
    let located = |error: warpbook_lab::Diagnostic| around.file(error.file.as_deref(), file).lab_error(error.into());
    let (faults, status) = if let Some(form) = launch {
        let (launch, arguments) = form.parse().map_err(|error| Diagnostic::error(error.message))?;
        let mut options = Options::default();
        options.max_steps = STEPS;
        (warpbook_lab::run_kernel(&source, language, &launch, &arguments, &options).map_err(located)?.faults, 0)
    } else {
        let mut options = ProgramOptions::default();
        (options.max_steps, options.max_host_steps) = (STEPS, HOST_STEPS);
        let report = warpbook_lab::run_program(&source, &options, &mut ()).map_err(located)?;
        (report.faults, report.status.unwrap_or_default())
    };
    match faults.iter().find(|fault| fault.kind == FaultKind::Limit || !must_fault) {
        Some(fault) => {
            let file = around.file(fault.file.as_deref(), file);
            let hint = match fault.kind {
                FaultKind::Limit => "choose a smaller size under `#ifdef __WARPBOOK__`, or a smaller launch",
                _ => "mend it, or add the line `// LAB faults: true` if it is meant to fault",
            };
            let place = Location::of_line(&file.path, &file.text, fault.line as usize);
            Err(Diagnostic::error(&fault.message).at(place).hint(hint))
        }
        None if must_fault && faults.is_empty() => Err(Diagnostic::error("it is meant to fault, but does not")),
        None if !must_fault && status != 0 => Err(Diagnostic::error(format!("it ends with status {status}"))),
        None => Ok(()),
    }
}
