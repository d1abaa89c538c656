// A redraw patches the drawing in place, and shapes with keys glide.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { buildSite, visit, WARPBOOK, writeBook } from "./harness.mjs";
import { directive, drawing, field, readout, shows } from "./reader.mjs";

const widgets = JSON.parse(execFileSync(WARPBOOK, ["widgets", "--json"], { encoding: "utf8" })).map(({ name }) => name);
const site = await buildSite(
  writeBook({
    "glide.md":
      "# Glide\n\n" +
      directive("coalescing", ":name: read\n:controls: stride") +
      directive("coalescing", ":name: guess\n:controls: stride\n:predict: sectors") +
      directive("launch", ":name: crowd\n:block_x: 32\n:block_y: 32\n:controls: thread") +
      directive("banks", ":name: piles\n:stride: 2\n:controls: stride\n:predict: wavefronts") +
      directive("roofline", ":name: roof\n:controls: intensity"),
    "all.md": "# All\n\n" + widgets.map((name) => directive(name, name === "plot" ? ":sliders: k: Gain; 1..9; 2\n:curves: Wave: sin(x * k)" : "")).join(""),
  }),
);

/** For `visit`'s `init`: keeps, on each `<svg>`, its painter, the text that it last painted, and how many glides it has begun. */
function watchPainters() {
  Object.defineProperty(globalThis, "WarpbookPainter", {
    configurable: true,
    set(Painter) {
      class Watched extends Painter {
        paint(text, mayGlide) {
          const changed = super.paint(text, mayGlide);
          Object.assign(this.svg, { painter: this, text, glides: (this.svg.glides ?? 0) + this.glides.size });
          return changed;
        }
      }
      Object.defineProperty(globalThis, "WarpbookPainter", { value: Watched });
    },
  });
  /** The first way in which an `<svg>` differs from what the browser makes of its text, apart from the pointer's marks. */
  globalThis.fault = (svg) => {
    const fresh = Object.assign(document.createElement("template"), { innerHTML: svg.text }).content.firstElementChild;
    const describe = (element) => {
      const value = (name) => element.getAttribute(name).replace(name === "class" ? / (clickable|draggable)/g : /^$/, "");
      return JSON.stringify([element.namespaceURI, element.localName, element.getAttributeNames().sort().map((name) => [name, value(name)]), element.matches("svg") || element.textContent]);
    };
    const [got, wanted] = [svg, fresh].map((root) => [root, ...root.children].map(describe).concat("the end"));
    const at = wanted.findIndex((shape, at) => shape !== got[at]);
    return at < 0 ? "" : `${got[at]} should be ${wanted[at]}`;
  };
}

async function open(t, path, options) {
  const page = await visit(t, site, "file", path, { init: watchPainters, ...options });
  await page.waitForFunction(() => [...document.querySelectorAll(".drawing.wide")].every((svg) => svg.painter));
  return page;
}

/** Stops the page's clock, so that a glide goes only as far as the test lets it. */
async function openPaused(t, path, options) {
  const page = await open(t, path, options);
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(600_000);
  return page;
}

/** Sets a control, and lets one frame pass. */
async function move(page, figure, name, value) {
  await field(page, figure, name).evaluate((field, value) => Object.assign(field, { value }).dispatchEvent(new Event("input", { bubbles: true })), value);
  await page.clock.runFor(16);
}

const glidesOf = (page, figure) => drawing(page, figure).evaluate((svg) => svg.glides);
const faultOf = (page, figure) => drawing(page, figure).evaluate((svg) => globalThis.fault(svg));
const wireEnd = (page) => drawing(page, "read").locator("[data-key=wire-3]").evaluate((wire) => wire.getPointAtLength(1e6).x);

