// A Triton line up close: which part of a tensor each program loads or stores there, with one program's tile picked out.

import { readNumber } from "../figures/numbers.js";
import { cellAt, cellPaths, coordinates, expanded, indices, product, rules, shape } from "./cells.js";
import { capitalised, grouped, make, prose } from "./text.js";
/** @import { Runner } from "./runner.js" */
/** @import { Job, LabError } from "./text.js" */

/** The programs that touch an element: how many, and the numbers of the first and the last.
 * @typedef {[count: number, first: number, last: number]} Visitors */
/** What the WebAssembly's `footprint` answers. A mark is a class: `now`, `masked`, `own`, or empty.
 * @typedef {{error?: LabError, accesses: string[], index: number, program: number, grid: number[], sentence: string,
 *   tensor: Tensor | null}} Touched */
/** @typedef {{name: string, shape: number[], columns: number, visitors: [number, Visitors][], marks: [number, string][]}} Tensor */

/** The largest cell and the tallest picture, in pixels. */
const [CELL, HEIGHT] = [18, 320];
/** The most lines between the programs' parts. Where there would be more, they would hide the parts. */
const MOST_BORDERS = 6000;

/** @type {Record<string, string>} */
const KEYS = {
  now: phrase("triton.this_access"),
  own: phrase("triton.other_accesses"),
  masked: phrase("triton.pointed_at"),
  other: phrase("triton.other_program"),
  several: phrase("triton.several_programs"),
  none: phrase("triton.untouched"),
};

/** The lines between cells that different programs touch. @param {string[]} parts @param {number} columns */
function borders(parts, columns) {
  const lines = parts.flatMap((part, at) => {
    const corner = `M${at % columns} ${Math.floor(at / columns)}`;
    return [at % columns > 0 && parts[at - 1] !== part ? `${corner}v1` : [], at >= columns && parts[at - columns] !== part ? `${corner}h1` : []].flat();
  });
  return shape("path", { class: "borders", d: lines.length <= MOST_BORDERS ? lines.join("") : "" });
}

/** A name in the middle of each part that is solid, and has room for it.
 * @param {Visitors[]} visitors @param {string[]} parts @param {string[]} classes @param {number} columns @param {number[]} cell @param {number[]} grid */
function labels(visitors, parts, classes, columns, [width, height], grid) {
  /** @type {Map<string, {left: number, right: number, top: number, bottom: number, cells: number}>} */
  const boxes = new Map();
  parts.forEach((part, at) => {
    const [x, y] = [at % columns, Math.floor(at / columns)];
    const box = boxes.get(part) ?? { left: x, right: x, top: y, bottom: y, cells: 0 };
    boxes.set(part, Object.assign(box, { left: Math.min(box.left, x), right: Math.max(box.right, x), bottom: y, cells: box.cells + 1 }));
  });
  return [...boxes].flatMap(([part, { left, right, top, bottom, cells }]) => {
    const [across, down] = [right + 1 - left, bottom + 1 - top];
    const middle = Math.floor(top + down / 2) * columns + Math.floor(left + across / 2);
    if (parts[middle] !== part || !visitors[middle][0] || cells < (across * down) / 2) return [];
    const [count, first] = visitors[middle];
    const text = count > 1 ? `×${grouped(count)}` : coordinates(first, grid);
    if (across * width < 6.5 * text.length + 4 || down * height < 13) return [];
    return shape("text", { x: `${(left + across / 2) * width}`, y: `${(top + down / 2) * height}`, class: classes[middle] }, text);
  });
}

export class Footprint {
  /** The launch and the line on show. @type {{job: Job, line: number, programs: number} | undefined} */
  #subject;
  /** @type {Touched | undefined} */
  #answer;
  /** Counts the drawings asked for, so that a late one is dropped. */
  #asked = 0;

