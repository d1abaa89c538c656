// What the figures of a page share: the values in its prose, the state in its address, and one voice.

import { engine } from "./engine.js";
import { LiveFigure } from "./figure.js";
import { showText } from "./readouts.js";

const figures = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".widget[data-start]")]).map((root) => new LiveFigure(root, figureChanged));
/** The values in the prose, each with the figures that it reads. */
const liveValues = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-value][data-figures]")]).map((value) => ({
  value,
  sources: figures.filter((figure) => value.dataset.figures?.split(" ").includes(figure.name)),
}));
const voice = document.body.appendChild(Object.assign(document.createElement("p"), { className: "unseen", ariaLive: "polite" }));
/** In a link, this says that the sender could see the answer to a prediction. No parameter can have such a name. */
const REVEALED = "answer-shown";
let voiceTimer = 0;
let addressTimer = 0;

/** A description, and a value that reads a figure, stay hidden while that figure is waiting for a prediction. */
function veilValues() {
  for (const figure of figures) figure.veil();
  for (const { value, sources } of liveValues) value.classList.toggle("veiled", sources.some((figure) => figure.root.dataset.predict));
}

/** @param {LiveFigure} figure */
function figureChanged(figure) {
  veilValues();
  if (!engine.knows(figure.name)) return;
  for (const { value, sources } of liveValues.filter(({ sources }) => sources.includes(figure))) {
    for (const source of sources.filter((source) => !engine.knows(source.name))) {
      // One whose code has yet to arrive brings the value up to date when it is drawn.
      if ("live" in source.root.dataset) source.compute(source.good, false);
      else source.schedule();
    }
    showText(value, engine.display(value.dataset.value ?? ""));
  }
  // An answer from an earlier visit must not take the place of the section that the address names.
  if (figure.given && !location.hash.includes("?")) return;
  // Browsers limit how often the address may change.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => writeAddress(figure), 250);
}

/** A figure's state as a fragment: `id?name=value&name=value`. @param {LiveFigure} figure */
function fragment(figure) {
  const revealed = figure.prediction?.isVeiled === false ? [[REVEALED, "1"]] : [];
  const query = `${new URLSearchParams([...figure.differences, ...revealed])}`;
  return encodeURIComponent(figure.root.id) + (query && `?${query}`);
}

/** Keeps every changed figure in the address, joined by `;`, the latest first. @param {LiveFigure} latest */
function writeAddress(latest) {
  const changed = [...new Set([latest, ...figures])].filter((figure) => figure.differences.length);
  if (!changed.length && !location.hash.includes("?")) return;
  history.replaceState(history.state, "", location.href.split("#")[0] + (changed.length ? `#${changed.map(fragment).join(";")}` : ""));
}

/** Takes up the state in the address. @param {boolean} scroll */
function readAddress(scroll) {
  for (const [id, query] of location.hash.slice(1).split(";").map((part) => part.split(/\?(.*)/s, 2))) {
    const figure = figures.find((figure) => encodeURIComponent(figure.root.id) === id);
    if (!figure || query === undefined) continue;
    const { [REVEALED]: revealed, ...changes } = Object.fromEntries(new URLSearchParams(query));
    const known = Object.entries(changes).filter(([name]) => Object.hasOwn(figure.start, name));
    if (known.length < Object.keys(changes).length) {
      const message = phrase("figure.link_partly_damaged");
      document.dispatchEvent(new CustomEvent("warpbook:notice", { detail: { message } }));
    }
    if (revealed && figure.prediction?.isVeiled) figure.prediction.reveal(phrase("prediction.linked"));
    figure.set({ ...figure.start, ...Object.fromEntries(known) }, { given: true, linked: true });
    if (scroll) figure.root.scrollIntoView({ behavior: "instant" });
    scroll = false;
  }
}

/** @param {LiveFigure} figure @param {HTMLElement} button */
async function copyLink(figure, button) {
  const link = `${location.href.split("#")[0]}#${fragment(figure)}`;
  try {
    await navigator.clipboard.writeText(link);
    button.textContent = phrase("figure.copied");
    figure.say(phrase("figure.link_copied"));
    setTimeout(() => (button.textContent = phrase("figure.copy_link")), 1500);
  } catch {
    prompt(phrase("figure.link"), link);
  }
}

for (const figure of figures) {
  const button = figure.part("[data-action=link]");
  button.addEventListener("click", () => copyLink(figure, button));
}
// A screen reader hears only where the reader comes to rest.
document.addEventListener("warpbook:say", (event) => {
  clearTimeout(voiceTimer);
  voiceTimer = setTimeout(() => (voice.textContent = /** @type {CustomEvent} */ (event).detail), 400);
});
addEventListener("hashchange", () => readAddress(true));
addEventListener("beforeprint", () => figures.forEach((figure) => figure.paintAll()));
// The code is fetched only once the text and the static figures are on screen. A figure reports a failure when it is used.
const startAll = () => figures.forEach((figure) => engine.start(figure.root).catch(() => {}));
if (document.readyState === "complete") setTimeout(startAll);
else addEventListener("load", () => setTimeout(startAll));
// When one figure's code arrives after failing, the others' may too.
for (const figure of figures) figure.root.addEventListener("warpbook:engine", () => figure.failures && startAll());

veilValues();
// On a reload or a return, the browser restores the scroll position itself.
readAddress(/** @type {PerformanceNavigationTiming} */ (performance.getEntriesByType("navigation")[0])?.type === "navigate");
