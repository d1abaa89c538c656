// Every widget, taken from the declarations: it answers to its controls, and WASM draws what native code draws.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { buildSite, ROOT, visit, WARPBOOK, WAYS, writeBook, writeFiles } from "./harness.mjs";

const widgets = JSON.parse(execFileSync(WARPBOOK, ["widgets", "--json"], { encoding: "utf8" }));
// A plot has controls only where its author declares them.
const AUTHORED = { plot: { sliders: "k: Gain; 1..9; 2", curves: "Wave: sin(x * k) * exp(x) + pow(x, k)", readouts: "r: Root; log10(k)" } };
const options = (name) => Object.entries(AUTHORED[name] ?? {}).map(([option, value]) => `:${option}: ${value}\n`).join("");
const site = await buildSite(
  writeBook(Object.fromEntries(widgets.map(({ name }) => [`${name}.md`, `# ${name}\n\n\`\`\`{${name}}\n${options(name)}\nCaption.\n\`\`\`\n`]))),
);

for (const how of WAYS) {
  test(`each widget answers to its controls without moving the page (${how})`, async (t) => {
    const page = await visit(t, site, how, "index.html");
    for (const { name } of widgets) {
      await page.goto(site.url(how, `${name}.html`));
      await page.locator(".widget[data-live]").waitFor();
      const { drawings, heights } = await page.locator(".widget").evaluate(async (figure) => {
        const [drawings, heights] = [new Set(), new Set([figure.offsetHeight])];
        const move = async (field, change) => {
          Object.assign(field, change).dispatchEvent(new Event("input", { bubbles: true }));
          // The redraw is in the next frame. It touches nothing if the drawing is the same, so there is no change to wait for.
          await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
          drawings.add(figure.querySelector(".drawing").outerHTML);
        };
        for (const slider of figure.querySelectorAll("[type=range]")) {
          for (const value of [slider.min, slider.max, slider.value]) {
            await move(slider, { value });
            heights.add(figure.offsetHeight);
          }
        }
        for (const choice of figure.querySelectorAll("[type=radio], [type=checkbox]")) await move(choice, { checked: true });
        for (const menu of figure.querySelectorAll("select")) await move(menu, { selectedIndex: menu.length - 1 });
        return { drawings: drawings.size, heights: heights.size };
      });
      assert.ok(drawings > 1, `${name} never changed`);
      assert.equal(heights, 1, `${name} changed its height`);
    }
  });
}

test("each widget is there without JavaScript", async (t) => {
  const page = await visit(t, site, "file", "index.html", { javaScriptEnabled: false });
  for (const { name } of widgets) {
    await page.goto(site.url("file", `${name}.html`));
    assert.ok((await page.locator(".drawing:visible > *").count()) > 5, name);
  }
});

/** The defaults, each choice, and seeded points between the ends of the ranges. */
function samples({ name, parameters }) {
  let seed = 7;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const value = ({ type, min, max, choices }) => {
    const between = min + (max - min) * random() ** 4;
    return { integer: Math.round(between), number: between, choice: choices?.[Math.floor(random() * choices.length)], switch: random() < 0.5 }[type];
  };
  const some = () => Object.fromEntries(parameters.map((param) => [param.name, value(param)]).filter(([, value]) => value !== undefined && random() < 0.4));
  const choices = parameters.filter((param) => param.name !== "gpu").flatMap(({ name, choices = [] }) => choices.map((choice) => ({ [name]: choice })));
  return [{}, ...choices, ...Array.from({ length: 10 }, some)].map((settings) => Object.entries({ ...AUTHORED[name], ...settings }).map((pair) => pair.map(String)));
}

test("WASM and native code give the same drawings and readouts, each widget with no part but its own", async (t) => {
  const page = await visit(t, site, "file", "index.html");
  const stdin = { contents: 'export * from "./loader.js"; export * from "./linker.js";', resolveDir: join(ROOT, "themes", "default", "wasm") };
  await page.addScriptTag({ content: (await build({ stdin, bundle: true, format: "iife", globalName: "wasm", write: false })).outputFiles[0].text });
  const start = async (widget) => {
    const { link, loadBundle } = globalThis.wasm;
    const [core, part] = await Promise.all([loadBundle("figures-core"), loadBundle(`figures-${widget}`)]);
    const { add, bindings } = link(core.bind, core.module);
    add(part.name, part.module);
    return new bindings.Figures();
  };
  const file = join(writeFiles({}), "figure.svg");
  for (const widget of widgets) {
    const wasm = await page.evaluateHandle(start, widget.name);
    let compared = 0;
    for (const [index, settings] of samples(widget).entries()) {
      const narrow = index % 2 === 1;
      const words = ["eval", widget.name, ...settings.map((pair) => pair.join("=")), ...(narrow ? ["--narrow"] : [])];
      const native = spawnSync(WARPBOOK, [...words, "--json", "-o", file], { encoding: "utf8" });
      if (native.status === 1) continue;
      const readouts = JSON.parse(native.stdout);
      const got = await wasm.evaluate((wasm, [name, settings, narrow, readouts]) => {
        wasm.draw("figure", JSON.stringify({ widget: name, settings: Object.fromEntries(settings), narrow }));
        const read = (expression, like) =>
          Array.isArray(like) ? like.map((_, at) => wasm.number(`${expression}[${at}]`)) : typeof like === "number" ? wasm.number(expression) : wasm.display(expression);
        return { svg: wasm.svg(), readouts: Object.fromEntries(Object.entries(readouts).map(([name, like]) => [name, read(name, like)])) };
      }, [widget.name, settings, narrow, readouts]);
      assert.deepEqual(got.readouts, readouts, words.join(" "));
      assert.ok(got.svg.length > 500 && readFileSync(file, "utf8").includes(got.svg.slice("<svg ".length)), `the drawings differ: ${words.join(" ")}`);
      compared++;
    }
    assert.ok(compared > 2, `${widget.name} was hardly compared`);
  }
});
