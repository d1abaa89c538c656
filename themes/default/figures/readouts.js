// The text under a drawing: its readouts, and the settings that stand for its controls on paper.

/** @import { Controls } from "./controls.js" */

/** Text that is written again is laid out again, even if it is the same, and a new node has its ancestors styled again.
 * @param {Element} element @param {string} text */
export function showText(element, text) {
  if (element.textContent === text) return;
  const node = element.firstChild;
  if (text && node instanceof Text && !node.nextSibling) node.data = text;
  else element.textContent = text;
}

/** Sets an attribute unless it is right already. @param {Element} element @param {string} name @param {string} value */
export function showAttribute(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

/** Shows a figure's readouts. @param {Element[]} readouts @param {Record<string, string>} values
 * @returns {Element[]} Those whose length has changed, for `fitReadout`. */
export function showReadouts(readouts, values) {
  return readouts.filter((readout) => {
    const [before, value] = [readout.textContent ?? "", values[readout.getAttribute("data-readout") ?? ""]];
    showText(readout, value);
    return before.length !== value.length;
  });
}

/** Keeps a value whole, and on one line if it can. @param {Element} readout */
export function fitReadout(readout) {
  const line = readout.parentElement;
  const cell = line?.parentElement;
  // Measuring costs a layout, and any short value fits.
  if (!line || !cell || (Number(line.textContent?.length) < 8 && !cell.matches(".tight"))) return;
  const fits = () => line.offsetHeight < 1.5 * parseFloat(getComputedStyle(line).lineHeight);
  // A cell that has grown stays so, or the row would jump to and fro under the reader's hand.
  for (const width of ["long", "longest", ""]) {
    cell.classList.remove("tight");
    if (fits()) return;
    cell.classList.add("tight");
    if (fits() || !width) return;
    cell.classList.add(width);
  }
}

/** A control's value in words. @param {HTMLInputElement | undefined} field */
function wordsOf(field) {
  if (field instanceof HTMLSelectElement) return field.selectedOptions[0]?.text ?? "";
  if (field?.type === "radio") return field.closest(".segments")?.querySelector("label:has(:checked)")?.textContent ?? "";
  if (field?.type === "checkbox") return field.checked ? phrase("figure.on") : phrase("figure.off");
  return field?.ariaValueText?.trim() ?? field?.value ?? "";
}

/** @param {Element[]} settings @param {Controls} controls */
export function showSettings(settings, controls) {
  const preset = controls.presets.find(({ button }) => button.ariaPressed === "true")?.button.textContent ?? "";
  for (const setting of settings) {
    const name = setting.getAttribute("data-setting");
    showText(setting, name ? wordsOf(controls.find(name)) : preset);
  }
}
