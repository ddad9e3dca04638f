"""The posts that may not be in every inbox yet. Readers add them to their own page.

A post is on the list from its own commit until its push is recorded as done, which is why it is in
every follower's feed as soon as it is answered, whatever the workers are doing.

Every reader wants it and every post changes it, so it is changed in place. Changes reach the cache
in any order, and one that comes out of turn deletes it.
"""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from core import outbox
from core.cache.values import TTL_SECONDS, CachedValues, Fetched
from core.db import sql
from core.db.paging import Window
from core.redis.calls import Script
from feeds.models import IS_NO_MESSAGE_SQL, Post

# Past this the workers are far behind, and SQL serves a page for less than the list would cost.
LONGEST = 200
SCOPE = "site"

# One statement, so that the newest id and the list are of one moment.
_LOAD = f"""
    SELECT coalesce(max(id), 0), NULL::bigint FROM post WHERE {IS_NO_MESSAGE_SQL}
    UNION ALL (SELECT id, author_id FROM post WHERE awaits_push ORDER BY id LIMIT {LONGEST + 1})
"""

# A lease, whose reader may have missed this change, is no JSON. An overlong list is not whole.
_CHANGE = f"""
    local is_json, list = pcall(cjson.decode, redis.pcall('GET', KEYS[1]))
    if not (is_json and type(list) == 'table') then return redis.call('UNLINK', KEYS[1]) end
    local waiting, newest, size = list.authors_by_post, tonumber(list.newest), 0
    if not newest or type(waiting) ~= 'table' then return redis.call('UNLINK', KEYS[1]) end
    for _ in pairs(waiting) do size = size + 1 end
    if size > {LONGEST} or not change(list, waiting, newest) then
        return redis.call('UNLINK', KEYS[1])
    end
    redis.call('SET', KEYS[1], cjson.encode(list), 'EX', {TTL_SECONDS})
"""
# The id before them, and then each post's id and its author's.
_ADD = Script(f"""
    local function change(list, waiting, newest)
        if newest >= tonumber(ARGV[2]) then return true end
        if newest < tonumber(ARGV[1]) then return false end
        for i = 2, #ARGV, 2 do waiting[ARGV[i]], list.newest = tonumber(ARGV[i + 1]), ARGV[i] end
        return true
    end {_CHANGE}
""")
# The lowest `newest` that has heard of them all and outlasts them, and then their ids.
_REMOVE = Script(f"""
    local function change(list, waiting, newest)
        for i = 2, #ARGV do waiting[ARGV[i]] = nil end
        return newest >= tonumber(ARGV[1])
    end {_CHANGE}
""")


class PullList(msgspec.Struct, frozen=True):
    authors_by_post: dict[int, int]
    newest: str
    """The id of the site's newest post. As text, since Lua's JSON would round it."""

    @property
    def newest_id(self) -> int:
        """A reader shows none above it, or a poll from there could pass over another."""
        return int(self.newest)

    @property
    def is_overlong(self) -> bool:
        return len(self.authors_by_post) > LONGEST

    def capped(self, window: Window) -> Window:
        """The window up to the newest id."""
        return replace(window, below=min(window.below, self.newest_id + 1))


def _load(scopes: Sequence[str]) -> dict[str, PullList]:
    rows = sql.prepared(_LOAD, [])
    waiting = {id: author_id for id, author_id in rows if author_id}
    return {SCOPE: PullList(waiting, str(max(id for id, _ in rows)))}


PULL_LIST = CachedValues("pull_list", id_type=str, shape=PullList, load=_load)


def read(fetched: Fetched | None = None) -> PullList:
    return PULL_LIST.get_many([SCOPE], fetched)[SCOPE]


def add(posts: Sequence[Post], *, previous_id: int) -> None:
    """New posts, in the order of their ids. No post has one between `previous_id` and theirs."""
    pairs = (id for post in posts for id in (post.pk, post.author_id))
    outbox.update(_ADD([PULL_LIST.key(SCOPE)], previous_id, *pairs))


def remove_pushed(post_id: int) -> None:
    outbox.update(_REMOVE([PULL_LIST.key(SCOPE)], post_id, post_id))


def remove_deleted(posts: Sequence[Post]) -> None:
    waiting = [post.pk for post in posts if post.awaits_push]
    outbox.update(_REMOVE([PULL_LIST.key(SCOPE)], max(post.pk for post in posts) + 1, *waiting))


def forget() -> None:
    """For posts that come in any other way."""
    PULL_LIST.forget([SCOPE])
