//! Undoes what PDFs, blogs and word processors do to code. Comments and the insides of strings are left alone.

use std::borrow::Cow;
use std::cell::RefCell;

use crate::colour::Palette;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::{Header, Headers, Source, Span};

/// What is left of a sign when a page was escaped twice. Each is also legal code, so it is only pointed out.
const ENTITIES: [(&str, char); 4] = [("&lt;", '<'), ("&gt;", '>'), ("&amp;", '&'), ("&quot;", '"')];

/// The plain text that a character stands for, and what to call the character.
fn replacement(c: char) -> Option<(&'static str, &'static str)> {
    Some(match c {
        '\u{a0}' | '\u{2007}' | '\u{202f}' => (" ", "a non-breaking space"),
        '\u{2000}'..='\u{200a}' | '\u{205f}' | '\u{3000}' => (" ", "a typographic space"),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => ("", "an invisible character"),
        'ﬀ' => ("ff", "a ligature"),
        'ﬁ' => ("fi", "a ligature"),
        'ﬂ' => ("fl", "a ligature"),
        'ﬃ' => ("ffi", "a ligature"),
        'ﬄ' => ("ffl", "a ligature"),
        'ﬅ' | 'ﬆ' => ("st", "a ligature"),
        '“' | '”' | '„' | '″' => ("\"", "a curly quote"),
        '‘' | '’' | '′' => ("'", "a curly quote"),
        '‐' | '‑' | '–' | '−' => ("-", "a typographic dash"),
        '—' => ("--", "a typographic dash"),
        '…' => ("...", "a typographic sign"),
        '∗' | '×' => ("*", "a typographic sign"),
        'ˆ' => ("^", "a typographic sign"),
        '˜' | '∼' => ("~", "a typographic sign"),
        '；' => (";", "a full-width sign"),
        '，' => (",", "a full-width sign"),
        '：' => (":", "a full-width sign"),
        '（' => ("(", "a full-width sign"),
        '）' => (")", "a full-width sign"),
        '≤' => ("<=", "a typographic sign"),
        '≥' => (">=", "a typographic sign"),
        '≠' => ("!=", "a typographic sign"),
        _ => return None,
    })
}

/// Headers as they were typed.
struct PlainHeaders<'a> {
    headers: Option<&'a dyn Headers>,
    palette: &'a Palette,
    warnings: RefCell<Vec<Diagnostic>>,
}

impl Headers for PlainHeaders<'_> {
    fn find(&self, name: &str, from: &str, is_quoted: bool) -> Option<Header> {
        let Header { path, text } = self.headers?.find(name, from, is_quoted)?;
        let ((text, warning), mut warnings) = (plain(&text, self.palette), self.warnings.borrow_mut());
        let warning = warning.map(|warning| warning.in_file(Some(&path)));
        if warning.as_ref().is_some_and(|warning| !warnings.contains(warning)) {
            warnings.extend(warning);
        }
        Some(Header { text: text.into_owned(), path })
    }
}

/// Does something with a source and its headers as they were typed. There is a warning for each file that differs.
pub fn read_plainly<T>(
    source: &Source,
    palette: &Palette,
    action: impl FnOnce(&Source) -> Result<T>,
) -> Result<(T, Vec<Diagnostic>)> {
    let (text, warning) = plain(source.text, palette);
    let headers = PlainHeaders { headers: source.headers, palette, warnings: Vec::from_iter(warning).into() };
    let mut plain = *source;
    (plain.text, plain.headers) = (&text, source.headers.and(Some(&headers as &dyn Headers)));
    let result = action(&plain).map_err(|error| {
        let line = error.span.filter(|_| error.file.is_none()).and_then(|span| span.line.checked_sub(1));
        let line_of = |text| line.and_then(|line| str::lines(text).nth(line as usize));
        let is_on_line = |(entity, _): &(&str, char)| line_of(source.text).is_some_and(|line| line.contains(entity));
        if let Some((entity, sign)) = ENTITIES.into_iter().find(is_on_line) {
            return error
                .with_hint(format!("this line has `{entity}`, which is how a web page spells `{sign}`: retype it"));
        }
        let changed = line_of(source.text).filter(|&line| Some(line.trim_start_matches('\u{feff}')) != line_of(&text));
        // A space or a ligature has one reading, but a dash or a quote may have stood for something else.
        let mut doubtful = changed.into_iter().flat_map(str::chars).filter_map(|c| Some((c, replacement(c)?)));
        match doubtful.find(|(_, (typed, _))| typed.starts_with(|c: char| c.is_ascii_punctuation())) {
            Some((c, (typed, name))) => {
                error.with_hint(format!("this line has {name}, `{c}`, read as `{typed}`: retype it"))
            }
            None => error,
        }
    })?;
    Ok((result, headers.warnings.take()))
}

/// The text as it was typed, with a warning for the first character that was not. Lines keep their numbers.
fn plain<'t>(text: &'t str, palette: &Palette) -> (Cow<'t, str>, Option<Diagnostic>) {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    if !text.chars().any(|c| replacement(c).is_some()) {
        return (text.into(), None);
    }
    let (mut out, mut rest, mut warning) = (String::with_capacity(text.len()), text, None);
    while let Some(c) = rest.chars().next() {
        let Some((typed, name)) = replacement(c) else {
            let (piece, after) = rest.split_at(untouched_length(rest, palette).unwrap_or(c.len_utf8()));
            out.push_str(piece);
            rest = after;
            continue;
        };
        warning.get_or_insert_with(|| {
            let span = Span::START.after(&text[..text.len() - rest.len()]).with_length(1);
            let code = u32::from(c);
            Diagnostic::at(span, format!("this is {name} (U+{code:04X}), as code copied from a PDF or a web page has"))
                .with_hint("the lab reads such characters as plain ones, but a compiler may not, so retype them")
        });
        out.push_str(typed);
        rest = &rest[c.len_utf8()..];
        if let Some((inside, after)) = quoted(rest, typed) {
            out.extend([inside, typed]);
            rest = after;
        }
    }
    (out.into(), warning)
}

/// The bytes of the comment or the literal at the start of a text.
fn untouched_length(text: &str, palette: &Palette) -> Option<usize> {
    character_length(text).or_else(|| palette.bracketed_length(text))
}

/// The bytes of a literal such as `'"'` at the start of a text.
fn character_length(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('\'')?;
    let length = inside.chars().next().filter(|&c| c != '\\' && c != '\'')?.len_utf8();
    inside[length..].starts_with('\'').then_some(length + 2)
}

/// After a curly quote that stands for `quote`: the text up to the quote that closes it on its line, and the text after.
fn quoted<'t>(text: &'t str, quote: &str) -> Option<(&'t str, &'t str)> {
    let straight = quote.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    let mut is_escaped = false;
    let (end, closing) = text.char_indices().take_while(|&(_, c)| c != '\n').find(|&(_, c)| {
        let closes = !is_escaped && (c == straight || replacement(c).is_some_and(|it| it.0 == quote));
        is_escaped = !is_escaped && c == '\\';
        closes
    })?;
    Some((&text[..end], &text[end + closing.len_utf8()..]))
}
