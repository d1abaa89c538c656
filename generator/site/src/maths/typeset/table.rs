//! Rows and cells, and the numbers of equations.

use super::text::TextStyle;
use super::{Context, Style, Typesetter, values};
use crate::diagnostic::Problem;
use crate::html::escape;
use crate::maths::Mark;
use crate::maths::plain::linear;
use crate::maths::tokens::{Token, spelling, unreadable};
use crate::text::{Pos, Text};

const LEFT: &str = "text-align: left;justify-items: start;";
const RIGHT: &str = "text-align: right;justify-items: end;";

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Align {
    Left,
    #[default]
    Centre,
    Right,
    /// The first row to the left, the last to the right.
    Staircase,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Rule {
    #[default]
    None,
    Solid,
    Dashed,
    Double,
}

impl Rule {
    /// This rule, with another beside it.
    pub fn and(self, is_dashed: bool) -> Self {
        match self {
            Self::None if is_dashed => Self::Dashed,
            Self::None => Self::Solid,
            _ => Self::Double,
        }
    }

    fn css(self, side: &str) -> String {
        match self {
            Self::None => String::new(),
            Self::Solid => format!("border-{side}: 0.05em solid;"),
            Self::Dashed => format!("border-{side}: 0.05em dashed;"),
            Self::Double => format!("border-{side}: 0.2em double;"),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Column {
    pub align: Align,
    /// CSS, where the usual padding is not wanted.
    pub padding: &'static str,
    pub before: Rule,
    pub after: Rule,
}

/// Which rows get a number.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Numbers {
    /// None: a `\tag` or `\label` belongs to the row that holds the table.
    None,
    /// Those with a `\tag`.
    Tagged,
    Last,
    Each,
}

pub(super) struct Layout {
    pub style: Style,
    pub numbers: Numbers,
    /// They repeat, if a row has more cells.
    pub columns: Vec<Column>,
    /// `\arraystretch`.
    pub stretch: f64,
}

#[derive(Default)]
struct Row {
    cells: Vec<String>,
    above: Rule,
    below: Rule,
    /// The extra space below it, in ems.
    gap: f64,
    /// The MathML of its number.
    number: Option<String>,
    /// The mark that becomes its id.
    id: String,
    /// The MathML of each `\intertext` above it.
    remarks: Vec<String>,
}

/// The source of numbers, and what the present row has said about its own.
pub(super) struct Numbering<'a> {
    next_number: Option<&'a mut dyn FnMut() -> String>,
    /// The tag as it is shown, and as references give it.
    tag: Option<(String, String)>,
    labels: Vec<(String, Pos)>,
    is_suppressed: bool,
    /// Inside `subequations`, the number that its rows share, and how many have had a letter.
    shared: Option<(String, usize)>,
}

impl<'a> Numbering<'a> {
    pub fn new(next_number: Option<&'a mut dyn FnMut() -> String>) -> Self {
        Self { next_number, tag: None, labels: Vec::new(), is_suppressed: false, shared: None }
    }

    /// The next row's number, if this formula gives any.
    fn next(&mut self) -> Option<String> {
        let Some((number, count)) = &mut self.shared else { return self.next_number.as_mut().map(|next| next()) };
        let letter = char::from(b'a' + (*count % 26) as u8).to_string().repeat(*count / 26 + 1);
        *count += 1;
        Some(format!("{number}{letter}"))
    }
}

impl Typesetter<'_> {
    /// Reads `\tag`, `\label` or `\nonumber`.
    pub(super) fn note_numbering(&mut self, name: &str, at: Pos, context: Context) -> Result<(), Problem> {
        match name {
            "tag" if self.numbering.tag.is_some() => return Err(unreadable("This line already has a \"\\tag\"", at)),
            "tag" => {
                let is_bare = self.input.take('*');
                let text = self.text_argument(TextStyle::default(), context)?;
                let shown = match text.strip_prefix("<mtext>").and_then(|rest| rest.strip_suffix("</mtext>")) {
                    _ if is_bare => text.clone(),
                    Some(words) => format!("<mtext>({words})</mtext>"),
                    None => format!("<mrow><mtext>(</mtext>{text}<mtext>)</mtext></mrow>"),
                };
                self.numbering.tag = Some((shown, linear(&text)));
            }
            "label" => self.numbering.labels.push((spelling(&self.input.expanded_argument()?), at)),
            _ => self.numbering.is_suppressed = true,
        }
        Ok(())
    }

    /// Gives a row its number and its id. One with a label needs a number, even if it would otherwise have none.
    fn number_row(&mut self, row: &mut Row, is_numbered: bool) {
        let numbering = &mut self.numbering;
        let is_suppressed = std::mem::take(&mut numbering.is_suppressed);
        let is_wanted = (is_numbered && !is_suppressed) || !numbering.labels.is_empty();
        let number = numbering.tag.take().or_else(|| {
            let digits = is_wanted.then(|| numbering.next())??;
            Some((format!("<mtext>({})</mtext>", escape(&digits)), digits))
        });
        let (names, (shown, number)) = (std::mem::take(&mut numbering.labels), number.unzip());
        row.number = shown;
        if !names.is_empty() {
            row.id = self.mark(Mark::Labels { names, number });
        }
    }

    /// Reads the environments in `subequations`, whose rows share a number. Its `\end` is left to be read.
    pub(super) fn subequations(&mut self, context: Context) -> Result<String, Problem> {
        let number = self.numbering.next();
        let outer = std::mem::replace(&mut self.numbering.shared, number.clone().map(|number| (number, 0)));
        let (mut names, mut rows) = (Vec::new(), String::new());
        while let Some(token) = self.input.next_visible()? {
            match token.command() {
                Some("label") => names.push((spelling(&self.input.expanded_argument()?), token.at)),
                Some("begin") => {
                    let mut inner = Text::default();
                    self.single(Some(token), context, &mut inner)?;
                    rows += &format!("<mtr><mtd>{}</mtd></mtr>", self.convert(&inner, context)?);
                }
                Some("end") => {
                    self.input.push([token]);
                    break;
                }
                _ => {
                    let stray = unreadable("Expected only environments and labels in \"subequations\"", token.at);
                    return Err(stray
                        .diagnostic
                        .hint("put words between its lines in `\\intertext{…}`")
                        .near(token.at));
                }
            }
        }
        self.numbering.shared = outer;
        let id = if names.is_empty() { String::new() } else { self.mark(Mark::Labels { names, number }) };
        Ok(format!("<mtable{id} style=\"width: 100%;\">{rows}</mtable>"))
    }

    /// The whole formula, with a number beside it if it has a `\tag` or a `\label` outside any numbered table.
    pub(super) fn number_whole(&mut self, mathml: String) -> String {
        let mut row = Row { cells: vec![mathml], ..Row::default() };
        self.number_row(&mut row, false);
        if row.number.is_none() && row.id.is_empty() {
            return row.cells.concat();
        }
        write(&[row], &single_column(Style::Display, Align::Centre))
    }

    /// A stand-in for lines that `\\` broke outside any table.
    pub(super) fn stack_lines(&mut self, mut lines: Vec<Text>, context: Context) -> Result<Text, Problem> {
        lines.retain(|line| !line.is_empty());
        if lines.len() < 2 {
            return Ok(lines.pop().unwrap_or_default());
        }
        let row = |line| Ok(Row { cells: vec![self.convert(line, context)?], ..Row::default() });
        let rows = lines.iter().map(row).collect::<Result<Vec<_>, Problem>>()?;
        let align = if context.style == Style::Display { Align::Centre } else { Align::Left };
        let mut out = Text::default();
        self.stand_in(write(&rows, &single_column(context.style, align)), lines[0].pos(0), &mut out)?;
        Ok(out)
    }

    /// Reads the length that may follow `\\` in brackets. Brackets that hold no length start the next row.
    pub(super) fn row_gap(&mut self) -> Result<f64, Problem> {
        let inside: String = self.input.ahead().take(24).take_while(|it| !it.is(']')).map(Token::to_string).collect();
        let gap = inside.strip_prefix('[').and_then(|length| values::length(length, 0).ok());
        if gap.is_some() {
            self.input.optional()?;
        }
        Ok(gap.unwrap_or(0.0))
    }

    /// Reads rows up to the `\end`, which is left to be read.
    pub(super) fn table(&mut self, layout: &Layout, context: Context) -> Result<String, Problem> {
        let context = Context { style: layout.style, is_cell: true, ..context };
        let mut rows: Vec<Row> = Vec::new();
        loop {
            let mut row = Row { above: self.horizontal_rule()?, remarks: self.remarks(context)?, ..Row::default() };
            let is_last = self.cells(&mut row, layout, context)?;
            if is_last && row.cells == [""] && row.remarks.is_empty() && !rows.is_empty() {
                // A `\\` before the `\end` starts no row.
                rows.last_mut().into_iter().for_each(|last| last.below = row.above);
                break;
            }
            if matches!(layout.numbers, Numbers::Each | Numbers::Tagged) {
                self.number_row(&mut row, layout.numbers == Numbers::Each);
            }
            rows.push(row);
            if is_last {
                break;
            }
        }
        if let Some(last) = rows.last_mut().filter(|_| layout.numbers == Numbers::Last) {
            self.number_row(last, true);
        }
        Ok(write(&rows, layout))
    }

    /// Reads any `\intertext` at the start of a row.
    fn remarks(&mut self, context: Context) -> Result<Vec<String>, Problem> {
        let mut remarks = Vec::new();
        while self.input.take_command(&["intertext", "shortintertext"])?.is_some() {
            remarks.push(self.text_argument(TextStyle::default(), context)?);
        }
        Ok(remarks)
    }

    fn horizontal_rule(&mut self) -> Result<Rule, Problem> {
        let mut rule = Rule::None;
        while let Some(name) = self.input.take_command(&["hline", "hdashline"])? {
            rule = rule.and(name == "hdashline");
        }
        Ok(rule)
    }

    /// Reads a row's cells, and says whether the table ends with them.
    fn cells(&mut self, row: &mut Row, layout: &Layout, context: Context) -> Result<bool, Problem> {
        loop {
            let content = self.sequence(context)?;
            // In `a &= b`, the sign keeps the space that it would have after the `a`.
            let column = layout.columns[row.cells.len() % layout.columns.len()];
            let continues = row.cells.len() % 2 == 1 && column.padding.starts_with("padding-left: 0");
            let continues = continues || (column.align == Align::Staircase && content.starts_with(['+', '-', '=']));
            let mut tex = Text::new(if continues && !content.is_empty() { "{}" } else { "" }, content.pos(0));
            tex.push_part(&content, &content);
            // In `a =& b`, it keeps the space before the `b`.
            let leads =
                column.align == Align::Right && !column.padding.is_empty() && content.ends_with(['=', '+', '-']);
            tex.push_str(if leads { "{}" } else { "" });
            row.cells.push(self.convert(&tex, context)?);
            match self.input.next()? {
                Some(token) if token.is('&') => {}
                Some(token) if token.command() == Some("\\") => {
                    row.gap = self.row_gap()?;
                    return Ok(false);
                }
                other => {
                    self.input.push(other);
                    return Ok(true);
                }
            }
        }
    }
}

fn single_column(style: Style, align: Align) -> Layout {
    Layout { style, numbers: Numbers::None, columns: vec![Column { align, ..Column::default() }], stretch: 1.0 }
}

/// Rows as an `<mtable>`. With numbers it fills the line, between an empty column and that of the numbers.
fn write(rows: &[Row], layout: &Layout) -> String {
    let has_numbers = rows.iter().any(|row| row.number.is_some());
    let has_rules = rows.iter().any(|row| row.above != Rule::None || row.below != Rule::None)
        || layout.columns.iter().any(|column| column.before != Rule::None || column.after != Rule::None);
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    // Short rows are filled up only where that shows, and never in a table so ragged that it would grow quadratically.
    let is_filled = (has_numbers || has_rules) && width <= 100;
    let (is_display, level) = (layout.style == Style::Display, usize::from(layout.style >= Style::Script));
    let full = if has_numbers { " style=\"width: 100%\"" } else { "" };
    let mut mathml = format!("<mtable displaystyle=\"{is_display}\" scriptlevel=\"{level}\"{full}>");
    for (index, row) in rows.iter().enumerate() {
        for remark in &row.remarks {
            let span = width + 2 * usize::from(has_numbers);
            mathml += &format!("<mtr><mtd columnspan=\"{span}\" style=\"{LEFT}\">{remark}</mtd></mtr>");
        }
        mathml.extend(["<mtr", &row.id, ">", if has_numbers { "<mtd style=\"width: 50%\"></mtd>" } else { "" }]);
        for place in 0..if is_filled { width } else { row.cells.len() } {
            let column = layout.columns[place % layout.columns.len()];
            let mut style = match column.align {
                Align::Left => LEFT,
                Align::Right => RIGHT,
                Align::Staircase if index == 0 && rows.len() > 1 => {
                    "text-align: left;justify-items: start;padding-right: 3em;"
                }
                Align::Staircase if index > 0 && index + 1 == rows.len() => {
                    "text-align: right;justify-items: end;padding-left: 3em;"
                }
                Align::Centre | Align::Staircase => "",
            }
            .to_owned();
            style += &padding(layout, has_rules, row.gap);
            style.extend([column.padding, &column.before.css("left"), &column.after.css("right")]);
            style.extend([row.above.css("top"), row.below.css("bottom")]);
            let attribute = if style.is_empty() { style } else { format!(" style=\"{style}\"") };
            mathml.extend(["<mtd", &attribute, ">", row.cells.get(place).map_or("", String::as_str), "</mtd>"]);
        }
        if has_numbers {
            let number = row.number.as_deref().unwrap_or_default();
            mathml.extend(["<mtd style=\"width: 50%;", RIGHT, "\">", number, "</mtd>"]);
        }
        mathml.push_str("</mtr>");
    }
    mathml + "</mtable>"
}

/// The padding of a table's cells as CSS, where it is not the stylesheet's.
fn padding(layout: &Layout, has_rules: bool, gap: f64) -> String {
    let half_gap = (0.25 + 0.6 * (layout.stretch - 1.0)).clamp(0.0, 10.0);
    let mut css = match layout.style {
        Style::Script | Style::ScriptScript => "padding: 0.08em 0.15em;".to_owned(),
        _ if has_rules || layout.stretch != 1.0 => format!("padding: {:.2}em 0.5em;", half_gap + 0.08),
        _ => String::new(),
    };
    if gap != 0.0 {
        css += &format!("padding-bottom: {:.2}em;", (half_gap + gap).max(0.0));
    }
    css
}
