//! Writes the book's words into a theme's scripts and stylesheets, so that a page loads only those that it uses.
//!
//! `phrase("quiz.question")` becomes a string. In a script, `phrase("search.nothing", { query })` becomes a template
//! literal, with each placeholder's expression in its place. In a stylesheet it becomes a list, as `content` takes.

use super::{Phrase, Words, pieces};

const START: &str = "phrase(\"";

/// A call, read from behind its opening quote.
struct Call<'a> {
    key: &'a str,
    /// Each placeholder's name and expression.
    values: Vec<(&'a str, &'a str)>,
    /// The code after it.
    rest: &'a str,
}

impl<'a> Call<'a> {
    fn read(code: &'a str) -> Option<Self> {
        let (key, rest) = code.split_once('"')?;
        let (values, rest) = match rest.trim_start().strip_prefix(',') {
            Some(object) => read_object(object.trim_start().strip_prefix('{')?)?,
            None => (Vec::new(), rest),
        };
        Some(Self { key, values, rest: rest.trim_start().strip_prefix(')')? })
    }
}

/// The properties of an object literal, read from behind its opening brace, and the code after it.
fn read_object(code: &str) -> Option<(Vec<(&str, &str)>, &str)> {
    let (mut values, mut start, mut depth, mut quote, mut is_escaped) = (Vec::new(), 0, 0_usize, None, false);
    for (at, c) in code.char_indices() {
        let was_escaped = std::mem::take(&mut is_escaped);
        match c {
            _ if was_escaped => {}
            '\\' => is_escaped = true,
            _ if quote.is_some() => quote = quote.filter(|&mark| mark != c),
            '"' | '\'' | '`' => quote = Some(c),
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth > 0 => depth -= 1,
            ',' | '}' if depth == 0 => {
                let property = &code[start..at];
                let (name, expression) = property.split_once(':').unwrap_or((property, property));
                values.push((name.trim(), expression.trim()));
                start = at + 1;
                if c == '}' {
                    return Some((values, &code[start..]));
                }
            }
            _ => {}
        }
    }
    None
}

/// A string in both JavaScript and CSS. No phrase holds a control character.
fn string(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// A phrase as the value of `content`. None if a placeholder is given no value.
fn content(phrase: &Phrase, values: &[(&str, &str)]) -> Option<String> {
    let mut parts = Vec::new();
    for (run, name) in pieces(&phrase.text) {
        parts.extend((!run.is_empty()).then(|| string(run)));
        if let Some(name) = name {
            parts.push(values.iter().find(|value| value.0 == name)?.1.to_owned());
        }
    }
    Some(if parts.is_empty() { string("") } else { parts.join(" ") })
}

/// A phrase as JavaScript. None if a placeholder is given no value.
fn expression(phrase: &Phrase, values: &[(&str, &str)]) -> Option<String> {
    let value = |name: &str| values.iter().find(|value| value.0 == name).map(|value| value.1);
    let literal = |text: &str| {
        if !text.contains('{') {
            return Some(string(text));
        }
        let mut literal = String::from("`");
        for (run, name) in pieces(text) {
            literal += &run.replace('\\', "\\\\").replace('`', "\\`").replace('$', "\\$");
            if let Some(name) = name {
                literal += &format!("${{{}}}", value(name)?);
            }
        }
        Some(literal + "`")
    };
    let general = literal(&phrase.text)?;
    if phrase.plurals.is_empty() {
        return Some(general);
    }
    let forms = phrase.plurals.iter().map(|(category, text)| Some(format!("{category}: {}", literal(text)?)));
    let forms = forms.collect::<Option<Vec<_>>>()?.join(", ");
    let category = format!("new Intl.PluralRules(\"{}\").select({})", phrase.language, value("count")?);
    Some(format!("({{ {forms} }}[{category}] ?? {general})"))
}

impl Words {
    /// The script or stylesheet `name` with its phrases written out. A call that names no phrase is left as it is.
    pub fn in_code(&self, name: &str, mut code: &str) -> String {
        let write = if name.ends_with(".css") { content } else { expression };
        let mut written = String::with_capacity(code.len());
        while let Some((before, after)) = code.split_once(START) {
            written += before;
            let is_other_name = before.ends_with(|c: char| c.is_alphanumeric() || "_$.".contains(c));
            let call = Call::read(after).filter(|_| !is_other_name);
            let found = call.and_then(|call| Some((write(self.phrases.get(call.key)?, &call.values)?, call.rest)));
            let (text, rest) = found.unwrap_or((START.to_owned(), after));
            written += &text;
            code = rest;
        }
        written + code
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_become_literals() {
        for (code, written) in [
            (r#"content: phrase("quiz.question");"#, r#"content: "Question";"#),
            (r#"f(phrase("search.nothing", { query }), 1)"#, "f(`Nothing found for “${query}”.`, 1)"),
            (
                r#"phrase("figure.step", { last: f("},", [1, 2]), step: a ? b : c })"#,
                r#"`${a ? b : c} of ${f("},", [1, 2])}`"#,
            ),
            (
                r#"phrase("search.results", { count })"#,
                r#"({ one: `${count} result` }[new Intl.PluralRules("en").select(count)] ?? `${count} results`)"#,
            ),
        ] {
            assert_eq!(Words::default().in_code("a.js", code), written);
        }
    }

    #[test]
    fn a_stylesheet_gets_a_list() {
        let written =
            Words::default().in_code("a.css", r#"phrase("figure.step", { step: counter(a), last: attr(b) })"#);
        assert_eq!(written, r#"counter(a) " of " attr(b)"#);
    }

    #[test]
    fn other_calls_are_left_alone() {
        let code =
            r#"phrase("mine"); paraphrase("quiz.question"); phrase("search.nothing"); phrase("quiz.question", {"#;
        assert_eq!(Words::default().in_code("a.js", code), code);
    }
}
