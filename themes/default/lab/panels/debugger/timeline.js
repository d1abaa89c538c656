// The Timeline tab: a row for each warp, copy, matrix operation and stage of one block.

import { product } from "../../cells.js";
import { capitalised, make, prose } from "../../text.js";
import { legend, numberField, problem } from "./parts.js";
/** @import { Change, Lab } from "../../panel.js" */
/** @import { Activity, Period, Session, Sizes, Timeline, Track } from "./session.js" */

/** The pixels in one of the timeline's units. Within these it fills its room, and it can be zoomed beyond. */
const [LEAST_UNIT, MOST_UNIT] = [2.4, 9];
const MOST_ZOOM = 8;
/** A wait of this many units has room for a name. */
const NAMED_WAIT = 8;

/** @type {Record<Activity, string>} */
const ACTIVITIES = {
  maths: phrase("timeline.maths"),
  memory: phrase("timeline.memory"),
  issuing: phrase("timeline.issuing"),
  waiting: phrase("timeline.waiting"),
  stuck: phrase("timeline.stuck"),
  asked: phrase("timeline.asked"),
  ready: phrase("timeline.ready"),
};

/** @param {Track} track */
function warpsOf({ warps: [first, end] }) {
  return end - first > 1 ? phrase("timeline.warps", { first, last: end - 1 }) : `${phrase("debugger.warp")} ${first}`;
}

/** @param {Track} track */
const titleOf = (track) => ({ warps: warpsOf(track), copies: phrase("timeline.copies"), matrix: "`wgmma`", stage: track.name })[track.kind];

/** What a stage is doing. One that is stuck waits for nothing itself. @param {Activity} activity */
const stateOfStage = (activity) => (activity === "stuck" ? phrase("timeline.stalled") : ACTIVITIES[activity]);

/** Whether a span shows its number. @param {Period} period */
const isNumbered = ({ activity }) => activity === "maths" || activity === "memory";

/** @param {Period} period */
const isWait = ({ activity }) => activity === "waiting" || activity === "stuck";

/** Whose period it is. @param {Track} track @param {Period} period */
function subjectOf(track, { number }) {
  if (track.kind === "stage") return phrase("timeline.stage", { name: track.name, number });
  return track.kind === "warps" ? warpsOf(track) : `${warpsOf(track)}, ${titleOf(track)} ${number}`;
}

/** What happens in it. @param {Track} track @param {Period} period */
function deedOf(track, period) {
  const { activity, what } = period;
  if (track.kind === "stage" && isWait(period)) return stateOfStage(activity);
  if (activity === "waiting") return phrase("timeline.waits_for", { what });
  if (activity === "stuck") return phrase("timeline.left_waiting", { what });
  return activity === "memory" && what ? phrase("timeline.copy_to", { what }) : ACTIVITIES[activity];
}

/** A period in a sentence. @param {Track} track @param {Period} period */
function describe(track, period) {
  const number = track.kind === "warps" && isNumbered(period) ? ` ${period.number}` : "";
  return `${subjectOf(track, period)}: ${deedOf(track, period)}${number} · ${phrase("lab.line", { line: period.line })}`;
}

/** A sentence for each wait that never ends. @param {Track[]} tracks */
function endlessWaits(tracks) {
  const of = (/** @type {Track} */ track) => track.periods.filter(({ activity }) => activity === "stuck").map((period) => describe(track, period));
  return tracks.filter(({ kind }) => kind !== "stage").flatMap(of);
}

export class TimelinePanel {
  /** @param {Lab} lab @param {Session} session */
  constructor(lab, session) {
    this.lab = lab;
    this.session = session;
    /** The edition of the session and the block that are on show. */
    this.shown = "";
    this.isShown = false;
    this.zoom = 1;
    /** @type {Timeline | undefined} */
    this.timeline = undefined;
    /** The buttons of each track's periods. @type {HTMLElement[][]} */
    this.spans = [];
    this.launch = numberField(phrase("program.launch"), (launch) => {
      session.choose(session.shown[0], launch);
      this.load();
    });
    this.launch.input.min = "1";
    this.block = numberField(phrase("debugger.block"), (block) => {
      session.block = block;
      this.load();
    });
    const zoomer = (/** @type {string} */ sign, /** @type {string} */ label, /** @type {number} */ factor) => {
      const button = make("button", { type: "button", "aria-label": label, title: label }, sign);
      button.addEventListener("click", () => this.scale(factor));
      return button;
    };
    const zoomers = make("span", { class: "timeline-zoom" }, zoomer("−", phrase("timeline.zoom_out"), 1 / 2), zoomer("+", phrase("timeline.zoom_in"), 2));
    this.fields = make("div", { class: "debug-fields" }, this.launch.root, this.block.root, zoomers);
    this.chart = make("div", { class: "timeline-chart" });
    this.detail = make("p", { class: "timeline-detail" });
    this.ring = make("div", { class: "timeline-ring" });
    this.status = make("div", { role: "status" });
    this.body = make("div", {});
    this.root = make("div", { class: "debug timeline" }, this.fields, this.status, this.body);
    this.listen();
  }

