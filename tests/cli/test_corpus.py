"""`ghostlight corpus`, against a loopback server with model-written files in each source's format."""

import csv
import io
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

from ghostlight.cli.main import main
from ghostlight.fitting import splits
from ghostlight.fitting.corpus import read_corpus
from ghostlight.fitting.starter import CREDITS
from ghostlight.fitting.starter_sources import SOURCES
from tests.harness import environment

FERRY = (
    "The ferry left at six, and we sat on the upper deck with our coats buttoned until the harbour was out of sight."
)
GARDEN = (
    "A garden rewards patience: by watering early, pruning with care and feeding the soil, anyone can grow a rich crop."
)
OPENING = (
    "The council met on Monday to discuss the bridge, which has been closed since the spring floods " * 2 + "began."
)
BOTH = f"{FERRY}\n\n{GARDEN}"


def table(*rows):
    content = io.StringIO()
    csv.writer(content).writerows(rows)
    return content.getvalue()


def conllu(document, *paragraphs):
    lines = [f"# newdoc id = {document}"]
    for paragraph in paragraphs:
        for number, sentence in enumerate(paragraph):
            opening = [] if number else [f"# newpar id = {document}-p1"]
            lines += [f"# sent_id = {document}-1", *opening, f"# text = {sentence}", "1\tThe\tthe\tDET\tDT", ""]
    return "\n".join([*lines, ""])


REAL_REVIEWS = table(
    ["Language", "City Name", "Hotel Name", "Upside_Review", "Downside_Review", "Review_Score", "Sentiment"],
    ["English", "Oban", "Harbour Inn", FERRY, GARDEN, 9, "POS"],
    ["English", "Oban", "Harbour Inn", "Too short", "", 4, "NEG"],
)
GENERATED_REVIEWS = table(
    ["Hotel Name", "City Name", "Review_Language", "Prompt_Language", "Upside_Review", "Downside_Review"],
    ["Harbour Inn", "Oban", "English", "French", GARDEN, "nan"],
)

# For each source: what its files hold (the last stands for the rest), and the (text, label, domain) to come of them.
CASES = {
    "pubmedqa_abstracts": (
        [json.dumps({"17": {"QUESTION": "Why?", "CONTEXTS": [FERRY], "LONG_ANSWER": GARDEN}})],
        [(BOTH, "human", "academic")],
    ),
    "topical_chat_wikipedia": (
        [json.dumps({"shortened_wiki_lead_section": {FERRY + FERRY + "\n" + GARDEN: 8}, "summarized": {FERRY: 9}})],
        [(f"{FERRY}\n\n{BOTH}", "human", "wiki")],
    ),
    "panza_mail": (
        [json.dumps({"email": f"Hi,\r\n\n{FERRY}\r\nAnna", "subject": "Trip"}) + '\n{"email": "Thanks"}\n'],
        [(f"Hi,\n\n{FERRY}\nAnna", "human", "email")],
    ),
    "litbank_novels": (
        [f"I.\r\n\r\n\r\n{FERRY}\r\n\r\n“Yes.”\r\n\r\n“No.”\r\n\r\n{GARDEN}\r\n"],
        [(f"I.\n\n{FERRY}\n\n“Yes.”\n\n“No.”", "human", "fiction"), (GARDEN, "human", "fiction")],
    ),
    "english_web_treebank": (
        [conllu("weblog-a.org_1", [FERRY, "It rained."], [GARDEN]) + conllu("email-enronsent01_01", [FERRY])],
        [(f"{FERRY} It rained.\n\n{GARDEN}", "human", "blog"), (FERRY, "human", "email")],
    ),
    "glimpse_news": (
        [json.dumps({"original": [f"{OPENING} {FERRY} Then the"], "sampled": [f"{OPENING}\n\n{GARDEN} \n", "No."]})],
        [(FERRY, "human", "news"), (GARDEN, "llm", "news")],
    ),
    "maide_up_reviews": ([REAL_REVIEWS, GENERATED_REVIEWS], [(BOTH, "human", "review"), (GARDEN, "llm", "review")]),
    "inspaired_posts": (
        [table(["Text", "Country", "Label", "Source"], [BOTH, "uk", 1, "real"], [GARDEN, "uk", 1, "generated"], ["?"])],
        [(BOTH, "human", "social"), (GARDEN, "llm", "social")],
    ),
    "slop_score_writing": (
        [json.dumps({"maker/model": {"samples": [{"prompt_index": 0, "output": GARDEN}, {"prompt_index": 1}]}})],
        [(GARDEN, "llm", "other")],
    ),
    "biscope_essays": (
        [json.dumps([BOTH, None]), json.dumps([GARDEN, ""])],
        [(BOTH, "llm", "essay"), (GARDEN, "llm", "essay")],
    ),
    "reference_letters": (
        [table(["info", "seed_last_name", "chatgpt_gen"], [FERRY, "Moss", f"Dear Chef,<return><return>{GARDEN}"])],
        [(f"Dear Chef,\n\n{GARDEN}", "llm", "email")],
    ),
    "workplace_mail": (
        [json.dumps([{"scenario_id": "S01", "email_text": f"Subject: The garden\n\nHi,\n\n{GARDEN}\n"}])],
        [(f"Hi,\n\n{GARDEN}", "llm", "email")],
    ),
}


