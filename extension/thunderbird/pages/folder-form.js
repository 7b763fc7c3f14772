/** The form that scans a folder. The scan runs in this tab, so closing the tab cancels it. */

import { fill, find, h } from "../../ui/dom.js";
import { plural } from "../../ui/wording.js";
import { scanFolder } from "../folder-scan.js";
import { listPlaces } from "./places.js";

const NOTHING_LISTED = "Thunderbird lists no message in this folder. If it should, open the folder once and try again.";

/** @type {HTMLSelectElement} */
const choice = find("#folder");
/** @type {HTMLProgressElement} */
const progress = find("#progress");
/** @type {AbortController | undefined} */
let running;

/** @param {boolean} isRunning */
function showRunning(isRunning) {
  choice.disabled = find("#start").hidden = isRunning;
  progress.hidden = find("#cancel").hidden = !isRunning;
}

/** @param {AbortSignal} signal */
async function scanChoice(signal) {
  const counts = { suspect: 0, unmarked: 0, exempt: 0, unreadable: 0 };
  let done = 0;
  let total = 0;
  /** @param {string} state */
  const say = (state) => {
    const facts = [
      `${counts.suspect} suspect`,
      counts.exempt && `${counts.exempt} exempt`,
      counts.unreadable && `${counts.unreadable} encrypted or unreadable`,
    ];
    const extent = `${done.toLocaleString("en")} of ${plural(Math.max(done, total), "message")}`;
    find("#outcome").textContent = `${state}: ${extent}, ${facts.filter(Boolean).join(", ")}.`;
    progress.value = total && done / total;
  };

  showRunning(true);
  try {
    total = (await messenger.folders.getFolderInfo(choice.value)).totalMessageCount;
    say("Scanning");
    for await (const outcome of scanFolder(choice.value, signal)) {
      counts[outcome]++;
      done++;
      say("Scanning");
    }
    say("Finished");
    if (!done) find("#outcome").textContent = NOTHING_LISTED;
  } catch (error) {
    say(signal.aborted ? "Cancelled" : `Stopped (${/** @type {Error} */ (error).message})`);
  } finally {
    showRunning(false);
  }
}

/** @param {string} folderId */
function scan(folderId) {
  running?.abort();
  running = new AbortController();
  const { signal } = running;
  navigator.locks.request("scan-folder", () => {
    choice.value = folderId;
    return scanChoice(signal);
  });
}

/** The folder pane's menu names a folder in the address. */
async function refresh() {
  const { folders, describe } = await listPlaces();
  const options = folders
    .filter(({ path }) => path !== "/")
    .map((folder) => h("option", { value: folder.id }, describe(folder)));
  fill(choice, ...options);
  choice.value = folders.find(({ specialUse }) => specialUse.includes("inbox"))?.id ?? choice.value;
  const asked = decodeURIComponent(location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
  if (options.some(({ value }) => value === asked)) scan(asked);
  else if (asked) find("#outcome").textContent = "That is an account or a search, not a folder. Choose one here.";
}

export function offerFolderScan() {
  find("#folder-scan").onsubmit = (event) => {
    event.preventDefault();
    scan(choice.value);
  };
  find("#cancel").onclick = () => running?.abort();
  window.addEventListener("hashchange", refresh);
  return refresh();
}
