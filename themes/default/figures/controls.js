// Reads and sets a figure's controls. The build made them, so they only need keeping in step.

import { engine } from "./engine.js";
import { readNumber } from "./notation.js";
import { showAttribute, showText } from "./readouts.js";
import { stepOf } from "./sliders.js";
/** @import { Outcome, Refusal, Settings } from "./engine.js" */

/** @typedef {HTMLInputElement | HTMLSelectElement} Field */

/** Sets a property unless it is right already, as setting it costs a layout either way.
 * @template {keyof HTMLInputElement} K @param {HTMLInputElement} field @param {K} name @param {HTMLInputElement[K]} value */
function change(field, name, value) {
  if (field[name] !== value) field[name] = value;
}

export class Controls {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.fields = /** @type {Field[]} */ ([...root.querySelectorAll(".widget-controls [name]")]);
    this.named = new Map([...this.fields].reverse().map((field) => [field.name, field]));
    this.presets = [...root.querySelectorAll("[data-preset]")].map((button) => ({ button, values: Object.entries(JSON.parse(button.getAttribute("data-preset") ?? "")) }));
  }

  /** The first field with this name. @param {string} name */
  find(name) {
    return /** @type {HTMLInputElement | undefined} */ (this.named.get(name));
  }

  /** A field's value as its parameter's text. @param {HTMLInputElement} field */
  read(field) {
    if (field.type === "checkbox") return `${field.checked}`;
    if (field.type !== "range") return field.value;
    // At the end of time a figure stays at the end, however long the other controls make it.
    if (field.name === "step" && field.dataset.rate) return field.value === field.max ? "end" : field.value;
    return this.snap(field, "log" in field.dataset ? 2 ** field.valueAsNumber : field.valueAsNumber);
  }

  /** A typed number, or NaN. A book's own `figure.js` may call this. @param {string} text */
  static parse(text) {
    return readNumber(text, { unit: "%" })[0] ?? NaN;
  }

  /** The nearest value that a slider can take, as text. @param {HTMLInputElement} slider @param {number} value */
  snap(slider, value) {
    const log = "log" in slider.dataset;
    const [min, max, step] = [Number(slider.min), Number(slider.max), stepOf(slider)];
    const unwarp = (/** @type {number} */ place) => (log ? Number((2 ** place).toPrecision(place % 1 ? 5 : 15)) : place);
    let place = log ? Math.log2(value) : value;
    if (step) place = min + Math.round((place - min) / step) * step;
    let snapped = Number(unwarp(place).toPrecision(step ? 12 : 3));
    if (!step && !log) snapped = Number(place.toFixed(Math.min(20, Math.max(0, 2 - Math.floor(Math.log10((max - min) / 2))))));
    if (log && step) snapped = Math.round(snapped);
    return `${Math.min(Math.max(snapped || 0, unwarp(min)), unwarp(max))}`;
  }

  /** Shows the settings in every field but the one in the reader's hand, and which presets they match.
   * @param {Settings} settings @param {Outcome} drawing @param {EventTarget | null} held */
  show(settings, drawing, held) {
    for (const field of /** @type {HTMLInputElement[]} */ (this.fields)) {
      const text = settings[field.name];
      if (field.type === "radio") change(field, "checked", field.value === text);
      else if (field.type === "checkbox") change(field, "checked", text === "true");
      else if (field.type === "range") this.showSlider(field, text, drawing, field === held);
      else if (field.value !== text) field.value = text;
      this.mark(field, drawing.refusal);
    }
    for (const { button, values } of this.presets) showAttribute(button, "aria-pressed", `${values.every(([name, value]) => settings[name] === value)}`);
  }

  /** @param {HTMLInputElement} slider @param {string} text @param {Outcome} drawing @param {boolean} held */
  showSlider(slider, text, drawing, held) {
    const warp = (/** @type {number} */ value) => ("log" in slider.dataset ? Math.log2(value) : value);
    const limit = drawing.limits[slider.name];
    if (limit !== undefined) change(slider, "max", `${warp(Math.min(limit, Number(slider.dataset.top ?? Infinity)))}`);
    if (!held) change(slider, "value", text === "end" ? slider.max : `${Math.max(warp(Number(text)), Number(slider.min))}`);
    let shown = drawing.params[slider.name] ?? (text === "end" ? slider.max : text);
    const count = (/** @type {string} */ step) => engine.display("ordinal" in slider.dataset ? `${step}+1` : step);
    if (slider.dataset.rate) shown = phrase("figure.step", { step: count(slider.value), last: count(slider.max) });
    const label = slider.nextElementSibling?.querySelector("span, input");
    if (label instanceof HTMLInputElement) {
      change(label, "value", shown);
      change(label, "size", Math.max(1, shown.length));
    } else if (label) showText(label, shown);
    showAttribute(slider, "aria-valuetext", `${shown} ${label?.nextElementSibling?.textContent ?? ""}`);
  }

  /** Flags the field at fault, and underlines the mistake in it. @param {HTMLInputElement} field @param {Refusal} [refusal] */
  mark(field, refusal) {
    const wrong = refusal?.param === field.name;
    if (wrong) field.setAttribute("aria-invalid", "true");
    else field.removeAttribute("aria-invalid");
    const marks = field.previousElementSibling;
    if (!marks?.matches(".field-marks")) return;
    marks.replaceChildren();
    if (!wrong || !refusal.span) return;
    const bytes = new TextEncoder().encode(field.value);
    const [before, mistake] = [bytes.slice(0, refusal.span[0]), bytes.slice(...refusal.span)].map((part) => new TextDecoder().decode(part));
    marks.append(before, Object.assign(document.createElement("mark"), { textContent: mistake || " " }), " ".repeat(200));
    marks.scrollLeft = field.scrollLeft;
  }
}
