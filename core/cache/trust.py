"""Whether this process may read the cache right now. When it may not, SQL answers."""

import threading
import time
from dataclasses import dataclass
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections

from core.outbox.invalidations import TRUST_SECONDS, replay
from core.redis import client
from core.redis.calls import Call


@dataclass(frozen=True)
class _Check:
    started_at: float = float("-inf")
    passed: bool = False


_last = _Check()
_checking = threading.Lock()


def run(*calls: Call) -> list[Any] | None:
    """The replies, or `None` when the cache cannot be believed or reached."""
    # A transaction must see its own writes, and must not cache what it may yet roll back.
    if connections[DEFAULT_DB_ALIAS].in_atomic_block or not _is_trusted():
        return None
    try:
        return client.run(*calls)
    except client.Unavailable:
        return None


def check() -> bool:
    """Apply the invalidations that writers left behind. With none left, the cache is true."""
    global _last
    started_at = time.monotonic()
    try:
        client.run(Call(["PING"]))
        passed = replay()
    except client.Unavailable:
        passed = False
    _last = _Check(started_at, passed)
    return passed


def _is_trusted() -> bool:
    last = _last
    if time.monotonic() < last.started_at + TRUST_SECONDS:
        return last.passed and not client.has_failed_since(last.started_at)
    # One thread checks. The others go to SQL, and so never queue behind a cache that hangs.
    if not _checking.acquire(blocking=False):
        return False
    try:
        return check()
    finally:
        _checking.release()
