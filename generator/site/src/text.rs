//! Text that remembers where it came from, so that a piece of a piece can still be traced to its source.

use std::ops::{Deref, Range};

/// A byte offset in the text that a [`Text`] was first cut from: usually a chapter, with its includes expanded.
pub type Pos = usize;

/// A string, and the origin of each of its runs.
#[derive(Clone, Debug, Default)]
pub struct Text {
    string: String,
    /// Offsets in `string`, ascending, each with the position at which the run from there began.
    runs: Vec<(usize, Pos)>,
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.string
    }
}

impl Text {
    /// A text that starts at `origin`.
    pub fn new(string: impl Into<String>, origin: Pos) -> Self {
        Self { string: string.into(), runs: vec![(0, origin)] }
    }

    /// The origin of the byte at `offset`.
    pub fn pos(&self, offset: usize) -> Pos {
        let before = &self.runs[..self.runs.partition_point(|&(start, _)| start <= offset)];
        before.last().map_or(0, |&(start, pos)| pos + (offset - start))
    }

    /// The origin of `part`, which is a slice of this text.
    pub fn pos_of(&self, part: &str) -> Pos {
        self.pos(offset_in(self, part))
    }

    /// Appends `part`, which is a slice of `whole`.
    pub fn push_part(&mut self, whole: &Text, part: &str) {
        let Range { start, end } = range_in(whole, part);
        let base = self.string.len();
        self.runs.push((base, whole.pos(start)));
        let later = &whole.runs[whole.runs.partition_point(|&(offset, _)| offset <= start)..];
        self.runs.extend(later.iter().take_while(|run| run.0 < end).map(|&(offset, pos)| (base + offset - start, pos)));
        self.string.push_str(part);
    }

    /// Appends text that has no origin of its own.
    pub fn push_str(&mut self, text: &str) {
        self.string.push_str(text);
    }

    /// Appends text that stands for what is written at `origin`.
    pub fn push_at(&mut self, text: &str, origin: Pos) {
        self.runs.push((self.string.len(), origin));
        self.string.push_str(text);
    }

    /// A copy of `part`, which is a slice of this text.
    pub fn part(&self, part: &str) -> Text {
        let mut text = Text::default();
        text.push_part(self, part);
        text
    }

    /// The lines, each with its line break.
    pub fn whole_lines(&self) -> impl Iterator<Item = &str> + Clone {
        self.string.split_inclusive('\n')
    }

    /// A copy without the indentation that all lines share.
    pub fn dedented(&self) -> Text {
        let shared = self.lines().filter(|line| !is_blank(line)).map(indentation).min().unwrap_or(0);
        if shared == 0 {
            return self.clone();
        }
        let mut text = Text::default();
        self.whole_lines().for_each(|line| text.push_part(self, &line[shared.min(indentation(line))..]));
        text
    }
}

/// Where `part`, a slice of `whole`, starts in it.
pub fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

/// The range of `whole` that its slice `part` covers.
pub(crate) fn range_in(whole: &str, part: &str) -> Range<usize> {
    let start = offset_in(whole, part);
    start..start + part.len()
}

pub fn is_blank(text: &str) -> bool {
    text.trim_start().is_empty()
}

/// The number of spaces and tabs at the start of a line.
pub fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// Whether an odd number of backslashes stands before `offset`.
pub(crate) fn is_escaped(text: &str, offset: usize) -> bool {
    text.as_bytes()[..offset].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}

/// Splits a line after the marks of the quotations, lists, definitions and footnotes that it stands in.
pub fn split_containers(line: &str) -> (&str, &str) {
    let mut rest = line;
    loop {
        rest = rest.trim_start_matches([' ', '\t', '>']);
        let digits = rest.bytes().take(10).take_while(u8::is_ascii_digit).count();
        let after = match rest.as_bytes() {
            [b'-' | b'+' | b'*' | b':', ..] => Some(&rest[1..]),
            [b'[', b'^', ..] => rest.split_once(']').and_then(|(_, after)| after.strip_prefix(':')),
            _ if digits > 0 => rest[digits..].strip_prefix(['.', ')']),
            _ => None,
        };
        match after {
            Some(after) if after.starts_with([' ', '\t']) => rest = after,
            _ => return line.split_at(line.len() - rest.len()),
        }
    }
}

/// `text` with `\n` ending its lines.
pub fn unix_lines(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}
