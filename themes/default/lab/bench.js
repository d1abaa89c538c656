// One lab: joins its editor, its saved code, its runs and its panels. A panel sees the lab through this class.

import { Checker } from "./checker.js";
import { Desk } from "./desk.js";
import { Editor } from "./editor.js";
import { plainLaunch } from "./fields.js";
import { download, Files } from "./files.js";
import { Fitter } from "./fitter.js";
import { dialectOf, TRITON } from "./guess.js";
import { linkTo } from "./link.js";
import { Notice } from "./notice.js";
import { hasPanel, Panels } from "./panels.js";
import { Room } from "./room.js";
import { Runner } from "./runner.js";
import { Runs } from "./runs.js";
import { statementAround } from "./statements.js";
import { make, part } from "./text.js";
import { Workspace } from "./workspace.js";
/** @import { Finding } from "./panel.js" */
/** @import { CountedLine, Findings, Job } from "./text.js" */

const PLAYGROUND = phrase("playground.title");

export class Bench {
  /** @param {HTMLElement} root */
  constructor(root) {
    const title = root.parentElement?.querySelector(".lab-title")?.lastChild?.textContent?.trim();
    this.root = root;
    this.exercise = root.dataset.exercise ?? "";
    /** The GPU that the reader chose for estimates, if they have. @type {string | undefined} */
    this.gpu = undefined;
    this.desk = new Desk(root);
    this.editor = new Editor(part(root, ".lab-editor"), phrase("lab.editor", { title: title ?? PLAYGROUND }), {
      fields: () => this.desk.fields,
      setFields: (fields) => this.desk.turnTo(this.desk.starter, { source: this.editor.text, fields }),
      edited: (erased) => this.#edited(erased),
      choose: (line) => this.#inspect(line),
      wantBreakpoints: () => {
        this.open("debugger");
        return hasPanel("debugger");
      },
    });
    this.notice = new Notice(() => part(root, "[data-action=reset]").focus({ preventScroll: true }));
    this.workspace = new Workspace(this);
    this.runs = new Runs(this);
    this.panels = new Panels(this, this.desk.id, this.runs.results.root);
    this.checker = new Checker(this);
    this.fitter = new Fitter(this);
    this.files = new Files(this);
    this.room = new Room(root, title ?? "");
    this.exporter = warpbook.button(phrase("workbench.to_gpu"), () => this.#takeToGpu());
    this.#arrange();
    this.#listen();
    this.workspace.open(this.desk.starter);
  }

  /** Puts the code and the results in a pane each. */
  #arrange() {
    const { root } = this;
    const [frame, bar] = [part(root, ".widget-panel"), part(root, ".lab-bar")];
    const focused = /** @type {HTMLElement | null} */ (root.querySelector(":focus"));
    const code = make("div", { class: "lab-work" }, this.notice.root, this.workspace.banner.root, ...[...frame.children].filter((child) => child !== bar));
    frame.append(code, this.panels.root);
    this.editor.root.after(this.files.root);
    this.runs.results.root.prepend(this.room.task);
    this.runs.results.root.append(make("p", { class: "lab-part lab-export" }, this.exporter, make("span", {}, phrase("workbench.to_gpu_help"))));
    root.classList.add("live");
    root.classList.toggle("debuggable", hasPanel("debugger"));
    focused?.focus({ preventScroll: true });
  }

