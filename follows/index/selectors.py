"""Lists of accounts. Each row carries the viewer's relationship with it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from accounts.cache import Account
from follows.index import algebra
from follows.index.sets import Followers, Following
from follows.relations.selectors import Relationship, relationships_by_id
from socialgraph.core.paging import Cursor, Page, Window, fill_page


def followers(viewer_id: int | None, account: Account, cursor: Cursor) -> Page[Relationship]:
    candidates = partial(algebra.members, Followers(account.id))
    return _page(viewer_id, cursor, candidates, total=account.counts.followers)


def following(viewer_id: int | None, account: Account, cursor: Cursor) -> Page[Relationship]:
    candidates = partial(algebra.members, Following(account.id))
    return _page(viewer_id, cursor, candidates, total=account.counts.following)


def common_following(viewer_id: int, account: Account, cursor: Cursor) -> Page[Relationship]:
    """Those whom both follow, in the order of the viewer's own list."""
    both = Following(viewer_id), Following(account.id)
    return _page(
        viewer_id, cursor, partial(algebra.common, *both), total=algebra.common_size(*both)
    )


def _page(
    viewer_id: int | None,
    cursor: Cursor,
    candidates: Callable[[Window], Mapping[int, int]],
    *,
    total: int,
) -> Page[Relationship]:
    page = fill_page(cursor, candidates, partial(relationships_by_id, viewer_id))
    return replace(page, total=total)
