"""When a fault is under way. Forked clients share these with the process that causes it."""

import math
import multiprocessing
import time
from collections.abc import Iterator
from contextlib import contextmanager

# A client learns that its connection is gone only when it next uses it.
GRACE_SECONDS = 1


class Spell:
    def __init__(self) -> None:
        self._ends_at = multiprocessing.Value("d", -math.inf)

    @contextmanager
    def under_way(self) -> Iterator[None]:
        self._ends_at.value = math.inf
        try:
            yield
        finally:
            self._ends_at.value = time.monotonic() + GRACE_SECONDS

    def was_on_since(self, moment: float) -> bool:
        return bool(moment < self._ends_at.value)


# A request may go unanswered, or get a 503.
NO_WEB, NO_DATABASE = Spell(), Spell()
