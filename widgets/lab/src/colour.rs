//! Splits source text into coloured spans for an editor. It never fails, however unfinished the text.

/// What a span of text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Colour {
    /// Names, operators and space.
    Plain,
    /// A keyword.
    Keyword,
    /// The name of a type.
    Type,
    /// A name that CUDA provides.
    Builtin,
    /// A name that is called.
    Function,
    /// A number.
    Number,
    /// A string or a character.
    String,
    /// A comment.
    Comment,
    /// A preprocessor directive, a decorator or an attribute.
    Directive,
}

/// How one language is coloured. Lists of words are separated by spaces.
pub(crate) struct Palette {
    pub keywords: &'static str,
    pub types: &'static str,
    pub builtins: &'static str,
    /// What opens and what closes each comment, string and attribute, longest opening first.
    pub brackets: &'static [(&'static str, &'static str, Colour)],
    /// The sign that starts a directive which is one word long.
    pub directive: Option<char>,
}

impl Palette {
    pub fn spans<'a>(&self, mut text: &'a str) -> Vec<(Colour, &'a str)> {
        let (mut spans, whole) = (Vec::<(Colour, &str)>::new(), text);
        while let Some(first) = text.chars().next() {
            let (colour, mut length) = self.span(text, first);
            if let Some((_, before)) = spans.pop_if(|last| last.0 == colour) {
                (text, length) = (&whole[whole.len() - text.len() - before.len()..], length + before.len());
            }
            spans.push((colour, &text[..length]));
            text = &text[length..];
        }
        spans
    }

    /// The bytes of the comment or the string at the start of a text.
    pub fn bracketed_length(&self, text: &str) -> Option<usize> {
        let &(open, close, colour) = self.brackets.iter().find(|bracket| text.starts_with(bracket.0))?;
        (colour != Colour::Directive).then(|| bracketed(text, open, close, colour))
    }

    fn span(&self, text: &str, first: char) -> (Colour, usize) {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let word = |from: usize| text[from..].find(|c| !is_word(c)).map_or(text.len(), |length| from + length);
        if let Some(&(open, close, colour)) = self.brackets.iter().find(|bracket| text.starts_with(bracket.0)) {
            return (colour, bracketed(text, open, close, colour));
        }
        match first {
            '0'..='9' => (Colour::Number, number(text)),
            _ if Some(first) == self.directive => (Colour::Directive, word(1)),
            _ if is_word(first) => (self.word(&text[..word(0)], &text[word(0)..]), word(0)),
            _ => (Colour::Plain, first.len_utf8()),
        }
    }

    fn word(&self, word: &str, rest: &str) -> Colour {
        let lists = [(self.keywords, Colour::Keyword), (self.types, Colour::Type), (self.builtins, Colour::Builtin)];
        match lists.into_iter().find(|list| list.0.split(' ').any(|known| known == word)) {
            Some((_, colour)) => colour,
            None if word.starts_with("__") => Colour::Builtin,
            None if rest.starts_with('(') => Colour::Function,
            None => Colour::Plain,
        }
    }
}

/// What a single sign closes also ends with its line.
fn bracketed(text: &str, open: &str, close: &str, colour: Colour) -> usize {
    let mut is_escaped = false;
    for (at, c) in text.char_indices().skip(open.len()) {
        match c {
            '\n' if close.len() == 1 => return at,
            _ if is_escaped => is_escaped = false,
            '\\' if colour == Colour::String => is_escaped = true,
            _ if text[at..].starts_with(close) => return at + close.len(),
            _ => {}
        }
    }
    text.len()
}

fn number(text: &str) -> usize {
    let bytes = text.as_bytes();
    let continues = |at: usize| match bytes[at] {
        b'.' => bytes[at - 1] != b'.' && bytes.get(at + 1) != Some(&b'.'),
        b'+' | b'-' => bytes[at - 1] | 32 == b'e' && !text.starts_with("0x"),
        byte => byte.is_ascii_alphanumeric() || byte == b'_',
    };
    (1..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}
