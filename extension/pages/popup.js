import { api } from "../shared/api.js";
import { tellBackground } from "../shared/client.js";
import { settings, switchSite } from "../shared/settings.js";
import { button, find } from "../ui/dom.js";
import { showDaemonState } from "./daemon-state.js";
import { scanControls } from "./scan-controls.js";
import { showTabSummary } from "./tab-summary.js";
import { showTextCheck } from "./text-check.js";

/** @type {string | null | undefined} */
let shownSite;

/**
 * @param {string | null | undefined} site
 * @param {boolean} isPrivate
 */
async function showSiteSwitch(site, isPrivate) {
  if (site === shownSite) return;
  shownSite = site;
  find("#site-row").hidden = !site;
  if (!site) return;
  /** @type {HTMLInputElement} */
  const control = find("#site");
  control.checked = !(await settings.read()).disabledSites.includes(site);
  control.disabled = isPrivate;
  control.onchange = () => switchSite(site, control.checked);
  find("#site-name").textContent = isPrivate ? "Nothing is remembered from a private window." : site;
}

/** @param {number} [pdfTabId] */
async function checkFile(pdfTabId) {
  find("#file-note").textContent = "Opening the page for files…";
  find("#file-note").textContent = await tellBackground({ type: "check-file", pdfTabId });
}

showDaemonState(find("#daemon"));
showTextCheck(find("#text-check"));
find("#controls").append(...scanControls());
find("#file").onclick = () => checkFile();
find("#settings").onclick = () => api.runtime.openOptionsPage();

const [{ id = -1, incognito }] = await api.tabs.query({ active: true, currentWindow: true });
const checkPdf = button("Check this PDF", () => checkFile(id), { id: "pdf", class: "button primary", hidden: "" });
showTabSummary(find("#summary"), id, "page", ({ summary, isPdf }) => {
  checkPdf.hidden = !isPdf;
  showSiteSwitch(summary?.page?.site, incognito);
});
find("#summary").append(checkPdf);
