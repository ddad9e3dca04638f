from django.utils import timezone

from follows.models import Block, Mute
from follows.relations.selectors import Relationship, page_of_rows
from socialgraph.core.paging import Cursor, Page


def blocked_accounts(account_id: int, cursor: Cursor) -> Page[Relationship]:
    return page_of_rows(account_id, cursor, Block.objects.all(), "target_id", account_id=account_id)


def muted_accounts(account_id: int, cursor: Cursor) -> Page[Relationship]:
    lasting = Mute.objects.exclude(expires_at__lte=timezone.now())
    return page_of_rows(account_id, cursor, lasting, "target_id", account_id=account_id)
