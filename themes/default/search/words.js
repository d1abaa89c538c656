// The words of a query, and where a text has them. generator/site/src/search/terms.rs cuts the book's text in the same way.

/**
 * @typedef {{text: string, whole: string, parts: string[]}} Word A word of the query: as typed, folded, and in pieces.
 * @typedef {{start: number, end: number, word: number}} Hit A stretch of a text, and the number of the word that it matches.
 */

const UNSPACED = "[\\u0e00-\\u0eff\\u1780-\\u17ff\\u3040-\\u9fff\\uac00-\\ud7af\\uf900-\\ufaff\\u{20000}-\\u{3ffff}]";
const LETTER = "[\\p{Alphabetic}\\p{N}]";
const WORDS = new RegExp(`((?:(?=${UNSPACED})${LETTER})+)|(?:(?!${UNSPACED})${LETTER}|[\\u0300-\\u036f]|_)+`, "gu");
const PIECES = /_+|(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z\d])(?=[A-Z][a-z])(?![A-Z]s(?:$|_))|(?<=[A-Za-z]{3}[a-z])(?=\d)/;
/** @type {Record<string, string>} */
const PLAIN = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };
const MOST_WORDS = 12;
/** Hits within this many characters fit in one snippet. */
const NEAR = 120;
/** The hyphen and the next part of a word such as "speed-up". */
const HYPHENATED = /^(?:[-\u2010\u2011]\p{Alphabetic}[\p{Alphabetic}\p{N}]*)+/u;
/** Where British and American spelling differ: what comes before, the two forms, and what comes after. */
const SPELLINGS = [
  ["[a-z]{2}[iy]", "s", "z", "e|a[bt]|ing"],
  ["[a-z]{2}[bcdghilmnptv]", "our", "or", "$|s$|ed|ing|ab|it|ful|less|hood|al"],
  ["[a-z]{2}[bt]", "re", "er", "s?$"],
  ["[a-z]{2}[bt]", "red", "ered", "$"],
  ["[a-z]{2}[ae]", "ll", "l", "ed|ing|er"],
  ["[a-z]{3}en", "c", "s", "es?$"],
  ["[a-z]{2}log", "ue", "", "s?$"],
  ["^program", "me", "", "s?$"],
  ["^gr", "e", "a", "y"],
  ["^art", "e", "i", "fact"],
];

/** @param {string} word */
function fold(word) {
  const bare = word.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]|_/g, "");
  return bare.replace(/[ßæœøłđıς]/g, (letter) => PLAIN[letter]);
}

/** @param {string} query @returns {Word[]} */
export function parseQuery(query) {
  const words = [...query.normalize("NFC").matchAll(WORDS)].flatMap(([run, unspaced]) => {
    if (!unspaced) return [{ text: run, whole: fold(run), parts: run.split(PIECES).map(fold).filter(Boolean) }];
    const letters = [...run];
    const pairs = letters.slice(1).map((letter, at) => letters[at] + letter);
    return (pairs.length ? pairs : letters).map((whole) => ({ text: whole, whole, parts: [] }));
  });
  return words.filter((word) => word.whole).slice(0, MOST_WORDS);
}

/** An English word without its ending, so that "banks" finds "bank". @param {string} word */
export const stemOf = (word) => word.replace(/(?<=[a-z]{3})(ies|ing|ed|(?<=ch|sh|x|ss)es|(?<!s)s)$/, "");

/** A folded word, and then how it may be spelt across the Atlantic. @param {string} word */
export function spellingsOf(word) {
  const others = SPELLINGS.flatMap(([before, british, american, after]) => {
    const swap = (/** @type {string} */ from, /** @type {string} */ to) => word.replace(new RegExp(`(?<=${before})${from}(?=${after})`), to);
    return [swap(british, american), swap(american, british)];
  });
  return [...new Set([word, ...others])];
}

/** Where `text` has the query's words. @param {string} text @param {Word[]} words @returns {Hit[]} */
export function findHits(text, words) {
  const needles = words.map(({ whole, parts }) => [whole, ...parts].map((term) => spellingsOf(term).map(stemOf)));
  /** The number of the first word that these terms match, or -1. @param {string[]} terms */
  function wordOf(terms) {
    const isFound = (/** @type {string} */ needle) => terms.some((term) => (needle.length > 1 ? term.startsWith(needle) : term === needle));
    const has = (/** @type {string[]} */ spellings) => spellings.some(isFound);
    return needles.findIndex(([whole, ...parts]) => has(whole) || (parts.length > 1 && parts.every(has)));
  }

  return [...text.matchAll(WORDS)].flatMap(({ 0: run, 1: unspaced, index: at }) => {
    if (unspaced) {
      const places = [...Array(run.length).keys()];
      return places.flatMap((place) => {
        const word = words.findIndex(({ whole }) => run.startsWith(whole, place));
        return word < 0 ? [] : [{ start: at + place, end: at + place + words[word].whole.length, word }];
      });
    }
    const end = at + run.length;
    const word = wordOf([run, ...run.split(PIECES)].map(fold));
    if (word >= 0) return [{ start: at, end, word }];
    const rest = HYPHENATED.exec(text.slice(end, end + 80))?.[0] ?? "";
    const joined = rest ? wordOf([fold(run + rest).replace(/[-\u2010\u2011]/g, "")]) : -1;
    return joined < 0 ? [] : [{ start: at, end: end + rest.length, word: joined }];
  });
}

/** The first hit that has most of the query close behind it. @param {Hit[]} hits @returns {Hit | undefined} */
export function bestHit(hits) {
  const variety = hits.slice(0, 200).map(({ start }, at) => {
    const near = hits.slice(at, at + 40).filter((hit) => hit.end < start + NEAR);
    return new Set(near.map((hit) => hit.word)).size;
  });
  return hits[variety.indexOf(Math.max(...variety))];
}
