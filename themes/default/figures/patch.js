// Turns one drawing into the next in place, and touches only the elements that differ.
// A drag is over before the browser has optimised this, so it keeps to plain loops, and makes few objects.

/** @import { Shape } from "./shapes.js" */

const SVG = "http://www.w3.org/2000/svg";
/** How many old shapes are searched for an element that a new shape can take over. */
const LOOK_AHEAD = 4;

/** @typedef {{partners: Int32Array, isTaken: Uint8Array}} Pairs For each new shape, the position of the old one whose
 * element it takes, or -1; and for each old one, whether it has been taken. */

/** Pairs the shapes that are still single and have the same name, unless that is empty.
 * @param {Shape[]} olds @param {Shape[]} news @param {Pairs} pairs @param {(shape: Shape) => string} nameOf */
function pairByName(olds, news, { partners, isTaken }, nameOf) {
  /** @type {Map<string, number>} */
  const positions = new Map();
  for (let at = olds.length - 1; at >= 0; at--) if (!isTaken[at]) positions.set(nameOf(olds[at]), at);
  positions.delete("");
  for (let index = 0; index < news.length && positions.size; index++) {
    const at = partners[index] < 0 ? positions.get(nameOf(news[index])) : undefined;
    if (at === undefined || isTaken[at] || olds[at].tag !== news[index].tag) continue;
    partners[index] = at;
    isTaken[at] = 1;
  }
}

/** A new shape takes the element of the old one with its key, or with the very same text, or in the very same place,
 * or else a spare one that comes next in order. @param {Shape[]} olds @param {Shape[]} news @returns {Pairs} */
function pair(olds, news) {
  const partners = new Int32Array(news.length).fill(-1);
  const isTaken = new Uint8Array(olds.length);
  // Most shapes have kept their position, and are found without hashing their text.
  for (let at = 0; at < olds.length && at < news.length; at++) {
    if (olds[at].source !== news[at].source || olds[at].key !== news[at].key) continue;
    partners[at] = at;
    isTaken[at] = 1;
  }
  pairByName(olds, news, { partners, isTaken }, (shape) => shape.key || shape.source);
  pairByName(olds, news, { partners, isTaken }, (shape) => shape.place);
  for (let index = 0, next = 0; index < news.length; index++) {
    for (let at = next; partners[index] < 0 && at < next + LOOK_AHEAD && at < olds.length; at++) {
      if (isTaken[at] || olds[at].tag !== news[index].tag) continue;
      partners[index] = at;
      isTaken[at] = 1;
    }
    if (partners[index] >= 0) next = partners[index] + 1;
  }
  return { partners, isTaken };
}

/** The new shapes whose elements can stay where they are: the longest rising sequence of partners. @param {Int32Array} partners */
function inOrder(partners) {
  /** For each length, the shape that ends the best sequence of that length so far. @type {number[]} */
  const ends = [];
  const previous = new Int32Array(partners.length);
  for (let index = 0; index < partners.length; index++) {
    const partner = partners[index];
    if (partner < 0) continue;
    let high = ends.length;
    let low = high && partners[ends[high - 1]] < partner ? high : 0;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (partners[ends[middle]] < partner) low = middle + 1;
      else high = middle;
    }
    ends[low] = index;
    previous[index] = low ? ends[low - 1] : -1;
  }
  const stays = new Uint8Array(partners.length);
  for (let index = ends.at(-1) ?? -1; index >= 0; index = previous[index]) stays[index] = 1;
  return stays;
}

/** Makes an element that shows `old`, or nothing yet, show `shape`. @param {Element} element @param {Shape | undefined} old @param {Shape} shape */
export function rewrite(element, old, shape) {
  const before = old?.attributes ?? [];
  const after = shape.attributes;
  let kept = 0;
  for (let at = 0; at < after.length; at += 2) {
    const was = before[at] === after[at] ? before[at + 1] : old?.get(after[at]);
    if (was !== undefined) kept += 2;
    if (was !== after[at + 1]) element.setAttribute(after[at], after[at + 1]);
  }
  for (let at = 0; kept < before.length && at < before.length; at += 2) {
    if (shape.get(before[at]) === undefined) element.removeAttribute(before[at]);
  }
  if (shape.tag !== "text") return;
  const node = element.firstChild;
  const { words } = shape;
  if (!node || !words) element.textContent = words;
  else if (node.nodeValue !== words) node.nodeValue = words;
}

/** Makes `svg`, which shows `olds`, show `news`, and gives each its element.
 * @param {Element} svg @param {Shape[]} olds @param {Shape[]} news @returns {Element[]} Those that are new or changed. */
export function patch(svg, olds, news) {
  const { partners, isTaken } = pair(olds, news);
  const stays = inOrder(partners);
  /** @type {Element[]} */
  const changed = [];
  for (let at = 0; at < olds.length; at++) if (!isTaken[at]) olds[at].element?.remove();
  /** @type {Element | undefined} */
  let last;
  for (let index = 0; index < news.length; index++) {
    const shape = news[index];
    const old = partners[index] < 0 ? undefined : olds[partners[index]];
    const element = (shape.element = old?.element ?? document.createElementNS(SVG, shape.tag));
    if (old?.source === shape.source) shape.knownAttributes ??= old.knownAttributes;
    else {
      rewrite(element, old, shape);
      changed.push(element);
    }
    if (!stays[index]) svg.insertBefore(element, last ? last.nextSibling : svg.firstChild);
    last = element;
  }
  return changed;
}
