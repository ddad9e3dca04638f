"""What goes with a new row of `post`, whether it comes alone or in bulk."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, date
from operator import attrgetter

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import JSONField

from core.db import sql
from feeds.models import Hashtag, Post
from feeds.posts.services import ids
from feeds.posts.terms import index_terms

# The row stays locked until the commit, so one author's posts take their ids in this order too.
_TALLY = """
    INSERT INTO post_tally AS tally (author_id, day, posts, places)
    SELECT * FROM unnest(
        (SELECT %s::bigint[]), (SELECT %s::date[]), (SELECT %s::int[]), (SELECT %s::int[])
    )
    ON CONFLICT (author_id, day) DO UPDATE
    SET posts = tally.posts + excluded.posts, places = tally.places + excluded.places
    RETURNING author_id, day, posts, places
"""
# Only these are not as psycopg takes them. The others skip Django's preparing.
_PREPARED = [each for each in Post._meta.fields if each.choices or isinstance(each, JSONField)]
_PLAIN = [each.attname for each in Post._meta.fields if each not in _PREPARED]
_COLUMNS = ", ".join([*_PLAIN, *(field.attname for field in _PREPARED)])
_plain_values = attrgetter(*_PLAIN)


def tally(posts: Sequence[Post]) -> int:
    """Count new posts towards their authors' days, and set each one's `place_in_day`.

    Returns how many posts the day of the first now has.
    """
    placed = [post for post in posts if not post.answers_another]
    made, places = Counter(map(_day, posts)), Counter(map(_day, placed))
    days = sql.prepared(_TALLY, sql.columns((*day, made[day], places[day]) for day in sorted(made)))
    last_place = {(author_id, day): last for author_id, day, _posts, last in days}
    for post in posts:
        post.place_in_day = 0
    for post in reversed(placed):
        post.place_in_day = last_place[_day(post)]
        last_place[_day(post)] -= 1
    return next(int(total) for *day, total, _last in days if tuple(day) == _day(posts[0]))


def give_ids(posts: Sequence[Post], new_ids: Sequence[int]) -> None:
    """A post's relays come straight after it."""
    original_id = None
    for post, id in zip(posts, new_ids, strict=True):
        post.pk = id
        if post.is_relay:
            post.original_id = original_id
        else:
            original_id = id


def insert(post: Post, relays: Sequence[Post]) -> int:
    """Returns the highest id that any post had before."""
    previous_id, new_ids = ids.take([post.created_at] * (1 + len(relays)))
    give_ids([post, *relays], new_ids)
    post.save_row(force_insert=True)
    if relays:
        Post.rows.bulk_create(relays)
    index([post])
    return previous_id


def copy(posts: Sequence[Post]) -> None:
    """As `insert`, for thousands that have their ids."""
    sql.copy(f"post ({_COLUMNS})", map(_values, posts))
    index(posts)


def index(posts: Sequence[Post]) -> None:
    """Have search, and their hashtags' feeds, find them."""
    index_terms(posts)
    Hashtag.objects.bulk_create(
        Hashtag(name=name, post_id=post.pk) for post in posts for name in post.public_tags
    )


def _day(post: Post) -> tuple[int, date]:
    return post.author_id, post.created_at.astimezone(UTC).date()


def _values(post: Post) -> list[object]:
    database = connections[DEFAULT_DB_ALIAS]
    prepared = (
        field.get_db_prep_save(getattr(post, field.attname), database) for field in _PREPARED
    )
    return [*_plain_values(post), *prepared]
