from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

import psycopg
from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError

from core.db.distribution import SHARDS, Node, distribute

# Each table with the account that its rows belong to. One account's rows share a shard.
OWNERS = {
    "user_stat": "user_id",
    "follower_bucket": "user_id",
    "follow": "follower_id",
    "outbox": "account_id",
}
MAX_SHARDS = 1_024


def _node(text: str) -> Node:
    host, _, port = text.rpartition(":")
    if not (host and port.isdecimal() and 0 < int(port) < 2**16):
        raise ArgumentTypeError(f"{text!r} is not HOST:PORT")
    return Node(host, int(port))


class Command(BaseCommand):
    help = "Spread follows, counts and the outbox over Citus workers, or add workers and rebalance."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("workers", nargs="+", type=_node, metavar="HOST:PORT")
        parser.add_argument(
            "--shards", type=int, default=SHARDS, help="how many, the first time (%(default)s)"
        )

    def handle(self, *, workers: list[Node], shards: int, **options: Any) -> None:
        if not 0 < shards <= MAX_SHARDS:
            raise CommandError(f"--shards is from 1 to {MAX_SHARDS:,}.")
        self.stderr.write("Moving rows. That may take minutes.", str)
        try:
            placed = distribute(OWNERS, workers, shard_count=shards)
        except (DatabaseError, psycopg.Error) as error:
            advice = "No row was lost, and the workers that were added stay. Run it again."
            raise CommandError(f"{error}\n{advice}") from error
        for worker, count in placed.items():
            self.stdout.write(f"{worker}: {count} shards")
