"""What catching up reads from SQL. Each part has a budget, however long the reader was away."""

from collections.abc import Collection
from datetime import timedelta

from django.utils import timezone

from core.db import sql
from core.db.paging import Window
from feeds.models import IS_NO_MESSAGE_SQL

# The newest posts of the reader's follows, with so many at most by each, and of followed hashtags.
NEWEST, BY_EACH, TAGGED = 600, 30, 100
# Likes, and who rarely posts, are read for so many of the reader's follows, mutuals first.
CLOSEST = 2_000
# Of their latest likes, each has an equal share of this many.
LIKES, MOST_LIKES_EACH = 10_000, 200
# Besides the newest posts, so many of the best liked, and of those by people who rarely post.
BEST_LIKED, RARE = 100, 100
# To post rarely is to have this many posts at most in this time.
RARE_POSTS, RARE_TIME = 4, timedelta(days=30)

# As in `timelines.history`, LATERAL and ANY hold the planner to each account's index.
_LIKES = """
    SELECT post_id, array_agg(liker.id) FROM account AS liker, LATERAL (
        SELECT post_id FROM post_like WHERE account_id = ANY(ARRAY[liker.id])
        ORDER BY account_id DESC, id DESC LIMIT %s
    ) AS latest WHERE liker.id = ANY(%s::bigint[]) AND state = 'present' GROUP BY post_id
"""
_RARE = f"""
    SELECT id FROM unnest(%(author_ids)s::bigint[]) AS author (author_id), LATERAL (
        SELECT array_agg(id) FILTER (WHERE original_id IS NULL) AS ids,
            count(*) FILTER (WHERE created_at > %(since)s) AS lately
        FROM (
            SELECT id, original_id, created_at FROM post
            WHERE author_id = ANY(ARRAY[author.author_id]) AND {IS_NO_MESSAGE_SQL}
            ORDER BY author_id DESC, id DESC LIMIT {RARE_POSTS + 1}
        ) AS latest
    ) AS own, unnest(ids) AS id
    WHERE lately <= {RARE_POSTS} AND id > %(above)s AND id < %(below)s ORDER BY id DESC LIMIT {RARE}
"""


def latest_likes(account_ids: Collection[int]) -> dict[int, list[int]]:
    """Who of them likes each post."""
    each = min(LIKES // max(len(account_ids), 1), MOST_LIKES_EACH)
    return dict(sql.rows(_LIKES, [each, sql.id_array(account_ids)]))


def rare_post_ids(author_ids: Collection[int], window: Window) -> set[int]:
    """The latest posts in a window by those of these who rarely post."""
    asked = {"author_ids": sql.id_array(author_ids), "since": timezone.now() - RARE_TIME}
    return {id for (id,) in sql.rows(_RARE, asked | vars(window))}
