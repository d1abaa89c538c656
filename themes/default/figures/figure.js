// One live figure: its settings, its redrawing and its playback.

import { Challenge } from "./challenge.js";
import { Controls } from "./controls.js";
import { engine } from "./engine.js";
import { readNumber } from "./notation.js";
import { Prediction } from "./prediction.js";
import { fitReadout, showReadouts, showSettings } from "./readouts.js";
/** @import { Outcome, Settings, Table } from "./engine.js" */
/** @import { Painter } from "./painter.js" */
/** @import { Pointer } from "./pointer.js" */

export class LiveFigure {
  /** @type {Pointer | undefined} */
  #pointer;

  /** @param {HTMLElement} root @param {(figure: LiveFigure) => void} changed Called after each redraw. */
  constructor(root, changed) {
    this.root = root;
    this.changed = changed;
    this.name = root.dataset.name ?? `#${root.id}`;
    /** What the reader can change, as the author set it. @type {Settings} */
    this.start = JSON.parse(root.dataset.start ?? "{}");
    /** @type {Settings} */
    this.fixed = JSON.parse(root.dataset.fixed ?? "{}");
    /** @type {Table | undefined} */
    this.table = root.dataset.table && JSON.parse(root.dataset.table);
    this.settings = { ...this.start };
    /** The last settings that gave a figure. */
    this.good = { ...this.start };
    this.stage = this.part(".widget-stage");
    this.controls = new Controls(root);
    // These are found once, as each search would go through every shape.
    this.drawings = [...this.stage.querySelectorAll(".drawing")];
    this.readouts = [...root.querySelectorAll("[data-readout]")];
    this.printedSettings = [...root.querySelectorAll(".widget-settings b")];
    this.error = this.stage.appendChild(Object.assign(document.createElement("p"), { className: "widget-error", hidden: true }));
    /** The field that the reader is moving. @type {EventTarget | null} */
    this.held = null;
    /** The rooms whose drawing no longer shows the settings. @type {Set<boolean>} */
    this.stale = new Set();
    /** What keeps each room's drawing up to date, once it has been drawn here. @type {Map<boolean, Painter>} */
    this.painters = new Map();
    /** @type {boolean | undefined} */
    this.isNarrow = undefined;
    this.pending = false;
    this.playing = false;
    /** Whether the state came from the author, a link or an earlier visit, and so earns the reader nothing. */
    this.given = true;
    /** Whether the settings came from a link, and have yet to be drawn. */
    this.isLinked = false;
    /** Whether the settings came from an earlier visit. */
    this.isRestored = false;
    /** The times in a row that the code has failed to load. */
    this.failures = 0;
    this.prediction = root.dataset.predict ? new Prediction(this) : undefined;
    this.challenge = root.dataset.goal ? new Challenge(this) : undefined;

    // If this script came late, the controls may have been moved to no effect.
    // A form's fields hide its methods, and a parameter may be named `reset`.
    for (const form of root.querySelectorAll("form")) HTMLFormElement.prototype.reset.call(form);
    root.addEventListener("input", (event) => this.input(/** @type {HTMLInputElement} */ (event.target)));
    root.addEventListener("click", (event) => this.click(/** @type {Element} */ (event.target).closest("button")));
    for (const box of /** @type {NodeListOf<HTMLInputElement>} */ (root.querySelectorAll(".control-number"))) {
      box.addEventListener("focus", () => box.select());
      box.addEventListener("change", () => this.takeTyped(box));
    }
    root.addEventListener("submit", (event) => event.preventDefault());
    // Until its code is in, a drawing cannot follow the pointer, but it can ask again and say if that fails.
    this.stage.addEventListener("pointerdown", () => "live" in root.dataset || this.schedule());
    new ResizeObserver(() => this.resize()).observe(this.stage);
    // Each figure takes a task of its own, so that the page keeps answering.
    root.addEventListener("warpbook:engine", () => setTimeout(() => this.addTips()));
    this.restore();
  }

  /** @param {string} selector */
  part(selector) {
    return /** @type {HTMLButtonElement} */ (this.root.querySelector(selector));
  }

