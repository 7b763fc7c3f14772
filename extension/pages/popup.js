/** @import { TabSummary } from "../shared/messages.js" */
import { api } from "../shared/api.js";
import { watchDaemon } from "../shared/client.js";
import { takesScans } from "../shared/readiness.js";
import { settings, switchSite } from "../shared/settings.js";
import { openNextMark, tellTab, watchTab } from "../shared/tab-summary.js";
import { find } from "../ui/dom.js";
import { describeSummary } from "../ui/wording.js";
import { showDaemonState } from "./daemon-state.js";
import { scanControls } from "./scan-controls.js";
import { showTextCheck } from "./text-check.js";

const UNREADABLE = {
  headline: "This page cannot be scanned",
  detail: "If it is a web page that was open before Ghostlight was added or updated, reload it.",
};
/** How long the page has to answer before it counts as unreadable. */
const ANSWER_MS = 400;

showDaemonState(find("#daemon"));
showTextCheck(find("#text-check"));
find("#controls").append(...scanControls());
find("#settings").onclick = () => api.runtime.openOptionsPage();

const [{ id: tabId = -1, incognito }] = await api.tabs.query({ active: true, currentWindow: true });
/** @type {HTMLInputElement} */
const siteSwitch = find("#site");
/** @type {TabSummary | undefined} */
let summary;
let reachable = true;

async function show() {
  const { disabledSites } = await settings.read();
  const { headline, detail } = summary ? describeSummary(summary, reachable) : UNREADABLE;
  find("#headline").textContent = headline;
  find("#detail").textContent = detail;
  find("#next").hidden = !summary?.marks;
  find("#scan").hidden = !summary || summary.active;
  find("#site-row").hidden = !summary?.site;
  find("#site-name").textContent = incognito ? "Not remembered from a private window." : (summary?.site ?? "");
  siteSwitch.checked = !disabledSites.includes(summary?.site ?? "");
  siteSwitch.disabled = incognito;
}

siteSwitch.onchange = () => summary?.site && switchSite(summary.site, siteSwitch.checked);
find("#scan").onclick = () => tellTab(tabId, { type: "scan" });
find("#next").onclick = () => openNextMark(tabId);
settings.watch(show);
watchTab(tabId, (latest) => {
  summary = latest;
  show();
});
watchDaemon((link) => {
  reachable = takesScans(link);
  if (summary) show();
});
setTimeout(show, ANSWER_MS);
