//! Rewrites numbers from the widgets' English form into the book's. The theme's `figures/notation.js` does the same.

use super::{Words, load::ENGLISH};
use crate::diagnostic::Diagnostic;

const DECIMAL: &str = "numbers.decimal";
const GROUP: &str = "numbers.group";
const BEFORE_PERCENT: &str = "numbers.before_percent";

/// The decimal and group signs of languages and regions that have no file, after Unicode's CLDR 48.
const USUAL_SIGNS: [(&str, &str, &str); 4] = [
    (",", "\u{a0}", "af be bg cs et fi hu hy ka kk lt lv nb nn no pl pt-pt ru sk sq sv uk uz"),
    (",", ".", "az bs ca da el eu gl hr id is it mk nl pt ro sl sr tr vi"),
    (".", ",", "es-419 es-do es-gt es-hn es-mx es-ni es-pa es-pe es-pr es-sv es-us"),
    (".", "'", "de-ch de-li it-ch"),
];

fn set(words: &mut Words, key: &str, sign: &str) {
    words.phrases.entry(key.to_owned()).or_default().text = sign.to_owned();
}

pub(super) fn set_usual_signs(words: &mut Words, tag: &str) {
    if let Some((decimal, group, _)) = USUAL_SIGNS.iter().find(|signs| signs.2.split(' ').any(|it| it == tag)) {
        set(words, DECIMAL, decimal);
        set(words, GROUP, group);
    }
}

/// Goes back to the English signs, with a warning, if numbers could be misread with the book's own.
pub(super) fn check_signs(words: &mut Words) -> Option<Diagnostic> {
    let [decimal, group, before_percent] = [DECIMAL, GROUP, BEFORE_PERCENT].map(|key| words.text(key));
    let is_space = |sign: &str| sign.chars().all(char::is_whitespace);
    let fault = if ![".", ",", "·", "٫"].contains(&decimal) {
        "`numbers.decimal` must be `.`, `,`, `·` or `٫`"
    } else if !([".", ",", "'", "’", "٬"].contains(&group) || (is_space(group) && group.chars().count() < 2)) {
        "`numbers.group` must be `.`, `,`, `'`, `’`, `٬`, a space or empty"
    } else if group == decimal {
        "`numbers.decimal` and `numbers.group` must differ"
    } else if !is_space(before_percent) {
        "`numbers.before_percent` must be a space or empty"
    } else {
        return None;
    };
    [DECIMAL, GROUP, BEFORE_PERCENT].into_iter().for_each(|key| set(words, key, ENGLISH.text(key)));
    Some(
        Diagnostic::warning(format!("{fault}, so numbers keep their English form")).hint("change it under `[numbers]`"),
    )
}

fn is_in_numeral(c: char) -> bool {
    c.is_ascii_digit() || c == '.' || c == ','
}

/// Whether digits and signs are one number in English, as `1,234.5` is, and `32,8` and `12.4.1` are not.
fn is_numeral(text: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let is_whole = match whole.split_once(',') {
        Some((first, rest)) => {
            is_digits(first) && first.len() <= 3 && rest.split(',').all(|group| group.len() == 3 && is_digits(group))
        }
        None => is_digits(whole),
    };
    is_whole && is_digits(fraction)
}

/// Whether a value is an amount, as `1.5 GB` is, rather than a name, as `CUDA 12.4` and `0x1.8p3` are.
fn is_amount(shown: &str) -> bool {
    let unsigned = shown.strip_prefix(['+', '−', '-']).unwrap_or(shown);
    let rest = unsigned.trim_start_matches(is_in_numeral);
    let exponent = rest.strip_prefix('e').is_some_and(|it| it.starts_with(|c: char| "+−-0123456789".contains(c)));
    rest.len() < unsigned.len() && (exponent || !rest.starts_with(|c: char| c.is_ascii_alphabetic()))
}

impl Words {
    /// Whether the book writes numbers as the widgets do.
    pub fn has_english_numbers(&self) -> bool {
        [DECIMAL, GROUP, BEFORE_PERCENT].into_iter().all(|key| self.text(key) == ENGLISH.text(key))
    }

    /// A value as the widgets show it, such as `1,234.5` or `12.5%`, in the book's form.
    pub fn number(&self, shown: &str) -> String {
        if !is_amount(shown) {
            return shown.to_owned();
        }
        let (mut local, mut rest) = (String::new(), shown);
        while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
            local += &rest[..start];
            let numeral = rest[start..].split(|c| !is_in_numeral(c)).next().unwrap_or_default();
            let numeral = numeral.trim_end_matches(['.', ',']);
            rest = &rest[start + numeral.len()..];
            let is_one = is_numeral(numeral);
            for c in numeral.chars() {
                match c {
                    '.' if is_one => local += self.text(DECIMAL),
                    ',' if is_one => local += self.text(GROUP),
                    _ => local.push(c),
                }
            }
            if rest.starts_with('%') {
                local += self.text(BEFORE_PERCENT);
            }
        }
        local + rest
    }
}
