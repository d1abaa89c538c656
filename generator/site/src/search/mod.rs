//! The search index: scripts that the theme's `search/ranking.js` loads as a query needs them, so that it works from disk.
//!
//! | File in `search/` | Holds |
//! | --- | --- |
//! | `index.js` | The first term of each shard, and the number of sections in each text |
//! | `terms-N.js` | A shard: a range of the sorted terms, each with the sections that have it and its weight there |
//! | `words-N.js` | The same terms, each with only the length of those postings, for mending a misspelt word |
//! | `text-N.js` | Some consecutive sections of one page, for titles and snippets |

mod terms;

use std::hash::Hasher;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHasher};
use serde::Serialize;
use serde_json::json;

use crate::draft::Section;
use crate::html::encode;
use crate::page::Page;
use crate::parallel;

/// About how many bytes a shard and a text hold. A first search loads one shard a word and one text a result.
const SHARD_BYTES: usize = 16_000;
const TEXT_BYTES: usize = 9_000;
/// Numbers are written in these digits, five bits each, lowest first. The upper half says that more follow.
const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// One term in one section of a page.
struct Posting {
    term: u32,
    section: u16,
    weight: u8,
}

/// What one page adds to the index.
pub(crate) struct Extract {
    /// Postings count into these.
    terms: Terms,
    postings: Vec<Posting>,
    /// Each text as JSON, with the number of its sections.
    texts: Vec<(String, usize)>,
}

/// A page's distinct terms, end to end.
#[derive(Default)]
struct Terms {
    text: String,
    ends: Vec<u32>,
}

impl Terms {
    fn push(&mut self, term: &str) {
        self.text.push_str(term);
        self.ends.push(self.text.len() as u32);
    }

    fn iter(&self) -> impl Iterator<Item = &str> {
        let mut start = 0;
        self.ends.iter().map(move |&end| &self.text[std::mem::replace(&mut start, end) as usize..end as usize])
    }
}

/// How often a term stands in the present section.
#[derive(Clone, Default)]
struct Count {
    in_heading: bool,
    in_text: u32,
}

/// Counts the terms of a page, one section at a time.
#[derive(Default)]
struct Counter {
    ids: FxHashMap<Box<str>, u32>,
    terms: Terms,
    counts: Vec<Count>,
    seen: Vec<u32>,
}

impl Counter {
    /// Counts the terms of `text`, and says how many there were.
    fn read(&mut self, text: &str, is_heading: bool) -> u32 {
        let mut length = 0;
        terms::for_each(text, |term| {
            let id = self.ids.get(term).copied().unwrap_or_else(|| {
                let id = self.counts.len() as u32;
                self.ids.insert(term.into(), id);
                self.terms.push(term);
                self.counts.push(Count::default());
                id
            });
            let count = &mut self.counts[id as usize];
            if !count.in_heading && count.in_text == 0 {
                self.seen.push(id);
            }
            count.in_heading |= is_heading;
            count.in_text += u32::from(!is_heading);
            length += 1;
        });
        length
    }

    /// Weighs each term of a section: up to 12 for the text, by BM25 with a usual section of 200 terms, and more
    /// for a heading, the more so if that is short or is the page's title.
    fn weigh(&mut self, index: u16, heading: &str, text: &str, postings: &mut Vec<Posting>) {
        let heading_weight = if index == 0 { 12 } else { 7 } + 7 / self.read(heading, true).max(1);
        let saturation = 0.6 + 0.6 * self.read(text, false) as f32 / 200.0;
        postings.extend(self.seen.drain(..).map(|term| {
            let count = std::mem::take(&mut self.counts[term as usize]);
            let text_weight = (12.0 * count.in_text as f32 / (count.in_text as f32 + saturation)).ceil() as u32;
            let weight = text_weight + if count.in_heading { heading_weight } else { 0 };
            Posting { term, section: index, weight: weight as u8 }
        }));
    }
}

impl Extract {
    /// Reads the `sections` of a page.
    pub fn of(page: &Page, sections: Vec<Section>) -> Extract {
        Extract::read(&encode(&page.path), &page.title, sections)
    }

