import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.documents import text_of
from tests.samples import GENERATED, HUMAN

REVIEWS = [HUMAN[0], f'{GENERATED[0]}\r\n\r\n"Café", they said; twice.', HUMAN[1]]


def table(rows, **form):
    text = io.StringIO()
    csv.writer(text, **form).writerows(rows)
    return text.getvalue()


def with_stars(texts):
    return [[stars, text, "Ann"] for stars, text in enumerate(texts)]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("codec", ["utf-8-sig", "cp1252", "utf-16"])
def test_each_row_is_a_document_whatever_the_separator(read, separator, codec):
    items = read("a.csv", table([["Stars", "Review", "By"], *with_stars(REVIEWS)], delimiter=separator).encode(codec))
    assert [text_of(item) for item in items] == REVIEWS
    assert [(item.id[-7:], item.line) for item in items] == [("a.csv:2", 2), ("a.csv:3", 3), ("a.csv:4", 6)]


@pytest.mark.parametrize(
    "top",
    [
        [],
        [["Reviews of March"], [], ["Stars", "Review", "By"]],
        [["Reviews of March", "", ""], ["Stars", "Review", "By"]],
        [["sep=,"], ["Stars", "Review", "By"]],
        [["Stars", "In your own words, and in as much detail as you like, how did you find your stay?", "By"]],
    ],
)
def test_what_stands_above_the_rows_is_no_document(read, top):
    items = read("a.csv", table([*top, *with_stars(REVIEWS), ["", "", ""]]).replace('"sep=,"', "sep=,"))
    assert [(item.number, text_of(item)) for item in items] == list(enumerate(REVIEWS, len(top) + 1))


def test_short_rows_under_a_header_with_a_nameless_column_are_kept(read):
    assert [text_of(item) for item in read("a.csv", table([["", "text"], [0, "Fine."], [1, HUMAN[0]]]))] == [
        "Fine.",
        HUMAN[0],
    ]


def test_one_column_needs_no_quotes(read):
    assert [text_of(item) for item in read("a.csv", "\n".join(["text", *GENERATED]))] == GENERATED


def test_a_cell_between_tabs_may_open_with_a_quotation(read):
    texts = [f'"Well," he said. {HUMAN[0]}', HUMAN[1]]
    items = read(
        "a.tsv", "".join(f"{key}\t{text}\n" for key, text in zip(["id", "x", "y"], ["text", *texts], strict=True))
    )
    assert [(item.id, text_of(item)) for item in items] == list(zip("xy", texts, strict=True))


def test_two_columns_of_text_need_a_choice(read):
    answers = table([["Question", "Answer"], *zip(HUMAN[:3], GENERATED[:3], strict=True)])
    [item] = read("a.csv", answers)
    assert item.problem == "columns 'Question' and 'Answer' each hold text: choose one with --column"
    for choice in ("answer", "2"):
        assert [text_of(item) for item in read("a.csv", answers, column=choice)] == GENERATED[:3]
    assert read("a.csv", answers, column="Reply")[0].problem == "it has no column 'Reply': it has 'Question', 'Answer'"


def test_a_bad_row_is_named_and_the_rest_go_on(read):
    good = table(with_stars(HUMAN[:3]))
    items = read("a.csv", f'Stars,Review,By\n5,Good, and cheap,Ann\n{good}1,"It ended')
    assert [text_of(item) for item in items[1:-1]] == HUMAN[:3]
    assert "4 cells, not 3" in items[0].problem
    assert "cut short" in items[-1].problem


ODD = st.text(" a,;|\t\"'\r\n", max_size=12)


@settings(derandomize=True, deadline=None, max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from(HUMAN), ODD).map("".join), min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_what_a_spreadsheet_writes_is_read_back(read, texts, separator):
    items = read("a.csv", table([["Stars", "Review", "By"], *with_stars(texts)], delimiter=separator))
    assert [text_of(item) for item in items] == texts
