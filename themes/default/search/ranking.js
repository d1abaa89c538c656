// Reads the index, and ranks the sections for a query. The index is a set of scripts, so that it loads from disk too;
// generator/site/src/search/ describes them.

import { meantWord } from "./slips.js";
import { parseQuery, stemOf, spellingsOf } from "./words.js";
/** @import { Entry } from "./slips.js" */
/** @import { Word } from "./words.js" */

/**
 * @typedef {{stamp: string, shards: string[], texts: number[]}} Index
 * @typedef {Map<number, number>} Scores By section.
 */

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const MOST_SHARDS_A_WORD = 3;
/** A misspelt word is sought in this many shards around its own, which in most books is all of them. */
const MOST_SHARDS_A_SLIP = 16;

/** @type {Map<string, Promise<any>>} */
const requests = new Map();
const arrived = new Map();
Object.assign(window, { warpbookSearch: arrived.set.bind(arrived) });

/** One file of the index. @param {string} name @param {string} stamp */
export function indexFile(name, stamp) {
  if (!requests.has(name)) {
    const loaded = warpbook.load(`search/${name}.js?${stamp}`).then(() => arrived.get(name));
    loaded.catch(() => requests.delete(name));
    requests.set(name, loaded);
  }
  return /** @type {Promise<any>} */ (requests.get(name));
}

/** @returns {Promise<Index>} */
export const loadIndex = () => indexFile("index", Date.now().toString(36));

/** @param {string} encoded @returns {[section: number, weight: number][]} */
function decodePostings(encoded) {
  const numbers = [];
  let [number, scale] = [0, 1];
  for (const letter of encoded) {
    const digit = DIGITS.indexOf(letter);
    [number, scale] = [number + (digit % 32) * scale, scale * 32];
    if (digit >= 32) continue;
    numbers.push(number);
    [number, scale] = [0, 1];
  }
  /** @type {[number, number][]} */
  const postings = [];
  for (let at = 0, section = 0; at < numbers.length; at += 2) postings.push([(section += numbers[at]), numbers[at + 1]]);
  return postings;
}

/** The shard in which a term belongs. @param {Index} index @param {string} term */
const shardOf = (index, term) => Math.max(0, index.shards.findLastIndex((first) => first <= term));

/** The terms of some shards, with their postings, or without them, which is far less to load.
 * @template {"terms" | "words"} Kind
 * @param {Index} index @param {Kind} kind @param {(shard: number) => boolean} isWanted
 * @returns {Promise<(Kind extends "words" ? Entry : [term: string, postings: string])[]>} */
async function entriesOf(index, kind, isWanted) {
  const wanted = [...index.shards.keys()].filter(isWanted);
  return (await Promise.all(wanted.map((shard) => indexFile(`${kind}-${shard}`, index.stamp)))).flat();
}

/** The terms that are `word` or start like it, each with its postings and how alike it is.
 * @param {Index} index @param {string} word */
async function termsLike(index, word) {
  const start = stemOf(word);
  const exactOnly = /^[a-z\d]$/.test(word);
  const [first, own] = [shardOf(index, start), shardOf(index, word)];
  const last = exactOnly ? own : Math.min(shardOf(index, `${start}\uffff`), first + MOST_SHARDS_A_WORD - 1);
  const entries = await entriesOf(index, "terms", (shard) => shard === own || (shard >= first && shard <= last));
  return entries.flatMap(([term, postings]) => {
    const related = stemOf(term) === start || term === `${start}e` || term === `${start}y`;
    const likeness = term === word ? 1 : related ? 0.75 : term.startsWith(word) && !exactOnly ? 0.55 : 0;
    return likeness ? [{ postings, likeness }] : [];
  });
}

/** Scores the sections that have `word` in any spelling, or a word that starts like it.
 * @param {Index} index @param {string} word @returns {Promise<Scores>} */
async function lookUp(index, word) {
  const terms = await Promise.all(spellingsOf(word).map((spelling) => termsLike(index, spelling)));
  /** @type {Scores} */
  const scores = new Map();
  for (const { postings, likeness } of terms.flat()) {
    for (const [section, weight] of decodePostings(postings)) scores.set(section, Math.max(scores.get(section) ?? 0, likeness * weight));
  }
  const rarity = Math.log(1 + index.texts.reduce((sum, count) => sum + count, 0) / scores.size);
  return new Map([...scores].map(([section, score]) => [section, score * rarity]));
}

/** The sections that are in each of `all`, with their scores added. @param {Scores[]} all @returns {Scores} */
function intersect(all) {
  const common = [...all[0].keys()].filter((section) => all.every((scores) => scores.has(section)));
  return new Map(common.map((section) => [section, all.reduce((sum, scores) => sum + (scores.get(section) ?? 0), 0)]));
}

/** An identifier matches whole, or less well by all of its pieces. @param {Index} index @param {Word} word */
async function matchWord(index, { whole, parts }) {
  const [scores, ...pieces] = await Promise.all([whole, ...(parts.length > 1 ? parts : [])].map((term) => lookUp(index, term)));
  for (const [section, score] of pieces.length ? intersect(pieces) : []) {
    scores.set(section, (scores.get(section) ?? 0) * 2 + score / (2 * pieces.length));
  }
  return scores;
}

/** The scores of each word. Two neighbours also match as one word, so that "speed up" and "speed-up" find "speedup".
 * @param {Index} index @param {Word[]} words */
async function matchWords(index, words) {
  const joined = words.slice(1).map(({ whole }, at) => lookUp(index, words[at].whole + whole));
  const [singles, pairs] = await Promise.all([Promise.all(words.map((word) => matchWord(index, word))), Promise.all(joined)]);
  pairs.forEach((pair, at) => {
    for (const scores of [singles[at], singles[at + 1]]) {
      for (const [section, score] of pair) scores.set(section, Math.max(scores.get(section) ?? 0, score));
    }
  });
  return singles;
}

/** The words, with what was probably meant in place of each that matches nothing. With no change, the same array.
 * @param {Index} index @param {Word[]} words @param {Scores[]} scores */
async function forgiven(index, words, scores) {
  const meant = await Promise.all(words.map(async ({ whole }, at) => {
    if (scores[at].size || whole.length < 4) return undefined;
    const first = Math.min(shardOf(index, whole) - MOST_SHARDS_A_SLIP / 2, index.shards.length - MOST_SHARDS_A_SLIP);
    return meantWord(whole, await entriesOf(index, "words", (shard) => shard >= first && shard < Math.max(first, 0) + MOST_SHARDS_A_SLIP));
  }));
  return meant.some(Boolean) ? parseQuery(words.map(({ text }, at) => meant[at] ?? text).join(" ")) : words;
}

/** The sections that have every word, best first; failing that, those with the most.
 * They come with the words that were sought: `typed` itself, unless a slip was mended.
 * @param {Index} index @param {Word[]} typed */
export async function findSections(index, typed) {
  const typedScores = await matchWords(index, typed);
  const words = await forgiven(index, typed, typedScores);
  /** @type {Map<number, {words: number, score: number}>} */
  const totals = new Map();
  for (const scores of words === typed ? typedScores : await matchWords(index, words)) {
    for (const [section, score] of scores) {
      const total = totals.get(section) ?? { words: 0, score: 0 };
      totals.set(section, { words: total.words + 1, score: total.score + score });
    }
  }
  const sorted = [...totals].sort(([a, x], [b, y]) => y.words - x.words || y.score - x.score || a - b);
  const most = sorted[0]?.[1].words;
  return { words, sections: sorted.filter(([, total]) => total.words === most).map(([section]) => section), whole: most === words.length };
}
