//! Runs a module in an interpreter. It has no imports, so all that it can do is compute.
//!
//! Each call gets an instance of its own, so no figure depends on the one before, and chapters can draw at the same time.
//! Every message here goes on from a subject, such as "the module".

use warpbook_kit::wire::{MAX_BYTES, VERSION};
use warpbook_model::notation::text::number;
use wasmi::errors::LimiterError;
use wasmi::{CompilationMode, Config, Engine, ExternType, ResourceLimiter, Store, TrapCode, ValType};

use super::meter::{self, FUEL, PAGE_BYTES};
use crate::diagnostic::Diagnostic;
use crate::limits::{MODULE_BYTES, MODULE_CALL_DEPTH, MODULE_FUEL, MODULE_MEMORY_BYTES, MODULE_TABLE_ENTRIES};

pub(super) const REBUILD: &str = "mend its source, and compile it with `warpbook build-widgets`";
const USE_THE_KIT: &str = "compile a crate that calls the kit's `export!`; `warpbook new-widget NAME` starts one";

/// The one function that every version of the interface has.
const VERSION_FUNCTION: &str = "warpbook_version";
/// The others, each with the number of its arguments.
const FUNCTIONS: [(&str, usize); 4] =
    [("warpbook_declare", 0), ("warpbook_reserve", 1), ("warpbook_draw", 0), ("warpbook_panic", 0)];

/// The characters of a panic's message that are shown.
const PANIC_CHARACTERS: usize = 500;

/// A module with its limits written in, ready to run.
pub(super) struct Program {
    /// What is run, here and in the page.
    pub bytes: Vec<u8>,
    compiled: wasmi::Module,
}

impl Program {
    pub fn new(original: &[u8]) -> Result<Self, Diagnostic> {
        check_file(original)?;
        let engine = engine();
        let invalid = |why: &dyn std::fmt::Display| {
            Diagnostic::error(format!("is damaged, or uses a kind of WebAssembly that widgets may not: {why}"))
                .hint("compile it again with `warpbook build-widgets`, without SIMD or threads")
        };
        check_outline(&wasmi::Module::new(&engine, original).map_err(|why| invalid(&why))?)?;
        let bytes = meter::with_limits(original).map_err(|why| invalid(&why))?;
        let compiled = wasmi::Module::new(&engine, &bytes).map_err(|why| invalid(&why))?;
        let program = Self { bytes, compiled };
        program.check_version()?;
        FUNCTIONS.iter().try_for_each(|&(name, arguments)| check_function(&program.compiled, name, arguments))?;
        Ok(program)
    }

    fn check_version(&self) -> Result<(), Diagnostic> {
        let version = Instance::new(self).and_then(|mut instance| instance.call(VERSION_FUNCTION, ()));
        let version = version.map_err(|what| Diagnostic::error(format!("does not start: it {what}")).hint(REBUILD))?;
        let (age, hint) = match version {
            VERSION => return Ok(()),
            ..VERSION => ("is not one that any warpbook has had", "compile it again with `warpbook build-widgets`"),
            _ => ("is newer than this warpbook", "update warpbook, or compile it again with `warpbook build-widgets`"),
        };
        let message = format!("is for interface version {version}, which {age}; this one runs version {VERSION}");
        Err(Diagnostic::error(message).hint(hint))
    }

    /// What it declares, in JSON.
    pub fn declaration(&self) -> Result<String, Diagnostic> {
        let text = Instance::new(self).and_then(|mut instance| instance.call_for_text("warpbook_declare"));
        text.map_err(|what| Diagnostic::error(format!("does not declare its widgets: it {what}")).hint(REBUILD))
    }

    /// Its answer to a request, both in JSON, or else what happened.
    pub fn draw(&self, request: &str) -> Result<String, String> {
        let mut instance = Instance::new(self)?;
        let room = instance.call("warpbook_reserve", request.len() as u32)?;
        let written = instance.memory.write(&mut instance.store, room as usize, request.as_bytes());
        written.map_err(|_| "reserved room for the request outside its memory")?;
        instance.call_for_text("warpbook_draw")
    }
}

/// An interpreter of WebAssembly 2.0 without SIMD, which is what rustc writes and every browser runs.
fn engine() -> Engine {
    let mut config = Config::default();
    config.wasm_multi_memory(false).wasm_tail_call(false).wasm_extended_const(false);
    config.ignore_custom_sections(true).set_max_recursion_depth(MODULE_CALL_DEPTH);
    Engine::new(config.compilation_mode(CompilationMode::LazyTranslation))
}

fn check_file(bytes: &[u8]) -> Result<(), Diagnostic> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Diagnostic::error("is only Git LFS's pointer to the module").hint("run `git lfs pull`"));
    }
    if !bytes.starts_with(b"\0asm") {
        return Err(Diagnostic::error("is not WebAssembly").hint("name the file that `warpbook build-widgets` writes"));
    }
    if bytes.len() > MODULE_BYTES {
        let large = Diagnostic::error(format!("is larger than the limit of {} MiB", MODULE_BYTES >> 20));
        return Err(
            large.hint("compile it with `warpbook build-widgets`, which makes it small, and give it data by `:data:`")
        );
    }
    Ok(())
}

