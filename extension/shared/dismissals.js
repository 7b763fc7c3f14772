/** Passages of which the user said "This is wrong", as fingerprints. */

import { api } from "./api.js";
import { createStore } from "./store.js";

export const dismissals = createStore("dismissals", { fingerprints: /** @type {string[]} */ ([]) });

/**
 * Store the fingerprints, except in a private window, which leaves no trace.
 * @param {string[]} added
 */
export async function dismiss(added) {
  if (api.extension?.inIncognitoContext) return;
  await dismissals.update(({ fingerprints }) => ({ fingerprints: [...new Set([...fingerprints, ...added])] }));
}
