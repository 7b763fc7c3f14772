"""Takes the screenshots in docs/images with the real model: python -m tests.browser.screenshots"""

import re
import tempfile
from base64 import b64decode
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from ghostlight import packs, paths
from ghostlight.engine.install import install_pack
from tests.browser.drivers import Chromium
from tests.browser.session import Session, start_session
from tests.harness import wait_until
from tests.mail_clients.dovecot import Mailbox, dovecot
from tests.mail_clients.letters import GENERATED_MAIL, letter
from tests.mail_clients.thunderbird import Thunderbird
from tests.samples import HUMAN_MAIL

IMAGES = Path(__file__).parents[2] / "docs" / "images"
PAGE_SIZE = {"width": 1180, "height": 820, "deviceScaleFactor": 1.5, "mobile": False}
STYLE = """
    body { max-width: 640px; margin: 30px 88px; background: #faf9f4; font: 17.5px/1.6 P052, Georgia, serif }
    h1 { margin: 0; font-size: 36px } h1 + div { color: #666; font: 14px sans-serif }
"""
HEADING = """<h1>On living deliberately</h1>
    <div>One paragraph from Thoreau’s <cite>Walden</cite>, and two that are model-written</div>"""
SETTLE = "() => new Promise((resolve) => setTimeout(resolve, 1000))"


def open_first_mark(session: Session) -> None:
    wait_until(lambda: session.finished_scan()["marks"], "a mark")
    session.click_in_overlay(".line")
    session.card()
    session.browser.run(SETTLE)


def take_page(folder: Path, model_files: Iterable[Path]) -> None:
    welcome = (paths.bundled("extension") / "pages" / "welcome.html").read_text("utf-8")
    with start_session("chromium", folder, model_files) as session:
        assert isinstance(session.browser, Chromium)
        with session.browser.devtools() as send:
            send("Emulation.setDeviceMetricsOverride", PAGE_SIZE)
            session.open(HEADING + "".join(re.findall("<p>.*?</p>", welcome, re.DOTALL)), STYLE)
            open_first_mark(session)
            (IMAGES / "page.png").write_bytes(b64decode(send("Page.captureScreenshot")["data"]))


def take_mail(folder: Path, model_files: Iterable[Path]) -> None:
    with dovecot() as port:
        driver = partial(Thunderbird, Mailbox(port, "thunderbird"))
        with start_session("thunderbird", folder, model_files, driver) as session:
            thunderbird = session.browser
            assert isinstance(thunderbird, Thunderbird)
            suspect = letter("A partnership", GENERATED_MAIL)
            thunderbird.receive(letter("Condolences", HUMAN_MAIL), suspect)
            thunderbird.read(suspect)
            thunderbird.as_browser("() => void (pane.paneLayout.folderPaneVisible = false)")
            open_first_mark(session)
            thunderbird.screen().save(IMAGES / "thunderbird.png", optimize=True)


if __name__ == "__main__":
    for take in (take_page, take_mail):
        with tempfile.TemporaryDirectory() as scratch:
            take(Path(scratch), install_pack(packs.find_pack(packs.DEFAULT_PACK)))
