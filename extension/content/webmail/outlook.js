/** @import { Adapter } from "./index.js" */

/** @type {Adapter} */
export const outlook = {
  recognises: (host) => /^outlook\.(live\.com|office\.com|office365\.com|cloud\.microsoft)$/.test(host),
  message: '[id^="UniqueMessageBody"]',
  inbox: "#MailList",
};
