// The lab as a place to work: help while typing, room, the reader's own files, comparing runs, and results that match the code.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BUILTINS } from "../../themes/default/lab/editor/builtins.js";
import { dialectOf, kernelIn, otherLanguageOf } from "../../themes/default/lab/guess.js";
import { followLines } from "../../themes/default/lab/panels/compare/lines.js";
import { statementAround } from "../../themes/default/lab/statements.js";
import { accessibilityFaults, PHONE, ROOT } from "./harness.mjs";
import { buildLabBook, ENDLESS, files, LANGUAGES, openLab, transpose } from "./lab.mjs";

const site = await buildLabBook();
const [starter, solution] = [transpose("starter.cu"), transpose("solution.cu")];
const TWICE = "__global__ void twice(float* data) {\n    data[threadIdx.x] *= 2;\n}\n";
const RAN = "It ran with no faults.";
const field = (lab, name) => lab.page.locator(`.lab-fields [name=${name}]`);

test("it completes builtins, matches brackets, and searches, under the site's policy", async (t) => {
  const { page, area, choose } = await openLab(t, site, "http", "exercise.html");
  const complete = async (typed, offered) => {
    await page.keyboard.type(typed);
    await page.getByRole("option", { name: offered }).waitFor();
    await page.keyboard.press("Tab");
  };
  await area.fill("");
  await complete("__shfl_do", "__shfl_down_sync");
  await complete("(blockDi", "blockDim");
  await page.keyboard.type(".x)");
  assert.equal(await area.inputValue(), "__shfl_down_sync(blockDim.x)");
  assert.deepEqual(await page.locator(".cm-matchingBracket").allTextContents(), ["(", ")"]);
  await page.keyboard.press("ControlOrMeta+f");
  await page.keyboard.type("down");
  await page.getByRole("textbox", { name: "Replace with" }).pressSequentially("up");
  assert.deepEqual(await accessibilityFaults(page), []);
  await page.getByRole("button", { name: "Replace all" }).click();
  assert.equal(await area.inputValue(), "__shfl_up_sync(blockDim.x)");
  await choose("Python");
  await area.fill("");
  await complete("cuda.shared.a", "array");
  assert.equal(await area.inputValue(), "cuda.shared.array");
});

test("every name that is completed is in the sources of the lab", () => {
  const folders = ["cpp", "lab", "machine"].map((name) => join(ROOT, "widgets", name, "src"));
  const paths = folders.flatMap((folder) => readdirSync(folder, { recursive: true }).filter((name) => name.includes(".")).map((name) => join(folder, name)));
  const sources = paths.map((path) => readFileSync(path, "utf8")).join();
  // The lab puts some names together, from an operation and a type or an axis.
  const stemOf = (name) => name.match(/(\w+)(\(.*)?$/)[1].replace(/^(__|atomic|make_|warp_shuffle_|__?reduce_)|_[xyz]$|f$/g, "");
  const missing = Object.values(BUILTINS).flat().filter((name) => !sources.includes(stemOf(name)));
  assert.deepEqual(missing, []);
});

test("a mistake is underlined as it is typed, and no longer once it is mended", async (t) => {
  const lab = await openLab(t, site, "file", "exercise.html");
  await lab.area.fill(solution.replace("threadIdx.x", "threadidx.x"));
  assert.equal(await lab.page.locator(".lab-underline").textContent(), "threadidx");
  assert.match(await lab.status.innerText(), /^Line 5: threadidx is not declared\. Did you mean threadIdx\?/);
  await lab.area.fill(solution);
  assert.deepEqual([await lab.texts(".lab-underline"), await lab.status.innerText()], [[], ""]);
});

test("a lab fills the window, with code beside results, and gives the page back as it was", async (t) => {
  const lab = await openLab(t, site, "http", "exercise.html");
  const { page } = lab;
  const box = (selector) => page.locator(selector).boundingBox();
  await page.getByRole("button", { name: "Expand" }).focus();
  const before = await box(".lab-bench");
  await page.keyboard.press("Enter");
  const [code, results] = [await box(".lab-work"), await box(".lab-side")];
  assert.deepEqual([code.x, code.y, Math.round(code.width - results.x), results.x + results.width, results.y + results.height], [0, results.y, 0, 1280, 800]);
  assert.match(await page.locator(".lab-task").innerText(), /This kernel transposes/);
  assert.deepEqual((await accessibilityFaults(page)).filter((fault) => !fault.startsWith("page-has-heading-one")), []);
  for (let presses = 0; presses < 20; presses++) {
    await page.keyboard.press("Tab");
    assert.ok(await page.evaluate(() => document.activeElement.matches("body, .lab-bench *")));
  }
  await page.getByRole("button", { name: "Run" }).press("Escape");
  assert.deepEqual([await box(".lab-bench"), await page.locator("[inert]").count()], [before, 0]);
});

test("a file opens with its headers, which are saved, named in errors, and can be removed", async (t) => {
  const lab = await openLab(t, site, "file", "playground.html");
  const { page } = lab;
  const main = '#include "lib/half.cuh"\nint main() { printf("%d", half_of(TOTAL)); }\n';
  const given = { "half.cuh": '#include "total.h"\nint half_of(int n) { return n / 2; }', "mine.cu": main.replaceAll("\n", "\r\n"), "total.h": "\ufeff#define TOTAL 84" };
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), lab.press("Open")]);
  await chooser.setFiles(Object.entries(given).map(([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) })));
  await page.getByText("Opened half.cuh, mine.cu, total.h.").waitFor();
  await page.reload();
  await lab.ready();
  await lab.run();
  assert.deepEqual([await lab.area.inputValue(), await lab.texts(".lab-output pre")], [main, ["42"]]);
  await lab.area.drop({ "half.cuh": '#include "total.h"\nint half_of(int n) { return m; }' });
  await page.getByText("Changed since the last run.").waitFor();
  await lab.run();
  assert.match((await lab.texts(".lab-problem"))[0], /half\.cuh:2\s+m is not declared/);
  await lab.press("Remove half.cuh");
  assert.doesNotMatch((await lab.texts(".lab-headers"))[0], /half/);
  await page.keyboard.press("ControlOrMeta+z");
  assert.match((await lab.texts(".lab-headers"))[0], /half/);
});

