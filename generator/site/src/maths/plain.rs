//! Maths as plain text, for where no markup can go: a page's title, the contents, and the labels of a figure.

use std::borrow::Cow;

use crate::html;

const RAISED: (&str, &str) = ("0123456789+−-=()nikT′″∘∗", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱᵏᵀ′″°*");
const LOWERED: (&str, &str) = ("0123456789+−-=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ");
/// Signs that have a space on each side, unless they start their row or stand in a script.
const SPACED: &str = "+−=<>≤≥≠≈≡∼∝±×→←↦⇒⇔∈∉⊂⊆∪∩";

/// HTML with each formula in it replaced by its text.
pub(crate) fn flatten(html: &str) -> Cow<'_, str> {
    if !html.contains("<math") {
        return html.into();
    }
    let (mut flat, mut rest) = (String::new(), html);
    while let Some((before, formula)) = rest.split_once("<math")
        && let Some((formula, after)) = formula.split_once("</math>")
    {
        flat.extend([before, &html::escape(&linear(&format!("<math{formula}</math>")))]);
        rest = after;
    }
    (flat + rest).into()
}

/// An element's text, and how that ends.
struct Part {
    text: String,
    shape: Shape,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// It is plain where it starts and ends.
    Closed,
    /// Prose, which multiplies nothing.
    Words,
    /// As `1/2`, which would take in a factor beside it.
    Fraction,
    /// As `√2`, which would too.
    Root,
    /// As `e^x`, whose script would take in a letter after it.
    OpenScript,
}

