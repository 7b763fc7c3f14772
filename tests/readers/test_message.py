import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ghostlight import limits
from ghostlight.errors import InputError
from ghostlight.readers.mail.flowed import unflow
from ghostlight.readers.mail.message import attached_files, mail_document, mail_headers, parse_message
from tests.mails import as_html, forms, message, own_text
from tests.samples import GENERATED, HUMAN

MINE, THEIRS = HUMAN[4], GENERATED[0]
FORMS = forms(f"Dear Zoë,\n\n{MINE}\n\n{HUMAN[0]}\n\nBest wishes,\nSam")


def words_of(mail):
    return own_text(mail_document(bytes(mail)).blocks)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_words(form):
    assert words_of(FORMS[form]) == f"Dear Zoë, {MINE} {HUMAN[0]}"


@pytest.mark.parametrize(
    "markup",
    [
        '<blockquote type="cite"><p>{}</p></blockquote>',
        '<div class="gmail_signature">{}</div>',
        '<div style="display:none">{}</div>',
        '<div style="max-height:0; overflow:hidden">{}</div>',
        '<span style="font-size:1px;color:#fff">{}</span>',
    ],
)
def test_quotes_signatures_and_preview_text_in_html_are_left_out(markup):
    assert words_of(message(markup.format(THEIRS) + as_html(MINE), subtype="html")) == MINE


def test_a_reply_inside_gmails_quote_wrapper_is_kept():
    markup = f'<div class="gmail_quote">On 6 Jan 2025, Ann wrote:<blockquote>{THEIRS}</blockquote>{MINE}</div>'
    assert words_of(message(markup, subtype="html")) == MINE


def test_an_attached_message_is_a_quote():
    mail = message(MINE)
    mail.add_attachment(message(THEIRS))
    blocks = mail_document(bytes(mail)).blocks
    assert [(block.text.strip(), block.hint) for block in blocks] == [(MINE, None), (THEIRS, "quote")]


@pytest.mark.parametrize("name", [None, "notes.txt"])
def test_an_inline_text_file_is_not_the_senders(name):
    mail = message(MINE)
    mail.add_attachment(THEIRS, disposition="inline", filename=name)
    assert words_of(mail) == MINE
    assert [file.get_filename() for file in attached_files(parse_message(bytes(mail)))] == [name] * bool(name)


def test_the_root_of_related_parts_need_not_come_first():
    parts = f"--b\nContent-Type: text/html\n\n{THEIRS}\n--b\nContent-ID: <root>\n\n{MINE}\n--b--"
    assert words_of(f'Content-Type: multipart/related; boundary=b; start="<root>"\n\n{parts}'.encode()) == MINE


def test_text_on_both_sides_of_an_inline_picture_is_read():
    mail = message(HUMAN[0])
    mail.add_attachment(b"\x89PNG", "image", "png", disposition="inline")
    mail.add_attachment(HUMAN[1], disposition="inline")
    assert words_of(mail) == f"{HUMAN[0]} {HUMAN[1]}"


@pytest.mark.parametrize(("plain", "markup"), [("Open this in a browser.", as_html(MINE)), (MINE, "<img src=a.png>")])
def test_the_last_alternative_with_text_is_read(plain, markup):
    mail = message(plain)
    mail.add_alternative(markup, subtype="html")
    assert words_of(mail) == MINE


@pytest.mark.parametrize(
    ("charset", "body"),
    [("iso-8859-1", b"\x93caf\xe9\x94"), ("us-ascii", b"\x93caf\xe9\x94"), ("x-unknown", "“café”".encode())],
)
def test_charsets_are_read_as_mail_programs_read_them(charset, body):
    assert words_of(f"Content-Type: text/plain; charset={charset}\n\n".encode() + body) == "“café”"


def test_flowed_text_is_rejoined_within_one_quote_depth():
    flowed = "> one \r\n> two \r\nthree \r\n From four \r\n\r\nfive \r\n-- \r\nSam"
    assert unflow(flowed, delete_space=False) == "> one two \nthree From four \n\nfive \n-- \nSam"
    assert unflow("super \ncilious", delete_space=True) == "supercilious"


def test_headers_are_decoded_and_unfolded():
    source = "From: =?iso-8859-1?q?Zo=EB?= <z@example.org>\nSubject: Grüße\n =?utf-8?b?8J+YgA==?=\n\nText".encode()
    headers = mail_headers(source)
    assert (headers.sender, headers.subject, headers.date) == ("Zoë <z@example.org>", "Grüße 😀", "")


def nested(depth):
    return "".join(f"Content-Type: multipart/mixed; boundary=b{level}x\n\n--b{level}x\n" for level in range(depth))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("Content-Type: multipart/encrypted; boundary=b\n\n--b\n\nVersion: 1\n--b--", "encrypted with OpenPGP"),
        ("Subject: a\n\n-----BEGIN PGP MESSAGE-----\n\nhQEMA", "encrypted with OpenPGP"),
        ("Content-Type: application/pkcs7-mime; smime-type=enveloped-data\n\nMIAG", "encrypted with S/MIME"),
        ("Content-Type: multipart/mixed; boundary=b\n\nNo parts follow.", "boundary"),
        ("Content-Transfer-Encoding: base64\n\nSGVsbG8gd", "base64"),
        ("Content-Type: text/plain; charset*=a; charset*0=b\n\nWords.", "malformed"),
        pytest.param("Content-Type: text/html\n\n" + "<li><dd>" * 60_000, "too large", id="many tags"),
        pytest.param("Content-Type: multipart/mixed; boundary=b\n\n" + "--b\n\n" * 3_000, "parts", id="many parts"),
        pytest.param("Subject: a\n" + "\n" * 4_000_000, "lines", id="many lines"),
        ("Only words.", "no header"),
        pytest.param(nested(5_000), "nested", id="deep parts"),
        pytest.param("Content-Type: message/rfc822\n\n" * 5_000, "nested", id="deep messages"),
    ],
)
def test_an_unreadable_message_names_its_cause(source, cause):
    with pytest.raises(InputError, match=cause):
        mail_document(source.encode())


def test_parts_may_nest_up_to_the_limit():
    assert words_of(f"{nested(limits.MAX_MIME_DEPTH)}\n{HUMAN[0]}".encode()) == HUMAN[0]


DAMAGE = st.binary(max_size=6) | st.sampled_from(
    [b"\n", b"\n\n", b'"', b";", b"*0*=", b"*=utf-8''%ff", b"=?utf-7?q?+2AA-?=", b"=?idna?b?/w?=", b"\0", b"\xff"]
)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.sampled_from(list(FORMS.values())), st.lists(st.tuples(st.integers(0, 400), st.integers(0, 9), DAMAGE)))
def test_a_damaged_message_gives_valid_text_or_a_cause(source, damages):
    for place, length, junk in damages:
        source = source[:place] + junk + source[place + length :]
    assert "\n" not in mail_headers(source).date
    try:
        text = words_of(source)
    except InputError as error:
        text = str(error)
    assert text.encode().decode() == text
