"""Sends each call to the node that has its slot, with all nodes at work at once.

redis-py's cluster client cannot give each node a key prefix of its own. This one follows no `ASK`:
while a slot moves key by key, a call that misses there fails as if the cache were down.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from random import sample
from typing import Any

import redis
from redis.crc import key_slot

from core.redis.calls import Call
from core.redis.servers import Server

Address = tuple[str, int]


class Cluster:
    def __init__(self, seed: Server) -> None:
        self._nodes: dict[Address, Server] = {(seed.connection.host, seed.connection.port): seed}
        # Each range of slots, in order: where it ends, and who has it.
        self._last_slots: list[int] = []
        self._owners: list[Server] = []

    def exchange(self, calls: Sequence[Call]) -> list[Any]:
        """Calls with one hash tag run in order. Others may not."""
        self.connect()
        routed = [[(self._owner(part), part) for part in call.apart()] for call in calls]
        batches: defaultdict[Server, list[Call]] = defaultdict(list)
        for node, part in chain.from_iterable(routed):
            batches[node].append(part)
        for node, batch in batches.items():
            node.send(batch)
        replies = {node: iter(node.receive(len(batch))) for node, batch in batches.items()}
        return [_joined([next(replies[node]) for node, _ in parts]) for parts in routed]

    def primaries(self) -> list[Server]:
        self.connect()
        return list(dict.fromkeys(self._owners))

    def connect(self) -> None:
        """Ask any node that answers where the slots are."""
        if self._owners:
            return
        failure: redis.RedisError = redis.ConnectionError("The cluster has no slots.")
        for node in sample(list(self._nodes.values()), len(self._nodes)):
            try:
                ranges = sorted(node.exchange([Call(["CLUSTER", "SLOTS"])])[0])
            except redis.RedisError as error:
                failure = error
                node.disconnect()
                continue
            if ranges:
                self._last_slots = [last for _, last, *_ in ranges]
                self._owners = [self._learn(node, places)[0] for _, _, *places in ranges]
                return
        raise failure

    def disconnect(self) -> None:
        self._owners = []
        for node in self._nodes.values():
            node.disconnect()

    def _learn(self, asked: Server, places: list[Any]) -> list[Server]:
        """A range's primary and replicas. With no host, it is that of the node that was asked."""
        addresses = [
            (host.decode() if host else asked.connection.host, p) for host, p, *_ in places
        ]
        for host, port in addresses - self._nodes.keys():
            self._nodes[host, port] = Server(host=host, port=port)
        return [self._nodes[address] for address in addresses]

    def _owner(self, call: Call) -> Server:
        slot = key_slot(call.keys[0].encode()) if call.keys else 0
        return self._owners[min(bisect_left(self._last_slots, slot), len(self._owners) - 1)]


def _joined(replies: list[Any]) -> Any:
    """The reply to a call that was sent apart: a list if its parts gave lists."""
    if all(isinstance(reply, list) for reply in replies):
        return list(chain.from_iterable(replies))
    return replies[0]