/// MathML on one line, as `x² + (a + b)/2`.
pub(super) fn linear(mathml: &str) -> String {
    // The start tag of each open element, and its children so far.
    let mut open: Vec<(&str, Vec<Part>)> = vec![("", Vec::new())];
    for piece in mathml.split('<').skip(1) {
        let (tag, text) = piece.split_once('>').unwrap_or((piece, ""));
        if !tag.starts_with('/') {
            open.push((tag, Vec::new()));
        }
        if (tag.starts_with('/') || tag.ends_with('/'))
            && open.len() > 1
            && let Some((tag, children)) = open.pop()
            && let Some((_, siblings)) = open.last_mut()
        {
            siblings.push(element(tag, children, siblings.is_empty()));
        }
        // Marks and invisible operators are left out.
        let text: String = text.split('\0').step_by(2).collect();
        let text = html::plain(&text).replace(|c| matches!(c, '\u{2061}'..='\u{2064}' | '\u{FE00}' | '\u{FE01}'), "");
        if let Some((_, children)) = open.last_mut().filter(|_| !text.is_empty()) {
            children.push(Part { text, shape: Shape::Closed });
        }
    }
    let parts: Vec<Part> = open.into_iter().flat_map(|(_, children)| children).collect();
    row(&parts).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The element that starts with `tag`.
fn element(tag: &str, mut children: Vec<Part>, is_first: bool) -> Part {
    let name = tag.split([' ', '/']).next().unwrap_or_default();
    let has_scripts = ["msub", "msup", "msubsup", "munder", "mover", "munderover"].contains(&name);
    if !has_scripts && !["mfrac", "mroot", "mtr", "mtable"].contains(&name) {
        children.retain(|child| !child.text.is_empty());
        if children.len() > 1 {
            children = vec![Part { text: row(&children), shape: Shape::Closed }];
        }
    }
    let first = children.first().map_or(Shape::Closed, |child| child.shape);
    let mut texts: Vec<String> = children.into_iter().map(|child| child.text).collect();
    if has_scripts && !matches!(first, Shape::Closed | Shape::Words) {
        texts[0] = format!("({})", texts[0]);
    }
    let text = join(name, tag, &texts, is_first);
    let shape = match name {
        "mtext" => Shape::Words,
        "mfrac" if !tag.contains("linethickness=\"0") => Shape::Fraction,
        "msqrt" | "mroot" => Shape::Root,
        _ if has_scripts && text.trim_end_matches(|c: char| c.is_alphanumeric() || c == '.').ends_with(['^', '_']) => {
            Shape::OpenScript
        }
        _ if texts.len() == 1 => first,
        _ => Shape::Closed,
    };
    Part { text, shape }
}

/// Parts side by side, with the parentheses and spaces that keep one from reading as more of another.
fn row(parts: &[Part]) -> String {
    let starts_factor = |c: char| c.is_alphanumeric() || "([{⟨⌊⌈!√∑∏∫∂∇".contains(c);
    let mut line = String::new();
    for (index, Part { text, shape }) in parts.iter().enumerate() {
        let later = &parts[index + 1..];
        let is_touched = later.first().is_some_and(|next| next.text.starts_with(starts_factor));
        let is_multiplied = || {
            let next = later.iter().find(|next| !next.text.trim().is_empty());
            is_touched
                || next.is_some_and(|it| it.shape != Shape::Words && it.text.trim_start().starts_with(starts_factor))
        };
        // As in `3\frac12`, `a/\frac bc` and `2\sqrt[3]x`.
        let runs_on = line.ends_with(char::is_alphanumeric) && text.starts_with(char::is_numeric);
        let is_divisor = *shape == Shape::Fraction && line.ends_with(['/', '÷']);
        let is_mixed_number = *shape == Shape::Fraction
            && line.ends_with(|c: char| c.is_ascii_digit())
            && text.chars().all(|c| c.is_ascii_digit() || c == '/');
        line.extend(match shape {
            Shape::Fraction if is_mixed_number && !is_multiplied() => [" ", text, ""],
            Shape::Fraction | Shape::Root if runs_on || is_divisor || is_multiplied() => ["(", text, ")"],
            Shape::OpenScript if is_touched => ["", text, " "],
            _ => ["", text, ""],
        });
    }
    line
}

/// The text of the element `name`, from that of its children.
fn join(name: &str, tag: &str, children: &[String], is_first: bool) -> String {
    let all = children.concat();
    match (name, children) {
        ("mo", _) if all == "," || all == ";" => format!("{all} "),
        ("mo", _) if !is_first && !all.is_empty() && SPACED.contains(&all) && !tag.contains("lspace=\"0\"") => {
            format!(" {all} ")
        }
        ("mo", _) if all.len() > 1 && all.chars().all(|c| c.is_ascii_alphabetic()) => {
            let space = |side| if tag.contains(side) { "" } else { " " };
            [space("lspace=\"0\""), &all, space("rspace=\"0\"")].concat()
        }
        ("mspace", _) if tag.contains("width") => " ".to_owned(),
        ("mphantom", _) => String::new(),
        ("mrow", _) if tag.contains("border-top") && all.chars().count() == 1 => all + "\u{304}",
        ("mrow", _) if tag.contains("border-top") => all.chars().flat_map(|c| [c, '\u{305}']).collect(),
        ("menclose", _) if tag.contains("strike") => all.chars().flat_map(|c| [c, '\u{336}']).collect(),
        ("mover" | "munder", [base, accent]) if tag.contains("accent") => base.clone() + combining(accent),
        ("msub" | "munder", [base, below]) => scripted(base, &script(below, LOWERED, '_')),
        ("msup" | "mover", [base, above]) => scripted(base, &script(above, RAISED, '^')),
        ("msubsup" | "munderover", [base, below, above]) => {
            scripted(base, &(script(below, LOWERED, '_') + &script(above, RAISED, '^')))
        }
        ("mfrac", [above, below]) if tag.contains("linethickness=\"0") => format!("{above}, {below}"),
        ("mfrac", [above, below]) => format!("{}/{}", bracketed(above), bracketed(below)),
        ("msqrt", _) => format!("√{}", bracketed(&all)),
        ("mroot", [base, degree]) => format!("{}√{}", script(degree, RAISED, '^'), bracketed(base)),
        ("mtr", _) => children.join(" "),
        ("mtable", _) => children.join("; "),
        _ => all,
    }
}

/// `base` with its scripts before any space that follows it, as in `log₂ n`.
fn scripted(base: &str, scripts: &str) -> String {
    [base.trim_end(), scripts, &base[base.trim_end().len()..]].concat()
}

/// A script in Unicode's small characters, or after `sign` if some of them do not exist.
fn script(text: &str, (plain, small): (&str, &str), sign: char) -> String {
    let shrink = |c| plain.chars().position(|plain| plain == c).and_then(|index| small.chars().nth(index));
    let shrunk: Option<String> = text.chars().filter(|&c| c != ' ').map(shrink).collect();
    let is_word = text.chars().all(char::is_alphanumeric);
    shrunk.unwrap_or_else(|| if is_word { format!("{sign}{text}") } else { format!("{sign}{}", bracketed(text)) })
}

/// `text`, in parentheses unless it is a number or one symbol with its scripts.
fn bracketed(text: &str) -> String {
    let text = text.trim();
    let is_script = |c| RAISED.1.contains(c) || LOWERED.1.contains(c);
    let is_one = text.chars().skip(1).all(is_script) || text.chars().all(|c| c.is_ascii_digit() || c == '.');
    if is_one { text.to_owned() } else { format!("({text})") }
}

/// The combining character for an accent.
fn combining(accent: &str) -> &str {
    match accent {
        "^" | "ˆ" => "\u{302}",
        "~" | "˜" => "\u{303}",
        "¯" | "ˉ" | "‾" => "\u{304}",
        "˙" => "\u{307}",
        "¨" => "\u{308}",
        "→" => "\u{20D7}",
        other => other,
    }
}
