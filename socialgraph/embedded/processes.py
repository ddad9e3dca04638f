"""Child processes that end when their parent does."""

import ctypes
import os
import random
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, cycle
from pathlib import Path
from typing import Any

from socialgraph.embedded import StartError

LOOPBACK = "127.0.0.1"
START_SECONDS = 120
STOP_SECONDS = 15
PR_SET_PDEATHSIG = 1
# Below those that the system gives to connections, which could take one before its server is up.
PORTS = range(20_000, 32_768)

_spare_ports = cycle(random.sample(PORTS, len(PORTS)))


@dataclass(frozen=True)
class Process:
    name: str
    popen: subprocess.Popen[bytes]
    log: Path | None

    def check(self) -> None:
        """Raise `StartError` if the process has ended."""
        if (code := self.popen.poll()) is not None:
            raise self._failure(f"stopped with status {code}")

    def wait_until(self, is_ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not is_ready():
            self.check()
            if time.monotonic() > deadline:
                raise self._failure(f"was not ready within {START_SECONDS} s")
            time.sleep(0.05)

    def _failure(self, what: str) -> StartError:
        if self.log is None:
            return StartError(f"{self.name} {what}.")
        tail = "\n".join(self.log.read_text(errors="replace").splitlines()[-8:])
        return StartError(f"{self.name} {what}. {self.log} ends:\n{tail}")


@contextmanager
def running(
    name: str,
    command: Sequence[str | Path],
    *,
    log: Path | None = None,
    stop: signal.Signals = signal.SIGTERM,
    **options: Any,
) -> Iterator[Process]:
    """Run a command for the length of the block. `options` go to `Popen`."""
    with log.open("ab") if log else nullcontext() as output:
        popen = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            # Ctrl-C then reaches the parent alone, which stops its children in order.
            start_new_session=True,
            preexec_fn=_when_orphaned(stop),
            **options,
        )
    try:
        yield Process(name, popen, log)
    finally:
        popen.send_signal(stop)
        with suppress(subprocess.TimeoutExpired):
            popen.wait(STOP_SECONDS)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(popen.pid, signal.SIGKILL)
        popen.wait()


def _when_orphaned(stop: signal.Signals) -> Callable[[], object] | None:
    """Have Linux send `stop` to the child even if its parent dies by `kill -9`."""
    if sys.platform != "linux":
        return None
    return partial(ctypes.CDLL(None).prctl, PR_SET_PDEATHSIG, int(stop))


def exit_on_signals(status: int = 0) -> None:
    """Turn the first request to stop into `SystemExit`, so that every `running` block unwinds."""
    signals = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

    def leave(*_: object) -> None:
        for number in signals:
            signal.signal(number, signal.SIG_IGN)
        sys.exit(status)

    for number in signals:
        signal.signal(number, leave)


def free_port(preferred: int = 0) -> int:
    """`preferred` if it can be had on loopback, else another port that can."""
    ports = chain([preferred] if preferred else [], _spare_ports)
    return next(port for port in ports if _is_free(port))


def _is_free(port: int) -> bool:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((LOOPBACK, port))
        except OSError:
            return False
        return True
