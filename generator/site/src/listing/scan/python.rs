//! Python, with the built-ins of Numba's CUDA kernels.

use std::sync::LazyLock;

use super::lengths;
use super::scanner::{Class, Scanner, Vocabulary};

static WORDS: LazyLock<Vocabulary> = LazyLock::new(|| {
    Vocabulary::new(&[
        (Class::Constant, "True False None"),
        (
            Class::Keyword,
            "and as assert async await break class continue def del elif else except finally for from global if \
             import in is lambda nonlocal not or pass raise return try while with yield",
        ),
        (Class::Type, "bool bytes dict list set str tuple"),
        (
            Class::Builtin,
            "self abs enumerate len max min print range sum zip threadIdx blockIdx blockDim gridDim syncthreads \
             syncwarp",
        ),
    ])
});

pub(super) fn read(scanner: &mut Scanner) {
    while let Some(byte) = scanner.peek() {
        let rest = scanner.rest();
        match byte {
            b'#' => scanner.take_line(Class::Comment),
            b'@' if scanner.starts_line() && lengths::word(&rest[1..]) > 0 => {
                scanner.take(1 + lengths::word_with(&rest[1..], b"."), Class::Macro);
            }
            b'"' | b'\'' if rest.as_bytes().starts_with(&[byte; 3]) => {
                scanner.take(lengths::escaped(rest, 3, &rest[..3]), Class::String);
            }
            b'"' | b'\'' => scanner.take_string(),
            b'0'..=b'9' => scanner.take(lengths::number(rest, b"."), Class::Constant),
            _ if lengths::is_letter(byte) => {
                let (word, after) = rest.split_at(lengths::word(rest));
                let class = match word.trim_end_matches(|c: char| c.is_ascii_digit()) {
                    "int" | "uint" | "float" | "bfloat" => Class::Type,
                    _ if after.starts_with('(') => Class::Function,
                    _ => Class::Plain,
                };
                scanner.take(word.len(), WORDS.class(word).unwrap_or(class));
            }
            _ => scanner.skip(1),
        }
    }
}
