import { api } from "../shared/api.js";

const PAGE = api.runtime.getURL("thunderbird/pages/suspects.html");

/**
 * Show the list of suspect messages, in the tab that has it already if there is one.
 * @param {string} [folderId] A folder to scan there.
 */
export async function openList(folderId) {
  const url = folderId ? `${PAGE}#${encodeURIComponent(folderId)}` : PAGE;
  const open = api.extension.getViews({ type: "tab" }).find((view) => view.location.href.startsWith(PAGE));
  const tab = open && (await /** @type {typeof api} */ (Reflect.get(open, "browser")).tabs.getCurrent());
  if (!open || !tab?.id) return api.tabs.create({ url });
  if (folderId) open.location.href = url;
  await api.windows.update(tab.windowId, { focused: true });
  return api.tabs.update(tab.id, { active: true });
}
