//! Sets the LaTeX of a BibTeX field as HTML.

use unicode_normalization::UnicodeNormalization;

use super::symbols;
use crate::config::Config;
use crate::diagnostic::Diagnostic;
use crate::html::{escape, push_escaped, tidy_url};
use crate::limits::NESTING;
use crate::maths::{self, Macros};
use crate::page::Needs;
use crate::text::{Text, is_escaped};

/// What TeX makes of runs of plain characters, longest first.
const LIGATURES: [(&str, &str); 9] = [
    ("---", "—"),
    ("--", "–"),
    ("``", "“"),
    ("''", "”"),
    ("!`", "¡"),
    ("?`", "¿"),
    ("`", "‘"),
    ("'", "’"),
    ("~", "\u{a0}"),
];

/// Sets fields, and gathers what their pages need and what is wrong with them.
pub(super) struct Typesetter<'a> {
    pub needs: Needs,
    pub warnings: Vec<Diagnostic>,
    depth: usize,
    /// The marks around `\enquote`, as HTML.
    quotes: [String; 2],
    macros: &'a Macros,
}

impl<'a> Typesetter<'a> {
    pub fn new(config: &'a Config) -> Self {
        let quotes = ["quotes.open", "quotes.close"].map(|key| config.words.html(key));
        Self { needs: Needs::default(), warnings: Vec::new(), depth: 0, quotes, macros: &config.maths.macros }
    }

    pub fn html(&mut self, latex: &str) -> String {
        let latex = latex.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        self.set(&without_scholars_braces(&latex)).trim().nfc().collect()
    }

    fn set(&mut self, mut rest: &str) -> String {
        if self.depth > NESTING {
            return escape(rest);
        }
        self.depth += 1;
        let mut html = String::new();
        while let Some(first) = rest.chars().next() {
            if let Some(name) = command(&mut rest) {
                html += &self.command(name, &mut rest);
            } else if first == '{' {
                html += &self.set(argument(&mut rest));
            } else if let Some(tex) = formula(&mut rest) {
                html += &self.maths(tex);
            } else if let Some(address) = bare_address(&mut rest) {
                html += &link(address, None);
            } else if let Some((written, set)) = LIGATURES.iter().find(|(written, _)| rest.starts_with(written)) {
                html += set;
                rest = &rest[written.len()..];
            } else {
                push_escaped(&mut html, if first == '}' { "" } else { &rest[..first.len_utf8()] });
                rest = &rest[first.len_utf8()..];
            }
        }
        self.depth -= 1;
        html
    }

    /// Sets the command `name`, and takes its arguments from `rest`.
    fn command(&mut self, name: &str, rest: &mut &str) -> String {
        if let Some(text) = symbols::symbol(name) {
            return escape(text);
        }
        if let Some(accent) = symbols::accent(name) {
            let base: String = self.set(argument(rest)).replace('ı', "i").replace('ȷ', "j").nfc().collect();
            return match base.chars().next().filter(|letter| letter.is_alphabetic()) {
                Some(letter) => format!("{letter}{accent}{}", &base[letter.len_utf8()..]),
                None if name.len() == 1 && base.is_empty() => escape(name),
                None => base,
            };
        }
        let styled = symbols::style(name).map(|element| (element, argument(rest)));
        if let Some((element, inner)) = styled.or_else(|| Some((symbols::switch(name)?, std::mem::take(rest)))) {
            let inner = self.set(inner);
            return if element.is_empty() { inner } else { format!("<{element}>{inner}</{element}>") };
        }
        match name {
            "url" => link(argument(rest), None),
            "path" | "nolinkurl" => escape(&address(argument(rest))),
            "doi" => link(&doi_address(argument(rest)), None),
            "href" => link(argument(rest), Some(self.set(argument(rest)))),
            "enquote" | "mkbibquote" => {
                let quoted = self.set(argument(rest));
                format!("{}{quoted}{}", self.quotes[0], self.quotes[1])
            }
            "ensuremath" => self.maths(argument(rest)),
            "(" => {
                let tex;
                (tex, *rest) = rest.split_once("\\)").unwrap_or((rest, ""));
                self.maths(tex)
            }
            "noopsort" | "hspace" | "vspace" | "vphantom" => {
                argument(rest);
                String::new()
            }
            "unicode" => {
                let code = argument(rest);
                let number = code.strip_prefix('x').map_or(code.parse(), |digits| u32::from_str_radix(digits, 16));
                let letter = number.ok().and_then(char::from_u32).filter(|letter| !letter.is_control());
                escape(&letter.map_or(code.to_owned(), String::from))
            }
            _ => self.unknown(name, rest),
        }
    }

