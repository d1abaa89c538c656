// Buttons on listings: copy, and show the lines that the author hid.

warpbook.ready(() => {
  const { element, button, select } = warpbook;

  /** Copies the lines that the reader sees. @param {HTMLElement} code @returns {Promise<string>} What happened. */
  async function copy(code) {
    const shown = /** @type {HTMLElement} */ (code.cloneNode(true));
    if (!code.closest(".show-hidden")) for (const line of select(".boring", shown)) line.remove();
    try {
      await navigator.clipboard.writeText(shown.textContent ?? "");
      return phrase("listing.copied");
    } catch {
      getSelection()?.selectAllChildren(code);
      return phrase("listing.selected");
    }
  }

  // A short expression in a sentence is not broken across lines.
  for (const code of select(":not(pre) > code")) if (/^(?=.* ).{3,20}$/.test(code.textContent ?? "")) code.classList.add("short");

  for (const code of select(".listing code")) {
    const listing = /** @type {HTMLElement} */ (code.closest(".listing"));
    const copier = button(phrase("listing.copy"), async () => {
      copier.textContent = await copy(code);
      setTimeout(() => (copier.textContent = phrase("listing.copy")), 1500);
    });
    copier.ariaLive = "polite";
    const tools = element("div", { class: "listing-tools" }, copier);
    if (code.querySelector(".boring")) {
      const shower = button(phrase("listing.show_all"), () => {
        shower.textContent = listing.classList.toggle("show-hidden") ? phrase("listing.show_less") : phrase("listing.show_all");
      });
      tools.prepend(shower);
    }
    listing.append(tools);
  }
});