test("after random moves of its controls, each widget's drawing equals a fresh one", async (t) => {
  const page = await open(t, "all.html");
  const { faults, unchanged } = await page.evaluate(async () => {
    let seed = 11;
    const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    const figures = [...document.querySelectorAll(".widget")].map((root) => ({ root, svg: root.querySelector(".drawing.wide"), texts: new Set() }));
    const faults = [];
    for (let round = 0; round < 8; round++) {
      for (const { root } of figures) {
        const fields = root.querySelectorAll("[type=range], [type=radio], [type=checkbox], select");
        const field = fields[Math.floor(random() * fields.length)];
        if (field.type === "range") field.value = Number(field.min) + (field.max - field.min) * random();
        else if (field.matches("select")) field.selectedIndex = Math.floor(random() * field.length);
        else field.checked = field.type === "radio" || !field.checked;
        field.dispatchEvent(new Event("input", { bubbles: true }));
      }
      for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
      // The glides of the other rounds are left to be interrupted.
      for (const { root, svg, texts } of round % 2 ? figures : []) {
        svg.painter.finish();
        texts.add(svg.text);
        const isControlled = (shape) => shape.dataset.set?.split(";").some((pair) => root.querySelector(`.widget-controls [name=${pair.split("=")[0]}]`)) ?? false;
        const mismarked = [...svg.children].find((shape) => shape.matches(".clickable") !== isControlled(shape));
        const fault = globalThis.fault(svg) || mismarked?.outerHTML;
        if (fault) faults.push(`${root.dataset.widget}: ${fault}`);
      }
    }
    return { faults, unchanged: figures.filter(({ texts }) => texts.size < 2).length };
  });
  assert.deepEqual(faults, []);
  assert.ok(unchanged < widgets.length / 4, `${unchanged} widgets were hardly tested`);
});

test("any list of shapes becomes any other, and a shape that has not changed is not touched", async (t) => {
  const page = await open(t, "glide.html");
  const { faults, touched, glides } = await page.evaluate(() => {
    let seed = 5;
    const pick = (choices) => choices[(seed = (seed * 48271) % 2147483647) % choices.length];
    const n = () => pick([0, 1, 2.5, 30]);
    const words = () => pick(["", "a", "&lt;b&gt; &amp;amp; &#39;&#x41;", "é &quot; data-key=&quot;k-1&quot;"]);
    const extras = () => pick(["", ` data-key="k-${pick([0, 1, 2, 3, 4])}"`]) + pick(["", "", ` data-tip="${words()}"`]);
    const makers = [
      () => `<rect${extras()} height="${n()}" width="${n()}" x="${n()}" y="1"/>`,
      () => `<circle${extras()} cx="${n()}" cy="1" r="${n()}"/>`,
      () => `<path${extras()} d="${pick([`m${n()} 1h${n()}v2h-1zm0 1l1 -1`, `M0 0l${n()} -${n()}`, `M0 0c0 5 ${n()} 5 ${n()} 9`])}"/>`,
      () => `<text class="${pick(["ink", "ink in-cell"])}"${extras()} x="${n()}" y="2">${pick([words(), ' data-key="k-2"'])}</text>`,
    ];
    const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    const painter = new globalThis.WarpbookPainter(svg, () => {});
    const paint = (shapes) => {
      painter.changedAt = -Infinity;
      painter.paint(`<svg height="${shapes.length}">\n${shapes.join("\n")}\n</svg>`, true);
      painter.finish();
    };
    const faults = Array.from({ length: 500 }, () => {
      paint(Array.from({ length: pick([0, 3, 12, 12]) }, () => pick(makers)()));
      return globalThis.fault(svg);
    });

    const row = Array.from({ length: 50 }, (_, x) => `<rect x="${x}"/>`);
    paint(row);
    const observer = new MutationObserver(() => {});
    observer.observe(svg, { subtree: true, attributes: true, childList: true });
    paint(["<circle/>", ...row.with(20, '<rect x="99"/>').slice(0, -1)]);
    return { faults: faults.filter(Boolean), touched: observer.takeRecords().length, glides: svg.glides };
  });
  assert.deepEqual(faults, []);
  assert.ok(glides > 20);
  assert.equal(touched, 3, "one shape comes, one changes and one goes");
});

test("outside the drawing, a redraw adds no node, and writes nothing that is right already", async (t) => {
  const page = await openPaused(t, "glide.html");
  await page.evaluate(() => {
    globalThis.writes = [];
    const isIdle = ({ type, target, attributeName, oldValue }) => type === "childList" || oldValue === (attributeName ? target.getAttribute(attributeName) : target.data);
    const note = (record) => globalThis.writes.push(isIdle(record) ? `${record.type} ${record.attributeName} of ${record.target.nodeName}` : "");
    const observer = new MutationObserver((records) => records.filter(({ target }) => !(target.closest ? target : target.parentElement).closest("svg")).forEach(note));
    observer.observe(document.querySelector("#crowd"), { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true });
  });
  await move(page, "crowd", "thread", 1);
  const writes = await page.evaluate(() => globalThis.writes);
  assert.ok(writes.length > 0);
  assert.deepEqual(writes.filter(Boolean), []);
});

