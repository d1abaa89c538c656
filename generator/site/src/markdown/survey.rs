//! A first, plain parse that tells prose from code, so that our own syntax is only looked for in prose.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

/// Where things lie in a text. Each list is ascending, and its ranges do not overlap.
#[derive(Default)]
pub(super) struct Survey {
    /// Text that is neither code, HTML nor a link's address.
    pub prose: Vec<Range<usize>>,
    /// The inline content of each paragraph, heading, tight list item and table cell.
    pub runs: Vec<Range<usize>>,
    /// Table rows with more cells than their header.
    pub long_rows: Vec<Range<usize>>,
    pub fenced: Vec<Range<usize>>,
    /// Indented code and blocks of HTML.
    pub verbatim: Vec<Range<usize>>,
}

/// The range of `ranges` that holds `at`.
pub(super) fn around(ranges: &[Range<usize>], at: usize) -> Option<&Range<usize>> {
    ranges.get(ranges.partition_point(|range| range.end <= at)).filter(|range| range.start <= at)
}

/// What a row holds after its last cell: the cells that Markdown drops.
pub(super) fn excess(text: &str, last_cell_end: usize, row: &Range<usize>) -> Option<Range<usize>> {
    let rest = text.get(last_cell_end..row.end)?;
    rest.contains(|c: char| c != '|' && !c.is_whitespace()).then_some(last_cell_end..row.end)
}

pub(super) fn is_inline(event: &Event) -> bool {
    let tag = match event {
        Event::Start(tag) => tag.to_end(),
        Event::End(tag) => *tag,
        _ => return !matches!(event, Event::Rule | Event::Html(_) | Event::TaskListMarker(_)),
    };
    matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image)
}

impl Survey {
    pub fn of(text: &str, options: Options) -> Self {
        let mut survey = Self::default();
        let (mut opaque_until, mut in_run, mut cell_end) = (0, false, 0);
        for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
            if range.start < opaque_until && range.end <= opaque_until {
                continue;
            }
            let was_in_run = std::mem::replace(&mut in_run, is_inline(&event));
            match survey.runs.last_mut() {
                Some(run) if in_run && was_in_run => run.end = run.end.max(range.end),
                _ if in_run => survey.runs.push(range.clone()),
                _ => {}
            }
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                    opaque_until = range.end;
                    survey.fenced.push(range);
                }
                Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock) => {
                    opaque_until = range.end;
                    survey.verbatim.push(range);
                }
                Event::Start(Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. }) => {
                    opaque_until = range.end
                }
                Event::Text(_) => survey.prose.push(range),
                Event::End(TagEnd::TableCell) => cell_end = range.end,
                Event::End(TagEnd::TableRow) => {
                    if let Some(excess) = excess(text, cell_end, &range) {
                        survey.prose.push(excess);
                        survey.long_rows.push(range);
                    }
                }
                _ => {}
            }
        }
        survey
    }
}
