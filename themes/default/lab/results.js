// What a run found: the verdict, each launch and goal, the faults, the output and the totals.

import { counterList } from "./inspector.js";
import { hasPanel } from "./panels.js";
import { bufferPicture } from "./picture.js";
import { verdictOnProgram } from "./program.js";
import { make, part, prose, grouped, capitalised } from "./text.js";
/** @import { Bench } from "./bench.js" */
/** @import { ProgramView } from "./program.js" */
/** @import { Findings, LabError, Measured, ProgramLaunch, ProgramRun, Run } from "./text.js" */

const CAVEAT = phrase("lab.caveat");

const PROGRAM_CAVEAT = phrase("program.caveat");

/** The headings of the faults whose kind alone would say too little. @type {Record<string, string | undefined>} */
const FAULT_TITLES = { host: "Host code", undefined: "Undefined value", limit: "Over a limit" };

/** @param {Run} run */
const stateOf = (run) => (run.error || !run.right ? "wrong" : run.passed === false ? "short" : "met");

/** @param {Run} run */
const isOnlyTooLarge = ({ faults }) => faults.length > 0 && faults.every((fault) => fault.kind === "limit");

/** What stands beside the goal of a right answer. @param {Run} run */
function complaintAbout(run) {
  if (run.right || isOnlyTooLarge(run)) return "";
  return run.faults.length ? phrase("verdict.it_faults") : phrase("verdict.it_is_wrong");
}

/** The verdict on all the launches, and its tone. @param {Run[]} runs @returns {[words: string, state: string]} */
function verdictOn(runs) {
  const wrong = runs.filter((run) => !run.right);
  const where = runs.length === 1 ? "" : wrong.length === runs.length ? phrase("verdict.everywhere") : phrase("verdict.somewhere", { some: wrong.length, all: runs.length });
  if (runs.some((run) => run.error)) return [phrase("verdict.not_run"), "wrong"];
  if (wrong.length && wrong.every(isOnlyTooLarge)) return [phrase("verdict.too_large", { where }), "wrong"];
  if (wrong.length) return [wrong.every((run) => run.faults.length) ? phrase("verdict.faults", { where }) : phrase("verdict.wrong", { where }), "wrong"];
  if (!runs[0].goals) return [phrase("verdict.ran"), "met"];
  const missed = runs[0].goals.filter((_, goal) => runs.some((run) => run.goals?.[goal]?.met === false)).length;
  if (missed) return [phrase("verdict.short", { count: missed }), "short"];
  return [runs[0].goals.length ? phrase("verdict.solved_with_goals") : phrase("verdict.solved"), "met"];
}

export class Results {
  /** @param {Bench} bench @param {HTMLElement} inspector @param {ProgramView} program */
  constructor(bench, inspector, program) {
    const panel = bench.root;
    this.bench = bench;
    this.program = program;
    this.status = part(panel, ".lab-run p");
    this.launches = warpbook.select(".lab-launches button", panel);
    this.launch = panel.querySelector(".lab-launch");
    this.goals = warpbook.select(".lab-goals li", panel);
    this.scores = this.goals.map((goal) => goal.appendChild(make("span", { class: "lab-score" })));
    this.problems = make("div", { class: "lab-problems" });
    this.totals = make("details", { class: "lab-part", hidden: "" });
    this.totals.open = !this.launch;
    this.output = make("div", {});
    this.caveat = make("p", { class: "lab-part lab-caveat", hidden: "" });
    const given = warpbook.select(".lab-run ~ *", panel);
    const waiting = make("p", { class: "lab-empty lab-waiting" }, phrase("workbench.no_results"));
    this.root = make("div", { class: "lab-results" }, ...given, waiting);
    this.root.append(program.launches, this.problems, inspector, program.output, this.totals, this.output, this.caveat);
  }

  /** @param {string} words @param {string} state */
  say(words, state = "") {
    this.status.ariaLive = null;
    if (this.status.textContent !== words) this.status.textContent = words;
    this.status.dataset.state = state;
  }

  /** The tone of what was last said. */
  get state() {
    return this.status.dataset.state;
  }

  /** Says what is wrong with code that is still being typed. @param {string} words */
  showSlip(words) {
    this.say("", "slip");
    this.status.append(...prose(words));
  }

  /** Like `say`, but it changes too often for a screen reader to speak it. @param {string} words */
  showProgress(words) {
    this.status.ariaLive = "off";
    this.status.textContent = words;
  }

  /** Marks every launch. With no runs, clears the marks. @param {Run[]} runs */
  summarise(runs) {
    this.launches.forEach((launch, index) => (launch.dataset.state = runs[index] && !runs[index].error ? stateOf(runs[index]) : ""));
    if (runs.length) this.say(...verdictOn(runs));
  }

