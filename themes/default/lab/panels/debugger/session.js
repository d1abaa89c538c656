// The launch that a lab's debugger and timeline look at, and the shape of what the WebAssembly says of it.

/** @import { Lab } from "../../panel.js" */
/** @import { Fault, Job, LabError } from "../../text.js" */

/** @typedef {[block: number, warp: number, step: number]} Place */
/** The marks are words: unset, idle, changed, read and written. @typedef {[text: string, marks: string]} Cell */
/** @typedef {{label: string, cells: Cell[]}} GridRow */
/** @typedef {{name: string, type: string, columns: number, rows: GridRow[], isCutShort: boolean}} Grid */
/** @typedef {{number: number, grid: Grid, page: number, pages: number}} SharedArray */
/** @typedef {{line: number | null, hasEnded: boolean, awaited: string | null}} WarpState */
/** `arrived` and `waiting` are masks of warps.
 * @typedef {{name: string, phase: number, arrivals: number, pending: number, bytes: number | null, arrived: number, waiting: number}} Barrier */
/** @typedef {{name: string, line: number, file: string | null}} Call */
/** `running` and `alive` are masks of lanes.
 * @typedef {{steps: number, isCutShort: boolean, kind: "statement" | "returned" | "end", running: number, alive: number,
 *   calls: Call[], variables: Grid[], accesses: Grid[], shared: SharedArray[],
 *   warps: WarpState[], barriers: Barrier[], fault: Fault | null}} Stop */
/** A variable of a Triton program, or the places of an access, which has a `deed`. It is drawn in rows of `columns`.
 * Its `cells` are a window on those, with a label for each row; their marks are changed, masked, unset, outside and picked.
 * The `overview` has one mark for each element of the whole, in runs.
 * @typedef {{key: string, name: string, type: string, shape: number[], deed: string | null, isChanged: boolean, masked: number, unset: number,
 *   columns: number, top: number, left: number, labels: string[], cells: Cell[], overview: [number, string][]}} Tile */
/** A stop in Triton, which has no lanes and no block.
 * @typedef {{steps: number, isCutShort: boolean, kind: Stop["kind"], calls: Call[], variables: Tile[], accesses: Tile[], fault: Fault | null}} ProgramStop */
/** @typedef {{error?: LabError, grid: number[], block: number[]}} Sizes */
/** @typedef {Sizes & {place: Place, hasCalls: boolean, moment: Stop | null}} View */
/** In Triton the `lane` is an element of the access that has the `key`.
 * @typedef {{place: Place, lane: number, key?: string, line: number, file: string | null, role: "reads" | "writes" | "waits" | "origin" | "faults" | "masked"}} Cause */
/** @typedef {{error?: LabError, causes: Cause[]}} Causes */
/** @typedef {"maths" | "memory" | "issuing" | "waiting" | "stuck" | "asked" | "ready"} Activity */
/** @typedef {{start: number, end: number, activity: Activity, number: number, what: string, place: Place, line: number}} Period */
/** @typedef {{kind: "warps" | "copies" | "matrix" | "stage", warps: [first: number, end: number], name: string, periods: Period[]}} Track */
/** @typedef {{block: number, length: number, isCutShort: boolean, fault: Fault | null, tracks: Track[]}} Timeline */
/** @typedef {Sizes & {timeline: Timeline}} Timed */

export class Session {
  /** @param {Lab} lab */
  constructor(lab) {
    this.lab = lab;
    this.runner = lab.newRunner();
    /** Absent until a launch is chosen, and again once the code changes. @type {Job | undefined} */
    this.job = undefined;
    /** The launch's number in a whole program, or 0 for a kernel that runs alone. */
    this.launch = 0;
    /** The block that was last looked at. */
    this.block = 0;
    /** Grows whenever the launch changes, so that answers about an earlier one are known. */
    this.edition = 0;
  }

  /** The launch that the lab has on show. @returns {[Job, number]} */
  get shown() {
    const { lab } = this;
    const run = /** @type {{number?: number} | undefined} */ (lab.isFresh ? lab.shown?.run : undefined);
    return [lab.job(), lab.isProgram ? (run?.number ?? 1) : 0];
  }

  /** @param {Job | undefined} job @param {number} launch */
  choose(job, launch) {
    if (JSON.stringify([job, launch]) === JSON.stringify([this.job, this.launch])) return;
    this.runner.stop();
    [this.job, this.launch] = [job, launch];
    this.edition++;
  }

  /** Takes up the lab's launch, unless one is chosen already. */
  open() {
    if (!this.job) this.choose(...this.shown);
  }

  /** Drops the launch if it is no longer the lab's. @param {import("../../panel.js").Change} what */
  follow(what) {
    const [job, launch] = this.shown;
    const [isProgram, wasProgram] = [launch > 0, this.launch > 0];
    const isOtherCode = JSON.stringify(job) !== JSON.stringify(this.job) || isProgram !== wasProgram;
    if (isOtherCode || what === "code" || what === "opened" || (what === "launch" && launch !== this.launch)) this.choose(undefined, 0);
    if (what === "opened") this.block = 0;
  }

  /** Gives null if the launch changes first.
   * @param {"go" | "fault" | "write" | "timeline"} method @param {unknown[]} given @returns {Promise<any>} */
  async ask(method, ...given) {
    const { job, edition } = this;
    const answer = job && (await this.runner.callOn("Debugger", job[1], [...job, this.launch], method, ...given));
    return answer && edition === this.edition ? answer : null;
  }
}
