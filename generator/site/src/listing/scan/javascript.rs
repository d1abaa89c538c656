//! JavaScript and TypeScript. JSX is left to the published grammar.

use std::sync::LazyLock;

use super::lengths;
use super::scanner::{Class, Scanner, Vocabulary};

static WORDS: LazyLock<Vocabulary> = LazyLock::new(|| {
    Vocabulary::new(&[
        (Class::Constant, "true false null undefined NaN Infinity"),
        (
            Class::Keyword,
            "await break case catch class const continue debugger default delete do else export extends finally for \
             function if import in instanceof let new return switch throw try typeof var void while with yield",
        ),
        (Class::Builtin, "this super arguments console document window globalThis process require module exports"),
    ])
});

/// Words that are keywords only where a name could not stand.
static MODIFIERS: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::new(&[(Class::Keyword, "as async from get of set static using")]));

/// TypeScript's further modifiers, and its types.
static TYPESCRIPT: LazyLock<Vocabulary> = LazyLock::new(|| {
    Vocabulary::new(&[
        (
            Class::Keyword,
            "abstract asserts declare enum implements infer interface is keyof namespace override private protected \
             public readonly satisfies type",
        ),
        (Class::Type, "any bigint boolean never number object string symbol unknown void"),
    ])
});

pub(super) fn read(scanner: &mut Scanner) {
    Script { is_typed: false }.code(scanner, false);
}

pub(super) fn read_typescript(scanner: &mut Scanner) {
    Script { is_typed: true }.code(scanner, false);
}

#[derive(Clone, Copy)]
struct Script {
    is_typed: bool,
}

impl Script {
    /// Reads code to its end, or in a template to the brace that ends it.
    fn code(self, scanner: &mut Scanner, is_in_template: bool) {
        // After a value, `/` divides and `<` compares. Elsewhere they start a pattern and an element of JSX.
        let (mut is_after_value, mut braces) = (false, 0);
        while let Some(byte) = scanner.peek() {
            let rest = scanner.rest();
            is_after_value = match (byte, rest.as_bytes().get(1).copied().unwrap_or(b' ')) {
                (b' ' | b'\t' | b'\n', _) => {
                    scanner.skip(lengths::run(rest, |byte| byte.is_ascii_whitespace()));
                    continue;
                }
                (b'/', _) if scanner.take_comment() => continue,
                (b'#', b'!') if scanner.before().is_empty() => {
                    scanner.take_line(Class::Comment);
                    continue;
                }
                (b'+', b'+') | (b'-', b'-') => {
                    scanner.skip(2);
                    continue;
                }
                (b'<', b'<') => {
                    scanner.skip(2);
                    false
                }
                (b'<', b'a'..=b'z' | b'A'..=b'Z' | b'>' | b'!') if !is_after_value && !self.is_typed => {
                    return scanner.give_up();
                }
                (b'}', _) if is_in_template && braces == 0 => return,
                _ => {
                    braces += i32::from(byte == b'{') - i32::from(byte == b'}');
                    self.token(scanner, byte, is_after_value)
                }
            };
        }
    }

    /// Takes a token, and says whether it ends a value.
    fn token(self, scanner: &mut Scanner, byte: u8, is_after_value: bool) -> bool {
        let rest = scanner.rest();
        match byte {
            b'"' | b'\'' => scanner.take_string(),
            b'`' => self.template(scanner),
            b'/' if !is_after_value => match pattern(rest) {
                Some(length) => scanner.take(length, Class::String),
                None => scanner.skip(1),
            },
            b'@' => scanner.take(1 + lengths::word_with(&rest[1..], b"$."), Class::Macro),
            b'0'..=b'9' => scanner.take(lengths::number(rest, b"."), Class::Constant),
            _ if byte == b'$' || lengths::is_letter(byte) => {
                let (word, after) = rest.split_at(lengths::word_with(rest, b"$"));
                let class = self.class(word, scanner.before(), after);
                scanner.take(word.len(), class);
                return class != Class::Keyword;
            }
            _ => {
                scanner.skip(1);
                // In TypeScript, `!` after a value says that it is not null.
                return matches!(byte, b')' | b']' | b'}') || (byte == b'!' && self.is_typed && is_after_value);
            }
        }
        true
    }

    fn class(self, word: &str, before: &str, after: &str) -> Class {
        let is_member = before.ends_with('#') || (before.ends_with('.') && !before.ends_with("..."));
        let is_key = (after.starts_with(':') || after.starts_with("?:")) && !before.ends_with("? ");
        let is_key = is_key && !before.ends_with("case ") && !matches!(word, "default" | "this");
        if !is_member && !is_key {
            let typed = || TYPESCRIPT.class(word).filter(|_| self.is_typed);
            match (WORDS.class(word), MODIFIERS.class(word).or_else(typed)) {
                (Some(_), Some(Class::Type)) => return Class::Type,
                (Some(class), _) => return class,
                (_, Some(Class::Keyword)) if starts_operand(after) => return Class::Keyword,
                (_, Some(Class::Type)) if !after.starts_with(['.', '(']) => return Class::Type,
                _ => {}
            }
        }
        if word.starts_with(|c: char| c.is_ascii_uppercase()) && !is_key {
            if word == "JSON" || after.starts_with('(') { Class::Type } else { super::braces::capitalised(word) }
        } else if after.starts_with('(') || before.ends_with("function ") {
            Class::Function
        } else {
            Class::Plain
        }
    }

    fn template(self, scanner: &mut Scanner) {
        scanner.take(1, Class::String);
        while let Some(byte) = scanner.peek() {
            match byte {
                b'`' => return scanner.take(1, Class::String),
                b'\\' => scanner.take(2, Class::String),
                b'$' if scanner.rest().starts_with("${") => {
                    scanner.take(2, Class::Keyword);
                    scanner.nested(|scanner| self.code(scanner, true));
                    scanner.take(1, Class::Keyword);
                }
                _ => scanner.take(1, Class::String),
            }
        }
    }
}

/// Whether a space and then an operand come next, which could not follow a name.
fn starts_operand(after: &str) -> bool {
    let Some(next) = after.strip_prefix(' ') else { return false };
    match &next[..lengths::word(next)] {
        "" => next.starts_with(['"', '\'', '`', '{', '[', '(', '#', '$']),
        word => !matches!(word, "in" | "of" | "as" | "instanceof"),
    }
}

/// The length of a regular expression with its flags, if its line closes it.
fn pattern(text: &str) -> Option<usize> {
    let (bytes, mut at, mut is_in_set) = (text.as_bytes(), 1, false);
    loop {
        match bytes.get(at)? {
            b'\n' => return None,
            b'/' if !is_in_set => return Some(at + 1 + lengths::word(&text[at + 1..])),
            b'\\' if bytes.get(at + 1) != Some(&b'\n') => at += 1,
            b'[' => is_in_set = true,
            b']' => is_in_set = false,
            _ => {}
        }
        at += 1;
    }
}
