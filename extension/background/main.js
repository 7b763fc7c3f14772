/** The background of the Chromium and Firefox extensions. */

import { api } from "../shared/api.js";
import { keepBadge } from "./badge.js";
import { serveCommands } from "./commands.js";
import { serveFiles } from "./files.js";
import { serveClients } from "./relay.js";
import { checkSelection } from "./selection.js";

async function addMenuItem() {
  await api.contextMenus.removeAll();
  api.contextMenus.create({ id: "check-selection", title: "Check with Ghostlight", contexts: ["selection"] });
}

serveClients();
serveCommands();
serveFiles();
keepBadge(api.action, "page");

api.runtime.onStartup.addListener(addMenuItem);
api.runtime.onInstalled.addListener(({ reason }) => {
  addMenuItem();
  if (reason === "install") api.tabs.create({ url: api.runtime.getURL("pages/welcome.html") });
});

api.contextMenus.onClicked.addListener((click, tab) => checkSelection(tab, click.frameId, click.selectionText));