    /// Sets the book's macros, and the `\alpha` and `\textalpha` that reference managers write outside maths.
    /// Any other command is reported.
    fn unknown(&mut self, name: &str, rest: &str) -> String {
        if let Some(words) = self.macros.words(name) {
            return self.set(&words);
        }
        let tex = format!("\\{}", name.strip_prefix("text").unwrap_or(name));
        if let Some(html) = self.mathml(&tex) {
            return html;
        }
        let unknown = Diagnostic::warning(format!("the LaTeX command `\\{name}` is not known in a bibliography"));
        self.warnings.push(unknown.hint("write the text that it stands for"));
        if rest.starts_with('{') && !rest.starts_with("{}") { String::new() } else { escape(name) }
    }

    fn maths(&mut self, tex: &str) -> String {
        self.mathml(tex).unwrap_or_else(|| {
            let unreadable = Diagnostic::warning(format!("the formula `{tex}` cannot be read, and is shown as text"));
            self.warnings.push(unreadable.hint("correct it, or write `\\$` for a dollar sign"));
            escape(&format!("${tex}$"))
        })
    }

    fn mathml(&mut self, tex: &str) -> Option<String> {
        let mathml = maths::render(&Text::new(tex, 0), self.macros).ok()?;
        self.needs.maths = true;
        Some(maths::lift_styles(&mathml, &mut self.needs.maths_styles))
    }
}

/// Google Scholar turns the braces that keep a word's capitals into `$\{$TVM$\}$`.
fn without_scholars_braces(latex: &str) -> String {
    let mut pieces = latex.split(r"$\{$");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once(r"$\}$") {
            Some((word, rest)) if word.contains(char::is_uppercase) && !word.contains(',') => {
                plain.extend([word, rest])
            }
            _ => plain.extend([r"\{", &piece.replace(r"$\}$", r"\}")]),
        }
    }
    plain
}

/// Takes the command that `rest` starts with, if any, and gives its name.
fn command<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let after = rest.strip_prefix('\\')?;
    let letters = after.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(after.len());
    let (name, after) = after.split_at(if letters > 0 { letters } else { after.chars().next()?.len_utf8() });
    *rest = if letters > 0 { after.trim_start() } else { after };
    Some(name)
}

/// Takes a group, without its braces, or else one command or character.
fn argument<'a>(rest: &mut &'a str) -> &'a str {
    let text = rest.trim_start();
    *rest = text;
    let Some(inner) = text.strip_prefix('{') else {
        if command(rest).is_none() {
            *rest = &text[text.chars().next().map_or(0, char::len_utf8)..];
        }
        return &text[..text.len() - rest.len()];
    };
    let mut depth = 1;
    let closes = |&(at, brace): &(usize, &str)| {
        depth += if is_escaped(inner, at) { 0 } else { i32::from(brace == "{") * 2 - 1 };
        depth == 0
    };
    let end = inner.match_indices(['{', '}']).find(closes).map_or(inner.len(), |(at, _)| at);
    *rest = inner.get(end + 1..).unwrap_or_default();
    &inner[..end]
}

/// Takes the formula that `rest` starts with. In "$5 and $10" there is none.
fn formula<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let mark = if rest.starts_with("$$") { "$$" } else { "$" };
    let inner = rest.strip_prefix(mark)?;
    let (end, _) = inner.match_indices(mark).find(|&(at, _)| !is_escaped(inner, at))?;
    let (tex, after) = (&inner[..end], &inner[end + mark.len()..]);
    let is_price = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    if is_price(tex) && is_price(after) && !tex.contains('\\') {
        return None;
    }
    *rest = after;
    Some(tex)
}

/// Takes a web address that is written without `\url`, in which `~` and `--` are themselves.
fn bare_address<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let word = web_part(rest).and(rest.split(' ').next())?;
    let mut address = word.trim_end_matches(['.', ',', ';']);
    if !address.contains('(') {
        address = address.trim_end_matches(')');
    }
    *rest = &rest[address.len()..];
    Some(address)
}

