/** The content script of the Chromium and Firefox extensions. */

/** @import { Scope } from "./types.js" */
import { start } from "./start.js";
import { mailScopes } from "./webmail/index.js";

/** @returns {Scope[]} */
function scopes() {
  // Our own reports carry their own marks.
  if (!document.body || document.head?.querySelector('meta[name="generator"][content="Ghostlight"]')) return [];
  return mailScopes(document) ?? [{ root: document.body, kind: "page" }];
}

start(scopes);
