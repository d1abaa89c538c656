//! `{glossary}`: terms at the margin, each followed by its definition, after a colon or indented.

use std::sync::Arc;

use warpbook_site::diagnostic::{Diagnostic, Problem};
use warpbook_site::draft::{Mark, Rank, Term, term_key};
use warpbook_site::html::slug;
use warpbook_site::markdown::Renderer;
use warpbook_site::text::{Text, indentation, is_blank};

use super::Directive;

/// One or more terms, and the definition that they share.
#[derive(Default)]
struct Entry {
    terms: Vec<Text>,
    definition: Text,
}

fn entries(body: &Text) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    let lines: Vec<&str> = body.whole_lines().collect();
    let mut margin = None;
    for (index, &line) in lines.iter().enumerate() {
        let defines = |line: &str| line.trim_start().starts_with(": ") || line.trim_start().starts_with(":\t");
        let follows_gap = index == 0 || is_blank(lines[index - 1]);
        let is_at_margin = indentation(line) == 0 && !is_blank(line) && !defines(line);
        let is_defined = entries.last().is_none_or(|entry| !is_blank(&entry.definition));
        if is_at_margin && (follows_gap || !is_defined || lines.get(index + 1).is_some_and(|next| defines(next))) {
            entries.extend((is_defined || follows_gap).then(Entry::default));
            entries.last_mut().into_iter().for_each(|entry| entry.terms.push(body.part(line.trim())));
            margin = None;
        } else if let Some(Entry { definition, .. }) = entries.last_mut() {
            let content = if defines(line) && indentation(line) < 4 {
                definition.push_str("\n");
                margin = None;
                line.trim_start()[1..].trim_start_matches([' ', '\t'])
            } else if is_blank(line) || indentation(line) == 0 {
                line
            } else {
                &line[indentation(line).min(*margin.get_or_insert(indentation(line)))..]
            };
            definition.push_part(body, content);
        } else if !is_blank(line) {
            entries.push(Entry { terms: vec![body.part(line.trim())], ..Entry::default() });
        }
    }
    entries
}

pub(super) fn glossary(renderer: &mut Renderer, directive: &Directive) -> Result<(), Problem> {
    renderer.out.push("<dl class=\"glossary\">\n");
    for Entry { terms, definition: text } in entries(&without_comments(&directive.body)) {
        let definition = Arc::new(renderer.capture(|renderer| renderer.blocks(&text)));
        for term in &terms {
            if is_blank(&text) {
                let bare = Diagnostic::error(format!("the term `{}` has no definition", &**term));
                renderer.report(bare.hint("write it on the next line, after `: `").near(term.pos(0)));
            }
            let words = renderer.title(term);
            renderer.out.push("<dt");
            let anchor = renderer.id(format!("term-{}", slug(term)), Rank::Generated);
            renderer.out.push(">");
            renderer.out.prose.mark(Mark::Heading(anchor));
            renderer.out.append(&words);
            renderer.out.prose.mark(Mark::HeadingEnd);
            renderer.out.push("</dt>\n");
            renderer.draft.terms.push(Term {
                key: term_key(term),
                anchor,
                definition: definition.clone(),
                at: term.pos(0),
            });
        }
        renderer.out.push("<dd>");
        renderer.out.append(&definition);
        renderer.out.push("</dd>\n");
    }
    renderer.out.push("</dl>\n");
    Ok(())
}

/// `body` without the lines that are only an HTML comment, which would otherwise be terms.
fn without_comments(body: &Text) -> Text {
    let mut kept = Text::default();
    let is_comment = |line: &&str| line.starts_with("<!--") && line.trim_end().ends_with("-->");
    body.whole_lines().filter(|line| !is_comment(line)).for_each(|line| kept.push_part(body, line));
    kept
}
