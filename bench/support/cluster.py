"""A Valkey Cluster on loopback, for the tests and the drill. It imports no Django."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any

import redis

from bench.support.parts import Part, seconds_until
from socialgraph.embedded import programs, valkey
from socialgraph.embedded.home import Home
from socialgraph.embedded.processes import LOOPBACK, Process, free_port

PRIMARIES, SLOTS = 3, 16_384
NODE_TIMEOUT_SECONDS = 2

# The benchmark's own, if it has a cluster.
nodes: list["Node"] = []


class Node(Part):
    def __init__(self, home: Home) -> None:
        self.bus_port = free_port()
        super().__init__(partial(self._serving, home))

    def call(self, *command: object) -> Any:
        with redis.Redis.from_url(self.url, decode_responses=True, protocol=2) as client:
            client.response_callbacks.clear()
            return client.execute_command(*command)

    @property
    def id(self) -> str:
        return str(self.call("CLUSTER", "MYID"))

    @property
    def is_primary(self) -> bool:
        return bool(self.call("ROLE")[0] == "master")

    @property
    def is_ready(self) -> bool:
        role, *about = self.call("ROLE")
        is_in_step = role == "master" or about[2] == "connected"
        return is_in_step and "cluster_state:ok" in self.call("CLUSTER", "INFO")

    @contextmanager
    def _serving(self, home: Home, port: int) -> Iterator[tuple[str, Process]]:
        config = [
            "cluster-enabled yes",
            "hz 10",
            f"cluster-port {self.bus_port}",
            f"cluster-config-file node-{port}.conf",
            f"cluster-node-timeout {NODE_TIMEOUT_SECONDS * 1000}",
            f"dbfilename node-{port}.rdb",
            f"masterauth {home.secret('cache')}",
            "repl-diskless-sync-delay 0",
        ]
        program = programs.valkey_server()
        with valkey.serving(home, port, role="cache", program=program, config=config) as served:
            yield served


@contextmanager
def started(home: Home, *, replicas: bool = False) -> Iterator[list[Node]]:
    with ExitStack() as stack:
        nodes = [stack.enter_context(Node(home)) for _ in range(PRIMARIES * (1 + replicas))]
        for n, node in enumerate(nodes):
            node.call("CLUSTER", "SET-CONFIG-EPOCH", n + 1)
        for n, node in enumerate(nodes[:PRIMARIES]):
            first, last = SLOTS * n // PRIMARIES, SLOTS * (n + 1) // PRIMARIES - 1
            node.call("CLUSTER", "ADDSLOTSRANGE", first, last)
        for node in nodes[1:]:
            nodes[0].call("CLUSTER", "MEET", LOOPBACK, node.port, node.bus_port)
        for primary, replica in zip(nodes, nodes[PRIMARIES:], strict=False):
            seconds_until(partial(_has_joined, replica, primary))
        wait_until_settled(nodes)
        yield nodes


def wait_until_settled(nodes: Sequence[Node]) -> None:
    def agree() -> bool:
        views = (node.call("CLUSTER", "SLOTS") for node in nodes)
        return len({frozenset((a, b, at[1]) for a, b, at, *_ in view) for view in views}) == 1

    seconds_until(lambda: all(node.is_ready for node in nodes) and agree())


def owner_of(slot: int, nodes: Sequence[Node]) -> Node:
    [port] = [at[1] for a, b, at, *_ in nodes[0].call("CLUSTER", "SLOTS") if a <= slot <= b]
    return next(node for node in nodes if node.port == port)


@contextmanager
def slot_moving(slot: int, nodes: Sequence[Node], target: Node) -> Iterator[None]:
    """Key by key, as `valkey-cli` does it. During the block, its keys have gone ahead."""
    source = owner_of(slot, nodes)
    password = source.call("CONFIG", "GET", "requirepass")[1]

    def send_keys() -> None:
        while keys := source.call("CLUSTER", "GETKEYSINSLOT", slot, 100):
            terms = ("REPLACE", "AUTH", password, "KEYS", *keys)
            source.call("MIGRATE", LOOPBACK, target.port, "", 0, 10_000, *terms)

    target.call("CLUSTER", "SETSLOT", slot, "IMPORTING", source.id)
    source.call("CLUSTER", "SETSLOT", slot, "MIGRATING", target.id)
    send_keys()
    yield
    for node in (target, source):
        node.call("CLUSTER", "SETSLOT", slot, "NODE", target.id)
    wait_until_settled(nodes)


def _has_joined(replica: Node, primary: Node) -> bool:
    with suppress(redis.ResponseError):  # It has not heard of that node yet.
        return bool(replica.call("CLUSTER", "REPLICATE", primary.id))
    return False
