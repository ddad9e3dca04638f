"""What the converters of images and of clips share. They import this too, and have no Django."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

# From here, Python finds the package whether or not it is installed.
ROOT = Path(__file__).parents[1]
# Out of time, or of memory.
FATAL_SIGNALS = (-signal.SIGPROF, -signal.SIGSEGV, -signal.SIGABRT, -signal.SIGKILL)


class Faulty(Exception):
    """Inside a converter: the file cannot be used. It exits with `fault` as its status."""

    def __init__(self, fault: int) -> None:
        self.fault = fault


def run(
    module: str,
    file: IO[bytes],
    *arguments: object,
    stdout: IO[bytes] | int,
    timeout: float | None = None,
) -> subprocess.CompletedProcess[bytes]:
    """Run a converter with a copy of the file as its standard input. Raises `TimeoutExpired`."""
    file.seek(0)
    with TemporaryFile() as upload:
        shutil.copyfileobj(file, upload)
        upload.seek(0)
        command = [sys.executable, "-m", module, *map(str, arguments)]
        return subprocess.run(command, stdin=upload, stdout=stdout, cwd=ROOT, timeout=timeout)
