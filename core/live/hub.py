"""One thread in each web process reads the news, in order, and has each item judged.

Whenever it may have missed some, it ends every stream. So an open stream has missed nothing.
"""

import logging
import time
from collections import OrderedDict
from collections.abc import Callable
from threading import Lock, Thread
from typing import Any, TypeVar

import msgspec
from django.db import connection
from django.utils.translation import gettext as _
from prometheus_client import Histogram

from core.errors import Busy
from core.live.audience import Audience
from core.live.listeners import Listener
from core.outbox.news import Gap, Message, News
from core.redis.channel import Subscription
from core.redis.client import Unavailable

logger = logging.getLogger(__name__)

N = TypeVar("N", bound=News)
Judge = Callable[[Audience, N], None]

# The thread, and its connections, outlast the last listener by this much.
IDLE_SECONDS = 60
# A replay may publish a message again, soon after the first time.
REMEMBERED = 20_000

_judges: dict[str, tuple[type[News], Judge[Any]]] = {}
_decode = msgspec.json.Decoder(Message).decode


def judges(kind: type[N]) -> Callable[[Judge[N]], Judge[N]]:
    """Make a function the one that tells listeners of a kind of news. `ready` must import it."""

    def register(judge: Judge[N]) -> Judge[N]:
        _judges[kind.__name__] = kind, judge
        return judge

    return register


@judges(Gap)
def end_all(audience: Audience, news: Gap) -> None:
    for listener in audience.everyone(Listener):
        audience.dismiss(listener)


class Hub:
    def __init__(self) -> None:
        self.audience = Audience()
        self._is_running, self._starting = False, Lock()
        self._lag = Histogram(
            "socialgraph_stream_lag_seconds", "From a write to its last listener.", registry=None
        )

    def join(self, listener: Listener, address: str | None) -> None:
        """It hears of every write from now on. Raises `Refused`."""
        with self._starting:
            if not self._is_running:
                try:
                    subscription = Subscription()
                except Unavailable:
                    raise Busy(_("Streams are not available just now. Try again later.")) from None
                Thread(target=self._run, args=[subscription], name="hub", daemon=True).start()
                self._is_running = True
            self.audience.add(listener, address)
        if not listener.is_admitted():  # The news of that may have come a moment too soon.
            self.audience.dismiss(listener)

    def _run(self, subscription: Subscription) -> None:
        try:
            self._serve(subscription)
        except Unavailable as error:
            logger.warning("%.200s", error)
        except Exception:
            logger.exception("News could not be judged")
        finally:
            with self._starting:
                self._is_running = False
                end_all(self.audience, Gap())
            subscription.close()
            connection.close()

    def _serve(self, subscription: Subscription) -> None:
        seen, busy_at = OrderedDict[int, None](), time.monotonic()
        while time.monotonic() < busy_at + IDLE_SECONDS:
            for message in subscription.read():
                if (digest := hash(message)) not in seen:
                    seen[digest] = None
                    self._judge(message)
                if len(seen) > REMEMBERED:
                    seen.popitem(last=False)
            if self.audience:
                busy_at = time.monotonic()

    def _judge(self, published: bytes) -> None:
        if not self.audience:
            return
        message = _decode(published)
        for item in message.items:
            if item[0] in _judges:  # Another release, on another machine, may know more kinds.
                kind, judge = _judges[item[0]]
                judge(self.audience, msgspec.convert(item, kind))
        self._lag.observe(max(time.time_ns() - message.written_at_ns, 0) / 1e9)
