from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from follows.models import Block, Follow, Mute
from follows.relations.selectors import Relationship, page_of_rows
from socialgraph.core.paging import Cursor, Page


def blocked_accounts(account_id: int, cursor: Cursor) -> Page[Relationship]:
    return page_of_rows(account_id, cursor, Block.objects.all(), "target_id", account_id=account_id)


def muted_accounts(account_id: int, cursor: Cursor) -> Page[Relationship]:
    return page_of_rows(account_id, cursor, _lasting_mutes(), "target_id", account_id=account_id)


def unmuted_followee_ids(account_id: int) -> list[int]:
    muted = _lasting_mutes().filter(account_id=account_id).values("target_id")
    follows = Follow.objects.filter(follower_id=account_id).exclude(followee_id__in=muted)
    return list(follows.values_list("followee_id", flat=True))


def is_unheard(account_id: int, other: OuterRef) -> Q:
    """For another table's query: a block either way, or a mute, hides `other`'s notifications."""
    return Q(
        Exists(
            _lasting_mutes().filter(
                account_id=account_id, target_id=other, hides_notifications=True
            )
        )
        | Exists(Block.objects.filter(account_id=account_id, target_id=other))
        | Exists(Block.objects.filter(account_id=other, target_id=account_id))
    )


def _lasting_mutes() -> QuerySet[Mute]:
    return Mute.objects.exclude(expires_at__lte=timezone.now())
