"""An account's lists, and those made from them. Each row carries the viewer's relationship."""

from collections.abc import Collection
from dataclasses import replace

from accounts.profiles.cache import Account
from accounts.profiles.selectors import account_by_id
from core.cache import sets
from core.db import sql
from core.db.paging import Cursor, Page, Window
from follows.index.listings import Joined, Listing, SetFilter, WholeSet
from follows.index.queries import AS_IT_IS, ListQuery
from follows.index.sets import Followers, Following
from follows.relations.selectors import Relationship, page_of_accounts, relationship

# IS TRUE has the ids hashed, where a join might compare each with each block.
_HIDDEN = """
    SELECT id FROM account WHERE (hides_lists OR is_topic OR state <> 'present')
    AND id <> %(me)s AND id = ANY((SELECT %(ids)s::bigint[])::bigint[])
    UNION ALL SELECT id FROM (
        SELECT target_id FROM block WHERE account_id = %(me)s
        UNION ALL SELECT account_id FROM block WHERE target_id = %(me)s
    ) AS blocked (id) WHERE (id IN (SELECT unnest((SELECT %(ids)s::bigint[])))) IS TRUE
"""


def may_see_lists(viewer_id: int | None, owner: Relationship) -> bool:
    """The one judge of who sees an account's lists, or anything worked out from them."""
    account = owner.account
    return account.id == viewer_id or not (
        account.hides_lists or account.suspended or owner.theirs.blocks
    )


def hidden_among(viewer_id: int, account_ids: Collection[int]) -> set[int]:
    """Those that join nobody to the viewer: topics, and whom `may_see_lists` or a block rules out.

    It is in SQL, for a search over thousands.
    """
    if not account_ids:
        return set()
    rows = sql.prepared(_HIDDEN, {"me": viewer_id, "ids": sql.id_array(account_ids)})
    return {id for (id,) in rows}


def followers(
    viewer_id: int | None, account: Account, cursor: Cursor, query: ListQuery = AS_IT_IS
) -> Page[Relationship]:
    whole = WholeSet(Followers.of(account), account.counts.followers)
    return _page(viewer_id, account, cursor, query.apply(viewer_id, whole, Following(account.id)))


def following(
    viewer_id: int | None, account: Account, cursor: Cursor, query: ListQuery = AS_IT_IS
) -> Page[Relationship]:
    whole = WholeSet(Following(account.id), account.counts.following)
    return _page(viewer_id, account, cursor, query.apply(viewer_id, whole, Followers.of(account)))


def mutuals(viewer_id: int | None, account: Account, cursor: Cursor) -> Page[Relationship]:
    """Those whom it follows and is followed by."""
    return _page(
        viewer_id, account, cursor, SetFilter(Following(account.id), Followers.of(account))
    )


def common_following(viewer_id: int, account: Account, cursor: Cursor) -> Page[Relationship]:
    """Those whom both follow, in the order of the viewer's own list."""
    return _page(viewer_id, account, cursor, SetFilter(Following(viewer_id), Following(account.id)))


def followers_you_know(viewer_id: int, account: Account, cursor: Cursor) -> Page[Relationship]:
    """Its followers whom the viewer follows, in the order of the viewer's own list."""
    return _page(viewer_id, account, cursor, SetFilter(Following(viewer_id), Followers.of(account)))


def new_to_you(viewer_id: int, account: Account, cursor: Cursor) -> Page[Relationship]:
    """Those whom it follows and the viewer does not, who may include the viewer."""
    return _page(viewer_id, account, cursor, _not_followed(viewer_id, account))


def all_following(viewer_id: int, account: Account, cursor: Cursor) -> Page[Relationship]:
    """Those whom either follows. One that both follow stands where the viewer's follow does."""
    own = WholeSet(Following(viewer_id), account_by_id(viewer_id).counts.following)
    return _page(viewer_id, account, cursor, Joined(own, _not_followed(viewer_id, account)))


def _not_followed(viewer_id: int, account: Account) -> Listing:
    return SetFilter(Following(account.id), Following(viewer_id), inside=False)


def _page(
    viewer_id: int | None, account: Account, cursor: Cursor, listing: Listing
) -> Page[Relationship]:
    if not may_see_lists(viewer_id, relationship(viewer_id, account)):
        return Page([], total=0)
    page = page_of_accounts(viewer_id, cursor, listing.within)
    return replace(page, total=listing.size)


def followee_ids_of(account_id: int) -> list[int]:
    own = Following(account_id)
    found = sets.by_score(own, Window(size=2**31))
    return list((own.everyone() if found is None else found).values())


def followers_among(account_id: int, other_ids: Collection[int]) -> set[int]:
    own = Followers(account_id)
    found = sets.among(own, other_ids)
    return set(own.probe(other_ids).values()) if found is None else found