    fn read(href: &str, title: &str, mut sections: Vec<Section>) -> Extract {
        sections.truncate(u16::MAX.into());
        let mut counter = Counter::default();
        let mut postings = Vec::new();
        for (index, section) in (0..).zip(&sections) {
            let heading = match index {
                0 if section.heading.trim() != title => &format!("{title} {}", section.heading),
                _ => &section.heading,
            };
            counter.weigh(index, heading, &section.text, &mut postings);
        }
        postings.shrink_to_fit();
        Extract { terms: counter.terms, postings, texts: texts(href, title, &sections) }
    }
}

fn texts(href: &str, title: &str, mut sections: &[Section]) -> Vec<(String, usize)> {
    let mut texts = Vec::new();
    while !sections.is_empty() {
        let (mut count, mut bytes) = (0, 0);
        while count < sections.len() && bytes < TEXT_BYTES {
            bytes += sections[count].text.len();
            count += 1;
        }
        let (taken, rest) = sections.split_at(count);
        let rows: Vec<_> = taken.iter().map(|s| [&s.id, s.heading.trim_end(), s.text.trim_end()]).collect();
        texts.push((to_json(&(href, title, rows)), count));
        sections = rest;
    }
    texts
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("strings and numbers can be written as JSON")
}

/// The sections that have a term: for each, its distance from the one before, then the term's weight.
#[derive(Default)]
struct Postings {
    encoded: String,
    last_section: u32,
}

impl Postings {
    fn push(&mut self, section: u32, weight: u8) {
        for mut number in [section - self.last_section, weight.into()] {
            while number >= 32 {
                self.encoded.push(DIGITS[32 + number as usize % 32].into());
                number /= 32;
            }
            self.encoded.push(DIGITS[number as usize].into());
        }
        self.last_section = section;
    }
}

/// Every term of the book with its postings, in the order in which JavaScript compares strings.
fn merge(pages: &[Arc<Extract>]) -> Vec<(&str, Postings)> {
    let mut places = FxHashMap::default();
    let mut merged: Vec<(&str, Postings)> = Vec::new();
    let mut first_section = 0;
    for page in pages {
        let mut place_of = |term| {
            *places.entry(term).or_insert_with(|| {
                merged.push((term, Postings::default()));
                merged.len() - 1
            })
        };
        let page_places: Vec<usize> = page.terms.iter().map(&mut place_of).collect();
        for posting in &page.postings {
            let postings = &mut merged[page_places[posting.term as usize]].1;
            postings.push(first_section + u32::from(posting.section), posting.weight);
        }
        first_section += page.texts.iter().map(|(_, sections)| *sections as u32).sum::<u32>();
    }
    let mut order: Vec<(u64, usize)> = merged.iter().map(|(term, _)| opening(term)).zip(0..).collect();
    order.sort_unstable_by(|a, b| {
        a.0.cmp(&b.0).then_with(|| merged[a.1].0.encode_utf16().cmp(merged[b.1].0.encode_utf16()))
    });
    order.iter().map(|&(_, place)| std::mem::take(&mut merged[place])).collect()
}

/// A term's first bytes as a number, which puts most terms in order. All that is not ASCII counts as one last letter.
fn opening(term: &str) -> u64 {
    let mut bytes = [0; 8];
    for (slot, byte) in bytes.iter_mut().zip(term.bytes()) {
        *slot = byte.min(0x80);
        if !byte.is_ascii() {
            break;
        }
    }
    u64::from_be_bytes(bytes)
}

fn script(name: &str, json: &str) -> (String, Vec<u8>) {
    (format!("search/{name}.js"), ["warpbookSearch(\"", name, "\",", json, ");\n"].concat().into_bytes())
}

