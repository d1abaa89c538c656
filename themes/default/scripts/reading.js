// Marks a chapter as read once the reader has paused over most of it and come to the end of its text.

warpbook.ready(() => {
  const { storage, select } = warpbook;
  const path = document.documentElement.dataset.path;
  const main = select("main")[0];
  if (!path || !main) return;
  const BANDS = 40;
  const BANDS_NEEDED = 24;
  /** How long text must stay on the screen. A jump to the end passes over it more quickly. */
  const PAUSE_MILLISECONDS = 250;
  /** The last line can be read, and its link followed, before the whole of its box is on the screen. */
  const LAST_LINE_PIXELS = 20;

  /** The text is cut into bands of equal height, and these have been seen, on this visit or an earlier one. */
  const seen = new Set(storage.get(`seen/${path}`)?.split(" ").map(Number).filter((band) => band < BANDS));
  /** Once the chapter is marked, or the reader has said that it is unread, there is no more to watch for. */
  let isSettled = storage.get(`read/${path}`) !== null;
  let timer = 0;

  /** The screen's top and bottom, in bands. Notes and references are no part of the text. */
  function view() {
    const text = select(":scope > :not(.footnotes, .references)", main).findLast((block) => block.offsetHeight) ?? main;
    const top = main.getBoundingClientRect().top;
    const height = Math.max(1, text.getBoundingClientRect().bottom - LAST_LINE_PIXELS - top);
    return [-top, innerHeight - top].map((edge) => (edge / height) * BANDS);
  }

  function watch() {
    if (isSettled || document.hidden) return;
    const [top, bottom] = view();
    if (bottom >= BANDS && seen.size >= BANDS_NEEDED) return storage.set(`read/${path}`, "1");
    timer ||= setTimeout(() => {
      const [laterTop, laterBottom] = view();
      const before = seen.size;
      for (let band = 0; band < BANDS; band++) {
        if (band + 0.5 > Math.max(top, laterTop) && band + 0.5 < Math.min(bottom, laterBottom)) seen.add(band);
      }
      timer = 0;
      if (laterTop !== top || seen.size > before) watch();
    }, PAUSE_MILLISECONDS);
  }

  const keep = () => storage.set(`seen/${path}`, isSettled ? null : [...seen].join(" ") || null);

  document.addEventListener("warpbook:stored", ({ detail }) => (isSettled ||= detail.name === `read/${path}`));
  document.addEventListener("visibilitychange", () => (document.hidden ? keep() : watch()));
  addEventListener("pagehide", keep);
  addEventListener("scroll", watch, { passive: true });
  addEventListener("load", watch);
});
