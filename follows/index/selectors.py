"""An account's lists, and those made from them. Each row carries the viewer's relationship."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from django.utils.translation import gettext as _

from accounts.cache import Account
from accounts.profiles.selectors import account_by_id
from follows.index.algebra import Joined, Listing, Sifted, Whole
from follows.index.sets import Followers, Following, FollowSet
from follows.index.tidying import Tidy
from follows.relations.selectors import Relationship, relationship, relationships_by_id
from socialgraph.core import sql
from socialgraph.core.errors import Forbidden
from socialgraph.core.paging import Cursor, Page, fill_page

AS_IT_IS = Tidy()

# IS TRUE has the ids hashed, where a join might compare each with each block.
_HIDDEN = """
    SELECT id FROM account WHERE (hides_lists OR state <> 'present') AND id <> %(me)s
    AND id = ANY((SELECT %(ids)s::bigint[])::bigint[])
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
    """Whom `may_see_lists` refuses, or the viewer blocks: in SQL, for a search over thousands."""
    if not account_ids:
        return set()
    rows = sql.lookup(_HIDDEN, {"me": viewer_id, "ids": sql.id_array(account_ids)})
    return {id for (id,) in rows}


def followers(
    viewer_id: int | None, account: Account, cursor: Cursor, tidy: Tidy = AS_IT_IS
) -> Page[Relationship]:
    whole = Whole(Followers.of(account), account.counts.followers)
    return _page(viewer_id, account, cursor, _tidied(viewer_id, whole, Following(account.id), tidy))


def following(
    viewer_id: int | None, account: Account, cursor: Cursor, tidy: Tidy = AS_IT_IS
) -> Page[Relationship]:
    whole = Whole(Following(account.id), account.counts.following)
    return _page(viewer_id, account, cursor, _tidied(viewer_id, whole, Followers.of(account), tidy))


def mutuals(viewer_id: int | None, account: Account, cursor: Cursor) -> Page[Relationship]:
    """Those whom it follows and is followed by."""
    return _page(viewer_id, account, cursor, Sifted(Following(account.id), Followers.of(account)))


def common_following(viewer_id: int, account: Account, cursor: Cursor) -> Page[Relationship]:
    """Those whom both follow, in the order of the viewer's own list."""
    return _page(viewer_id, account, cursor, Sifted(Following(viewer_id), Following(account.id)))


def followers_you_know(viewer_id: int, account: Account, cursor: Cursor) -> Page[Relationship]:
    """Its followers whom the viewer follows, in the order of the viewer's own list."""
    return _page(viewer_id, account, cursor, Sifted(Following(viewer_id), Followers.of(account)))


def new_to_you(viewer_id: int, account: Account, cursor: Cursor) -> Page[Relationship]:
    """Those whom it follows and the viewer does not, who may include the viewer."""
    return _page(viewer_id, account, cursor, _not_followed(viewer_id, account))


def all_following(viewer_id: int, account: Account, cursor: Cursor) -> Page[Relationship]:
    """Those whom either follows. One that both follow stands where the viewer's follow does."""
    own = Whole(Following(viewer_id), account_by_id(viewer_id).counts.following)
    return _page(viewer_id, account, cursor, Joined(own, _not_followed(viewer_id, account)))


def _not_followed(viewer_id: int, account: Account) -> Listing:
    return Sifted(Following(account.id), Following(viewer_id), inside=False)


def _tidied(viewer_id: int | None, whole: Whole, other_side: FollowSet, tidy: Tidy) -> Listing:
    if tidy != AS_IT_IS and viewer_id != whole.of.account_id:
        raise Forbidden(_("q, status and order work only on your own lists."))
    return tidy.apply(whole, other_side)


def _page(
    viewer_id: int | None, account: Account, cursor: Cursor, listing: Listing
) -> Page[Relationship]:
    if not may_see_lists(viewer_id, relationship(viewer_id, account)):
        return Page([], total=0)
    page = fill_page(cursor, listing.within, partial(relationships_by_id, viewer_id))
    return replace(page, total=listing.size)
