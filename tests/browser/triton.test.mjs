// Triton in the page: an exercise, a pasted kernel, the picture of what each program touches, and the debugger.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { accessibilityFaults, buildSite, PHONE, writeBook } from "./harness.mjs";
import { files, openLab } from "./lab.mjs";

const LAB_BYTES = 900_000;
const SOLUTION = `import triton
import triton.language as tl

@triton.jit
def double(x_ptr, out_ptr, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    x = tl.load(x_ptr + i, mask=i < n)
    tl.store(out_ptr + i, 2 * x, mask=i < n)
`;
const STARTER = SOLUTION.replace(", mask=i < n", "");
const MANIFEST = `title = "Double"
learn = "Mask."
launches = [{ n = 100 }]
grid = ["ceil(n / BLOCK)"]
derived = { BLOCK = 64 }
buffer = [{ name = "x_ptr", shape = ["n"], fill = "i" }, { name = "out_ptr", shape = ["n"] }]
`;

const site = await buildSite(
  writeBook(
    { "exercise.md": "# Exercise\n\n```{exercise} ../double\n```\n", "playground.md": "# Playground\n\n```{playground} ../examples/examples.toml\n:name: play\n```\n" },
    {
      ...files,
      "double/exercise.toml": MANIFEST,
      "double/task.md": "Double each number.",
      "double/reference.py": "from numba import cuda\n@cuda.jit\ndef k(x_ptr, out_ptr, n):\n    i = cuda.grid(1)\n    if i < n: out_ptr[i] = 2 * x_ptr[i]\n",
      "double/starter.triton.py": STARTER,
      "double/solution.triton.py": SOLUTION,
    },
  ),
);

test("a fault leads to its element, and the exercise is solved within the budget", async (t) => {
  const lab = await openLab(t, site, "file", "exercise.html");
  const { page } = lab;
  assert.match(await lab.run(), /^The kernel faults/);
  const fetched = page.requests.filter((path) => /lab[-.].*(js|css)$/.test(path));
  const bytes = [...new Set(fetched)].reduce((sum, path) => sum + gzipSync(readFileSync(join(site.folder, path))).length, 0);
  assert.ok(bytes <= LAB_BYTES && !fetched.some((path) => /lab-(cu|debug|estimate)\./.test(path)), `${bytes} bytes in ${fetched}`);
  assert.equal(await page.getByRole("tab", { name: "Timeline" }).count(), 0);

  await page.getByRole("button", { name: "Go to the moment" }).first().click();
  await page.getByText("Line 7 is next, in program 1.").waitFor();
  assert.equal(await page.locator(".debug-tile .picked.outside").innerText(), "100");
  assert.match(await lab.run(SOLUTION), /^Solved/);
  assert.deepEqual(await lab.saved(), { "exercise-double.triton.py": SOLUTION });

  await page.getByText("Line 6 is next, in program 1.").waitFor();
  for (const key of ["F10", "F10"]) await page.keyboard.press(key);
  await page.getByText("Line 8 is next").waitFor();
  assert.equal(await page.locator('[data-key="tile x"] td.masked.unset').count(), 28);
  assert.deepEqual(await accessibilityFaults(page), []);
});

test("pasted Triton runs at one press, and a line draws what each program touches", async (t) => {
  const lab = await openLab(t, site, "http", "playground.html", PHONE);
  const { page } = lab;
  assert.equal(await lab.run(SOLUTION), "It ran with no faults.", await page.locator(".lab-problems").innerText());
  assert.ok(await page.getByRole("radio", { name: "Triton" }).isChecked());
  assert.ok(await page.locator("[name=block]").isHidden());
  assert.equal(await page.locator("[name=arguments]").inputValue(), "x_ptr=random:1000 out_ptr=zeros:1000 n=1000 BLOCK=256");
  assert.match(await page.locator(".lab-caveat").innerText(), /the least that any layout could cost/);

  await page.getByRole("button", { name: /^Line 7: 1,000 elements; 2.3\d*% masked off; 125 sectors/ }).click();
  const picture = page.getByRole("img", { name: "The part of x_ptr that each program touches" });
  await picture.waitFor();
  assert.deepEqual(await picture.locator("text").allTextContents(), ["0", "1", "2", "3"]);
  await picture.click({ position: { x: 3, y: (await picture.boundingBox()).height - 3 } });
  await page.getByText("Program 3 loads 232 elements").waitFor();
  assert.deepEqual(await accessibilityFaults(page), []);

  await lab.tab("Estimate");
  await page.locator(".lab-estimate.answered").waitFor();
});

test("each kernel of a file runs at one press, and so does the next file", async (t) => {
  const lab = await openLab(t, site, "file", "playground.html");
  const { page } = lab;
  const other = SOLUTION.replace("double", "twice").replaceAll("out_ptr", "y_ptr");
  assert.equal(await lab.run(SOLUTION + other), "The kernel could not be run.");
  assert.deepEqual(await lab.texts(".lab-offers button"), ["double", "twice"]);
  await lab.press("twice");
  await page.getByText("It ran with no faults.").waitFor();
  assert.equal(await page.locator("[name=kernel]").inputValue(), "twice");
  assert.equal(await lab.run(SOLUTION), "It ran with no faults.");

  await lab.launch({ grid: "3" });
  assert.equal(await lab.run(other), "The kernel could not be run.", "a launch that the reader has changed is left alone");
});

test("line numbers follow the lines that the counters make wrap", async (t) => {
  const lab = await openLab(t, site, "file", "exercise.html");
  await lab.press("Expand");
  await lab.run(SOLUTION.replace("def double", `# ${"word ".repeat(14)}\ndef double`));
  await lab.page.waitForFunction(() => {
    const [last, number] = [".cm-line", ".cm-lineNumbers .cm-gutterElement"].map((kind) => [...document.querySelectorAll(kind)].at(-1).getBoundingClientRect());
    return Math.abs(last.top - number.top) < 1;
  });
});

test("a phone's row of keys follows the language, and its brace closes a block", async (t) => {
  const lab = await openLab(t, site, "file", "playground.html", { ...PHONE, hasTouch: true });
  const keys = async () => (await lab.texts(".lab-keys button")).slice(1, -1).join("");
  await lab.area.press("End");
  assert.equal(await keys(), "{}[]()=;");
  await lab.area.fill("");
  await lab.page.keyboard.type("{\na;\n");
  await lab.page.locator(".lab-keys").getByRole("button", { name: "}" }).click();
  assert.equal(await lab.area.inputValue(), "{\n    a;\n}");
  await lab.choose("Triton");
  assert.equal(await keys(), "*<[]()=:");
});
