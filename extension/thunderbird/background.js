/** The background of the Thunderbird add-on. Listeners are added at once, so that their events wake it. */

import { keepBadge } from "../background/badge.js";
import { serveCommands } from "../background/commands.js";
import { serveClients } from "../background/relay.js";
import { checkSelection } from "../background/selection.js";
import { api } from "../shared/api.js";
import { scanArrivals } from "./arrivals.js";
import { followFolder } from "./exemptions.js";
import { openList } from "./list-tab.js";
import { markOpenMessages } from "./open-message.js";
import { keepToolbarButton } from "./toolbar.js";

async function addMenuItems() {
  await messenger.menus.removeAll();
  messenger.menus.create({ id: "check-selection", title: "Check with Ghostlight", contexts: ["selection"] });
  messenger.menus.create({ id: "scan-folder", title: "Scan with Ghostlight", contexts: ["folder_pane"] });
}

serveClients();
serveCommands();
markOpenMessages();
keepBadge(messenger.messageDisplayAction, "message");
scanArrivals();
keepToolbarButton();

api.runtime.onStartup.addListener(addMenuItems);
api.runtime.onInstalled.addListener(({ reason }) => {
  addMenuItems();
  if (reason === "install") openList();
});

messenger.menus.onClicked.addListener((click, tab) => {
  if (click.menuItemId === "scan-folder") openList(click.selectedFolders?.[0]?.id);
  else checkSelection(tab, click.frameId ?? 0, click.selectionText);
});

messenger.folders.onRenamed.addListener(followFolder);
messenger.folders.onMoved.addListener(followFolder);
