from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ghostlight.readers.document import Block
from ghostlight.readers.mail.own_words import own_words
from tests.mails import own_text, wrapped
from tests.samples import GENERATED, GENERATED_MAILS, HUMAN, HUMAN_MAIL

MINE, THEIRS = HUMAN[2], GENERATED[0]
QUOTE = wrapped(THEIRS, prefix="> ")
HEADER = "From: Ann <ann@example.org>\nSent: Monday, 6 January 2025 09:30\nTo: Sam\nSubject: Plans"
DISCLAIMER = (
    "This message is for the intended recipient alone, and may hold privileged information. Any disclosure, copying "
    "or use by others is prohibited. If you have received this message in error, please notify the sender at once, "
    "and delete it from your system together with all of its attachments."
)

NOT_THE_SENDERS = {
    "quote": QUOTE,
    "attribution": f"On Mon, Jan 6, 2025 at 9:30 AM Ann <ann@example.org> wrote:\n\n{QUOTE}",
    "wrapped attribution": f"On Mon, Jan 6, 2025 at 9:30 AM Ann <\nann@example.org>\nwrote:\n{QUOTE}",
    "attribution wrapped in its address": f"On 6 Jan 2025, 09:30, Ann <ann@example.org\n>:\n\n{QUOTE}",
    "bare attribution": f"Ann Example writes:\n\n{QUOTE}",
    "attribution without quote marks": f"On 6 Jan 2025, Ann wrote:\n\n{THEIRS}",
    "German attribution": f"Am 06.01.2025 um 09:30 schrieb Ann <ann@example.org>:\n\n{THEIRS}",
    "attribution without a verb": f"2025-01-06 9:30 GMT+01:00 Ann <ann@example.org>:\n\n{THEIRS}",
    "initials as quote marks": wrapped(THEIRS, prefix="  AE> "),
    "bars as quote marks": wrapped(THEIRS, prefix="| "),
    "overflowing quote": "> It was a long line that\nran over\n> and went on.",
    "Outlook": f"{'_' * 32}\n{HEADER}\n\n{THEIRS}",
    "Outlook in bold": f"*From:* Ann\n*Sent:* Monday\n*To:* Sam\n\n{THEIRS}",
    "Outlook in French": f"De : Ann\nEnvoyé : lundi\nÀ : Sam\nObjet : Plans\n\n{THEIRS}",
    "Outlook in Hungarian": f"Feladó: Ann <ann@example.org>\nElküldve: 2025. január 6. 9:30\nCímzett: Sam\n\n{THEIRS}",
    "Outlook in Korean": f"보낸 사람: Ann\n보낸 날짜: 2025-01-06 9:30\n받는 사람: Sam\n제목: Plans\n\n{THEIRS}",
    "Outlook in Greek": f"Από: Ann <ann@example.org>\n\nΣτάλθηκε: 6/1/2025\n\nΠρος: Sam\n\nΘέμα: Plans\n\n{THEIRS}",
    "Outlook for Mac": f"From: Ann\nDate: Monday, 6 January 2025 at 09:30\nTo: Sam\nSubject: Plans\n\n{THEIRS}",
    "a header that wraps": f"Nadawca: Ann\n<ann@example.org>\nWysłano: 6.01.2025 9:30\nAdresat: Sam\n\n{THEIRS}",
    "another verb": f"On Monday, 6 January 2025, Ann Example replied:\n\n{THEIRS}",
    "another language": f"6 Oca 2025 Pzt 09:30 tarihinde Ann şunu yazdı:\n\n{THEIRS}",
    "a firm's name": f"On Jan 6, 2025, at 9:30 AM, Smith and Sons wrote:\n\n{THEIRS}",
    "a timestamp": f"Ann Example (2025-01-06 09:30):\n\n{THEIRS}",
    "GroupWise": f">>> Ann <ann@example.org> 01/06/25 9:30 AM >>>\n{THEIRS}",
    "a banner in Hungarian": f"-------- Eredeti üzenet --------\n{THEIRS}",
    "a help desk": f"##- Please type your reply above this line -##\n\n{THEIRS}",
    "Horde": f"Quoting Ann <ann@example.org>:\n\n{THEIRS}",
    "a name and a verb": f"Ann Example wrote:\n\n{THEIRS}",
    "long disclaimer": f"Regards,\nSam\n\n{DISCLAIMER}\n\nThe firm is registered in England, and has its office there.",
    "Lotus Notes": f"Ann Example\n01/06/2001 09:30 AM\nTo: Sam\ncc:\nSubject: Plans\n\n{THEIRS}",
    "original message": f"-----Original Message-----\n\n{THEIRS}",
    "Gmail forward": f"---------- Forwarded message ---------\n{HEADER}\n\n{THEIRS}",
    "Apple forward": f"Begin forwarded message:\n\n{THEIRS}",
    "signature": f"-- \nSam Sample\n{THEIRS}",
    "sign-off and slogan": "Kind regards,\n\nSam Sample\n\nWe build the things that matter, so that you need not.",
    "sign-off on one line": "Thanks, Sam",
    "contact lines": "Sam Sample | Head of Sales\nExample Ltd.\n+1 555 0100\n\nwww.example.org",
    "device": "Sent from my iPhone",
    "disclaimer": "This e-mail and any files sent with it are confidential. Tell the sender if it is not yours.",
    "list footer": f"{'-' * 60}\nTo unsubscribe, e-mail: leave@example.org\nFor more commands, ask for help.",
    "group footer": "You received this message because you are subscribed to the group. We hope you like it.",
    "PGP signature": "-----BEGIN PGP SIGNATURE-----\n\niQEzBAEBCAAdFiEE\n-----END PGP SIGNATURE-----",
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("name", NOT_THE_SENDERS)
def test_what_follows_the_senders_words_is_left_out(name, line_end):
    assert own_text(f"Hi Ann,\n\n{MINE}\n\n{NOT_THE_SENDERS[name]}\n".replace("\n", line_end)) == f"Hi Ann, {MINE}"


@pytest.mark.parametrize(
    "opening",
    [
        "Thanks, Ann!",
        "Hi Ann,\n\nThank you!",
        "I looked it up. In 1859 Darwin wrote:",
        "Here is the plan for the day.\n\nDate: Monday\nFrom: 9 to 5",
        "That was kind of you.\n\nThanks for the map, which arrived today.",
        "That is settled.\n\nBest of all, it costs nothing.",
        "That is settled.\n\nSent from my desk, where it is easier to type.",
        "I could not unsubscribe from it, so I gave up. The figures are confidential.",
        "I have read it all.\n\nThanks, Lee.",
        "Here are my notes.\n\nBest Practices",
        "It is done.\n\nCheers!\n\nThe Details",
        "First the good news.\n\n--",
        "The parcel never reached its intended recipient, so I sent another.",
        "MEMO\n\nTo: All staff\nFrom: Sam Sample\nDate: 6 January 2025\nSubject: Parking",
        "From: Leeds\nTo: Oslo\nDate: 9 March 2027, 10:30\nFlight: SK 4608",
        "Event: Open day\nWhen: 5 March 2027, 10:30\nContact: ann@example.org\nWhere: The hall",
        "Here is what I wrote about release 2.10:",
        "Please reply to hr@example.org by 10:30 on 5 March 2027 with the following:",
        "----- Next Steps -----",
        "Topic: Launch\nWhen: 5 March 2027, 10:30\nRSVP: ann@example.org\nWhere: The hall",
        "On 5 March 2027 Ann wrote a report for the board, with three points:",
        "Agenda for 5 March 2027, 10:30:",
        "Minutes, 5 March 2027 at 10:30:",
        "On 5 March 2027 we decided:",
        ">From here on it is easy.",
    ],
)
def test_prose_that_resembles_a_marker_is_kept(opening):
    text = f"{opening}\n\n{MINE}"
    assert own_text(text) == " ".join(text.split())


def test_replies_between_and_below_quotes_are_kept():
    text = f"On 6 Jan 2025, Ann wrote:\n{QUOTE}\n{HUMAN[0]}\n{QUOTE}{HUMAN[1]}\n\nCheers,\nSam"
    assert own_text(text) == f"{HUMAN[0]} {HUMAN[1]}"


def test_a_postscript_and_a_closing_list_are_kept():
    text = f"{MINE}\n\n- bring the map\n- book a room\n\nYours,\nSam\n\nP.S. The key is under the mat."
    assert own_text(text) == f"{MINE} - bring the map - book a room P.S. The key is under the mat."


@pytest.mark.parametrize("ending", ["", "\n\nBest,\nSam"])
def test_one_stock_phrase_does_not_make_the_last_paragraph_a_disclaimer(ending):
    last = f"{HUMAN[0]} For now, this email is confidential."
    assert own_text(f"{MINE}\n\n{last}{ending}") == f"{MINE} {last}"


def test_a_banner_above_the_text_costs_only_itself():
    assert own_text(f"CAUTION: This email originated from outside the company.\n\n{MINE}") == MINE


def test_a_disclaimer_with_no_blank_line_above_it_costs_only_itself():
    disclaimer = NOT_THE_SENDERS["disclaimer"]
    assert own_text(f"{MINE}\n{disclaimer}") == own_text(f"{wrapped(MINE)}Regards,\nSam\n{disclaimer}") == MINE


def test_hints_are_believed():
    blocks = [Block("a", "Ann wrote:"), Block("b", THEIRS, "quote"), Block("c", MINE), Block("d", THEIRS, "signature")]
    assert own_text(blocks) == MINE


@pytest.mark.parametrize("mail", [HUMAN_MAIL, *GENERATED_MAILS])
def test_the_greeting_stays_and_the_sign_off_goes(mail):
    assert own_text(mail) == " ".join(mail.rpartition("\n\n")[0].split())


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(HUMAN + GENERATED), min_size=1, max_size=3),
    st.sampled_from(list(NOT_THE_SENDERS.values())),
    st.integers(50, 100),
)
def test_wrapping_and_blocks_do_not_change_the_words(paragraphs, ending, width):
    body = "\n\n".join(paragraphs)
    lines = [Block(str(number), line) for number, line in enumerate([*paragraphs, *ending.split("\n\n")])]
    assert own_text(f"{wrapped(body, width)}\n{ending}") == own_text(lines) == " ".join(paragraphs)


FRAGMENTS = st.sampled_from(
    [*"\n\n\r >-:😀", "\n\n", "-- ", "Thanks,", "On 1 May, Ann wrote:", "From: a@b", "To: c", MINE]
)
TEXTS = st.lists(FRAGMENTS | st.text(max_size=4), max_size=25).map("".join)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.tuples(TEXTS, st.sampled_from([None, None, "quote", "signature", "code"])), max_size=4))
def test_ranges_are_ordered_trimmed_and_outside_hinted_blocks(parts):
    blocks = [Block(str(number), text, hint) for number, (text, hint) in enumerate(parts)]
    ranges = own_words(blocks).ranges
    for part in ranges:
        block = blocks[int(part.block)]
        text = block.text[part.start : part.end]
        assert text == text.strip() != ""
        assert part.end <= len(block.text)
        assert block.hint not in ("quote", "signature")
    assert all((one.block, one.end) < (other.block, other.start) for one, other in pairwise(ranges))
