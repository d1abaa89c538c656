//! `asm` statements. Their text is left for the layer that reads PTX.

use super::{Parser, ROUND};
use crate::diagnostic::Result;
use crate::literals;
use crate::preprocess::lexer::Class;
use crate::source::Span;
use crate::tree::{Assembly, AssemblyOperand, StatementForm};

impl<'t> Parser<'t> {
    /// Parses what follows `asm`.
    pub(super) fn assembly(&mut self) -> Result<StatementForm<'t>> {
        while ["volatile", "__volatile__", "__volatile", "inline"].iter().any(|word| self.eat(word)) {}
        let assembly = self.bracketed(ROUND, |parser| {
            let mut assembly = Assembly { pieces: parser.literals()?, operands: Vec::new() };
            // After the first colon come the outputs, after the second the inputs, and after the third the clobbers.
            let mut colons = 0;
            while !parser.is(")") {
                if parser.eat("::") {
                    colons += 2;
                } else if parser.eat(":") {
                    colons += 1;
                } else if colons == 0 {
                    return Err(parser.expected("`:` or `)`"));
                } else {
                    let constraint = parser.literals()?.into_iter().map(|piece| piece.0).collect();
                    if colons < 3 {
                        let value = parser.bracketed(ROUND, Self::expression)?;
                        assembly.operands.push(AssemblyOperand { constraint, is_output: colons == 1, value });
                    }
                    if !parser.eat(",") && !matches!(parser.peek(), ":" | "::" | ")") {
                        return Err(parser.expected("`,`, `:` or `)`"));
                    }
                }
            }
            Ok(assembly)
        })?;
        self.expect(";").map(|()| StatementForm::Assembly(Box::new(assembly)))
    }

    /// One string literal or more.
    fn literals(&mut self) -> Result<Vec<(String, Span)>> {
        let mut pieces = Vec::new();
        while self.token(self.at).class == Class::String {
            let bytes = literals::unquote(self.peek()).ok_or_else(|| self.error("this string is not closed"))?;
            pieces.push((String::from_utf8_lossy(&bytes).into_owned(), self.span()));
            self.advance();
        }
        if pieces.is_empty() { Err(self.expected("a string")) } else { Ok(pieces) }
    }
}
