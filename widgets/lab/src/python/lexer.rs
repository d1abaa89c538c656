//! Splits Python into tokens, and turns its indentation into tokens too.

use crate::diagnostic::Result;
use crate::syntax::{Class, Cursor, Scanner, among, is_word};

/// Longest first.
const SIGNS: [&str; 23] = [
    "**=", "//=", "<<=", ">>=", "...", "**", "//", "<<", ">>", "<=", ">=", "==", "!=", "->", ":=", "+=", "-=", "*=",
    "/=", "%=", "&=", "|=", "^=",
];

pub fn tokens(source: &str) -> Result<Cursor<'_>> {
    let (mut scanner, mut levels) = (Scanner::new(source), vec![""]);
    while !scanner.rest.is_empty() {
        let indent = &scanner.rest[..scanner.run(|c| c == ' ' || c == '\t')];
        scanner.skip(indent.len());
        // A notebook's `!command` and `%magic` lines are passed over like comments.
        let is_magic = indent.is_empty() && scanner.rest.starts_with(['!', '%']);
        if is_magic || scanner.rest.is_empty() || scanner.rest.starts_with(['#', '\r', '\n', '\x0c']) {
            scanner.skip(scanner.rest.find('\n').map_or(scanner.rest.len(), |end| end + 1));
        } else {
            change_level(&mut scanner, &mut levels, indent)?;
            logical_line(&mut scanner)?;
        }
    }
    levels[1..].iter().for_each(|_| scanner.take(Class::Dedent, 0));
    scanner.finish()
}

fn change_level<'s>(scanner: &mut Scanner<'s>, levels: &mut Vec<&'s str>, indent: &'s str) -> Result<()> {
    let present = levels[levels.len() - 1];
    if indent.len() > present.len() && indent.starts_with(present) {
        levels.push(indent);
        scanner.take(Class::Indent, 0);
        return Ok(());
    }
    let Some(level) = levels.iter().position(|&level| level == indent) else {
        let mixes = present.contains('\t') != indent.contains('\t');
        return Err(scanner.error(match mixes {
            true => "this block is indented with both tabs and spaces: use spaces throughout",
            false => "this line's indentation matches no outer level: line it up with its block",
        }));
    };
    levels.drain(level + 1..).for_each(|_| scanner.take(Class::Dedent, 0));
    Ok(())
}

fn logical_line(scanner: &mut Scanner) -> Result<()> {
    while let Some(first) = scanner.rest.chars().next() {
        match scanner.rest.as_bytes() {
            [b'\n', ..] if !scanner.is_in_brackets() => break,
            [b'#', ..] => scanner.skip(scanner.run(|c| c != '\n')),
            [b'\\', b'\n', ..] => scanner.skip(2),
            [b'\\', b'\r', b'\n', ..] => scanner.skip(3),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => scanner.take(Class::Number, number_end(scanner.rest)),
            _ if first.is_whitespace() => scanner.skip(first.len_utf8()),
            _ if is_word(first) || first == '"' || first == '\'' => word_or_string(scanner)?,
            _ => scanner.take_sign(&SIGNS)?,
        }
    }
    scanner.take(Class::Newline, 0);
    Ok(())
}

fn number_end(text: &str) -> usize {
    let bytes = text.as_bytes();
    let continues = |at: usize| match bytes[at] {
        b'+' | b'-' => bytes[at - 1] | 32 == b'e' && bytes[1] | 32 != b'x',
        byte => byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'_',
    };
    (1..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}

fn word_or_string(scanner: &mut Scanner) -> Result<()> {
    let (word, rest) = scanner.rest.split_at(scanner.run(is_word));
    let is_prefix = || word.is_empty() || among(&word.to_ascii_lowercase(), "r b f u t rb br fr rf");
    let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote));
    let Some(quote) = quote.filter(|_| is_prefix()).map(str::as_bytes) else {
        scanner.take(Class::Word, word.len());
        return Ok(());
    };
    let (bytes, mut at) = (rest.as_bytes(), quote.len());
    while at < bytes.len() && (quote.len() == 3 || bytes[at] != b'\n') {
        at += match bytes[at..] {
            _ if bytes[at..].starts_with(quote) => {
                scanner.take(Class::String, word.len() + at + quote.len());
                return Ok(());
            }
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', ..] => 2,
            _ => 1,
        };
    }
    Err(scanner.error("this string is never closed"))
}
