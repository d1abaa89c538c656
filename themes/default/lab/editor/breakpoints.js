// The line numbers, and the breakpoints that are set by pressing them.

import { MapMode, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { gutterLineClass, GutterMarker, keymap, lineNumbers } from "@codemirror/view";
/** @import { EditorState, StateEffectType } from "@codemirror/state" */

/** Its value is the offset at which a line starts. @type {StateEffectType<number>} */
export const breakpointToggle = StateEffect.define();

const dot = new (class extends GutterMarker {
  elementClass = "lab-breakpoint";
})();

/** The offsets at which the lines start, in order. A breakpoint follows its line's first word, and goes with its line. */
const breakpoints = StateField.define({
  create: () => /** @type {number[]} */ ([]),
  update(starts, { changes, docChanged, effects, startState, newDoc }) {
    /** @param {number} start */
    function follow(start) {
      const { to, text } = startState.doc.lineAt(start);
      const first = start + text.search(/\S|$/);
      const kept = changes.mapPos(first, 1, MapMode.TrackAfter) ?? changes.mapPos(to, -1, MapMode.TrackBefore);
      return kept === null ? [] : [newDoc.lineAt(kept).from];
    }
    if (docChanged) starts = [...new Set(starts.flatMap(follow))];
    for (const { value } of effects.filter((effect) => effect.is(breakpointToggle))) {
      starts = starts.includes(value) ? starts.filter((start) => start !== value) : [...starts, value].sort((a, b) => a - b);
    }
    return starts;
  },
  provide: (field) => gutterLineClass.from(field, (starts) => RangeSet.of(starts.map((start) => dot.range(start)))),
});

/** @param {EditorState} state */
export const breakpointsOf = (state) => state.field(breakpoints, false)?.map((start) => state.doc.lineAt(start).number) ?? [];

/** @param {(line: number) => void} press */
export function breakpointGutter(press) {
  /** @param {EditorState} state @param {number} offset */
  const pressAt = (state, offset) => {
    press(state.doc.lineAt(offset).number);
    return true;
  };
  return [
    breakpoints,
    lineNumbers({ domEventHandlers: { click: ({ state }, line) => pressAt(state, line.from) } }),
    keymap.of([{ key: "F9", run: ({ state }) => pressAt(state, state.selection.main.head) }]),
  ];
}