test("a dropped file chooses its language, and one that cannot be opened changes nothing", async (t) => {
  const lab = await openLab(t, site, "file", "exercise.html");
  const refused = [
    [{ "notes.pdf": "x" }, "notes.pdf is not a .cu"],
    [{ "k.cu": [127, 69, 0, 1] }, "k.cu cannot be read as text"],
    [{ "k.cu": "x".repeat(2 << 20) }, "k.cu is over"],
    [{ "a.cu": "", "b.cu": "" }, "Open only one of a.cu, b.cu"],
    [{ "k.py": "", "k.h": "" }, "Only CUDA C++ takes headers"],
  ];
  for (const [dropped, words] of refused) {
    await lab.area.drop(dropped);
    await lab.page.getByText(words).waitFor();
    assert.equal(await lab.area.inputValue(), starter);
  }
  await lab.area.drop({ "k.cu": `#include "tile.h"\n${solution.replace("[32][32]", "[TILE][TILE]")}`, "tile.h": "#define TILE 32\n" });
  await lab.page.getByText("Opened k.cu").waitFor();
  assert.match(await lab.run(), /^Solved/);
  await lab.area.drop({ "K.PY": [...Buffer.from(`\ufeff${transpose("solution.py")}`, "utf16le")] });
  await lab.page.getByText("Opened K.PY").waitFor();
  assert.deepEqual([await lab.area.inputValue(), await lab.page.getByRole("radio", { name: "Python" }).isChecked()], [transpose("solution.py"), true]);
});

test("a pinned run is compared line by line, across an edit", async (t) => {
  const lab = await openLab(t, site, "http", "exercise.html");
  await lab.tab("Compare");
  await lab.press("Run and pin");
  await lab.page.getByText("Pinned. Now change the code").waitFor();
  await lab.run(solution);
  await lab.page.locator(".lab-compare [aria-busy=false]").waitFor();
  const [totals, , store] = (await lab.texts(".lab-compare tbody")).map((text) => text.replace(/\s+/g, " "));
  assert.match(totals, /Global stores, sectors 4,096 512 −87\.5%/);
  assert.match(store, /^Line 15 dst.* = value; dst.* = tile\[x\]\[y\]; Global stores, sectors 4,096 512 −87\.5% Shared loads, wavefronts – 4,096 new$/);
  assert.deepEqual(await accessibilityFaults(lab.page), []);
  await lab.run("__global__ void k(float* dst) { dst[0] = 1; }");
  await lab.page.getByText("its counters may mislead").waitFor();
  await lab.press("Back to the pinned code");
  assert.equal(await lab.area.inputValue(), starter);
});

