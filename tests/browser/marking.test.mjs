// Predictions, challenges and quizzes: how they are marked, and what a reader finds on coming back.

import assert from "node:assert/strict";
import { test } from "node:test";
import { accessibilityFaults, buildSite, go, visit, writeBook } from "./harness.mjs";
import { directive, exportFile, field, importFile, openProgress, pause, readout, shows } from "./reader.mjs";

const predicted = (name, readout, more = "") => directive("plot", `:name: ${name}\n:sliders: k: Gain; 1..9; 1; step=1\n:readouts: r: ${readout}\n:predict: r\n${more}`);
const site = await buildSite(
  writeBook({
    "page.md":
      "# Page\n\n" +
      predicted("count", "Rows; 768 * k") +
      "There are {value}`count.r` rows.\n\n" +
      predicted("ratio", "Speed-up; 20 / 11 * k; ×") +
      predicted("rate", "Bandwidth; 1827.4 * k; GB/s", ":tolerance: 5%") +
      predicted("bits", "Bits; 4.5 * k", ":tolerance: 0.05") +
      directive("coalescing", ":name: share\n:stride: 3\n:controls: stride\n:predict: efficiency") +
      directive("roofline", ":name: word\n:controls: intensity\n:predict: bound") +
      directive("banks", ":name: boss\n:stride: 32\n:controls: stride, index, step\n:goal: conflicts == 0\n:solution: stride=33") +
      "```{quiz}\nHow many?\n\n- [ ] 64\n\n  Too many.\n- [x] 32\n\n  Just so.\n```\n",
    "other.md": "# Other\n",
  }),
);

const verdict = (page, figure) => page.locator(`#${figure} .widget-verdict`);
const grade = (page) => page.locator("#boss .widget-grade");
const reset = (page, figure) => page.locator(`#${figure} [data-action=reset]`).click();
const isSolved = (page) => page.evaluate(() => warpbook.storage.get("solved/boss") !== null);

async function guess(page, figure, text) {
  await page.locator(`#${figure} .widget-guess`).fill(text);
  await page.keyboard.press("Enter");
}

async function restart(page) {
  await go(page, site.url("http", "other.html"));
  await go(page, site.url("http", "page.html"));
}

test("a guess must be exact, or within the author's tolerance, and Reset gives another go", async (t) => {
  const page = await visit(t, site, "http", "page.html");
  for (const [figure, right, wrong] of [
    ["count", ["768", "768 rows", "0X300"], ["750", "768.1"]],
    ["ratio", ["1.82x", "20/11", "1.818"], ["1.8", "1.819"]],
    ["rate", ["1,827 GB/s", "1.8 TB/s", "1918"], ["1920", "1827 MB/s"]],
    ["bits", ["4.55", "4 1/2"], ["4.6"]],
    ["share", ["1/3", "33.3%", "0.333"], ["33", "0.333%"]],
  ]) {
    for (const text of [...right, ...wrong]) {
      await guess(page, figure, text);
      assert.match(await verdict(page, figure).innerText(), right.includes(text) ? /^Right/ : /^(Close. )?You said/, text);
      await reset(page, figure);
    }
  }
  await restart(page);
  assert.equal(await page.locator("[data-predict]").count(), 6);
  assert.equal(await page.locator('[data-figures="count"]').isVisible(), false);
});

test("what cannot be read uses up no guess, and changes no slider", async (t) => {
  const page = await visit(t, site, "http", "page.html");
  await guess(page, "count", "768 bytes");
  await page.locator("#count .widget-complaint", { hasText: "cannot be read" }).waitFor();
  assert.equal(await readout(page, "count", "r").isVisible(), false);
  assert.deepEqual(await accessibilityFaults(page), []);
  for (const [text, shown] of [["two", page.locator("#count .widget-error", { hasText: "cannot be read" })], ["0X2", page.locator("#count .widget-error[hidden]")]]) {
    await page.locator("#count .control-number").fill(text);
    await page.keyboard.press("Enter");
    await shown.waitFor({ state: "attached" });
  }
  await guess(page, "count", "1,536");
  assert.equal(await verdict(page, "count").innerText(), "Right: 1,536.");
});

