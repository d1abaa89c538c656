//! Directives that set their body apart (admonitions, takeaways, answers, tabs), and those that only mark a place.

use warpbook_site::diagnostic::Problem;
use warpbook_site::draft::{Fragment, Hole};
use warpbook_site::html;
use warpbook_site::markdown::{Renderer, admonition};
use warpbook_site::text::is_blank;

use super::Directive;

/// Writes `opening`, the argument or else the phrase `title`, `middle`, the body and `closing`. Gives the argument.
fn titled(renderer: &mut Renderer, directive: &Directive, title: &str, markup: [&str; 3]) -> Fragment {
    let [opening, middle, closing] = markup;
    let own_title = renderer.title(&directive.argument);
    renderer.out.push(opening);
    renderer.out.append(&own_title);
    renderer.out.label(if directive.argument.is_empty() { renderer.book.config.words.text(title) } else { "" });
    renderer.out.push(middle);
    renderer.blocks(&directive.body);
    renderer.out.push(closing);
    own_title
}

pub(super) fn admonition(renderer: &mut Renderer, directive: &Directive) -> Result<(), Problem> {
    let (kind, title) = admonition::kind(directive.option("class").map_or(&directive.name, |class| class));
    if directive.name != "admonition" && is_blank(&directive.body) {
        // In MyST, `{note} Some words` is a whole note.
        admonition::start(&renderer.book.config.words, kind, &mut renderer.out);
        renderer.blocks(&directive.argument);
        renderer.out.push("</div>\n");
    } else {
        titled(renderer, directive, title, [&admonition::opening(kind), "</p>\n", "</div>\n"]);
    }
    Ok(())
}

pub(super) fn takeaways(renderer: &mut Renderer, directive: &Directive) -> Result<(), Problem> {
    let markup = ["<div class=\"takeaways\"><p class=\"takeaways-title\">", "</p>\n", "</div>\n"];
    titled(renderer, directive, "boxes.takeaways", markup);
    Ok(())
}

pub(super) fn answer(renderer: &mut Renderer, directive: &Directive) -> Result<(), Problem> {
    let markup = ["<details class=\"answer\"><summary>", "</summary>\n", "</details>\n"];
    let mut title = Fragment::default();
    renderer.answer(|renderer| title = titled(renderer, directive, "boxes.answer", markup));
    if !renderer.book.config.is_for_students {
        // Its title shows while it is folded, so search may find that.
        renderer.out.prose.gap();
        renderer.out.prose.append(&title.prose);
        renderer.out.prose.gap();
    }
    Ok(())
}

pub(super) fn tabs(renderer: &mut Renderer, directive: &Directive) -> Result<(), Problem> {
    let content = renderer.capture(|renderer| renderer.blocks(&directive.body));
    let tabs = content.html.trim_start();
    if !tabs.starts_with("<div class=\"tab\"") && !tabs.starts_with("<div class=\"build-error\"") {
        let hint = "put each in `:::{tab} Label` and `:::`, and fence `{tabs}` with `::::`";
        renderer.report(directive.error("`tabs` must start with a `tab`", hint));
    }
    renderer.out.push("<div class=\"tabs\">\n");
    renderer.out.append(&content);
    renderer.out.push("</div>\n");
    Ok(())
}

pub(super) fn tab(renderer: &mut Renderer, directive: &Directive) -> Result<(), Problem> {
    if renderer.nesting.open.iter().rev().nth(1).is_none_or(|parent| parent != "tabs") {
        return Err(
            directive.error("this `tab` is not directly inside `tabs`", "put `::::{tabs}` and `::::` around the tabs")
        );
    }
    if directive.argument.is_empty() {
        return Err(directive.error("this `tab` has no label", "write it after the name, as in `{tab} CUDA C++`"));
    }
    let label = renderer.label(&directive.argument, str::to_owned).replace('`', "");
    write!(renderer.out, "<div class=\"tab\" data-label=\"{}\"><p class=\"tab-label\">", html::escape(&label));
    renderer.out.label(&label);
    renderer.out.push("</p>\n");
    renderer.blocks(&directive.body);
    renderer.out.push("</div>\n");
    Ok(())
}

/// Leaves `hole` for a directive that has no body, and that a chapter may have once.
pub(super) fn place(
    renderer: &mut Renderer,
    directive: &Directive,
    hole: Hole,
    is_repeat: bool,
) -> Result<(), Problem> {
    if !is_blank(&directive.body) {
        return Err(directive.error(format!("`{}` takes no text", directive.name), "move the text outside it"));
    }
    if is_repeat {
        return Err(directive.error(format!("the chapter already has a `{}`", directive.name), "remove one"));
    }
    renderer.out.words_later(hole);
    Ok(())
}

pub(super) fn course(renderer: &mut Renderer, directive: &Directive) -> Result<(), Problem> {
    place(renderer, directive, Hole::Course, renderer.draft.has_course)?;
    renderer.draft.has_course = true;
    Ok(())
}

pub(super) fn bibliography(renderer: &mut Renderer, directive: &Directive) -> Result<(), Problem> {
    place(renderer, directive, Hole::Bibliography, renderer.draft.has_bibliography)?;
    renderer.draft.has_bibliography = true;
    Ok(())
}
