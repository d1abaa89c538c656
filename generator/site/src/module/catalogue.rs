//! The widgets that a book can use: its own, and behind them the built-in ones.
//!
//! A book's own widget hides a built-in widget or directive of its name, and gets no warning for it. Otherwise a release
//! that added one would break the book.

use std::path::Path;
use std::sync::Arc;

use warpbook_figures::{WIDGETS, Widget};

use super::Module;
use crate::config::ModuleSettings;
use crate::diagnostic::{Diagnostic, listed};
use crate::sources::Sources;

/// The default has only the built-in widgets.
#[derive(Debug, Default, PartialEq)]
pub struct Catalogue {
    modules: Vec<Arc<Module>>,
    /// The modules that the book names, but that cannot be used.
    unusable: Vec<ModuleSettings>,
}

impl Catalogue {
    /// Loads the modules of the book in `root`. Those of the `last` build that have not changed are used again.
    pub fn load(root: &Path, named: &[ModuleSettings], sources: &Sources, last: &Self) -> (Self, Vec<Diagnostic>) {
        let (mut catalogue, mut diagnostics) = (Self::default(), Vec::new());
        for settings in named {
            let module = read(root, settings, sources).and_then(|bytes| {
                let kept = last.modules.iter().find(|module| module.is_made_from(settings, &bytes));
                kept.cloned().map_or_else(|| Module::new(settings, &bytes).map(Arc::new), Ok)
            });
            if let Err(diagnostic) = module.and_then(|module| catalogue.add(module)) {
                diagnostics.push(diagnostic.or_at(|| settings.location.clone()));
                catalogue.unusable.push(settings.clone());
            }
        }
        (catalogue, diagnostics)
    }

    fn add(&mut self, module: Arc<Module>) -> Result<(), Diagnostic> {
        for widget in &module.widgets {
            if let Some(other) = self.module_of(widget.name) {
                let message = format!("`{}` and `{}` both have a widget `{}`", other.file, module.file, widget.name);
                return Err(Diagnostic::error(message).hint("rename one, and run `warpbook build-widgets`"));
            }
        }
        self.modules.push(module);
        Ok(())
    }

    pub fn modules(&self) -> impl Iterator<Item = &Module> {
        self.modules.iter().map(|module| &**module)
    }

    /// The module that has the widget with this name, unless that is built in or unknown.
    pub fn module_of(&self, widget: &str) -> Option<&Module> {
        self.modules().find(|module| module.widgets.iter().any(|own| own.name == widget))
    }

    /// Every widget, the book's own first.
    pub fn all(&self) -> impl Iterator<Item = &'static Widget> {
        let own = self.modules().flat_map(|module| module.widgets.iter().copied());
        own.chain(WIDGETS.iter().copied().filter(|widget| self.module_of(widget.name).is_none()))
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.all().map(|widget| widget.name)
    }

    pub fn find(&self, name: &str) -> Option<&'static Widget> {
        self.all().find(|widget| widget.name == name)
    }

    /// Whether a name that is unknown might be that of a widget in a module that cannot be used.
    pub fn is_incomplete(&self) -> bool {
        !self.unusable.is_empty()
    }

    /// Gives the error about an unknown name a better hint, if a module that cannot be used may be the cause.
    pub fn explain(&self, unknown: Diagnostic) -> Diagnostic {
        if !self.is_incomplete() {
            return unknown;
        }
        let files: Vec<_> = self.unusable.iter().map(|settings| settings.file.to_string_lossy()).collect();
        let files = listed(files.iter().map(|file| &**file));
        unknown.hint(format!("it may be among the widgets of {files}, which could not be loaded; mend that first"))
    }
}

/// A module that is still to be compiled is only a warning, so that starting a widget does not break the book.
fn read(root: &Path, settings: &ModuleSettings, sources: &Sources) -> Result<Vec<u8>, Diagnostic> {
    let file = root.join(&settings.file);
    sources.bytes(&file).map_err(|unreadable| {
        if settings.crate_folder.is_none() || file.symlink_metadata().is_ok() {
            return unreadable;
        }
        Diagnostic::warning(format!("the module `{}` has not been compiled yet", settings.file.display()))
            .hint("run `warpbook build-widgets`, and commit the module with the book")
    })
}
