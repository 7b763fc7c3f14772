/** The window that shows a result where nothing can be drawn on the page. */

import { tellBackground } from "../shared/client.js";
import { find } from "../ui/dom.js";
import { showTextCheck } from "./text-check.js";

const request = await tellBackground({ type: "take-request", ticket: location.hash.slice(1) });
find("#no-selection").hidden = Boolean(request);
showTextCheck(find("#text-check"), request);
