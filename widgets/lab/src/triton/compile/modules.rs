//! Reads files, follows imports within a package, and looks up names.

use super::object::{Mark, Object};
use super::{Binding, Compiler, Frame, LIBRARY, Scope};
use crate::diagnostic::Result;
use crate::limits;
use crate::python::parser::parse_fully;
use crate::python::tree::{Action, Statement, walk};
use crate::source::Span;
use crate::syntax::among;

/// Packages for which no file is looked for.
const INSTALLED: &str = "tl libdevice triton torch numpy math os sys itertools functools operator typing importlib";
/// The folders above a file in which the top of its package is looked for.
const PACKAGE_DEPTH: usize = 8;
const PYTHON_NAMES: &str = "len list tuple range float int bool str isinstance hasattr getattr print min max abs sum \
    dict filter map zip enumerate reversed any all";

impl<'s> Compiler<'s> {
    pub fn read_main(&mut self) -> Result<()> {
        let tree = self.read(self.source.path, self.source.text, 0)?.1;
        self.frame.scope = 0;
        self.find_jitted(tree)
    }

    /// Parses a file, follows its host code, and gives its scope and its tree.
    fn read(&mut self, path: &str, text: &'s str, file: u32) -> Result<(usize, &'s [Statement<'s>])> {
        let tree = parse_fully(text).map_err(|mut error| {
            error.span = error.span.map(|span| span.in_file(file));
            error.in_file((file != 0).then_some(path))
        })?;
        let (tree, scope) = (self.trees[self.modules.len()].get_or_init(|| tree), self.scopes.len());
        self.modules.push((path.into(), scope));
        self.scopes.push(Scope { file, ..Scope::default() });
        let caller = std::mem::replace(&mut self.frame, Frame { scope, is_host: true, ..Frame::default() });
        let (span, has_constexpr) = (self.span, self.has_constexpr);
        self.follow_module(tree);
        (self.frame, self.span, self.has_constexpr) = (caller, span, has_constexpr);
        Ok((scope, tree))
    }

    /// Lists the marked functions. Those inside host functions and classes are taken as if they stood outside.
    fn find_jitted(&mut self, block: &'s [Statement<'s>]) -> Result<()> {
        let mut functions = Vec::new();
        walk(block, &mut |it| {
            functions.extend(if let Action::Define(function) = &it.action { Some(function) } else { None })
        });
        for function in functions {
            self.spend(self.jitted.len())?;
            let own = self.closure(function);
            if own.mark != Mark::Jit {
                self.find_jitted(&function.body)?;
            } else if self.jitted.iter().all(|known| known.function.name != function.name) {
                match self.names().get(function.name).map(|binding| binding.object.clone()) {
                    Some(Object::Function(bound)) if bound.mark == Mark::Jit => self.jitted.push(bound),
                    Some(_) => self.jitted.push(own),
                    None => {
                        self.bind(function.name, Object::Function(own));
                        self.jitted.push(own);
                    }
                }
            }
        }
        Ok(())
    }

