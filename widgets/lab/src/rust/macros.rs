//! The macros that kernels use: addresses, assertions, printing and `shared_array!`.

use super::compiler::{Compiler, Entity};
use super::inference::Head;
use super::places::Operand;
use super::tree::{Access, Expression, Kind, Written};
use crate::diagnostic::Result;
use crate::ir::{Format, Space, Unary};
use crate::report::FaultKind;
use crate::syntax::{among, unescaped};

impl<'s> Compiler<'s> {
    pub fn macro_call(&mut self, name: &str, arguments: &'s [Expression<'s>]) -> Result<Operand> {
        let span = self.builder.span;
        let holds = match (name.trim_start_matches("debug_"), arguments) {
            ("addr_of" | "addr_of_mut", [target]) => {
                return self.borrow_of(target, Access { is_raw: true, is_mutable: name.ends_with("mut") });
            }
            ("print" | "println", _) => return self.print(arguments, name == "println").map(|()| self.unit()),
            ("assert", [condition, ..]) => self.truth(condition)?,
            ("assert_eq" | "assert_ne", [left, right, ..]) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                self.binary(if name.ends_with("eq") { "==" } else { "!=" }, left, right)
                    .and_then(|it| self.scalar(&it))?
            }
            _ if among(name, "panic todo unimplemented unreachable") => {
                let message = message(arguments.first(), &format!("reaches `{name}!`"));
                self.builder.fail(FaultKind::Assertion, &message);
                return Ok(self.never());
            }
            _ => return self.fail(format!("`{name}!` cannot take these arguments")),
        };
        self.builder.span = span;
        let fails = self.builder.unary(Unary::Not, holds);
        self.builder.fail_if(fails, FaultKind::Assertion, &message(arguments.get(1), "fails this assertion"));
        Ok(self.unit())
    }

    fn print(&mut self, arguments: &'s [Expression<'s>], ends_line: bool) -> Result<()> {
        let mut rest = match arguments.first().map(|first| &first.kind) {
            Some(Kind::Text(text)) => text.get(1..text.len() - 1).unwrap_or(""),
            Some(_) => return self.fail("the format must be a string literal"),
            None => "",
        };
        self.spend(16 * rest.len())?;
        let (values, span) = (self.values(arguments.get(1..).unwrap_or(&[]))?, self.builder.span);
        let (mut values, mut parts, mut text) = (values.into_iter(), Vec::new(), String::new());
        while let Some((before, after)) = rest.split_once('{') {
            text += &unescaped(before).replace("}}", "}");
            if let Some(after) = after.strip_prefix('{') {
                (rest, text) = (after, text + "{");
                continue;
            }
            let Some((field, after)) = after.split_once('}') else {
                return self.fail("the format has a `{` with no `}`");
            };
            let (name, style) = field.split_once(':').unwrap_or((field, ""));
            let value = match self.look_up(name, false) {
                _ if name.is_empty() => values.next(),
                Some(Entity::Variable(variable)) => Some(variable),
                Some(Entity::Item(index)) => Some(self.item_value(index, None)?),
                _ => None,
            };
            let Some(value) = value else { return self.fail(format!("there is no value for `{{{field}}}`")) };
            let value = self.referent(value).and_then(|value| self.scalar(&value))?;
            parts.push((std::mem::take(&mut text), value, format(style)));
            rest = after;
        }
        self.builder.span = span;
        self.builder.print(&parts, &(text + &unescaped(rest).replace("}}", "}") + if ends_line { "\n" } else { "" }));
        Ok(())
    }

    /// Gives a pointer to the first element.
    pub fn shared_array(&mut self, written: &'s Written<'s>) -> Result<Operand> {
        let ty = self.ty(written)?;
        self.spend(self.shared_arrays.len())?;
        let pointer = match self.shared_arrays.iter().find(|known| known.0 == written.span) {
            Some(known) => known.1,
            None if !self.inference.is_final => crate::ir::Value::truth(false),
            None => {
                let pointer = self.allocate("shared_array", ty, Space::Shared)?;
                self.shared_arrays.push((written.span, pointer));
                pointer
            }
        };
        let access = Access { is_raw: true, is_mutable: true };
        Ok(Operand::new(self.make(Head::Pointer(access), &[self.inner(ty)]), vec![pointer]))
    }
}

/// What a thread does, followed by the text that the source gives, if any.
fn message(argument: Option<&Expression>, action: &str) -> String {
    match argument.map(|argument| &argument.kind) {
        Some(Kind::Text(text)) => format!("{action}: {:.150}", text.trim_matches('"')),
        _ => action.into(),
    }
}

/// Reads what follows the `:` in a format, such as `08.3`.
fn format(style: &str) -> Format {
    let numbers = style.trim_matches(|c: char| !c.is_ascii_digit() && c != '.');
    let (width, precision) = numbers.split_once('.').unwrap_or((numbers, ""));
    let (precision, letter) = (precision.parse().ok(), style.chars().last().filter(|c| "xXe".contains(*c)));
    Format {
        style: letter.or(precision.map(|_| 'f')),
        width: width.parse().unwrap_or(0),
        precision,
        pads_with_zeros: width.starts_with('0'),
        aligns_left: style.starts_with('<'),
        shows_plus: style.contains('+'),
    }
}
