/** The toolbar button counts the suspect messages that the reader has not seen, and opens their list. */

import { daemon } from "../background/connection.js";
import { api } from "../shared/api.js";
import { plural } from "../ui/wording.js";
import { arrivals } from "./arrivals.js";
import { openList } from "./list-tab.js";
import { suspects } from "./suspects.js";
import { ACCENT } from "./tags.js";

async function showCount() {
  const [{ entries }, { waiting }] = await Promise.all([suspects.read(), arrivals.read()]);
  const unseen = entries.filter((entry) => entry.unseen).length;
  const heldUp = ["offline", "paused", "failed"].includes(daemon.link.state) ? waiting.length : 0;
  const facts = [unseen && plural(unseen, "new suspect message"), heldUp && `${plural(heldUp, "message")} waiting`];
  api.action.setBadgeText({ text: String(unseen || (heldUp ? "off" : "")) });
  api.action.setTitle({ title: `Ghostlight: ${facts.filter(Boolean).join(", ") || "suspect messages"}` });
}

export function keepToolbarButton() {
  api.action.setBadgeBackgroundColor({ color: ACCENT });
  api.action.onClicked.addListener(() => openList());
  suspects.watch(showCount);
  arrivals.watch(showCount);
  daemon.onChange(showCount);
  showCount();
}