  listen() {
    const { chart } = this;
    for (const type of ["pointerover", "focusin"]) chart.addEventListener(type, (event) => this.point(this.spanAt(event.target), type === "focusin"));
    chart.addEventListener("click", ({ target }) => {
      const span = this.spanAt(target);
      if (span) this.lab.open("debugger", { place: span.period.place });
    });
    chart.addEventListener("keydown", (event) => {
      const span = this.spanAt(event.target);
      // With these, an arrow is the browser's Back or Forward.
      if (!span || event.altKey || event.metaKey) return;
      const { row, index, period } = span;
      const beside = (/** @type {number} */ other) => this.spanBy(other, period.start);
      const own = this.spans[row];
      const moves = { ArrowLeft: own[index - 1], ArrowRight: own[index + 1], Home: own[0], End: own.at(-1), ArrowUp: beside(row - 1), ArrowDown: beside(row + 1) };
      if (!(event.key in moves)) return;
      event.preventDefault();
      moves[/** @type {keyof typeof moves} */ (event.key)]?.focus();
    });
    new ResizeObserver(() => this.scale(1)).observe(this.root);
  }

  /** @param {EventTarget | null} target */
  spanAt(target) {
    const button = target instanceof Element ? target.closest("button") : null;
    const row = this.spans.findIndex((spans) => spans[0].parentElement === button?.parentElement);
    const track = this.timeline?.tracks[row];
    if (!button || !track) return undefined;
    const index = this.spans[row].indexOf(button);
    return { button, row, index, track, period: track.periods[index] };
  }

  /** The last span of a row that has begun by `time`, or else its first. @param {number} row @param {number} time */
  spanBy(row, time) {
    const index = this.timeline?.tracks[row]?.periods.findLastIndex(({ start }) => start <= time) ?? 0;
    return this.spans[row]?.[Math.max(0, index)];
  }

  show() {
    this.isShown = true;
    this.session.open();
    if (this.shown !== `${this.session.edition} ${this.session.block}`) return this.load();
  }

  hide() {
    this.isShown = false;
  }

  /** @param {Change} what */
  changed(what) {
    this.session.follow(what);
    if (this.shown.startsWith(`${this.session.edition} `)) return;
    if (this.isShown && what !== "code") return void this.load();
    const again = warpbook.button(phrase("timeline.again"), async () => {
      await this.load();
      if (document.activeElement === document.body) this.block.input.focus({ preventScroll: true });
    });
    this.fields.hidden = true;
    this.showOnly(make("p", { class: "debug-note" }, phrase("debugger.code_changed"), " ", again));
  }

  /** @param {Node[]} contents */
  showOnly(...contents) {
    [this.timeline, this.spans] = [undefined, []];
    this.body.replaceChildren();
    this.status.replaceChildren(...contents);
  }

  async load() {
    const { session } = this;
    session.open();
    const wanted = (this.shown = `${session.edition} ${session.block}`);
    [this.fields.hidden, this.launch.root.hidden, this.root.ariaBusy] = [false, !session.launch, "true"];
    [this.launch.input.valueAsNumber, this.block.input.valueAsNumber] = [session.launch, session.block];
    this.showOnly(make("p", { class: "debug-note" }, phrase("lab.running")));
    /** @type {import("./session.js").Timed | null} */
    const answer = await session.ask("timeline", session.block);
    if (wanted !== this.shown) return;
    this.root.ariaBusy = "false";
    if (!answer || answer.error) return answer?.error && this.showOnly(problem(answer.error));
    this.block.input.max = `${product(answer.grid) - 1}`;
    this.block.input.valueAsNumber = session.block = answer.timeline.block;
    this.shown = `${session.edition} ${session.block}`;
    this.draw(answer.timeline);
  }

