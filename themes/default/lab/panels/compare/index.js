// Pins a run, and sets later ones beside it.

import { definePanel } from "../../panel.js";
import { make } from "../../text.js";
import { comparison } from "./tables.js";
import "./compare.css";
/** @import { Lab } from "../../panel.js" */
/** @import { Job, Measured, Work } from "../../text.js" */
/** @import { Estimate } from "./tables.js" */

/** A run of every launch, with the code that it came from. `right` is false for a launch that was wrong or faulted.
 * @typedef {{launches: {job: Job, run: Measured & {right: boolean}}[], isProgram: boolean, work: Work, name: string,
 *   headers: Record<string, string>}} Snapshot */

/** The lab's results, if they are of its present code and have counters. @param {Lab} lab @returns {Snapshot | undefined} */
function snapshotOf({ runs: { program, trials }, isFresh, workspace, desk }) {
  const launches = program ? (program.run.launches ?? []).map((run) => ({ job: program.job, run })) : trials;
  if (!isFresh || !launches.length || trials.some(({ run }) => run.error)) return undefined;
  return { launches, isProgram: program !== undefined, work: workspace.work, name: desk.name(), headers: desk.headers };
}

/** A launch's fields and its size, as a text to compare. @param {Snapshot["launches"][0]} launch */
const launchText = ({ job, run }) => JSON.stringify([job[4], run.blocks, run.warps]);

definePanel("compare", (lab) => {
  const { button } = warpbook;
  const runner = lab.newRunner();
  /** @type {Snapshot | undefined} */
  let pinned;
  /** By the run that each is for. All are for one GPU. @type {WeakMap<Measured, Estimate>} */
  let estimates = new WeakMap();
  let gpu = lab.gpu;
  let drawn = 0;

  const pin = button("", async () => {
    if (!lab.isFresh) await lab.run();
    pinned = snapshotOf(lab) ?? pinned;
    draw();
  });
  const restore = button(phrase("compare.restore"), () => pinned && lab.workspace.replace(pinned.work));
  const words = make("p", { role: "status" });
  const table = make("div", {});
  const root = make("div", { class: "lab-compare" }, make("div", { class: "lab-compare-bar" }, pin, restore, words), table);

  /** @param {Snapshot} snapshot @param {Snapshot["launches"][0]} launch */
  async function estimate({ isProgram, headers }, { job, run }) {
    if (isProgram || !run.right || estimates.get(run)) return;
    runner.headers = () => headers;
    estimates.set(run, await runner.call("estimate", job[1], ...job, gpu));
  }

  async function draw() {
    if (gpu !== lab.gpu) [gpu, estimates] = [lab.gpu, new WeakMap()];
    const [turn, latest, { index }] = [++drawn, snapshotOf(lab), lab.runs];
    const [before, after] = [pinned?.launches[index], latest?.launches[index]];
    pin.textContent = !latest ? phrase("compare.run_and_pin") : pinned ? phrase("compare.pin_instead") : phrase("compare.pin");
    restore.hidden = pinned?.name !== lab.desk.name() || JSON.stringify(pinned.work) === JSON.stringify(lab.workspace.work);
    // While the reader edits, the last comparison stays to work from.
    table.classList.toggle("outdated", !latest);
    if (!pinned) return words.replaceChildren(phrase("compare.help"));
    if (!latest || !after) return words.replaceChildren(phrase("compare.run_again"));
    table.replaceChildren();
    if (!before) return words.replaceChildren(phrase("compare.no_launch"));
    if (before.run === after.run) return words.replaceChildren(phrase("compare.pinned"));
    const isOtherLaunch = launchText(before) !== launchText(after);
    const cautions = [!(before.run.right && after.run.right) && phrase("compare.not_right"), isOtherLaunch && phrase("compare.other_launch")];
    words.replaceChildren([lab.runs.results.launches[index]?.dataset.words, ...cautions].filter(Boolean).join(" · "));
    const show = () => table.replaceChildren(comparison(before, after, [estimates.get(before.run), estimates.get(after.run)], (line) => lab.editor.goTo(line)));
    show();
    table.ariaBusy = "true";
    runner.stop();
    await Promise.all([estimate(pinned, before), estimate(latest, after)]);
    if (turn !== drawn) return;
    table.ariaBusy = "false";
    show();
  }

  return { root, show: draw, changed: () => lab.panels.chosen === "compare" && draw() };
});
