//! Scanners for the languages that fill most technical books, and for CUDA and PTX, which have no published grammar.
//!
//! They only tell tokens apart, which is all that our few colours need, and is far less work than an editor's grammar
//! does. Each takes any text, as a listing is often a fragment. One that meets what it cannot follow gives up.

mod braces;
mod css;
mod cuda;
mod data;
mod javascript;
mod lengths;
mod markup;
mod ptx;
mod python;
mod rust;
mod scanner;
mod shell;
mod yaml;

use self::scanner::Scanner;
pub(super) use self::scanner::{Class, Span};

/// A language that has a scanner.
pub(super) struct Language {
    /// What a listing may call it. The published grammars know it by the first.
    pub names: &'static [&'static str],
    /// Reads all the code.
    read: fn(&mut Scanner),
}

const LANGUAGES: [Language; 15] = [
    Language { names: &["rust", "rs"], read: rust::read },
    Language {
        names: &["cpp", "cuda", "cu", "cuh", "cuda-c++", "hip", "c", "h", "c++", "cc", "cxx", "hpp"],
        read: cuda::read,
    },
    Language { names: &["ptx"], read: ptx::read },
    Language { names: &["python", "py", "python3", "triton"], read: python::read },
    Language { names: &["js", "javascript", "mjs", "cjs"], read: javascript::read },
    Language { names: &["ts", "typescript"], read: javascript::read_typescript },
    Language { names: &["go", "golang"], read: braces::read_go },
    Language { names: &["java"], read: braces::read_java },
    Language { names: &["sh", "shell", "bash", "zsh"], read: shell::read },
    Language { names: &["json", "jsonc"], read: data::read_json },
    Language { names: &["toml"], read: data::read_toml },
    Language { names: &["yaml", "yml"], read: yaml::read },
    Language { names: &["html", "htm"], read: markup::read_html },
    Language { names: &["xml", "svg"], read: markup::read_xml },
    Language { names: &["css"], read: css::read },
];

impl Language {
    /// The language called `name`, in lower case.
    pub fn find(name: &str) -> Option<&'static Self> {
        LANGUAGES.iter().find(|language| language.names.contains(&name))
    }

    /// The coloured parts of `code`, in order. None if the scanner gave up.
    pub fn scan(&self, code: &str) -> Option<Vec<Span>> {
        let mut scanner = Scanner::new(code);
        (self.read)(&mut scanner);
        scanner.finish()
    }
}

#[cfg(test)]
mod tests;
