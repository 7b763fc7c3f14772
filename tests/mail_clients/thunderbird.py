"""Real Thunderbird, with one account on the test's own IMAP server."""

import json

from tests.browser.drivers import HOST, Gecko
from tests.harness import PATIENCE, wait_until
from tests.mail_clients.dovecot import PASSWORD

PREFS = {
    "app.update.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.update.enabled": False,
    "mail.inappnotifications.enabled": False,
    "mailnews.start_page.enabled": False,
    "network.dns.disabled": True,
    "extensions.webextOptionalPermissionPrompts": False,
    "mail.biff.play_sound": False,
    "mail.biff.show_alert": False,
    "mail.rights.version": 1,
    "mail.shell.checkDefaultClient": False,
    "mailnews.database.global.indexer.enabled": False,
    # Then any flag on the server is the add-on's doing.
    "mailnews.mark_message_read.auto": False,
    "mail.accountmanager.accounts": "account1",
    "mail.account.account1.identities": "id1",
    "mail.account.account1.server": "server1",
    "mail.identity.id1.useremail": "reader@example.org",
    "mail.server.server1.hostname": "127.0.0.1",
    "mail.server.server1.login_at_startup": False,
    "mail.server.server1.name": "reader@example.org",
    "mail.server.server1.spamLevel": 0,
    "mail.server.server1.type": "imap",
    # Bodies stay on the server until they are asked for, which is when a careless read would mark them.
    "mail.server.server1.offline_download": False,
}
NAMES = """
    const tabmail = document.getElementById("tabmail");
    const pane = tabmail.tabInfo[0].chromeBrowser.contentWindow;
    const server = MailServices.accounts.getAccount("account1").incomingServer;
    const folder = (name) => server.rootFolder.subFolders.find((child) => child.URI.endsWith(`/${name}`));
    const header = (name, id) => folder(name)?.msgDatabase.getMsgHdrForMessageID(id.slice(1, -1));
    const composer = Services.wm.getMostRecentWindow("msgcompose");
    const popup = () => [window, tabmail.currentAboutMessage, composer]
        .map((view) => view?.document.querySelector(".webextension-popup-browser")).find(Boolean);
    const front = () => popup() ?? tabmail.currentTabInfo.browser;
"""
# Marionette cannot switch to Thunderbird's tabs, but its agent in each document can be asked directly.
IN_FRONT = """(source, sandboxName, timeout) => front()?.browsingContext?.currentWindowGlobal
    ?.getActor("MarionetteCommands").executeScript(source, [], { sandboxName, timeout })
    .catch((error) => { if (error.name !== "AbortError") throw error; })"""


