"""Writes the extremes straight into the tables, since the services would take hours."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from django.conf import settings
from django.core.cache import caches

from accounts.models import User
from core.db import sql
from feeds.posts.services.publishing import publish

_numbers = count()
_RECOUNT = """
    UPDATE user_stat SET is_hot = followers >= %s,
        follower_count = followers, following_count = following, post_count = posts
    FROM account,
    LATERAL (SELECT count(*) FROM follow WHERE followee_id = account.id) AS a (followers),
    LATERAL (SELECT count(*) FROM follow WHERE follower_id = account.id) AS b (following),
    LATERAL (
        SELECT count(*) FROM post WHERE author_id = account.id AND visibility <> 'direct'
    ) AS c (posts) WHERE user_id = account.id AND username LIKE 'skew%%'
"""


@dataclass(frozen=True)
class Crowd:
    """The accounts that make up an extreme, which is built at a share of its full size."""

    ids: Sequence[int]
    share: float

    def some(self, of_100_000: int = 100_000) -> Sequence[int]:
        """From its end, so that the ordinary reader follows none of a few."""
        return self.ids[-round(len(self.ids) * self.share * of_100_000 / 100_000) :]


def account(**fields: Any) -> User:
    return User.objects.create_user(f"skew{next(_numbers)}", **fields)


def post(author: User, text: str = "Hello", **terms: Any) -> int:
    return publish(author_id=author.pk, text=text, **terms)


def insert(table: str, each: Sequence[int], **columns: object) -> None:
    """A row for each of some numbers. A column's value is SQL, in which that number is `n`."""
    values = ", ".join(map(str, columns.values()))
    statement = (
        f"INSERT INTO {table} ({', '.join(columns)}) SELECT {values} FROM unnest(%s::bigint[]) AS n"
    )
    sql.execute(statement, [sql.id_array(each)])


def posts(each: Sequence[int], **columns: object) -> None:
    insert("post", each, id="nextval('post_id_seq')", created_at="now()", **columns)


def follows(each: Sequence[int], follower_id: object, followee_id: object) -> None:
    insert("follow", each, follower_id=follower_id, followee_id=followee_id, created_at="now()")


def mutes(user: User, each: Sequence[int]) -> None:
    insert(
        "mute",
        each,
        account_id=user.pk,
        target_id="n",
        hides_notifications="true",
        created_at="now()",
    )


def notifications(user: User, each: Sequence[int], kind: str, **columns: object) -> None:
    given = {"actor_id": "n", "post_id": 0, "created_at": "now()"} | columns
    insert("notification", each, recipient_id=user.pk, kind=f"'{kind}'", **given)


def settle() -> None:
    """Put the counts of the extremes' own accounts right, and forget what was cached before."""
    sql.execute(_RECOUNT, [settings.SOCIALGRAPH_HOT_FOLLOWERS])
    caches["redis"].clear()
