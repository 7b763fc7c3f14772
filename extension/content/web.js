/** The content script of the Chromium and Firefox extensions. */

import { start } from "./start.js";
import { mailScopes } from "./webmail/index.js";

start(() => mailScopes(document) ?? (document.body ? [{ root: document.body, kind: "page" }] : []));
