// Completes the names that a language provides, and those already in the text.

import { autocompletion } from "@codemirror/autocomplete";
import { isPython } from "../guess.js";
import { BUILTINS } from "./builtins.js";
/** @import { Completion, CompletionContext } from "@codemirror/autocomplete" */

/** How far on each side of the caret the reader's own names are sought. */
const NEAR = 20_000;
/** The start of a line that has an odd number of quotation marks, and so ends inside a string. */
const OPEN_STRING = /^[^"]*"([^"]*"[^"]*")*[^"]*$/;

/** The options for each next part of a name, by what comes before it: `cuda.` has `shared`, and `cuda.shared.` has `array`.
 * @param {string[]} builtins @returns {Map<string, Map<string, Completion>>} */
function byQualifier(builtins) {
  const options = new Map();
  for (const builtin of builtins) {
    const [, name, detail] = builtin.match(/^([\w.:]+)(.*)$/) ?? [];
    for (const { 0: label, index } of name.matchAll(/\w+/g)) {
      const qualifier = name.slice(0, index);
      const option = { label, detail: index + label.length === name.length ? detail : "", boost: 1 };
      // Rust's functions are as often imported as not.
      for (const key of qualifier.endsWith("::") ? [qualifier, ""] : [qualifier]) options.set(key, (options.get(key) ?? new Map()).set(label, option));
    }
  }
  return options;
}

/** @param {string} language */
export function completion(language) {
  const builtins = byQualifier(BUILTINS[language] ?? []);
  const comments = isPython(language) ? /#.*/g : /\/\/.*/g;

  /** @param {CompletionContext} context */
  function source({ state, pos, explicit }) {
    const line = state.sliceDoc(Math.max(state.doc.lineAt(pos).from, pos - 200), pos);
    const [, qualifier, typed] = line.match(/((?:\w+(?:\.|::))*)(\w*)$/) ?? [];
    const isNumber = /^\d/.test(qualifier + typed);
    const isProse = line.search(comments) >= 0 || OPEN_STRING.test(line);
    const isBarelyBegun = !qualifier && typed.length < 2;
    if (isNumber || (!explicit && (isProse || isBarelyBegun))) return null;
    const options = new Map(builtins.get(qualifier));
    const own = qualifier ? [] : state.sliceDoc(Math.max(0, pos - NEAR), pos + NEAR).replace(comments, "").match(/\b[A-Za-z_]\w{2,}/g);
    for (const label of own ?? []) if (!options.has(label)) options.set(label, { label });
    // A name that is whole is left alone, and so is one that is only scattered through another.
    const fitting = [...options.values()].filter(({ label }) => label !== typed && label.toLowerCase().includes(typed.toLowerCase()));
    return { from: pos - typed.length, options: fitting };
  }

  // Nothing is chosen until the reader chooses, so that Enter still starts a line.
  return autocompletion({ override: [source], selectOnOpen: false, icons: false, interactionDelay: 0 });
}
