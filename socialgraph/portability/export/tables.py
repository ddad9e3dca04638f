"""An account's relationships as rows of Mastodon's CSV files, in flat memory."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from django.db.models import QuerySet

from accounts.profiles.selectors import usernames_by_id
from core.batches import batched
from core.db.paging import walk
from follows.lists.selectors import lists_of
from follows.models import Block, Follow, FollowRequest, ListMember
from follows.relations.selectors import mutes_in_force
from socialgraph.portability import columns

Table = Iterator[Sequence[object]]


def named(rows: QuerySet[Any], column: str, **owner: int) -> Iterator[tuple[str, Any]]:
    """Oldest first, each row with the username that `column` points at. The absent are left out."""
    for batch in walk(rows, **owner):
        names = usernames_by_id([getattr(row, column) for row in batch])
        yield from ((names[id], row) for row in batch if (id := getattr(row, column)) in names)


def following(account_id: int, host: str) -> Table:
    """The rows of follows and requests. Our own column is there only if it is needed."""
    tables = (Follow.objects.all(), FollowRequest.objects.all())
    follows = list(chain(*(named(rows, "followee_id", follower_id=account_id) for rows in tables)))
    width = 5 if any(row.daily_cap for _, row in follows) else 4
    yield [
        columns.ADDRESS,
        columns.BOOSTS.heading,
        columns.NOTIFY.heading,
        columns.LANGUAGES,
        columns.CAP.heading,
    ][:width]
    for name, row in follows:
        yield [f"{name}@{host}", row.shows_reposts, row.notifies, "", row.daily_cap][:width]


def followers(account_id: int, host: str) -> Table:
    yield [columns.ADDRESS]
    for name, _ in named(Follow.objects.all(), "follower_id", followee_id=account_id):
        yield [f"{name}@{host}"]


def blocks(account_id: int, host: str) -> Table:
    for name, _ in named(Block.objects.all(), "target_id", account_id=account_id):
        yield [f"{name}@{host}"]


def mutes(account_id: int, host: str) -> Table:
    rows = list(named(mutes_in_force(), "target_id", account_id=account_id))
    width = 3 if any(row.expires_at for _, row in rows) else 2
    yield [columns.ADDRESS, columns.HIDE.heading, columns.ENDS.heading][:width]
    for name, row in rows:
        expiry = row.expires_at.isoformat() if row.expires_at else ""
        yield [f"{name}@{host}", row.hides_notifications, expiry][:width]


def lists(account_id: int, host: str) -> Table:
    for each in lists_of(account_id):
        for name, _ in named(ListMember.objects.all(), "account_id", follow_list_id=each.pk):
            yield [each.title, f"{name}@{host}"]


FILES: dict[str, Callable[[int, str], Table]] = {
    "following_accounts.csv": following,
    "followers.csv": followers,
    "blocked_accounts.csv": blocks,
    "muted_accounts.csv": mutes,
    "lists.csv": lists,
}


def as_csv(table: Iterable[Sequence[object]]) -> Iterator[str]:
    for rows in batched(table, 1_000):
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
        yield text.getvalue()


def _cell(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else columns.defused(str(value))