test("answers come back after a restart, and travel in the progress file", async (t) => {
  const page = await visit(t, site, "http", "page.html");
  await field(page, "count", "k").fill("2");
  await readout(page, "count", "r").filter({ hasText: "1,536" }).waitFor({ state: "attached" });
  await guess(page, "count", "1500");
  await page.locator("#word [value=memory]").click();
  await field(page, "boss", "stride").fill("7");
  await shows(grade(page), "Solved");
  await page.locator(".quiz summary", { hasText: "64" }).click();
  await page.locator(".quiz [role=status]", { hasText: "Too many" }).waitFor();
  await restart(page);
  const other = await visit(t, site, "http", "other.html");
  await openProgress(other);
  await importFile(other, await exportFile(page), "Imported.");
  await restart(other);
  for (const reader of [page, other]) {
    await shows(grade(reader), "Solved");
    await reader.getByText("There are 1,536 rows.").waitFor();
    assert.equal(await field(reader, "boss", "stride").inputValue(), "7");
    assert.equal(await reader.locator("#count .widget-verdict:not(.past)").innerText(), "Close. You said 1500; the answer is 1,536.");
    assert.equal(await verdict(reader, "word").innerText(), "Right: memory.");
    assert.deepEqual(await reader.locator(".quiz [open] summary").allInnerTexts(), ["64"]);
    assert.equal(reader.url(), site.url("http", "page.html"));
  }
  await reset(other, "boss");
  await shows(grade(other), "Solved earlier");
});

test("damaged answers, and answers to another question, are passed over", async (t) => {
  const page = await visit(t, site, "http", "page.html");
  await guess(page, "count", "768");
  await page.evaluate(() => {
    const { storage } = warpbook;
    storage.set("answers/prediction/page.html#ratio", storage.get("answers/prediction/page.html#count"));
    storage.set("answers/prediction/page.html#count", "null");
    storage.set("answers/quiz/page.html#quiz-1", "{");
    storage.set("answers/shown/page.html#boss", '{"question":"","answer":[null,7]}');
    storage.set("answers/challenge/page.html#boss", '{"question":"","answer":{"stride":"many","index":3}}');
  });
  await restart(page);
  assert.equal(await page.locator("[data-predict]").count(), 6);
  await field(page, "boss", "stride").fill("7");
  await shows(grade(page), "Solved");
});

test("a link shows a prediction as its sender saw it", async (t) => {
  const sender = await visit(t, site, "http", "page.html", { permissions: ["clipboard-read", "clipboard-write"] });
  async function send() {
    await sender.locator("#count").getByRole("button", { name: "Copy link" }).click();
    await sender.getByRole("button", { name: "Copied" }).waitFor();
    return visit(t, site, "http", (await sender.evaluate(() => navigator.clipboard.readText())).split("/").pop());
  }
  assert.equal(await readout(await send(), "count", "r").isVisible(), false);
  await guess(sender, "count", "1");
  const receiver = await send();
  await receiver.getByText("There are 768 rows.").waitFor();
  assert.ok(await readout(receiver, "count", "r").isVisible());
  assert.equal(await receiver.locator(".notices").count(), 0);
});

test("playing a solution that a link showed earns nothing", async (t) => {
  const page = await visit(t, site, "http", "page.html#boss?stride=33&step=5");
  await shows(grade(page), "This meets the goal");
  await page.locator("#boss [data-action=back]").click();
  await shows(page.locator("#boss .player .control-value span"), "0 of 1");
  assert.equal(await grade(page).innerText(), "This meets the goal");
});

test("a solution that was shown earns nothing until the reader starts again", async (t) => {
  const showings = {
    async button(page) {
      await page.locator("#boss summary").click();
      await page.locator("#boss [data-action=solve]").click();
    },
    async text(page) {
      await page.locator("#boss summary").click();
      await pause(page, 0);
      await field(page, "boss", "stride").fill("33");
    },
    link: (page) => page.evaluate(() => (location.hash = "boss?stride=33")),
  };
  for (const [way, show] of Object.entries(showings)) {
    const page = await visit(t, site, "http", "page.html");
    await show(page);
    await shows(grade(page), "This meets the goal");
    await field(page, "boss", "index").fill("lane * stride + 0");
    await field(page, "boss", "stride").press("ArrowRight");
    await shows(grade(page), "Not solved yet");
    await page.waitForURL(/stride=34/);
    await page.reload();
    await shows(page.locator("#boss [data-readout=wavefronts]"), "2");
    await field(page, "boss", "stride").press("ArrowLeft");
    await shows(grade(page), "This meets the goal");
    assert.ok(!(await isSolved(page)) && (await page.locator("#boss .widget-credit").isVisible()), way);
    await reset(page, "boss");
    await field(page, "boss", "stride").fill("33");
    await shows(grade(page), "Solved");
  }
});