test("lines are followed when they move, are indented or are rewritten", () => {
  assert.deepEqual(followLines("a;\nx = f(y);\nb;", "new;\n  a;\nif (c)\nx = f(y + 1);"), [[undefined, 1], [1, 2], [undefined, 3], [2, 4], [3, undefined]]);
  const [before, after] = ["a", "b"].map((word) => Array.from({ length: 300 }, (_, line) => `${word}${line}`));
  const pairs = followLines(before.join("\n"), after.join("\n"));
  for (const side of [0, 1]) assert.deepEqual(pairs.flatMap((pair) => pair[side] ?? []), before.map((_, line) => line + 1));
});

test("a kernel pasted over an example gets a launch that fits, or if the launch is the reader's, an offer", async (t) => {
  const lab = await openLab(t, site, "file", "playground.html");
  assert.equal(await lab.run(TWICE.replace("threadIdx.x", "blockIdx.x * blockDim.x + threadIdx.x")), RAN);
  assert.match(await field(lab, "arguments").inputValue(), /^data=\S+$/);
  await lab.page.getByText("The launch was made to fit this kernel.").waitFor();
  await lab.launch({ grid: "1", kernel: "gather", arguments: "mine=iota:7" });
  await lab.run();
  assert.equal(await field(lab, "arguments").inputValue(), "mine=iota:7");
  await lab.page.locator(".lab-problem").getByRole("button", { name: "Fit to the kernel" }).click();
  await lab.page.getByText(RAN).waitFor();
  const [download] = await Promise.all([lab.page.waitForEvent("download"), lab.press("Download")]);
  assert.equal(download.suggestedFilename(), "twice.cu");
});

test("any line of an `asm` opens its counters, an edit leaves no empty column, and Fit says what it did", async (t) => {
  const lab = await openLab(t, site, "file", "playground.html");
  const { page } = lab;
  const store = 'asm volatile(\n  "st.global.f32 [%0], %1;"\n  :: "l"(dst + threadIdx.x), "f"(x));';
  const source = `__global__ void k(float* dst) {\nfloat x = atomicAdd(dst + threadIdx.x, 1);\n${store}\n}`;
  await lab.area.fill(source);
  await lab.launch({ grid: "1", block: "32", arguments: "dst=iota:32" });
  assert.equal(await lab.run(), RAN);
  await page.locator(".cm-line", { hasText: '"l"' }).click();
  await page.locator(".lab-inspector .lab-heading", { hasText: /st\.global.*"f"\(x\)\);/ }).waitFor();
  const headings = await lab.texts(".lab-margin-head span");
  await page.locator(".cm-line", { hasText: "float x" }).click();
  await page.keyboard.press("End");
  await page.keyboard.type("// edited");
  assert.deepEqual([headings.length, await lab.texts(".lab-margin-head span")], [2, headings.slice(0, 1)]);
  await lab.press("Fit to the kernel");
  await page.getByText("No launch that was tried fits better").waitFor();
});

test("a statement's lines are told by its brackets, and not by those of strings, comments or lambdas", () => {
  const source = 'f(a,  // (\n  "(", b);\nrun([&] {\n  g();\n});\nx = (a // b +\n  c)';
  assert.deepEqual([2, 4, 5, 6].map((line) => statementAround(source, line)), [[1, 2], [4, 4], [5, 5], [6, 7]]);
});

test("an exercise downloads as a program for a GPU, under its kernel's name", async (t) => {
  const lab = await openLab(t, site, "file", "exercise.html");
  await lab.run(solution);
  const [download] = await Promise.all([lab.page.waitForEvent("download"), lab.press("Take it to a GPU")]);
  assert.equal(download.suggestedFilename(), "transpose.cu");
  assert.match(readFileSync(await download.path(), "utf8"), /nvcc[\s\S]*int main/);
});

test("a lab with one language offers no choice of it", async (t) => {
  const { page } = await openLab(t, site, "file", "included.html");
  assert.equal(await page.getByRole("radiogroup", { name: "Language" }).count(), 0);
});

test("a bad field is named, and a launch that is too large is not blamed on the kernel", async (t) => {
  const lab = await openLab(t, site, "file", "playground.html");
  for (const [name, label] of Object.entries({ grid: "Grid", block: "Block", shared: "Shared bytes", arguments: "Arguments" })) {
    const good = await field(lab, name).inputValue();
    await lab.launch({ [name]: `${good}=many` });
    await lab.run();
    await lab.page.locator(".lab-problem").getByRole("button", { name: label, exact: true }).click();
    assert.equal(await lab.page.locator(":focus[aria-invalid=true]").getAttribute("name"), name);
    await lab.launch({ [name]: good });
  }
  await lab.launch({ grid: "100000000" });
  assert.equal(await lab.run(), "The run is too large.");
});

