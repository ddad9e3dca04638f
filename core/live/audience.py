"""The listeners of one web process, by account and by subject."""

from collections import Counter
from collections.abc import Hashable, Iterable, Set
from threading import Lock
from typing import NamedTuple, TypeVar

from django.conf import settings
from django.utils.translation import gettext as _
from prometheus_client import Gauge

from core.errors import Busy, TooMany
from core.live.listeners import Listener

L = TypeVar("L", bound=Listener)
Key = TypeVar("Key", bound=Hashable)

PER_ACCOUNT, PER_ADDRESS, PER_PROCESS = 20, 500, 10_000


class _Seat(NamedTuple):
    address: str | None
    subjects: Set[Hashable]


class Audience:
    """Any thread may use it."""

    def __init__(self) -> None:
        self._seats: dict[Listener, _Seat] = {}
        self._by_account: dict[int, set[Listener]] = {}
        self._by_subject: dict[Hashable, set[Listener]] = {}
        self._by_address: Counter[str | None] = Counter()
        self._lock = Lock()
        self._open = Gauge(
            "socialgraph_streams", "Open now.", registry=None, multiprocess_mode="livesum"
        )
        self._open.set(0)  # An earlier process with this id may have left a number.

    def __len__(self) -> int:
        return len(self._seats)

    def add(self, listener: Listener, address: str | None) -> None:
        """Raises `Refused`."""
        with self._lock:
            self._check_room(listener.account_id, address)
            self._seat(listener, address)
            self._open.set(len(self._seats))

    def update(self, listener: Listener) -> None:
        """Note its subjects anew."""
        with self._lock:
            if seat := self._unseat(listener):
                self._seat(listener, seat.address)

    def remove(self, listener: Listener) -> None:
        with self._lock:
            self._unseat(listener)
            self._open.set(len(self._seats))

    def dismiss(self, listener: Listener) -> None:
        """End its stream. It is told nothing more, not even while that is on its way."""
        self.remove(listener)
        listener.line.close()

    def everyone(self, kind: type[L]) -> list[L]:
        with self._lock:
            return [each for each in self._seats if isinstance(each, kind)]

    def account_ids(self) -> list[int]:
        with self._lock:
            return list(self._by_account)

    def of_accounts(self, kind: type[L], account_ids: Iterable[int]) -> set[L]:
        return self._find(kind, self._by_account, account_ids)

    def of_subjects(self, kind: type[L], subjects: Iterable[Hashable]) -> set[L]:
        return self._find(kind, self._by_subject, subjects)

    def _find(self, kind: type[L], index: dict[Key, set[Listener]], keys: Iterable[Key]) -> set[L]:
        with self._lock:
            return {each for key in keys for each in index.get(key, ()) if isinstance(each, kind)}

    def _check_room(self, account_id: int, address: str | None) -> None:
        if len(self._seats) >= PER_PROCESS:
            raise Busy(_("This server has no room for another stream. Try again later."))
        if not settings.SOCIALGRAPH_RATE_LIMITS:
            return
        if len(self._by_account.get(account_id, ())) >= PER_ACCOUNT:
            message = _("This account already has %(limit)d streams open on this server.")
            raise TooMany(message, limit=PER_ACCOUNT)
        if address and self._by_address[address] >= PER_ADDRESS:
            message = _("This address already has %(limit)d streams open on this server.")
            raise TooMany(message, limit=PER_ADDRESS)

    def _seat(self, listener: Listener, address: str | None) -> None:
        seat = self._seats[listener] = _Seat(address, listener.subjects)
        self._by_address[address] += 1
        self._by_account.setdefault(listener.account_id, set()).add(listener)
        for subject in seat.subjects:
            self._by_subject.setdefault(subject, set()).add(listener)

    def _unseat(self, listener: Listener) -> _Seat | None:
        if seat := self._seats.pop(listener, None):
            self._by_address[seat.address] -= 1
            if not self._by_address[seat.address]:
                del self._by_address[seat.address]
            _strike(self._by_account, listener.account_id, listener)
            for subject in seat.subjects:
                _strike(self._by_subject, subject, listener)
        return seat


def _strike(index: dict[Key, set[Listener]], key: Key, listener: Listener) -> None:
    index[key].discard(listener)
    if not index[key]:
        del index[key]