  /** @param {Timeline} timeline */
  draw(timeline) {
    const { tracks, fault, isCutShort } = timeline;
    const stuck = endlessWaits(tracks).map((words) => make("li", {}, ...prose(words)));
    const notes = [tracks.length ? "" : phrase("timeline.never_ran"), isCutShort ? phrase("timeline.cut_short") : ""].filter(Boolean);
    const ending = fault ? [problem({ message: fault.message }, ...(stuck.length ? [make("ul", { class: "timeline-stuck" }, ...stuck)] : []))] : [];
    this.showOnly(...ending, ...notes.map((words) => make("p", { class: "debug-note" }, words)));
    if (!tracks.length) return;
    this.timeline = timeline;
    this.spans = tracks.map((track) => track.periods.map((period) => spanOf(track, period)));
    this.spans[0][0].tabIndex = 0;
    const rows = tracks.map((track, row) => {
      const title = make("div", { class: "timeline-title" }, make("span", {}, ...prose(titleOf(track))));
      return make("div", { class: `timeline-track ${track.kind}` }, title, make("div", { class: "timeline-spans" }, ...this.spans[row]));
    });
    const firstStage = tracks.findIndex(({ kind }) => kind === "stage");
    if (firstStage >= 0) rows.splice(firstStage, 0, make("div", { class: "timeline-heading" }, make("span", {}, phrase("timeline.stages"))));
    this.chart.replaceChildren(make("div", { role: "group", "aria-label": phrase("timeline.title") }, ...rows));
    this.chart.style.setProperty("--length", `${timeline.length}`);
    const used = new Set(tracks.flatMap(({ periods }) => periods.map(({ activity }) => activity)));
    const key = legend(Object.entries(ACTIVITIES).filter(([activity]) => used.has(/** @type {Activity} */ (activity))));
    const axis = make("p", { class: "timeline-axis" }, phrase("timeline.axis"));
    this.body.replaceChildren(this.chart, axis, key, this.detail, this.ring, make("p", { class: "debug-note debug-help" }, phrase("timeline.caveat")));
    this.detail.replaceChildren(phrase("timeline.help"));
    this.drawRing(stuck.length ? timeline.length - 1 : timeline.length / 2);
    this.zoom = 1;
    this.scale(1);
    if (stuck.length) this.chart.scrollLeft = this.chart.scrollWidth;
  }

  /** Zooms, and keeps the middle of what is in sight. @param {number} factor */
  scale(factor) {
    const { chart, timeline } = this;
    if (!timeline || !chart.clientWidth) return;
    const room = chart.clientWidth - (chart.querySelector(".timeline-title")?.clientWidth ?? 0) - 2;
    const usual = Math.min(MOST_UNIT, Math.max(LEAST_UNIT, room / timeline.length));
    // At the least zoom, all of it is in sight.
    const least = Math.min(1, room / timeline.length / usual);
    const zoom = Math.min(MOST_ZOOM, Math.max(least, this.zoom * factor));
    const left = (chart.scrollLeft + room / 2) * (zoom / this.zoom) - room / 2;
    this.zoom = zoom;
    chart.style.setProperty("--unit", `${usual * zoom}px`);
    chart.classList.toggle("dense", usual * zoom < 2);
    chart.scrollLeft = left;
  }

  /** Describes a span, and puts the cursor in its middle.
   * @param {ReturnType<TimelinePanel["spanAt"]>} span @param {boolean} hasFocus */
  point(span, hasFocus) {
    if (!span) return;
    this.detail.replaceChildren(...prose(describe(span.track, span.period)));
    this.drawRing((span.period.start + span.period.end) / 2);
    if (!hasFocus) return;
    this.chart.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
    span.button.tabIndex = 0;
  }

  /** The stages as they stand at a cursor. @param {number} cursor */
  drawRing(cursor) {
    const stages = this.timeline?.tracks.filter(({ kind }) => kind === "stage") ?? [];
    this.ring.hidden = !stages.length;
    this.chart.classList.toggle("has-cursor", stages.length > 0);
    this.chart.style.setProperty("--cursor", `${cursor}`);
    const boxes = stages.map(({ name, periods }) => {
      const now = periods.find(({ start, end }) => start <= cursor && cursor < end);
      const box = make("b", { class: now?.activity ?? "" }, now ? phrase("timeline.tile", { number: now.number }) : "");
      return make("li", {}, box, make("span", {}, ...prose(name)), make("span", {}, now ? stateOfStage(now.activity) : phrase("timeline.free")));
    });
    this.ring.replaceChildren(make("p", {}, phrase("timeline.ring")), make("ol", {}, ...boxes));
  }
}

/** @param {Track} track @param {Period} period */
function spanOf(track, period) {
  const { start, end, activity, number, what } = period;
  // A wait has room for no more than the name of its barrier.
  const awaited = isWait(period) && end - start >= NAMED_WAIT ? (what.match(/`([^`]*)`/)?.[1] ?? "") : "";
  const label = capitalised(describe(track, period).replaceAll("`", ""));
  const span = make("button", { type: "button", class: activity, tabindex: "-1", "aria-label": label }, make("span", { "aria-hidden": "true" }, isNumbered(period) ? `${number}` : awaited));
  span.style.setProperty("--start", `${start}`);
  span.style.setProperty("--end", `${end}`);
  return span;
}