  #listen() {
    const { root, editor, desk, runs, workspace } = this;
    const actions = {
      run: () => (runs.isRunning ? runs.stop() : this.run()),
      open: () => this.files.pick(),
      download: () => this.files.download(),
      share: () => this.#share(),
      reset: () => this.#reset(),
      expand: () => this.room.toggle(),
      fit: () => this.fitter.fit(),
    };
    for (const [name, action] of Object.entries(actions)) root.querySelector(`[data-action=${name}]`)?.addEventListener("click", action);
    for (const field of desk.inputs) field.addEventListener("input", () => this.#edited());
    desk.mode.row?.addEventListener("change", () => {
      this.#edited();
      desk.mode.settle();
      runs.clear();
    });
    desk.chooser?.addEventListener("change", () => workspace.choose(desk.nearest(desk.chooser?.value ?? "")));
    for (const radio of desk.radios) radio.addEventListener("change", () => workspace.choose(desk.nearest(desk.starter.example, radio.value)));
    root.addEventListener("keydown", (event) => this.#key(event), true);
    editor.view.contentDOM.addEventListener("click", ({ target }) => {
      // A statement's counters stand on one of its lines, and a press on any of them will do.
      const [first, last] = statementAround(editor.text, editor.line);
      const counted = this.shown?.run.lines?.filter(({ line }) => first <= line && line <= last && editor.margin.rows.has(line)) ?? [];
      const line = counted.findLast(({ line }) => line <= editor.line) ?? counted[0];
      if (line && this.isFresh && !(/** @type {Element} */ (target).closest("button"))) runs.inspect(line);
    });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    const isCommand = event.ctrlKey || event.metaKey;
    const isTyping = target.isContentEditable || target.matches("input:not([type=radio], [type=range], [type=checkbox]), textarea");
    if (event.key === "Enter" && (isCommand || this.desk.inputs.some((input) => input === target))) {
      if (!this.runs.isRunning) this.run();
    } else if (isCommand && event.key.toLowerCase() === "z" && !isTyping) {
      this.editor.undo(event.shiftKey);
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  /** The code as it is now, on one launch. @returns {Job} */
  job(index = this.exercise ? this.runs.index : 0) {
    return [this.editor.text, this.dialect, this.exercise, index, this.exercise ? [] : plainLaunch(this.desk.fields, this.dialect)];
  }

  /** The language in which the code is run. */
  get dialect() {
    return dialectOf(this.editor.text, this.editor.language, this.desk.fields.kernel);
  }

  /** Triton has no blocks and no warps, so their fields and panels go. */
  #suitDialect() {
    const isTriton = this.dialect === TRITON;
    this.root.classList.toggle("triton", isTriton);
    this.panels.offer(!isTriton);
  }

  /** The last results of the launch on show. */
  get shown() {
    return this.runs.shown;
  }

  /** Whether the results are those of the code and the launch as they are now. */
  get isFresh() {
    return this.runs.isFresh;
  }

  /** Whether Run would run `main`. */
  get isProgram() {
    return this.desk.mode.isProgram;
  }

  /** Whether the lab fills the window. */
  get isWide() {
    return this.room.isWide;
  }

  /** The runner that Run uses, and stops. */
  get runner() {
    return this.runs.runner;
  }

  /** @param {(progress: any) => void} [hear] */
  newRunner(hear) {
    return new Runner(() => this.desk.headers, hear);
  }

  run() {
    this.workspace.moveForeign();
    this.checker.cancel();
    return this.runs.run();
  }

  /** Shows a panel. @param {string} name @param {unknown} [request] */
  open(name, request) {
    return this.panels.open(name, request);
  }

  /** @param {string} words @param {Node[]} more */
  tell(words, ...more) {
    this.notice.tell(words, ...more);
  }

  /** Has the debugger show what caused a finding of the last run. @param {Finding} finding */
  goToMoment(finding) {
    const { program, shown } = this.runs;
    return this.open("debugger", { ...finding, job: (program ?? shown)?.job, isProgram: program !== undefined });
  }

  /** Follows the opening of other code. */
  opened() {
    this.notice.clear();
    this.checker.cancel();
    this.editor.unmark();
    this.files.show();
    this.#suitDialect();
    this.panels.changed("opened");
    this.runs.clear();
  }

  /** Follows the end of a run, or the clearing of its results. @param {Findings} [run] */
  ran(run) {
    const canExport = this.exercise && this.editor.language === "cu" && run && !run.error;
    this.exporter.parentElement?.toggleAttribute("hidden", !canExport);
    for (const input of this.desk.inputs) input.ariaInvalid = input.name === run?.error?.field ? "true" : null;
    if (run) this.checker.cancel();
    if (run && (run.error || this.panels.chosen === "versions")) this.open("results");
    this.panels.changed("result");
  }

  /** @param {string} [erased] */
  #edited(erased) {
    // A remark about the code, such as a link to it, is about the code as it was.
    if (!["language", "storage"].includes(this.notice.topic)) this.notice.clear();
    this.desk.mode.follow(this.editor.text, this.editor.language);
    this.workspace.save(erased);
    this.files.show();
    this.#suitDialect();
    this.runs.edited();
    this.checker.edited();
    for (const input of this.desk.inputs) input.ariaInvalid = null;
    this.panels.changed("code");
  }

  /** @param {CountedLine} line */
  async #inspect(line) {
    this.open("results");
    await this.runs.inspect(line);
    this.runs.inspector.root.scrollIntoView({ block: "nearest" });
  }

  #reset() {
    const { starter, changes } = this.desk;
    if (this.editor.text === starter.source && !changes) return this.tell(phrase("lab.unchanged"));
    const startAgain = () => {
      this.notice.clear();
      this.workspace.replace(starter);
      this.runs.clear();
      this.editor.focus();
    };
    this.tell(phrase("lab.confirm_reset"), warpbook.button(phrase("lab.start_again"), startAgain));
  }

  async #share() {
    const { language, example } = this.desk.starter;
    const link = await linkTo(this.desk.id, { ...this.workspace.work, language, example });
    const field = make("input", { readonly: "", value: link, "aria-label": phrase("lab.link") });
    const isCopied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
    const isLocal = location.protocol === "file:" || /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
    this.tell([isCopied ? phrase("lab.link_copied") : phrase("lab.copy_link"), isLocal ? phrase("workbench.local_link") : ""].join(" ").trim(), field);
    if (!isCopied) field.select();
  }

  async #takeToGpu() {
    /** @type {import("./text.js").GpuProgram | null} */
    const made = await this.runner.call("gpuProgram", "cu", this.editor.text, this.exercise);
    if (made?.error) this.runs.fail(/** @type {any} */ (made));
    else if (made) download(made.name, made.text);
  }
}