  /** @param {Runner} runner */
  constructor(runner) {
    this.runner = runner;
    this.program = make("input", { inputmode: "numeric" });
    this.access = make("select", {});
    const controls = make("div", { class: "lab-choice" }, make("label", {}, phrase("triton.program"), this.program), make("label", {}, phrase("lab.access"), this.access));
    this.sentence = make("p", { class: "lab-sentence", "aria-live": "polite" });
    this.stage = make("div", { class: "lab-footprint" });
    this.root = make("div", {}, controls, this.sentence, this.stage);

    controls.addEventListener("change", () => this.#choose(readNumber(this.program.value)[0] ?? NaN));
    this.program.addEventListener("keydown", (event) => {
      const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (!by) return;
      event.preventDefault();
      this.#choose((readNumber(this.program.value)[0] || 0) + by);
    });
    let width = 0;
    // Drawing changes the stage's height, so only a new width may cause it.
    new ResizeObserver(() => {
      if (width === this.stage.clientWidth) return;
      width = this.stage.clientWidth;
      requestAnimationFrame(() => this.#drawPicture());
    }).observe(this.stage);
  }

  /** Opens on the first program that runs the line. @param {Job} job @param {number} line @param {number} programs */
  show(job, line, programs) {
    [this.#subject, this.#answer] = [{ job, line, programs }, undefined];
    this.sentence.replaceChildren();
    this.stage.replaceChildren();
    return this.#ask(undefined, 0);
  }

  /** @param {number} wanted A program's number, which is brought into range. */
  #choose(wanted) {
    if (Number.isNaN(wanted)) return this.sentence.replaceChildren(phrase("triton.not_number"));
    const program = Math.max(0, Math.min((this.#subject?.programs ?? 1) - 1, Math.floor(wanted)));
    this.program.value = `${program}`;
    this.#ask(program, Math.max(0, this.access.selectedIndex));
  }

  /** @param {number | undefined} program @param {number} index Which of its accesses on the line. */
  async #ask(program, index) {
    if (!this.#subject) return;
    const [asked, { job, line }] = [++this.#asked, this.#subject];
    this.root.ariaBusy = "true";
    /** @type {Touched | null} */
    const answer = await this.runner.callOn("Trial", job[1], job, "footprint", line, program, index);
    if (asked !== this.#asked) return;
    this.root.ariaBusy = "false";
    this.#answer = answer && !answer.error ? answer : undefined;
    const names = this.#answer?.accesses ?? [];
    if (this.#answer) this.program.value = `${this.#answer.program}`;
    this.access.replaceChildren(...names.map((name, at) => new Option(`${at + 1}: ${name}`, "", false, at === answer?.index)));
    this.access.disabled = !names.length;
    this.sentence.replaceChildren(...prose(answer ? capitalised(answer.error?.message ?? answer.sentence) : phrase("lab.stopped")));
    this.#drawPicture();
  }

  #drawPicture() {
    const answer = this.#answer;
    const room = this.stage.clientWidth;
    if (room) this.stage.replaceChildren(...(answer?.tensor ? this.#picture(answer.tensor, answer, room) : []));
  }

  /** @param {Tensor} tensor @param {Touched} answer @param {number} room The width that it may take. */
  #picture({ name, shape: axes, columns, ...runs }, { grid, program }, room) {
    const [visitors, marks] = [expanded(runs.visitors), expanded(runs.marks)];
    const rows = Math.ceil(visitors.length / columns);
    // Cells are square, unless that would leave a long, thin tensor too small to read.
    const [widest, tallest] = [Math.min(CELL, room / columns), Math.min(CELL, HEIGHT / rows)];
    const square = Math.min(widest, tallest);
    const cell = [Math.min(widest, Math.max(square, 160 / columns)), Math.min(tallest, Math.max(square, 128 / rows))].map((side) => (side > 4 ? Math.floor(side) : side));

    const classes = visitors.map(([count], at) => marks[at] || (count > 1 ? "several" : count ? "other" : "none"));
    const parts = visitors.map(String);
    const lines = [...(Math.min(...cell) >= 6 ? [rules(rows, columns)] : []), borders(parts, columns)];
    const cells = shape("g", { transform: `scale(${cell.join(" ")})` }, ...cellPaths(classes, columns), ...lines);
    const size = { width: `${columns * cell[0]}`, height: `${rows * cell[1]}` };
    const svg = shape("svg", { ...size, role: "img", "aria-label": phrase("triton.map", { name }) }, cells, ...labels(visitors, parts, classes, columns, cell, grid));

    const length = product(axes);
    const layout = axes.length > 1 && axes.at(-1) === columns ? `\`${name}\`, ${axes.join(" × ")}.` : phrase("triton.in_rows", { name: `\`${name}\``, length: grouped(length), columns });
    const resting = [layout, visitors.length < length ? phrase("triton.first_drawn", { number: grouped(visitors.length) }) : "", phrase("triton.press")].join(" ");
    const tip = make("p", { class: "lab-tip" }, ...prose(resting));
    svg.addEventListener("pointermove", (event) => {
      const at = cellAt(svg, event, rows, columns);
      const [count, ...ends] = visitors[at] ?? [0];
      const [element, first, last] = [`\`${name}${indices(at, axes)}\``, ...ends.map((number) => coordinates(number, grid))];
      const who = count > 1 ? phrase("triton.by_several", { number: grouped(count), first, last }) : count ? phrase("triton.by_one", { program: first }) : KEYS.none;
      tip.replaceChildren(...prose(at in visitors ? `${element}: ${who}` : resting));
    });
    svg.addEventListener("pointerleave", () => tip.replaceChildren(...prose(resting)));
    svg.addEventListener("click", (event) => {
      const [count, first, last] = visitors[cellAt(svg, event, rows, columns)] ?? [0, 0, 0];
      if (count) this.#choose(first === program ? last : first);
    });
    const shown = new Set(classes);
    const keys = Object.entries(KEYS).flatMap(([mark, words]) => (shown.has(mark) ? [make("span", { class: mark }, words)] : []));
    return [svg, make("p", { class: "lab-key" }, ...keys), tip];
  }
}
