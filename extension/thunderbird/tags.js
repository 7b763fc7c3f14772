/**
 * A tag is stored on the mail server, where others may see it. The permissions are the switch, so until the user
 * asks for tags the add-on is unable to change a message.
 */

import { api } from "../shared/api.js";
/** @import { Message } from "./messenger.js" */
import { ACCENT } from "../ui/standing.js";

const KEY = "ghostlight";
const PERMISSIONS = /** @type {chrome.permissions.Permissions} */ ({
  permissions: api.runtime.getManifest().optional_permissions,
});

export function tagsAreOn() {
  return api.permissions.contains(PERMISSIONS);
}

/**
 * Call it straight from the user's click, or Thunderbird refuses to ask.
 * @param {boolean} on
 */
export function switchTags(on) {
  return on ? api.permissions.request(PERMISSIONS) : api.permissions.remove(PERMISSIONS);
}

/**
 * @param {Message} message
 * @param {boolean} suspect
 */
export async function tagIfAsked({ id }, suspect) {
  if (!(await tagsAreOn())) return;
  // Read afresh: an update replaces all of a message's tags, and the user may have added one during the scan.
  const { tags } = await messenger.messages.get(id);
  if (tags.includes(KEY) === suspect) return;
  if (!(await messenger.messages.tags.list()).some(({ key }) => key === KEY)) {
    await messenger.messages.tags.create(KEY, "Ghostlight", ACCENT);
  }
  await messenger.messages.update(id, { tags: suspect ? [...tags, KEY] : tags.filter((tag) => tag !== KEY) });
}
