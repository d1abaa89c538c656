//! Emphasis in Chinese, Japanese and Korean, which put no space beside it.
//!
//! In CommonMark, `**` between punctuation and a letter can only open or only close, so `**提示：**缓存` is not bold.
//! The parser is therefore shown a letter for the punctuation, or punctuation for the letter, of the same length.

use std::ops::Range;

use super::survey::{Survey, around};

const LETTER: &str = "一";
const PUNCTUATION: &str = "。";

fn is_cjk(c: char) -> bool {
    matches!(c, '\u{1100}'..='\u{11FF}' | '\u{2E80}'..='\u{A4CF}' | '\u{AC00}'..='\u{D7FF}' | '\u{F900}'..='\u{FAFF}')
        || matches!(c, '\u{FE10}'..='\u{FE6F}' | '\u{FF00}'..='\u{FFEF}' | '\u{20000}'..='\u{3FFFF}')
}

/// The characters of `text` that must be disguised, ascending: each one's range, and what stands for it.
pub(super) fn disguises(text: &str) -> Vec<(Range<usize>, &'static str)> {
    let (mut found, mut done) = (Vec::new(), 0);
    if text.is_ascii() {
        return found;
    }
    for start in memchr::memchr2_iter(b'*', b'~', text.as_bytes()) {
        if start < done {
            continue;
        }
        done = text.len() - text[start..].trim_start_matches(['*', '~']).len();
        let before = text[..start].chars().next_back().map(|c| (c, start - c.len_utf8()..start));
        let after = text[done..].chars().next().map(|c| (c, done..done + c.len_utf8()));
        let Some((before, after)) = before.zip(after).filter(|_| &text[start..done] != "~") else { continue };
        let (letter, mark) = if before.0.is_alphanumeric() { (before, after) } else { (after, before) };
        let is_mark = !mark.0.is_alphanumeric() && !mark.0.is_whitespace();
        if !letter.0.is_alphanumeric() || !is_mark || !(is_cjk(letter.0) || is_cjk(mark.0)) {
            continue;
        }
        // A letter alone between two delimiters must stay one, for the sake of the other delimiter.
        let is_alone = text[..letter.1.start].ends_with(['*', '~']) && text[letter.1.end..].starts_with(['*', '~']);
        if mark.1.len() == LETTER.len() {
            found.push((mark.1, LETTER));
        } else if letter.1.len() == PUNCTUATION.len() && !is_alone {
            found.push((letter.1, PUNCTUATION));
        }
    }
    found.dedup();
    found
}

/// Puts the disguises of prose into `copy`, and gives their ranges. Those inside a formula are left out.
pub(super) fn disguise(disguises: Vec<(Range<usize>, &str)>, survey: &Survey, copy: &mut [u8]) -> Vec<Range<usize>> {
    let mut made = Vec::new();
    for (range, stand_in) in disguises {
        if around(&survey.prose, range.start).is_some() && !copy[range.start].is_ascii() {
            copy[range.clone()].copy_from_slice(stand_in.as_bytes());
            made.push(range);
        }
    }
    made
}
