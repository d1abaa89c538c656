//! TeX to MathML.
//!
//! `tokens` reads a formula, `expand` applies the macros, and `typeset` turns what is left into MathML with math-core.

mod dialect;
mod expand;
mod macros;
mod plain;
mod tokens;
mod typeset;

use std::collections::BTreeSet;

pub(crate) use self::dialect::{Escapes, unescape_mathjax};
use self::expand::Expander;
pub(crate) use self::macros::Macros;
pub(crate) use self::plain::flatten;
use self::typeset::Typesetter;
use crate::diagnostic::{Diagnostic, Problem};
use crate::html;
use crate::limits::FORMULA_BYTES;
use crate::numbering::ReferenceForm;
use crate::text::{Pos, Text};

/// A place in a formula's HTML that only its chapter can fill.
pub enum Mark {
    /// The `id` attribute of a row with a `\label`. The row has no number if its formula was given none to use.
    Labels { names: Vec<(String, Pos)>, number: Option<String> },
    /// `\eqref`, `\ref` or one of their like.
    Reference { name: String, form: ReferenceForm, at: Pos },
    /// The value of an `href`.
    Url { url: String, at: Pos },
}

/// A converted formula.
pub(crate) struct Formula {
    /// Each mark is its index between two zero bytes, which no source file may hold.
    html: String,
    marks: Vec<Mark>,
    pub warning: Option<Problem>,
}

impl Formula {
    /// Converts TeX. It may use the macros of the `book` and of the `chapter`, and adds those that it defines to the
    /// latter. Each numbered equation in it calls `next_number`.
    pub fn new(
        tex: &Text,
        is_display: bool,
        (book, chapter): (&Macros, &mut Macros),
        mut next_number: Option<&mut dyn FnMut() -> String>,
    ) -> Result<Self, Problem> {
        if tex.len() > FORMULA_BYTES {
            let message = format!("the formula is longer than the limit of {} KiB", FORMULA_BYTES >> 10);
            return Err(Diagnostic::error(message).hint("split the formula").near(tex.pos(0)));
        }
        let (tokens, stray_percent) = tokens::read(tex);
        let input = Expander::new(tokens, tex.pos(tex.len()), chapter, [book, &macros::PRELUDE]);
        let next_number = next_number.as_mut().map(|next| next as &mut dyn FnMut() -> String);
        let (content, marks) = Typesetter::new(input, next_number).formula(is_display)?;
        let html = match content.as_str() {
            // It only defines macros.
            "" => content,
            // A reference alone is part of its sentence.
            "<mtext>\x000\0</mtext>" if !is_display => "\x000\0".to_owned(),
            _ if is_display => {
                format!("<span class=\"math-display\" tabindex=\"0\"><math display=\"block\">{content}</math></span>")
            }
            _ => format!("<math>{content}</math>"),
        };
        let warning = stray_percent.map(|at| {
            let dropped = Diagnostic::warning("`%` starts a comment in maths, so the rest of this line is dropped");
            dropped.hint("write `\\%` for a percent sign").near(at)
        });
        Ok(Self { html, marks, warning })
    }

    pub fn has_mathml(&self) -> bool {
        self.html.contains("<math")
    }

    /// Moves its styles to `styles`; see [`lift_styles`].
    pub fn lift_styles(&mut self, styles: &mut BTreeSet<String>) {
        self.html = lift_styles(&self.html, styles);
    }

    /// Each run of HTML, with the mark that follows it.
    pub fn pieces(&self) -> impl Iterator<Item = (&str, Option<&Mark>)> {
        let mut parts = self.html.split('\0');
        std::iter::from_fn(move || {
            Some((parts.next()?, parts.next().and_then(|it| self.marks.get(it.parse::<usize>().ok()?))))
        })
    }

    /// Its HTML outside any chapter, where labels mean nothing.
    fn detached(&self) -> String {
        let fill = |(html, mark): (&str, Option<&Mark>)| match mark {
            Some(Mark::Reference { name: text, .. } | Mark::Url { url: text, .. }) => {
                [html, &html::escape(text)].concat()
            }
            _ => html.to_owned(),
        };
        self.pieces().map(fill).collect()
    }

    /// The formula as plain text, such as `O(n²)`.
    pub fn text(&self) -> String {
        html::plain(&flatten(&self.detached()))
    }
}

/// A formula in a line that stands outside any chapter, as HTML.
pub fn render(tex: &Text, macros: &Macros) -> Result<String, Problem> {
    Ok(Formula::new(tex, false, (macros, &mut Macros::default()), None)?.detached())
}

/// Renames `style` attributes, which a strict Content-Security-Policy blocks, to `data-style`, and adds their
/// values to `styles`.
pub(crate) fn lift_styles(mathml: &str, styles: &mut BTreeSet<String>) -> String {
    let mut lifted = String::with_capacity(mathml.len());
    for piece in mathml.split_inclusive('>') {
        let (text, tag) = piece.split_at(piece.find('<').unwrap_or(piece.len()));
        lifted.push_str(text);
        match tag.split_once(" style=\"") {
            Some((before, after)) => {
                styles.extend(after.split('"').next().map(str::to_owned));
                lifted.extend([before, " data-style=\"", after]);
            }
            None => lifted.push_str(tag),
        }
    }
    lifted
}
