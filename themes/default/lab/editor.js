// The editor: CodeMirror, with an undo history for each text that it has shown.

import { history, historyKeymap, invertedEffects, isolateHistory, redo, undo } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { EditorState, StateEffect, Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap } from "@codemirror/view";
import { breakpointGutter, breakpointsOf, breakpointToggle } from "./editor/breakpoints.js";
import { colours } from "./editor/colours.js";
import { completion } from "./editor/completion.js";
import { Margin } from "./editor/margin.js";
import { addMarks, explanation, marks, placeOf, removeMarks, tint, underline } from "./editor/marks.js";
import { editorPhrases } from "./editor/phrases.js";
import "./editor/styles.js";
import { PhoneKeys, typing } from "./editor/typing.js";
import { hangingIndents } from "./editor/wrapping.js";
/** @import { TransactionSpec } from "@codemirror/state" */
/** @import { ViewUpdate } from "@codemirror/view" */
/** @import { CountedLine, Findings, LabError, Work } from "./text.js" */

/** What the editor needs of the lab. A launch is undone together with the code that it was replaced with.
 * @typedef {object} Owner
 * @property {() => Work["fields"]} fields Gives the launch.
 * @property {(fields: Work["fields"]) => void} setFields
 * @property {(erased?: string) => void} edited Is given the text that there was, if the edit erased most of it.
 * @property {(line: CountedLine) => void} choose The reader pressed a line's counters.
 * @property {() => boolean} wantBreakpoints The reader pressed for a breakpoint. Says whether there can be any. */

/** @type {import("@codemirror/state").StateEffectType<Work["fields"]>} */
const setFields = StateEffect.define();

/** The pixels that a revealed line keeps in sight below itself, for an error's explanation. */
const ROOM_BELOW = 60;

export class Editor {
  /** The state of each text that is not on show. @type {Map<string, EditorState>} */
  #states = new Map();
  #key = "";
  #isOpening = false;

  /** @param {HTMLElement} root @param {string} label @param {Owner} owner */
  constructor(root, label, owner) {
    this.root = root;
    this.label = label;
    this.owner = owner;
    this.language = "";
    // It keeps the height that the page gave it until the reader acts, so that nothing moves unasked.
    root.style.height = `${root.getBoundingClientRect().height}px`;
    root.replaceChildren();
    root.classList.add("live");
    this.view = new EditorView({ parent: root });
    this.margin = new Margin(this.view, owner.choose);
    this.keys = new PhoneKeys(this.view);
    // The element gives its text as a `textarea` would.
    Object.defineProperty(root, "value", { get: () => this.text });
    root.addEventListener("focusin", () => matchMedia("(pointer: coarse)").matches && root.after(this.keys.root), { once: true });
    this.#refuseOthersUndos();
  }

