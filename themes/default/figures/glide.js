// Carries a shape from where it was to where it now belongs.
// A script moves it, as Safari cannot animate a path from a stylesheet, and no browser can the place of a text.

/** @import { Shape } from "./shapes.js" */

/** Where a shape is. It can glide only between places of one form, whose numbers mean the same things.
 * @typedef {{form: string, numbers: number[]}} Place */

const NUMBER = /-?\d*\.?\d+/g;
/** A path that is one rectangle, with or without hatching. */
const BOX = /^[mM][-\d. ]+h[\d.]+v[\d.]+h[-\d.]+z(m[-\d. ]+l[-\d. ]+)*$/;
/** The attributes that place each kind of shape. @type {Record<string, string[] | undefined>} */
const LENGTHS = { rect: ["x", "y", "width", "height"], circle: ["cx", "cy", "r"], text: ["x", "y"] };

/** @param {Shape} shape @returns {Place} */
export function placeOf(shape) {
  const { tag } = shape;
  const lengths = LENGTHS[tag];
  if (lengths) return { form: tag, numbers: lengths.map((name) => Number(shape.get(name) ?? 0)) };
  const path = shape.get("d") ?? "";
  const numbers = path.match(NUMBER)?.map(Number) ?? [];
  return BOX.test(path) ? { form: "rect", numbers: numbers.slice(0, 4) } : { form: path.replace(NUMBER, "#"), numbers };
}

export class Glide {
  /** A glide to where `shape` belongs, unless it is there already or cannot get there. @param {Place} from @param {Shape} shape */
  static from(from, shape) {
    const to = placeOf(shape);
    const isMoved = from.form === to.form && from.numbers.some((number, at) => number !== to.numbers[at]);
    return isMoved && shape.element ? new Glide(shape, shape.element, from, to) : undefined;
  }

  /** @param {Shape} shape @param {Element} element @param {Place} from @param {Place} to */
  constructor(shape, element, from, to) {
    this.shape = shape;
    this.element = element;
    this.from = from;
    this.to = to;
    /** For a path, the text round its numbers. @type {string[] | undefined} */
    this.commands = undefined;
    /** Where it is on the screen. */
    this.now = from;
  }

  /** Gives `write` each attribute that puts the shape at a place on its way.
   * @param {number[]} numbers @param {(name: string, value: string) => void} write */
  place(numbers, write) {
    const lengths = LENGTHS[this.shape.tag];
    const { form, numbers: ends } = this.to;
    if (lengths) {
      // Text too moves by its `x` and `y`: with a transform it is laid out just the same, and styled as well.
      for (let at = 0; at < lengths.length; at++) if (this.from.numbers[at] !== ends[at]) write(lengths[at], `${numbers[at]}`);
    } else if (form !== "rect") {
      this.commands ??= form.split("#");
      write("d", this.commands.map((commands, at) => `${commands} ${numbers[at] ?? ""}`).join(""));
    } else {
      // Hatching has more lines in a larger rectangle, so it is stretched rather than drawn again.
      const [[x, y, width, height], [endX, endY, endWidth, endHeight]] = [numbers, ends];
      const [across, down] = [endWidth ? width / endWidth : 1, endHeight ? height / endHeight : 1];
      write("transform", `matrix(${across} 0 0 ${down} ${x - endX * across} ${y - endY * down})`);
      write("vector-effect", "non-scaling-stroke");
    }
  }

  /** @param {number} share How much of the way it has come, from 0 to 1. */
  show(share) {
    const numbers = this.from.numbers.map((from, at) => Math.round(100 * (from + (this.to.numbers[at] - from) * share)) / 100);
    this.now = { form: this.to.form, numbers };
    this.place(numbers, (name, value) => this.element.setAttribute(name, value));
  }

  /** Leaves the element exactly as it was drawn. */
  finish() {
    this.place(this.to.numbers, (name) => {
      const value = this.shape.get(name);
      if (value === undefined) this.element.removeAttribute(name);
      else this.element.setAttribute(name, value);
    });
  }
}
