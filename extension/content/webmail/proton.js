/** @import { Adapter } from "./index.js" */

/**
 * Each message is written into a blank frame of its own, which has the origin of the page.
 * @type {Adapter}
 */
export const proton = {
  recognises: (host) => host === "mail.proton.me",
  message: "#proton-root",
  inbox: ".item-container, .item-container-row",
  quote: "#proton-blockquote",
};
