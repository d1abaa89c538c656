import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { accessibilityFaults, buildSampler, buildSite, PHONE, visit, WAYS, writeBook } from "./harness.mjs";

const site = await buildSampler();

/** Searches, and gives each result's address inside the site, and its marked words. */
async function search(page, query) {
  if (!(await page.locator("dialog.search[open]").count())) await page.keyboard.press("/");
  await page.getByRole("searchbox").fill("");
  await page.locator(".search-status", { hasText: "Enter opens" }).waitFor();
  await page.getByRole("searchbox").fill(query);
  await page.locator(".search-status", { hasText: /result|Nothing/ }).waitFor();
  return page.locator(".search-results a").evaluateAll((links) =>
    links.map((link) => ({
      href: link.getAttribute("href").replace(/^(\.\.\/)+/, ""),
      marks: [...link.querySelectorAll("mark")].map((mark) => mark.textContent).join("|"),
    })),
  );
}

for (const how of WAYS) {
  test(`search finds identifiers, accents, other scripts, prefixes and plurals (${how})`, async (t) => {
    const page = await visit(t, site, how, "deep/blocks.html");
    assert.deepEqual(page.requests.filter((path) => path.includes("search")), []);
    for (const [query, href, marks] of [
      ["syncthreads", "deep/blocks.html", "__syncthreads"],
      ["memcpy", "text.html", "cudaMemcpyAsync"],
      ["cudamemcpy", "text.html", "cudaMemcpyAsync"],
      ["MemcpyAsync", "text.html", "cudaMemcpyAsync"],
      ["shfl_down", "words.html#markup--btagsb", "__shfl_down_sync"],
      ["bezier", "words.html#curves", "Bézier"],
      ["BÉZ", "words.html#curves", "Bézier"],
      ["strasse lodz", "words.html#curves", "Straße|Łódź"],
      ["内存", "words.html#other-scripts", "内存"],
      ["块", "words.html#other-scripts", "块"],
      ["共享内存", "words.html#other-scripts", "共享|内|存"],
      ["ПАМЯТЬ", "words.html#other-scripts", "память"],
      ["quotations", "text.html#tables", "quotation"],
    ]) {
      assert.deepEqual(await search(page, query), [{ href, marks }], query);
    }
    assert.deepEqual(await search(page, "constructor __proto__"), []);
  });

  test(`the keyboard alone reaches a result, from the first key on (${how})`, async (t) => {
    const page = await visit(t, site, how, "deep/blocks.html");
    await page.keyboard.type("/tables");
    await page.locator(".search-results a").nth(1).waitFor();
    for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
    await page.waitForURL(site.url(how, "words.html#passing-mention"));
  });
}

test("an excerpt has no gap where a citation stood", async (t) => {
  const book = writeBook({ "banks.md": "# Banks\n\nA word is broadcast {cite}`guide`. That is free.\n" }, {
    "book.toml": '[book]\ntitle = "Test book"\nbibliography = "references.bib"\n',
    "references.bib": "@misc{guide, title = {A guide}}\n",
  });
  const page = await visit(t, await buildSite(book), "file", "banks.html");
  await search(page, "broadcast");
  assert.match(await page.locator(".search-results a").innerText(), /A word is broadcast\. That is free\./);
});

test("headings and defined terms rank above mentions", async (t) => {
  const page = await visit(t, site, "file", "index.html");
  assert.equal((await search(page, "tables"))[0].href, "text.html#tables");
  assert.equal((await search(page, "sector"))[0].href, "glossary.html#term-sector");
  assert.deepEqual(await accessibilityFaults(page), []);
  await page.keyboard.press("Escape");
  assert.equal(await page.getByRole("searchbox").isVisible(), false);
});

test("queries and results stay text", async (t) => {
  const page = await visit(t, site, "file", "index.html");
  await search(page, "<img src=x onerror=alert(1)>");
  assert.match(await page.locator(".search-results").innerText(), /<b>tags<\/b>.*<img src=x onerror=alert\(1\)>/s);
  await search(page, "<zzz>");
  assert.match(await page.locator(".search-status").innerText(), /“<zzz>”/);
  assert.equal(await page.locator("dialog :is(img, b, zzz)").count(), 0);
});

test("a query loads only its own part of a large index", async (t) => {
  const word = (n) => `${(n * 7919).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit])}oo`;
  const chapter = (c) => `# Chapter ${c}\n\nEverywhere ${Array.from({ length: 400 }, (_, n) => word(c * 400 + n)).join(" ")}`;
  const large = await buildSite(writeBook(Object.fromEntries(Array.from({ length: 60 }, (_, c) => [`c ${c}.md`, chapter(c)]))));
  const page = await visit(t, large, "file", "index.html");
  assert.deepEqual(await search(page, word(17_777)), [{ href: "c%2044.html", marks: word(17_777) }]);
  const loaded = page.requests.filter((path) => path.startsWith("search/"));
  assert.ok(loaded.length <= 4 && readdirSync(join(large.folder, "search")).length > 80, `${loaded}`);

  assert.equal((await search(page, "everywhere")).length, 6);
  await page.getByRole("button", { name: "More results" }).click();
  await page.locator(".search-results a").nth(11).waitFor();
});

