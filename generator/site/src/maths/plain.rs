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

/// MathML on one line, as `x² + (a + b)/2`.
pub(super) fn linear(mathml: &str) -> String {
    // The start tag of each open element, and the text of its children so far.
    let mut open: Vec<(&str, Vec<String>)> = vec![("", Vec::new())];
    let mut pieces = mathml.split('<').skip(1).peekable();
    while let Some(piece) = pieces.next() {
        let (tag, text) = piece.split_once('>').unwrap_or((piece, ""));
        if !tag.starts_with('/') {
            open.push((tag, Vec::new()));
        }
        if (tag.starts_with('/') || tag.ends_with('/'))
            && open.len() > 1
            && let Some((tag, children)) = open.pop()
        {
            let is_first = open.last().is_some_and(|(_, siblings)| siblings.is_empty());
            let mut joined = join(tag, &children, is_first);
            // Without parentheses, `½x` would read as 1/(2x). A fraction brackets its own parts.
            let is_part = open.last().is_some_and(|(parent, _)| parent.starts_with("mfrac"));
            if is_open_ended(tag) && !is_part && pieces.peek().is_some_and(|next| starts_factor(next)) {
                joined = format!("({joined})");
            }
            if let Some((_, siblings)) = open.last_mut() {
                siblings.push(joined);
            }
        }
        // Marks and invisible operators are left out.
        let text: String = text.split('\0').step_by(2).collect();
        let text = html::plain(&text).replace(|c| matches!(c, '\u{2061}'..='\u{2064}' | '\u{FE00}' | '\u{FE01}'), "");
        open.last_mut().into_iter().filter(|_| !text.is_empty()).for_each(|(_, children)| children.push(text.clone()));
    }
    let text: String = open.into_iter().flat_map(|(_, children)| children).collect();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether an element is a fraction or a root, whose text does not show where it ends.
fn is_open_ended(tag: &str) -> bool {
    ["mfrac", "msqrt", "mroot"].iter().any(|name| tag.starts_with(name)) && !tag.contains("linethickness=\"0")
}

/// Whether a tag, with the text after it, starts something that multiplies what precedes it, or is its script.
fn starts_factor(piece: &str) -> bool {
    !["/", "mo ", "mo>", "mspace", "mtext"].iter().any(|start| piece.starts_with(start)) || piece.ends_with(">(")
}

/// The text of an element.
fn join(tag: &str, children: &[String], is_first: bool) -> String {
    let all = children.concat();
    match (tag.split([' ', '/']).next().unwrap_or_default(), children) {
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
