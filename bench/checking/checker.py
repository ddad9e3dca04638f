"""A client that knows what each of its writes must do, and reads it back from the other side.

All clients work on the same few accounts, so they fight over counts, sets and locks. Each pair of
accounts has one client as its only writer, which is why that client knows the pair's true state.
"""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.client import HTTPException
from itertools import combinations
from random import Random
from typing import Any
from uuid import uuid4

from bench.checking.spells import NO_DATABASE, NO_WEB
from bench.checking.stream import Stream
from bench.checking.truth import Truth
from bench.support.client import Client

VERBS = {
    "follow": 40,
    "unfollow": 20,
    "remove_from_followers": 8,
    "authorize": 30,
    "reject": 8,
    "block": 2,
    "unblock": 30,
    "mute": 2,
    "unmute": 15,
    "post": 2,
    "poll": 1,
    "message": 1,
}
# How often a write that would change nothing, or be refused, is made all the same.
IDLE_SHARE = 0.02
# Besides the pair, a read asks about this many accounts, and so races with their writers.
BYSTANDERS = 4
LIST_SHARE = DEEP_SHARE = 0.1
PATIENCE_SECONDS = 120
FAULTS = (
    "stale reads",
    "failed requests",
    "posts missing or repeated",
    "posts that a stream missed",
)


@dataclass(frozen=True)
class Cast:
    tokens: dict[int, str]
    names: dict[int, str]
    shared: list[int]
    locked: set[int]
    private: list[int]
    """An account for each client that no other client touches, so its counts are known."""
    watcher: int
    """It follows everyone throughout, so that posts are pushed to an inbox that lasts."""


@dataclass
class Record:
    truth: Truth = field(default_factory=Truth)
    authors: dict[int, int] = field(default_factory=dict)
    """By post id."""
    senders: dict[int, int] = field(default_factory=dict)
    """By message id."""
    voters: dict[int, int] = field(default_factory=dict)
    """By poll id."""
    tally: Counter[str] = field(default_factory=Counter)
    slowest_refusal: float = 0

    def add(self, other: "Record") -> None:
        for name, ties in vars(other.truth).items():
            getattr(self.truth, name).update(ties)
        self.authors |= other.authors
        self.senders |= other.senders
        self.voters |= other.voters
        self.tally += other.tally
        self.slowest_refusal = max(self.slowest_refusal, other.slowest_refusal)


