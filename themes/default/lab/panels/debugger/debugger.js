// The Debugger tab: the place that it has come to, and the way there from a fault or a wrong element. What is shown at
// that place is for warps.js and triton.js to say.

import { indices, product } from "../../cells.js";
import { make, prose } from "../../text.js";
import { Controls, motionOf } from "./controls.js";
import { numberField, problem, redraw } from "./parts.js";
/** @import { Change, Lab, Moment } from "../../panel.js" */
/** @import { Fault, LabError } from "../../text.js" */
/** @import { Cause, Place, Session, Stop, View } from "./session.js" */

/** @type {Record<Cause["role"], string>} */
const ROLES = {
  reads: phrase("debugger.the_read"),
  writes: phrase("debugger.the_write"),
  waits: phrase("debugger.the_wait"),
  origin: phrase("debugger.the_origin"),
  faults: phrase("debugger.the_fault"),
  masked: phrase("triton.the_mask"),
};

export class DebuggerPanel {
  /** @param {Lab} lab @param {Session} session @param {typeof import("./wording.js").WARP_WORDING} wording */
  constructor(lab, session, wording) {
    this.wording = wording;
    this.lab = lab;
    this.session = session;
    /** The edition of the session that is on show. */
    this.edition = -1;
    /** @type {View | undefined} */
    this.view = undefined;
    /** The lane, or the tile's element, that is picked out. @type {number | undefined} */
    this.lane = undefined;
    /** What the reader came here to see, if anything. @type {{fault?: Fault, words?: string, causes: Cause[]} | undefined} */
    this.finding = undefined;
    this.isShown = false;
    /** Each request starts from where the one before has led. @type {Promise<unknown>} */
    this.queue = Promise.resolve();
    this.unfinished = 0;
    /** @type {Record<string, ReturnType<typeof numberField>>} */
    this.fields = {
      launch: numberField(phrase("program.launch"), (launch) => this.start(launch)),
      block: numberField(wording.block, (block) => this.switchTo({ block })),
    };
    this.fields.launch.input.min = "1";
    this.controls = new Controls(wording.steps, (motion) => this.move(motion), (step) => this.slide(step));
    this.findingBox = make("div", {});
    this.status = make("div", { class: "debug-status", role: "status" });
    this.body = make("div", {});
    this.help = make("p", { class: "debug-note debug-help" }, matchMedia("(pointer: coarse)").matches ? phrase("debugger.help_touch") : phrase("debugger.help"));
    this.fieldRow = make("div", { class: "debug-fields" }, ...Object.values(this.fields).map(({ root }) => root));
    this.root = make("div", { class: "debug" }, this.findingBox, this.fieldRow, this.controls.root, this.status, this.body);
    this.listen();
  }

