#!/usr/bin/env python3
"""Django's commands, against the site that `bin/dev` runs or the one that the environment names."""

import os
import sys
from pathlib import Path

VENV = Path(__file__).resolve().parent / ".venv"

if __name__ == "__main__":
    if sys.prefix == sys.base_prefix and (python := VENV / "bin" / "python").exists():
        os.execv(python, [str(python), *sys.argv])
    try:
        from socialgraph.cli import manage
    except ModuleNotFoundError as error:
        sys.exit(f"{error}. Run bin/dev once: it installs what socialgraph needs.")
    manage(sys.argv)
