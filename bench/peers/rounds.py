"""Runs a contest: the answers are compared, and then the entrants take turns."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import islice
from statistics import median
from typing import Any, NamedTuple

from django.utils import timezone

from bench.peers.contests import FLOOR, Contest
from bench.support import site
from bench.support.client import Client
from bench.support.load import Request, Round, Script, drive, drive_cold
from bench.support.parts import Part
from core.outbox import jobs

ROUNDS = 5
COMPARED = 10
# A peer's cache fills with the first few requests, or with one for each reader.
WARM_UP_SECONDS = 15
# The sweep gathers jobs for 2 s. Any that waits much longer shows a backlog that grows.
LONGEST_WAIT_SECONDS = 5


class Entrant(NamedTuple):
    peer: str = ""
    """Blank for socialgraph."""
    token_check: str = "stock"

    def request(self, ours: Request) -> Request:
        if self.peer == FLOOR:
            return ours._replace(path=f"/{FLOOR}")
        path = f"/{self.token_check}/{self.peer}/{ours.path}"
        return ours._replace(path=path) if self.peer else ours

    def scripts(self, ours: Iterator[Script]) -> Iterator[Script]:
        return (list(map(self.request, script)) for script in ours)


US = Entrant()


@dataclass
class Result:
    contest: Contest
    rounds: dict[Entrant, list[Round]] = field(default_factory=dict)
    longest_wait: float = 0

    def rate(self, entrant: Entrant) -> float:
        return median(each.rate for each in self.rounds[entrant])

    def ratio(self, entrant: Entrant) -> float:
        return self.rate(US) / self.rate(entrant)

    @property
    def passed(self) -> bool:
        targets = self.contest.targets.items()
        return self.longest_wait < LONGEST_WAIT_SECONDS and all(
            self.ratio(Entrant(peer)) >= target for peer, target in targets
        )


@dataclass(frozen=True)
class Arena:
    port: int
    peer_port: int
    workers: list[Part]
    scale: float

    def hold(self, contest: Contest) -> Result:
        entrants = [US, *map(Entrant, contest.targets)]
        entrants += [Entrant(peer, "ours") for peer in contest.targets if peer != FLOOR]
        for script in islice(contest.scripts, COMPARED):
            self._compare(script, [each for each in entrants if each.peer != FLOOR])
        for each in entrants:
            seconds = WARM_UP_SECONDS if each.peer and each.token_check == "stock" else 1
            warm_up = each.scripts(iter(contest.warm_up))
            drive(self._port(each), warm_up, seconds if each.peer else float("inf"))
        result = Result(contest, {each: [] for each in entrants})
        for _ in range(ROUNDS):
            for each in entrants:
                with site.paused(self.workers) if each.peer else nullcontext():
                    result.rounds[each].append(self._round(contest, each))
                if not each.peer:
                    result.longest_wait = max(result.longest_wait, longest_wait())
                    site.wait_for_empty_outbox()
        return result

    def _port(self, entrant: Entrant) -> int:
        return self.peer_port if entrant.peer else self.port

    def _round(self, contest: Contest, entrant: Entrant) -> Round:
        go = drive_cold if contest.is_cold else drive
        seconds = contest.round_seconds * self.scale
        taken = go(self._port(entrant), entrant.scripts(contest.scripts), seconds)
        assert not taken.errors, f"{entrant} failed {taken.errors} requests"
        return taken

    def _compare(self, script: Script, entrants: list[Entrant]) -> None:
        def answers(entrant: Entrant) -> list[Any]:
            client = Client(self._port(entrant))
            given = [client.call(*entrant.request(request)) for request in script]
            assert all(each.status == 200 for each in given), (entrant, given)
            return [(_to_the_second(each.json()), each.total) for each in given]

        ours, *theirs = map(answers, entrants)
        for entrant, each in zip(entrants[1:], theirs, strict=True):
            seen = _in_outline if entrant.peer == "friendship" else list
            assert seen(each) == seen(ours), f"{entrant}: {each!s:.2000}\nus: {ours!s:.2000}"


def longest_wait() -> float:
    """In seconds, of the jobs that are due."""
    oldest = jobs.due().order_by("run_at").first()
    return (timezone.now() - oldest.run_at).total_seconds() if oldest else 0


def _to_the_second(value: Any) -> Any:
    """DRF writes times to the microsecond, and Mastodon to the millisecond."""
    if isinstance(value, dict):
        return {k: v[:19] if k == "created_at" else _to_the_second(v) for k, v in value.items()}
    return list(map(_to_the_second, value)) if isinstance(value, list) else value


def _in_outline(answers: list[Any]) -> list[Any]:
    """django-friendship's lists have no order, so its first page has other accounts than ours."""
    return [(list(map(sorted, body)) if total else body, total) for body, total in answers]
