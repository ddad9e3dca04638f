"""Processes that a benchmark may pause, kill and start again. It imports no Django."""

import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

from socialgraph.embedded.processes import Process, free_port
from socialgraph.embedded.services import Starter

# The benchmark's own, by the setting that names each.
services: dict[str, "Part"] = {}


class Part:
    """It comes back on the same port."""

    def __init__(self, starter: Starter) -> None:
        self._starter, self._stack, self.port = starter, ExitStack(), free_port()
        self.url = ""
        self._process: Process | None = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def pids(self) -> list[int]:
        """Its own, and then its descendants'."""
        if self._process is None:
            return []
        return [self._process.popen.pid, *descendants(self._process.popen.pid)]

    def start(self) -> None:
        self.url, self._process = self._stack.enter_context(self._starter(self.port))

    def stop(self) -> None:
        self._stack.close()

    def kill(self) -> None:
        send(self.pids, signal.SIGKILL)
        self.stop()


def send(pids: list[int], number: signal.Signals) -> None:
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


@contextmanager
def paused(pids: list[int]) -> Iterator[None]:
    send(pids, signal.SIGSTOP)
    try:
        yield
    finally:
        send(pids, signal.SIGCONT)


def descendants(pid: int) -> Iterator[int]:
    with suppress(FileNotFoundError, ProcessLookupError):
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            with suppress(FileNotFoundError, ProcessLookupError):
                for child in map(int, children.read_text().split()):
                    yield child
                    yield from descendants(child)


def seconds_until(condition: Callable[[], object], patience: float = 120) -> float:
    started = time.monotonic()
    while not condition():
        if time.monotonic() > started + patience:
            raise TimeoutError("It never happened.")
        time.sleep(0.02)
    return time.monotonic() - started
