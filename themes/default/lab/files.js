// Files on the reader's own machine: opening or dropping code with its headers, and downloading it.

import { HEADER } from "./desk.js";
import { dialectOf, kernelIn } from "./guess.js";
import { make } from "./text.js";
/** @import { Bench } from "./bench.js" */

/** @typedef {{name: string, text: string}} TextFile */

/** The most source that the lab takes. */
const MOST_BYTES = 1 << 20;
const HEADER_EXTENSIONS = ["h", "cuh", "hpp", "hh", "hxx", "inc", "inl"];
/** The language of each kind of file that can be run. @type {Map<string, string>} */
const LANGUAGES = new Map([["cu", "cu"], ["cpp", "cu"], ["cc", "cu"], ["py", "py"], ["rs", "rs"]]);
const INCLUDE = /^[ \t]*#[ \t]*include[ \t]*["<](?:[^">\n]*[/\\])?([^">\n]+)[">].*/gm;

/** @param {string} name */
const extensionOf = (name) => name.match(/\.(\w+)$/)?.[1].toLowerCase() ?? "";

/** Text in UTF-8, in UTF-16 with its mark, or else in Windows' Western encoding. Throws the words for what is not text.
 * @param {File} file @returns {Promise<TextFile>} */
async function read(file) {
  const { name } = file;
  if (!LANGUAGES.has(extensionOf(name)) && !HEADER_EXTENSIONS.includes(extensionOf(name))) throw new Error(phrase("files.unknown", { name }));
  if (file.size > MOST_BYTES) throw new Error(phrase("files.too_large", { name }));
  const buffer = await file.arrayBuffer().catch(() => undefined);
  if (!buffer) throw new Error(phrase("files.not_text", { name }));
  const bytes = new Uint8Array(buffer);
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  let text;
  try {
    text = new TextDecoder(marked ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    text = new TextDecoder("windows-1252").decode(bytes);
  }
  if (text.includes("\0")) throw new Error(phrase("files.not_text", { name }));
  return { name, text: text.replace(/\r\n?/g, "\n") };
}

/** The file to run, if there is one among these. The others are its headers. @param {TextFile[]} files */
function mainOf(files) {
  const included = new Set(files.flatMap(({ text }) => [...text.matchAll(INCLUDE)].map((match) => match[1])));
  const mains = files.filter(({ name }) => LANGUAGES.has(extensionOf(name)) && !included.has(name));
  if (mains.length > 1) throw new Error(phrase("files.several", { names: mains.map(({ name }) => name).join(", ") }));
  return mains.at(0);
}

/** A text with each header in place of the first line that includes it. @param {string} text @param {TextFile[]} headers @returns {string} */
function withHeadersPasted(text, headers, pasted = new Set()) {
  return text.replace(INCLUDE, (line, name) => {
    const header = headers.find((header) => header.name === name);
    if (!header || pasted.has(name)) return header ? "" : line;
    return withHeadersPasted(header.text.trimEnd(), headers, pasted.add(name));
  });
}

/** @param {string} name @param {string} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export class Files {
  /** The headers of the open code. */
  root = make("div", { class: "lab-headers", hidden: "" });
  #picker = make("input", { type: "file", multiple: "", hidden: "", accept: [...LANGUAGES.keys(), ...HEADER_EXTENSIONS].map((end) => `.${end}`).join() });
  /** The headers on show, so that typing does not draw them again. */
  #listed = "";

  /** @param {Bench} bench */
  constructor(bench) {
    const { root } = bench;
    this.bench = bench;
    root.append(this.#picker);
    this.#picker.addEventListener("change", () => this.open([...(this.#picker.files ?? [])]).then(() => (this.#picker.value = "")));
    /** @param {DragEvent} event */
    const drag = (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      // Otherwise the browser would leave the page for the file, or the editor would type it in.
      event.preventDefault();
      event.stopPropagation();
      root.classList.toggle("dropping", event.type === "dragover");
      if (event.type === "drop") this.open([...event.dataTransfer.files]);
    };
    for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) root.addEventListener(type, drag, true);
  }

  pick() {
    this.#picker.click();
  }

  /** Opens a file with its headers, or adds headers to the open code. @param {File[]} chosen */
  async open(chosen) {
    const { desk, workspace } = this.bench;
    try {
      const files = await Promise.all(chosen.map(read));
      if (!files.length) return;
      const main = mainOf(files);
      const headers = files.filter((file) => file !== main);
      const language = main ? (LANGUAGES.get(extensionOf(main.name)) ?? "") : desk.starter.language;
      const starter = desk.homeOf(dialectOf(main?.text ?? "", language));
      if (!starter) throw new Error(phrase("files.no_language", { name: main?.name }));
      if (headers.length && language !== "cu") throw new Error(phrase("files.no_headers"));
      if (starter !== desk.starter) workspace.choose(starter);
      const { source, fields } = workspace.work;
      const text = main?.text ?? source;
      const added = Object.fromEntries(headers.map(({ name, text }) => [HEADER + name, text]));
      // An exercise is graded as one text. A file that comes again without its headers keeps them.
      if (this.bench.exercise) workspace.replace({ source: withHeadersPasted(text, headers), fields });
      else workspace.replace({ source: text, fields: { ...fields, ...added, ...(main && { run: "program" }) } });
      this.bench.tell(phrase("files.opened", { names: files.map(({ name }) => name).join(", ") }));
    } catch (error) {
      this.bench.tell(phrase("progress.refused", { reason: /** @type {Error} */ (error).message }));
    }
  }

  /** Lists the headers of the open code. */
  show() {
    const { desk, workspace, editor } = this.bench;
    const names = Object.keys(desk.headers);
    const opened = Object.keys(desk.openedHeaders);
    const listed = JSON.stringify([names, opened]);
    if (listed === this.#listed) return;
    this.#listed = listed;
    const chips = names.map((name) => {
      const remove = warpbook.button("×", () => {
        const { source, fields } = workspace.work;
        delete fields[HEADER + name];
        workspace.replace({ source, fields });
        editor.focus();
      });
      const save = warpbook.button(name, () => download(name, desk.headers[name]));
      [remove.ariaLabel, save.title] = [phrase("files.remove", { name }), phrase("lab.download")];
      return make("span", {}, save, ...(opened.includes(name) ? [remove] : []));
    });
    this.root.replaceChildren(phrase("files.headers"), ...chips);
    this.root.hidden = !names.length;
  }

  /** Downloads the code under its file's name, or else its kernel's. */
  download() {
    const { desk, editor } = this.bench;
    const chosen = desk.fields.kernel?.match(/(\w+)\s*(<.*)?$/)?.[1];
    const kernel = chosen && editor.text.includes(chosen) ? chosen : kernelIn(editor.text, this.bench.dialect);
    download(desk.fileName ?? `${kernel || desk.starter.example || desk.id.replace(/^exercise-/, "")}.${extensionOf(`.${editor.language}`)}`, editor.text);
  }
}
