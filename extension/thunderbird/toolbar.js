/** The toolbar button counts the suspect messages that the reader has not seen, and opens their list. */

import { daemon } from "../background/connection.js";
import { api } from "../shared/api.js";
import { isOff } from "../shared/link.js";
import { ACCENT } from "../ui/standing.js";
import { describeLink, plural } from "../ui/wording.js";
import { arrivals } from "./arrivals.js";
import { openList } from "./list-tab.js";
import { suspects } from "./suspects.js";

async function showCount() {
  const [{ entries }, { waiting }] = await Promise.all([suspects.read(), arrivals.read()]);
  const unseen = entries.filter((entry) => entry.unseen).length;
  const off = isOff(daemon.link);
  const facts = [
    off && describeLink(daemon.link).label,
    unseen && plural(unseen, "new suspect message"),
    off && waiting.length && `${plural(waiting.length, "message")} waiting`,
  ];
  api.action.setBadgeText({ text: off ? "off" : String(unseen || "") });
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
