"""The posts that may not be in every inbox yet. Readers add them to their own page.

A post is on the list from its own commit until its push is recorded as done, which is why it is in
every follower's feed as soon as it is answered, whatever the workers are doing.
"""

from collections.abc import Sequence

from feeds.models import Post
from socialgraph.core.cache.values import CachedValues

# Past this the workers are far behind, and SQL serves a page for less than the list would cost.
LONGEST = 200
SCOPE = "site"

AuthorsByPost = dict[int, int]


def _load(scopes: Sequence[str]) -> dict[str, AuthorsByPost]:
    rows = Post.objects.filter(awaits_push=True).order_by("id").values_list("id", "author_id")
    return {SCOPE: dict(rows[: LONGEST + 1])}


PULL_LIST = CachedValues("pull_list", id_type=str, shape=AuthorsByPost, load=_load)


def read() -> AuthorsByPost | None:
    """`None` if it is overlong."""
    posts = PULL_LIST.get(SCOPE) or {}
    return posts if len(posts) <= LONGEST else None


def forget() -> None:
    PULL_LIST.forget([SCOPE])
