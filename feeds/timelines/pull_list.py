"""The posts that may not be in every inbox yet. Readers add them to their own page.

A post is on the list from its own commit until its push is recorded as done, which is why it is in
every follower's feed as soon as it is answered, whatever the workers are doing.
"""

from collections.abc import Sequence

from feeds.models import Post
from socialgraph.core.cache.values import CachedValues

# Past this the workers are far behind, and SQL serves a page for less than the list would cost.
LONGEST = 200

AuthorsByPost = dict[int, int]


def _load(_: Sequence[None]) -> dict[None, AuthorsByPost]:
    rows = Post.objects.filter(awaits_push=True).order_by("id").values_list("id", "author_id")
    return {None: dict(rows[: LONGEST + 1])}


_LIST = CachedValues(key=lambda _: "pull_list", load=_load, shape=AuthorsByPost)


def read() -> AuthorsByPost | None:
    """`None` if it is overlong."""
    posts = _LIST.get_many([None])[None]
    return posts if len(posts) <= LONGEST else None


def forget() -> None:
    _LIST.forget([None])