/// Checks what must hold before the module can be given its limits and asked for its version.
fn check_outline(module: &wasmi::Module) -> Result<(), Diagnostic> {
    if let Some(import) = module.imports().next() {
        let name = format!("{}.{}", import.module(), import.name());
        let message = format!("imports `{}`, but a widget may import nothing", printable(&name));
        let hint = "compile it for wasm32-unknown-unknown, without crates that call JavaScript or the system";
        return Err(Diagnostic::error(message).hint(hint));
    }
    check_function(module, VERSION_FUNCTION, 0)?;
    let Some(ExternType::Memory(memory)) = module.get_export("memory") else {
        return Err(Diagnostic::error("does not export its `memory`").hint(USE_THE_KIT));
    };
    if memory.minimum() > (MODULE_MEMORY_BYTES / PAGE_BYTES) as u64 {
        let message = format!("starts with more memory than the limit of {} MiB", MODULE_MEMORY_BYTES >> 20);
        return Err(Diagnostic::error(message).hint("make its static arrays smaller"));
    }
    if module.get_export(FUEL).is_some() {
        return Err(Diagnostic::error(format!("exports `{FUEL}`, a name that warpbook keeps for itself")).hint(REBUILD));
    }
    Ok(())
}

fn check_function(module: &wasmi::Module, name: &str, arguments: usize) -> Result<(), Diagnostic> {
    let Some(ExternType::Func(function)) = module.get_export(name) else {
        return Err(Diagnostic::error(format!("does not export the function `{name}`")).hint(USE_THE_KIT));
    };
    if function.params() != vec![ValType::I32; arguments] || function.results() != [ValType::I32] {
        let signature = format!("({}) -> i32", vec!["i32"; arguments].join(", "));
        return Err(Diagnostic::error(format!("exports a `{name}` whose type is not `{signature}`")).hint(USE_THE_KIT));
    }
    Ok(())
}

/// A module's own words, made fit for a terminal.
fn printable(text: &str) -> String {
    let shown: String = text.chars().take(PANIC_CHARACTERS).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(PANIC_CHARACTERS).is_some() { shown + "…" } else { shown }
}

/// A running copy of a program.
struct Instance {
    store: Store<Growth>,
    exports: wasmi::Instance,
    memory: wasmi::Memory,
}

impl Instance {
    fn new(program: &Program) -> Result<Self, String> {
        let mut store = Store::new(program.compiled.engine(), Growth::default());
        store.limiter(|growth| growth);
        let exports = wasmi::Instance::new(&mut store, &program.compiled, &[])
            .map_err(|error| format!("failed while it was set up: {error}"))?;
        let memory = exports.get_memory(&store, "memory").ok_or("does not export its `memory`")?;
        Ok(Self { store, exports, memory })
    }

    fn call(&mut self, function: &str, arguments: impl wasmi::WasmParams) -> Result<u32, String> {
        self.call_plainly(function, arguments).map_err(|error| self.explain(&error))
    }

    fn call_plainly<A: wasmi::WasmParams>(&mut self, function: &str, arguments: A) -> Result<u32, wasmi::Error> {
        self.exports.get_typed_func::<A, u32>(&self.store, function)?.call(&mut self.store, arguments)
    }

    fn call_for_text(&mut self, function: &str) -> Result<String, String> {
        let address = self.call(function, ())?;
        self.text_at(address)
    }

    /// A text is its length in four bytes, and then its UTF-8.
    fn text_at(&self, address: u32) -> Result<String, String> {
        const OUTSIDE: &str = "gave an answer that lies outside its memory";
        let rest = self.memory.data(&self.store).get(address as usize..).ok_or(OUTSIDE)?;
        let (length, rest) = rest.split_first_chunk().ok_or(OUTSIDE)?;
        let length = u32::from_le_bytes(*length) as usize;
        if length > MAX_BYTES {
            return Err(format!("gave an answer that is longer than the limit of {} MiB", MAX_BYTES >> 20));
        }
        let text = std::str::from_utf8(rest.get(..length).ok_or(OUTSIDE)?);
        text.map(str::to_owned).map_err(|_| "gave an answer that is not UTF-8".to_owned())
    }

    /// What made a call fail.
    fn explain(&mut self, error: &wasmi::Error) -> String {
        let fuel = self.exports.get_global(&self.store, FUEL).and_then(|global| global.get(&self.store).i32());
        if fuel.is_some_and(|left| left < 0) {
            let millions = number(f64::from(MODULE_FUEL) / 1e6);
            return format!("ran past the limit of {millions} million instructions, and may be in an endless loop");
        }
        if self.store.data().was_refused_memory {
            return format!("needs more memory than the limit of {} MiB", MODULE_MEMORY_BYTES >> 20);
        }
        if error.as_trap_code() == Some(TrapCode::StackOverflow) {
            return format!("ran out of stack, of which the limit is {MODULE_CALL_DEPTH} calls inside each other");
        }
        let panic = self.call_plainly("warpbook_panic", ()).ok().and_then(|address| self.text_at(address).ok());
        match panic.filter(|message| !message.is_empty()) {
            Some(message) => format!("panicked at {}", printable(&message)),
            None => format!("trapped: {error}"),
        }
    }
}

/// Watches a module grow. The memory's own maximum is its limit; this only notes that it was reached.
#[derive(Default)]
struct Growth {
    was_refused_memory: bool,
}

impl ResourceLimiter for Growth {
    fn memory_growing(&mut self, _: usize, wanted: usize, _: Option<usize>) -> Result<bool, LimiterError> {
        self.was_refused_memory |= wanted > MODULE_MEMORY_BYTES;
        Ok(true)
    }

    fn table_growing(&mut self, _: usize, wanted: usize, _: Option<usize>) -> Result<bool, LimiterError> {
        Ok(wanted <= MODULE_TABLE_ENTRIES)
    }

    fn instances(&self) -> usize {
        1
    }

    fn tables(&self) -> usize {
        4
    }

    fn memories(&self) -> usize {
        1
    }
}
