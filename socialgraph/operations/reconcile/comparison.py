"""One account's counts, as each store has them."""

from contextlib import suppress
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from msgspec.structs import asdict

from accounts.counts.selectors import Counts, read_counts
from accounts.profiles.cache import ACCOUNTS
from core.cache import sets
from core.redis.client import Unavailable
from feeds.models import IS_MESSAGE, Post
from follows.index.sets import Followers, Following
from follows.models import Follow


class Comparison(NamedTuple):
    """`None` stands for what Redis does not hold."""

    name: str
    rows: int
    stored: int
    cached: int | None
    in_set: int | None = None

    @property
    def agrees(self) -> bool:
        return {self.stored, self.cached, self.in_set} <= {self.rows, None}


def compare_counts(account_id: int) -> list[Comparison]:
    stored = asdict(read_counts([account_id]).get(account_id, Counts()))
    cached, sizes = {}, {}
    with suppress(Unavailable):
        cached = asdict(account.counts) if (account := ACCOUNTS.peek(account_id)) else {}
        both = sets.stored([Followers(account_id), Following(account_id)])
        sizes = {each.NAME: len(members) - 1 for each, members in both}  # Less the version.
    counted: dict[str, tuple[str, QuerySet[Any]]] = {
        "followers": (_("Followers"), Follow.objects.filter(followee_id=account_id)),
        "following": (_("Following"), Follow.objects.filter(follower_id=account_id)),
        "posts": (_("Posts"), Post.objects.filter(~IS_MESSAGE, author_id=account_id)),
    }
    return [
        Comparison(label, rows.count(), stored[name], cached.get(name), sizes.get(name))
        for name, (label, rows) in counted.items()
    ]
