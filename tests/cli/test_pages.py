"""The saved report and the page for checking files, in a real browser."""

import io
import shutil
import threading

import psutil
import pypdfium2 as pdfium
import pytest
from playwright.sync_api import expect, sync_playwright
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from ghostlight import paths
from ghostlight.cli.file_page import FilePage
from ghostlight.cli.reports.html import HtmlReport, SavedReport
from ghostlight.errors import GhostlightError
from ghostlight.readers.inputs import read_input
from ghostlight.readers.item import ReadOptions
from ghostlight.results import Sentence
from ghostlight.service.protocol import OpenFilePage
from tests.answers import answer
from tests.browser.harness import html_page, paragraphs
from tests.browser.pages import NODE_MODULES, needs_node_modules
from tests.documents import LONG_ESSAY, saved
from tests.harness import PATIENCE, run_cli, wait_until
from tests.mails import message, wrapped
from tests.samples import GENERATED, GENERATED_MAILS, HUMAN
from tests.service.wire import proved

HOSTILE = '</div></script><img src=x onerror="document.title=1"><script>document.title=1</script>{{ 7*7 }}'


@pytest.fixture(scope="module")
def chromium():
    offline = ["--disable-background-networking", "--no-proxy-server"]
    offline += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=offline)


@pytest.fixture
def page(chromium):
    """It must raise no error, and break no rule of its own policy."""
    errors = []
    with chromium.new_page() as page:
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda entry: entry.type == "error" and errors.append(entry.text))
        yield page
    assert errors == []


@pytest.fixture
def report(page, tmp_path):
    report = SavedReport(tmp_path / "report.html")
    sentences = [Sentence("0", 0, 4, 4.0), Sentence("0", 5, 9, -1.0), Sentence("0", 10, 16, 1.0)]
    report.add(answer("essay 10", ["likely_ai"], ["One. Two. Three.", "A heading"], sentences=sentences))
    report.add(answer(HOSTILE, ["no_sign"], [f"{HOSTILE}\x1b\u202e"]))
    report.add(answer("essay 9", ["likely_ai", "possibly_ai", "no_sign"]))
    report.finish()
    page.goto((tmp_path / "report.html").as_uri())
    return page


def names(page):
    return page.locator("tbody a").all_inner_texts()


def test_the_summary_sorts_by_each_column(report):
    assert names(report) == ["essay 10", HOSTILE, "essay 9"]
    report.get_by_role("button", name="Share").click()
    assert names(report) == ["essay 10", "essay 9", HOSTILE]
    report.get_by_role("button", name="Share").click()
    assert names(report) == [HOSTILE, "essay 9", "essay 10"]
    report.get_by_role("button", name="Document").click()
    assert names(report)[1:] == ["essay 9", "essay 10"]


def test_a_document_shows_its_marks_shading_and_left_out_parts(report):
    shown = [
        report.locator(f"#document-1 {part}").all_inner_texts() for part in (".strong", ".leans", ".left-out .text")
    ]
    assert shown == [["One."], ["Three."], ["A heading"]]
    assert report.locator(".marked .text").all_inner_texts() == ["One. Two. Three.", "Paragraph 0."]


def test_users_text_stays_text(report):
    assert report.locator("#document-2 .text").inner_text() == f"{HOSTILE}\ufffd\ufffd"
    assert (report.title(), report.locator("img").count()) == ("Ghostlight report", 0)


def test_the_printed_report_has_the_text_and_the_caveat(report):
    printed = " ".join(page.get_textpage().get_text_range() for page in pdfium.PdfDocument(report.pdf()))
    assert all(words in " ".join(printed.split()) for words in ("One. Two. Three.", "a-pack", "Never accuse anyone"))


@needs_node_modules
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_fault(report, scheme):
    report.emulate_media(color_scheme=scheme)
    report.evaluate(f"() => {{ {(NODE_MODULES / 'axe-core' / 'axe.min.js').read_text('utf-8')} }}")
    assert report.evaluate("async () => (await axe.run()).violations.map(({ id }) => id)") == []


def test_a_report_replaces_only_an_earlier_report_and_is_not_checked_itself(daemon, tmp_path):
    (tmp_path / "essay.html").write_text(f"<p>{HUMAN[0]}", "utf-8")
    with pytest.raises(GhostlightError, match="is not a report"):
        SavedReport(tmp_path / "essay.html")
    with pytest.raises(GhostlightError, match="cannot write"):
        SavedReport(tmp_path / "gone" / "report.html")
    for _ in range(2):
        assert run_cli(daemon.home, "check", "--scan", "--report", tmp_path / "report.html", tmp_path).returncode == 0
    assert "own reports" in (tmp_path / "report.html").read_text("utf-8")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["essay.html", "report.html"]


