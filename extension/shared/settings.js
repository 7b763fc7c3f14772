/** @import { Sensitivity } from "./protocol.js" */
import { createStore } from "./store.js";

export const settings = createStore("settings", {
  automatic: true,
  sensitivity: /** @type {Sensitivity} */ ("standard"),
  /** Host names, each with its port if it has one. */
  disabledSites: /** @type {string[]} */ ([]),
  pairingCode: "",
});

/**
 * @param {string} site
 * @param {boolean} enabled
 */
export function switchSite(site, enabled) {
  return settings.update(({ disabledSites }) => {
    const others = disabledSites.filter((other) => other !== site);
    return { disabledSites: enabled ? others : [...others, site] };
  });
}
