//! A book's own widgets, which come as WebAssembly modules. `docs/widget-modules.md` specifies them.
//!
//! `meter` writes the limits into a module, and `program` runs it. The kit checks all that it declares and draws, and
//! makes widgets of it that the rest of the build cannot tell from built-in ones. `catalogue` finds either kind by name.

mod catalogue;
mod meter;
mod program;

use std::io::Write;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock, Weak};

use base64::Engine;
use flate2::Compression;
use flate2::write::GzEncoder;
use warpbook_figures::{Refusal, Widget};
use xxhash_rust::xxh3::xxh3_128;

pub use self::catalogue::Catalogue;
use self::program::{Program, REBUILD};
use crate::config::ModuleSettings;
use crate::diagnostic::Diagnostic;

/// A module that is fit to run.
pub struct Module {
    /// Its name in `book.toml`.
    pub name: String,
    pub widgets: Vec<&'static Widget>,
    /// Its file, as `book.toml` names it.
    file: String,
    hash: u128,
    program: Arc<Program>,
    script: OnceLock<String>,
}

impl Module {
    /// Checks a module's `bytes`, and reads its declaration.
    pub fn new(settings: &ModuleSettings, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let file = settings.file.display().to_string();
        let about_module = |fault: Diagnostic| Diagnostic {
            message: format!("the module `{file}` {}", fault.message),
            ..fault.at(settings.location.clone())
        };
        let program = Arc::new(Program::new(bytes).map_err(about_module)?);
        let widgets = declared_widgets(&program).map_err(about_module)?;
        Ok(Self { name: settings.name.clone(), widgets, file, hash: xxh3_128(bytes), program, script: OnceLock::new() })
    }

    /// Whether [`Module::new`] would give this one again.
    fn is_made_from(&self, settings: &ModuleSettings, bytes: &[u8]) -> bool {
        self.name == settings.name && settings.file.as_os_str() == &*self.file && self.hash == xxh3_128(bytes)
    }

    /// What to tell an author about a refusal by one of its widgets, if that is the module's own fault.
    pub fn advice(&self, refusal: &Refusal) -> Option<String> {
        refusal.fault.then(|| format!("the fault is in the module `{}`: {REBUILD}", self.file))
    }

    /// The site path and the text of the script that carries it. A page opened from `file://` can load nothing else.
    pub fn script(&self) -> (String, String) {
        let text = self.script.get_or_init(|| {
            let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
            let packed = gzip.write_all(&self.program.bytes).and_then(|()| gzip.finish());
            let base64 = base64::engine::general_purpose::STANDARD.encode(packed.expect("memory takes any write"));
            format!(
                "(globalThis.warpbookBundles ??= {{}})[\"modules/{}\"] = {{ gzipBase64: \"{base64}\" }};\n",
                self.name
            )
        });
        (format!("assets/modules/{}.wasm.js", self.name), text.clone())
    }
}

impl PartialEq for Module {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.file, self.hash) == (&other.name, &other.file, other.hash)
    }
}

impl std::fmt::Debug for Module {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Module").field("file", &self.file).finish_non_exhaustive()
    }
}

/// A message here goes on from the module's name.
fn declared_widgets(program: &Arc<Program>) -> Result<Vec<&'static Widget>, Diagnostic> {
    let handle = Handle(AssertUnwindSafe(Arc::downgrade(program)));
    Widget::from_module(&program.declaration()?, Box::new(handle))
        .map_err(|why| Diagnostic::error(format!("has a faulty declaration: {why}")).hint(REBUILD))
}

/// How a widget reaches its program. Widgets live for ever, and `serve` must be able to free a module that was replaced.
struct Handle(AssertUnwindSafe<Weak<Program>>);

impl warpbook_kit::host::Module for Handle {
    fn draw(&self, request: &str) -> Result<String, String> {
        let program = self.0.upgrade().ok_or("its module has been replaced")?;
        program.draw(request).map_err(|what| format!("it {what}"))
    }
}
