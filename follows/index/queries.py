"""Search, filter and order for one's own two lists."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from django.db.models import Value
from django.utils.translation import gettext as _

from accounts.counts.selectors import read_counts
from accounts.models import User
from accounts.search_text import SEARCH_TEXT, Folded
from core.db import sql
from core.errors import Forbidden, Refused
from follows.index.listings import InMemory, Listing, Reversed, SetFilter, WholeSet, members_of
from follows.index.sets import Following, FollowSet
from follows.relations.selectors import FollowStatus

# A cursor by last post is that post's millisecond, and then this many bits of the account's id.
ACCOUNT_BITS = 21
LAST_MILLISECOND = 2 ** (63 - ACCOUNT_BITS) - 2


class Order(StrEnum):
    NEWEST = "newest"
    OLDEST = "oldest"
    LAST_POST = "last_post"
    QUIETEST = "quietest"


@dataclass(frozen=True)
class ListQuery:
    q: str = ""
    status: str = ""
    order: str = Order.NEWEST

    def apply(self, viewer_id: int | None, whole: WholeSet, other_side: FollowSet) -> Listing:
        """The list as asked for. Raises `Refused` on another's, or if it has no sense or bound."""
        if self != AS_IT_IS and viewer_id != whole.of.account_id:
            raise Forbidden(_("q, status and order work only on your own lists."))
        by_post = self.order in (Order.LAST_POST, Order.QUIETEST)
        one_way = (
            FollowStatus.FOLLOWING if isinstance(whole.of, Following) else FollowStatus.FOLLOWER
        )
        if self.status not in ("", FollowStatus.MUTUAL, one_way):
            message = _("This list can be narrowed to mutual or %(status)s.")
            raise Refused(message, parameter="status", status=one_way)
        if not whole.of.in_redis and (self.q or by_post or self.status == one_way):
            raise Refused(_("So many followers can be listed only by newest, oldest or mutual."))

        listing: Listing = whole
        if self.status:
            listing = SetFilter(whole.of, other_side, inside=self.status == FollowStatus.MUTUAL)
        if self.q:
            listing = _matching(listing, self.q)
        if by_post:
            listing = _by_last_post(listing)
        return Reversed(listing) if self.order in (Order.OLDEST, Order.QUIETEST) else listing


AS_IT_IS = ListQuery()


def _matching(listing: Listing, text: str) -> InMemory:
    members = dict(members_of(listing))
    listed = User.objects.filter(sql.is_among("pk", members.values())).alias(text=SEARCH_TEXT)
    named = listed.filter(text__contains=Folded(Value(text.removeprefix("@"))))
    matches = set(named.values_list("pk", flat=True))
    return InMemory({id: account_id for id, account_id in members.items() if account_id in matches})


def _by_last_post(listing: Listing) -> InMemory:
    """Those who never posted come last."""
    account_ids = sorted(account_id for _, account_id in members_of(listing))
    counts = read_counts(account_ids)
    members: dict[int, int] = {}
    for id in account_ids:
        cursor = _post_cursor(id, counts[id].last_post_at if id in counts else None)
        while cursor in members:
            cursor += 1
        members[cursor] = id
    return InMemory(members)


def _post_cursor(account_id: int, posted_at: datetime | None) -> int:
    if posted_at is None:
        return account_id
    millisecond = min(max(int(posted_at.timestamp() * 1000), 1), LAST_MILLISECOND)
    return millisecond << ACCOUNT_BITS | account_id % (1 << ACCOUNT_BITS)
