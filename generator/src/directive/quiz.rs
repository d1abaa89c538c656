//! `{quiz}`: a question, then a task list of choices, each with its explanation.

use warpbook_site::diagnostic::{Diagnostic, Problem};
use warpbook_site::draft::Rank;
use warpbook_site::markdown::Renderer;
use warpbook_site::text::{Text, indentation, is_blank, offset_in};

use super::Directive;
use super::parse::Fences;

/// Splits a line `- [x] words` into whether it is ticked, and its words.
fn split_choice(line: &str) -> Option<(bool, &str)> {
    let item =
        line.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(['-', '*', '+', '.', ')'])?.trim_start();
    let ticked = ["[x]", "[X]"].iter().find_map(|mark| item.strip_prefix(mark)).map(|words| (true, words));
    ticked.or_else(|| ["[ ]", "[]"].iter().find_map(|mark| item.strip_prefix(mark)).map(|words| (false, words)))
}

pub(super) fn quiz(renderer: &mut Renderer, directive: &Directive) -> Result<(), Problem> {
    let body = &directive.body;
    let mut fences = Fences::default();
    let lines = body.whole_lines().filter(|line| !fences.holds(line) && indentation(line) < 4);
    let choices: Vec<_> =
        lines.filter_map(|line| Some((offset_in(body, line), split_choice(line.trim_start())?))).collect();
    if choices.len() < 2 {
        return Err(
            directive.error("a `quiz` needs at least two choices", "list them as `- [x] right` and `- [ ] wrong`")
        );
    }
    if !choices.iter().any(|&(_, (is_right, _))| is_right) {
        return Err(directive.error("this `quiz` has no right choice", "mark it as `- [x]`"));
    }
    renderer.draft.quizzes += 1;
    renderer.out.push("<div class=\"quiz\"");
    renderer.id(format!("quiz-{}", renderer.draft.quizzes), Rank::Generated);
    renderer.out.push("><div class=\"quiz-question\">\n");
    renderer.blocks(&body.part(&body[..choices[0].0]));
    let is_bare = renderer.book.config.is_for_students;
    renderer.out.push(if is_bare { "</div>\n<ol type=\"A\">\n" } else { "</div>\n<ul class=\"quiz-choices\">\n" });
    let ends = choices.iter().skip(1).map(|&(start, _)| start).chain([body.len()]);
    for (&(_, (is_right, words)), end) in choices.iter().zip(ends) {
        choice(renderer, is_right, &body.part(body[offset_in(body, words)..end].trim()));
    }
    renderer.out.push(if is_bare { "</ol></div>\n" } else { "</ul></div>\n" });
    Ok(())
}

/// Writes a choice. Its first paragraph is the choice itself; if it has only one, its first line is.
fn choice(renderer: &mut Renderer, is_right: bool, text: &Text) {
    let mut fences = Fences::default();
    let gap =
        text.whole_lines().skip(1).find(|line| is_blank(line) || fences.holds(line)).map(|line| offset_in(text, line));
    let (words, explanation) = text.split_at(gap.or(text.find('\n').map(|at| at + 1)).unwrap_or(text.len()));
    if is_blank(explanation) {
        let bare = Diagnostic::warning("this choice has no explanation");
        renderer.report(bare.hint("say why it is right or wrong, in an indented paragraph below it").near(text.pos(0)));
    }
    let words = renderer.title(&text.part(words));
    if renderer.book.config.is_for_students {
        renderer.out.push("<li>");
        renderer.out.append(&words);
        renderer.answer(|renderer| renderer.blocks(&text.part(explanation).dedented()));
        return renderer.out.push("</li>\n");
    }
    write!(renderer.out, "<li><details class=\"quiz-choice\" data-correct=\"{is_right}\"><summary>");
    renderer.out.append(&words);
    let verdict = renderer.book.config.words.html(if is_right { "quiz.right" } else { "quiz.wrong" });
    writeln!(renderer.out, "</summary><div class=\"quiz-explanation\"><p class=\"quiz-verdict\">{verdict}</p>");
    renderer.answer(|renderer| renderer.blocks(&text.part(explanation).dedented()));
    renderer.out.push("</div></details></li>\n");
}
