//! What search makes of the author's own elements.

use html5gum::StartTag;

use super::elements::is_among;
use crate::draft::{Anchor, Checkpoint, Mark, Prose};

/// Elements whose content is not prose.
const UNREAD: &str = "svg math script style template button select textarea nav";
/// Classes of elements that repeat the text, or are not part of it.
const UNREAD_CLASSES: &str = "sidenote sidenote-number footnote-reference footnote-back boring quiz-verdict citation \
    references-title widget-panel";
/// Elements that may stand inside a word.
const INLINE: &str = "span a code em strong b i kbd sub abbr del mark output cite";
const HEADINGS: &str = "h1 h2 h3 h4 h5 h6 dt";

/// What an element's content is to search.
pub(super) enum Searched {
    Text,
    Heading,
    /// Nothing. It starts here.
    Unread(Checkpoint),
}

impl Searched {
    /// Notes the start of the element `name`, whose id is `anchor`.
    pub fn start(name: &str, tag: &StartTag<usize>, anchor: Option<Anchor>, prose: &mut Prose) -> Self {
        let attribute = |key: &str| tag.attributes.get(key.as_bytes()).map(|value| String::from_utf8_lossy(value));
        let is_unread = is_among(name, UNREAD)
            || attribute("data-search").is_some_and(|value| value == "off")
            || attribute("class").is_some_and(|all| all.split(' ').any(|class| is_among(class, UNREAD_CLASSES)));
        if !is_among(name, INLINE) {
            prose.gap();
        }
        match anchor {
            _ if is_unread => return Self::Unread(prose.checkpoint()),
            Some(anchor) if is_among(name, HEADINGS) => {
                prose.mark(Mark::Heading(anchor));
                return Self::Heading;
            }
            Some(anchor) if name == "li" => prose.mark(Mark::Item(anchor)),
            _ if name == "p" => prose.mark(Mark::ParagraphStart),
            _ => {}
        }
        Self::Text
    }

    /// Notes the end of the element `name`.
    pub fn end(self, name: &str, prose: &mut Prose) {
        match self {
            Self::Unread(start) => prose.rewind(start),
            Self::Heading => prose.mark(Mark::HeadingEnd),
            Self::Text if name == "p" => prose.mark(Mark::ParagraphEnd),
            Self::Text => {}
        }
        if !is_among(name, INLINE) {
            prose.gap();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_script_that_finds_a_result_in_its_page_has_the_same_lists() {
        let (_, script) = warpbook_themes::DEFAULT.iter().find(|file| file.0 == "search.js").unwrap();
        let script = String::from_utf8_lossy(script);
        let names = |list: &str| list.replace(' ', ", ");
        for selector in [
            format!("{}, [data-search=off], .{}", names(UNREAD), UNREAD_CLASSES.replace(' ', ", .")),
            format!(":is({}, li)[id]", names(HEADINGS)),
            names(INLINE),
        ] {
            assert!(script.contains(&format!("\"{selector}\"")), "the theme's search/landing.js lacks {selector}");
        }
    }
}
