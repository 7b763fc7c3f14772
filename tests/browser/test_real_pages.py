import pytest

from tests.browser.real_pages import FOLDER, examine


@pytest.mark.skipif(not FOLDER.is_dir(), reason="the saved real pages of ../shared/outside are absent")
@pytest.mark.parametrize("name", ["ars-1", "daringfireball-1"])
def test_a_real_page_is_read_and_left_as_it_was(session, name):
    findings = examine(session, FOLDER / f"{name}.html")
    assert findings.words_read >= 0.9
    assert (findings.moved, findings.errors, findings.marks, findings.planted_found) == (False, [], 0, 3)