def paths_of(name):
    source = next(source for source in SOURCES if source.name == name)
    return [f"/{source.repository}/{file.commit}/{file.path}" for file in source.files]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = self.server.files.get(self.path, "").encode()
        self.send_response(200 if self.path in self.server.files else 404)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:-5] if self.path in self.server.cut_short else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/"
        server.asked, server.cut_short = [], set()
        server.files = {
            path: contents[min(number, len(contents) - 1)]
            for name, (contents, _) in CASES.items()
            for number, path in enumerate(paths_of(name))
        }
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def fetch(mirror, folder):
    return CliRunner().invoke(main, ["corpus", str(folder), "--mirror", mirror.url], catch_exceptions=False)


def test_each_format_becomes_rows_that_a_fit_can_read(mirror, tmp_path):
    assert fetch(mirror, tmp_path).exit_code == 0
    rows = read_corpus([tmp_path])
    found = {name: [(row.text, row.label, row.domain) for row in rows if row.source == name] for name in CASES}
    assert found == {source.name: CASES[source.name][1] for source in SOURCES}
    assert all(bool(row.generator) == (row.label == "llm") for row in rows)
    for one_prompt in ("glimpse_news", "maide_up_reviews", "biscope_essays"):
        assert len({row.group for row in rows if row.source == one_prompt}) == 1

    parts = splits.divide(rows, splits.draw_split(rows, seed=0))
    assert {row.label for row in parts.fit} == {"human", "llm"}
    assert len({row.source for row in parts.calibration}) >= 2


def test_it_fills_the_home_without_torch_and_names_the_next_command(mirror, cli, empty_home):
    result = cli("corpus", "--mirror", mirror.url, env=environment(empty_home) | {"PYTHONPROFILEIMPORTTIME": "1"})
    folder = empty_home / "corpus"
    assert result.returncode == 0
    assert result.stdout.endswith(f"ghostlight fit {folder} --name NAME [--gguf FILE]\n")
    assert "torch" not in result.stderr
    assert {file.name for file in folder.iterdir()} == {CREDITS, *(f"{name}.jsonl" for name in CASES)}
    credits = (folder / CREDITS).read_text()
    assert all(f"- Maker: {source.maker}\n- Licence: {source.licence}\n" in credits for source in SOURCES)


@pytest.mark.parametrize(
    ("fault", "cause", "asked_again"),
    [
        (lambda mirror, path: mirror.files.pop(path), "answered 404", 1),
        (lambda mirror, path: mirror.cut_short.add(path), "cannot download", 1),
        (lambda mirror, path: mirror.files.update({path: "<html>Sign in</html>"}), "not in the expected format", 3),
        (lambda mirror, path: mirror.files.update({path: "[1]"}), "not in the expected format", 3),
        (lambda mirror, path: mirror.files.update({path: "[]"}), "holds no texts", 3),
    ],
    ids=["missing", "cut short", "not JSON", "another shape", "empty"],
)
def test_a_failed_source_is_named_and_a_second_run_fetches_only_the_rest(mirror, tmp_path, fault, cause, asked_again):
    whole, paths = dict(mirror.files), paths_of("biscope_essays")
    fault(mirror, paths[-1])
    result = fetch(mirror, tmp_path)
    assert result.exit_code == 1
    assert re.fullmatch(f"Error: biscope_essays: .*{cause}.*\nError: 1 of \\d+ sources failed.*\n", result.stderr)
    assert {row.source for row in read_corpus([tmp_path])} == set(CASES) - {"biscope_essays"}

    mirror.files, mirror.cut_short, mirror.asked = whole, set(), []
    assert fetch(mirror, tmp_path).exit_code == 0
    assert mirror.asked == paths[-asked_again:]
    assert {row.source for row in read_corpus([tmp_path])} == set(CASES)


def test_no_fit_is_suggested_when_nothing_came(mirror, tmp_path):
    mirror.files = {}
    result = fetch(mirror, tmp_path)
    assert (result.exit_code, result.stdout) == (1, "")


def test_a_folder_that_cannot_be_written_is_refused_before_any_download(mirror, tmp_path):
    (tmp_path / "file").touch()
    result = fetch(mirror, tmp_path / "file" / "corpus")
    assert re.fullmatch("Error: cannot write .*\n", result.stderr)
    assert not mirror.asked


def test_every_file_is_pinned_by_a_full_commit():
    assert all(re.fullmatch("[0-9a-f]{40}", file.commit) for source in SOURCES for file in source.files)
