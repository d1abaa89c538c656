// The reader's progress: `read/PATH` for a chapter that was read, and `solved/ID`, which holds the challenge's page.

warpbook.ready(() => {
  const { storage, element, select, load } = warpbook;
  const path = document.documentElement.dataset.path;

  /** @param {HTMLElement} course @param {string[]} solvedOn The page of each solved challenge. */
  function showCourse(course, solvedOn) {
    for (const old of select(".course-solved, .course-progress", course)) old.remove();
    const chapters = select("[data-path]", course);
    for (const chapter of chapters) {
      const solved = solvedOn.filter((page) => page === chapter.dataset.path).length;
      if (solved) chapter.querySelector("a")?.append(element("span", { class: "course-solved" }, phrase("course.solved", { solved })));
    }
    const read = chapters.filter((chapter) => "read" in chapter.dataset).length;
    const summary = phrase("course.summary", { read, all: chapters.length, solved: solvedOn.length });
    course.append(element("p", { class: "course-progress" }, summary));
  }

  function show() {
    // The print page may be handed to others.
    if (document.body.classList.contains("print-page")) return;
    const [read, solved] = [storage.all("read/"), storage.all("solved/")];
    for (const entry of select("li[data-path]")) entry.toggleAttribute("data-read", read.has(entry.dataset.path ?? ""));
    for (const box of select(".mark-read input")) Object.assign(box, { checked: read.has(path ?? "") });
    for (const challenge of select("[data-challenge]")) {
      const page = solved.get(challenge.dataset.challenge ?? "");
      // A figure with no name may share its id with one on another page.
      challenge.toggleAttribute("data-solved", challenge.matches(".widget:not([data-name])") ? page === path : page !== undefined);
    }
    for (const course of select(".course")) showCourse(course, [...solved.values()]);
  }

  show();
  addEventListener("storage", show);
  addEventListener("pageshow", ({ persisted }) => persisted && show());
  document.addEventListener("warpbook:stored", ({ detail }) => /^(read|solved)\//.test(detail.name) && show());
  document.addEventListener("warpbook:solved", ({ detail }) => path && storage.set(`solved/${detail.id}`, path));

  document.addEventListener("change", ({ target }) => {
    if (target instanceof HTMLInputElement && target.closest(".mark-read")) storage.set(`read/${path}`, target.checked ? "1" : null);
  });

  /** @type {Promise<unknown> | undefined} */
  let loaded;
  async function openDialog() {
    try {
      await (loaded ??= load("assets/progress-file.js"));
      document.dispatchEvent(new CustomEvent("warpbook:progress"));
    } catch {
      loaded = undefined;
      const detail = { message: phrase("progress.not_loaded"), retry: openDialog };
      document.dispatchEvent(new CustomEvent("warpbook:notice", { detail }));
    }
  }
  select(".open-progress")[0]?.addEventListener("click", openDialog);
});
