/** The content script of a displayed message. */

import { start } from "../content/start.js";
import { messageScope } from "../content/webmail/message-scope.js";
import { api } from "../shared/api.js";
import { exemptions } from "./exemptions.js";

/** Thunderbird shows attachments, forwarded messages among them, below a rule. */
const ATTACHED = ".moz-mime-attachment-header, .moz-mime-attachment-header ~ *";

const frame = start(() => [{ ...messageScope(document.body, ATTACHED), skip: ".moz-main-header" }], {
  allowed: () => api.runtime.sendMessage({ type: "may-scan-message" }),
});
exemptions.watch(() => frame.reconsider());
