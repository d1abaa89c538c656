//! The values of a choice, each with its word and label.

use super::constant::{equal, occurrences, split};

/// Lists the values of a choice. Each has a word, which authors write, and may have a label, which readers see.
///
/// The values can be of any type that is `Copy` and `PartialEq`, such as an enum of your own or of another crate.
/// A number is its own word.
///
/// ```
/// use warpbook_kit::{Choices, choices};
///
/// #[derive(Clone, Copy, PartialEq)]
/// enum Policy {
///     Oldest,
///     Random,
/// }
///
/// const POLICIES: Choices<Policy> = choices![Policy::Oldest => "lru": "Oldest first", Policy::Random => "random"];
/// const WAYS: Choices<u32> = choices![1: "Direct", 2, 4, 8];
///
/// assert_eq!((POLICIES.word(Policy::Oldest), POLICIES.label(Policy::Random)), ("lru", "random"));
/// assert_eq!((WAYS.word(1), WAYS.label(1)), ("1", "Direct"));
/// ```
///
/// A value or a word that is written twice does not compile:
///
/// ```compile_fail,E0080
/// # use warpbook_kit::{Choices, choices};
/// const SIDES: Choices<bool> = choices![true => "left", true => "right"];
/// ```
///
/// The compiler cannot compare values that are written in two ways, such as `8` and `2 * 4`. If two of those are equal,
/// every drawing panics and says so.
#[macro_export]
macro_rules! choices {
    ($($number:literal $(: $label:literal)?),+ $(,)?) => {
        $crate::choices![$($number => $number $(: $label)?),+]
    };
    ($($value:expr => $word:literal $(: $label:literal)?),+ $(,)?) => {
        $crate::Choices::__new(
            &[$($value),+],
            &[$(::core::stringify!($value)),+],
            &[$(::core::concat!($word)),+],
            ::core::concat!($("|", $word $(, ":", $label)?),+),
        )
    };
}

/// The values of a choice. [`choices!`](crate::choices) makes them.
#[derive(Clone, Copy, Debug)]
pub struct Choices<T: 'static> {
    pub(crate) values: &'static [T],
    /// `word:Label|word:Label`.
    pub(crate) list: &'static str,
}

impl<T> Choices<T> {
    #[doc(hidden)]
    pub const fn __new(values: &'static [T], spellings: &[&str], words: &[&str], list: &'static str) -> Self {
        assert!(occurrences(list, b'|') == values.len(), "a choice's words and labels cannot hold `|`");
        let mut at = 0;
        while at < words.len() {
            let word = words[at];
            let is_plain = occurrences(word, b':') + occurrences(word, b';') + occurrences(word, b'=') == 0;
            assert!(is_plain && !word.is_empty(), "a choice's word cannot be empty, or hold `:`, `;` or `=`");
            let mut earlier = 0;
            while earlier < at {
                assert!(!equal(words[earlier], word), "two choices have the same word");
                assert!(!equal(spellings[earlier], spellings[at]), "two choices have the same value");
                earlier += 1;
            }
            at += 1;
        }
        Self { values, list: list.split_at(1).1 }
    }

    pub(crate) const fn has_word(&self, word: &str) -> bool {
        let mut rest = self.list;
        while !rest.is_empty() {
            let (entry, after) = split(rest, b'|');
            if equal(split(entry, b':').0, word) {
                return true;
            }
            rest = after;
        }
        false
    }

    /// The values, in their order.
    pub const fn values(&self) -> &'static [T] {
        self.values
    }
}

impl<T: PartialEq> Choices<T> {
    /// Panics if two values are equal. Our own bundles leave this out, as their widgets have passed it natively.
    pub(super) fn assert_distinct(&self) {
        if crate::IS_OWN_BUNDLE {
            return;
        }
        for (at, value) in self.values.iter().enumerate() {
            if let Some(earlier) = self.values[..at].iter().position(|earlier| earlier == value) {
                let [one, other] = [earlier, at].map(|index| entry(self.list, Some(index)).0);
                panic!("the choices `{one}` and `{other}` have the same value");
            }
        }
    }

    /// What an author writes for a value.
    ///
    /// # Panics
    ///
    /// If the value is not listed.
    pub fn word(&self, value: T) -> &'static str {
        entry(self.list, self.values.iter().position(|listed| *listed == value)).0
    }

    /// What a reader sees for a value.
    ///
    /// # Panics
    ///
    /// If the value is not listed.
    pub fn label(&self, value: T) -> &'static str {
        entry(self.list, self.values.iter().position(|listed| *listed == value)).1
    }
}

#[inline(never)]
fn entry(list: &str, index: Option<usize>) -> (&str, &str) {
    let entry = index.and_then(|index| list.split('|').nth(index));
    let entry = entry.unwrap_or_else(|| panic!("a value was used that is not among the choices `{list}`"));
    entry.split_once(':').unwrap_or((entry, entry))
}
