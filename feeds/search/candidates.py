"""The posts that may match a query, from the index."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.utils import timezone

from accounts.models import Visibility
from core.db import sql
from core.db.paging import Window
from feeds.models import IS_OPEN_SQL
from feeds.posts import terms
from feeds.posts.services import ids
from feeds.search.query import Query, Scope
from feeds.timelines.dates import first_id_since
from follows.index.selectors import followee_ids_of, followers_among

# GIN gives every match, in no order, which for a common word is most of the table. So posts are
# first read in order, this many for each that is wanted. Only a rarer word goes to the index.
READ_FOR_EACH = 400
# Between the time of a post and its taking an id, it may wait for locks.
ID_DELAY = timedelta(minutes=1)

_WITHIN = "id > %(above)s AND id < %(below)s"
_IN_ORDER = f"""
    SELECT * FROM search_entry WHERE {_WITHIN}
    ORDER BY id {{order}} LIMIT {READ_FOR_EACH} * %(size)s::int
"""

# The rules decide all of this again. But what they leave out would use up a page's budget, and its
# cursor would tell of hidden matches.
_IN_AUDIENCE = f"""CASE
    WHEN {IS_OPEN_SQL} OR author_id = %(me)s OR terms @> %(to_me)s::int[] THEN true
    WHEN visibility = '{Visibility.FOLLOWERS}' THEN author_id = ANY(%(followee_ids)s::bigint[])
    WHEN visibility = '{Visibility.MUTUALS}' THEN author_id = ANY(%(mutual_ids)s::bigint[])
    WHEN visibility = '{Visibility.TOPICS}' THEN EXISTS (
        SELECT FROM post WHERE post.id = entry.id
        AND topic_ids && (%(followee_ids)s::bigint[] || %(me)s::bigint) OFFSET 0
    )
END"""
_BY_AUTHOR = """author_id = %(me)s OR EXISTS (
    SELECT FROM account WHERE account.id = author_id AND searchable AND state = 'present' OFFSET 0
) AND NOT EXISTS (
    SELECT FROM block WHERE account_id = %(me)s AND target_id = author_id
    UNION ALL SELECT FROM block WHERE account_id = author_id AND target_id = %(me)s
    UNION ALL SELECT FROM mute WHERE account_id = %(me)s AND target_id = author_id
    AND %(heeds_mutes)s AND coalesce(expires_at > %(now)s, true) OFFSET 0
)"""
# Each OFFSET keeps the planner to these steps. Else it may walk the whole table in the hope of an
# early match, or ask about the author of every match.
_FIND = f"""
    SELECT id FROM (
        SELECT id, author_id FROM (
            SELECT id, author_id FROM {{source}} AS entry
            WHERE {_WITHIN} AND {{conditions}} OFFSET 0
        ) AS found ORDER BY id {{order}} OFFSET 0
    ) AS entry WHERE {_BY_AUTHOR} ORDER BY id {{order}} LIMIT %(size)s
"""
_HAS_RUN = """EXISTS (
    SELECT FROM unnest(array_positions(terms, (%({run})s::int[])[1])) AS start
    WHERE terms[start : start + cardinality(%({run})s::int[]) - 1] = %({run})s::int[]
)"""
_BOOKMARKED = "SELECT post_id FROM bookmark WHERE account_id = %(me)s"
_IN_SCOPE = {
    Scope.ALL: "true",
    Scope.MINE: "author_id = %(me)s",
    Scope.FOLLOWS: "author_id = ANY(%(followee_ids)s::bigint[])",
    Scope.MUTUALS: "author_id = ANY(%(mutual_ids)s::bigint[])",
    Scope.BOOKMARKS: f"id IN ({_BOOKMARKED})",
    Scope.LIBRARY: f"""id IN (
        {_BOOKMARKED} UNION ALL SELECT post_id FROM post_like WHERE account_id = %(me)s
        UNION ALL SELECT id FROM search_entry WHERE author_id = %(me)s
    )""",
}


class SearchCandidates:
    """Gives the post ids in a window of one search. It serves the rounds of one page."""

    def __init__(self, viewer_id: int | None, query: Query) -> None:
        followee_ids = followee_ids_of(viewer_id) if viewer_id else []
        mutual_ids = followers_among(viewer_id or 0, followee_ids)
        wanted, unwanted = query.wanted, query.unwanted
        needed = wanted.traits.union(*map(terms.of_phrase, wanted.phrases))
        barred = unwanted.traits | {words[0].plain for words in unwanted.phrases if not words[1:]}
        runs = {
            f"run{n}": sql.id_array(map(terms.number, terms.of_phrase(phrase)))
            for n, phrase in enumerate(wanted.phrases)
            if phrase[2:]
        }
        self._values: dict[str, Any] = {
            **runs,
            "me": viewer_id or 0,
            "to_me": [terms.number(terms.of_addressee(viewer_id or 0))],
            "followee_ids": sql.id_array(followee_ids),
            "mutual_ids": sql.id_array(mutual_ids),
            "terms": sql.id_array(map(terms.number, needed)),
            "barred_terms": sql.id_array(map(terms.number, barred)),
            "author_ids": sql.id_array(wanted.author_ids),
            "barred_ids": sql.id_array(unwanted.author_ids),
            "heeds_mutes": query.heeds_mutes,
            "now": timezone.now(),
            "since": query.since,
            "until": query.until,
        }
        conditions = {
            "terms @> %(terms)s::int[]": needed,
            "author_id = ANY(%(author_ids)s::bigint[])": wanted.author_ids,
            **{_HAS_RUN.format(run=name): True for name in runs},
            "NOT terms && %(barred_terms)s::int[]": barred,
            "author_id <> ALL(%(barred_ids)s::bigint[])": unwanted.author_ids,
            "created_at >= %(since)s": query.since,
            "created_at < %(until)s": query.until,
            _IN_SCOPE[query.scope]: True,
            IS_OPEN_SQL if query.is_open_only else _IN_AUDIENCE: True,
        }
        self._conditions = " AND ".join(each for each, applies in conditions.items() if applies)
        self._above = first_id_since(query.since) - 1 if query.since else 0
        self._below = query.until and ids.first_id_at(max(query.until, ids.EARLIEST) + ID_DELAY)

    def __call__(self, window: Window) -> dict[int, int]:
        below = min(window.below, self._below or window.below)
        window = replace(window, above=max(window.above, self._above), below=below)
        found = self._find(f"({_IN_ORDER})", window)
        return found if len(found) == window.size else self._find("search_entry", window)

    def _find(self, source: str, window: Window) -> dict[int, int]:
        order = "ASC" if window.ascending else "DESC"
        parts = {"source": source.format(order=order), "conditions": self._conditions}
        statement = _FIND.format(order=order, **parts)
        return {id: id for (id,) in sql.rows(statement, self._values | vars(window))}
