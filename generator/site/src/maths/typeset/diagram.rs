//! The commutative diagrams of the `CD` environment, respelt as a table of objects and arrows.

use super::Typesetter;
use crate::diagnostic::Problem;
use crate::maths::tokens::{self, Kind, Token, grouped, unreadable};
use crate::text::{Pos, Text};

impl Typesetter<'_> {
    /// Replaces the diagram's arrows, up to its `\end`, with cells.
    pub(super) fn respell_diagram(&mut self, at: Pos) -> Result<(), Problem> {
        let ours = |tex: &str| -> Vec<Token> {
            tokens::read(&Text::new(tex, at)).0.into_iter().map(|it| Token { at, is_built_in: true, ..it }).collect()
        };
        let (mut cells, mut row, mut depth) = (Vec::new(), 0, 0);
        while let Some(token) = self.input.next()? {
            let is_outermost = depth == 0;
            depth += i32::from(token.is('{') || token.command() == Some("begin"));
            depth -= i32::from(token.is('}') || token.command() == Some("end"));
            row += usize::from(is_outermost && token.command() == Some("\\"));
            if !(is_outermost && token.is('@')) {
                cells.push(token);
                if depth < 0 {
                    break;
                }
                continue;
            }
            let arrow = match self.input.next_visible()?.map(|arrow| arrow.kind) {
                Some(Kind::Char(arrow)) if "><VA=|.".contains(arrow) => arrow,
                _ => return Err(unreadable("Expected one of > < V A = | . after \"@\"", token.at)),
            };
            let mut label = || match arrow {
                '=' | '|' | '.' => Ok(Vec::new()),
                _ => self.input.until(&[Kind::Char(arrow)]).map(|label| grouped(label, at)),
            };
            let (first, second) = (label()?, label()?);
            let level = |name| [ours(name), second.clone(), ours("]"), first.clone()].concat();
            let upright = |name| {
                let (left, right) = (ours(r"\mathllap{\scriptstyle"), ours(r"\mathrlap{\scriptstyle"));
                [left, first.clone(), ours("}"), ours(name), right, second.clone(), ours("}")].concat()
            };
            // Rows of objects and level arrows take turns with rows of upright arrows, which stand under the objects.
            cells.extend(ours(if row % 2 == 0 { "&" } else { "" }));
            cells.extend(match arrow {
                '>' => level(r"\xrightarrow["),
                '<' => level(r"\xleftarrow["),
                'V' => upright(r"\Big\downarrow"),
                'A' => upright(r"\Big\uparrow"),
                '=' => ours(r"\xlongequal{}"),
                '|' => ours(r"\Big\Vert"),
                _ => Vec::new(),
            });
            cells.extend(ours(if row % 2 == 0 { "&" } else { "&&" }));
        }
        self.input.push(cells);
        Ok(())
    }
}