class Thunderbird(Gecko):
    """`run`, `overlay` and `click` act on what is in front: a popup, a page of the add-on or the displayed message."""

    def __init__(self, mailbox, *arguments):
        account = {"mail.server.server1.port": mailbox.port, "mail.server.server1.userName": mailbox.user}
        super().__init__(*arguments, binary="thunderbird", prefs=PREFS | account)
        self.mailbox = mailbox

    def __enter__(self):
        super().__enter__()
        self.as_browser("(password) => void (server.password = password)", PASSWORD)
        return self

    def as_browser(self, script, *arguments):
        with self.marionette.using_context("chrome"):
            return super().run(f"(...values) => {{ {NAMES} return ({script})(...values); }}", *arguments)

    def run(self, script, *arguments, sandbox=None):
        """None if the document is replaced meanwhile."""
        source = f"return ({script})(...{json.dumps(arguments)});"
        return self.as_browser(IN_FRONT, source, sandbox, PATIENCE * 1000)

    def overlay(self, script, *arguments, frame=None):
        on_root = f"""(...values) => {{
            const root = document.querySelector("{HOST}")?.openOrClosedShadowRoot;
            return root ? ({script})(root, ...values) : null;
        }}"""
        return self.run(on_root, *arguments, sandbox="system")

    def click(self, x, y, button=1):
        left, top = self.run("() => [window.mozInnerScreenX, window.mozInnerScreenY]", sandbox="system")
        self.xdotool("mousemove", round(left + x), round(top + y), "click", button)

    def click_on(self, selector, button=1):
        centre = """(selector) => {
            const box = document.querySelector(selector)?.getBoundingClientRect();
            return box?.width && [box.x + box.width / 2, box.y + box.height / 2];
        }"""
        self.click(*wait_until(lambda: self.run(centre, selector, sandbox="system"), selector), button)

    def texts(self, selector):
        script = "(selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent)"
        return self.run(script, selector, sandbox="system") or []

    def receive(self, *messages, folder="INBOX", flags=None):
        """Deliver the messages, and wait until Thunderbird has their headers."""
        for message in messages:
            self.mailbox.deliver(message, folder, flags)
        fetch = """(name, id) => {
            if (header(name, id)) return true;
            if (folder(name)) folder(name).updateFolder(null);
            else server.performExpand(null);
        }"""
        wait_until(lambda: self.as_browser(fetch, folder, messages[-1]["Message-ID"]), "the mail to arrive")

    def show_folder(self, folder="INBOX"):
        """Close everything else."""
        script = """(name) => {
            popup()?.closest("panel").hidePopup();
            tabmail.closeOtherTabs(tabmail.tabInfo[0]);
            pane.displayFolder(folder(name).URI);
            pane.threadTree.selectedIndex = -1;
        }"""
        self.as_browser(script, folder)

    def read(self, message, folder="INBOX"):
        self.show_folder(folder)
        self.as_browser("(name, id) => pane.selectMessage(header(name, id))", folder, message["Message-ID"])
        wait_until(lambda: self.texts("title") == [message["Subject"]], "the message to be displayed")

    def open_page(self, name):
        self.show_folder()
        url = f"{self.origin}/thunderbird/pages/{name}.html"
        self.as_browser("(url) => void tabmail.openTab('contentTab', { url })", url)
        wait_until(lambda: self.texts("#folder option, #place option"), f"the page {name}")

    def in_extension(self, script, *arguments):
        """Runs in the background page, which it wakes."""
        source = f"return ({script})(...{json.dumps(arguments)});"
        in_background = """async (id, source, timeout) => {
            const { extension } = WebExtensionPolicy.getByID(id);
            await extension.wakeupBackground();
            const { currentWindowGlobal } = extension.backgroundContext.xulBrowser.browsingContext;
            return currentWindowGlobal.getActor("MarionetteCommands").executeScript(source, [], { timeout });
        }"""
        return self.as_browser(in_background, self.addon_id, source, PATIENCE * 1000)

    def button(self, where, press=False):
        """The badge and the tooltip of our button in the `toolbar` or on the `message`."""
        script = """(id, where, press) => {
            const button = where === "toolbar"
                ? document.querySelector(`#unifiedToolbarContent [item-id="ext-${id}"] button`)
                : tabmail.currentAboutMessage.document.querySelector(".message-header-view-button[id*=ghostlight]");
            if (press) button.click();
            return [button.getAttribute("badge") ?? "", button.getAttribute("tooltiptext") ?? button.title];
        }"""
        return tuple(self.as_browser(script, self.addon_id, where, press))

    def check_draft(self):
        """Press our button in the compose window."""
        script = """() => {
            const button = composer.document.querySelector("toolbarbutton[id*=ghostlight]");
            button?.click();
            return Boolean(button);
        }"""
        wait_until(lambda: self.as_browser(script), "the compose window's button")

    def choose_from_menu(self, label):
        """In the context menu that is opening."""
        script = """(label) => [window, pane, tabmail.currentAboutMessage].some((view) => {
            const item = view?.document.querySelector(`menupopup > menuitem[label="${label}"]`);
            if (item?.parentNode.state !== "open") return false;
            item.parentNode.activateItem(item);
            return true;
        })"""
        wait_until(lambda: self.as_browser(script, label), f"the menu item {label}")
