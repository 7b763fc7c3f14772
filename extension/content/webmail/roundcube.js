/** @import { Adapter } from "./index.js" */

/**
 * Roundcube runs on any host, so its markup gives it away. Only the Elastic skin names the task.
 * @type {Adapter}
 */
export const roundcube = {
  recognises: (_host, page) => page.body.classList.contains("task-mail") || page.getElementById("messagebody") !== null,
  message: "#messagebody:has(> .message-part, > .message-htmlpart)",
  inbox: "#messagelist",
  // An attached message is shown below its headers, and an attached text file as a further part.
  quote: ".message-partheaders, :is(.message-partheaders, .message-part, .message-htmlpart) ~ *",
  draft: "body:has(#message-objects > #message-buttons) #messagebody",
};
