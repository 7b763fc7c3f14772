/** @import { Adapter } from "./index.js" */

/** @type {Adapter} */
export const fastmail = {
  recognises: (host) => host === "app.fastmail.com",
  message: ".v-Message-body",
  inbox: ".v-MailboxItem",
};
