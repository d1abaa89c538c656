//! Pictures, tables and equations, and the numbers and names that they share with widgets.

use warpbook_site::config::Config;
use warpbook_site::diagnostic::{Diagnostic, Problem};
use warpbook_site::draft::{Anchor, Fragment, Hole, Label, Rank};
use warpbook_site::html::{self, escape};
use warpbook_site::markdown::{Renderer, TABLE_END, TABLE_START, with_plain_maths};
use warpbook_site::numbering::Series;
use warpbook_site::table::Table;
use warpbook_site::text::{Text, is_blank, offset_in};

use super::Directive;
use super::parse::Fences;

pub(super) struct Number {
    /// Such as `7.2`.
    pub digits: String,
    /// Such as `Figure 7.2`.
    pub title: String,
    pub anchor: Anchor,
}

/// Gives a directive the next number of its series, and records its name if it has one.
pub(super) fn number(renderer: &mut Renderer, directive: &Directive, series: Series) -> Number {
    let count = renderer.counters.next(series);
    renderer.draft.figures += usize::from(matches!(series, Series::Figure));
    let chapter = &renderer.draft.chapter;
    let digits = chapter.number_of(count);
    let title = series.title(&renderer.book.config.words, &digits);
    // An id is unique in the book, as the print page and the reader's progress need.
    let place = match &chapter.position {
        Some(position) => position.replace('.', "-"),
        None => chapter.path.trim_end_matches(".html").replace('/', "-"),
    };
    let anchor = record_name(renderer, directive, &title, Some(&digits)).unwrap_or_else(|| {
        renderer.draft.anchors.want(html::slug(&format!("{} {place} {count}", series.name())), Rank::Label)
    });
    Number { digits, title, anchor }
}

/// Records a directive's name, if it has one. References to it show `title`.
pub(super) fn record_name(
    renderer: &mut Renderer,
    directive: &Directive,
    title: &str,
    number: Option<&str>,
) -> Option<Anchor> {
    let name = directive.option("name").or(directive.option("label")).filter(|name| !name.is_empty())?;
    let anchor = renderer.draft.anchors.want(name.split_whitespace().collect::<Vec<_>>().join("-"), Rank::Label);
    let (name, at, title, number) = (name.to_string(), name.pos(0), title.to_owned(), number.map(str::to_owned));
    renderer.draft.labels.push(Label { name, title, number, anchor, at, widget: None, is_broken: false });
    Some(anchor)
}

fn open_figure(out: &mut Fragment, class: &str, number: &Number) {
    write!(out, "<figure class=\"{class}\"");
    out.hole(Hole::Id(number.anchor));
    out.push(">");
}

fn write_caption(renderer: &mut Renderer, number: &Number, caption: &Text) {
    let caption = renderer.caption(caption);
    renderer.out.push("<figcaption><span class=\"label\">");
    renderer.out.label(&number.title);
    renderer.out.push("</span> ");
    renderer.out.append(&caption);
    renderer.out.push("</figcaption>");
}

pub(super) fn picture(renderer: &mut Renderer, directive: &Directive) -> Result<(), Problem> {
    let number = number(renderer, directive, Series::Figure);
    let file = &directive.argument;
    if file.is_empty() {
        return Err(directive
            .error("this `figure` names no picture", "write its path after the name, as in `{figure} warp.png`"));
    }
    let width = directive.option("width").map(|width| {
        let digits = width.trim_end_matches("px").trim_end_matches('%');
        let wrong = || Diagnostic::error("this is not a width").hint("write pixels or a share, as `320` or `60%`");
        let value = digits.parse::<u16>().map_err(|_| wrong().near(width.pos(0)))?;
        Ok(format!(" width=\"{value}{}\"", if width.ends_with('%') { "%" } else { "" }))
    });
    let width = width.transpose()?.unwrap_or_default();
    let alt = escape(&directive.option("alt").map(|alt| alt.replace('\n', " ")).unwrap_or_default());
    open_figure(&mut renderer.out, "picture", &number);
    renderer.out.push("<img src=\"");
    renderer.url(file.trim_matches(['<', '>', '"']), true, file.pos(0));
    write!(renderer.out, "\" alt=\"{alt}\"{width}>");
    write_caption(renderer, &number, &directive.body);
    renderer.out.push("</figure>\n");
    Ok(())
}

pub(super) fn equation(renderer: &mut Renderer, directive: &Directive) -> Result<(), Problem> {
    let number = number(renderer, directive, Series::Equation);
    let tex = directive.body.trim();
    let tex = tex.strip_prefix("$$").and_then(|rest| rest.strip_suffix("$$")).unwrap_or(tex);
    if is_blank(tex) {
        return Err(directive.error("this `math` holds no formula", "write its TeX on the lines after the options"));
    }
    renderer.out.push("<div class=\"equation\"");
    renderer.out.hole(Hole::Id(number.anchor));
    renderer.out.push(">");
    renderer.equation(&directive.body.part(tex), &number.digits);
    renderer.out.push("<span class=\"equation-number\">");
    renderer.out.label(&format!("({})", number.digits));
    renderer.out.push("</span></div>\n");
    Ok(())
}

