"""A client that knows what each of its writes must do, and reads it back from the other side.

All clients work on the same few accounts, so they fight over counts, sets and locks. Each pair of
accounts has one client as its only writer, which is why that client knows the pair's true state.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import combinations
from random import Random
from typing import Any

from bench.client import Client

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
    "post": 3,
}
# How often a write that would change nothing, or be refused, is made all the same.
IDLE_SHARE = 0.02
# Besides the pair, a read asks about this many accounts, and so races with their writers.
BYSTANDERS = 4
LIST_SHARE = 0.1

Ends = tuple[int, int]


class ServerError(Exception):
    pass


@dataclass(frozen=True)
class Cast:
    tokens: dict[int, str]
    locked: set[int]
    private: list[int]
    """An account for each client that no other client touches, so its counts are known."""


@dataclass
class Truth:
    following: set[Ends] = field(default_factory=set)
    requested: set[Ends] = field(default_factory=set)
    blocking: set[Ends] = field(default_factory=set)
    muting: set[Ends] = field(default_factory=set)

    def apply(self, verb: str, a: int, b: int, *, locked: bool) -> int:
        """Make the write, and return the status that it must be answered with."""
        out, back = (a, b), (b, a)
        if verb == "follow":
            if self.blocking & {out, back}:
                return 403
            (self.requested if locked and out not in self.following else self.following).add(out)
        elif verb == "authorize":
            if back not in self.requested and back not in self.following:
                return 404
            self.requested.discard(back)
            self.following.add(back)
        elif verb == "reject" and back in self.following:
            return 404
        elif verb in ("block", "mute"):
            (self.blocking if verb == "block" else self.muting).add(out)
        ended = {
            "unfollow": [(self.following, out), (self.requested, out)],
            "remove_from_followers": [(self.following, back)],
            "reject": [(self.requested, back)],
            "block": [
                (ties, ends) for ties in (self.following, self.requested) for ends in (out, back)
            ],
            "unblock": [(self.blocking, out)],
            "unmute": [(self.muting, out)],
        }
        for table, ends in ended.get(verb, []):
            table.discard(ends)
        return 200

    def would_change(self, verb: str, a: int, b: int, *, locked: bool) -> bool:
        pair = {(a, b), (b, a)}
        trial = Truth(*(table & pair for table in vars(self).values()))
        trial.apply(verb, a, b, locked=locked)
        return verb == "post" or vars(trial) != {k: v & pair for k, v in vars(self).items()}

    def relationship(self, a: int, b: int) -> dict[str, bool]:
        out, back = (a, b), (b, a)
        return {
            "following": out in self.following,
            "followed_by": back in self.following,
            "requested": out in self.requested,
            "requested_by": back in self.requested,
            "blocking": out in self.blocking,
            "blocked_by": back in self.blocking,
            "muting": out in self.muting,
        }


class Checker:
    def __init__(self, number: int, port: int, cast: Cast) -> None:
        self.cast, self.own = cast, cast.private[number]
        self.shared = sorted(cast.tokens.keys() - set(cast.private))
        self.pairs = [*combinations(self.shared, 2)][number :: len(cast.private)]
        self.pairs += [(self.own, id) for id in self.shared]
        self.random, self.truth = Random(number), Truth()
        # Two connections, which may reach different processes of the server.
        self.writer, self.reader = Client(port), Client(port)
        self.tally: Counter[str] = Counter()

    def run(self, writes: int, on_write: Callable[[], object]) -> Counter[str]:
        """Until that many writes have changed something. Repeats and refusals are checked too."""
        while self.tally["writes"] < writes and not self.tally["server errors"]:
            a, b = self.random.sample(self.random.choice(self.pairs), 2)
            [verb] = self.random.choices(list(VERBS), list(VERBS.values()))
            changes = self.truth.would_change(verb, a, b, locked=b in self.cast.locked)
            if not changes and self.random.random() > IDLE_SHARE:
                continue
            try:
                self._post(a, b) if verb == "post" else self._relate(verb, a, b)
            except (ServerError, OSError) as error:
                print(f"{verb}: {error!r}")
                self.tally["server errors"] += 1
                continue
            self.tally["writes" if changes else "repeats and refusals"] += 1
            if changes:
                on_write()
        return self.tally

    def _relate(self, verb: str, a: int, b: int) -> None:
        truth = self.truth
        status = truth.apply(verb, a, b, locked=b in self.cast.locked)
        folder = "follow_requests" if verb in ("authorize", "reject") else "accounts"
        answer = self._call(self.writer, "POST", f"{folder}/{b}/{verb}", a, status)
        if status == 200:
            self._expect_relationship(f"the answer to {verb}", answer, a, b)

        asked = "&".join(f"id[]={id}" for id in [a, *self.random.sample(self.shared, BYSTANDERS)])
        self._expect_relationship(verb, self._read(f"accounts/relationships?{asked}", b)[0], b, a)
        if self.random.random() < LIST_SHARE:
            side, ends = self.random.choice([("followers", (a, b)), ("following", (b, a))])
            listed = {int(row["id"]) for row in self._read(f"accounts/{b}/{side}?limit=80", b)}
            self._expect(f"{side} after {verb}", a in listed, ends in truth.following)
        if self.own in (a, b):
            account = self._read(f"accounts/{self.own}", b)
            counts = [sum(ends[side] == self.own for ends in truth.following) for side in (1, 0)]
            self._expect("counts", [account["followers_count"], account["following_count"]], counts)

    def _post(self, a: int, b: int) -> None:
        id = int(self._call(self.writer, "POST", "statuses?status=Hello", a)["id"])
        home = self._read(f"timelines/home?max_id={id + 1}&limit=1", b)
        is_due = (b, a) in self.truth.following and (b, a) not in self.truth.muting
        self._expect("home", [status["id"] for status in home] == [str(id)], is_due)

    def _read(self, path: str, viewer: int) -> Any:
        self.tally["reads"] += 1
        return self._call(self.reader, "GET", path, viewer)

    def _call(self, client: Client, method: str, path: str, caller: int, status: int = 200) -> Any:
        answer = client.call(method, path, self.cast.tokens[caller])
        if answer.status >= 500:
            raise ServerError(f"{path} gave {answer.status}")
        self._expect(f"the status of {path}", answer.status, status)
        return answer.json()

    def _expect_relationship(self, what: str, found: dict[str, Any], a: int, b: int) -> None:
        expected = self.truth.relationship(a, b)
        self._expect(what, {name: found.get(name) for name in expected}, expected)

    def _expect(self, what: str, found: object, expected: object) -> None:
        if found != expected:
            self.tally["stale reads"] += 1
            if self.tally["stale reads"] <= 3:
                print(f"{what}: found {found}, expected {expected}")
