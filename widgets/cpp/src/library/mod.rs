//! The parts of C++'s and CUDA's headers that are written in C++.
//!
//! A source need not include them. Each starts with lines that say when it is loaded, so that a small kernel does not
//! pay for reading the whole library:
//!
//! - `#pragma provides` lists words, any of which in the source loads it. `*` stands for any ending.
//! - `#pragma only_with` gives a word that must be there too.
//! - `#pragma needs` lists the headers that must come before it.
//!
//! The reader's macros do not reach them. Their functions may be called on the host and in kernels alike, and their
//! instructions count for the line that calls them.

use std::collections::BTreeSet;

use super::preprocess::Preprocessor;
use super::preprocess::lexer::{Class, Token};
use crate::diagnostic::Result;

/// The namespaces that belong to the library.
pub const NAMESPACES: &[&str] =
    &["std", "chrono", "cub", "cuda", "cooperative_groups", "at", "c10", "torch", "nvcuda", "wmma"];

struct Header {
    name: &'static str,
    text: &'static str,
}

macro_rules! headers {
    ($($name:literal,)*) => { &[$(Header { name: $name, text: include_str!($name) },)*] };
}

const HEADERS: &[Header] = headers![
    "addresses.h",
    "algorithm.h",
    "allocator.h",
    "array.h",
    "async_primitives.h",
    "atomic.h",
    "barrier.h",
    "bfloat16.h",
    "bits.h",
    "chrono.h",
    "clusters.h",
    "cooperative_groups.h",
    "core.h",
    "cub.h",
    "driver.h",
    "exceptions.h",
    "experimental.h",
    "fp8.h",
    "function.h",
    "functional.h",
    "half.h",
    "half_constants.h",
    "half_maths.h",
    "iostream.h",
    "iterator.h",
    "kernel_libc.h",
    "libc.h",
    "libc_calendar.h",
    "libc_io.h",
    "libc_time.h",
    "limits.h",
    "map.h",
    "maths.h",
    "memcpy_async.h",
    "memory.h",
    "numeric.h",
    "nvtx.h",
    "other_vectors.h",
    "pairs.h",
    "pipeline.h",
    "ptx.h",
    "random.h",
    "runtime.h",
    "runtime_device.h",
    "runtime_errors.h",
    "runtime_functions.h",
    "runtime_graphs.h",
    "runtime_textures.h",
    "sorting.h",
    "sstream.h",
    "string.h",
    "tensor_map.h",
    "torch.h",
    "tuple.h",
    "type_traits.h",
    "utility.h",
    "varargs.h",
    "vector.h",
    "vector_macros.h",
    "vectors.h",
    "wmma.h",
];

impl Header {
    /// The words of one of its opening `#pragma` lines.
    fn says(&self, pragma: &'static str) -> impl Iterator<Item = &'static str> + use<> {
        let pragmas = self.text.lines().map_while(|line| line.strip_prefix("#pragma "));
        pragmas.filter_map(move |line| line.strip_prefix(pragma)).flat_map(str::split_whitespace)
    }

    fn is_wanted(&self, words: &BTreeSet<&str>) -> bool {
        let is_there = |pattern: &str| {
            words.range(pattern.trim_end_matches('*')..).next().is_some_and(|word| matches(pattern, word))
        };
        self.says("only_with").all(is_there) && self.says("provides").any(is_there)
    }
}

/// Whether a word fits a pattern, which may end in `*`.
pub fn matches(pattern: &str, word: &str) -> bool {
    pattern.strip_suffix('*').map_or(pattern == word, |start| word.starts_with(start))
}

/// The whole words that load some header.
pub fn names<'any>() -> impl Iterator<Item = &'any str> {
    HEADERS
        .iter()
        .flat_map(|header| header.says("provides"))
        .filter(|word| !word.ends_with('*'))
        .map(|word| -> &'any str { word })
}

/// A preprocessor that knows the macros which every source sees.
pub fn macros<'s>() -> Result<Preprocessor<'s>> {
    let mut preprocessor = Preprocessor::default();
    preprocessor.add_built_in(include_str!("macros.h"))?;
    preprocessor.add_built_in(include_str!("host_macros.h"))?;
    Ok(preprocessor)
}

/// The tokens of the headers that a source needs, and of those that provide some other words.
pub fn declarations_for<'s>(
    mut preprocessor: Preprocessor<'s>,
    source: &[Token],
    others: &[&str],
) -> Result<Vec<Token<'s>>> {
    let words = source.iter().filter(|token| token.class == Class::Word).map(|token| &*token.text);
    let (words, mut loaded) = (words.chain(others.iter().copied()).collect(), Vec::new());
    load("core.h", &mut preprocessor, &mut loaded)?;
    HEADERS
        .iter()
        .filter(|header| header.is_wanted(&words))
        .try_for_each(|header| load(header.name, &mut preprocessor, &mut loaded))?;
    Ok(preprocessor.output)
}

fn load(name: &'static str, preprocessor: &mut Preprocessor, loaded: &mut Vec<&'static str>) -> Result<()> {
    let Some(header) = HEADERS.iter().find(|header| header.name == name && !loaded.contains(&name)) else {
        return Ok(());
    };
    loaded.push(name);
    header.says("needs").try_for_each(|needed| load(needed, preprocessor, loaded))?;
    preprocessor.add_built_in(header.text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parser::{Parser, Tokens};
    use crate::tree::{Body, Declaration, Statement, StatementForm};

    fn check_statement(statement: &Statement, owner: &str) {
        match &statement.form {
            StatementForm::Broken(error) => panic!("{owner}: {}", error.message),
            StatementForm::Block(inner) => inner.iter().for_each(|statement| check_statement(statement, owner)),
            StatementForm::If(branches, otherwise) => branches
                .iter()
                .map(|branch| &branch.body)
                .chain(otherwise.as_deref())
                .for_each(|body| check_statement(body, owner)),
            StatementForm::Loop(repeat) => check_statement(&repeat.body, owner),
            _ => {}
        }
    }

    fn check(declarations: &[Declaration], header: &str) {
        for declaration in declarations {
            match declaration {
                Declaration::Broken(broken) => panic!("{header}: {}: {}", broken.name, broken.error.message),
                Declaration::Namespace { members, .. } => check(members, header),
                Declaration::Record(record) => check(record.members.as_deref().unwrap_or_default(), header),
                Declaration::Function(function) => {
                    if let Body::Block(body) = &function.body {
                        check_statement(body, &format!("{header}: {}", function.name.last.text));
                    }
                }
                _ => {}
            }
        }
    }

    #[test]
    fn every_header_parses_after_those_that_it_needs() {
        for header in HEADERS {
            assert!(header.says("needs").all(|name| HEADERS.iter().any(|other| other.name == name)), "{}", header.name);
            let (mut preprocessor, mut loaded) = (macros().unwrap(), Vec::new());
            load("core.h", &mut preprocessor, &mut loaded).unwrap();
            load(header.name, &mut preprocessor, &mut loaded).unwrap();
            check(&Parser::new(&Tokens::new(preprocessor.output).unwrap()).file().unwrap(), header.name);
        }
    }
}
