//! The environments, and how each lays out its table.

use super::table::{Align, Column, Layout, Numbers, Rule};
use super::{Context, Style, Typesetter};
use crate::diagnostic::Problem;
use crate::maths::tokens::{Kind, Token, spelling, unreadable};
use crate::text::{Pos, Text};

impl Typesetter<'_> {
    /// Respells an environment, from after its `\begin`.
    pub(super) fn environment(&mut self, at: Pos, context: Context, out: &mut Text) -> Result<(), Problem> {
        let name = spelling(&self.input.expanded_argument()?);
        let (base, is_starred) = (name.trim_end_matches('*'), name.ends_with('*'));
        let table = if name == "subequations" {
            self.subequations(context)?
        } else {
            let mut layout = self.layout(base, is_starred, at)?;
            layout.stretch = self.input.undefine("arraystretch").and_then(|it| it.parse().ok()).unwrap_or(1.0);
            self.table(&layout, context)?
        };
        let end = self.expect("\\end{...}", |token| token.command() == Some("end"))?;
        let closed = spelling(&self.input.expanded_argument()?);
        if closed != name {
            return Err(unreadable(format!("Expected \"\\end{{{name}}}\", but found \"\\end{{{closed}}}\""), end));
        }
        let fences = match base.trim_start_matches('d').replace("small", "").as_str() {
            "pmatrix" => ("(", ")"),
            "bmatrix" => ("[", "]"),
            "Bmatrix" => ("\\{", "\\}"),
            "vmatrix" => ("|", "|"),
            "Vmatrix" => ("\\|", "\\|"),
            "cases" => ("\\{", "."),
            "rcases" => (".", "\\}"),
            _ => return self.stand_in(table, at, out),
        };
        out.push_at(&format!("{{\\left{}", fences.0), at);
        self.stand_in(table, at, out)?;
        out.push_at(&format!("\\right{}}}", fences.1), end);
        Ok(())
    }

    /// Reads an environment's arguments.
    fn layout(&mut self, name: &str, is_starred: bool, at: Pos) -> Result<Layout, Problem> {
        let numbered = |numbers| if is_starred { Numbers::Tagged } else { numbers };
        let column = |align, padding| Column { align, padding, ..Column::default() };
        let pair = |gap| vec![column(Align::Right, gap), column(Align::Left, "padding-left: 0;")];
        let (spaced, tight) = ("padding-right: 0;", "padding-left: 0;padding-right: 0;");
        if ["aligned", "alignedat", "gathered", "array", "darray"].contains(&name) {
            self.skip_position();
        }
        let (style, numbers, columns) = match name {
            "equation" | "displaymath" => (Style::Display, numbered(Numbers::Last), vec![Column::default()]),
            "gather" => (Style::Display, numbered(Numbers::Each), vec![Column::default()]),
            "multline" => (Style::Display, numbered(Numbers::Last), vec![column(Align::Staircase, "")]),
            "align" | "flalign" => (Style::Display, numbered(Numbers::Each), pair(spaced)),
            "aligned" | "split" => (Style::Display, Numbers::None, pair(spaced)),
            "alignat" | "alignedat" => {
                self.input.argument()?;
                let numbers = if name == "alignat" { numbered(Numbers::Each) } else { Numbers::None };
                (Style::Display, numbers, vec![column(Align::Right, tight), column(Align::Left, tight)])
            }
            "eqnarray" => {
                let columns = [Align::Right, Align::Centre, Align::Left].map(|align| column(align, ""));
                (Style::Display, numbered(Numbers::Each), columns.into())
            }
            "gathered" => (Style::Display, Numbers::None, vec![Column::default()]),
            "multlined" => (Style::Display, Numbers::None, vec![column(Align::Staircase, "")]),
            "cases" | "rcases" | "dcases" | "drcases" => {
                let columns = vec![column(Align::Left, spaced), column(Align::Left, "padding-left: 1em;")];
                (if name.starts_with('d') { Style::Display } else { Style::Text }, Numbers::None, columns)
            }
            "array" | "darray" | "subarray" => {
                let style = match name {
                    "array" => Style::Text,
                    "darray" => Style::Display,
                    _ => Style::Script,
                };
                let specification = self.input.expanded_argument()?;
                (style, Numbers::None, columns(&specification, at)?)
            }
            "CD" => {
                self.respell_diagram(at)?;
                (Style::Display, Numbers::None, vec![Column::default()])
            }
            _ if ["", "p", "b", "B", "v", "V"]
                .iter()
                .any(|fence| name.replace("small", "") == format!("{fence}matrix")) =>
            {
                let option = if is_starred { self.input.optional()? } else { None };
                let columns = option.map_or(Ok(vec![Column::default()]), |option| columns(&option, at))?;
                (if name.contains("small") { Style::Script } else { Style::Text }, Numbers::None, columns)
            }
            _ => {
                let unknown = unreadable(format!("Unknown environment \"{name}\""), at).diagnostic;
                let hint = "only those of maths are read; write a theorem as `:::{theorem}`, and a list or a table in Markdown";
                return Err(unknown.hint(hint).near(at));
            }
        };
        Ok(Layout { style, numbers, columns, stretch: 1.0 })
    }

    /// Takes the `[t]`, `[c]` or `[b]` that places a table against its line. Here each is centred.
    fn skip_position(&mut self) {
        let next: String = self.input.ahead().take(3).map(Token::to_string).collect();
        if ["[t]", "[c]", "[b]"].contains(&next.as_str()) {
            next.chars().for_each(|c| _ = self.input.take(c));
        }
    }
}

/// The columns of a specification such as `l|cr`.
fn columns(specification: &[Token], at: Pos) -> Result<Vec<Column>, Problem> {
    let text: String =
        specification.iter().filter(|token| token.kind != Kind::Char(' ')).map(Token::to_string).collect();
    let wrong = || unreadable(format!("Expected columns of l, c, r, | and :, but found \"{text}\""), at);
    let (mut columns, mut rule) = (Vec::new(), Rule::None);
    for c in text.replace("@{}", "").chars() {
        let align = match c {
            '|' | ':' => {
                rule = rule.and(c == ':');
                continue;
            }
            'l' => Align::Left,
            'c' => Align::Centre,
            'r' => Align::Right,
            _ => return Err(wrong()),
        };
        columns.push(Column { align, before: std::mem::take(&mut rule), ..Column::default() });
    }
    // MathJax and KaTeX both take an empty specification.
    columns.extend(columns.is_empty().then(Column::default));
    columns.last_mut().into_iter().for_each(|last| last.after = rule);
    Ok(columns)
}