const FILLER = "Nothing of note is said in this paragraph.\n\n".repeat(60);
const wordy = await buildSite(writeBook({
  "start.md": "# Start\n\nThe H100 has a warpgroup, and a thread block.",
  "long.md": `# Long

Coalescing raises occupancy and utilisation.[^why] Amdahl limits the speed-up. The center is gray.

## Errors

${FILLER}Then call \`cudaGetLastError\`.

${FILLER}<details><summary>More</summary>

A folded pangolin.

</details>

::::{tabs}
:::{tab} One
The first.
:::
:::{tab} Two
A hidden aardvark.
:::
::::

## Last

:::{answer} The okapi
An okapi is a secret.
:::

${FILLER}[^why]: Because of the quokka.
`,
}));

test("search forgives a slip, a spelling and a hyphen, and says what it took a word for", async (t) => {
  const page = await visit(t, wordy, "file", "index.html");
  for (const [query, marks, meant] of [
    ["coalesing", "Coalescing", "coalescing"],
    ["ocupancy", "occupancy", "occupancy"],
    ["pccupancy", "occupancy", "occupancy"],
    ["ocupansy", "occupancy", "occupancy"],
    ["Amdhal limits", "Amdahl|limits", "amdahl limits"],
    ["cudaGetLastEror", "cudaGetLastError", "cudagetlasterror"],
    ["threadblock", "thread|block", "thread block"],
    ["utilization", "utilisation"],
    ["centre grey", "center|gray"],
    ["speedup", "speed-up"],
    ["speed-up", "speed|up"],
    ["warp-group", "warpgroup"],
  ]) {
    assert.deepEqual((await search(page, query)).map((result) => result.marks), [marks], query);
    assert.equal(await page.locator(".search-status").innerText(), meant ? `1 result for “${meant}”` : "1 result", query);
  }
  for (const query of ["H200", "Amdxyl", "tge"]) assert.deepEqual(await search(page, query), [], query);
});

test("a slip is mended to the commoner word, without loading the postings of other words", async (t) => {
  const filler = Array.from({ length: 9000 }, (_, n) => `m${n}`).join(" ");
  const large = await buildSite(writeBook({ "a.md": `# A\n\nbatch watch ${filler}`, "b.md": "# B\n\nwatch" }));
  const page = await visit(t, large, "file", "index.html");
  assert.deepEqual((await search(page, "zatch")).map((result) => result.marks), ["watch", "watch"]);
  assert.ok(readdirSync(join(large.folder, "search")).includes("terms-5.js"));
  assert.equal(page.requests.filter((path) => path.startsWith("search/terms-")).length, 1);
});

/** Opens the first result, and waits until a mark with these words is on the screen with nothing over it. */
async function land(page, query, words) {
  await search(page, query);
  await page.keyboard.press("Enter");
  await page.waitForFunction((words) => {
    return [...document.querySelectorAll("main mark")].some((mark) => {
      const { x, y, width, height } = mark.getBoundingClientRect();
      return mark.textContent === words && document.elementFromPoint(x + width / 2, y + height / 2) === mark;
    });
  }, words);
}

for (const [how, options] of [["file", {}], ["http", PHONE]]) {
  test(`a result lands on the word itself, and marks it (${how})`, async (t) => {
    const page = await visit(t, wordy, how, "start.html", options);
    await land(page, "cudaGetLastEror", "cudaGetLastError");
    assert.equal(page.url(), wordy.url(how, "long.html#errors"));

    // From here on the page is not loaded again.
    await page.evaluate(() => (document.body.dataset.kept = "yes"));
    await land(page, "quokka", "quokka");
    assert.equal(page.url(), wordy.url(how, "long.html#footnote-why"));
    await land(page, "pangolin", "pangolin");
    await land(page, "aardvark", "aardvark");
    assert.equal(await page.evaluate(() => warpbook.storage.get("language")), null);
    await land(page, "speedup", "speed-up");
    assert.equal(await page.locator("body[data-kept] main mark").count(), 1);
    assert.equal(await page.locator("dialog.search").count(), 1);
    assert.deepEqual(await accessibilityFaults(page), []);

    await page.keyboard.press("Escape");
    assert.equal(await page.locator("main mark").count(), 0);
    assert.match(await page.locator("main").innerText(), /Amdahl limits the speed-up\./);
  });
}

test("a result marks an answer's title, and neither marks nor unfolds its body", async (t) => {
  const page = await visit(t, wordy, "file", "start.html");
  assert.deepEqual(await search(page, "secret"), []);
  await land(page, "okapi", "okapi");
  assert.equal(await page.locator("main mark").count(), 1);
  assert.equal(await page.locator("details.answer[open]").count(), 0);
});