    /// The names of the part of `tl` that is written in Triton.
    pub fn library_names(&mut self) -> Result<&super::Names<'s>> {
        let scope = match self.modules.iter().map(|module| module.1).find(|&scope| self.scopes[scope].file == LIBRARY) {
            Some(scope) => scope,
            None => self.read("", concat!(include_str!("library.triton"), include_str!("inductor.triton")), LIBRARY)?.0,
        };
        Ok(&self.scopes[scope].names)
    }

    /// The scope of the module that a file means by a dotted path.
    fn module(&mut self, from: u32, path: &str) -> Result<Option<usize>> {
        const SEARCH_STEPS: usize = 2000;
        let (Some(headers), name) = (self.source.headers, path.trim_start_matches('.')) else { return Ok(None) };
        self.spend(SEARCH_STEPS)?;
        let from = self.kernel.file(Span::START.in_file(from)).unwrap_or(self.source.path).to_owned();
        let climbs = match path.len() - name.len() {
            0 => 0..if name.contains('.') { PACKAGE_DEPTH } else { 1 },
            dots => dots - 1..dots,
        };
        let stems =
            climbs.map(|climb| "../".repeat(climb) + if name.is_empty() { "." } else { "" } + &name.replace('.', "/"));
        let mut files = stems.flat_map(|stem| [format!("{stem}.py"), format!("{stem}/__init__.py")]);
        let Some(header) = files.find_map(|file| headers.find(&file, &from, true)) else { return Ok(None) };
        if let Some(known) = self.modules.iter().find(|module| module.0 == header.path) {
            return Ok(Some(known.1));
        }
        self.imported_bytes += header.text.len();
        if self.kernel.files.len() >= limits::MODULES || self.imported_bytes > limits::INCLUDED_BYTES {
            return self.fail(format!(
                "the kernel imports more than {} files or {} bytes",
                limits::MODULES,
                limits::INCLUDED_BYTES
            ));
        }
        let text = self.texts[self.kernel.files.len()].get_or_init(|| header.text);
        self.kernel.files.push(header.path.clone());
        Ok(Some(self.read(&header.path, text, self.kernel.files.len() as u32)?.0))
    }

    /// What a file means by a dotted path: a name in a module, a module, or else something installed.
    pub fn import(&mut self, file: u32, path: &str) -> Result<Binding<'s>> {
        self.spend(path.len())?;
        self.enter()?;
        let found = self.find_import(file, path);
        self.leave(found)
    }

    fn find_import(&mut self, file: u32, path: &str) -> Result<Binding<'s>> {
        let plain = |object| Binding { object, order: 0, is_constexpr: true };
        if among(path.split('.').next().unwrap_or(""), INSTALLED) {
            return self.library(path).map(plain);
        }
        if let Some((start, name)) = path.rsplit_once('.') {
            // The last dot of `..name` is part of the module's path.
            let module = if start.chars().all(|c| c == '.') { &path[..=start.len()] } else { start };
            // A package's `from . import name` means the module of that name.
            let is_itself = |binding: &Binding| match &binding.object {
                Object::Import { path: own, .. } => path.ends_with(&**own),
                _ => false,
            };
            if let Some(scope) = self.module(file, module)?
                && !self.scopes[scope].names.get(name).is_some_and(is_itself)
                && let Some(binding) = self.in_scope(scope, name)?
            {
                return Ok(binding);
            }
        }
        Ok(plain(match self.module(file, path)? {
            Some(scope) => Object::Module { scope, file, path: path.into() },
            None => Object::Module { scope: usize::MAX, file, path: path.into() },
        }))
    }

    /// A name of one scope, with any import followed.
    pub fn in_scope(&mut self, scope: usize, name: &str) -> Result<Option<Binding<'s>>> {
        let Some(Scope { file, names, starred, .. }) = self.scopes.get(scope) else { return Ok(None) };
        match names.get(name).cloned() {
            Some(Binding { object: Object::Import { file, path }, order, .. }) => {
                let found = Binding { order, ..self.import(file, &path)? };
                if let Some(binding) = self.scopes[scope].names.get_mut(name) {
                    *binding = found.clone();
                }
                Ok(Some(found))
            }
            Some(binding) => Ok(Some(binding)),
            None => {
                let file = *file;
                for module in starred.clone() {
                    let found = self.import(file, &[module, name].concat())?;
                    match &found.object {
                        Object::Module { scope: usize::MAX, .. } => {}
                        Object::Library(path) if !self.is_known(path)? => {}
                        _ => return Ok(Some(found)),
                    }
                }
                Ok(None)
            }
        }
    }

    pub fn look_up(&mut self, name: &str) -> Result<Object<'s>> {
        match name {
            "None" => return Ok(Object::None),
            "True" | "False" => return Ok(Object::Bool(name == "True")),
            _ => {}
        }
        let mut next = Some(self.frame.scope);
        while let Some(scope) = next {
            if let Some(binding) = self.in_scope(scope, name)? {
                return self.usable(name, binding, scope != self.frame.scope);
            }
            next = self.scopes[scope].parent;
            self.spend(1)?;
        }
        if among(name, PYTHON_NAMES) || among(name, "tl triton libdevice") {
            return Ok(Object::Library(name.into()));
        }
        let scopes = [self.frame.scope, self.scopes[self.frame.scope].parent.unwrap_or(0)];
        let known = scopes.iter().flat_map(|&scope| self.scopes[scope].names.keys().copied());
        let error = self.error(format!("`{name}` is not defined"));
        Err(if self.frame.is_host { error } else { error.suggesting(name, known) })
    }

    /// A name's object, unless it is one that the present code may not use.
    pub fn usable(&mut self, name: &str, binding: Binding<'s>, is_global: bool) -> Result<Object<'s>> {
        self.has_constexpr |= self.frame.is_host && binding.is_constexpr && binding.object.is_number();
        let is_data = binding.object.is_number() || matches!(binding.object, Object::Text(_) | Object::Tuple(_));
        match binding.object {
            Object::Unknown(reason) => self.fail(format!("`{name}` {reason}")),
            _ if is_global && is_data && !binding.is_constexpr && !self.frame.is_host => self.fail_with(
                format!("a Triton kernel cannot read the global variable `{name}`"),
                format!("pass it as an argument, or make it with `{name} = tl.constexpr(…)`"),
            ),
            object => Ok(object),
        }
    }
}
