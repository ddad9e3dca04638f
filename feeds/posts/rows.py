"""What goes with a new row of `post`, whether it comes alone or in bulk."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC

from django.db import DEFAULT_DB_ALIAS, connections

from feeds.models import Hashtag, Post, Visibility
from feeds.posts import text
from socialgraph.core import sql

# The row stays locked until the commit, so one author's entries take their ids in this order too.
_TALLY = """
    INSERT INTO post_tally AS tally (author_id, day, entries)
    SELECT * FROM unnest(%s::bigint[], %s::date[], %s::int[])
    ON CONFLICT (author_id, day) DO UPDATE SET entries = tally.entries + excluded.entries
    RETURNING author_id, day, entries
"""
_NEW_IDS = "SELECT nextval(pg_get_serial_sequence('post', 'id')) FROM generate_series(1, %s)"


def insert(posts: Sequence[Post]) -> None:
    """`Post.save` would lead back here."""
    _give_places(posts)
    Post.objects.bulk_create(posts)
    index_hashtags(posts)


def copy(posts: Sequence[Post]) -> None:
    """As `insert`, and several times faster for thousands."""
    _give_places(posts)
    for post, (id,) in zip(posts, sql.rows(_NEW_IDS, [len(posts)]), strict=True):
        post.pk = id
    fields, database = Post._meta.fields, connections[DEFAULT_DB_ALIAS]
    sql.copy(
        f"post ({', '.join(field.attname for field in fields)})",
        (
            [f.get_db_prep_save(getattr(post, f.attname), database) for f in fields]
            for post in posts
        ),
    )
    index_hashtags(posts)


def _give_places(posts: Sequence[Post]) -> None:
    """Each its place in its author's day."""
    days = [(post.author_id, post.created_at.astimezone(UTC).date()) for post in posts]
    wanted = sql.columns((*day, entries) for day, entries in Counter(days).items())
    last_place = {(author_id, day): n for author_id, day, n in sql.rows(_TALLY, wanted)}
    for post, day in zip(reversed(posts), reversed(days), strict=True):
        post.place_in_day = last_place[day]
        last_place[day] -= 1


def index_hashtags(posts: Sequence[Post]) -> None:
    listed = [post for post in posts if post.visibility == Visibility.PUBLIC]
    Hashtag.objects.bulk_create(
        Hashtag(name=name, post_id=post.pk) for post in listed for name in text.hashtags(post.text)
    )
