/** The two settings that the popup and the settings page share. */

/** @import { Sensitivity } from "../shared/protocol.js" */
import { settings } from "../shared/settings.js";
import { h } from "../ui/dom.js";

/** @type {Record<Sensitivity, { label: string, effect: string }>} */
const SENSITIVITIES = {
  cautious: { label: "Cautious", effect: "About 1 human page in 1,000 gets a mark." },
  standard: { label: "Standard", effect: "About 1 human page in 100 gets a mark." },
  sensitive: { label: "Sensitive", effect: "About 1 human passage in 100 gets a mark." },
};

/**
 * @param {string} label
 * @param {HTMLElement} note
 * @param {HTMLElement} control
 */
function setting(label, note, control) {
  return h("label", { class: "row" }, h("span", {}, label, note), control);
}

export function scanControls() {
  const automatic = h("input", { id: "automatic", type: "checkbox", class: "switch" });
  const choices = Object.entries(SENSITIVITIES).map(([value, { label }]) => h("option", { value }, label));
  const sensitivity = h("select", { id: "sensitivity" }, ...choices);
  const [automaticNote, sensitivityNote] = [h("span", { class: "note" }), h("span", { class: "note" })];

  /** @param {{ automatic: boolean, sensitivity: Sensitivity }} values */
  function show(values) {
    automatic.checked = values.automatic;
    automaticNote.textContent = values.automatic ? "Text is read as you open it." : "Text is read only on request.";
    sensitivity.value = values.sensitivity;
    sensitivityNote.textContent = SENSITIVITIES[values.sensitivity]?.effect;
  }

  settings.read().then(show);
  settings.watch(show);
  automatic.onchange = () => settings.update({ automatic: automatic.checked });
  sensitivity.onchange = () => settings.update({ sensitivity: /** @type {Sensitivity} */ (sensitivity.value) });
  return [
    setting("Scan automatically", automaticNote, automatic),
    setting("Sensitivity", sensitivityNote, sensitivity),
  ];
}
