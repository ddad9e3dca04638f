from django.db.models import QuerySet
from django.utils import timezone

from follows.models import Block, Mute
from follows.relations.selectors import Relationship, page_of_rows
from socialgraph.core.paging import Cursor, Page


def blocked_accounts(account_id: int, cursor: Cursor) -> Page[Relationship]:
    return page_of_rows(
        account_id, cursor, Block.objects.filter(account_id=account_id), "target_id"
    )


def muted_accounts(account_id: int, cursor: Cursor) -> Page[Relationship]:
    return page_of_rows(account_id, cursor, lasting_mutes(account_id), "target_id")


def lasting_mutes(account_id: int) -> QuerySet[Mute]:
    return Mute.objects.filter(account_id=account_id).exclude(expires_at__lte=timezone.now())
