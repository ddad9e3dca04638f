"""Peak resident memory, as Linux reports it."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from bench.support.parts import descendants


def peak_mb(argument: str) -> float:
    """Of the largest of our own descendants that was started with this argument.

    Uvicorn's processes do not show their arguments, so its supervisor's stand for theirs.
    """
    peaks = []
    for pid in descendants(os.getpid()):
        with suppress(FileNotFoundError, ProcessLookupError):
            if argument in _arguments(pid):
                workers = [
                    id for id in descendants(pid) if "--multiprocessing-fork" in _arguments(id)
                ]
                for id in [pid, *workers]:
                    peaks += re.findall(
                        r"VmHWM:\s*([0-9]+)", Path(f"/proc/{id}/status").read_text()
                    )
    return max(map(int, peaks)) / 1024


def manage(*arguments: str | Path, env: Mapping[str, str]) -> tuple[float, float]:
    """Run a command to its end, and give its seconds and its MB."""
    command, started = [sys.executable, "-m", "socialgraph", "manage", *arguments], time.monotonic()
    process = subprocess.Popen([*command, "-v0"], env=os.environ | env, stdout=subprocess.DEVNULL)
    peak = 0.0
    while process.poll() is None:
        with suppress(ValueError):  # It has not started yet, or has just ended.
            peak = peak_mb("manage")
        time.sleep(0.1)
    assert process.returncode == 0, command
    return time.monotonic() - started, peak


def _arguments(pid: int) -> list[str]:
    return Path(f"/proc/{pid}/cmdline").read_text().split("\0")
