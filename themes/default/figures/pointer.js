// Pointing, clicking, dragging and the arrow keys on a drawing. Its shapes say in their attributes what each does.

import { nudge } from "./sliders.js";
/** @import { Controls } from "./controls.js" */
/** @import { Settings } from "./engine.js" */

export class Pointer {
  /** @param {HTMLElement} stage @param {Controls} controls @param {(changes: Settings) => void} set */
  constructor(stage, controls, set) {
    this.stage = stage;
    this.controls = controls;
    this.set = set;
    this.tip = stage.appendChild(Object.assign(document.createElement("p"), { className: "widget-tip", hidden: true }));
    /** The position of the keyboard's cursor among the shapes that it can visit. */
    this.cursor = -1;
    /** The position, among the draggable shapes, of the one that the arrow keys move. */
    this.grip = 0;
    /** What the present press does: the `data-drag` that it began on, or "" to set what it crosses. @type {string | null} */
    this.drag = null;
    /** The last `data-set` that the present press applied. */
    this.applied = "";
    /** @type {PointerEvent | null} */
    this.hover = null;
    /** The key of the shape that was last pointed at or visited, if it has one. @type {string | undefined} */
    this.litKey = undefined;

    stage.addEventListener("pointerdown", (event) => this.press(event));
    stage.addEventListener("pointermove", (event) => this.move(event));
    stage.addEventListener("pointerup", (event) => this.release(event));
    stage.addEventListener("pointercancel", () => this.leave());
    stage.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.leave());
    stage.addEventListener("focusout", () => this.leave());
    // A finger on something that moves up and down drags it, rather than the page.
    stage.addEventListener("touchstart", (event) => event.touches.length === 1 && this.isDraggingVertically && event.preventDefault(), { passive: false });
    stage.addEventListener("keydown", (event) => this.key(event));
    this.mark(stage.querySelectorAll("[data-set], [data-drag]"));
    this.refresh();
  }

  get drawing() {
    return /** @type {SVGSVGElement} */ ([...this.stage.querySelectorAll("svg")].find((svg) => svg.getClientRects().length) ?? this.stage.firstElementChild);
  }

  get draggables() {
    return /** @type {SVGElement[]} */ ([...this.drawing.querySelectorAll(".draggable")]);
  }

  get isDraggingVertically() {
    return this.drags(this.drag ?? "").some(({ axis }) => axis === "y");
  }

  /** The parts of a `data-drag` whose sliders the reader has. @param {string} [list] */
  drags(list = "") {
    return list.split(";").flatMap((drag) => {
      const [name, axis, ...rest] = drag.split(" ");
      const [from, to, min, max] = rest.map(Number);
      const slider = this.controls.find(name);
      return slider?.type === "range" ? [{ slider, axis, from, to, min, max, isLog: rest[4] === "log" }] : [];
    });
  }

  /** Marks which of some new or changed shapes can be clicked or dragged. @param {Iterable<Element>} shapes */
  mark(shapes) {
    const isControlled = (/** @type {string} */ pair) => this.controls.find(pair.slice(0, pair.indexOf("=")));
    for (const shape of shapes) {
      const drag = shape.getAttribute("data-drag");
      const set = shape.getAttribute("data-set");
      // A redraw can change hundreds of shapes, and `classList` makes an object for each.
      const classes = shape.getAttribute("class") ?? "";
      if (classes.includes("draggable") !== (drag !== null && this.drags(drag).length > 0)) shape.classList.toggle("draggable");
      if (classes.includes("clickable") !== (set !== null && set.split(";").some(isControlled))) shape.classList.toggle("clickable");
    }
  }

  /** Follows a change in the drawing: lights again what was lit. */
  refresh() {
    const ariaLabel = this.stage.querySelector(".draggable") ? phrase("figure.keys_drag") : phrase("figure.keys_visit");
    if (ariaLabel !== this.stage.ariaLabel && this.stage.querySelector("[data-tip], .clickable, .draggable")) {
      Object.assign(this.stage, { tabIndex: 0, role: "group", ariaLabel });
    }
    if (this.cursor >= 0) {
      const stops = this.stops();
      // The cursor stays with a shape that has a key, wherever that has gone.
      const followed = this.litKey ? stops.findIndex((stop) => stop.dataset.key === this.litKey) : -1;
      if (followed >= 0) this.cursor = followed;
      this.light(stops[this.cursor]);
    } else if (this.hover) this.light(this.under(this.hover));
  }

  /** The settings in a `data-set` that the reader may change. @param {string} [list] @returns {Settings} */
  changes(list = "") {
    const pairs = list.split(";").map((pair) => pair.split(/=(.*)/s, 2));
    return Object.fromEntries(pairs.filter(([name]) => this.controls.find(name)));
  }

  /** The shapes that the keyboard visits. */
  stops() {
    const veiled = this.stage.closest("[data-predict]");
    const all = /** @type {SVGElement[]} */ ([...this.drawing.querySelectorAll("[data-tip], .clickable, .draggable")]);
    return all.filter((shape) => !(veiled && shape.matches(".secret")));
  }

  /** @param {PointerEvent} event */
  under(event) {
    const shape = document.elementFromPoint(event.clientX, event.clientY);
    return shape instanceof SVGElement && this.stage.contains(shape) ? shape : undefined;
  }

  /** Lights a shape's groups and shows its tip; with no shape, puts them out. @param {SVGElement} [shape] */
  light(shape) {
    const groups = new Set(shape?.dataset.group?.split(" "));
    this.stage.classList.toggle("lighting", groups.size > 0);
    this.stage.querySelectorAll(".lit, .cursor").forEach((old) => old.classList.remove("lit", "cursor"));
    for (const other of groups.size ? this.drawing.querySelectorAll("[data-group]") : []) {
      if (other.getAttribute("data-group")?.split(" ").some((group) => groups.has(group))) other.classList.add("lit");
    }
    this.litKey = shape?.dataset.key;
    if (this.cursor >= 0) shape?.classList.add("cursor");
    this.tip.hidden = !shape?.dataset.tip || Boolean(this.drag);
    if (!shape || this.tip.hidden) return;
    this.tip.textContent = shape.dataset.tip ?? "";
    const [box, stage] = [shape.getBoundingClientRect(), this.stage.getBoundingClientRect()];
    const left = box.x + box.width / 2 - stage.x - this.tip.offsetWidth / 2;
    this.tip.style.translate = `${Math.max(2, Math.min(left, stage.width - this.tip.offsetWidth - 2))}px ${box.y - stage.y - this.tip.offsetHeight - 6}px`;
  }

  /** @param {PointerEvent} event */
  press(event) {
    const shape = this.under(event);
    this.cursor = -1;
    this.applied = "";
    if (event.button === 0 && shape?.matches(".clickable, .draggable")) {
      this.drag = shape.matches(".draggable") ? (shape.dataset.drag ?? "") : "";
      if (this.drag) this.grip = this.draggables.indexOf(shape);
      // The shape may not outlive the next redraw, so the stage takes the pointer.
      this.stage.setPointerCapture(event.pointerId);
    }
    // A finger may be about to scroll the page, so it acts only once it moves or lifts.
    if (event.pointerType !== "touch") this.move(event);
  }

  /** @param {PointerEvent} event */
  move(event) {
    const shape = this.under(event);
    this.hover = event;
    this.cursor = -1;
    this.light(shape);
    const mayScroll = event.pointerType === "touch" && event.type === "pointermove" && !this.isDraggingVertically;
    if (this.drag === null || (mayScroll && Math.abs(event.movementY) > Math.abs(event.movementX))) return;
    const list = shape?.dataset.set ?? "";
    // A shape that toggles offers another value once redrawn, so one press applies one place only once.
    const place = shape ? `${[...this.drawing.children].indexOf(shape)}` : "";
    if (list && place !== this.applied && !(this.drag && this.applied)) this.set(this.changes(list));
    if (list) this.applied = place;
    if (this.drag) this.follow(this.drag, event);
  }

  /** @param {string} list @param {PointerEvent} event */
  follow(list, event) {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.drawing.getScreenCTM()?.inverse());
    for (const { slider, axis, from, to, min, max, isLog } of this.drags(list)) {
      const share = Math.max(0, Math.min(1, ((axis === "y" ? point.y : point.x) - from) / (to - from)));
      this.set({ [slider.name]: this.controls.snap(slider, isLog ? min * (max / min) ** share : min + (max - min) * share) });
    }
  }

  /** @param {PointerEvent} event */
  release(event) {
    if (event.pointerType === "touch" && !this.applied) this.move(event);
    this.drag = null;
  }

  leave() {
    this.hover = this.drag = null;
    this.cursor = -1;
    this.light();
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (!((this.cursor < 0 && this.dragByKey(event.key)) || this.visitByKey(event.key))) return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** Moves the shape in hand the way that the key points. @param {string} key @returns {boolean} Whether the key does that. */
  dragByKey(key) {
    const notches = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, Home: -Infinity, End: Infinity }[key];
    const drags = this.drags((this.draggables[this.grip] ?? this.draggables[0])?.dataset.drag);
    if (!notches || !drags.length) return false;
    const along = drags.find(({ axis }) => (axis === "y" ? /Up|Down/ : /Left|Right/).test(key));
    // Where there are several rows to drag along, these keys go between them.
    if (!along && /Up|Down/.test(key) && this.draggables.length > 1) return false;
    const { slider } = along ?? drags[0];
    // On the screen, y grows downwards.
    const direction = along ? Math.sign(along.to - along.from) * (along.axis === "y" ? -1 : 1) : 1;
    nudge(slider, notches * direction);
    this.set({ [slider.name]: this.controls.read(slider) });
    return true;
  }

  /** Moves the cursor, or picks the shape under it. @param {string} key @returns {boolean} Whether the key does either. */
  visitByKey(key) {
    const stops = this.stops();
    const next = { ArrowRight: this.cursor + 1, ArrowLeft: this.cursor - 1, Home: 0, End: stops.length - 1 }[key];
    if (next !== undefined) this.cursor = Math.max(0, Math.min(next, stops.length - 1));
    else if (key === "ArrowDown" || key === "ArrowUp") this.cursor = this.nextRow(stops, key === "ArrowDown" ? 1 : -1);
    else if (key === "Enter" || key === " ") this.pick(stops[this.cursor]);
    else if (key === "Escape") this.cursor = -1;
    else return false;
    this.light(stops[this.cursor]);
    this.stage.dispatchEvent(new CustomEvent("warpbook:say", { bubbles: true, detail: stops[this.cursor]?.dataset.tip ?? "" }));
    return true;
  }

  /** Applies a shape's settings, and takes it in hand if it can be dragged. With no shape, starts a visit. @param {SVGElement} [shape] */
  pick(shape) {
    if (!shape) this.cursor = 0;
    if (shape?.matches(".clickable")) this.set(this.changes(shape.dataset.set));
    if (shape?.matches(".draggable")) [this.grip, this.cursor] = [this.draggables.indexOf(shape), -1];
  }

  /** The nearest stop below the cursor, or above it. @param {SVGElement[]} stops @param {number} direction */
  nextRow(stops, direction) {
    if (!stops[this.cursor]) return 0;
    const here = stops[this.cursor].getBoundingClientRect();
    const distances = stops.map((stop) => {
      const box = stop.getBoundingClientRect();
      return (box.y - here.y) * direction > 2 ? Math.hypot(2 * (box.x - here.x), box.y - here.y) : Infinity;
    });
    const least = Math.min(...distances);
    return least < Infinity ? distances.indexOf(least) : this.cursor;
  }
}
