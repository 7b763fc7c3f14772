import pytest

from tests.mail_clients.dovecot import dovecot


@pytest.fixture(scope="package")
def imap_port():
    with dovecot() as port:
        yield port
