/** @import { Adapter } from "./index.js" */

/** @type {Adapter} */
export const yahoo = {
  recognises: (host) => /(^|\.)mail\.yahoo\.com$/.test(host),
  message: '[data-test-id="message-view-body-content"], .msg-body',
  inbox: '[data-test-id="virtual-list-container"]',
};
