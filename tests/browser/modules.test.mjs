// Authors' modules in the page: they work as built-in widgets do, and one that misbehaves spoils only its own figure.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSite, go, ROOT, visit, WAYS, writeBook } from "./harness.mjs";
import { directive, drawing, field, readout, shows } from "./reader.mjs";
import { LETTERS, WAYWARD } from "./wayward-module.mjs";

const PAGE = [
  "# Page\n\n",
  directive("bad", ":name: one\n:controls: mode\n:goal: size == 2\n:solution: mode=B"),
  directive("bad", ":name: two\n:controls: mode"),
  directive("banks", ":name: map\n:controls: stride"),
  "{value}`100 * one.size + 10 * two.size + map.wavefronts`\n",
].join("");
const site = await buildSite(
  writeBook(
    { "built-in.md": `# Built in\n\n${directive("banks", ":controls: stride")}`, "deep/page.md": PAGE },
    { "book.toml": '[book]\ntitle = "Test book"\n\n[widgets.bad]\nmodule = "bad.wasm"\n', "bad.wasm": WAYWARD },
  ),
);
const error = (page, figure) => page.locator(`#${figure} .widget-error`);
const value = (page) => page.locator(".value.live");

for (const how of WAYS) {
  test(`a module's figure redraws, is graded, feeds a value and prints (${how})`, async (t) => {
    const page = await visit(t, site, how, "deep/page.html");
    await field(page, "one", "mode").fill(LETTERS.big);
    await shows(readout(page, "one", "size"), "2");
    await shows(value(page), "211");
    await page.locator("#one[data-solved]").waitFor();
    assert.equal(await drawing(page, "one").locator("rect").getAttribute("width"), "200");
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    assert.equal(await page.locator("#one .drawing.narrow rect").getAttribute("width"), "200");
  });

  test(`a module that misbehaves says so in its figure, and the rest goes on (${how})`, async (t) => {
    const page = await visit(t, site, how, "deep/page.html");
    for (const [letter, words] of [
      [LETTERS.trap, "it crashed"],
      [LETTERS.loop, "endless loop"],
      [LETTERS.eat, "ran out of memory"],
      [LETTERS.recurse, "ran out of stack"],
      [LETTERS.script, "can draw only"],
      [LETTERS.stray, "outside its memory"],
    ]) {
      await field(page, "one", "mode").fill(letter);
      await error(page, "one").filter({ hasText: new RegExp(`^The module of bad failed: .*${words}`) }).waitFor();
      await field(page, "one", "mode").fill("a");
      await error(page, "one").waitFor({ state: "hidden" });
    }
    await field(page, "one", "mode").fill(LETTERS.script);
    await error(page, "one").waitFor();
    await field(page, "two", "mode").fill(LETTERS.big);
    await field(page, "map", "stride").fill("4");
    await shows(value(page), "124");
    assert.deepEqual(await page.evaluate(() => [window.wasRun, document.querySelector("svg script")]), [undefined, null]);
  });
}

test("the example's module, which is made with the kit, gives the page what it gave the build", async (t) => {
  const course = await buildSite(join(ROOT, "widgets", "example", "book"));
  const shapes = (page) => drawing(page, "first").evaluate((svg) => [...svg.children].map((shape) => ["x", "y", "d"].map((name) => shape.getAttribute(name)) + shape.textContent));
  const built = await shapes(await visit(t, course, "file", "lines.html", { javaScriptEnabled: false }));
  const page = await visit(t, course, "http", "lines.html", { reducedMotion: "reduce" });
  await field(page, "first", "reads").fill("17");
  await shows(readout(page, "first", "misses"), "2");
  await field(page, "first", "reads").fill("1");
  await shows(readout(page, "first", "misses"), "1");
  assert.deepEqual(await shapes(page), built);
});

test("a released module, which is never rebuilt, still redraws", async (t) => {
  const book = writeBook(
    { "page.md": `# Page\n\n${directive("ferry", ":name: boat")}` },
    {
      "book.toml": '[book]\ntitle = "Test book"\n\n[widgets.ferry]\nmodule = "ferry.wasm"\n',
      "ferry.wasm": readFileSync(join(ROOT, "tests", "released", "interface-1", "ferry.wasm")),
    },
  );
  const page = await visit(t, await buildSite(book), "file", "page.html");
  await field(page, "boat", "cars").fill("17");
  await shows(readout(page, "boat", "trips"), "5");
  await drawing(page, "boat").getByText("17 cars").waitFor();
});

test("a link to settings at which a module fails shows the failure", async (t) => {
  const page = await visit(t, site, "file", `deep/page.html#one?mode=${LETTERS.trap}`);
  await error(page, "one").filter({ hasText: "it crashed" }).waitFor();
  assert.equal(await page.locator(".notices").count(), 0);
});

test("a module that fails only at the narrow drawing says so when that is shown", async (t) => {
  const page = await visit(t, site, "file", "deep/page.html");
  await field(page, "one", "mode").fill(LETTERS.big + LETTERS.trapIfNarrow);
  await shows(readout(page, "one", "size"), "2");
  await page.setViewportSize({ width: 380, height: 740 });
  await error(page, "one").filter({ hasText: "it crashed" }).waitFor();
});

test("only a page with a module's figure fetches the module, and it tries again if that fails", async (t) => {
  const page = await visit(t, site, "http", "built-in.html");
  await page.locator(".widget[data-live]").waitFor();
  await go(page, site.url("http", "print.html"));
  assert.equal(await drawing(page, "one").locator("rect").count(), 1);
  assert.deepEqual(page.requests.filter((path) => path.includes("modules")), []);

  await page.route("**/modules/bad.wasm.js", (route) => route.abort());
  await go(page, site.url("http", "deep/page.html"));
  await field(page, "one", "mode").fill(LETTERS.big);
  await error(page, "one").filter({ hasText: "did not load" }).waitFor();
  await page.unroute("**/modules/bad.wasm.js");
  await shows(value(page), "211");
  page.problems = page.problems.filter((problem) => !problem.includes("bad.wasm.js"));
});
