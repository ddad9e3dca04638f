"""Makes `.venv` for `bin/dev` and `bin/test`, with the standard library alone."""

import fcntl
import hashlib
import os
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
PIP = [str(PYTHON), "-m", "pip", "install", "--quiet"]
OLDEST_PYTHON = (3, 11)


def run(module: str, *arguments: str, requirements: str) -> NoReturn:
    """Become `python -m module` in the virtual environment, so that signals go straight to it."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"socialgraph needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    try:
        _install(requirements)
    except PermissionError as error:
        sys.exit(f"Cannot write to {error.filename}. Run this as the owner of the checkout.")
    except KeyboardInterrupt:
        sys.exit(130)
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    os.execve(PYTHON, [str(PYTHON), "-m", module, *arguments], environment)


def _install(requirements: str) -> None:
    VENV.mkdir(exist_ok=True)
    pins = b"".join(path.read_bytes() for path in sorted(ROOT.glob("requirements*.txt")))
    digest = hashlib.sha256(pins).hexdigest()
    stamp = VENV / f"{requirements}.installed"
    with (VENV / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if PYTHON.exists() and stamp.exists() and stamp.read_text() == digest:
            return
        has_pip = PYTHON.exists() and (VENV / "bin" / "pip").exists()
        if not has_pip and subprocess.call([sys.executable, "-m", "venv", VENV]):
            sys.exit("Could not make .venv. On Debian and Ubuntu, install python3-venv.")
        print(f"Installing {requirements} into .venv", flush=True)
        if subprocess.call([*PIP, "-r", ROOT / requirements]):
            sys.exit(f"Could not install {requirements}: pip gives the cause above.")
        graph = [*PIP, "--only-binary=:all:", "-r", str(ROOT / "requirements-graph.txt")]
        if subprocess.call(graph, stderr=subprocess.DEVNULL):
            print("FalkorDB could not be installed here. SQL will answer in its place.")
        stamp.write_text(digest)
