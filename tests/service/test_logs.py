import logging

from ghostlight.service.logs import TextFreeFormatter

PRIVATE = "the words of a private letter"


def formatted(logger_name, message, error=None):
    trace = (type(error), error, error.__traceback__) if error else None
    return TextFreeFormatter().format(logging.LogRecord(logger_name, logging.ERROR, "x.py", 1, message, (), trace))


def test_a_fault_is_logged_by_its_place_and_type_without_any_message():
    try:
        try:
            int(PRIVATE)
        except ValueError as cause:
            raise KeyError(PRIVATE) from cause
    except KeyError as error:
        entry = formatted("ghostlight.service.dispatcher", "unexpected fault", error)
    assert "unexpected fault" in entry
    assert "KeyError" in entry
    assert "test_logs.py" in entry
    assert PRIVATE not in entry


def test_a_librarys_own_words_are_left_out():
    entry = formatted("asyncio", f"Task exception was never retrieved: {PRIVATE}")
    assert "asyncio" in entry
    assert PRIVATE not in entry