  listen() {
    this.lab.root.addEventListener("keydown", (event) => {
      const motion = motionOf(event);
      if (!motion || !this.isShown || !this.view || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      if (!event.repeat || !this.unfinished) this.move(motion);
    });
  }

  /** @param {Moment | {place: Place}} [request] */
  show(request) {
    this.isShown = true;
    if (request && "place" in request) return this.visit(request.place);
    if (request) return this.trace(request);
    if (this.edition !== this.session.edition || !this.view) return this.start();
    this.draw();
  }

  hide() {
    this.isShown = false;
    this.markLines();
  }

  /** @param {Change} what */
  changed(what) {
    this.session.follow(what);
    if (this.edition === this.session.edition && (this.view || this.unfinished)) return this.markLines();
    if (this.isShown && what !== "code") return void this.start();
    this.reset();
    this.showOnly(make("p", { class: "debug-note" }, phrase("debugger.code_changed"), " ", warpbook.button(phrase("debugger.again"), () => this.restart())));
  }

  /** Forgets all that belonged to another launch. */
  reset() {
    [this.edition, this.view, this.finding, this.lane] = [this.session.edition, undefined, undefined, undefined];
    this.markLines();
  }

  /** @param {Node[]} contents */
  showOnly(...contents) {
    this.controls.root.hidden = true;
    this.showFields(false);
    this.fields.launch.input.valueAsNumber = this.session.launch;
    this.findingBox.replaceChildren();
    this.body.replaceChildren();
    this.status.replaceChildren(...contents);
  }

  /** @param {() => Promise<unknown>} task */
  enqueue(task) {
    const { edition } = this.session;
    this.unfinished++;
    this.root.ariaBusy = "true";
    const done = this.queue.then(() => edition === this.session.edition && task()).finally(() => (this.root.ariaBusy = `${--this.unfinished > 0}`));
    this.queue = done.catch(() => {});
    return done;
  }

  /** Goes to the first breakpoint, or else to the start. @param {number} [launch] One of a whole program's. */
  start(launch) {
    if (launch) this.session.choose(this.session.shown[0], launch);
    this.session.open();
    this.reset();
    this.showOnly(make("p", { class: "debug-note" }, phrase("lab.running")));
    return this.enqueue(() => this.go([this.session.block, 0, 0], "first-breakpoint"));
  }

  async restart() {
    await this.start();
    if (document.activeElement === document.body) this.controls.focus();
  }

  /** @param {string} motion */
  move(motion) {
    return this.enqueue(async () => this.view && this.go(this.view.place, motion));
  }

  /** While the slider is dragged, only its latest place is worth a run. @param {number} step */
  slide(step) {
    return this.enqueue(async () => step === this.controls.slider.valueAsNumber && this.view && this.go([this.view.place[0], this.view.place[1], step], "stay"));
  }

  /** @param {{block?: number, warp?: number}} other */
  switchTo({ block, warp }) {
    return this.enqueue(async () => this.view && this.go([...this.view.place, block ?? this.view.place[0], warp ?? this.view.place[1]], "switch"));
  }

  /** Goes to a place that the timeline has chosen. @param {Place} place */
  async visit(place) {
    this.reset();
    this.showOnly(make("p", { class: "debug-note" }, phrase("lab.running")));
    await this.enqueue(() => this.go(place, "stay"));
    this.arrive();
  }

  /** Goes to the cause of a fault, or to the last write of an element. @param {Moment} request */
  async trace(request) {
    const fault = "fault" in request ? /** @type {Fault & {launch?: number | null}} */ (request.fault) : undefined;
    const launch = request.isProgram ? fault?.launch : 0;
    if (typeof launch === "number") this.session.choose(request.job, launch);
    this.reset();
    if (typeof launch !== "number") {
      const offer = warpbook.button(phrase("debugger.again"), () => this.restart());
      return this.showOnly(problem({ message: fault?.message ?? "" }), make("p", { class: "debug-note" }, phrase("debugger.host_fault"), " ", offer));
    }
    this.showOnly(make("p", { class: "debug-note" }, phrase("lab.running")));
    await this.enqueue(async () => {
      /** @type {{error?: LabError, causes: Cause[]} | null} */
      const found = await ("fault" in request ? this.session.ask("fault", request.fault.message, request.fault.lines[0] ?? 0) : this.session.ask("write", request.buffer, request.element));
      if (!found || found.error) return found?.error && this.showOnly(problem(found.error));
      const [first] = found.causes;
      const element = "buffer" in request ? `\`${request.buffer}${this.indicesOf(request.buffer, request.element)}\`` : "";
      const ofElement = first && first.role !== "masked" ? phrase("debugger.last_write", { element }) : this.wording.neverWritten(element);
      this.finding = { fault, words: fault ? (first ? "" : phrase("debugger.no_moment")) : ofElement, causes: found.causes };
      this.lane = first?.lane;
      await this.go(first?.place ?? [0, 0, 0], "stay");
    });
    this.arrive();
  }

  /** @param {string} name @param {number} element */
  indicesOf(name, element) {
    const run = /** @type {Partial<import("../../text.js").Run> | undefined} */ (this.lab.shown?.run);
    const buffer = run?.buffers?.find((it) => it.name === name);
    return indices(element, buffer && product(buffer.shape) === buffer.length ? buffer.shape : [Infinity]);
  }

  /** The reader has come from another tab, whose button they can no longer see. */
  arrive() {
    if (!this.isShown || !this.view) return;
    this.controls.focus();
    (this.finding ? this.findingBox : this.controls.root).scrollIntoView({ block: "nearest" });
  }

  /** The parts of large arrays that are wanted. @abstract @returns {string[]} */
  get pages() {
    return [];
  }

  /** @param {number[]} place @param {string} motion */
  async go(place, motion) {
    const { breakpoints } = this.lab.editor;
    /** @type {View | null} */
    const view = await this.session.ask("go", place, motion, breakpoints, this.pages);
    if (!view) return;
    if (view.error) {
      this.reset();
      return this.showOnly(problem(view.error));
    }
    [this.view, this.session.block] = [view, view.place[0]];
    const { moment } = view;
    const isAtAnEnd = moment && [0, moment.steps - 1].includes(view.place[2]) && !breakpoints.includes(moment.calls[0].line);
    const hasMissed = isAtAnEnd && /^(next|previous)-breakpoint$/.test(motion);
    this.draw(hasMissed ? (breakpoints.length ? this.wording.noMoreBreakpoints : phrase("debugger.no_breakpoints")) : "");
    if (moment && !moment.calls[0].file && this.isShown) this.lab.editor.reveal(moment.calls[0].line);
  }

  markLines() {
    const { editor } = this.lab;
    editor.unmark("current");
    editor.unmark("other");
    // A finding may be from a run of code that has been edited since.
    const moment = this.isShown && editor.text === this.session.job?.[0] ? this.view?.moment : undefined;
    if (!moment) return;
    const [{ line, file }] = moment.calls;
    if (moment.kind !== "end" && !file) editor.mark(line, "current");
    for (const cause of this.finding?.causes ?? []) if (!cause.file && cause.line !== line) editor.mark(cause.line, "other");
  }

  /** @param {string} remark */
  draw(remark = "") {
    const { view } = this;
    if (!view) return;
    const { moment, place } = view;
    this.drawFields(view);
    this.controls.draw(view, this.unfinished > 1);
    redraw(this.findingBox, this.finding ? [this.findingOf(view, this.finding)] : []);
    this.markLines();
    if (!moment) {
      this.body.replaceChildren();
      return this.status.replaceChildren(make("p", { class: "debug-note" }, this.wording.neverRan));
    }
    const isLast = place[2] + 1 === moment.steps;
    const remarks = [remark, isLast && moment.isCutShort ? this.wording.cutShort : ""].filter(Boolean);
    const ending = moment.fault && !this.finding?.fault?.message.endsWith(moment.fault.message) ? [problem({ message: moment.fault.message })] : [];
    this.status.replaceChildren(...this.whereabouts(moment, view), ...remarks.map((words) => make("p", { class: "debug-remark" }, words)), ...ending);
    this.drawValues(view, moment);
  }

  /** Fills the body. @abstract @type {(view: View, moment: Stop) => void} */
  drawValues() {}

  /** @param {View} view */
  drawFields({ place, grid }) {
    const { launch, block } = this.fields;
    this.showFields(true);
    launch.input.valueAsNumber = this.session.launch;
    Object.assign(block.input, { valueAsNumber: place[0], max: `${product(grid) - 1}` });
  }

  /** Only a whole program has launches to choose from. @param {boolean} hasPlace */
  showFields(hasPlace) {
    for (const [name, { root }] of Object.entries(this.fields)) root.hidden = name === "launch" ? !this.session.launch : !hasPlace;
  }

  /** The line that is next, with its text and the calls that have led to it. @param {Stop} stop @param {View} view */
  whereabouts(stop, view) {
    const { kind, calls } = stop;
    const [{ line, file }] = calls;
    if (kind === "end") return [make("p", {}, make("b", {}, this.wording.atEnd))];
    const words = this.wording.isNext(stop, view);
    const text = file ?? this.session.job?.[0].split("\n")[line - 1]?.trim() ?? "";
    const path = calls.toReversed().map(({ name, line }, index) => `\`${name}\`${index + 1 < calls.length ? ` (${phrase("lab.line", { line })})` : ""}`);
    const stack = calls.length > 1 ? [make("p", { class: "debug-calls" }, ...prose(path.join(" › ")))] : [];
    return [make("p", {}, make("b", {}, words)), make("p", { class: "debug-line" }, make("code", {}, text)), ...stack];
  }

  /** @param {View} view @param {NonNullable<DebuggerPanel["finding"]>} finding */
  findingOf(view, { fault, words, causes }) {
    const sides = causes.map((cause, index) => {
      const { place, lane, role } = cause;
      const isHere = `${place}` === `${view.place}` && lane === this.lane;
      const side = make("button", { type: "button", "data-key": `side ${index}`, "aria-pressed": `${isHere}` }, make("b", {}, ROLES[role]), " ", this.wording.side(cause, view));
      const visit = () => {
        this.lane = lane;
        return this.go(place, "stay");
      };
      side.addEventListener("click", () => this.enqueue(visit));
      return side;
    });
    const more = [...(words ? [make("p", {}, ...prose(words))] : []), make("div", { class: "debug-sides" }, ...sides)];
    return fault ? problem({ message: fault.message }, ...more) : make("div", { class: "lab-finding lab-warning" }, ...more);
  }
}
