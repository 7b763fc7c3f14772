"""Started by install.sh or install.ps1, once they have found a Python. The work is done by the package itself."""

import sys
from pathlib import Path

if __name__ == "__main__":
    here = Path(__file__).resolve().parent
    bundled_wheel = next(here.glob("wheels/ghostlight-*.whl"), None)
    sys.path.insert(0, str(bundled_wheel or here.parent / "daemon"))

    from ghostlight.install.bootstrap import main

    sys.exit(main(here if bundled_wheel else here.parent))
