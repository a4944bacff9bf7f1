// What the server declares once: the examples, the settings and the colours.

/** @import { Catalogue } from "./types.js" */

/** @returns {Promise<Catalogue>} */
async function load() {
  return (await fetch("catalogue")).json();
}

export const catalogue = await load();
