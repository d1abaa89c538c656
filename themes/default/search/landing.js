// Takes the reader from a search result to the words themselves, and marks them.

import { parseQuery, findHits, bestHit } from "./words.js";
/** @import { Hit } from "./words.js" */

/** What the index leaves out, and where its sections start. generator/site/src/markdown/searched.rs tests them. */
const UNREAD =
  "svg, math, script, style, template, button, select, textarea, nav, [data-search=off], .sidenote, .sidenote-number, " +
  ".footnote-reference, .footnote-back, .boring, .quiz-verdict, .citation, .references-title, .widget-panel";
const SECTION_START = ":is(h1, h2, h3, h4, h5, h6, dt, li)[id]";
const WITHIN_WORDS = "span, a, code, em, strong, b, i, kbd, sub, abbr, del, mark, output, cite";
/** Answers and hints, which the index leaves out too. A result must never unfold one. */
const SPOILERS = "details.answer > :not(summary), .quiz-explanation, .widget-help";

/** @typedef {{text: string, pieces: {node: Text, start: number}[]}} Passage Text, and where each of its nodes starts in it. */

/** The text inside `root` of the section that `first` opens, or without `first` of the opening section.
 * @param {Element} root @param {Element | null} first @returns {Passage} */
function readSection(root, first) {
  /** @type {Passage} */
  const passage = { text: "", pieces: [] };
  const title = root.querySelector("h1");
  let isInside = !first;
  /** @param {Node} node */
  function read(node) {
    if (node instanceof Text && isInside) {
      passage.pieces.push({ node, start: passage.text.length });
      passage.text += node.data;
    }
    if (!(node instanceof Element) || node.matches(UNREAD) || node.matches(SPOILERS)) return;
    if (node.matches(SECTION_START)) isInside = first ? node === first : isInside && (node === title || !passage.text.trim());
    const gap = node.matches(WITHIN_WORDS) ? "" : " ";
    if (isInside) passage.text += gap;
    node.childNodes.forEach(read);
    if (isInside) passage.text += gap;
  }
  root.childNodes.forEach(read);
  return passage;
}

/** The section that the address names. On a wide screen a footnote is shown beside its reference instead.
 * @param {Element} main */
function targetSection(main) {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  const notes = warpbook.select(".footnote-reference + .sidenote", main).filter((note) => note.checkVisibility());
  const note = notes.find((note) => note.previousElementSibling?.querySelector("a")?.hash === location.hash);
  return note ? readSection(note, null) : readSection(main, target?.matches(SECTION_START) ? target : null);
}

/** Marks a hit, which may run through several nodes, and gives its first mark. It splits them, so mark the last hit first.
 * @param {Passage} passage @param {Hit} hit @returns {HTMLElement | undefined} */
function markHit({ pieces }, hit) {
  const touched = pieces.filter(({ node, start }) => start < hit.end && start + node.length > hit.start);
  const marks = touched.map(({ node, start }) => {
    const [range, mark] = [new Range(), warpbook.element("mark", { class: "search-hit" })];
    range.setStart(node, Math.max(0, hit.start - start));
    range.setEnd(node, Math.min(node.length, hit.end - start));
    range.surroundContents(mark);
    return mark;
  });
  return marks[0];
}

function unmarkHits() {
  for (const mark of warpbook.select(".search-hit")) mark.replaceWith(...mark.childNodes);
}

/** Opens whatever folds a mark away, and scrolls to it, or to the nearest thing around it that shows. @param {HTMLElement} mark */
async function revealHit(mark) {
  // A summary shows while it is folded, and opening it could give away an answer or a quiz's verdict.
  const folded = mark.closest("summary")?.parentElement?.parentElement ?? mark;
  for (let fold = folded.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
  if (mark.closest(".tab:not([data-selected])")) {
    // A tab opens for the address's target, and that leaves the reader's choice of language alone.
    const address = location.href;
    mark.id = "_search-hit";
    location.replace(`#${mark.id}`);
    await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
    history.replaceState(history.state, "", address);
  }
  let shown = mark;
  while (!shown.checkVisibility() && shown.parentElement) shown = shown.parentElement;
  shown.scrollIntoView({ block: mark.closest("h1, h2, h3, h4, h5, h6") ? "nearest" : "center", behavior: "instant" });
}

document.addEventListener("warpbook:highlight", ({ detail }) => {
  const main = document.querySelector("main");
  if (!main) return;
  unmarkHits();
  const passage = targetSection(main);
  const hits = findHits(passage.text, parseQuery(detail.query));
  const marks = new Map(hits.toReversed().map((hit) => [hit, markHit(passage, hit)]));
  // A hit that already shows is better than one that is folded away.
  const showing = hits.filter((hit) => marks.get(hit)?.checkVisibility());
  const variety = (/** @type {Hit[]} */ some) => new Set(some.map((hit) => hit.word)).size;
  const best = bestHit(variety(showing) === variety(hits) ? showing : hits);
  const mark = best && marks.get(best);
  if (mark) revealHit(mark);
});
addEventListener("keydown", ({ key }) => key === "Escape" && unmarkHits());