/// The index of a book whose pages, in reading order, gave `pages`: each file's path in the site and its content.
pub(crate) fn files(pages: &[Arc<Extract>]) -> Vec<(String, Vec<u8>)> {
    let mut shards = Vec::new();
    let mut merged = merge(pages).into_iter().peekable();
    while merged.peek().is_some() {
        let (mut shard, mut bytes) = (Vec::new(), 0);
        while let Some((term, postings)) = merged.next_if(|_| bytes < SHARD_BYTES) {
            bytes += term.len() + postings.encoded.len() + 8;
            shard.push((term, postings.encoded));
        }
        shards.push(shard);
    }
    let first_terms: Vec<&str> = shards.iter().map(|shard| shard[0].0).collect();
    let scripts = parallel::map(&shards, |number, shard| {
        let words: Vec<_> = shard.iter().map(|(term, postings)| (term, postings.len())).collect();
        [script(&format!("terms-{number}"), &to_json(shard)), script(&format!("words-{number}"), &to_json(&words))]
    });
    let mut files: Vec<_> = scripts.into_iter().flatten().collect();
    let texts = || pages.iter().flat_map(|page| &page.texts);
    files.extend(texts().enumerate().map(|(number, (json, _))| script(&format!("text-{number}"), json)));

    // The stamp goes into the other files' addresses, so that a browser never mixes two editions from its cache.
    let mut stamp = FxHasher::default();
    texts().for_each(|(json, _)| stamp.write(json.as_bytes()));
    first_terms.iter().for_each(|term| stamp.write(term.as_bytes()));
    let sections: Vec<usize> = texts().map(|(_, sections)| *sections).collect();
    let index = json!({ "stamp": format!("{:x}", stamp.finish()), "shards": first_terms, "texts": sections });
    files.push(script("index", &index.to_string()));
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each is an id, a heading and a text.
    fn sections(all: &[[&str; 3]]) -> Vec<Section> {
        all.iter().map(|it| it.map(str::to_owned)).map(|[id, heading, text]| Section { id, heading, text }).collect()
    }

    fn weight(page: &Extract, term: &str, section: u16) -> u8 {
        let id = page.terms.iter().position(|t| t == term).unwrap() as u32;
        page.postings.iter().find(|p| p.term == id && p.section == section).unwrap().weight
    }

    #[test]
    fn a_title_outweighs_a_heading_which_outweighs_the_text() {
        let all = [["", "Banks", ""], ["b", "Banks", ""], ["c", "Other", "banks banks once"]];
        let page = Extract::read("a.html", "Banks", sections(&all));
        let weights = [weight(&page, "banks", 0), weight(&page, "banks", 1), weight(&page, "banks", 2)];
        assert!(weights.is_sorted_by(|a, b| a > b), "{weights:?}");
        assert!(weights[2] > weight(&page, "once", 2));
    }

    #[test]
    fn sections_are_numbered_across_pages() {
        let one = Extract::read("a.html", "A", sections(&[["", "", "warp"], ["b", "B", ""]]));
        let two = Extract::read("c.html", "C", sections(&[["", "", "warp"]]));
        let pages = [one.into(), two.into()];
        let merged = merge(&pages);
        assert_eq!(merged.iter().map(|(term, _)| *term).collect::<Vec<_>>(), ["a", "b", "c", "warp"]);
        assert_eq!(merged[3].1.encoded, "AICI");
    }

    #[test]
    fn terms_are_in_the_order_of_javascript() {
        let sorted =
            ["a", "ab", "abcdefgh", "abcdefgha", "abcdefghb", "az", "aπz", "aρa", "b", "\u{20000}", "\u{fa0e}"];
        let mut page = Extract::read("a.html", "", Vec::new());
        sorted.iter().rev().for_each(|term| page.terms.push(term));
        assert_eq!(merge(&[page.into()]).iter().map(|(term, _)| *term).collect::<Vec<_>>(), sorted);
    }

    #[test]
    fn a_large_vocabulary_is_cut_into_small_shards() {
        let words: String = (0..9000).map(|n| format!("w{n} ")).collect();
        let files = files(&[Extract::read("a.html", "A", sections(&[["", "", &words]])).into()]);
        let shards: Vec<_> = files.iter().filter(|(path, _)| path.contains("terms-")).collect();
        assert!(shards.len() > 5 && shards.iter().all(|(_, bytes)| bytes.len() < SHARD_BYTES + 200));
    }
}
