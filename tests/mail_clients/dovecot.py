"""A real IMAP server on loopback. Any name logs in, and has a mailbox of its own."""

import grp
import imaplib
import os
import pwd
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

PASSWORD = "reader"

CONFIG = """
protocols = imap
listen = 127.0.0.1
base_dir = {root}/run
state_dir = {root}/state
log_path = {root}/log
ssl = no
disable_plaintext_auth = no
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
mail_location = maildir:{root}/mail/%u
passdb {{
  driver = static
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={root}/mail/%u
}}
service anvil {{
  chroot =
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving(command, port, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            deadline = time.monotonic() + 120
            while True:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                assert process.poll() is None and time.monotonic() < deadline, f"{command[0]} did not start"
                time.sleep(0.1)
            yield process
        finally:
            process.terminate()


@contextmanager
def dovecot():
    """Yield the port."""
    # Dovecot will not hold mail as root, and pytest's own folders are closed to other users.
    user = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
    with tempfile.TemporaryDirectory(prefix="dovecot-") as name:
        root, port = Path(name), free_port()
        shutil.chown(root, user.pw_uid)
        root.chmod(0o755)
        config = root / "dovecot.conf"
        group = grp.getgrgid(user.pw_gid).gr_name
        config.write_text(CONFIG.format(root=root, port=port, user=user.pw_name, group=group, password=PASSWORD))
        with serving(["/usr/sbin/dovecot", "-F", "-c", config], port):
            yield port


@dataclass
class Mailbox:
    port: int
    user: str

    def connect(self):
        imap = imaplib.IMAP4("127.0.0.1", self.port)
        imap.login(self.user, PASSWORD)
        return imap

    def deliver(self, message, folder="INBOX", flags=None):
        with self.connect() as imap:
            imap.create(folder)
            imap.subscribe(folder)
            assert imap.append(folder, flags, None, message.as_bytes())[0] == "OK"

    def flags(self, message, folder="INBOX"):
        """Its flags and keywords, less \\Recent, which belongs to a session and not to the message."""
        with self.connect() as imap:
            imap.select(folder, readonly=True)
            [number] = imap.search(None, "HEADER", "Message-ID", message["Message-ID"])[1][0].split()
            return {flag.decode() for flag in imaplib.ParseFlags(imap.fetch(number, "FLAGS")[1][0])} - {"\\Recent"}
