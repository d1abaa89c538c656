//! Turns the English quotes of smart punctuation into the book's.

use super::{Words, load::ENGLISH};

const MARKS: [&str; 4] = ["quotes.open", "quotes.close", "quotes.inner_open", "quotes.inner_close"];

/// The quotations that are open in one block of text.
#[derive(Default)]
pub(crate) struct Quotes {
    is_open: bool,
    is_inner_open: bool,
}

impl Quotes {
    /// The book's mark for one that the parser `made` of a straight quote, between `before` and `after`.
    /// None if that one is right, as an apostrophe is.
    pub fn mark<'w>(&mut self, words: &'w Words, made: &str, [before, after]: [&str; 2]) -> Option<&'w str> {
        if words.is_english && MARKS.into_iter().all(|key| words.text(key) == ENGLISH.text(key)) {
            return None;
        }
        let [open, close, inner_open, inner_close] = MARKS.map(|key| words.text(key));
        let starts_word = before.ends_with(char::is_whitespace) && after.starts_with(char::is_alphanumeric);
        // Chinese and Japanese have no spaces by which the parser could tell where a quotation starts or ends.
        let is_in_spaced_word = |c: char| c.is_alphanumeric() && c < '\u{2e80}';
        let follows_unspaced = before.ends_with(|c: char| c >= '\u{2e80}');
        match made {
            "“" | "”" => {
                self.is_open = if self.is_open { starts_word } else { made == "“" || follows_unspaced };
                Some(if self.is_open { open } else { close })
            }
            "’" if self.is_inner_open
                && !(before.ends_with(is_in_spaced_word) && after.starts_with(is_in_spaced_word)) =>
            {
                self.is_inner_open = false;
                Some(inner_close)
            }
            "‘" | "’" if made == "‘" || follows_unspaced => {
                self.is_inner_open = true;
                Some(inner_open)
            }
            _ => None,
        }
    }
}
