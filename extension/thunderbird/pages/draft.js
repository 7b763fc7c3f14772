/** The popup of the compose window's button. It reads the draft once, and changes nothing. */

import { api } from "../../shared/api.js";
import { createCard } from "../../ui/card.js";
import { find } from "../../ui/dom.js";

const [{ id: tabId = -1 }] = await api.tabs.query({ active: true, currentWindow: true });
// Thunderbird gives an HTML draft as plain text too, with its quotes and signature marked as in any mail.
const { plainTextBody } = await messenger.compose.getComposeDetails(tabId);
const blocks = [{ id: "draft", text: plainTextBody.toWellFormed() }];
const { signal } = new AbortController();
find("main").append(
  createCard({ document: { kind: "mail", blocks }, options: {}, priority: "interactive" }, { signal }),
);
