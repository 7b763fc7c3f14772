import pytest

from tests.browser.session import BROWSERS, start_session


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "only_in(browser): what it shows does not depend on the browser, or needs this one"
    )


def pytest_collection_modifyitems(items):
    def is_wanted(item):
        only = item.get_closest_marker("only_in")
        return not only or item.callspec.params["_running"] in only.args

    items[:] = filter(is_wanted, items)


@pytest.fixture(scope="package", params=BROWSERS)
def _running(request, tmp_path_factory, surrogate_files):
    with start_session(request.param, tmp_path_factory.mktemp(request.param), surrogate_files) as running:
        yield running


@pytest.fixture
def session(_running):
    """One browser serves all tests. Each leaves it on a blank page with fresh settings, and must raise no error."""
    yield _running
    _running.browser.open("about:blank")
    _running.browser.in_extension("() => chrome.storage.local.clear()")
    assert _running.browser.errors() == []


@pytest.fixture
def browser(session):
    return session.browser
