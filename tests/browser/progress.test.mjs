import assert from "node:assert/strict";
import { test } from "node:test";
import { accessibilityFaults, buildSampler, buildSite, go, visit, WAYS, writeBook } from "./harness.mjs";
import { exportFile, importFile, openProgress, pause, readDownTo } from "./reader.mjs";

const site = await buildSampler();
const EMPTY = { format: "warpbook-progress", version: 1, book: "sampler", read: {}, solved: {}, code: {} };

const solve = (page) => page.evaluate(() => document.dispatchEvent(new CustomEvent("warpbook:solved", { detail: { id: "sample" } })));
const stored = (page, name) => page.evaluate((name) => warpbook.storage.get(name), name);

async function finishChapter(page) {
  await solve(page);
  await readDownTo(page, page.locator(".pager"));
  await page.locator("[data-read] > [aria-current=page]").waitFor();
}

for (const how of WAYS) {
  test(`the course map shows what was read and solved (${how})`, async (t) => {
    const page = await visit(t, site, how, "text.html");
    await go(page, site.url(how, "deep/blocks.html"));
    await finishChapter(page);
    await go(page, site.url(how, "index.html"));
    assert.match(await page.locator('.course [data-path="deep/blocks.html"][data-read]').innerText(), /1 solved/);
    assert.equal(await page.locator('.course [data-path="text.html"]:not([data-read])').count(), 1);
    await go(page, site.url(how, "deep/blocks.html"));
    assert.equal(await page.locator("[data-challenge=sample][data-solved]").count(), 1);
    assert.ok((await page.evaluate(() => Object.keys(localStorage))).every((key) => key.startsWith("warpbook:1:sampler:")));
  });
}

test("a file carries progress and code from the online book to an offline copy", async (t) => {
  const online = await visit(t, site, "http", "deep/blocks.html");
  await finishChapter(online);
  await online.evaluate(() => ["code/a", "code/b"].map((name) => warpbook.storage.set(name, "<b>online</b>")));
  const file = await exportFile(online);

  const offline = await visit(t, site, "file", "index.html");
  await offline.evaluate(() => warpbook.storage.set("code/b", "offline"));
  await openProgress(offline);
  await importFile(offline, file, "Kept 1 program");
  assert.equal(await offline.locator('.course [data-path="deep/blocks.html"][data-read] .course-solved').count(), 1);
  assert.deepEqual([await stored(offline, "code/a"), await stored(offline, "code/b")], ["<b>online</b>", "offline"]);
  assert.deepEqual(await accessibilityFaults(offline), []);
  await offline.getByRole("button", { name: "Use the file’s instead" }).click();
  assert.equal(await stored(offline, "code/b"), "<b>online</b>");
});

test("a wrong or damaged file changes nothing", async (t) => {
  const page = await visit(t, site, "file", "text.html");
  await openProgress(page);
  for (const [file, reason] of [
    ["{", "not a progress file"],
    [{ ...EMPTY, version: 2 }, "newer edition"],
    [{ ...EMPTY, read: { "a.html": "1" }, code: { a: 7 } }, "damaged"],
    [{ ...EMPTY, book: "other" }, "another book"],
    [{ ...EMPTY, solved: null }, "damaged"],
  ]) {
    await importFile(page, typeof file === "string" ? file : JSON.stringify(file), reason);
    assert.deepEqual(await page.evaluate(() => Object.keys(localStorage)), []);
  }
});

test("damaged storage falls back to the defaults and keeps saved code", async (t) => {
  function init() {
    for (const name of ["theme", "language", "read/", "solved/x"]) localStorage.setItem(`warpbook:1:sampler:${name}`, '"><{');
    localStorage.setItem("warpbook:1:sampler:code/a", "mine");
  }
  const page = await visit(t, site, "http", "deep/blocks.html", { init });
  assert.equal(await page.locator("html").getAttribute("data-theme"), null);
  assert.ok(await page.getByText("First in C++").isVisible());
  await finishChapter(page);
  assert.deepEqual(JSON.parse(await exportFile(page)).code, { a: "mine" });
});

test("the page works, and can export, where storage is blocked", async (t) => {
  function init() {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("blocked", "SecurityError");
      },
    });
  }
  const page = await visit(t, site, "http", "deep/blocks.html", { init });
  await page.getByRole("tab", { name: "Python" }).first().click();
  assert.ok(await page.getByText("Second in Python").isVisible());
  await finishChapter(page);
  assert.deepEqual(JSON.parse(await exportFile(page)).solved, { sample: "deep/blocks.html" });
  assert.match(await page.locator("dialog").innerText(), /not keeping it/);
});

const long = await buildSite(
  writeBook(
    { "index.md": "# Front\n\n```{course}\n```\n", "one.md": `# One\n\n${"A paragraph.\n\n".repeat(100)}[Onward](two.md)[^a]\n\n[^a]: ${"A note. ".repeat(400)}\n`, "two.md": `# Two\n\n${"More.\n\n".repeat(100)}` },
    { "src/SUMMARY.md": "[Front](index.md)\n\n- [One](one.md)\n- [Two](two.md)\n" },
  ),
);
const NARROW = { viewport: { width: 900, height: 800 } };
const mark = (page) => page.locator(".foot").getByLabel("I have read this chapter");

test("a chapter is read at its last sentence, over two visits, and both counts agree", async (t) => {
  const page = await visit(t, long, "http", "index.html", NARROW);
  await page.locator(".foot :checked").waitFor();
  await go(page, long.url("http", "one.html"));
  const middle = page.getByText("A paragraph.").nth(55);
  await readDownTo(page, middle);
  await go(page, long.url("http", "two.html"));
  await go(page, long.url("http", "one.html"));
  await middle.evaluate((middle) => middle.scrollIntoView());
  await readDownTo(page, page.getByRole("link", { name: "Onward" }));
  await page.getByRole("link", { name: "Onward" }).click();
  await page.setViewportSize({ width: 1280, height: 800 });
  await go(page, long.url("http", "index.html"));
  assert.match(await page.locator(".course-progress").innerText(), /^1 of 2 read/);
  await openProgress(page);
  await page.locator("dialog", { hasText: "1 chapter read, of 2." }).waitFor();
});

test("a jump to the end reads nothing, and the reader can mark a chapter either way", async (t) => {
  const page = await visit(t, long, "http", "one.html");
  await page.keyboard.press("End");
  await page.waitForFunction(() => scrollY + innerHeight >= document.documentElement.scrollHeight - 1);
  await pause(page, 800);
  assert.equal(await stored(page, "read/one.html"), null);
  await mark(page).check();
  await page.reload();
  assert.ok(await mark(page).isChecked());
  await openProgress(page);
  await page.locator("dialog").getByLabel("I have read this chapter").uncheck();
  await page.locator("dialog", { hasText: "0 chapters read" }).waitFor();
  await page.reload();
  await pause(page, 800);
  assert.equal(await mark(page).isChecked(), false);
});

test("the print page shows none of the reader's progress", async (t) => {
  const page = await visit(t, site, "http", "deep/blocks.html");
  await finishChapter(page);
  await go(page, site.url("http", "print.html"));
  await page.locator(".quiz-choice > summary").first().click();
  await page.locator(".quiz [role=status]:not(:empty)").waitFor({ state: "attached" });
  await page.reload();
  assert.ok(await page.locator("[data-challenge=sample]").count());
  assert.equal(await page.locator("[data-read], [data-solved], .course-solved, .course-progress, .quiz-choice[open]").count(), 0);
});
