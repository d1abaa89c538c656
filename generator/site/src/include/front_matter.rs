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
    let is_spaced = value.is_empty() || value.starts_with(char::is_whitespace);
    (is_key && (separator == '=' || is_spaced)).then(|| (key, value.trim()))
}

/// The `description` of some front matter, on one line.
pub(super) fn description(matter: &str) -> Option<String> {
    let mut lines = matter.lines();
    let mut entries = lines.by_ref().filter_map(|line| entry(line, ':').or_else(|| entry(line, '=')));
    let (_, first) = entries.find(|&(key, _)| key == "description")?;
    // YAML goes on over indented lines, and after `|` or `>` only those count.
    let is_block = first.starts_with(['|', '>']);
    let later = lines.take_while(|line| line.starts_with([' ', '\t']) || is_blank(line));
    let words = [if is_block { "" } else { first }].into_iter().chain(later).flat_map(str::split_whitespace);
    let value = words.collect::<Vec<_>>().join(" ");
    Some(if is_block { value } else { unquoted(&value)? }).filter(|text| !text.is_empty())
}

/// A value without its quotes, its escapes or a comment after it. None if a quote is left open.
fn unquoted(value: &str) -> Option<String> {
    if let Some(quotes) = ["\"\"\"", "'''"].into_iter().find(|quotes| value.starts_with(quotes)) {
        return Some(value[quotes.len()..].split_once(quotes)?.0.trim().to_owned());
    }
    if value.starts_with('"') {
        // YAML and TOML write their usual escapes as JSON does.
        return serde_json::Deserializer::from_str(value).into_iter().next()?.ok();
    }
    match value.strip_prefix('\'') {
        // No source file holds a zero byte, so one can stand for a doubled quote.
        Some(rest) => Some(rest.replace("''", "\0").split_once('\'')?.0.replace('\0', "'")),
        None => value.split(" #").next().map(str::to_owned),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_description_is_read_as_yaml_or_toml_means_it() {
        for (value, text) in [
            (r#": The "best""#, r#"The "best""#),
            (": The readers'", "The readers'"),
            (": 'It''s' # A remark", "It's"),
            (r#": "A \"b\" # c""#, r#"A "b" # c"#),
            (": C# and F# # A remark", "C# and F#"),
            (": One\n  two\ntitle: No", "One two"),
            (":\n  One two", "One two"),
            (": >-\n  One\n\n  #2", "One #2"),
            (r#" = "a: b" # A remark"#, "a: b"),
            (r#" = """Two "b" c""""#, r#"Two "b" c"#),
            (" = \"\"\"\nNot read\n\"\"\"", ""),
        ] {
            assert_eq!(super::description(&format!("description{value}\n")).unwrap_or_default(), text, "{value}");
        }
    }
}
