// `warpbook pdf`, with the browser that the other tests drive.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { findBrowser } from "./browsers.mjs";
import { WARPBOOK, writeBook } from "./harness.mjs";

test("a book becomes a PDF with a bookmark for each chapter, which the next run replaces", async () => {
  const folder = writeBook({ "one.md": "# Queues\n\n$x^2$", "two.md": "# Stacks" });
  const file = join(folder, "hand #1", "out.pdf");
  const browser = await findBrowser("chromium");
  for (let run = 0; run < 2; run++) execFileSync(WARPBOOK, ["pdf", folder, "-o", file, "--browser", browser]);
  const pdf = readFileSync(file, "latin1");
  assert.match(pdf, /^%PDF/);
  assert.match(pdf, /\/Title \([^)]*Queues\)/);
  assert.match(pdf, /\/Title \([^)]*Stacks\)/);
  assert.deepEqual(readdirSync(join(folder, "hand #1")), ["out.pdf"]);
});
