from argparse import ArgumentParser
from random import Random
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from core.errors import Refused
from socialgraph.operations.seeding import synthetic

LIMIT = 10**9


class Command(BaseCommand):
    help = "Add a power-law community, user1 to userN. The same seed gives the same one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--users", type=int, default=0, metavar="N")
        parser.add_argument("--follows", type=int, default=0, metavar="M")
        parser.add_argument(
            "--posts",
            type=int,
            default=0,
            metavar="K",
            help="spread over the seeded and imported accounts that nobody uses",
        )
        parser.add_argument("--seed", type=int, default=1)

    def handle(self, *, users: int, follows: int, posts: int, seed: int, **options: Any) -> None:
        if not all(0 <= number <= LIMIT for number in (users, follows, posts)):
            raise CommandError(f"--users, --follows and --posts take 0 to {LIMIT:,}.")
        if not (users or follows or posts):
            raise CommandError("Give --users with --follows, or --posts, or all three.")
        try:
            if users or follows:
                summary = synthetic.add_community(users, follows, Random(seed))
                self.stdout.write(f"accounts: {summary.accounts:,} ({summary.new_accounts:,} new)")
                self.stdout.write(f"follows: {summary.follows:,} ({summary.new_follows:,} new)")
            if posts:
                synthetic.add_posts(posts, Random(seed))
                self.stdout.write(f"posts: {posts:,}")
        except Refused as refusal:
            raise CommandError(refusal) from None