  /** Its code arrives with the WebAssembly, before which a drawing has no tips and cannot follow a drag. */
  get pointer() {
    return (this.#pointer ??= new globalThis.WarpbookPointer(this.stage, this.controls, (changes) => this.set(changes)));
  }

  /** Whether the narrow drawing is the one on show. Finding out costs a layout, so it is remembered until the width changes. */
  get narrow() {
    return (this.isNarrow ??= this.pointer.drawing.classList.contains("narrow"));
  }

  resize() {
    this.isNarrow = undefined;
    if (this.stale.size && this.stale.has(this.narrow)) this.refresh();
  }

  /** The settings that differ from the start, of the figure on show. */
  get differences() {
    return Object.entries(this.good).filter(([name, value]) => value !== this.start[name]);
  }

  /** The start, with whatever of `settings` the reader can change. @param {Settings | null} settings @returns {Settings} */
  completed(settings) {
    return Object.fromEntries(Object.entries(this.start).map(([name, value]) => [name, typeof settings?.[name] === "string" ? settings[name] : value]));
  }

  /** Whether the figure on show has these settings. @param {Settings} settings */
  shows(settings) {
    return Object.entries(settings).every(([name, value]) => this.good[name] === value);
  }

  /** Brings back the reader's answers, and the settings that they were given with. */
  restore() {
    const predicted = this.prediction?.restore();
    const settings = this.challenge?.restore() ?? predicted;
    if (settings && !this.shows(settings)) this.set(settings, { given: true, restored: true });
  }

  reset() {
    this.prediction?.reset();
    this.challenge?.reset();
    this.set(this.start, { given: true });
  }

  /** @param {HTMLInputElement} box The number beside a slider. */
  takeTyped(box) {
    const slider = /** @type {HTMLInputElement} */ (box.parentElement?.previousElementSibling);
    const [value] = readNumber(box.value, { unit: box.nextElementSibling?.textContent ?? "", label: `${slider.ariaLabel} ${slider.name}` });
    if (value !== undefined) return this.set({ [slider.name]: `${value}` });
    const message = phrase("figure.unreadable", { typed: box.value.replaceAll("`", "") });
    this.showError(message);
    this.say(message);
  }

  /** @param {HTMLInputElement} field */
  input(field) {
    if (!field.name) return;
    this.set({ [field.name]: this.controls.read(field) }, { held: field });
  }

  /** Changes settings, and redraws before the next frame.
   * @param {Settings} changes @param {{held?: EventTarget, given?: boolean, linked?: boolean, restored?: boolean, playing?: boolean}} how */
  set(changes, how = {}) {
    if ("step" in changes && !how.playing) this.play(false);
    Object.assign(this.settings, changes);
    this.held = how.held ?? null;
    this.given = how.given ?? false;
    this.isLinked = how.linked ?? false;
    this.isRestored = how.restored ?? false;
    this.schedule();
  }

  async schedule() {
    if (this.pending) return;
    this.pending = true;
    try {
      await engine.start(this.root);
    } catch {
      this.pending = false;
      this.play(false);
      this.showError(phrase("figure.not_loaded"));
      clearTimeout(this.retrier);
      this.retrier = setTimeout(() => this.schedule(), Math.min(1000 * 2 ** this.failures++, 30_000));
      return;
    }
    clearTimeout(this.retrier);
    requestAnimationFrame(() => {
      this.pending = false;
      this.redraw();
    });
  }

  /** @param {Settings} settings @param {boolean} narrow */
  compute(settings, narrow) {
    return engine.draw(this.name, { widget: this.root.dataset.widget ?? "", settings: { ...this.fixed, ...settings }, table: this.table, narrow });
  }

  /** Brings one of the two drawings up to date. @param {Outcome} drawing @param {boolean} narrow @param {boolean} mayGlide */
  paint(drawing, narrow, mayGlide = false) {
    this.stale.delete(narrow);
    // Settings that gave one drawing can still make a module fail at the other.
    if (drawing.refusal) return this.showError(drawing.refusal.message);
    const painter = this.painters.get(narrow) ?? new globalThis.WarpbookPainter(this.part(narrow ? ".drawing.narrow" : ".drawing.wide"), () => this.pointer.refresh());
    this.painters.set(narrow, painter);
    this.pointer.mark(painter.paint(drawing.svg, mayGlide));
    this.veil();
  }

  /** A drawing's description gives its answer, so screen readers too must wait for the prediction. */
  veil() {
    if (!this.prediction) return;
    for (const drawing of this.drawings) drawing.ariaHidden = this.prediction.isVeiled ? "true" : null;
  }

  /** Gives the page's own drawings the tips, groups and keys that they leave out. */
  addTips() {
    for (const narrow of [false, true]) if (!this.painters.has(narrow)) this.stale.add(narrow);
    this.refresh();
  }

  /** Brings the drawing on show up to date, as after a change of width. */
  refresh() {
    const narrow = this.narrow;
    if (this.stale.has(narrow)) this.paint(this.compute(this.good, narrow), narrow);
    this.pointer.refresh();
  }

  /** Brings both drawings up to date, for printing. */
  paintAll() {
    for (const narrow of this.stale) this.paint(this.compute(this.good, narrow), narrow);
  }

  /** Only what the reader does is worth watching. What they drag stays under the pointer, and a veil gives nothing away. */
  get mayGlide() {
    return !(this.isLinked || this.isRestored || this.pointer.drag || this.prediction?.isVeiled);
  }

  redraw() {
    const { narrow, mayGlide } = this;
    let drawing = this.compute(this.settings, narrow);
    if (drawing.refusal && !drawing.refusal.fault && this.given) {
      const message = phrase("figure.link_damaged");
      if (this.isLinked) document.dispatchEvent(new CustomEvent("warpbook:notice", { detail: { message } }));
      this.settings = { ...this.start };
      drawing = this.compute(this.settings, narrow);
    }
    this.isLinked = false;
    this.controls.show(this.settings, drawing, this.held);
    this.showError(drawing.refusal?.message ?? "");
    if (drawing.refusal) {
      this.play(false);
      if (this.stale.has(narrow)) this.paintAll();
      return this.say(drawing.refusal.message);
    }
    this.good = { ...this.settings };
    this.stale.add(!narrow);
    this.paint(drawing, narrow, mayGlide);
    const resized = showReadouts(this.readouts, drawing.shown);
    showSettings(this.printedSettings, this.controls);
    this.challenge?.update();
    this.prediction?.update();
    if (!this.root.dataset.predict && !this.given && !this.playing) this.say(drawing.description);
    this.changed(this);
    // These measure the page, so they come after all the changes to it, and it is laid out once.
    resized.forEach(fitReadout);
    this.pointer.refresh();
  }

  /** @param {string} message */
  showError(message) {
    if (!message && this.error.hidden) return;
    const parts = (message.charAt(0).toUpperCase() + message.slice(1)).split("`");
    this.error.replaceChildren(...parts.map((part, at) => (at % 2 ? Object.assign(document.createElement("code"), { textContent: part }) : part)));
    this.error.hidden = !message;
    this.stage.classList.toggle("refused", Boolean(message));
  }

  /** @param {string} words */
  say(words) {
    this.root.dispatchEvent(new CustomEvent("warpbook:say", { bubbles: true, detail: words }));
  }

  /** @param {HTMLButtonElement | null} button */
  click(button) {
    const step = this.controls.find("step");
    const stepBy = (/** @type {number} */ by) => step && this.set({ step: this.stepText(step, step.valueAsNumber + by) });
    if (button?.dataset.preset) return this.set(JSON.parse(button.dataset.preset));
    switch (button?.dataset.action) {
      case "play": return this.play(!this.playing);
      case "back": return stepBy(-1);
      case "forward": return stepBy(1);
      case "reset": return this.reset();
      case "solve": return this.challenge?.showSolution();
      case "guess": return this.prediction?.guess(button.value || undefined);
      case "reveal": return this.prediction?.guess(null);
    }
  }

  /** @param {HTMLInputElement} slider @param {number} step */
  stepText(slider, step) {
    return step >= Number(slider.max) ? "end" : `${Math.max(0, step)}`;
  }

  /** Starts or stops playing. From the end, it starts again. @param {boolean} on */
  play(on) {
    const slider = this.controls.find("step");
    if (!slider || on === this.playing) return;
    this.playing = on;
    const button = this.part("[data-action=play]");
    button.toggleAttribute("data-playing", on);
    button.ariaLabel = on ? phrase("figure.pause") : phrase("figure.play");
    cancelAnimationFrame(this.ticker ?? 0);
    const first = slider.value === slider.max ? 0 : slider.valueAsNumber;
    const began = performance.now();
    const tick = () => {
      const step = this.stepText(slider, first + Math.floor(((performance.now() - began) / 1000) * Number(slider.dataset.rate)));
      if (step !== this.settings.step) this.set({ step }, { playing: true, given: this.given });
      if (step === "end") this.play(false);
      else this.ticker = requestAnimationFrame(tick);
    };
    if (on) tick();
  }
}
