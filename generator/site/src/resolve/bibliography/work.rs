//! Sets one entry as a reference.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::bibtex::{Database, Entry};
use super::latex::{self, Typesetter};
use super::people::People;
use crate::config::Config;
use crate::diagnostic::Problem;
use crate::html::{self, escape};
use crate::language::Words;
use crate::page::Needs;

/// A work that the book cites. Its parts are HTML.
pub(crate) struct Work {
    /// Who the text calls it by: "Müller and Li", or else its title.
    pub name: String,
    year: Option<String>,
    /// Stands for the year of a work that has none.
    no_date: String,
    /// Tells apart the works of one name and year: `a`, `b`…
    pub(super) letter: String,
    /// Where it stands in a list by author.
    pub order: (String, Option<String>, String),
    pub needs: Needs,
    people: Option<String>,
    title: Option<String>,
    /// Where it was published.
    details: Vec<String>,
    note: Option<String>,
    link: Option<String>,
}

/// An entry's fields, and those that it inherits.
struct Fields<'a> {
    database: &'a Database<'a>,
    /// The entry, and then those that its `crossref` and `xdata` lead to.
    lineage: &'a [&'a Entry<'a>],
    typesetter: Typesetter<'a>,
    problems: &'a mut Vec<Problem>,
}

impl Fields<'_> {
    /// The first of `names` that one of `entries` has, set by `set`.
    fn read<T>(&mut self, entries: &[&Entry], names: &[&str], set: fn(&str, &mut Typesetter) -> T) -> Option<T> {
        for field in entries.iter().flat_map(|entry| names.iter().filter_map(|name| entry.field(name))) {
            let latex = self.database.expand(field).map_err(|problem| self.problems.push(problem)).ok()?;
            if !latex.trim().is_empty() {
                let value = set(&latex, &mut self.typesetter);
                self.problems.extend(self.typesetter.warnings.drain(..).map(|warning| warning.near(field.at)));
                return Some(value);
            }
        }
        None
    }

    fn text_of(&mut self, entries: &[&Entry], names: &[&str]) -> Option<String> {
        self.read(entries, names, |latex, typesetter| typesetter.html(latex)).filter(|html| !html.is_empty())
    }

    fn text(&mut self, names: &[&str]) -> Option<String> {
        self.text_of(self.lineage, names)
    }

    fn people(&mut self, role: &str) -> People {
        self.read(self.lineage, &[role], People::parse).unwrap_or_default()
    }

    fn title(&mut self) -> Option<String> {
        let own = &self.lineage[..1];
        let title = self.text_of(own, &["title"])?;
        Some(self.text_of(own, &["subtitle"]).map_or(title.clone(), |subtitle| format!("{title}: {subtitle}")))
    }

    /// What holds the work, who published it and where, in the order of a reference. `editors` are the holder's.
    fn details(&mut self, editors: Option<String>, words: &Words) -> Vec<String> {
        let numbered = |key: &str, number: String| words.html_with(key, &[("number", &number)]);
        let kind = self.lineage[0].kind.as_str();
        let journal = self.text(&["journal", "journaltitle"]);
        let book = self.text(&["booktitle"]).or_else(|| self.text_of(&self.lineage[1..], &["title"]));
        let is_periodical = journal.is_some() || kind == "article";
        let holder = match (journal.or(book), editors) {
            (Some(holder), Some(editors)) => {
                Some(words.html_with("bibliography.within", &[("editors", &editors), ("title", &holder)]))
            }
            (holder, editors) => holder.or(editors),
        };
        let form = self.text(&["type"]).filter(|_| kind.ends_with("thesis") || kind.ends_with("report"));
        let form = match form.as_deref().unwrap_or(kind) {
            "phdthesis" | "phd" => Some(words.html("bibliography.phd_thesis")),
            "mastersthesis" | "mathesis" => Some(words.html("bibliography.masters_thesis")),
            "techreport" => Some(words.html("bibliography.report")),
            _ => form,
        };
        let volume = match (self.text(&["volume"]), self.text(&["number", "issue"])) {
            (Some(volume), Some(number)) => Some(format!("{volume}({number})")),
            (Some(volume), None) => Some(if is_periodical { volume } else { numbered("bibliography.volume", volume) }),
            (None, number) => number.map(|number| numbered("bibliography.issue", number)),
        };
        let pages = self.text_of(&self.lineage[..1], &["pages"]).map(|pages| {
            let pages =
                if pages.contains('<') { pages } else { pages.replace(['-', '—'], "–").replace(" – ", "–") };
            if pages.contains(['–', ',']) {
                numbered("bibliography.pages", pages)
            } else {
                numbered("bibliography.page", pages)
            }
        });
        let edition = self.text(&["edition"]).map(|edition| match edition.to_lowercase() {
            _ if edition.parse::<u32>().is_ok() => numbered("bibliography.edition", edition),
            own if own.contains(' ') || own.contains("edition") => edition,
            _ => words.html_with("bibliography.named_edition", &[("name", &edition)]),
        });
        let details = [
            holder,
            self.text(&["howpublished"]),
            form,
            self.text(&["series"]),
            volume,
            self.text(&["volumes"]).map(|count| numbered("bibliography.volumes", count)),
            self.text(&["chapter"]).map(|chapter| numbered("bibliography.chapter", chapter)),
            pages,
            edition,
            self.text(&["version"]).map(|version| numbered("bibliography.version", version)),
            self.text(&["publisher", "institution", "school", "organization"]),
            self.text(&["address", "location"]).filter(|_| !is_periodical),
        ];
        details.into_iter().flatten().collect()
    }

    fn link(&mut self) -> Option<String> {
        let own = &self.lineage[..1];
        let archive = self.text_of(own, &["archiveprefix", "eprinttype"]);
        let is_arxiv = archive.is_some_and(|archive| archive.eq_ignore_ascii_case("arxiv"));
        let arxiv = |number: &str, _: &mut Typesetter| {
            format!("https://arxiv.org/abs/{}", number.trim().trim_start_matches("arXiv:"))
        };
        // Mendeley writes all of a work's addresses in one field.
        let first = |urls: &str, _: &mut Typesetter| urls.split(" http").next().unwrap_or_default().to_owned();
        let url = self
            .read(own, &["doi"], |doi, _| latex::doi_address(doi))
            .or_else(|| self.read(own, &["url"], first))
            .or_else(|| self.read(own, &["eprint"], arxiv).filter(|_| is_arxiv))?;
        Some(latex::link(&url, None))
    }
}