@pytest.mark.parametrize("style", ["font: 8.7pt serif", "font: 11pt/1.5 sans-serif; column-count: 2"])
def test_what_a_browser_prints_or_saves_is_read_back(page, tmp_path, style):
    texts = [*LONG_ESSAY, *reversed(LONG_ESSAY)]
    (tmp_path / "a.html").write_text(html_page(f"<div style='{style}'>{paragraphs(*texts)}</div>"), "utf-8")
    page.goto((tmp_path / "a.html").as_uri())
    page.pdf(path=tmp_path / "a.pdf", display_header_footer=True, margin={"top": "2cm", "bottom": "2cm"})
    (tmp_path / "a.mhtml").write_bytes(page.context.new_cdp_session(page).send("Page.captureSnapshot")["data"].encode())
    for name in ("a.pdf", "a.mhtml"):
        [item] = read_input(str(tmp_path / name), ReadOptions())
        assert [block.text for block in item.document.blocks] == texts


def test_a_report_of_nothing_is_still_a_page():
    assert "0 documents" in "".join(HtmlReport(io.StringIO()).page())


@pytest.fixture
def served(daemon, monkeypatch):
    monkeypatch.setenv(paths.HOME_VARIABLE, str(daemon.home))
    return daemon


def serve(seconds):
    server = FilePage({})
    thread = threading.Thread(target=server.serve_until_unvisited, args=[seconds], daemon=True)
    thread.start()
    return server.url, thread


def test_chosen_and_dropped_files_get_a_report_that_can_be_saved(served, page, tmp_path):
    (tmp_path / "broken.docx").write_text("Words.")
    forward = message(f"Is this AI?\n\nOn 6 Jan 2025, Sam wrote:\n{wrapped(GENERATED_MAILS[0], prefix='> ')}")
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/forward.eml").write_bytes(bytes(forward))
    (tmp_path / "folder/photo.png").touch()
    url, _ = serve(PATIENCE)
    page.goto(url)
    page.get_by_label("Faster").check()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose files").click()
    chooser.value.set_files([saved() / "essay/essay.docx", tmp_path / "broken.docx"])
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the report").click()
    assert GENERATED[0] in page.locator(".marked .text").all_inner_texts()
    assert "not a Word document" in page.locator("tbody").inner_text()
    assert GENERATED[1][:60] in download.value.path().read_text("utf-8")

    page.get_by_role("link", name="essay.docx").click()
    page.reload()
    page.get_by_label("Faster").check()
    drag = {"x": 300, "y": 120, "data": {"items": [], "files": [str(tmp_path / "folder")], "dragOperationsMask": 1}}
    devtools = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, **drag})
    page.get_by_text("folder/photo.png").wait_for()
    expect(page.locator(".marked")).to_have_count(0)
    page.get_by_label("quoted and forwarded").check()
    page.locator(".marked").first.wait_for()
    stored = (file.read_bytes() for file in served.home.rglob("*") if file.is_file() and not file.is_symlink())
    assert not any(GENERATED[0][:40].encode() in content for content in stored)


def test_the_daemon_opens_the_page_with_a_file(served, page):
    with proved(served) as wire:
        wire.send(OpenFilePage("1", "paper.pdf", (saved() / "essay/essay.pdf").read_bytes()))
        url = wire.until("file_page", "error", id="1")["url"]
    children = psutil.Process(served.process.pid).children()
    process = max((each for each in children if each.pid != served.status().engine_pid), key=psutil.Process.create_time)
    try:
        page.goto(url)
        page.get_by_role("heading", name="paper.pdf").wait_for()
        assert GENERATED[0] in page.locator(".marked .text").all_inner_texts()
    finally:
        process.kill()
    page.get_by_text("This page has ended").wait_for()
    assert page.get_by_role("button", name="Save the report").is_visible()


def test_the_page_admits_each_key_once_and_no_other_site_and_then_ends():
    url, thread = serve(2)
    origin, key = url.split("/#")
    address = origin.replace("http", "ws")
    for path, claimed in ((key, "https://example.org"), ("0" * len(key), origin)):
        with pytest.raises(InvalidStatus):
            connect(f"{address}/{path}", origin=claimed, proxy=None)
    with connect(f"{address}/{key}", origin=origin, proxy=None) as socket:
        assert "welcome" in socket.recv()
        with pytest.raises(InvalidStatus):
            connect(f"{address}/{key}", origin=origin, proxy=None)
    wait_until(lambda: not thread.is_alive(), "the server to end")
