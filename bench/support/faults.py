"""What the drill does to the site. Each fault ends with the part running again."""

import signal
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from pathlib import Path
from random import Random

import redis
from redis.crc import key_slot

from bench.checking.spells import GRACE_SECONDS, NO_DATABASE, NO_WEB, Spell
from bench.support import citus, cluster, parts
from bench.support.parts import Part

# Longer than a process trusts the cache, and than a cluster waits for a node.
HOLD_SECONDS = 3

_random = Random(1)


@dataclass(frozen=True)
class Fault:
    name: str
    harm: Callable[[Part], None]
    victim: Callable[[], Part]
    excuse: Spell | None = None

    def happen(self) -> None:
        with self.excuse.under_way() if self.excuse else nullcontext():
            self.harm(self.victim())
            if cluster.nodes:
                cluster.wait_until_settled(cluster.nodes)
        time.sleep(GRACE_SECONDS)  # So that its excuse does not cover the next.


def plan(web: Part, workers: list[Part], beat: Part, account_ids: Sequence[int]) -> list[Fault]:
    """The worst come first, so that a short drill has them."""
    stores = {
        "the cache": (_cache, None),
        "the broker": (lambda: parts.services["BROKER_URL"], None),
        "the graph database": (lambda: parts.services["GRAPH_URL"], None),
    }
    if not parts.services["GRAPH_URL"].pids:
        del stores["the graph database"]
    whole: dict[str, tuple[Callable[[], Part], Spell | None]] = {
        **stores,
        "PostgreSQL": (lambda: parts.services["DATABASE_URL"], NO_DATABASE),
        "a worker": (partial(next, cycle(workers)), None),
        "beat": (lambda: beat, None),
    }
    if citus.workers:
        whole = {"a node of Citus": (partial(next, cycle(citus.workers)), NO_DATABASE), **whole}
    in_cluster = [
        Fault("move a slot there and back", partial(_move_slot, account_ids), _cache),
        Fault("kill -9 a primary until its replica takes over", _fail_over, _cache),
    ]
    return [
        *(in_cluster if cluster.nodes else []),
        Fault("kill -9 a web process", _kill_child, lambda: web, NO_WEB),
        *(Fault(f"kill -9 {name}", _kill, *target) for name, target in whole.items()),
        Fault("restore the cache from an old snapshot", _restore, _cache),
        Fault("squeeze the cache by maxmemory", _squeeze, _cache),
        Fault("pause a web process", _pause_child, lambda: web),
        *(Fault(f"pause {name}", _pause, *target) for name, target in whole.items()),
        *(Fault(f"flush {name}", _flush, victim) for name, (victim, _) in stores.items()),
        Fault("restart the web server", _restart, lambda: web, NO_WEB),
        *(Fault(f"restart {name}", _restart, *target) for name, target in whole.items()),
    ]


def _cache() -> Part:
    primaries = [node for node in cluster.nodes if node.is_primary]
    return _random.choice(primaries) if primaries else parts.services["CACHE_URL"]


def _kill(part: Part) -> None:
    part.kill()
    time.sleep(HOLD_SECONDS)
    part.start()


def _kill_child(part: Part) -> None:
    """Its server starts another."""
    parts.send(part.pids[-1:], signal.SIGKILL)
    time.sleep(HOLD_SECONDS)


def _pause(part: Part) -> None:
    with parts.paused(part.pids):
        time.sleep(HOLD_SECONDS)


def _pause_child(part: Part) -> None:
    """When it wakes, its call to the cache may have timed out."""
    with parts.paused(part.pids[-1:]):
        time.sleep(HOLD_SECONDS)


def _restart(part: Part) -> None:
    part.stop()
    part.start()


def _flush(part: Part) -> None:
    redis.Redis.from_url(part.url).flushall()


def _restore(part: Part) -> None:
    server = redis.Redis.from_url(part.url, decode_responses=True)
    place = server.config_get("dir", "dbfilename")
    server.save()
    time.sleep(HOLD_SECONDS)
    part.kill()
    part.start()
    Path(str(place["dir"]), str(place["dbfilename"])).unlink()


def _squeeze(part: Part) -> None:
    server = redis.Redis.from_url(part.url)
    before, memory = server.config_get("maxmemory")["maxmemory"], server.info("memory")
    server.config_set("maxmemory", memory["used_memory"] - memory["used_memory_dataset"] // 2)
    time.sleep(HOLD_SECONDS)
    server.config_set("maxmemory", before or 0)


def _move_slot(account_ids: Sequence[int], _: Part) -> None:
    slot = key_slot(str(_random.choice(account_ids)).encode())
    owner = cluster.owner_of(slot, cluster.nodes)
    other = next(node for node in cluster.nodes if node.is_primary and node is not owner)
    for target in (other, owner):
        with cluster.slot_moving(slot, cluster.nodes, target):
            time.sleep(HOLD_SECONDS)
        time.sleep(HOLD_SECONDS)


def _fail_over(primary: Part) -> None:
    others = [node for node in cluster.nodes if node is not primary]
    primary.kill()
    parts.seconds_until(lambda: sum(node.is_primary for node in others) == cluster.PRIMARIES)
    time.sleep(HOLD_SECONDS)
    primary.start()
