//! YAML. Text without quotation marks has no colour, as most of a document would otherwise have one.

use super::lengths;
use super::scanner::{Class, Scanner};

const CONSTANTS: [&str; 10] = ["true", "false", "null", "~", "yes", "no", "on", "off", ".inf", ".nan"];

pub(super) fn read(scanner: &mut Scanner) {
    // How many brackets are open, and the column of the key or dash whose value comes next.
    let (mut brackets, mut owner) = (0_usize, None);
    while let Some(byte) = scanner.peek() {
        let rest = scanner.rest();
        match byte {
            b' ' | b'\t' | b'\n' | b',' => scanner.skip(1),
            b'#' => scanner.take_line(Class::Comment),
            b'%' if column(scanner) == 0 => scanner.take_line(Class::Keyword),
            b'-' | b'.' if (rest.starts_with("---") || rest.starts_with("...")) && is_break(&rest[3..]) => {
                (brackets, owner) = (0, None);
                scanner.skip(3);
            }
            b'-' | b'?' | b':' if is_break(&rest[1..]) => {
                owner = if byte == b':' { owner } else { Some(column(scanner)) };
                scanner.skip(1);
            }
            b'[' | b'{' | b']' | b'}' => {
                brackets = if matches!(byte, b'[' | b'{') { brackets + 1 } else { brackets.saturating_sub(1) };
                scanner.skip(1);
            }
            b'&' | b'*' | b'!' => {
                let length = lengths::run(rest, |byte| !byte.is_ascii_whitespace() && !b",]}".contains(&byte));
                scanner.take(length, if byte == b'!' { Class::Keyword } else { Class::Type });
            }
            b'|' | b'>' if brackets == 0 => {
                scanner.take(1 + lengths::word_with(&rest[1..], b"+-"), Class::Keyword);
                scanner.skip_blanks();
                scanner.take_line(Class::Comment);
                scanner.skip(indented_lines(scanner.rest(), owner, true));
            }
            _ => scalar(scanner, brackets > 0, &mut owner),
        }
    }
}

fn column(scanner: &Scanner) -> usize {
    scanner.before().bytes().rev().take_while(|&byte| byte != b'\n').count()
}

fn is_break(text: &str) -> bool {
    text.bytes().next().is_none_or(|byte| byte.is_ascii_whitespace())
}

/// Takes a key or a value.
fn scalar(scanner: &mut Scanner, is_in_brackets: bool, owner: &mut Option<usize>) {
    let rest = scanner.rest();
    let is_quoted = rest.starts_with(['"', '\'']);
    let (text, after) = rest.split_at(if is_quoted { quoted(rest) } else { plain(rest, is_in_brackets) });
    let is_key = after[lengths::blanks(after)..].strip_prefix(':').is_some_and(|value| is_quoted || is_break(value));
    if is_key && !is_in_brackets {
        *owner = Some(column(scanner));
    }
    let may_go_on = !is_quoted && !is_key && !is_in_brackets && owner.is_some();
    let more = if may_go_on { indented_lines(after, *owner, false) } else { 0 };
    if is_quoted {
        scanner.take(text.len(), Class::String);
    } else if is_key {
        scanner.take(text.len(), Class::Label);
    } else if more == 0 && is_constant(text) {
        scanner.take(text.len(), Class::Constant);
    } else {
        scanner.skip(text.len() + more);
    }
}

fn quoted(text: &str) -> usize {
    if text.starts_with('"') {
        return lengths::escaped(text, 1, "\"");
    }
    // Two single quotes stand for one.
    let mut length = 0;
    while text[length..].starts_with('\'') {
        length = lengths::through(text, length + 1, "'");
    }
    length
}

/// The length of text without quotation marks, on its first line. It is at least one character.
fn plain(text: &str, is_in_brackets: bool) -> usize {
    let bytes = text.as_bytes();
    let ends = |at: usize| match bytes[at] {
        b'\n' => true,
        b':' => is_break(&text[at + 1..]),
        b'#' => bytes[at - 1].is_ascii_whitespace(),
        byte => is_in_brackets && b",[]{}".contains(&byte),
    };
    text[..(1..bytes.len()).find(|&at| ends(at)).unwrap_or(bytes.len())].trim_ascii_end().len().max(1)
}

fn is_constant(text: &str) -> bool {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let is_all = |digits: &str, radix| !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix) || c == '_');
    let is_date = matches!(text.as_bytes(), [_, _, _, _, b'-', _, _, b'-', _, _]) && is_all(&text.replace('-', ""), 10);
    CONSTANTS.iter().any(|constant| constant.eq_ignore_ascii_case(text))
        || (digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') && digits.parse::<f64>().is_ok())
        || digits.strip_prefix("0x").or(digits.strip_prefix("0o")).is_some_and(|digits| is_all(digits, 16))
        || is_date
}

/// The length of the lines that go on with a value: those indented further than its `owner`. `text` starts at the end
/// of the value's first line. Except in a block, which `|` or `>` opens, a comment ends them.
fn indented_lines(text: &str, owner: Option<usize>, is_block: bool) -> usize {
    let (mut length, mut end) = (0, 0);
    for line in text.strip_prefix('\n').unwrap_or_default().split('\n') {
        let indent = lengths::blanks(line);
        end += 1 + line.len();
        if indent < line.len() {
            let is_more = is_block || !(line[indent..].starts_with('#') || line.contains(": ") || line.ends_with(':'));
            if indent <= owner.unwrap_or(0) || !is_more {
                break;
            }
            length = end;
        }
    }
    length
}
