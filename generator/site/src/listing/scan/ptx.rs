//! NVIDIA's Parallel Thread Execution assembly.

use super::lengths;
use super::scanner::{Class, Scanner};

pub(super) fn read(scanner: &mut Scanner) {
    while let Some(byte) = scanner.peek() {
        let rest = scanner.rest();
        let name = lengths::word_with(rest, b"$");
        match byte {
            b'/' if scanner.take_comment() => {}
            b'"' => scanner.take_string(),
            _ if name > 0
                && rest[name..].starts_with(':')
                && !rest[name..].starts_with("::")
                && scanner.starts_line() =>
            {
                scanner.take(name + 1, Class::Label);
            }
            b'@' => scanner.take(1 + lengths::word_with(&rest[1..], b"!%"), Class::Label),
            b'%' => register(scanner),
            b'.' => suffix(scanner),
            b'0'..=b'9' => scanner.take(lengths::word_with(rest, b"."), Class::Constant),
            _ if name > 0 => {
                // All instructions but a few have a suffix.
                let has_suffix = rest[name..].starts_with('.')
                    && rest[..name].bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
                let is_bare = matches!(&rest[..name], "bra" | "ret" | "exit" | "call" | "trap" | "brkpt");
                scanner.take(name, if has_suffix || is_bare { Class::Keyword } else { Class::Plain });
            }
            _ => scanner.skip(1),
        }
    }
}

fn register(scanner: &mut Scanner) {
    let (name, after) = scanner.rest()[1..].split_at(lengths::word(&scanner.rest()[1..]));
    let counted = name.strip_prefix('n').unwrap_or(name);
    let is_special = matches!(counted, "tid" | "ctaid" | "laneid" | "warpid" | "smid" | "gridid")
        || ["clock", "globaltimer", "lanemask_", "cluster"].iter().any(|start| counted.starts_with(start));
    if !is_special {
        return scanner.skip(1 + name.len());
    }
    let has_axis = after.strip_prefix('.').is_some_and(|axis| matches!(&axis[..lengths::word(axis)], "x" | "y" | "z"));
    scanner.take(1 + name.len() + if has_axis { 2 } else { 0 }, Class::Builtin);
}

/// What starts with a dot: a type, a directive, or a further part of an instruction's name.
fn suffix(scanner: &mut Scanner) {
    let rest = scanner.rest();
    let mut length = 1 + lengths::word(&rest[1..]);
    let is_joined = scanner.before().bytes().next_back().is_some_and(|last| lengths::is_letter(last) || last == b':');
    let class = match &rest[1..length] {
        "" => Class::Plain,
        name if is_type(name) => Class::Type,
        _ if !is_joined => Class::Macro,
        _ => {
            while let Some(more) = rest[length..].strip_prefix("::") {
                length += 2 + lengths::word(more);
            }
            Class::Keyword
        }
    };
    scanner.take(length, class);
}

/// Such as `u32`, `bf16x2` or `e4m3`.
fn is_type(name: &str) -> bool {
    let one = name.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('x').unwrap_or(name);
    let letters = one.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_small_float = matches!(one.trim_start_matches('u').as_bytes(), [b'e', b'0'..=b'9', b'm', b'0'..=b'9']);
    name == "pred" || is_small_float || (letters != one && matches!(letters, "b" | "u" | "s" | "f" | "bf" | "tf"))
}