pub(super) fn table(renderer: &mut Renderer, directive: &Directive) -> Result<(), Problem> {
    let number = number(renderer, directive, Series::Table);
    let body = &directive.body;
    let (caption, content) = match (directive.option("data"), directive.option("columns"), find_table(body)) {
        (Some(file), columns, _) => {
            let table = renderer.table(file, file.pos(0))?;
            (body.clone(), data_table(&table, columns, &renderer.book.config)?)
        }
        (None, Some(columns), _) => {
            let misplaced = Diagnostic::error("`columns` picks from a CSV file, but there is none");
            return Err(misplaced.hint("name one with `:data:`").near(columns.pos(0)));
        }
        (None, None, Some((before, table, after))) => {
            // The caption may stand before the table or after it.
            let (caption, table) = if is_blank(before) { (after, table) } else { (before, &body[before.len()..]) };
            (body.part(caption), renderer.capture(|renderer| renderer.blocks(&body.part(table))))
        }
        (None, None, None) => {
            let hint = "write a caption and then a Markdown table, or name a CSV file with `:data:`";
            return Err(directive.error("this `table` holds no table", hint));
        }
    };
    write_table(renderer, &number, &caption, &content);
    Ok(())
}

/// Writes a numbered table under its caption.
pub(super) fn write_table(renderer: &mut Renderer, number: &Number, caption: &Text, content: &Fragment) {
    open_figure(&mut renderer.out, "table", number);
    write_caption(renderer, number, caption);
    renderer.out.append(content);
    renderer.out.push("</figure>\n");
}

/// Splits a body into what comes before its table, the table, and what comes after.
fn find_table(body: &Text) -> Option<(&str, &str, &str)> {
    let is_rule = |line: &str| line.contains('-') && line.contains('|') && line.chars().all(|c| "-|: \t\n".contains(c));
    let mut fences = Fences::default();
    let mut pairs = body.whole_lines().zip(body.whole_lines().skip(1).chain([""]));
    let (first, _) = pairs
        .find(|&(line, next)| !fences.holds(line) && (is_rule(next) || line.trim_start().starts_with("<table")))?;
    let (before, rest) = body.split_at(offset_in(body, first));
    let end = if first.trim_start().starts_with('<') { None } else { rest.find("\n\n") };
    let (table, after) = rest.split_at(end.unwrap_or(rest.len()));
    Some((before, table, after))
}

/// The chosen columns of a CSV file: each one's position and heading.
pub(super) fn choose_columns<'a>(
    table: &'a Table,
    columns: Option<&'a Text>,
) -> Result<Vec<(usize, &'a str)>, Problem> {
    let Some(columns) = columns else { return Ok(table.columns.iter().map(String::as_str).enumerate().collect()) };
    // On several lines there is one column to a line, and a heading may hold commas.
    let entries = columns.split(if columns.contains('\n') { '\n' } else { ',' });
    let choose = |entry: &'a str| {
        let (name, heading) = entry.split_once('=').unwrap_or((entry, entry));
        let index =
            table.column(name.trim()).map_err(|message| Diagnostic::error(message).near(columns.pos_of(entry)))?;
        Ok((index, heading.trim()))
    };
    entries.map(|entry| entry.trim().trim_end_matches(',')).filter(|entry| !entry.is_empty()).map(choose).collect()
}

/// A CSV file as a table.
fn data_table(table: &Table, columns: Option<&Text>, config: &Config) -> Result<Fragment, Problem> {
    let column = |(index, heading): (usize, &str)| {
        Column::of(heading, table.rows.iter().map(|row| row[index].clone()).collect(), config)
    };
    Ok(text_table(&choose_columns(table, columns)?.into_iter().map(column).collect::<Vec<_>>()))
}

/// A column of text, never Markdown.
pub(super) struct Column {
    pub heading: String,
    pub cells: Vec<String>,
    pub is_numeric: bool,
}

impl Column {
    /// A column of a CSV file's cells. Its numbers get the book's decimal sign, as a German reads `1.250` as 1250.
    pub fn of(heading: &str, mut cells: Vec<String>, config: &Config) -> Self {
        let is_numeric = cells.iter().all(|cell| cell.is_empty() || Table::number(cell).is_some());
        if !config.words.has_english_numbers() {
            for cell in cells.iter_mut().filter(|cell| Table::number(cell).is_some()) {
                *cell = config.words.number(cell);
            }
        }
        Self { heading: with_plain_maths(heading, config), cells, is_numeric }
    }
}

/// A table of columns of equal length.
pub(super) fn text_table(columns: &[Column]) -> Fragment {
    let class = |column: &Column| if column.is_numeric { " class=\"align-right\"" } else { "" };
    let mut out = Fragment::default();
    write!(out, "{TABLE_START}<thead><tr>");
    for column in columns {
        write!(out, "<th{}>", class(column));
        out.label(&column.heading);
        out.push("</th>");
    }
    out.push("</tr></thead>\n<tbody>\n");
    for row in 0..columns.first().map_or(0, |column| column.cells.len()) {
        out.push("<tr>");
        for column in columns {
            write!(out, "<td{}>", class(column));
            out.label(&column.cells[row]);
            out.push("</td>");
        }
        out.push("</tr>\n");
    }
    out.push(TABLE_END);
    out
}