fn web_part(url: &str) -> Option<&str> {
    url.strip_prefix("https://").or(url.strip_prefix("http://"))
}

/// An address without the escapes that reference managers put in it.
pub(super) fn address(latex: &str) -> String {
    let latex = latex.replace(r"$\sim$", "~").replace(r"$\backslash$", "");
    let (mut rest, mut address) = (latex.trim(), String::new());
    while let Some(first) = rest.chars().next() {
        match command(&mut rest) {
            Some("url" | "doi" | "\\") => {}
            Some(name) => address += symbols::symbol(name).unwrap_or(name),
            None => {
                address.extend(Some(first).filter(|c| !"{}\n".contains(*c)));
                rest = &rest[first.len_utf8()..];
            }
        }
    }
    address
}

/// The address of a DOI, which may be written bare, after `doi:`, or as an address already.
pub(super) fn doi_address(latex: &str) -> String {
    let written = address(latex);
    let Some(doi) = written.find("10.").map(|start| &written[start..]) else { return written };
    format!("https://doi.org/{}", doi.replace('#', "%23").replace('?', "%3F"))
}

/// A link to an address that is written in LaTeX. Only an address on the web becomes one.
pub(super) fn link(latex: &str, words: Option<String>) -> String {
    let url = address(latex);
    match web_part(&url) {
        Some(short) => {
            let words = words.unwrap_or_else(|| escape(short.trim_end_matches('/')));
            format!("<a href=\"{}\">{words}</a>", escape(&tidy_url(&url)))
        }
        None => words.unwrap_or_else(|| escape(&url)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_reference_managers_write_is_typeset() {
        for (latex, html) in [
            (
                r#"Garc{\'\i}a, {\'{\i}}, M\"uller, \v{S}, \c c, Erd\H{o}s, {\L}, \ss e"#,
                "García, í, Müller, Š, ç, Erdős, Ł, ße",
            ),
            (r"Nguy{\~{\^e}}n, \~{}", "Nguyễn, ~"),
            (r"\textit{In situ} \emph{a {B}}, {\em fast} on", "<i>In situ</i> <em>a B</em>, <em>fast</em> on"),
            ("``A''---it's 1--2,\n   J.~R.", "“A”—it’s 1–2, J.\u{a0}R."),
            (r"$\{$TVM$\}$ on $\{$0, 1$\}$", "TVM on {0, 1}"),
            (r"{\textless}b{\textgreater} {\&} 5\% \{a\}{\unicode{8211}}", "&lt;b&gt; &amp; 5% {a}–"),
            ("From $5 to $10", "From $5 to $10"),
            (r"\url{http://x.org/~a--b\_c}", r#"<a href="http://x.org/~a--b_c">x.org/~a--b_c</a>"#),
            (r"(see http://x.org/{~}a).", r#"(see <a href="http://x.org/~a">x.org/~a</a>)."#),
            (r"\href{javascript:x}{<here>}", "&lt;here&gt;"),
        ] {
            let config = Config::default();
            let mut typesetter = Typesetter::new(&config);
            assert_eq!(typesetter.html(latex), html);
            assert!(typesetter.warnings.is_empty() && !typesetter.needs.maths, "{latex}");
        }
    }

    #[test]
    fn maths_is_set_in_each_of_its_spellings() {
        for latex in [r"$\alpha$", r"{\(\alpha\)}", r"\ensuremath{\alpha}", r"{\textalpha}", r"$$\alpha $$"] {
            let config = Config::default();
            let mut typesetter = Typesetter::new(&config);
            let html = typesetter.html(latex);
            assert!(html.starts_with("<math") && html.contains('α') && typesetter.needs.maths, "{html}");
        }
    }

    #[test]
    fn what_cannot_be_set_is_reported_and_keeps_its_words() {
        let config = Config::default();
        let mut typesetter = Typesetter::new(&config);
        assert_eq!(typesetter.html(r"\proglang{R} in {\apj}, $\nosuch$"), r"R in apj, $\nosuch$");
        assert_eq!(typesetter.warnings.len(), 3);
    }
}
