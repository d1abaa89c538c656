//! YAML or TOML front matter, which is no part of the page.

use crate::text::{is_blank, range_in};

/// Splits a file into its front matter and the rest. Prose between two rules is not front matter.
pub(super) fn split(text: &str) -> Option<(&str, &str)> {
    let mut lines = text.split_inclusive('\n');
    let opening = lines.next()?;
    let (closings, separator): (&[&str], _) = match opening.trim_end() {
        "---" => (&["---", "..."], ':'),
        "+++" => (&["+++"], '='),
        _ => return None,
    };
    let mut has_key = false;
    for line in lines {
        if closings.contains(&line.trim_end()) {
            let closing = range_in(text, line);
            return has_key.then(|| (&text[opening.len()..closing.start], &text[closing.end..]));
        }
        let continues = has_key && line.starts_with([' ', '\t', '-', ']', '}']);
        if entry(line, separator).is_some() {
            has_key = true;
        } else if !(continues || is_blank(line) || line.starts_with('#') || (separator == '=' && line.starts_with('[')))
        {
            return None;
        }
    }
    None
}

fn entry(line: &str, separator: char) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(separator)?;
    let key = key.trim_end().trim_matches(['"', '\'']);
    let is_key = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
    (is_key && (separator == '=' || value.starts_with(char::is_whitespace))).then(|| (key, value.trim()))
}

/// The `description` of some front matter, where it stands on one line.
pub(super) fn description(matter: &str) -> Option<String> {
    let mut entries = matter.lines().filter_map(|line| entry(line, ':').or_else(|| entry(line, '=')));
    let (_, value) = entries.find(|&(key, _)| key == "description")?;
    let value = value.trim_matches(['"', '\'']);
    (!value.is_empty() && !value.starts_with(['|', '>'])).then(|| value.to_owned())
}
