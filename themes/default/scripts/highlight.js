// A page opened with `?highlight=words`, as from a search result, loads the search to mark those words.

addEventListener("load", async () => {
  const address = new URL(location.href);
  const query = address.searchParams.get("highlight");
  if (!query || !document.querySelector(".open-search")) return;
  // Without the words in the address, Back and Reload return to where the reader was.
  address.searchParams.delete("highlight");
  history.replaceState(history.state, "", address);
  // If the search does not load, the reader is still at the right section.
  await Promise.allSettled([warpbook.load("assets/search.css"), warpbook.load("assets/search.js"), document.fonts.ready]);
  document.dispatchEvent(new CustomEvent("warpbook:highlight", { detail: { query } }));
});
