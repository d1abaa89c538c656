// The progress dialog, which is loaded when first asked for: what is stored, and its export to and import from a file.

/* global warpbookCourse */

(() => {
  const { storage, element, button } = warpbook;
  const book = document.documentElement.dataset.book;
  const FORMAT = "warpbook-progress";
  const GROUPS = /** @type {const} */ (["read", "solved", "code", "answers"]);
  /** The chapters that count, as on the course map. The build puts the list before this script. @type {string[]} */
  // @ts-expect-error The build defines this global.
  const course = warpbookCourse;
  /** Far more than a browser stores for one site. */
  const LARGEST_FILE = 16 << 20;

  const counts = element("ul", {});
  const summary = element("p", {});
  const status = element("p", { role: "status" });
  const picker = element("input", { type: "file", accept: ".json,application/json", hidden: "" });
  const dialog = element("dialog", { class: "progress", "aria-label": "Your progress" });

  /** @param {number} number @param {string} one @param {string} many It has `#` in the number's place. */
  const count = (number, one, many) => (number === 1 ? one : many.replace("#", `${number}`));

  function summarise() {
    const read = course.filter((path) => storage.get(`read/${path}`) !== null).length;
    const programs = [...storage.all("code/").keys()].map((name) => name.replace(/\.launch$/, ""));
    const kept = storage.set("probe", "1") && storage.set("probe", null);
    const sentences = [
      count(read, `1 chapter read, of ${course.length}.`, `# chapters read, of ${course.length}.`),
      count(storage.all("solved/").size, "1 challenge solved.", "# challenges solved."),
      count(new Set(programs).size, "1 program saved.", "# programs saved."),
    ];
    counts.replaceChildren(...sentences.map((sentence) => element("li", {}, sentence)));
    summary.textContent = kept
      ? "All of it stays in this browser. A file takes it to another, or to an offline copy of the book."
      : "This browser is not keeping it: export it before you leave the page.";
  }

  function exportFile() {
    const groups = GROUPS.map((group) => [group, Object.fromEntries(storage.all(`${group}/`))]);
    const text = JSON.stringify({ format: FORMAT, version: 1, book, ...Object.fromEntries(groups) }, null, 2);
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    element("a", { href, download: `${book}-progress.json` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /** The items in an exported file. Throws the reason if it is not one. @param {File} file
   * @returns {Promise<[name: string, value: string][]>} */
  async function readItems(file) {
    const saved = file.size > LARGEST_FILE ? null : await file.text().then(JSON.parse).catch(() => null);
    if (saved?.format !== FORMAT) throw new Error("That is not a progress file.");
    if (saved.version !== 1) throw new Error("That file comes from a newer edition of the book.");
    if (saved.book !== book) throw new Error("That file belongs to another book.");
    return GROUPS.flatMap((group) => {
      // The first files had no answers.
      const items = group === "answers" && !(group in saved) ? {} : saved[group];
      const whole = items?.constructor !== Array && typeof items === "object" && items !== null;
      if (!whole || Object.values(items).some((value) => typeof value !== "string")) throw new Error("That file is damaged.");
      return Object.entries(items).map(([name, value]) => /** @type {[string, string]} */ ([`${group}/${name}`, value]));
    });
  }

  /** @param {[string, string][]} items */
  function store(items) {
    const refused = items.filter(([name, value]) => !storage.set(name, value)).length;
    status.textContent = refused ? "Imported for this page only: the browser would not keep it." : "Imported.";
    summarise();
  }

  // An import adds to what is here. It never replaces an answer, and replaces saved code only when the reader says so.
  /** @param {File} file */
  async function importFile(file) {
    const items = (await readItems(file)).filter(([name]) => !name.startsWith("answers/") || storage.get(name) === null);
    const clashes = items.filter(([name, value]) => name.startsWith("code/") && (storage.get(name) ?? value) !== value);
    store(items.filter((item) => !clashes.includes(item)));
    if (!clashes.length) return;
    status.append(
      " ",
      count(
        clashes.length,
        "Kept 1 program that you have saved here and that the file has in another version.",
        "Kept # programs that you have saved here and that the file has in another version.",
      ),
      element("span", { class: "actions" }, button("Use the file’s instead", () => store(clashes))),
    );
  }

  picker.addEventListener("change", async () => {
    const file = picker.files?.[0];
    if (file) await importFile(file).catch((error) => (status.textContent = `${error.message} Nothing was changed.`));
    picker.value = "";
  });
  const actions = [button("Export", exportFile), button("Import", () => picker.click()), button("Close", () => dialog.close())];
  dialog.append(element("h2", {}, "Your progress"), counts, summary, status, element("div", { class: "actions" }, ...actions), picker);
  if (document.documentElement.dataset.path) {
    const box = element("input", { type: "checkbox" });
    box.checked = storage.get(`read/${document.documentElement.dataset.path}`) !== null;
    summary.after(element("label", { class: "mark-read" }, box, "I have read this chapter"));
  }
  document.addEventListener("warpbook:stored", ({ detail }) => dialog.open && detail.name.startsWith("read/") && summarise());
  dialog.setAttribute("closedby", "any");
  document.body.append(dialog);
  document.addEventListener("warpbook:progress", () => {
    status.textContent = "";
    summarise();
    dialog.showModal();
  });
})();
