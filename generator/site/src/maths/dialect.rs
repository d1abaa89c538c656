//! TeX as it must be written to survive mdBook's Markdown on its way to MathJax.

use crate::text::Text;

/// How a formula is delimited, which decides how its backslashes are read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Escapes {
    /// Between `\\(` and `\\)`, whose own backslashes are doubled.
    Doubled,
    /// Between `$$`, or in a bare environment. MathJax reads these too, but they may hold plain TeX.
    Possible,
    /// Between single dollars, which MathJax does not read unless it is told to.
    Unlikely,
}

/// Undoes the escapes that mdBook's authors need. Where they have left some out, the TeX is read as they meant it.
pub(crate) fn unescape_mathjax(tex: &Text, escapes: Escapes) -> Text {
    let has_long_breaks = tex.contains(r"\\\\");
    let is_doubled = escapes == Escapes::Doubled
        || has_long_breaks
        || tex.trim_start().starts_with(r"\\")
        || (tex.contains(r"\\{") && tex.contains(r"\\}"));
    // In a table whose rows end in two backslashes, those cannot all be one.
    let has_short_breaks = !has_long_breaks && tex.contains(r"\begin");
    let (mut plain, mut done) = (Text::new("", tex.pos(0)), 0);
    for (at, _) in tex.match_indices(['\\', '&']) {
        if at < done {
            continue;
        }
        // How many bytes are read, and what replaces them.
        let (length, replacement) = match &tex.as_bytes()[at..] {
            [b'\\', b'\\', b'\\', b'\\', ..] => (4, r"\\"),
            [b'\\', b'*', ..] => (2, "*"),
            [b'\\', b'_', after @ ..] if after.starts_with(b"{") => (2, "_"),
            [b'\\', b'_', ..] if escapes != Escapes::Unlikely && !is_in_name(&tex[..at]) => (2, "_"),
            [b'\\', b'\\', ..] if !is_doubled => (2, r"\\"),
            _ if !is_doubled => continue,
            [b'\\', b'\\', b'\\', b' ' | b'\n', ..] => (3, r"\\"),
            [b'\\', b'\\', b'\\', b'{' | b'}' | b'_' | b'#' | b'|', ..] => (4, &tex[at + 2..at + 4]),
            [b'\\', b'\\', b'{' | b'}' | b',' | b';' | b':' | b'!' | b'%' | b'#' | b'|' | b'_' | b'$', ..] => {
                (3, &tex[at + 1..at + 3])
            }
            [b'\\', b'\\', a, b, ..] if a.is_ascii_alphabetic() && b.is_ascii_alphabetic() => (2, r"\"),
            [b'\\', b'\\', after, ..] if !has_short_breaks && !b"\n\\[".contains(after) => (2, r"\"),
            [b'\\', b'\\', ..] => (2, r"\\"),
            [b'\\', b'<' | b'[' | b']', ..] => (1, ""),
            [b'&', b'l', b't', b';', ..] => (4, "<"),
            [b'&', b'g', b't', b';', ..] => (4, ">"),
            [b'&', b'a', b'm', b'p', b';', ..] => (5, "&"),
            _ => continue,
        };
        plain.push_part(tex, &tex[done..at]);
        plain.push_at(replacement, tex.pos(at));
        done = at + length;
    }
    plain.push_part(tex, &tex[done..]);
    plain
}

/// Whether `before` ends inside `\text{…}` or its like, where `\_` is an underscore.
fn is_in_name(before: &str) -> bool {
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(200))..];
    let command =
        near.rsplit_once('{').filter(|(_, after)| !after.contains('}')).and_then(|(it, _)| it.rsplit_once('\\'));
    command.is_some_and(|(_, name)| name.starts_with("text") || ["mathrm", "mathtt", "operatorname"].contains(&name))
}