test("a kernel is known by its marks, and not by its comments", () => {
  for (const language of Object.keys(LANGUAGES)) {
    for (const under of Object.keys(LANGUAGES)) assert.equal(otherLanguageOf(transpose(`solution.${language}`), under), under === language ? undefined : language);
    assert.equal(kernelIn(files[`examples/stride.${language}`], language), "gather");
  }
  assert.equal(kernelIn("// __global__ void old()\ntemplate <int N> __global__ void __launch_bounds__(N, 2) k(int* a) {}", "cu"), "k");
  assert.equal(kernelIn("@cuda.jit(device=True)\ndef helper(): pass\n@cuda.jit\ndef k(): pass", "py"), "k");
  assert.equal(otherLanguageOf("# like __global__ void k()", "py"), undefined);
});

test("the page tells Triton from Numba as the lab does", () => {
  const cases = JSON.parse(readFileSync(join(ROOT, "widgets/lab/tests/dialects.json"), "utf8"));
  for (const { about, source, kernel, dialect } of cases) assert.equal(dialectOf(source, "py", kernel), dialect, about);
});

test("code pasted under the wrong language is moved, and what it was pasted over comes back", async (t) => {
  const lab = await openLab(t, site, "file", "exercise.html");
  await lab.area.fill(`// mine\n${starter}`);
  await lab.area.fill("");
  await lab.area.paste(transpose("solution.py"));
  await lab.press("Switch to Python");
  assert.deepEqual(await lab.saved(), { "exercise-transpose.cu": `// mine\n${starter}`, "exercise-transpose.py": transpose("solution.py") });
  assert.match(await lab.run(), /^Solved/);
});

test("results are never shown as those of other code", async (t) => {
  const lab = await openLab(t, site, "file", "exercise.html");
  const { page } = lab;
  const passes = () => page.locator(".lab-bench.solved, .lab-bench [data-state=met]").count();
  await lab.run(solution);
  await lab.area.press("x");
  assert.deepEqual([await passes(), await page.locator(".lab-bench.stale").count()], [0, 1]);
  await page.keyboard.press("ControlOrMeta+z");
  assert.match(await lab.status.innerText(), /^Solved/);
  await lab.area.fill(ENDLESS);
  await lab.press("Run");
  await lab.area.press("Space");
  assert.deepEqual([await lab.status.innerText(), await passes(), await lab.texts("[data-action=run]")], ["Stopped, because the code changed.", 0, ["Run"]]);
});

test("a link made from a folder warns that others cannot open it", async (t) => {
  const lab = await openLab(t, site, "file", "exercise.html");
  await lab.press("Share");
  await lab.page.getByText("will not open for anyone else").waitFor();
});

test("on a phone the editor is as tall as its code, keeps its width after a run, and shows an error whole", async (t) => {
  const lab = await openLab(t, site, "http", "exercise.html", { ...PHONE, colorScheme: "dark" });
  const box = (selector) => lab.page.locator(selector).last().boundingBox();
  const [editor, line] = [await box(".lab-editor"), await box(".cm-line")];
  assert.ok(editor.y + editor.height - line.y - line.height < 3 * line.height);
  await lab.run();
  assert.ok(line.width > 320 && (await box(".cm-line")).width === line.width);
  await lab.page.getByRole("button", { name: /^Line 8: 512 sectors/ }).tap();
  await lab.page.locator(".lab-inspector", { hasText: "Line 8" }).waitFor();
  await lab.run("__global__ void k(float* dst) { dst[threadidx.x] = 1; }");
  const [frame, error] = [await box(".lab-editor"), await box(".lab-explanation p")];
  assert.ok(error.x + error.width <= frame.x + frame.width && error.y + error.height <= frame.y + frame.height);
  await lab.press("Expand");
  assert.deepEqual(await box(".lab-bench"), { x: 0, y: 0, ...PHONE.viewport });
});

test("the bundled libraries' licences are published", () => {
  const licences = readFileSync(join(site.folder, "assets/lab-licences.txt"), "utf8");
  for (const name of ["@codemirror/view", "style-mod", "diff"]) assert.match(licences, new RegExp(`^${name} [\\d.]+\\n[^]*Copyright`, "m"));
});