test("a wire glides to its new sector, turns back from where it is, and ends as drawn", async (t) => {
  const page = await openPaused(t, "glide.html");
  const start = await wireEnd(page);
  await move(page, "read", "stride", 4);
  assert.equal(await readout(page, "read", "sectors").textContent(), "16");
  await page.clock.runFor(150);
  const midway = await wireEnd(page);
  await move(page, "read", "stride", 1);
  const turned = await wireEnd(page);
  await page.clock.runFor(400);
  assert.equal(await wireEnd(page), start);
  await move(page, "read", "stride", 4);
  await page.clock.runFor(400);
  const end = await wireEnd(page);
  assert.ok(start < turned && turned < midway && midway < end, `${[start, turned, midway, end]}`);
  assert.equal(await faultOf(page, "read"), "");
});

test("a quick drag of a slider, or any drag of a shape, is never lagged behind", async (t) => {
  const page = await openPaused(t, "glide.html");
  for (const stride of [2, 3, 4]) await move(page, "read", "stride", stride);
  assert.equal(await faultOf(page, "read"), "");
  const area = drawing(page, "roof").locator(".draggable");
  await area.evaluate((area) => area.scrollIntoView({ behavior: "instant" }));
  const [box, before] = [await area.boundingBox(), await field(page, "roof", "intensity").inputValue()];
  await page.mouse.move(box.x + box.width * 0.9, box.y + 50);
  await page.mouse.down();
  await page.clock.runFor(16);
  await page.mouse.up();
  assert.notEqual(await field(page, "roof", "intensity").inputValue(), before);
  assert.equal(await glidesOf(page, "roof"), 0);
  await page.clock.runFor(400);
  await move(page, "roof", "intensity", before);
  assert.ok((await glidesOf(page, "roof")) > 0);
});

test("nothing glides with reduced motion, behind a veil, from a link or on paper", async (t) => {
  const page = await openPaused(t, "glide.html#read?stride=2");
  await page.clock.runFor(400);
  await shows(readout(page, "read", "sectors"), "8");
  await move(page, "guess", "stride", 8);
  assert.equal(await readout(page, "guess", "sectors").textContent(), "32");
  await page.emulateMedia({ reducedMotion: "reduce" });
  await move(page, "read", "stride", 4);
  assert.deepEqual([await glidesOf(page, "read"), await glidesOf(page, "guess")], [0, 0]);

  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.clock.runFor(400);
  await move(page, "read", "stride", 1);
  assert.notEqual(await faultOf(page, "read"), "");
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  assert.equal(await faultOf(page, "read"), "");
});

test("a veil hides the labels of the cells that it hides, after a redraw too", async (t) => {
  const page = await openPaused(t, "glide.html");
  await move(page, "piles", "stride", 4);
  const labels = drawing(page, "piles").locator("[data-key^=word] + .in-cell");
  assert.deepEqual(await labels.evaluateAll((all) => all.map((label) => getComputedStyle(label).visibility)), Array(32).fill("hidden"));
});

test("each thread of the largest block can be picked, though it has no shape of its own", async (t) => {
  const page = await open(t, "glide.html");
  const row = drawing(page, "crowd").locator(".draggable").nth(5);
  const { width, height } = await row.boundingBox();
  for (const column of [0, 13, 31]) {
    await row.click({ position: { x: (width * (column + 0.5)) / 32, y: height / 2 } });
    await page.waitForFunction((thread) => document.querySelector("#crowd [name=thread]").value === thread, `${5 * 32 + column}`);
  }
});

test("the keyboard's cursor, its tip and what it lights outlive a redraw", async (t) => {
  const page = await openPaused(t, "glide.html");
  for (let press = 0; press < 10; press++) await page.locator("#read .widget-stage").press("ArrowRight");
  const lane = await drawing(page, "read").locator(".cursor").elementHandle();
  await move(page, "read", "stride", 2);
  await page.clock.runFor(400);
  assert.ok(await lane.evaluate((lane) => lane.matches(".widget-stage:focus .cursor.lit")));
  assert.equal(await page.locator("#read .widget-tip").textContent(), "Lane 9: 4 bytes at byte 72");
  assert.match(await drawing(page, "read").locator('.lit[data-tip^="Sector"]').getAttribute("data-tip"), /^Sector 2:/);
});
