// Sends the reader from an old address to the new one, keeping the fragment or following its own redirect.
"use strict";
{
  const { to = "", moved = "{}" } = document.currentScript?.dataset ?? {};
  /** @type {[string, string][]} */
  const fragments = Object.entries(JSON.parse(moved));
  const own = fragments.find(([id]) => new URL(`#${id}`, location.href).hash === location.hash);
  location.replace(own ? own[1] : to + (to.includes("#") ? "" : location.hash));
}
