/** @import { Adapter } from "./index.js" */

/** @type {Adapter} */
export const gmail = {
  recognises: (host) => host === "mail.google.com",
  message: ".ii.gt",
  inbox: '[gh="tl"], .zA',
};
