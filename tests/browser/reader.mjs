// What a reader does, for the tests that share it.

import { readFileSync } from "node:fs";

/** A figure in Markdown. Its options may be indented. */
export const directive = (widget, options) => `\`\`\`{${widget}}\n${options.trim().replace(/^ +:/gm, ":")}\n\nCaption.\n\`\`\`\n\n`;
export const readout = (page, figure, name) => page.locator(`#${figure} [data-readout=${name}]`);
export const field = (page, figure, name) => page.locator(`#${figure} [name=${name}]`);
export const drawing = (page, figure) => page.locator(`#${figure} .drawing:visible`);
/** Waits until an element's whole text matches. */
export const shows = (locator, text) => locator.filter({ hasText: new RegExp(`^${text}$`) }).waitFor();

export const openProgress = (page) => page.getByRole("button", { name: "Progress" }).click();

export async function exportFile(page) {
  await openProgress(page);
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Export" }).click()]);
  return readFileSync(await download.path(), "utf8");
}

export async function importFile(page, text, verdict) {
  await page.locator("dialog input[type=file]").setInputFiles({ name: "p.json", mimeType: "application/json", buffer: Buffer.from(text) });
  await page.locator("dialog [role=status]", { hasText: verdict }).waitFor();
}

/** Lets the page's timers of up to `milliseconds` run, however busy the machine is. */
export const pause = (page, milliseconds) =>
  page.evaluate(async (milliseconds) => {
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
  }, milliseconds);

/** Goes down the page a screen at a time, until `target` is in view. */
export async function readDownTo(page, target) {
  await pause(page, 600);
  while (await target.evaluate((target) => target.getBoundingClientRect().bottom > innerHeight + 1)) {
    await target.evaluate((target) => scrollBy(0, Math.min(innerHeight * 0.9, Math.ceil(target.getBoundingClientRect().bottom - innerHeight))));
    await pause(page, 600);
  }
}
