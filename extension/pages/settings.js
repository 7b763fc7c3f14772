import { NoAnswer, openSocket, WrongSecret } from "../background/handshake.js";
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

/** @param {{ fingerprints: string[], passages: string[][] }} values */
function showDismissals({ fingerprints, passages }) {
  const length = fingerprints.length + passages.length;
  find("#dismissed").textContent = length
    ? `${plural(length, "passage")}, remembered without the text.`
    : "None. “This is wrong” on a card removes its mark for good.";
  find("#restore").hidden = !length;
}

/**
 * Empty for a code that the daemon accepts.
 * @param {string} pairingCode
 */
async function faultOf(pairingCode) {
  const pairing = parsePairingCode(pairingCode);
  if (!pairing) return "That is not a pairing code. It has a number, a hyphen and a long secret.";
  try {
    (await openSocket(pairing)).socket.close();
    return "";
  } catch (error) {
    if (error instanceof WrongSecret) return "That code is wrong. Copy it again, whole.";
    if (!(error instanceof NoAnswer)) return /** @type {Error} */ (error).message;
    return `That code is wrong, or Ghostlight is not running: nothing answers on port ${pairing.port}.`;
  }
}

/** @param {SubmitEvent} event */
async function savePairingCode(event) {
  event.preventDefault();
  const pairingCode = code.value.trim();
  const note = find("#pairing-note");
  note.textContent = "Trying the code…";
  const fault = pairingCode && (await faultOf(pairingCode));
  if (!fault) await settings.update({ pairingCode });
  note.textContent = fault || (pairingCode ? "Paired." : "Removed.");
}

find("#controls").append(...scanControls());
showDaemonState(find("#daemon"));
find("#pairing").onsubmit = savePairingCode;
find("#restore").onclick = () => dismissals.update({ fingerprints: [], passages: [] });
settings.watch(showSites);
dismissals.watch(showDismissals);
dismissals.read().then(showDismissals);
const stored = await settings.read();
showSites(stored);
code.value ||= stored.pairingCode;
