// The search dialog, which is loaded when first asked for.

import "./search/landing.js";
import { indexFile, loadIndex, findSections } from "./search/ranking.js";
import { parseQuery, findHits, bestHit } from "./search/words.js";
/** @import { Index } from "./search/ranking.js" */
/** @import { Word } from "./search/words.js" */

/** @typedef {[href: string, title: string, sections: [id: string, heading: string, text: string][]]} SearchText */

const { element, button, select } = warpbook;
const RESULTS_AT_ONCE = 6;
/** The least and the most milliseconds without a key that count as a pause in the typing. */
const [SHORTEST_PAUSE, LONGEST_PAUSE] = [140, 400];

/** @param {Word[]} words */
const queryOf = (words) => words.map(({ text }) => text).join(" ");

/** The stretch of `text` that has most of the query, with the words marked.
 * @param {string} text @param {Word[]} words @param {number} length @returns {(Node | string)[]} */
function snippet(text, words, length) {
  const hits = findHits(text, words);
  const best = text.length > length ? (bestHit(hits)?.start ?? 0) : 0;
  /** The start of the word at `place`, or of the character where words are long. @param {number} place */
  const snap = (place) => {
    const space = text.lastIndexOf(" ", place) + 1;
    return place - space < 20 ? space : place - Number(/[\udc00-\udfff]/.test(text[place]));
  };
  let from = snap(Math.max(0, best - 30));
  const to = from + length < text.length ? snap(from + length) : text.length;
  /** @type {(Node | string)[]} */
  const nodes = from ? ["… "] : [];
  for (const { start, end } of hits) {
    if (end <= from || end > to) continue;
    nodes.push(text.slice(from, Math.max(from, start)), element("mark", {}, text.slice(Math.max(from, start), end)));
    from = end;
  }
  return [...nodes, text.slice(from, to), to < text.length ? "…" : ""];
}

/** The index leaves citations out, and keeps the space that stood before each. @param {string} text */
const withoutGaps = (text) => text.replace(/(?<=[\p{L}\p{N})]) (?=[.,](?: |$))/gu, "");

/** @param {Index} index @param {number} section @param {Word[]} words */
async function result(index, section, words) {
  let number = 0;
  while (section >= index.texts[number]) section -= index.texts[number++];
  /** @type {SearchText} */
  const [page, title, sections] = await indexFile(`text-${number}`, index.stamp);
  const [id, heading, text] = sections[section];
  const name = element("span", { class: "search-title" }, element("span", {}, ...snippet(heading || title, words, 200)));
  if (heading && heading !== title) name.append(" ", element("small", {}, title));
  const href = document.documentElement.dataset.root + page + (id && `#${encodeURIComponent(id)}`);
  return element("li", {}, element("a", { href, "data-query": queryOf(words) }, name, " ", ...snippet(withoutGaps(text), words, 170)));
}

/** Passes the query on to the page that a result opens. @param {MouseEvent} event */
function follow(event) {
  const link = /** @type {Element} */ (event.target).closest("a");
  if (!link) return;
  const query = link.dataset.query ?? "";
  const staysHere = event.type === "click" && !(event.ctrlKey || event.metaKey || event.shiftKey);
  if (staysHere) dialog.close();
  if (staysHere && link.pathname === location.pathname) {
    // Loading this page again would lose what the reader has done to it.
    event.preventDefault();
    location.assign(link.hash || "#");
    document.dispatchEvent(new CustomEvent("warpbook:highlight", { detail: { query } }));
  } else {
    link.search = `${new URLSearchParams({ highlight: query })}`;
  }
}

const input = element("input", { type: "search", placeholder: phrase("search.field"), "aria-label": phrase("search.field") });
const status = element("p", { class: "search-status", role: "status" });
const list = element("ol", { class: "search-results" });
const dialog = element("dialog", { class: "search", "aria-label": phrase("search.title"), closedby: "any" });
const HELP = phrase("search.help");
let [timer, lastKey] = [0, 0];
/** @type {string | undefined} */
let answered = "";

/** The results from number `from` on, and a button for those after them.
 * @param {Index} index @param {number[]} sections @param {Word[]} words @param {number} from */
async function results(index, sections, words, from) {
  const to = from + RESULTS_AT_ONCE;
  const items = await Promise.all(sections.slice(from, to).map((section) => result(index, section, words)));
  if (to >= sections.length) return items;
  const more = element("li", {}, button(phrase("search.more"), async () => {
    const next = await results(index, sections, words, to);
    more.replaceWith(...next);
    next[0].querySelector("a")?.focus();
  }));
  return [...items, more];
}

/** @param {string} query @returns {Promise<[status: string, items: HTMLElement[]]>} */
async function answer(query) {
  const typed = parseQuery(query);
  if (!typed.length) return [HELP, []];
  const index = await loadIndex();
  const { words, sections, whole } = await findSections(index, typed);
  if (!sections.length || query !== input.value) return [phrase("search.nothing", { query }), []];
  const found = phrase("search.results", { count: sections.length });
  const count = words === typed ? found : phrase("search.corrected", { results: found, query: queryOf(words) });
  return [whole ? count : phrase("search.partial", { results: count }), await results(index, sections, words, 0)];
}

async function search() {
  clearTimeout(timer);
  const query = input.value;
  if (query === answered) return;
  const found = await answer(query).catch(() => undefined);
  if (query !== input.value) return;
  answered = found && query;
  status.textContent = found?.[0] ?? phrase("search.no_index");
  list.replaceChildren(...(found?.[1] ?? []));
  list.scrollTop = 0;
}

input.spellcheck = false;
// Waiting for a pause saves loading results for each unfinished word. A slow typist's pause is longer than a quick one's.
input.addEventListener("input", ({ timeStamp }) => {
  clearTimeout(timer);
  timer = setTimeout(search, Math.min(LONGEST_PAUSE, Math.max(SHORTEST_PAUSE, 2 * (timeStamp - lastKey))));
  lastKey = timeStamp;
});
dialog.addEventListener("keydown", async (event) => {
  if (event.isComposing) return;
  const stops = [input, ...select("a, button", list)];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    stops[stops.indexOf(/** @type {HTMLElement} */ (event.target)) + step]?.focus();
  } else if (event.key === "Escape") {
    event.preventDefault();
    dialog.close();
  } else if (event.key === "Enter" && event.target === input) {
    await search();
    list.querySelector("a")?.click();
  }
});
list.addEventListener("click", follow);
list.addEventListener("auxclick", follow);
status.textContent = HELP;
dialog.append(element("div", { class: "search-field" }, input, button(phrase("search.close"), () => dialog.close())), status, list);
document.body.append(dialog);
document.addEventListener("warpbook:search", ({ detail }) => {
  dialog.showModal();
  input.select();
  if (!detail.typed) return;
  input.value = detail.typed;
  input.dispatchEvent(new Event("input"));
});
