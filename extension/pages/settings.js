import { dismissals } from "../shared/dismissals.js";
import { parsePairingCode } from "../shared/pairing-code.js";
import { settings, switchSite } from "../shared/settings.js";
import { button, fill, find, h } from "../ui/dom.js";
import { plural } from "../ui/wording.js";
import { showDaemonState } from "./daemon-state.js";
import { scanControls } from "./scan-controls.js";

/** @type {HTMLInputElement} */
const code = find("#code");

/** @param {{ disabledSites: string[] }} values */
function showSites({ disabledSites }) {
  /** @param {string} site */
  const item = (site) =>
    h(
      "li",
      { class: "row" },
      site,
      button("Switch on", () => switchSite(site, true), { "aria-label": `Switch on ${site}` }),
    );
  fill(find("#sites"), ...disabledSites.toSorted().map(item));
  find("#sites-panel").hidden = !disabledSites.length;
}

/** @param {{ fingerprints: string[] }} values */
function showDismissals({ fingerprints: { length } }) {
  find("#dismissed").textContent = length
    ? `${plural(length, "passage")}, remembered without the text.`
    : "None. “This is wrong” on a card removes its mark for good.";
  find("#restore").hidden = !length;
}

/** @param {SubmitEvent} event */
async function savePairingCode(event) {
  event.preventDefault();
  const pairingCode = code.value.trim();
  const note = find("#pairing-note");
  if (pairingCode && !parsePairingCode(pairingCode)) {
    note.textContent = "That is not a pairing code. It has a number, a hyphen and a long secret.";
    return;
  }
  await settings.update({ pairingCode });
  note.textContent = pairingCode ? "Saved." : "Removed.";
}

find("#controls").append(...scanControls());
showDaemonState(find("#daemon"));
find("#pairing").onsubmit = savePairingCode;
find("#restore").onclick = () => dismissals.update({ fingerprints: [] });
settings.watch(showSites);
dismissals.watch(showDismissals);
dismissals.read().then(showDismissals);
const stored = await settings.read();
showSites(stored);
code.value ||= stored.pairingCode;
