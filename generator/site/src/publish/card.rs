//! The picture that stands for a chapter where its link is shared.

use crate::book::Book;
use crate::html::escape;

/// The cells of the ruler, which is filled as far as the book has come. The theme draws the same over each chapter.
const LANES: usize = 32;
/// The width of the text, in pixels.
const MEASURE: usize = 1020;
const MOST_LINES: usize = 3;

/// How many of the ruler's cells are filled at the chapter `index`.
pub(crate) fn lanes(book: &Book, index: usize) -> usize {
    ((index + 1) * LANES).div_ceil(book.chapters.len())
}

/// `text` in lines that fit the card at `size` pixels. None if the embedded font lacks its script.
fn lines(text: &str, size: usize, most: usize) -> Vec<String> {
    if text.chars().any(|c| c.is_alphabetic() && !matches!(c, ..'\u{530}' | '\u{1e00}'..'\u{2200}')) {
        return Vec::new();
    }
    // Inter's letters are a little over half as wide as they are high.
    let longest = MEASURE * 100 / (size * 58);
    let mut rest: Vec<char> = text.trim().chars().filter(|c| !c.is_control() && *c < '\u{2800}').collect();
    let mut lines = Vec::new();
    while rest.len() > longest && lines.len() + 1 < most {
        let end = rest[..=longest].iter().rposition(|&c| c == ' ').map_or(longest, |space| space + 1);
        lines.push(rest.drain(..end).collect());
    }
    if rest.len() > longest {
        rest.truncate(longest - 1);
        rest.push('…');
    }
    lines.push(rest.into_iter().collect());
    lines
}

/// The card of the chapter `index`, 1200 by 630.
pub(super) fn svg(book: &Book, index: usize) -> String {
    let chapter = &book.chapters[index];
    let text = |content: &str, top: usize, size: usize, most: usize, style: &str| -> String {
        let line = |(row, line): (usize, &String)| {
            format!(
                r#"<text x="90" y="{}" font-size="{size}" {style}>{}</text>"#,
                top + row * size * 8 / 7,
                escape(line)
            )
        };
        lines(content, size, most).iter().enumerate().map(line).collect()
    };
    let number = chapter.designation(&book.config.words);
    let place = [number, chapter.part.clone()].into_iter().flatten().collect::<Vec<_>>().join(" · ");
    let size = if lines(&chapter.title, 88, MOST_LINES).len() < MOST_LINES { 88 } else { 68 };
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="1200" height="630" font-family="sans-serif">
<rect width="1200" height="630" fill="#14181a"/>
<g stroke-width="40" stroke-dasharray="16"><path d="M90 110h1024" stroke="#30383c"/><path d="M90 110h{}" stroke="#3cc4b8"/></g>
{}{}{}</svg>"##,
        lanes(book, index) * 32,
        text(&place, 210, 30, 1, r##"fill="#3cc4b8""##),
        text(&chapter.title, 228 + size, size, MOST_LINES, r##"fill="#f1eee6" font-weight="600" letter-spacing="-2""##),
        text(&book.config.title, 550, 34, 1, r##"fill="#9ba6a9""##),
    )
}

#[cfg(test)]
mod tests {
    use super::lines;

    #[test]
    fn long_titles_wrap_and_are_cut() {
        assert_eq!(lines("Threads, warps, blocks and waves", 88, 3), ["Threads, warps, ", "blocks and waves"]);
        let cut = lines(&"x".repeat(500), 88, 3);
        assert!(cut.len() == 3 && cut[2].ends_with('…'));
    }

    #[test]
    fn a_script_that_the_font_lacks_is_left_out_and_not_drawn_as_boxes() {
        assert!(lines("共享内存", 88, 3).is_empty());
        assert_eq!(lines("Память", 88, 3), ["Память"]);
    }
}
