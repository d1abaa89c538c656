//! Roles: `` {ref}`name` `` and its like. Each leaves a hole, as what it names may be in another chapter.

use super::Renderer;
use crate::cite::{self, Form};
use crate::diagnostic::{Diagnostic, listed, nearest};
use crate::draft::Hole;
use crate::numbering::ReferenceForm;
use crate::text::{Pos, Text, is_escaped};

const ROLES: [&str; 5] = ["ref", "value", "fixed", "term", "cite"];
/// MyST's further names for references, and its role for a formula.
const MYST: [&str; 5] = ["numref", "prf:ref", "doc", "eq", "math"];
/// Roles of MyST that we do not offer.
const FOREIGN: [&str; 1] = ["abbr"];

/// The name in braces that `text` ends with, if it is a role's or may have been meant as one.
pub(super) fn name_at_end(text: &str) -> Option<&str> {
    let inner = text.strip_suffix('}')?;
    let before = inner.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == ':');
    let name = &inner[before.len()..];
    let is_meant = || {
        MYST.contains(&name)
            || FOREIGN.contains(&name)
            || name.starts_with("cite:")
            || (name.len() > 2 && nearest(name, ROLES).is_some())
    };
    (before.ends_with('{') && !is_escaped(text, before.len() - 1) && is_meant()).then_some(name)
}

/// Splits `own words <target>`. A target alone has no words.
fn split_target(body: &str) -> (Option<&str>, &str) {
    match body.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')) {
        Some((words, target)) => (Some(words.trim()).filter(|words| !words.is_empty()), target.trim()),
        None => (None, body),
    }
}

impl Renderer<'_> {
    /// Writes the role `name`, which starts at `start`.
    pub(super) fn role(&mut self, name: &str, body: &Text, start: Pos) {
        let (words, target) = split_target(body);
        let (in_link, at) = (self.is_inside(&["a", "summary"]), body.pos(0));
        if let Some(form) = Form::of(name) {
            let works = cite::parse(body);
            self.draft.cited.extend(works.iter().map(|work| work.key.clone()));
            return self.out.hole(Hole::Citation { works, form, in_link, at });
        }
        let hole = match name {
            "ref" | "numref" | "prf:ref" | "doc" | "eq" => {
                let form = match name {
                    "ref" => ReferenceForm::Title,
                    "eq" => ReferenceForm::Equation,
                    _ => ReferenceForm::MystTitle,
                };
                Hole::Reference { name: target.to_owned(), words: words.map(str::to_owned), form, in_link, at }
            }
            "math" => return self.inline_formula(body),
            "term" => Hole::Term { term: target.to_owned(), words: words.unwrap_or(target).to_owned(), in_link, at },
            "value" | "fixed" => {
                if let Err(problem) = self.load_tables(body) {
                    return self.fail(problem, "span", body);
                }
                Hole::Value { source: body.to_string(), is_live: name == "value", at }
            }
            _ => return self.unknown_role(name, body, start),
        };
        self.note_heading_text(words.unwrap_or(target));
        self.out.words_later(hole);
    }

    fn unknown_role(&mut self, name: &str, body: &Text, start: Pos) {
        let unknown = Diagnostic::warning(format!("`{{{name}}}` is not a role, and is shown as text"));
        self.report(unknown.hint(format!("the roles are {}", listed(ROLES))).suggest(name, ROLES).near(start));
        self.words(&format!("{{{name}}}"));
        self.out.push("<code>");
        self.words(body);
        self.out.push("</code>");
    }
}