impl Work {
    /// Sets the first entry of `lineage`, which inherits from the others.
    pub(super) fn new(database: &Database, lineage: &[&Entry], config: &Config, problems: &mut Vec<Problem>) -> Self {
        let words = &config.words;
        let mut fields = Fields { database, lineage, typesetter: Typesetter::new(config), problems };
        let (authors, editors) = (fields.people("author"), fields.people("editor"));
        let role = if editors.is_several() { "bibliography.editors" } else { "bibliography.editor" };
        let edited = editors.in_full(words).map(|names| words.html_with(role, &[("names", &names)]));
        let (people, edited) = match authors.in_full(words) {
            Some(authors) => (Some(authors), edited),
            None => (edited, None),
        };
        let title = fields.title().map(|title| format!("<cite>{title}</cite>"));
        let year = fields.text(&["year"]).or_else(|| {
            let date = fields.text(&["date"])?;
            date.split(['-', '–', '/']).next().map(str::to_owned)
        });
        let key = escape(lineage[0].key);
        let plain_title = title.as_deref().map(|title| format!("<cite>{}</cite>", escape(&html::plain(title))));
        let name = authors.in_short(words).or(editors.in_short(words)).or(plain_title).unwrap_or(key);
        let sortable = |html: &str| -> String {
            html::plain(html).nfd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).collect()
        };
        let sorted_by = authors.by_family(words).or(editors.by_family(words)).unwrap_or(name.clone());
        let order = (sortable(&sorted_by), year.clone(), sortable(title.as_deref().unwrap_or_default()));
        let (details, note, link) = (fields.details(edited, words), fields.text(&["note"]), fields.link());
        let link = link.filter(|link| !details.iter().chain(&note).any(|said| said.contains(link)));
        let needs = fields.typesetter.needs;
        Self {
            name,
            year,
            no_date: words.html("bibliography.no_date"),
            letter: String::new(),
            order,
            needs,
            people,
            title,
            details,
            note,
            link,
        }
    }

    pub fn year(&self) -> &str {
        self.year.as_deref().unwrap_or(&self.no_date)
    }

    /// The year as the text cites it, such as `2020b`.
    pub fn date(&self) -> String {
        let joint = if self.year.is_none() && !self.letter.is_empty() { "-" } else { "" };
        [self.year(), joint, &self.letter].concat()
    }

    /// "Authors. *Title*. Where, details, year. Link", or with `leads_with_year`, "Authors (year). *Title*. …".
    pub fn reference(&self, leads_with_year: bool) -> String {
        let mut heads: Vec<String> = self.people.iter().chain(&self.title).cloned().collect();
        if heads.is_empty() && (leads_with_year || (self.details.is_empty() && self.link.is_none())) {
            heads.push(self.name.clone());
        }
        if leads_with_year {
            heads[0] += &format!(" ({})", self.date());
        }
        let year = self.year.iter().filter(|_| !leads_with_year);
        let details = self.details.iter().chain(year).map(String::as_str).collect::<Vec<_>>().join(", ");
        let sentences = heads.into_iter().chain([details]).chain(self.note.clone()).filter(|part| !part.is_empty());
        let stop = |sentence: String| match html::plain(&sentence).ends_with(['.', '?', '!']) {
            true => sentence,
            false => sentence + ".",
        };
        sentences.map(stop).chain(self.link.clone()).collect::<Vec<_>>().join(" ")
    }
}
