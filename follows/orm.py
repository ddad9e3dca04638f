"""What the ORM's `save` and `delete` do for follows, requests, blocks, mutes and notes.

Saving a follow is an operator's act: it needs no approval, and no part of the daily limit.
"""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from core.db import locks
from core.db.models import delete_by_service, save_by_service
from core.errors import Refused
from follows.models import AbstractFollow, Block, DirectedRow, Follow, FollowRequest, Mute, Note
from follows.relations import restrictions, services
from follows.relations.notes import set_note


@save_by_service.register(DirectedRow)
@transaction.atomic
def save_directed_row(row: DirectedRow, **options: Any) -> None:
    if not _lock_and_find(row) and row.pk:
        raise Refused(_("This cannot be moved or revived. Delete it and make another."))
    if (update_fields := options.get("update_fields")) is not None:
        names = [each.name for each in row._meta.fields if not each.is_relation]
        row.refresh_from_db(fields=[name for name in names if name not in update_fields])
    _write(row)
    if _stored(row).update(created_at=row.created_at):
        row.pk = _stored(row).get().pk
        row._state.adding, row._state.db = False, _stored(row).db
    elif isinstance(row, FollowRequest):
        raise Refused(
            _("Only a locked account can be asked, and only by one that does not follow it.")
        )
    else:
        raise Refused(_("An account cannot do this to itself."))


@delete_by_service.register(DirectedRow)
@transaction.atomic
def delete_directed_row(row: DirectedRow) -> bool:
    is_stored, (one, other), row.pk = _lock_and_find(row), row.key, None
    if not is_stored:
        return False
    if isinstance(row, AbstractFollow):
        return services.unfollow(follower_id=one, followee_id=other)
    if isinstance(row, Note):
        return set_note(account_id=one, target_id=other, text="")
    lift = restrictions.unblock if isinstance(row, Block) else restrictions.unmute
    return lift(account_id=one, target_id=other)


def _write(row: DirectedRow) -> None:
    match row:
        case Follow() | FollowRequest():
            services.follow(
                follower_id=row.follower_id,
                followee_id=row.followee_id,
                shows_reposts=row.shows_reposts,
                notifies=row.notifies,
                daily_cap=row.daily_cap,
                approved=isinstance(row, Follow),
                enforce_daily_limit=False,
            )
        case Block():
            restrictions.block(account_id=row.account_id, target_id=row.target_id)
        case Mute():
            restrictions.mute(
                account_id=row.account_id,
                target_id=row.target_id,
                hides_notifications=row.hides_notifications,
                expires_at=row.expires_at,
            )
        case Note() if row.text:
            set_note(account_id=row.account_id, target_id=row.target_id, text=row.text)
        case Note():
            raise Refused(_("A note cannot be blank. Delete it instead."))
        case _:
            raise Refused(_("Only the site makes these."))


def _lock_and_find(row: DirectedRow) -> bool:
    """Whether it is stored. It takes the service's locks, so that the answer still holds there."""
    locks.acquire(shared=row.key, quotas=row.key[:1], pairs=[row.key])
    return row.pk is not None and _stored(row).filter(pk=row.pk).exists()


def _stored(row: DirectedRow) -> QuerySet[Any]:
    return type(row).objects.filter(**dict(zip(row.KEY, row.key, strict=True)))
