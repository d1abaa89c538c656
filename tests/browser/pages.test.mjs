// What must hold for every page: accessible, still while it loads, light, and no wider than the screen.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { accessibilityFaults, buildSampler, buildSite, chaptersOf, go, PHONE, recordShifts, ROOT, shifted, visit } from "./harness.mjs";

const FIRST_VIEW_BYTES = 100_000;
const FIGURES_BYTES = 300_000;

const [textbook, sampler] = [await buildSite(), await buildSampler()];
const gzipped = (site, path) => gzipSync(readFileSync(join(site.folder, path))).length;

const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);

for (const [name, site, others] of [["textbook", textbook, []], ["sampler", sampler, ["404.html", "print.html"]]]) {
  for (const path of [...chaptersOf(site), ...others]) {
    test(`${name}: ${path}, wide and light`, async (t) => {
      const page = await visit(t, site, "http", path, { init: recordShifts });
      assert.deepEqual(await shifted(page), []);
      // A lab near the top of a page fetches its editor at once. That has a budget of its own, with the lab's WASM.
      const firstView = [...new Set(page.requests)].filter((path) => !/wasm|lab-bench|maths\.woff2/.test(path));
      const bytes = firstView.reduce((sum, path) => sum + gzipped(site, path), 0);
      assert.ok(bytes <= FIRST_VIEW_BYTES, `${bytes} bytes: ${firstView.map((path) => `${path} ${gzipped(site, path)}`)}`);
      const wanted = await page.locator(".widget[data-start]").evaluateAll((all) => all.map((figure) => figure.dataset.widget));
      const parts = path === "print.html" || !wanted.length ? [] : [...new Set(["core", ...wanted])].map((part) => `assets/figures-${part}.wasm.js`);
      if (parts.length) await page.waitForFunction(() => !document.querySelector(".widget[data-start]:not([data-live])"));
      assert.deepEqual(page.requests.filter((path) => /figures.*wasm/.test(path)).sort(), parts.sort());
      assert.ok(parts.reduce((sum, path) => sum + gzipped(site, path), 0) <= FIGURES_BYTES);
      assert.deepEqual(await accessibilityFaults(page), []);
    });

    test(`${name}: ${path}, on a phone and dark`, async (t) => {
      const page = await visit(t, site, path === "404.html" ? "http" : "file", path, { ...PHONE, colorScheme: "dark", init: recordShifts });
      assert.deepEqual(await shifted(page), []);
      assert.equal(await overflow(page), 0);
      const cut = (all) => all.filter((result) => result.scrollWidth > result.clientWidth + 1).map((result) => result.outerHTML);
      assert.deepEqual(await page.locator(".widget-readouts dd, .control-value, .control-number, .widget-challenge").evaluateAll(cut), []);
      assert.deepEqual(await accessibilityFaults(page), []);
    });
  }
}

test("the figures in one file, which the first release's scripts load, are within the budget too", () => {
  const bytes = gzipSync(readFileSync(join(ROOT, "widgets", "web", "bundles", "figures.wasm.js"))).length;
  assert.ok(bytes <= FIGURES_BYTES, `${bytes} bytes`);
});

test("only pages that need the figures' code or the maths font load them", async (t) => {
  const page = await visit(t, sampler, "http", "deep/blocks.html");
  assert.deepEqual(page.requests.filter((path) => /figures|maths/.test(path)), []);
  await go(page, sampler.url("http", "text.html"));
  assert.ok(page.requests.includes("assets/fonts/maths.woff2"));
});

test("figures get their width, and side notes keep clear of them, at every width", async (t) => {
  const page = await visit(t, sampler, "file", "text.html");
  for (const width of [320, 380, 600, 700, 800, 1099, 1100, 1279, 1280, 1440, 1920]) {
    await page.setViewportSize({ width, height: 800 });
    const figure = await page.locator("figure.widget").boundingBox();
    const notes = await page.locator(".sidenote:visible").evaluateAll((notes) => notes.map((note) => note.getBoundingClientRect().toJSON()));
    assert.ok(width < 1100 || figure.width >= 760, `${width}: ${figure.width}`);
    assert.ok(width > 600 || figure.x <= 8, `${width}: ${figure.x}`);
    assert.equal(notes.length, width >= 1280 ? 2 : 0);
    assert.equal(await page.locator(".footnotes").isVisible(), width < 1280);
    assert.ok(notes.every((note) => note.left > figure.x + figure.width && note.right < width), `${width}`);
    assert.ok(notes.length === 0 || notes[0].bottom <= notes[1].top);
    assert.ok((await overflow(page)) <= 0, `${width}`);
  }
});

test("the slider that the front page speaks of is well inside a laptop's first screen", async (t) => {
  const page = await visit(t, textbook, "file", "index.html");
  const { y, height } = await page.locator("[name=stride]").boundingBox();
  assert.ok(y + height < 720, `${y + height}`);
});
