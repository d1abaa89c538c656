//! A file with the headers of its own that it includes, and all of them as one text that compiles alone.

use std::collections::HashMap;
use std::path::Path;

use warpbook_lab::{Colour, Language};
use warpbook_site::diagnostic::{Diagnostic, shown};
use warpbook_site::markdown::Renderer;
use warpbook_site::sources::normalise;

use super::super::manifest::File;
use super::super::surroundings::without_anchors;

/// The most headers of one file, and the most bytes once they are pasted in.
const HEADERS: usize = 200;
const BYTES: usize = 4 << 20;

/// A file, and every header that it reaches through `#include "…"`.
pub(super) struct Tree {
    /// The file comes first.
    pub files: Vec<File>,
    /// The lines of each, as the reader sees them.
    lines: Vec<Vec<Line>>,
}

struct Line {
    text: String,
    meaning: Meaning,
}

/// What a line tells the preprocessor, as far as pasting is concerned.
#[derive(PartialEq)]
enum Meaning {
    /// The name, and the header's index once it has been found.
    Include(String, Option<usize>),
    Once,
    If,
    EndIf,
    Other,
}

/// Each line of C or C++, and what it says.
fn lines(text: &str) -> Vec<Line> {
    let pieces = Language::Cuda.colour(text);
    let is_commented: Vec<bool> =
        pieces.iter().flat_map(|(colour, piece)| piece.bytes().map(|_| *colour == Colour::Comment)).collect();
    let read = |line: &str| {
        let start = warpbook_site::text::offset_in(text, line.trim_start());
        let directive = line.trim_start().strip_prefix('#').filter(|_| !is_commented[start]).unwrap_or("").trim_start();
        let quoted = || Some(directive.strip_prefix("include")?.trim_start().strip_prefix('"')?.split_once('"')?.0);
        let meaning = match quoted() {
            Some(name) => Meaning::Include(name.into(), None),
            None if directive.split_whitespace().take(2).eq(["pragma", "once"]) => Meaning::Once,
            None if directive.starts_with("if") => Meaning::If,
            None if directive.starts_with("endif") => Meaning::EndIf,
            None => Meaning::Other,
        };
        Line { text: line.into(), meaning }
    };
    text.split_inclusive('\n').map(read).collect()
}

impl Tree {
    /// A header that is not beside the file which includes it is taken to be the system's.
    pub fn read(renderer: &mut Renderer, path: &Path) -> Result<Self, Diagnostic> {
        let mut tree = Self { files: vec![File::read(renderer, path.to_owned())?], lines: Vec::new() };
        while let Some(file) = tree.files.get(tree.lines.len()) {
            let (folder, mut lines) = (file.path.with_file_name(""), lines(&without_anchors(&file.text)));
            for line in &mut lines {
                let Meaning::Include(name, found) = &mut line.meaning else { continue };
                let header = normalise(&folder.join(&*name));
                let index = tree.files.iter().position(|file| file.path == header).unwrap_or(tree.files.len());
                if index == tree.files.len() {
                    let file = File::find(renderer, header).map_err(|why| unreadable(path, name, &why));
                    let Some(file) = file? else { continue };
                    tree.files.push(file);
                }
                *found = Some(index);
                if tree.files.len() > HEADERS {
                    return Err(too_large(path, &format!("{HEADERS} headers")));
                }
            }
            tree.lines.push(lines);
        }
        Ok(tree)
    }

    /// The file, with each header in place of the lines that include it.
    pub fn pasted(&self) -> Result<String, Diagnostic> {
        let mut paster = Paster { tree: self, text: String::new(), open: Vec::new(), is_certain: HashMap::new() };
        paster.paste(0, false);
        if paster.text.len() > BYTES {
            return Err(too_large(&self.files[0].path, &format!("{} MiB with its headers", BYTES >> 20)));
        }
        Ok(paster.text)
    }
}

fn unreadable(path: &Path, header: &str, why: &Diagnostic) -> Diagnostic {
    Diagnostic::warning(format!("`{}` is not published, as it needs `{header}`: {}", shown(path), why.message))
        .hint("mend the header, or add `no-file` after the listing's language")
}

fn too_large(path: &Path, limit: &str) -> Diagnostic {
    Diagnostic::warning(format!("`{}` is not published, as it passes the limit of {limit}", shown(path)))
        .hint("add `no-file` after the listing's language")
}

struct Paster<'a> {
    tree: &'a Tree,
    text: String,
    /// The files that are being pasted, outermost first.
    open: Vec<usize>,
    /// The headers with `#pragma once` that have been pasted, and whether that was outside every `#if`.
    is_certain: HashMap<usize, bool>,
}

impl Paster<'_> {
    fn paste(&mut self, index: usize, is_conditional: bool) {
        self.open.push(index);
        let (tree, mut conditions) = (self.tree, 0_usize);
        for Line { text, meaning } in &tree.lines[index] {
            match meaning {
                _ if self.text.len() > BYTES => break,
                Meaning::Include(name, Some(header)) => {
                    self.include(*header, name, is_conditional || conditions > 0);
                    // A comment after the name may go on in the next line.
                    let rest = text.splitn(3, '"').nth(2).unwrap_or_default();
                    self.text += rest.trim_start();
                    continue;
                }
                Meaning::Once if index > 0 => continue,
                Meaning::If => conditions += 1,
                Meaning::EndIf => conditions = conditions.saturating_sub(1),
                _ => {}
            }
            self.text.push_str(text);
        }
        self.open.pop();
    }

    fn include(&mut self, header: usize, name: &str, is_conditional: bool) {
        if self.open.contains(&header) || self.is_certain.get(&header) == Some(&true) {
            return;
        }
        let is_once = self.tree.lines[header].iter().any(|line| line.meaning == Meaning::Once);
        // Only the compiler knows which of its copies count, so they get a guard.
        let is_guarded = is_once && (self.is_certain.insert(header, !is_conditional).is_some() || is_conditional);
        self.text += &format!("// ----- Start of {name} -----\n");
        if is_guarded {
            self.text += &format!("#ifndef PASTED_HEADER_{header}\n#define PASTED_HEADER_{header}\n");
        }
        self.paste(header, is_conditional);
        self.text += if self.text.ends_with('\n') { "" } else { "\n" };
        self.text += if is_guarded { "#endif\n" } else { "" };
        self.text += &format!("// ----- End of {name} -----\n");
    }
}
