"""Rate limits, counted atomically in Redis. While it is down, each process counts for itself."""

import ipaddress
import threading
import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil
from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone

from core.redis import client
from core.redis.calls import Script
from core.text.times import timestamp

WINDOW_SECONDS = 5 * 60

# A window starts with its first call.
_SPEND = Script("""
    local used = redis.call('INCR', KEYS[1])
    redis.call('EXPIRE', KEYS[1], ARGV[1], 'NX')
    return {used, redis.call('PTTL', KEYS[1])}
""")


class Rate(NamedTuple):
    """So many calls in a window, for whoever `name` stands for."""

    name: str
    limit: int


@dataclass(frozen=True)
class Usage:
    limit: int
    left: int
    """Below zero, this call is refused."""
    seconds_left: float

    @property
    def headers(self) -> dict[str, str]:
        reset = timezone.now() + timedelta(seconds=self.seconds_left)
        return {
            "X-RateLimit-Limit": str(self.limit),
            "X-RateLimit-Remaining": str(max(self.left, 0)),
            "X-RateLimit-Reset": timestamp(reset),
            **({"Retry-After": str(ceil(self.seconds_left))} if self.left < 0 else {}),
        }


class _OwnCounts:
    """One window for all names, so that its end frees them all."""

    def __init__(self) -> None:
        self._used: Counter[str] = Counter()
        self._ends_at, self._lock = 0.0, threading.Lock()

    def spend(self, name: str) -> tuple[int, float]:
        """As `_SPEND`."""
        with self._lock:
            if (now := time.monotonic()) >= self._ends_at:
                self._used, self._ends_at = Counter(), now + WINDOW_SECONDS
            self._used[name] += 1
            return self._used[name], 1000 * (self._ends_at - now)


_own_counts = _OwnCounts()


def spend(*rates: Rate) -> Usage | None:
    """Count a call against each, and return the one that is nearest its end."""
    if not settings.SOCIALGRAPH_RATE_LIMITS:
        return None
    try:
        replies = client.run(*[_SPEND([f"rate:{{{r.name}}}"], WINDOW_SECONDS) for r in rates])
    except client.Unavailable:
        replies = [_own_counts.spend(rate.name) for rate in rates]
    usages = (
        Usage(rate.limit, rate.limit - used, milliseconds / 1000)
        for rate, (used, milliseconds) in zip(rates, replies, strict=True)
    )
    return min(usages, key=lambda usage: usage.left)


def account_rate(name: str, *, new_until: datetime | None) -> Rate:
    limit = settings.SOCIALGRAPH_ACCOUNT_RATE
    is_new = new_until is not None and timezone.now() < new_until
    return Rate(name, min(limit, settings.SOCIALGRAPH_NEW_ACCOUNT_RATE) if is_new else limit)


def address_rate(request: HttpRequest) -> Rate:
    return Rate(f"address:{client_address(request.META)}", settings.SOCIALGRAPH_ADDRESS_RATE)


def client_address(meta: Mapping[str, Any]) -> str:
    """Each of our proxies adds one address. Whatever stands before theirs, the caller made up."""
    hops: list[str] = [
        *meta.get("HTTP_X_FORWARDED_FOR", "").split(","),
        meta.get("REMOTE_ADDR", ""),
    ]
    try:
        address = ipaddress.ip_address(hops[-1 - settings.SOCIALGRAPH_PROXIES].strip())
    except (IndexError, ValueError):
        return hops[-1]
    if isinstance(address, ipaddress.IPv6Address):  # One subscriber has a whole /64.
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return str(address)
