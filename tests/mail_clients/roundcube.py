"""Debian's Roundcube under PHP's own web server, with a configuration and a database of its own."""

import os
import shutil
import subprocess
from contextlib import contextmanager

from tests.mail_clients.dovecot import free_port, serving

CONFIG = """<?php
$config['db_dsnw'] = 'sqlite:///{folder}/roundcube.db';
$config['imap_host'] = '127.0.0.1:{imap_port}';
$config['temp_dir'] = $config['log_dir'] = '{folder}';
$config['des_key'] = 'a key for the tests only';
$config['plugins'] = [];
"""


@contextmanager
def roundcube(folder, imap_port):
    """Yield its address."""
    shutil.copy("/etc/roundcube/defaults.inc.php", folder)
    (folder / "config.inc.php").write_text(CONFIG.format(folder=folder, imap_port=imap_port))
    port = free_port()
    command = ["php", "-S", f"127.0.0.1:{port}", "-t", "/var/lib/roundcube/public_html"]
    with serving(command, port, env=os.environ | {"ROUNDCUBE_CONFIG_DIR": str(folder)}, stderr=subprocess.DEVNULL):
        yield f"http://127.0.0.1:{port}/"
