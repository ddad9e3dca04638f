import time
from collections.abc import Callable
from contextlib import suppress
from threading import Thread

# A server that is down refuses at once. One that takes this long to fail is hanging.
SLOW_SECONDS = 0.2


class Breaker:
    """Tells callers not to wait for a server that hangs. One thread waits in their place."""

    def __init__(self, ping: Callable[[], object]) -> None:
        self._ping = ping
        self._waiter: Thread | None = None

    @property
    def is_open(self) -> bool:
        return self._waiter is not None and self._waiter.is_alive()

    def note_failure(self, started_at: float) -> None:
        """Note that a call failed, which began at this time on the monotonic clock."""
        if time.monotonic() - started_at >= SLOW_SECONDS and not self.is_open:
            self._waiter = Thread(target=self._wait, daemon=True)
            self._waiter.start()

    def _wait(self) -> None:
        while True:
            started_at = time.monotonic()
            with suppress(Exception):  # Only its time matters: callers meet any error themselves.
                self._ping()
                return
            if time.monotonic() - started_at < SLOW_SECONDS:
                return