  /** The browser has one undo for the whole page, and sends it to whichever editor was typed in last. The keys reach
   * an editor as keys, so an undo that comes during a press elsewhere is not meant for this one. */
  #refuseOthersUndos() {
    let isPressElsewhere = false;
    addEventListener("keydown", ({ target }) => (isPressElsewhere = !this.view.contentDOM.contains(/** @type {Node} */ (target))), true);
    addEventListener("keyup", () => (isPressElsewhere = false), true);
    this.root.addEventListener("beforeinput", (event) => {
      if (event.target !== this.view.contentDOM || !event.inputType.startsWith("history")) return;
      if (isPressElsewhere || !this.view.hasFocus) event.preventDefault();
    }, true);
  }

  /** @param {string} text @param {string} language */
  #create(text, language) {
    const extensions = [
      history({ minDepth: 1000 }),
      invertedEffects.of(({ effects }) => (effects.some((effect) => effect.is(setFields)) ? [setFields.of(this.owner.fields())] : [])),
      breakpointGutter((line) => this.owner.wantBreakpoints() && this.toggleBreakpoint(line)),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      bracketMatching(),
      search({ top: true }),
      highlightSelectionMatches({ minSelectionLength: 2 }),
      colours(language),
      completion(language),
      typing(language),
      keymap.of([...historyKeymap, ...searchKeymap]),
      hangingIndents,
      marks,
      this.margin.extension,
      editorPhrases,
      EditorView.contentAttributes.of({ "aria-label": this.label, "aria-description": phrase("lab.editor_help"), tabindex: "0" }),
      EditorView.updateListener.of((update) => this.#updated(update)),
    ];
    return EditorState.create({ doc: text, extensions });
  }

  /** @param {ViewUpdate} update */
  #updated({ transactions, startState, changes, docChanged }) {
    const fields = transactions.flatMap(({ effects }) => effects).findLast((effect) => effect.is(setFields));
    if (this.#isOpening || !(docChanged || fields)) return;
    if (fields) this.owner.setFields(fields.value);
    let erased = 0;
    changes.iterChangedRanges((from, to) => (erased += to - from));
    const isMostlyErased = !fields && startState.doc.lines > 1 && erased > startState.doc.length / 2;
    this.release();
    this.owner.edited(isMostlyErased ? startState.doc.toString() : undefined);
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /** The line of the caret, from 1. */
  get line() {
    return this.view.state.doc.lineAt(this.view.state.selection.main.head).number;
  }

  /** Lets the editor grow with its text. */
  release() {
    this.root.style.height = "";
  }

  /** Shows the text that is kept under `key`. If it has changed since it was last shown, that can be undone.
   * @param {string} key @param {string} text @param {string} language */
  open(key, text, language) {
    this.#isOpening = true;
    if (key !== this.#key) {
      this.#states.set(this.#key, this.view.state);
      [this.#key, this.language] = [key, language];
      this.view.setState(this.#states.get(key) ?? this.#create(text, language));
      this.keys.suit(language);
      this.view.scrollDOM.scrollTop = 0;
    }
    this.view.dispatch(this.#rewriting(text));
    this.#isOpening = false;
  }

  /** Replaces the code and its launch, as one step of the undo history. @param {Work} work */
  replace({ source, fields }) {
    this.view.dispatch(this.#rewriting(source), { effects: setFields.of(fields), selection: { anchor: 0 }, sequential: true });
    this.view.scrollDOM.scrollTop = 0;
  }

  /** The least change that makes the text `source`. @param {string} source @returns {TransactionSpec} */
  #rewriting(source) {
    const [old, now] = [this.text, source.replace(/\r\n?/g, "\n")];
    const most = Math.min(old.length, now.length);
    let [head, tail] = [0, 0];
    while (head < most && old[head] === now[head]) head++;
    while (head + tail < most && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
    const changes = { from: head, to: old.length - tail, insert: now.slice(head, now.length - tail) };
    return { changes, annotations: [isolateHistory.of("full"), Transaction.userEvent.of("replace")] };
  }

  /** Makes the text as it is now one that Undo stops at, however soon the next edit comes. */
  checkpoint() {
    this.view.dispatch({ annotations: isolateHistory.of("full") });
  }

  /** @param {boolean} isRedo */
  undo(isRedo) {
    (isRedo ? redo : undo)(this.view);
  }

  focus() {
    this.view.focus();
  }

  /** Tints a line, with the class `lab-line-KIND`, until the next edit. @param {number} line @param {string} kind */
  mark(line, kind) {
    this.view.dispatch({ effects: addMarks.of(tint(this.view.state, line, kind)) });
  }

  /** @param {string[]} kinds */
  unmark(...kinds) {
    this.view.dispatch({ effects: removeMarks.of(kinds) });
  }

  /** Underlines a mistake that was found as the reader typed. @param {LabError} error */
  markSlip(error) {
    this.view.dispatch({ effects: addMarks.of(underline(this.view.state, error, "faulty")) });
  }

  /** Marks the places of a run's error, or of its warnings and faults. @param {Findings} findings */
  markFindings({ error, warnings = [], faults = [] }) {
    const { state } = this.view;
    const lines = [...new Set(error?.line ? [error.line] : faults.flatMap((fault) => fault.lines))];
    const found = [
      ...lines.flatMap((line) => tint(state, line, "faulty")),
      ...warnings.flatMap((warning) => underline(state, warning, "doubtful")),
      ...(error ? [...underline(state, error, "faulty"), ...explanation(state, error)] : []),
    ];
    this.view.dispatch({ effects: addMarks.of(found) });
    if (lines.length) this.reveal(lines[0]);
  }

  /** Scrolls the editor, but not the page, until a line shows. @param {number} line */
  reveal(line) {
    this.view.requestMeasure({
      read: (view) => view.lineBlockAt(placeOf(view.state, line)),
      write({ top, bottom }, { scrollDOM }) {
        const isShown = top >= scrollDOM.scrollTop && bottom + ROOM_BELOW <= scrollDOM.scrollTop + scrollDOM.clientHeight;
        if (!isShown) scrollDOM.scrollTop = (top + bottom + ROOM_BELOW - scrollDOM.clientHeight) / 2;
      },
    });
  }

  /** Puts the caret in a line. @param {number} line @param {number} column */
  goTo(line, column = 1) {
    const anchor = placeOf(this.view.state, line, column);
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { yMargin: 80 }) });
    this.focus();
  }

  /** The lines that have one, in order. */
  get breakpoints() {
    return breakpointsOf(this.view.state);
  }

  /** @param {number} line */
  toggleBreakpoint(line) {
    this.view.dispatch({ effects: breakpointToggle.of(placeOf(this.view.state, line)) });
  }
}
