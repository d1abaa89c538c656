//! The parts of a directive: its name, its argument, its `:option:` lines and its body.

use warpbook_site::diagnostic::{Diagnostic, Problem};
use warpbook_site::fence::{Block, is_name_character, split_info};
use warpbook_site::text::{Pos, Text, indentation, is_blank, offset_in, split_containers};

/// A directive as its author wrote it.
pub(crate) struct Directive {
    pub name: String,
    /// Where its name stands.
    pub at: Pos,
    /// What follows `{name}` on the same line; may be empty.
    pub argument: Text,
    pub options: Vec<Setting>,
    pub body: Text,
}

/// One `:name: value`. The value's later lines, which are indented, are joined by line breaks.
pub(crate) struct Setting {
    pub name: Text,
    pub value: Text,
}

/// Splits a line `:name: value`.
fn split_option(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.strip_prefix(':')?.split_once(':')?;
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.trim_end().chars().all(is_name_character);
    (is_name && !value.starts_with(':')).then(|| (name.trim_end(), value.trim()))
}

pub(super) fn starts_with_option(body: &str) -> bool {
    body.trim_start().lines().next().and_then(split_option).is_some()
}

/// Follows the fences of a text, line by line.
#[derive(Default)]
pub(super) struct Fences<'a> {
    /// The marks of the fence that is open.
    open: Option<&'a str>,
}

impl<'a> Fences<'a> {
    /// Takes the next line, and says whether it belongs to a fenced block.
    pub fn holds(&mut self, line: &'a str) -> bool {
        let (_, content) = split_containers(line);
        let mark = content.chars().next().filter(|mark| "`~:".contains(*mark)).unwrap_or('`');
        let (marks, info) = content.split_at(content.len() - content.trim_start_matches(mark).len());
        let opens =
            marks.len() >= 3 && if mark == ':' { split_info(info.trim()).is_some() } else { !info.contains(mark) };
        match self.open {
            Some(open) if marks.starts_with(open) && is_blank(info) => self.open = None,
            Some(_) => {}
            None if opens => self.open = Some(marks),
            None => return false,
        }
        true
    }
}

/// Refuses a directive that has no closing fence, or whose closing fence was meant for a block inside it.
pub(super) fn check_closed(block: &Block, name: &str) -> Result<(), Problem> {
    let fence = &*block.fence;
    if !block.is_closed {
        let unclosed = Diagnostic::error(format!("the `{name}` directive is never closed"));
        return Err(unclosed.hint(format!("end it with a line of {fence}")).near(block.fence.pos(0)));
    }
    let mut fences = Fences::default();
    block.body.lines().for_each(|line| _ = fences.holds(line));
    match fences.open {
        Some(inner) if inner.starts_with(fence) && !fence.starts_with(':') => {
            let cut =
                Diagnostic::error(format!("the fence that ends this block also ends the `{name}` directive around it"));
            Err(cut
                .hint(format!("fence the directive with {fence}{}, or with :::", &fence[..1]))
                .near(block.body.pos_of(inner)))
        }
        _ => Ok(()),
    }
}

impl Directive {
    /// `name` and `argument` are slices of the block's info. Unless it `has_argument`, that starts its body.
    pub(super) fn parse(block: &Block, name: &str, argument: &str, has_argument: bool) -> Result<Self, Problem> {
        let text = block.body.dedented();
        let (options, rest) = parse_options(&text)?;
        let mut body = Text::default();
        if !has_argument && !argument.is_empty() {
            body.push_part(&block.info, argument);
            body.push_str("\n\n");
        }
        body.push_part(&text, rest);
        let argument = block.info.part(if has_argument { argument } else { &argument[..0] });
        Ok(Self { name: name.to_owned(), at: block.info.pos_of(name), argument, options, body })
    }

    /// The value of an option.
    pub fn option(&self, name: &str) -> Option<&Text> {
        self.options.iter().find(|option| &*option.name == name).map(|option| &option.value)
    }

    /// An error in the directive as a whole.
    pub fn error(&self, message: impl Into<String>, hint: impl Into<String>) -> Problem {
        Diagnostic::error(message).hint(hint).near(self.at)
    }
}

/// The options at the start of `text`, and the rest of it.
fn parse_options(text: &Text) -> Result<(Vec<Setting>, &str), Problem> {
    let mut options: Vec<Setting> = Vec::new();
    let mut names = std::collections::HashSet::new();
    // The indentation of the option that the next line may continue.
    let mut continued = None;
    for line in text.whole_lines() {
        let (content, indent) = (line.trim(), indentation(line));
        if content.is_empty() {
            continued = None;
        } else if let Some((name, value)) = split_option(content) {
            if !names.insert(name) {
                let twice = Diagnostic::error(format!("the option `{name}` is given twice"));
                return Err(twice.hint("remove one").near(text.pos_of(name)));
            }
            options.push(Setting { name: text.part(name), value: text.part(value) });
            continued = Some(indent);
        } else if let Some(option) = options.last_mut().filter(|_| continued.is_some_and(|least| indent > least)) {
            option.value.push_str(if option.value.is_empty() { "" } else { "\n" });
            option.value.push_part(text, content);
        } else if content.strip_prefix(':').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic())) {
            let broken = Diagnostic::error("this option has no colon after its name");
            return Err(broken.hint("write `:name: value`").near(text.pos_of(content)));
        } else {
            return Ok((options, &text[offset_in(text, line)..]));
        }
    }
    Ok((options, &text[text.len()..]))
}
