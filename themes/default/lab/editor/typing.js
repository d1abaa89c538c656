// What the keys do: indentation, Tab and comments, and a row of keys for a touch screen.

import { acceptCompletion, completionStatus, currentCompletions, setSelectedCompletion, selectedCompletion } from "@codemirror/autocomplete";
import { copyLineDown, deleteLine, indentLess, indentMore, moveLineDown, moveLineUp, standardKeymap, toggleLineComment, undo } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { EditorState, Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { isPython } from "../guess.js";
import { make } from "../text.js";

const INDENT = "    ";
/** The signs that code needs most, and that a phone's keyboard hides. */
const BRACED_KEYS = ["{", "}", "[", "]", "(", ")", "=", ";"];
const PYTHON_KEYS = ["*", "<", "[", "]", "(", ")", "=", ":"];

/** The text from the start of the line up to the selection. @param {EditorState} state */
function before({ doc, selection: { main } }) {
  return doc.sliceString(doc.lineAt(main.from).from, main.from);
}

/** Types over the selection, or from `from` to its end.
 * @param {EditorView} view @param {string} text @param {string} after What goes behind the caret. */
function type(view, text, after = "", from = view.state.selection.main.from) {
  const changes = { from, to: view.state.selection.main.to, insert: text + after };
  view.dispatch({ changes, selection: { anchor: from + text.length }, scrollIntoView: true, userEvent: "input.type" });
  return true;
}

/** Starts a line, further in if this one opens a block. A bracket that closes it at once gets a line of its own.
 * @param {EditorView} view @param {string} language */
function newLine(view, language) {
  const { state } = view;
  const indent = before(state).match(/^\s*/)?.[0] ?? "";
  const opens = (isPython(language) ? /^[^#]*[:([]\s*(#.*)?$/ : /[{([]\s*(\/\/.*)?$/).test(before(state));
  const closes = /[})\]]/.test(state.sliceDoc(state.selection.main.to, state.selection.main.to + 1));
  return opens ? type(view, `\n${indent}${INDENT}`, closes ? `\n${indent}` : "") : type(view, `\n${indent}`);
}

/** Takes the completion on offer, or else indents. @param {EditorView} view */
function tab(view) {
  const { state } = view;
  if (currentCompletions(state).length && !selectedCompletion(state)) view.dispatch({ effects: setSelectedCompletion(0) });
  if (acceptCompletion(view)) return true;
  return state.selection.main.empty ? type(view, INDENT.slice(before(state).length % INDENT.length)) : indentMore(view);
}

/** Turns lines into comments or back, as an undo step of its own. @param {EditorView} view */
const comment = (view) => toggleLineComment({ state: view.state, dispatch: ({ changes }) => view.dispatch({ changes, userEvent: "input.comment" }) });

/** If `text` is a closing brace that would start a line, types it one level back. Says whether it did.
 * @param {EditorView} view @param {string} text */
function typeClosingBrace(view, text) {
  const [spaces, { empty, from }] = [before(view.state), view.state.selection.main];
  if (text !== "}" || !empty || !/^ +$/.test(spaces)) return false;
  return type(view, text, "", from - (spaces.length % INDENT.length || INDENT.length));
}

const closingBraces = EditorView.inputHandler.of((view, from, to, text) => from === to && typeClosingBrace(view, text));

/** Tab indents only once the reader has clicked or typed here, and until Escape, so the keyboard is never trapped. */
function tabKey() {
  let holdsTab = false;
  const watcher = EditorView.domEventHandlers({
    pointerup: () => void (holdsTab = true),
    blur: () => void (holdsTab = false),
    keydown({ key }, view) {
      if (key === "Escape" && completionStatus(view.state) === "active") return;
      if (!["Tab", "Shift", "Control", "Alt", "Meta"].includes(key)) holdsTab = key !== "Escape";
    },
  });
  return [Prec.highest(watcher), keymap.of([{ key: "Tab", run: (view) => holdsTab && tab(view), shift: (view) => holdsTab && indentLess(view) }])];
}

/** @param {string} language */
export function typing(language) {
  const enter = (/** @type {EditorView} */ view) => newLine(view, language);
  const commentTokens = { line: isPython(language) ? "#" : "//" };
  return [
    indentUnit.of(INDENT),
    EditorState.languageData.of(() => [{ commentTokens }]),
    isPython(language) ? [] : closingBraces,
    tabKey(),
    keymap.of([
      { key: "Enter", run: enter, shift: enter },
      { key: "Mod-/", run: comment },
      { key: "Alt-ArrowUp", run: moveLineUp },
      { key: "Alt-ArrowDown", run: moveLineDown, shift: copyLineDown },
      { key: "Shift-Mod-k", run: deleteLine },
      ...standardKeymap,
    ]),
  ];
}

export class PhoneKeys {
  root = make("div", { class: "lab-keys" });

  /** @param {EditorView} view */
  constructor(view) {
    this.view = view;
    // The keyboard stays up as long as the editor keeps the focus.
    this.root.addEventListener("mousedown", (event) => event.preventDefault());
  }

  /** @param {string} language */
  suit(language) {
    const [{ button }, { view }] = [warpbook, this];
    const signs = (isPython(language) ? PYTHON_KEYS : BRACED_KEYS).map((sign) => button(sign, () => typeClosingBrace(view, sign) || type(view, sign)));
    this.root.replaceChildren(button("Tab", () => tab(view)), ...signs, button(phrase("lab.undo"), () => undo(view)));
  }
}
