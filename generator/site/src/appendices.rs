//! Gives appendices their letters, and each chapter a prefix of its own for the numbers of its figures.

use std::collections::HashSet;

use crate::book::{Book, Chapter, Entry, Target};

/// The words for one appendix or for several, in lower case.
const WORDS: [&str; 17] = [
    "appendix",
    "appendices",
    "appendixes",
    "anhang",
    "anhänge",
    "annexe",
    "annexes",
    "annex",
    "appendice",
    "apéndice",
    "apéndices",
    "anexo",
    "anexos",
    "附录",
    "附錄",
    "付録",
    "付属書",
];

/// If a title starts with the word for an appendix, the rest of it.
fn after_word(title: &str) -> Option<&str> {
    WORDS.iter().find_map(|word| {
        let (start, rest) = title.split_at_checked(word.len())?;
        let ends_word = !word.starts_with('a') || !rest.starts_with(char::is_alphabetic);
        (start.to_lowercase() == *word && ends_word).then_some(rest.trim_start())
    })
}

/// Whether a part holds appendices: its title starts or ends with the word, as "V. Appendices" does.
fn is_appendix_part(title: &str) -> bool {
    after_word(title).is_some() || title.rsplit(' ').next().and_then(after_word) == Some("")
}

/// The letter in a title such as "Appendix B: Proofs".
fn own_letter(title: &str) -> Option<String> {
    let rest = after_word(title)?;
    let letter = rest.get(..1).filter(|it| it.starts_with(|c: char| c.is_ascii_uppercase()))?;
    (!rest[1..].starts_with(|c: char| c.is_ascii_alphanumeric())).then(|| letter.to_owned())
}

/// Hands out A to Z, then AA, AB and so on, each once.
struct Letters {
    /// Those that titles name, and that have not been handed out yet.
    claimed: HashSet<String>,
    used: HashSet<String>,
    next: usize,
}

impl Letters {
    /// The letters that no chapter has as its number yet.
    fn new(chapters: &[Chapter]) -> Self {
        let used: HashSet<String> = chapters.iter().filter_map(|chapter| chapter.number.clone()).collect();
        let claimed = chapters.iter().filter_map(|chapter| own_letter(&chapter.title));
        Self { claimed: claimed.filter(|letter| !used.contains(letter)).collect(), used, next: 0 }
    }

    fn take(&mut self, title: &str) -> String {
        let mut letter = own_letter(title).and_then(|own| self.claimed.take(&own));
        while letter.is_none() {
            self.next += 1;
            letter = Some(spell(self.next)).filter(|it| !self.claimed.contains(it) && !self.used.contains(it));
        }
        self.used.extend(letter.clone());
        letter.unwrap_or_default()
    }
}

fn spell(number: usize) -> String {
    let before = if number > 26 { spell((number - 1) / 26) } else { String::new() };
    format!("{before}{}", char::from(b'A' + ((number - 1) % 26) as u8))
}

fn roman(mut number: usize) -> String {
    let mut numeral = String::new();
    for (value, letters) in
        [(100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")]
    {
        numeral += &letters.repeat(number / value);
        number %= value;
    }
    numeral
}

/// Numbers the outline again with letters for its appendices, and sets each chapter's `series`.
pub(crate) fn assign(book: &mut Book) {
    let mut letters = Letters::new(&book.chapters);
    let (mut in_appendices, mut chapters, mut top) = (false, 0, String::new());
    // Once a part has a list, a link after that list is the book's back matter, and no appendix.
    let mut has_list = false;
    let mut seen = HashSet::new();
    for entry in &mut book.outline {
        let link = match entry {
            Entry::Link(link) => link,
            other => {
                in_appendices = matches!(other, Entry::Part(title) if is_appendix_part(title));
                has_list = false;
                continue;
            }
        };
        let page = if let Target::Chapter(index, _) = link.target { seen.insert(index).then_some(index) } else { None };
        has_list |= link.number.is_some();
        if link.number.is_none() && (!in_appendices || has_list || page.is_none()) {
            continue;
        }
        if link.depth == 0 {
            chapters += usize::from(!in_appendices);
            top = if in_appendices { letters.take(&link.title) } else { chapters.to_string() };
        }
        let sections = link.number.as_deref().and_then(|number| number.find('.').map(|dot| &number[dot..]));
        link.number = Some(format!("{top}{}", sections.unwrap_or_default()));
        if let Some(index) = page {
            book.chapters[index].number.clone_from(&link.number);
        }
    }
    give_series(&mut book.chapters);
}

/// Sets each chapter's `series`: its number, or else a Roman numeral before the numbered ones and a letter after them.
pub fn give_series(chapters: &mut [Chapter]) {
    let mut letters = Letters::new(chapters);
    let is_body = |chapter: &Chapter| chapter.number.is_some() || after_word(&chapter.title).is_some();
    let front = chapters.iter().position(is_body).unwrap_or(chapters.len());
    for (index, chapter) in chapters.iter_mut().enumerate() {
        chapter.series = match &chapter.number {
            Some(number) => Some(number.clone()),
            None if index >= front => Some(letters.take(&chapter.title)),
            None => (index > 0).then(|| roman(index + 1)),
        };
    }
}
