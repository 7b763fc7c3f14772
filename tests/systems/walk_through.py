"""Installs Ghostlight for this account, uses it, upgrades it and removes it, as a user of this system would.

    python tests/systems/walk_through.py [INSTALLER COMMAND...]

It is for a throwaway account, such as hosted CI's or Wine's, and uses the standard library only.
"""

import json
import os
import plistlib
import struct
import subprocess
import sys
import tempfile
import textwrap
import time
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WINDOWS = sys.platform == "win32"
HOST = "org.ghostlight.daemon"
COMMAND = Path.home() / ("AppData/Local/Microsoft/WindowsApps/ghostlight.bat" if WINDOWS else ".local/bin/ghostlight")
TEXT = (ROOT / "daemon/ghostlight/cli/example.md").read_text("utf-8").splitlines()[-1]


def run(command, given=b"", status=0, **options):
    done = subprocess.run(command, input=given, capture_output=True, timeout=1800, **options)
    said = (done.stdout + done.stderr).decode(errors="replace")
    assert done.returncode == status, f"{command} ended with {done.returncode}:\n{said}"
    return done.stdout


def ghostlight(*arguments, **options):
    return run([COMMAND, *arguments], **options).decode(errors="replace")


def status():
    return json.loads(ghostlight("status", "--json"))


def wait_until(condition, what):
    deadline = time.monotonic() + 600
    while not condition():
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(1)


def registry(key, name=""):
    import winreg

    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, rf"Software\{key}") as handle:
            return winreg.QueryValueEx(handle, name)[0]
    except FileNotFoundError:
        return None


def hosts():
    """The programs that Chrome and Firefox would start, found as they find them."""
    if WINDOWS:
        manifests = [registry(rf"{maker}\NativeMessagingHosts\{HOST}") for maker in (r"Google\Chrome", "Mozilla")]
    else:
        folders = {
            "darwin": [f"Library/Application Support/{m}/NativeMessagingHosts" for m in ("Google/Chrome", "Mozilla")],
            "linux": [".config/google-chrome/NativeMessagingHosts", ".mozilla/native-messaging-hosts"],
        }
        manifests = [file for folder in folders[sys.platform] for file in Path.home().glob(f"{folder}/{HOST}.json")]
    return [json.loads(Path(manifest).read_bytes())["path"] for manifest in manifests if manifest]


def pair(host, **fields):
    request = json.dumps({"type": "pair", **fields}).encode()
    # Browsers start a batch file through cmd, quoted like this.
    command = f'cmd /d /s /c ""{host}" chrome-extension://id/"' if WINDOWS else [host, "chrome-extension://id/"]
    answer = run(command, struct.pack("=I", len(request)) + request)
    assert struct.unpack("=I", answer[:4]) == (len(answer) - 4,), answer
    return json.loads(answer[4:])


def login_command():
    if WINDOWS:
        return registry(r"Microsoft\Windows\CurrentVersion\Run", "Ghostlight")
    for agent in Path.home().glob(f"Library/LaunchAgents/{HOST}.plist"):
        return plistlib.loads(agent.read_bytes())["ProgramArguments"]
    for entry in Path.home().glob(".config/autostart/ghostlight.desktop"):
        return ["gio", "launch", entry]
    return None


def pdf_of(text):
    lines = " ".join(f"({line}) '" for line in textwrap.wrap(text, 80, break_on_hyphens=False))
    stream = f"BT /F 11 Tf 14 TL 72 700 Td {lines} ET"
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 700 792]/Contents 4 0 R/Resources{font}>>",
        f"<</Length {len(stream)}>> stream\n{stream}\nendstream",
    ]
    body = "".join(f"{number} 0 obj {content} endobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer <</Root 1 0 R>>\n%%EOF\n"


def write_documents(folder):
    texts = {
        "Zoë.txt": TEXT,
        "page.html": f"<p>{TEXT}</p>",
        "mail.eml": f"From: a@example.org\nSubject: Habits\n\n{TEXT}\n",
        "note.rtf": rf"{{\rtf1\ansi {TEXT}\par}}",
        "paper.pdf": pdf_of(TEXT),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    with zipfile.ZipFile(folder / "essay.odt", "w") as packed:
        spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "text"))
        body = f"<office:body><office:text><text:p>{TEXT}</text:p></office:text></office:body>"
        packed.writestr("mimetype", "application/vnd.oasis.opendocument.text")
        packed.writestr("META-INF/manifest.xml", "<manifest/>")
        packed.writestr("content.xml", f"<office:document-content {spaces}>{body}</office:document-content>")
    return [*texts, "essay.odt"]


def judged_texts(output):
    passages = [passage for line in output.splitlines() for passage in json.loads(line)["passages"]]
    return [" ".join(passage["text"].split()) for passage in passages if passage["score"] is not None]


def walk_through(installer, scratch):
    home = Path(os.environ.pop("GHOSTLIGHT_HOME", scratch / "Zoë's home"))

    def install():
        return run(installer, env=os.environ | {"GHOSTLIGHT_HOME": str(home)}).decode(errors="replace")

    yield "install, and check the example"
    print(install())
    first = status()
    assert first["running"], first
    assert not any("no tray icon" in notice for notice in first["notices"]), first

    yield "check standard input and files through the daemon"
    assert judged_texts(ghostlight("check", "--json", "-", given=TEXT.encode())) == [TEXT]
    names = write_documents(scratch)
    assert judged_texts(ghostlight("check", "--json", *(scratch / name for name in names))) == [TEXT] * len(names)
    assert "cli" in status()["clients"]

    yield "pair through the native host"
    code = ghostlight("pairing-code").strip()
    chrome, firefox = hosts()
    assert "{port}-{secret}".format(**pair(chrome)) == code

    yield "refuse a second daemon"
    ghostlight("serve", "--no-tray", status=1)

    yield "stay off after Quit, until a browser insists"
    ghostlight("pause")
    ghostlight("quit")
    assert pair(firefox)["stopped"]
    assert "{port}-{secret}".format(**pair(firefox, start=True)) == code

    yield "start at login, still paused"
    ghostlight("quit")
    subprocess.Popen(login_command(), stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    wait_until(lambda: status()["state"] == "paused", "the daemon")
    ghostlight("resume")

    yield "upgrade under a running daemon"
    install()
    assert ghostlight("pairing-code").strip() == code
    print(ghostlight("doctor"))

    yield "uninstall"
    ghostlight("uninstall")
    wait_until(lambda: not home.exists() and not COMMAND.exists(), "the files to go")
    assert not hosts()
    assert not login_command()


if __name__ == "__main__":
    if COMMAND.exists() or hosts():
        sys.exit("Ghostlight is installed for this account, and this would remove it.")
    sys.stdout.reconfigure(errors="replace", line_buffering=True)
    powershell = ["powershell", "-ExecutionPolicy", "Bypass", "-File", ROOT / "installer/install.ps1"]
    usual = powershell if WINDOWS else ["sh", ROOT / "installer/install.sh"]
    for step in walk_through(sys.argv[1:] or usual, Path(tempfile.mkdtemp())):
        print(f"== {step}")
    print("== all passed")
