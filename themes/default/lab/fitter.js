// Makes a playground's launch fit its kernel: when asked, or unasked while the launch is none of the reader's work.

import { plainLaunch } from "./fields.js";
import { TRITON } from "./guess.js";
import { part } from "./text.js";
/** @import { Bench } from "./bench.js" */
/** @import { LabError, Work } from "./text.js" */

/** @param {string} text */
const namesIn = (text) => `${text.match(/\w+(?=\s*=)/g)?.sort()}`;

export class Fitter {
  /** The code that was last fitted, with the launch that it got. @type {Work | undefined} */
  #last;

  /** @param {Bench} bench */
  constructor(bench) {
    this.bench = bench;
  }

  /** The `kernel`, `grid`, `block` and `arguments` that would fit, or an error, or null if it was stopped. A kernel that the code lacks is forgotten.
   * @param {Work["fields"]} fields @returns {Promise<(Work["fields"] & {error?: any}) | null>} */
  async #ask(fields) {
    const { editor, runner, dialect } = this.bench;
    const name = fields.kernel.match(/(\w+)\s*(<.*)?$/)?.[1] ?? "";
    const kernel = new RegExp(`\\b${name}\\s*[(<]`).test(editor.text) ? fields.kernel : "";
    const fitted = await runner.call("fit", dialect, editor.text, dialect, plainLaunch({ ...fields, kernel }, dialect));
    if (dialect === TRITON) delete fitted?.block;
    return fitted && { kernel, ...fitted };
  }

  /** @param {Work["fields"]} fitted */
  #apply(fitted) {
    const { desk, editor } = this.bench;
    const changed = desk.inputs.flatMap(({ name }) => (name in fitted ? [[name, `${fitted[name]}`]] : []));
    editor.replace({ source: editor.text, fields: { ...desk.fields, ...Object.fromEntries(changed) } });
    this.#last = { source: editor.text, fields: desk.fields };
  }

  /** Whether the launch is the example's, or as it was fitted to other code. */
  get #isReplaceable() {
    const { desk, editor } = this.bench;
    const isAs = (/** @type {Work} */ { fields }) => desk.inputs.every(({ name, value }) => value === fields[name]);
    return isAs(desk.starter) || (this.#last !== undefined && this.#last.source !== editor.text && isAs(this.#last));
  }

  /** @param {string} [kernel] One to turn to, in place of the launch's. */
  async fit(kernel) {
    const { bench } = this;
    const job = `${bench.job()}`;
    const button = part(bench.root, "[data-action=fit]");
    if (button.ariaBusy === "true") return;
    const label = button.textContent;
    [button.textContent, button.ariaBusy] = [phrase("workbench.fitting"), "true"];
    const fitted = await this.#ask({ ...bench.desk.fields, ...(kernel && { kernel }) }).finally(() => ([button.textContent, button.ariaBusy] = [label, null]));
    if (!fitted || job !== `${bench.job()}`) return;
    // A kernel that does not compile stays chosen, so that Run goes on to its mistake.
    if (fitted.error && kernel) this.#apply({ kernel });
    if (fitted.error) return bench.runs.fail(/** @type {any} */ (fitted));
    this.#apply(fitted);
    bench.tell(job === `${bench.job()}` ? phrase("workbench.fits") : phrase("workbench.fitted"));
  }

  /** Looks whether an error comes of a launch that was meant for another kernel. If so, and the launch is none of the
   * reader's work, it is fitted. Otherwise the error is marked as one that fitting would mend.
   * @param {LabError} error @param {() => boolean} isWanted @returns {Promise<boolean>} Whether the launch was changed. */
  async mend(error, isWanted) {
    const { desk } = this.bench;
    if (!desk.inputs.length) return false;
    const { fields } = desk;
    const fitted = await this.#ask(fields);
    if (!isWanted() || !fitted || fitted.error) return false;
    const isOtherKernel = fitted.kernel !== fields.kernel;
    if (!isOtherKernel && namesIn(fitted.arguments) === namesIn(fields.arguments)) return false;
    Object.assign(error, { field: error.field ?? (isOtherKernel ? "kernel" : "arguments"), canFit: true });
    if (!this.#isReplaceable) return false;
    this.#apply(fitted);
    this.bench.tell(phrase("workbench.fitted"));
    return true;
  }
}
