//! Cuts text into the terms that the index holds. The theme's `search/words.js` cuts a query in the same way.

use unicode_normalization::char::decompose_compatible;

fn is_accent(character: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&character)
}

/// Whether the character's script puts no spaces between words: Thai, Lao, Khmer, kana, Han or Hangul.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Word,
    Unspaced,
    Other,
}

fn class(character: char) -> Class {
    match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' => Class::Word,
        '\0'..='\x7f' => Class::Other,
        _ if !character.is_alphanumeric() && !is_accent(character) => Class::Other,
        _ if is_unspaced(character) => Class::Unspaced,
        _ => Class::Word,
    }
}

/// The length of the characters of class `kind` that `text` starts with.
fn run_length(text: &str, kind: Class) -> usize {
    const IS_WORD: [bool; 128] = {
        let (mut table, mut byte) = ([false; 128], 0_u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    // Most text is ASCII, which needs no decoding.
    let is_same = |byte: u8| kind != Class::Unspaced && IS_WORD.get(usize::from(byte)) == Some(&(kind == Class::Word));
    match text.bytes().position(|byte| !is_same(byte)) {
        Some(at) if text.as_bytes()[at].is_ascii() => at,
        Some(at) => text[at..].find(|c| class(c) != kind).map_or(text.len(), |more| at + more),
        None => text.len(),
    }
}

/// Longer words are hashes and encoded data, which nobody types.
const LONGEST_WORD: usize = 96;

/// Writes `word` to `folded` in lower case, without accents or underscores.
fn fold<'a>(word: &str, folded: &'a mut String) -> &'a str {
    folded.clear();
    if word.is_ascii() {
        folded.extend(word.split('_'));
        folded.make_ascii_lowercase();
        return folded;
    }
    for character in word.chars() {
        decompose_compatible(character, |part| {
            for letter in part.to_lowercase() {
                match letter {
                    'ß' => folded.push_str("ss"),
                    'æ' => folded.push_str("ae"),
                    'œ' => folded.push_str("oe"),
                    'ø' => folded.push('o'),
                    'ł' => folded.push('l'),
                    'đ' => folded.push('d'),
                    'ı' => folded.push('i'),
                    'ς' => folded.push('σ'),
                    _ if letter == '_' || is_accent(letter) => {}
                    _ => folded.push(letter),
                }
            }
        });
    }
    folded
}

/// Calls `part` with each piece of an identifier: `cudaMemcpy_Async`, `HTTPServer` and `Memcpy2D` have three, two
/// and two.
fn split_identifier(word: &str, mut part: impl FnMut(&str)) {
    for piece in word.split('_').filter(|piece| !piece.is_empty()) {
        let bytes = piece.as_bytes();
        let mut start = 0;
        for at in 1..bytes.len() {
            let (before, here) = (bytes[at - 1], bytes[at]);
            let opens_word = here.is_ascii_uppercase() && bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            let numbered = here.is_ascii_digit() && at - start > 3;
            if (before.is_ascii_lowercase() && (here.is_ascii_uppercase() || numbered))
                || (before.is_ascii_alphanumeric() && opens_word && &bytes[at + 1..] != b"s")
            {
                part(&piece[start..at]);
                start = at;
            }
        }
        part(&piece[start..]);
    }
}

fn word_terms(word: &str, folded: &mut String, term: &mut impl FnMut(&str)) {
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return term(word);
    }
    if !fold(word, folded).is_empty() {
        term(folded);
    }
    let whole = word.trim_matches('_').len();
    split_identifier(word, |part| {
        if part.len() < whole && !fold(part, folded).is_empty() {
            term(folded);
        }
    });
}

/// The word after the hyphen that `text` starts with, if it does, and the text after that word.
fn after_hyphen(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix(['-', '\u{2010}', '\u{2011}']).filter(|text| text.starts_with(char::is_alphabetic))?;
    Some(text.split_at(run_length(text, Class::Word))).filter(|(word, _)| !word.is_empty())
}

/// `word` joined to those that hyphens tie to it in `rest`, as "speed-up" is "speedup", and the text after the last.
fn unhyphenated<'a>(word: &str, mut rest: &'a str) -> Option<(String, &'a str)> {
    after_hyphen(rest)?;
    let mut joined = word.to_owned();
    while let Some((next, after)) = after_hyphen(rest) {
        joined.push_str(next);
        rest = after;
    }
    Some((joined, rest))
}

/// Calls `term` with each word of `text`, each piece of an identifier and each hyphenated word joined up, folded. In
/// scripts without spaces, each character with the one after it is a term.
pub(super) fn for_each(text: &str, mut term: impl FnMut(&str)) {
    let mut folded = String::new();
    let mut rest = text;
    // How much of the text comes after the last hyphenated word. Its later parts start no word of their own.
    let mut after_joined = usize::MAX;
    while let Some(first) = rest.chars().next() {
        let kind = class(first);
        let (run, after) = rest.split_at(run_length(rest, kind));
        rest = after;
        match kind {
            Class::Word if run.len() <= LONGEST_WORD => {
                word_terms(run, &mut folded, &mut term);
                if rest.len() < after_joined
                    && !rest.starts_with(' ')
                    && let Some((joined, after)) = unhyphenated(run, rest)
                {
                    after_joined = after.len();
                    if joined.len() <= LONGEST_WORD {
                        term(fold(&joined, &mut folded));
                    }
                }
            }
            Class::Unspaced => {
                for (at, _) in run.char_indices() {
                    let length: usize = run[at..].chars().take(2).map(char::len_utf8).sum();
                    term(&run[at..at + length]);
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    fn terms(text: &str) -> String {
        let mut found = Vec::new();
        super::for_each(text, |term| found.push(term.to_owned()));
        found.join(" ")
    }

    #[test]
    fn splits_identifiers() {
        assert_eq!(terms("__syncthreads(); _"), "syncthreads");
        assert_eq!(terms("cudaMemcpyAsync"), "cudamemcpyasync cuda memcpy async");
        assert_eq!(terms("HTTPServer shfl_down"), "httpserver http server shfldown shfl down");
        assert_eq!(terms("cudaMemcpy2D H100 fp8 GPUs"), "cudamemcpy2d cuda memcpy 2d h100 fp8 gpus");
    }

    #[test]
    fn joins_hyphenated_words() {
        assert_eq!(terms("Speed-up, out-of-bounds"), "speed speedup up out outofbounds of bounds");
        assert_eq!(terms("n-1 a - b pre- --x"), "n 1 a b pre x");
    }

    #[test]
    fn folds_case_and_accents() {
        assert_eq!(terms("Bézier Be\u{301}zier Straße Łódź ПАМЯТЬ"), "bezier bezier strasse lodz память");
    }

    #[test]
    fn pairs_characters_where_there_are_no_spaces() {
        assert_eq!(terms("GPU共享内存。"), "gpu 共享 享内 内存 存");
    }
}
