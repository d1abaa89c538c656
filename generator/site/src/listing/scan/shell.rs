//! The Unix shell, as Bash has it.

use std::sync::LazyLock;

use super::lengths;
use super::scanner::{Class, Scanner, Vocabulary};

static WORDS: LazyLock<Vocabulary> = LazyLock::new(|| {
    Vocabulary::new(&[
        (
            Class::Keyword,
            "if then elif else fi for select while until do done case esac function time break continue return \
             declare export local readonly typeset",
        ),
        (
            Class::Builtin,
            ". : [ [[ alias bg bind builtin cd command echo eval exec exit fg getopts hash help history jobs kill \
             let mapfile popd printf pushd pwd read readarray set shift shopt source test trap type ulimit umask \
             unalias unset wait",
        ),
    ])
});

/// What the next word is.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Command,
    Argument,
    /// An argument of `[` or `[[`.
    Test,
    /// After `for` or `case`, and before its `in`.
    BeforeIn {
        is_case: bool,
    },
    /// A pattern of a `case`.
    Pattern,
}

pub(super) fn read(scanner: &mut Scanner) {
    commands(scanner, None);
}

/// Reads commands to the end of the code, or up to the mark that closes them.
fn commands(scanner: &mut Scanner, closing: Option<u8>) {
    let (mut place, mut brackets, mut documents) = (Place::Command, 0_usize, Vec::new());
    while let Some(byte) = scanner.peek() {
        let rest = scanner.rest();
        let mut length = 1;
        match rest.as_bytes() {
            _ if Some(byte) == closing && (byte == b'`' || (brackets == 0 && place != Place::Pattern)) => return,
            [b' ' | b'\t', ..] => {}
            [b'\\', b'\n', ..] | [b'>', b'&' | b'|', ..] | [b'&', b'>', ..] | [b'<', b'&', ..] => length = 2,
            [b'#', ..] => {
                scanner.take_line(Class::Comment);
                continue;
            }
            [b'\n', ..] => {
                scanner.skip(1);
                documents.drain(..).for_each(|last_line| document(scanner, last_line));
                place = if place == Place::Pattern { place } else { Place::Command };
                continue;
            }
            [b'<', b'<', b'<', ..] => length = 3,
            [b'<', b'<', ..] => {
                documents.extend(document_mark(scanner));
                continue;
            }
            [b'(', b'(', ..] if place != Place::Test => length = arithmetic(rest),
            [b';', b';' | b'&', ..] => (length, place) = (2, Place::Pattern),
            [b'(' | b'|', ..] if place == Place::Pattern => {}
            [b')', ..] if place == Place::Pattern => place = Place::Command,
            [b'(' | b')', ..] => {
                brackets = if byte == b'(' { brackets + 1 } else { brackets.saturating_sub(1) };
                let is_array = scanner.before().ends_with('=');
                place = if place == Place::Test {
                    place
                } else if is_array {
                    Place::Argument
                } else {
                    Place::Command
                };
            }
            [b'&' | b'|', ..] if place == Place::Test => {}
            [b';' | b'&' | b'|', ..] => place = Place::Command,
            [b'<' | b'>', ..] => place = if place == Place::Command { Place::Argument } else { place },
            _ => {
                place = word(scanner, place, closing);
                continue;
            }
        }
        scanner.skip(length);
    }
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>')
}

