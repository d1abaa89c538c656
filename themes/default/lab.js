// Fetches the lab's editor when a lab nears the screen or is used, and not before.

(() => {
  const { load, select, storage } = warpbook;
  const benches = select("[data-lab]");
  /** @type {Promise<unknown> | undefined} */
  let loading;
  let isLoaded = false;

  async function fetchEditor() {
    await load("assets/lab-bench.css");
    await load("assets/lab-bench.js");
    isLoaded = true;
  }

  function start() {
    loading ??= fetchEditor().catch(() => {
      loading = undefined;
      for (const status of select(".lab-run p")) status.textContent = phrase("lab.not_loaded");
    });
    return loading;
  }

  const watcher = new IntersectionObserver((seen) => seen.some((entry) => entry.isIntersecting) && start(), { rootMargin: "600px" });
  const followLink = () => location.hash.includes("?code=") && start();
  addEventListener("hashchange", followLink);
  followLink();

  /** Shows the starter that the editor will open, so that the lab has its height from the first. @param {HTMLElement} bench */
  function showChosenStarter(bench) {
    const starters = select(".lab-editor > pre", bench);
    const first = starters.find(({ dataset }) => dataset.example === storage.get(`example/${bench.dataset.lab}`)) ?? starters[0];
    const language = select(".lab-bar label", bench).find((label) => label.textContent === storage.get("language"))?.querySelector("input")?.value;
    (starters.find(({ dataset }) => dataset.example === first.dataset.example && dataset.language === language) ?? first).classList.add("chosen");
  }

  for (const bench of benches) {
    showChosenStarter(bench);
    watcher.observe(bench);
    // A press that comes before the editor is made again once it is here.
    bench.addEventListener("click", ({ target }) => {
      if (!isLoaded && target instanceof HTMLElement) start().then(() => isLoaded && target.click());
    });
  }
})();