class Checker:
    def __init__(self, number: int, port: int, cast: Cast) -> None:
        self.cast, self.own = cast, cast.private[number]
        self.pairs = [*combinations(cast.shared, 2)][number :: len(cast.private)]
        self.pairs += [(self.own, id) for id in cast.shared]
        self.random, self.record = Random(number), Record()
        self.truth, self.tally = self.record.truth, self.record.tally
        # Two connections, which may reach different processes of the server.
        self.writer, self.reader = Client(port), Client(port)
        self.stream = Stream(port, cast.tokens[cast.watcher])
        self._writes = {"post": self._post, "poll": self._poll, "message": self._message}

    def step(self) -> None:
        """A write, and the reads that check it. Repeats and refusals are checked too."""
        while True:
            a, b = self.random.sample(self.random.choice(self.pairs), 2)
            [verb] = self.random.choices(list(VERBS), list(VERBS.values()))
            is_locked = b in self.cast.locked
            changes = verb in self._writes or self.truth.would_change(verb, a, b, locked=is_locked)
            if changes or self.random.random() < IDLE_SHARE:
                break
        self._writes[verb](a, b) if verb in self._writes else self._relate(verb, a, b)
        self.tally["writes" if changes else "repeats and refusals"] += 1

    def _relate(self, verb: str, a: int, b: int) -> None:
        truth = self.truth
        status = truth.apply(verb, a, b, locked=b in self.cast.locked)
        folder = "follow_requests" if verb in ("authorize", "reject") else "accounts"
        answer = self._write(f"{folder}/{b}/{verb}", a, status)
        if status == 200 and not truth.relationship(a, b).items() <= answer.items():
            self._fault("stale reads", f"{verb} answered {answer}")

        others = self.random.sample(self.cast.shared, BYSTANDERS)
        path = "accounts/relationships?" + "&".join(f"id[]={id}" for id in [a, *others])
        self._read(path, b, lambda rows: truth.relationship(b, a).items() <= rows[0].items())
        if self.random.random() < LIST_SHARE:
            side, ends = self.random.choice([("followers", (a, b)), ("following", (b, a))])
            path = f"accounts/{b}/{side}?limit=80"
            self._read(path, b, lambda rows: (a in ids_of(rows)) == (ends in truth.following))
        if self.own in (a, b):
            counts = {
                name: sum(ends[side] == self.own for ends in truth.following)
                for side, name in enumerate(["following_count", "followers_count"])
            }
            counts["followers_count"] += 1  # The watcher.
            self._read(f"accounts/{self.own}", b, lambda row: counts.items() <= row.items())
        if self.random.random() < DEEP_SHARE:  # These may lag, so they need only answer.
            self._read(self.random.choice(["/api/v2/suggestions", f"accounts/{b}/path"]), a)

    def _poll(self, a: int, b: int) -> None:
        terms = "&poll[options][]=Yes&poll[options][]=No&poll[expires_in]=86400"
        path = f"polls/{(id := int(self._post(a, b, terms)['poll']['id']))}"
        if self.truth.is_blocked(a, b):
            self._write(f"{path}/votes?choices[]=1", b, 404)
            return
        # A try whose answer was lost may have voted.
        self._call(self.writer, "POST", f"{path}/votes?choices[]=1", b, on_retry=422)
        self.record.voters[id] = b
        self._read(path, a, lambda poll: [o["votes_count"] for o in poll["options"]] == [0, 1])

    def _message(self, a: int, b: int) -> None:
        path = f"statuses?visibility=direct&status=@{self.cast.names[b]}"
        if self.truth.is_blocked(a, b):
            self._write(path, a, 403)
            return
        self.record.senders[id := int(self._write(path, a)["id"])] = a
        self._read(f"statuses/{id}", b)
        self._read(
            "conversations",
            a,
            lambda rows: id in ids_of(r["last_status"] for r in rows if r["last_status"]),
        )
        self._call(self.reader, "GET", f"statuses/{id}", self.cast.watcher, 404)

    def _post(self, a: int, b: int, terms: str = "") -> Any:
        self.stream.open()
        id = int((post := self._write(f"statuses?status=Hello{terms}", a))["id"])
        self.record.authors[id] = a
        is_due = self.truth.is_in_home(a, b)
        path = f"timelines/home?max_id={id + 1}&limit=1"
        self._read(path, b, lambda rows: (ids_of(rows) == [id]) == is_due)

        def is_complete(rows: Any) -> bool:
            ids = ids_of(rows)
            mine = {own for own in self.record.authors if own >= min(ids, default=0)}
            return mine <= set(ids) and ids == sorted(set(ids), reverse=True)

        fault = "posts missing or repeated"
        self._read("timelines/home?limit=40", self.cast.watcher, is_complete, fault=fault)
        if (has_come := self.stream.brings(id)) is False:
            self._fault("posts that a stream missed", str(id))
        self.tally["posts that a stream brought"] += bool(has_come)
        return post

    def _write(self, path: str, caller: int, status: int = 200) -> Any:
        return self._call(self.writer, "POST", path, caller, status)

    def _read(
        self,
        path: str,
        viewer: int,
        is_right: Callable[[Any], bool] = lambda _: True,
        fault: str = "stale reads",
    ) -> None:
        self.tally["reads"] += 1
        if not is_right(answer := self._call(self.reader, "GET", path, viewer)):
            self._fault(fault, f"{path} gave {answer}")

    def _call(
        self,
        client: Client,
        method: str,
        path: str,
        caller: int,
        status: int = 200,
        on_retry: int = 0,
    ) -> Any:
        """Try until it is answered: with `status` or, after a failed try, with `on_retry`."""
        expected = {status}
        headers, deadline = {"Idempotency-Key": uuid4().hex}, time.monotonic() + PATIENCE_SECONDS
        while (started := time.monotonic()) < deadline:
            answer = None
            with suppress(OSError, HTTPException):
                answer = client.call(method, path, self.cast.tokens[caller], **headers)
            if answer and answer.status < 500:
                if answer.status not in expected:
                    self._fault("stale reads", f"{path} gave {answer}, not {status}")
                return answer.json()
            if answer is None and NO_WEB.was_on_since(started):
                self.tally["tries lost with a web process"] += 1
            elif answer and answer.status == 503 and NO_DATABASE.was_on_since(started):
                self.tally["503s without PostgreSQL"] += 1
                taken = time.monotonic() - started
                self.record.slowest_refusal = max(self.record.slowest_refusal, taken)
            else:
                self._fault("failed requests", f"{path} gave {answer}")
            expected.add(on_retry)
            time.sleep(0.2)
        raise TimeoutError(f"{path} was never answered.")

    def _fault(self, kind: str, what: str) -> None:
        self.tally[kind] += 1
        if self.tally[kind] <= 3:
            print(f"{kind}: {what:.400}", flush=True)


def ids_of(rows: Any) -> list[int]:
    return [int(row["id"]) for row in rows]