/// Takes a word, and says what the next one is.
fn word(scanner: &mut Scanner, place: Place, closing: Option<u8>) -> Place {
    let rest = scanner.rest();
    let text = &rest[..lengths::run(rest, |byte| !is_separator(byte) && byte != b'`')];
    let name = lengths::word(text);
    let is_assignment = name > 0 && text[name..].starts_with(['=', '+', '[']) && text.contains('=');
    let (class, next) = match (place, text) {
        // A lone `$` is the prompt that manuals put before a command.
        (Place::Command, "$" | "!" | "{" | "}") => (Class::Plain, Place::Command),
        (Place::Command, _) if is_assignment => (Class::Plain, Place::Command),
        (Place::Command, "[" | "[[") => (Class::Builtin, Place::Test),
        (Place::Command, "for" | "select" | "case") => (Class::Keyword, Place::BeforeIn { is_case: text == "case" }),
        (Place::Command, "if" | "then" | "elif" | "else" | "while" | "until" | "do" | "time" | "function") => {
            (Class::Keyword, Place::Command)
        }
        (Place::Command, _) => (WORDS.class(text).unwrap_or(Class::Function), Place::Argument),
        (Place::Test, "]" | "]]") => (Class::Builtin, Place::Argument),
        (Place::BeforeIn { is_case }, "in") => (Class::Keyword, if is_case { Place::Pattern } else { Place::Argument }),
        (Place::Pattern, "esac") => (Class::Keyword, Place::Argument),
        _ => (Class::Plain, place),
    };
    while let Some(byte) = scanner.peek().filter(|&byte| !is_separator(byte) && Some(byte) != closing) {
        let rest = scanner.rest();
        match byte {
            b'\'' => scanner.take(lengths::through(rest, 1, "'"), Class::String),
            b'$' if rest.starts_with("$'") => scanner.take(lengths::escaped(rest, 2, "'"), Class::String),
            b'"' => double_quoted(scanner),
            b'\\' => scanner.skip(2),
            b'$' | b'`' => expansion(scanner, Class::Plain),
            _ => scanner.take(lengths::word(rest).max(1), class),
        }
    }
    next
}

fn double_quoted(scanner: &mut Scanner) {
    scanner.take(1, Class::String);
    while let Some(byte) = scanner.peek() {
        match byte {
            b'"' => return scanner.take(1, Class::String),
            b'\\' => scanner.take(2, Class::String),
            b'$' | b'`' => expansion(scanner, Class::String),
            _ => scanner.take(1, Class::String),
        }
    }
}

/// Takes what starts with `$` or a backtick. A variable has the `class` of the text around it.
fn expansion(scanner: &mut Scanner, class: Class) {
    let rest = scanner.rest();
    let (opening, closing) = match rest.as_bytes() {
        [b'$', b'(', b'(', ..] => return scanner.take(1 + arithmetic(&rest[1..]), class),
        [b'$', b'(', ..] => (2, b')'),
        [b'`', ..] => (1, b'`'),
        [b'$', b'{', ..] => return scanner.nested(|scanner| braced(scanner, class)),
        _ => return scanner.take(1 + lengths::word(&rest[1..]), class),
    };
    scanner.take(opening, class);
    scanner.nested(|scanner| commands(scanner, Some(closing)));
    scanner.take(1, class);
}

/// Takes `${…}`, which may hold quotation marks of its own.
fn braced(scanner: &mut Scanner, class: Class) {
    scanner.take(2, class);
    while let Some(byte) = scanner.peek() {
        match byte {
            b'}' | b'\n' => return scanner.take(usize::from(byte == b'}'), class),
            b'"' => double_quoted(scanner),
            b'\'' if class == Class::Plain => scanner.take(lengths::through(scanner.rest(), 1, "'"), Class::String),
            b'\\' => scanner.take(2, class),
            b'$' | b'`' => expansion(scanner, class),
            _ => scanner.take(1, class),
        }
    }
}

/// The length of `((…))`, in which `<<` shifts and `#` gives a base.
fn arithmetic(text: &str) -> usize {
    let mut depth = 0;
    let closes = |byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    };
    text.bytes().position(closes).map_or(text.len(), |at| at + 1)
}

/// Takes `<<END`, and gives the line that will end the document which it announces.
fn document_mark<'a>(scanner: &mut Scanner<'a>) -> Option<&'a str> {
    scanner.skip(if scanner.rest().starts_with("<<-") { 3 } else { 2 });
    scanner.skip_blanks();
    let mark = &scanner.rest()[..lengths::run(scanner.rest(), |byte| !is_separator(byte))];
    scanner.take(mark.len(), Class::Keyword);
    Some(mark.trim_matches(['"', '\'', '\\'])).filter(|mark| !mark.is_empty())
}

/// Takes a here-document, whose text has no colour.
fn document(scanner: &mut Scanner, last_line: &str) {
    while scanner.peek().is_some() {
        scanner.skip_blanks();
        let line = &scanner.rest()[..lengths::line(scanner.rest())];
        let is_last = line.trim() == last_line;
        scanner.take(line.len(), if is_last { Class::Keyword } else { Class::Plain });
        scanner.skip(1);
        if is_last {
            return;
        }
    }
}
