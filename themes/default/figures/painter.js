// Keeps a drawing in the page up to date, and lets its keyed shapes glide.

import { Glide, placeOf } from "./glide.js";
import { patch, rewrite } from "./patch.js";
import { readDrawing, Shape } from "./shapes.js";

const LONGEST_GLIDE_MS = 360;
/** Changes that come faster than this are a motion already, and gliding would only make it lag. */
const SHORTEST_GLIDE_MS = 50;
const FRAME_MS = 1000 / 60;
const stillness = matchMedia("(prefers-reduced-motion: reduce), print");

export class Painter {
  /** @param {Element} svg @param {() => void} rested Called when the shapes have come to the end of a glide. */
  constructor(svg, rested) {
    this.svg = svg;
    this.rested = rested;
    this.frame = Shape.of(svg);
    this.shapes = [...svg.children].map(Shape.of);
    /** The shapes on their way, by key. @type {Map<string, Glide>} */
    this.glides = new Map();
    this.ticker = 0;
    /** When the reader last changed the drawing. */
    this.changedAt = -Infinity;
    addEventListener("beforeprint", () => this.finish());
  }

  /** Shows a drawing. All but the places of gliding shapes is right at once.
   * @param {string} text @param {boolean} mayGlide @returns {Element[]} The elements that are new or changed. */
  paint(text, mayGlide) {
    // A glide takes no longer than the reader took since the last change, so it keeps up with a drag or a player.
    const duration = Math.min(LONGEST_GLIDE_MS, performance.now() - this.changedAt);
    const [olds, interrupted, { frame, shapes }] = [this.shapes, this.glides, readDrawing(text)];
    this.finish();
    rewrite(this.svg, this.frame, frame);
    const changed = patch(this.svg, olds, shapes);
    Object.assign(this, { frame, shapes });
    if (!mayGlide) return changed;
    if (duration >= SHORTEST_GLIDE_MS && !stillness.matches) this.start(olds, interrupted, duration);
    this.changedAt = performance.now();
    return changed;
  }

  /** Sets each keyed shape off from where it was last seen. @param {Shape[]} olds @param {Map<string, Glide>} interrupted @param {number} duration */
  start(olds, interrupted, duration) {
    /** @type {Map<string, Shape>} */
    const keyed = new Map();
    for (const old of olds) if (old.key) keyed.set(old.key, old);
    for (const shape of keyed.size ? this.shapes : []) {
      const old = keyed.get(shape.key);
      keyed.delete(shape.key);
      const from = old && (interrupted.get(shape.key)?.now ?? (old.source !== shape.source && placeOf(old)));
      const glide = from && Glide.from(from, shape);
      if (glide) this.glides.set(shape.key, glide);
    }
    if (!this.glides.size) return;
    // The first frame already shows some of the way.
    const began = performance.now() - FRAME_MS;
    const tick = (/** @type {number} */ elapsed) => {
      if (elapsed >= duration) {
        this.finish();
        return this.rested();
      }
      for (const glide of this.glides.values()) glide.show(1 - (1 - elapsed / duration) ** 2);
      this.ticker = requestAnimationFrame(() => tick(performance.now() - began));
    };
    tick(FRAME_MS);
  }

  /** Puts every shape where it belongs. */
  finish() {
    cancelAnimationFrame(this.ticker);
    for (const glide of this.glides.values()) glide.finish();
    this.glides = new Map();
  }
}