  /** Shows one launch, and its run if it has had one. @param {number} index @param {Run} [run] */
  show(index, run) {
    this.launches.forEach((launch, at) => (launch.ariaPressed = `${at === index}`));
    this.launch?.replaceChildren(this.launches[index].dataset.words ?? "");
    const ran = run?.error ? undefined : run;
    this.showGoals(ran);
    this.showFindings(run);
    this.showTotals(ran, ran?.isTriton ? phrase("triton.caveat") : CAVEAT);
    if (!ran) return;
    const room = Math.min(340, this.bench.panels.root.clientWidth - 24);
    const pictures = ran.buffers.filter((buffer) => buffer.length).map((buffer) => {
      const goToMoment = (/** @type {number} */ element) => this.bench.goToMoment({ buffer: buffer.name, element });
      return bufferPicture(buffer, room, hasPanel("debugger") ? goToMoment : undefined);
    });
    if (pictures.length) (ran.goals ? this.problems : this.output).append(make("div", { class: "lab-part lab-buffers" }, ...pictures));
    if (ran.printed) this.problems.append(make("pre", { class: "lab-printed", tabindex: "0" }, ran.printed));
  }

  /** @param {ProgramRun} run */
  showProgram(run) {
    this.say(...verdictOnProgram(run));
    this.showFindings(run);
    this.program.show(run);
  }

  /** @param {number} index @param {ProgramLaunch} [launch] */
  showProgramLaunch(index, launch) {
    this.program.chooser.selectedIndex = index;
    this.showTotals(launch, PROGRAM_CAVEAT);
  }

  /** @param {Measured | undefined} launch @param {string} caveat */
  showTotals(launch, caveat) {
    // A launch that was refused has counted nothing.
    this.totals.hidden = this.caveat.hidden = !launch?.totals.facts.length && !launch?.totals.costs.length;
    if (!launch) return;
    const shared = launch.shared ? [`${grouped(launch.shared)} bytes of shared memory a block`] : [];
    this.totals.replaceChildren(make("summary", {}, phrase("lab.totals")), counterList(launch.totals, ...shared));
    this.caveat.replaceChildren(...prose(caveat));
  }

  /** Lists a run's error, or its faults, warnings and notes, in place of the last run's. @param {Findings} [run] */
  showFindings(run) {
    this.problems.replaceChildren();
    this.output.replaceChildren();
    if (!run) return;
    if (run.error) {
      const kernels = run.error.kernels ?? [];
      const offers = run.error.canFit ? [this.#offerToFit()] : kernels.map((kernel) => this.#offerToFit(kernel));
      return this.problem("lab-problem", phrase("lab.error"), run.error, ...offers);
    }
    run.faults.forEach((fault, index) => {
      const moment = warpbook.button(phrase("lab.go_to_moment"), () => this.bench.goToMoment({ fault, index }));
      const title = FAULT_TITLES[fault.kind] ?? capitalised(fault.kind.replaceAll("-", " "));
      const estimate = warpbook.button(phrase("estimate.offer"), () => this.bench.open("estimate"));
      const offers = fault.kind === "limit" ? (this.bench.isProgram ? [] : [estimate]) : hasPanel("debugger") ? [moment] : [];
      this.problem("lab-problem", title, fault, ...offers);
    });
    for (const warning of run.warnings) this.problem("lab-warning", phrase("program.warning"), warning);
    for (const note of run.notes ?? []) this.problem("lab-note", phrase("program.note"), note);
  }

  /** A button that fits the launch and runs it. It goes with its error, so Run takes the focus. @param {string} [kernel] */
  #offerToFit(kernel) {
    const { bench } = this;
    return warpbook.button(kernel ?? phrase("playground.fit"), async () => {
      bench.runs.button.focus({ preventScroll: true });
      await bench.fitter.fit(kernel);
      await bench.run();
    });
  }

  /** A goal counts for nothing while the answer is wrong. @param {Run} [run] */
  showGoals(run) {
    const answer = run && { state: run.right ? "met" : "wrong", words: complaintAbout(run) };
    const goals = (run?.goals ?? []).map((goal) => {
      if (!goal) return { state: "idle", words: phrase("verdict.not_judged") };
      const words = goal.found && phrase("verdict.score", { found: goal.found, wanted: goal.wanted });
      return { state: run?.right ? (goal.met ? "met" : "short") : "", words: run?.faults.length ? "" : words };
    });
    this.goals.forEach((row, index) => {
      const goal = [answer, ...goals][index];
      row.dataset.state = goal?.state ?? "";
      this.scores[index].textContent = goal?.words ?? "";
    });
  }

  /** @param {string} kind @param {string} title @param {LabError & {lines?: number[]}} finding @param {Node[]} actions */
  problem(kind, title, { message, hint, line, column, field, header, lines = line ? [line] : [] }, ...actions) {
    const { editor, desk } = this.bench;
    const links = [...new Set(lines)].map((line) => warpbook.button(phrase("lab.line", { line }), () => editor.goTo(line, column)));
    const input = desk.inputs.find(({ name }) => name === field);
    if (input) links.unshift(warpbook.button(input.labels?.[0].textContent?.trim() ?? "", () => input.focus()));
    const heading = make("p", { class: "lab-heading" }, make("b", {}, title), ...links, ...(header ? [make("code", {}, header)] : []));
    const offers = actions.length ? [make("p", { class: "lab-offers" }, ...actions)] : [];
    const advice = hint ? [make("p", { class: "lab-hint" }, ...prose(capitalised(hint)))] : [];
    this.problems.append(make("div", { class: `lab-finding ${kind}` }, heading, make("p", {}, ...prose(capitalised(message))), ...advice, ...offers));
  }
}
