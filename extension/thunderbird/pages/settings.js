/** @import { Place } from "../exemptions.js" */
import { scanControls } from "../../pages/scan-controls.js";
import { button, fill, find, h } from "../../ui/dom.js";
import { exemptions, exemptPlace, exemptSender } from "../exemptions.js";
import { switchTags, tagsAreOn } from "../tags.js";
import { listPlaces } from "./places.js";

/** @type {HTMLInputElement} */
const tags = find("#tags");
/** @type {HTMLInputElement} */
const sender = find("#sender");
/** @type {HTMLSelectElement} */
const place = find("#place");
const { folders, describe } = await listPlaces();

/**
 * @param {string} name
 * @param {() => void} remove
 */
function item(name, remove) {
  const undo = button("Scan again", remove, { "aria-label": `Scan again: ${name}` });
  return h("li", { class: "row" }, h("span", {}, name), undo);
}

/** @param {{ senders: string[], places: Place[] }} values */
function showExemptions({ senders, places }) {
  fill(
    find("#exempt"),
    ...senders.toSorted().map((address) => item(address, () => exemptSender(address, false))),
    ...places.map((exempt) => item(describe(exempt), () => exemptPlace(exempt, false))),
  );
  find("#exempt").hidden = senders.length + places.length === 0;
}

find("#tags-row").before(...scanControls());
tags.checked = await tagsAreOn();
tags.onchange = async () => {
  await switchTags(tags.checked);
  tags.checked = await tagsAreOn();
};

fill(place, ...folders.map((folder) => h("option", {}, describe(folder))));
find("#add-place").onsubmit = (event) => {
  event.preventDefault();
  if (place.selectedIndex >= 0) exemptPlace(folders[place.selectedIndex], true);
};
find("#add-sender").onsubmit = (event) => {
  event.preventDefault();
  exemptSender(sender.value, true);
  sender.value = "";
};
exemptions.watch(showExemptions);
showExemptions(await exemptions.read());
