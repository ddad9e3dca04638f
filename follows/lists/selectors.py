from collections.abc import Collection

from django.utils.translation import gettext as _

from core.db.paging import Cursor, Page
from core.errors import NotFound
from follows.models import FollowList, ListMember
from follows.relations.selectors import Relationship, page_of_rows


def lists_of(owner_id: int, *, holding: int | None = None) -> list[FollowList]:
    lists = FollowList.objects.filter(owner_id=owner_id).order_by("title", "id")
    return list(lists if holding is None else lists.filter(members__account_id=holding))


def lists_holding(account_id: int, *, among: Collection[int]) -> list[int]:
    members = ListMember.objects.filter(account_id=account_id, follow_list_id__in=among)
    return list(members.values_list("follow_list_id", flat=True))


def own_list(owner_id: int, list_id: int) -> FollowList:
    """Raises `NotFound`, for another's list too."""
    if found := FollowList.objects.filter(owner_id=owner_id, pk=list_id).first():
        return found
    raise NotFound(_("You have no such list."))


def member_ids(follow_list: FollowList) -> set[int]:
    return set(follow_list.members.values_list("account_id", flat=True))


def members(follow_list: FollowList, cursor: Cursor) -> Page[Relationship]:
    rows = ListMember.objects.all()
    return page_of_rows(
        follow_list.owner_id, cursor, rows, "account_id", follow_list_id=follow_list.pk
    )
