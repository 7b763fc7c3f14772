/** Keeps a button's badge and tooltip true to the tab that it stands over. */

import { api } from "../shared/api.js";
import { ACCENT, describeTab } from "../ui/standing.js";
import { daemon } from "./connection.js";
import { onTabChange, stateOf } from "./tabs.js";

const GREY = "#68657a";

/**
 * @param {typeof messenger.messageDisplayAction} action
 * @param {string} noun What a tab shows.
 */
export function keepBadge(action, noun) {
  /** @param {number} [tabId] Without one: what the browser falls back on in a new page, which nobody has read yet. */
  async function show(tabId) {
    const unread = { link: daemon.link, summary: null, loading: true, isPdf: false };
    const { badge, tooltip } = describeTab(tabId === undefined ? unread : await stateOf(tabId), noun);
    Promise.allSettled([
      action.setBadgeText({ tabId, text: badge }),
      action.setBadgeBackgroundColor({ tabId, color: Number(badge) ? ACCENT : GREY }),
      action.setTitle({ tabId, title: tooltip }),
    ]); // The tab may have closed.
  }

  async function showAll() {
    show();
    for (const { id } of await api.tabs.query({ active: true })) show(id);
  }

  onTabChange((tabId) => (tabId === undefined ? showAll() : show(tabId)));
  showAll();
}
