//! A place in some code, and the colours of what lies before it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::lengths;

/// How deep code may lie in strings that lie in code.
const DEEPEST: usize = 24;

/// What a piece of code is coloured as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Class {
    Plain,
    Comment,
    String,
    /// A number, or a word such as `true`.
    Constant,
    Keyword,
    Type,
    Builtin,
    Function,
    /// A macro, an annotation or a line for the preprocessor.
    Macro,
    /// A label, a key, a tag or an attribute.
    Label,
    Inserted,
    Deleted,
}

/// Some bytes of the code, and their class.
pub(crate) type Span = (Range<usize>, Class);

/// The words to which a language gives a class.
pub(super) struct Vocabulary(FxHashMap<&'static str, Class>);

impl Vocabulary {
    /// Each list has spaces between its words.
    pub fn new(lists: &[(Class, &'static str)]) -> Self {
        Self(lists.iter().flat_map(|&(class, list)| list.split(' ').map(move |word| (word, class))).collect())
    }

    pub fn class(&self, word: &str) -> Option<Class> {
        self.0.get(word).copied()
    }
}

pub(super) struct Scanner<'a> {
    code: &'a str,
    at: usize,
    spans: Vec<Span>,
    depth: usize,
    has_given_up: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(code: &'a str) -> Self {
        Self { code, at: 0, spans: Vec::new(), depth: 0, has_given_up: false }
    }

    pub fn finish(self) -> Option<Vec<Span>> {
        (!self.has_given_up).then_some(self.spans)
    }

    /// Leaves the whole listing to a published grammar.
    pub fn give_up(&mut self) {
        (self.has_given_up, self.at) = (true, self.code.len());
    }

    /// The next byte, unless the code has ended.
    pub fn peek(&self) -> Option<u8> {
        self.code.as_bytes().get(self.at).copied()
    }

    pub fn rest(&self) -> &'a str {
        &self.code[self.at..]
    }

    pub fn before(&self) -> &'a str {
        &self.code[..self.at]
    }

    /// Whether only white space comes before this place on its line.
    pub fn starts_line(&self) -> bool {
        let before = self.before().trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with('\n')
    }

    /// Moves past `length` bytes, and to the end of a character.
    pub fn take(&mut self, length: usize, class: Class) {
        let end = self.code.ceil_char_boundary(self.at + length);
        match self.spans.last_mut() {
            _ if class == Class::Plain || end == self.at => {}
            Some((last, same)) if last.end == self.at && *same == class => last.end = end,
            _ => self.spans.push((self.at..end, class)),
        }
        self.at = end;
    }

    /// Moves past `length` bytes that have no colour.
    pub fn skip(&mut self, length: usize) {
        self.at = self.code.ceil_char_boundary(self.at + length);
    }

    /// Moves past spaces and tabs.
    pub fn skip_blanks(&mut self) {
        self.skip(lengths::blanks(self.rest()));
    }

    /// Takes the rest of the line, without its line break.
    pub fn take_line(&mut self, class: Class) {
        self.take(lengths::line(self.rest()), class);
    }

    /// Takes a comment of C's two kinds. Says whether there was one.
    pub fn take_comment(&mut self) -> bool {
        match self.rest().as_bytes() {
            [b'/', b'/', ..] => self.take_line(Class::Comment),
            [b'/', b'*', ..] => self.take(lengths::through(self.rest(), 2, "*/"), Class::Comment),
            _ => return false,
        }
        true
    }

    /// Takes a string that starts with its quotation mark, and ends with the same or with its line.
    pub fn take_string(&mut self) {
        self.take(lengths::string(self.rest()), Class::String);
    }

    /// Runs `read` on code that lies inside a string, or inside other code.
    pub fn nested(&mut self, read: impl FnOnce(&mut Self)) {
        if self.depth == DEEPEST {
            return self.give_up();
        }
        self.depth += 1;
        read(self);
        self.depth -= 1;
    }

    /// Has `read` take the next `length` bytes, which are in another language, as if they were all the code.
    pub fn embedded(&mut self, length: usize, read: fn(&mut Scanner)) {
        let mut inner = Scanner::new(&self.rest()[..length]);
        read(&mut inner);
        let Some(spans) = inner.finish() else { return self.give_up() };
        let base = self.at;
        self.spans.extend(spans.into_iter().map(|(range, class)| (base + range.start..base + range.end, class)));
        self.at += length;
    }
}
