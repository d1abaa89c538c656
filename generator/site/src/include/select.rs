//! The part of a file that an include asks for: all of it, a range of lines, or what lies between anchors.

use crate::diagnostic::Diagnostic;
use crate::text::Text;

/// Which lines of a file are wanted.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Selection {
    All,
    /// The first and the last, counted from 1.
    Lines(usize, usize),
    Anchor(String),
}

impl Selection {
    /// Reads what follows the path's colon: `4`, `4:9`, `4:`, `:9` or an anchor's name.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let (first, last) = text.split_once(':').unwrap_or((text, text));
        let number = |text: &str, default| if text.is_empty() { Some(default) } else { text.parse().ok() };
        match (number(first.trim(), 1), number(last.trim(), usize::MAX)) {
            (Some(0 | 1), Some(usize::MAX)) => Ok(Self::All),
            (Some(first), Some(last)) if first <= last => Ok(Self::Lines(first.max(1), last.max(1))),
            (Some(first), Some(last)) => Err(Diagnostic::error(format!("the lines {first} to {last} run backwards"))
                .hint("write the first line, then the last")),
            (None, _) if first == last || last.is_empty() => Ok(Self::Anchor(first.trim().to_owned())),
            _ => Err(Diagnostic::error(format!("`{text}` is neither an anchor nor a range of lines"))
                .hint("write `file:anchor`, `file:4`, `file:4:9`, `file:4:` or `file::9`")),
        }
    }

    /// The wanted lines of `file`, which messages call `name`, with no line break after the last.
    /// With `hide_rest`, the others are kept too, as hidden lines of Rust.
    pub fn take(&self, file: &Text, name: &str, hide_rest: bool) -> Result<Text, Diagnostic> {
        let mut taken = Text::new("", 0);
        let (mut inside, mut found, mut count, mut first_line) = (false, false, 0, true);
        for line in file.lines() {
            count += 1;
            let wanted = match self {
                Self::All => true,
                Self::Lines(first, last) => (*first..=*last).contains(&count),
                Self::Anchor(anchor) => {
                    let (start, end) = (marker(line, START), marker(line, END));
                    if start == Some(anchor) && (hide_rest || !found) {
                        (inside, found) = (true, true);
                    } else if end == Some(anchor) {
                        inside = false;
                    }
                    if start.is_some() || end.is_some() {
                        continue;
                    }
                    inside
                }
            };
            if wanted || hide_rest {
                taken.push_str(if std::mem::take(&mut first_line) { "" } else { "\n" });
                taken.push_str(if wanted { "" } else { "# " });
                taken.push_part(file, line);
            }
        }
        match self {
            Self::Lines(first, _) if *first > count => {
                Err(Diagnostic::error(format!("`{name}` has no line {first}: it ends at line {count}"))
                    .hint("correct the range, or mark the lines with `ANCHOR:` so that they can move"))
            }
            Self::Anchor(anchor) if !found => Err(Diagnostic::error(format!("`{name}` has no anchor `{anchor}`"))
                .hint(format!("put `ANCHOR: {anchor}` and `ANCHOR_END: {anchor}` in comments around the lines"))
                .suggest(anchor, file.lines().filter_map(|line| marker(line, START)))),
            _ => Ok(taken),
        }
    }
}

/// What comes before an anchor's name, at its two ends.
const START: &str = "ANCHOR:";
const END: &str = "ANCHOR_END:";

/// Whether a line is a comment that marks an end of an anchor, with no code before it.
pub fn is_only_marker(line: &str) -> bool {
    let comment = line.trim_start_matches(|letter: char| letter.is_whitespace() || "/*#!".contains(letter));
    [START, END].into_iter().any(|keyword| comment.starts_with(keyword) && marker(comment, keyword).is_some())
}

/// The anchor's name after `keyword`, if the line has both.
fn marker<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    if !line.contains(keyword) {
        return None;
    }
    let rest = line.split_once(keyword)?.1.trim_start();
    // The end of an HTML comment is no part of the name.
    let rest = rest.split("-->").next()?;
    rest.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').next().filter(|name| !name.is_empty())
}
