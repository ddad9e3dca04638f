from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from feeds.models import Post
from socialgraph.core.cache.values import CachedValues


@dataclass(frozen=True, slots=True)
class CachedPost:
    id: int
    author_id: int
    text: str
    created_at: datetime


def _load(ids: Sequence[int]) -> dict[int, CachedPost | None]:
    rows = Post.objects.filter(pk__in=ids).values_list("id", "author_id", "text", "created_at")
    # A deleted post stays in inboxes, so its absence is cached too.
    return dict.fromkeys(ids) | {row[0]: CachedPost(*row) for row in rows}


POSTS = CachedValues("post", id_type=int, shape=CachedPost | None, load=_load)
