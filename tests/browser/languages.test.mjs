// Books in other languages: numbers that follow a control or that a reader types, and the words that scripts add.

import assert from "node:assert/strict";
import { test } from "node:test";
import { buildSite, visit, writeBook } from "./harness.mjs";

const plot = (name, options) => `~~~{plot}\n:name: ${name}\n:x: 横; 0..1\n:y: 1.000 本\n${options}\n\n図\n~~~\n\n`;
const CHAPTER =
  "# 章\n\n" +
  plot("gain", ":sliders: k: 倍率; 0..5000; 1234.5; step=0.125\n:curves: 線: k * x\n:readouts: r: 結果; 2 * k\n:goal: r > 9000\n:solution: k=4600") +
  '{value}`gain.k` {value}`percent(gain.k / 10000)` {value}`gain.k > 0 ? "12.4.1" : ""`\n\n' +
  plot("guess", ":sliders: k: 倍率; 1..9; 1\n:readouts: r: 結果; 1125 * k\n:predict: r") +
  "```text\n文\n```\n\n```{course}\n```\n";
const build = (language) => buildSite(writeBook({ "page.md": CHAPTER }, { "book.toml": `[book]\ntitle = "本"\nlanguage = "${language}"\n` }));

async function type(page, selector, text) {
  await page.locator(selector).fill(text);
  await page.keyboard.press("Enter");
}

for (const { language, start, typed, right, wrong } of [
  {
    language: "de",
    start: ["1.234,5", "12,3\u00a0%"],
    typed: { "2.000": ["2.000", "20\u00a0%"], "1,125": ["1,125", "0,01125\u00a0%"], "1.000,5": ["1.000,5", "10\u00a0%"], 2.5: ["2,5", "0,025\u00a0%"] },
    right: ["1.125", "1125", "1.125,0", "1,125k"],
    wrong: ["1,125"],
  },
  {
    language: "fr",
    start: ["1\u202f234,5", "12,3\u202f%"],
    typed: { "2 000,5": ["2\u202f000,5", "20\u202f%"], "1,000": ["1", "0,01\u202f%"] },
    right: ["1 125", "1125,0"],
    wrong: ["1,125", "1.125"],
  },
]) {
  test(`numbers are shown and read in the form of \`${language}\``, async (t) => {
    const page = await visit(t, await build(language), "http", "page.html");
    const values = () => page.locator(".value").evaluateAll((all) => all.map((value) => value.textContent));
    assert.deepEqual(await values(), [...start, "12.4.1"]);
    async function checkAxes() {
      const texts = await page.locator("#gain .drawing.wide text").allTextContents();
      assert.ok(texts.includes("0,2") && !texts.includes("0.2") && texts.includes("1.000 本"), texts.join("|"));
    }
    await checkAxes();
    for (const [text, shown] of Object.entries(typed)) {
      const [before] = await values();
      await type(page, "#gain .control-number", text);
      await page.waitForFunction((old) => document.querySelector(".value").textContent !== old, before);
      assert.deepEqual(await values(), [...shown, "12.4.1"], text);
      assert.equal(await page.locator("#gain .control-number").inputValue(), shown[0]);
    }
    await checkAxes();
    for (const text of [...right, ...wrong]) {
      await type(page, "#guess .widget-guess", text);
      assert.equal(await page.locator("#guess .widget-verdict.right").count(), Number(right.includes(text)), text);
      await page.locator("#guess [data-action=reset]").click();
    }
  });
}

test("the scripts add no English to a Japanese page", async (t) => {
  const page = await visit(t, await build("ja"), "http", "page.html");
  await type(page, "#gain .control-number", "4800");
  await page.locator("#gain.met").waitFor();
  await type(page, "#guess .widget-guess", "1000");
  await page.locator(".open-progress").click();
  await page.locator("dialog.progress[open]").waitFor();
  await page.keyboard.press("Escape");
  await page.locator(".open-search").click();
  await page.locator("dialog.search input").fill("章");
  await page.locator(".search-results a").first().waitFor();
  const words = await page.evaluate(() => {
    // A drawing's spoken description is the widget's own.
    const elements = [...document.querySelectorAll("body *:not(svg, svg *, code, p.unseen[aria-live])")];
    const texts = elements.flatMap((element) => [
      ...[...element.childNodes].filter((node) => node instanceof Text).map((node) => node.data),
      ...["aria-label", "title", "placeholder"].map((name) => element.getAttribute(name)),
      ...["::before", "::after"].map((part) => getComputedStyle(element, part).content.match(/"[^"]*"/g)),
    ]);
    return [...new Set(texts.join(" ").match(/[A-Za-z]{2,}/g))];
  });
  assert.deepEqual(words.filter((word) => !["Enter", "Esc"].includes(word)), []);
});

test("the button that plays a figure has its two icons in another language too", async (t) => {
  const book = writeBook({ "page.md": "# Ring\n\n```{collective}\n:gpus: 8\n:controls: step\n\nEin Ring.\n```\n" }, { "book.toml": '[book]\ntitle = "Buch"\nlanguage = "de"\n' });
  const page = await visit(t, await buildSite(book), "http", "page.html");
  const corners = await page.locator("[data-action=play]").evaluate((button) =>
    [1, 2, 3].map(() => {
      const { clipPath } = getComputedStyle(button, "::before");
      button.click();
      return clipPath.split(",").length;
    }),
  );
  assert.deepEqual(corners, [3, 8, 3]);
});
