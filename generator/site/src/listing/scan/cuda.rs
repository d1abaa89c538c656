//! C and C++, with CUDA's qualifiers, built-in variables, intrinsics and launch brackets.

use std::sync::LazyLock;

use super::lengths;
use super::scanner::{Class, Scanner, Vocabulary};

static WORDS: LazyLock<Vocabulary> = LazyLock::new(|| {
    Vocabulary::new(&[
        (Class::Constant, "true false nullptr NULL"),
        (
            Class::Keyword,
            "__global__ __device__ __host__ __shared__ __constant__ __managed__ __restrict__ __forceinline__ \
             __noinline__ __launch_bounds__ __grid_constant__ __cluster_dims__ __align__ __asm__ __volatile__ \
             __attribute__ alignas alignof asm auto break case catch class concept const consteval constexpr continue \
             decltype default delete do else enum explicit extern for friend goto if inline mutable namespace new \
             noexcept operator override private protected public register requires return sizeof static static_assert \
             struct switch template this throw try typedef typename union using virtual volatile while static_cast \
             const_cast dynamic_cast reinterpret_cast",
        ),
        (Class::Type, "void bool signed unsigned dim3 __half __half2 CUtensorMap"),
        (Class::Builtin, "threadIdx blockIdx blockDim gridDim warpSize"),
    ])
});

pub(super) fn read(scanner: &mut Scanner) {
    // Elsewhere, `>>>` closes three templates.
    let mut is_in_launch = false;
    while let Some(byte) = scanner.peek() {
        let rest = scanner.rest();
        match byte {
            b'/' if scanner.take_comment() => {}
            b'#' if scanner.starts_line() => directive(scanner),
            b'"' => scanner.take_string(),
            b'\'' => match lengths::character(rest) {
                Some(length) => scanner.take(length, Class::String),
                None => scanner.skip(1),
            },
            b'<' if rest.starts_with("<<<") => {
                is_in_launch = true;
                scanner.take(3, Class::Builtin);
            }
            b'>' if is_in_launch && ends_launch(rest) => {
                is_in_launch = false;
                scanner.take(3, Class::Builtin);
            }
            b'0'..=b'9' => scanner.take(lengths::number(rest, b".'"), Class::Constant),
            _ if lengths::is_letter(byte) => {
                let (word, after) = rest.split_at(lengths::word(rest));
                match raw_string(word, after) {
                    Some(length) => scanner.take(word.len() + length, Class::String),
                    None => scanner.take(word.len(), WORDS.class(word).unwrap_or_else(|| class_by_shape(word, after))),
                }
            }
            _ => scanner.skip(1),
        }
    }
}

fn ends_launch(text: &str) -> bool {
    text.strip_prefix(">>>").is_some_and(|after| after[lengths::blanks(after)..].starts_with('('))
}

/// The length of the raw string that `text` starts with, if the word before it is a `prefix` that makes it one.
fn raw_string(prefix: &str, text: &str) -> Option<usize> {
    let inside = text.strip_prefix('"').filter(|_| matches!(prefix, "R" | "LR" | "uR" | "UR" | "u8R"))?;
    let (mark, content) = inside.split_at(lengths::word(inside));
    content.starts_with('(').then(|| lengths::through(text, 1, &format!("){mark}\"")))
}

/// The start of a line for the preprocessor, with the header that it names in angle brackets.
fn directive(scanner: &mut Scanner) {
    let start = 1 + lengths::blanks(&scanner.rest()[1..]);
    let name = lengths::run(&scanner.rest()[start..], |byte| byte.is_ascii_lowercase());
    scanner.take(start + name, if name > 0 { Class::Macro } else { Class::Plain });
    scanner.skip_blanks();
    if let Some(header) = scanner.rest().strip_prefix('<') {
        let length = lengths::word_with(header, b"./+-");
        if header[length..].starts_with('>') {
            scanner.take(length + 2, Class::String);
        }
    }
}

fn class_by_shape(word: &str, after: &str) -> Class {
    let scalar = word.strip_suffix(['1', '2', '3', '4']).unwrap_or(word);
    let is_vector = matches!(scalar, "float" | "double" | "half")
        || matches!(scalar.strip_prefix('u').unwrap_or(scalar), "char" | "short" | "int" | "long" | "longlong");
    let bare = word.strip_prefix("__").unwrap_or(word);
    let goes_on = |prefix, test: fn(char) -> bool| word.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(test));
    if is_vector || bare.starts_with("nv_bfloat") || bare.starts_with("nv_fp") || word.ends_with("_t") {
        Class::Type
    } else if goes_on("__", char::is_lowercase)
        || goes_on("atomic", char::is_uppercase)
        || goes_on("cuda", char::is_uppercase)
    {
        Class::Builtin
    } else if after.starts_with('(') || after.starts_with("<<<") {
        Class::Function
    } else {
        Class::Plain
    }
}
