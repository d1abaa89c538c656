// Reads the text of a drawing, which is a flat list of shapes, without asking the browser to parse it.
// A shape's attributes are read only if they are needed, and most shapes of a redraw are known by their text alone.
// A drag is over before the browser has optimised this, so it keeps to plain loops, and makes few objects.

const KEY = ' data-key="';
const TAG = /^[^\s/>]*/;
/** @type {Record<string, string>} */
const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
/** The name in each text that has come before a value, such as ` x=`. The page is quick to take a string that it has
 * seen. @type {Map<string, string>} */
const names = new Map();

/** @param {string} text */
function unescaped(text) {
  if (!text.includes("&")) return text;
  return text.replace(/&(?:#(\w+)|(\w+));/g, (whole, code, name) => (code ? String.fromCodePoint(Number(`0${code}`)) : (ENTITIES[name] ?? whole)));
}

/** @param {string} lead What stands between one attribute's value and the next. */
function learnName(lead) {
  const name = lead.slice(lead.lastIndexOf(" ") + 1, -1);
  names.set(lead, name);
  return name;
}

/** One element of a drawing, as it was last written. */
export class Shape {
  /** @param {string} source From after its `<` to before the next. In attributes and text, `<` and `>` are escaped. */
  constructor(source) {
    this.source = source;
    this.tag = source.startsWith("rect ") ? "rect" : source.startsWith("text ") ? "text" : (TAG.exec(source)?.[0] ?? "");
    const key = source.indexOf(KEY) + KEY.length;
    /** What makes it the same thing from one drawing to the next, or empty. */
    this.key = key >= KEY.length && key < source.indexOf(">") ? source.slice(key, source.indexOf('"', key)) : "";
    /** The element that shows it, once it is painted. @type {Element | undefined} */
    this.element = undefined;
    /** @type {string[] | undefined} */
    this.knownAttributes = undefined;
  }

  /** A shape that is already in the page. Its source matches no drawn one, so the first patch checks it. @param {Element} element */
  static of(element) {
    const shape = new Shape(`${element.localName}>`);
    shape.element = element;
    shape.knownAttributes = element.getAttributeNames().flatMap((name) => [name, element.getAttribute(name) ?? ""]);
    return shape;
  }

  /** Names and values, by turns. */
  get attributes() {
    if (this.knownAttributes) return this.knownAttributes;
    const opening = this.source.slice(0, this.source.indexOf(">"));
    const list = opening.split('"');
    const hasEntities = opening.includes("&");
    list.pop();
    for (let at = 0; at < list.length; at += 2) {
      list[at] = names.get(list[at]) ?? learnName(list[at]);
      if (hasEntities) list[at + 1] = unescaped(list[at + 1]);
    }
    return (this.knownAttributes = list);
  }

  /** An attribute's value, if it has that one. @param {string} name */
  get(name) {
    const list = this.attributes;
    for (let at = 0; at < list.length; at += 2) if (list[at] === name) return list[at + 1];
    return undefined;
  }

  /** The attributes that place a rectangle or a text, which come last. For other shapes, empty. */
  get place() {
    const from = this.source.indexOf(this.tag === "rect" ? ' height="' : ' x="');
    return from < 0 ? "" : this.source.slice(from, this.source.indexOf(">"));
  }

  /** What a `<text>` says. */
  get words() {
    const end = this.source.indexOf(">");
    return this.source[end - 1] === "/" ? "" : unescaped(this.source.slice(end + 1));
  }
}

/** A drawing's `<svg>` itself, and the shapes in it. @param {string} svg */
export function readDrawing(svg) {
  const sources = svg.split("<");
  /** @type {Shape[]} */
  const shapes = [];
  let cell = "";
  for (let at = 2; at < sources.length; at++) {
    if (sources[at][0] === "/") continue;
    const shape = new Shape(sources[at]);
    const { key } = shape;
    // A cell's label goes wherever its cell goes. No key of a widget's own has a space in it.
    if (cell && !key && shape.tag === "text" && shape.get("class")?.includes("in-cell")) shape.key = `${cell} label`;
    cell = key;
    shapes.push(shape);
  }
  return { frame: new Shape(sources[1]), shapes };
}
