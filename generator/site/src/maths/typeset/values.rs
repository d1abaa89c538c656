//! The lengths, sizes, colours and characters that commands take.

use super::{Typesetter, is_stand_in, math_core};
use crate::diagnostic::Problem;
use crate::html::escape;
use crate::maths::tokens::{Kind, spelling, unreadable};
use crate::text::{Pos, Text};

/// What a size command sets, as a multiple of the normal size.
pub(super) fn size(command: &str) -> Option<f64> {
    Some(match command {
        "tiny" => 0.5,
        "sixptsize" | "Tiny" => 0.6,
        "scriptsize" => 0.7,
        "footnotesize" => 0.8,
        "small" => 0.9,
        "normalsize" => 1.0,
        "large" => 1.2,
        "Large" => 1.44,
        "LARGE" => 1.728,
        "huge" => 2.074,
        "Huge" => 2.488,
        _ => return None,
    })
}

/// A length in ems, of which one is ten points.
pub(super) fn length(text: &str, at: Pos) -> Result<f64, Problem> {
    let compact = text.replace(' ', "").replace(',', ".").to_lowercase();
    let number = compact.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let points = match &compact[number.len()..] {
        "pt" => 1.0,
        "bp" | "px" => 72.27 / 72.0,
        "pc" => 12.0,
        "dd" => 1238.0 / 1157.0,
        "cc" => 14856.0 / 1157.0,
        "sp" => 1.0 / 65536.0,
        "in" => 72.27,
        "cm" => 72.27 / 2.54,
        "mm" => 72.27 / 25.4,
        "em" => 10.0,
        "ex" => 4.31,
        "mu" => 10.0 / 18.0,
        _ => f64::NAN,
    };
    let ems = number.parse::<f64>().ok().map(|number| (number * points * 100.0).round() / 1000.0);
    let wrong = || unreadable(format!("Expected a length, such as \"2em\", but found \"{text}\""), at);
    ems.filter(|ems| ems.abs() < 1000.0).ok_or_else(wrong)
}

/// `c`, unless it is one of those that stand for other things while a formula is converted.
pub(super) fn character(c: char, at: Pos) -> Result<char, Problem> {
    if c.is_control() || is_stand_in(c) {
        return Err(unreadable(format!("The character U+{:04X} cannot be shown", c as u32), at));
    }
    Ok(c)
}

impl Typesetter<'_> {
    /// Reads a length: in braces, or a bare number and its unit.
    pub(super) fn length(&mut self, at: Pos) -> Result<f64, Problem> {
        let first = self.input.next_visible()?;
        let is_braced = first.as_ref().is_some_and(|token| token.is('{'));
        self.input.push(first);
        if is_braced {
            return length(&spelling(&self.input.expanded_argument()?), at);
        }
        let (mut text, mut letters) = (String::new(), 0);
        while letters < 2
            && let Some(token) = self.input.next_visible()?
        {
            let Kind::Char(c) = token.kind else { break };
            letters += usize::from(c.is_alphabetic());
            text.push(c);
        }
        self.input.skip_spaces();
        length(&text, at)
    }

    /// If `name` is a command that makes a space of any width, reads that width.
    pub(super) fn space(&mut self, name: &str, at: Pos) -> Result<Option<f64>, Problem> {
        if !["hspace", "mspace", "kern", "mkern", "hskip", "mskip"].contains(&name) {
            return Ok(None);
        }
        self.input.take('*');
        self.length(at).map(Some)
    }

    /// Reads the colour of text, as CSS. The dark ones that authors use most are lighter on a dark page.
    pub(super) fn colour(&mut self, at: Pos) -> Result<String, Problem> {
        Ok(match self.ink(at)?.as_str() {
            "#000000" => "var(--ink)".to_owned(),
            "#0000FF" => "light-dark(#0000FF,#8AB4FF)".to_owned(),
            "green" => "light-dark(green,#5FCB6B)".to_owned(),
            other => other.to_owned(),
        })
    }

    /// Reads a colour, as CSS: a name of xcolor's or of CSS's, hexadecimal digits, or numbers after `[rgb]`.
    pub(super) fn ink(&mut self, at: Pos) -> Result<String, Problem> {
        let model = self.input.optional()?.map_or(String::new(), |model| format!("[{}]", spelling(&model)));
        let name = spelling(&self.input.expanded_argument()?);
        let digits = name.trim_start_matches('#');
        let is_hex = digits.chars().all(|c| c.is_ascii_hexdigit());
        if is_hex && (digits.len() == 6 || (name.starts_with('#') && [3, 4, 8].contains(&digits.len()))) {
            return Ok(format!("#{}", digits.to_uppercase()));
        }
        let is_spelt_well = [&model, &name].iter().all(|text| !text.contains(['\\', '{', '}']));
        // xcolor's green is too light to read; KaTeX and MathJax use that of CSS.
        let sample = (is_spelt_well && name != "green")
            .then(|| math_core(&Text::new(format!("\\color{model}{{{name}}}x"), at), false).ok());
        match sample.flatten().and_then(|mathml| Some(mathml.split_once("color:")?.1.get(..7)?.to_owned())) {
            Some(colour) => Ok(colour),
            None if model.is_empty() && !name.is_empty() && name.chars().all(|c| c.is_ascii_alphabetic()) => Ok(name),
            None => Err(unreadable(format!("Unknown color \"{name}\""), at)),
        }
    }

    /// Reads the code after `\char` or `\unicode`, and gives its character as HTML.
    pub(super) fn numbered_character(&mut self, at: Pos) -> Result<String, Problem> {
        self.input.skip_spaces();
        let mut code = spelling(&self.input.argument()?);
        let radix = if code.starts_with(['"', 'x']) {
            16
        } else if code.starts_with('\'') {
            8
        } else {
            10
        };
        let c = if code == "`" {
            spelling(&self.input.argument()?).chars().last()
        } else {
            let is_braced = code.len() > 1;
            while let Some(Kind::Char(digit)) = self.input.peek().map(|token| token.kind.clone())
                && digit.is_digit(radix)
                && !is_braced
            {
                self.input.take(digit);
                code.push(digit);
            }
            u32::from_str_radix(code.trim_start_matches(['"', 'x', '\'']), radix).ok().and_then(char::from_u32)
        };
        let c = c.ok_or_else(|| unreadable(format!("\"{code}\" is not the code of a character"), at))?;
        Ok(escape(&character(c, at)?.to_string()))
    }
}
