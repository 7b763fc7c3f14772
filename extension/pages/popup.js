import { api } from "../shared/api.js";
import { settings, switchSite } from "../shared/settings.js";
import { find } from "../ui/dom.js";
import { showDaemonState } from "./daemon-state.js";
import { scanControls } from "./scan-controls.js";
import { showTabSummary } from "./tab-summary.js";
import { showTextCheck } from "./text-check.js";

/**
 * @param {string} site
 * @param {boolean} isPrivate
 */
async function showSiteSwitch(site, isPrivate) {
  /** @type {HTMLInputElement} */
  const control = find("#site");
  control.checked = !(await settings.read()).disabledSites.includes(site);
  control.disabled = isPrivate;
  control.onchange = () => switchSite(site, control.checked);
  find("#site-name").textContent = isPrivate ? "Nothing is remembered from a private window." : site;
  find("#site-row").hidden = false;
}

showDaemonState(find("#daemon"));
showTextCheck(find("#text-check"));
find("#controls").append(...scanControls());
find("#settings").onclick = () => api.runtime.openOptionsPage();

const [{ id = -1, incognito }] = await api.tabs.query({ active: true, currentWindow: true });
showTabSummary(find("#summary"), id, "page", ({ site }) => site && showSiteSwitch(site, incognito));
