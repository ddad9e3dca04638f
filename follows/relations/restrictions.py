"""Blocks and mutes. Each service says whether it changed anything.

As in Mastodon, blocking or muting oneself does nothing. A suspended account can be blocked.
"""

from datetime import datetime
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.states import require_not_deleted, require_not_owner
from core import outbox
from core.db import locks
from core.errors import Refused
from follows.models import Block, Mute, Restriction
from follows.relations import rows
from follows.signals import blocked, relationships_changed, unblocked


def block(*, account_id: int, target_id: int) -> bool:
    """Block an account, which ends the follows and requests both ways. Raises `Refused`."""
    if account_id == target_id:
        return False
    key = (account_id, target_id)
    with outbox.atomic(account_id):
        added = _add(Block(account_id=account_id, target_id=target_id))
        rows.end([key, (target_id, account_id)])
        if added:
            blocked.send(Block, account_id=account_id, target_id=target_id)
        return added


def unblock(*, account_id: int, target_id: int) -> bool:
    return _remove(Block, account_id, target_id)


def mute(
    *,
    account_id: int,
    target_id: int,
    hides_notifications: bool = True,
    expires_at: datetime | None = None,
) -> bool:
    """Mute an account. A repeat sets the mute's terms anew. Raises `Refused`."""
    if account_id == target_id:
        return False
    accounts = {"account_id": account_id, "target_id": target_id}
    terms = {"hides_notifications": hides_notifications, "expires_at": expires_at}
    with outbox.atomic(account_id):
        if _add(Mute(**accounts, **terms)):
            return True
        if changed := Mute.objects.filter(**accounts).exclude(**terms).update(**terms):
            relationships_changed.send(Mute, keys=[(account_id, target_id)], is_private=True)
        return bool(changed)


def unmute(*, account_id: int, target_id: int) -> bool:
    return _remove(Mute, account_id, target_id)


def delete_rows(wanted: QuerySet[Any]) -> bool:
    """Remove these blocks, mutes or notes, under their accounts' locks. Says if there were any."""
    if not (found := list(wanted)):
        return False
    model = wanted.model
    model.rows.filter(pk__in=[row.pk for row in found]).delete()
    relationships_changed.send(
        model, keys=[row.key for row in found], is_private=model is not Block
    )
    for row in found if model is Block else ():
        unblocked.send(Block, account_id=row.account_id, target_id=row.target_id)
    return True


def _add(row: Restriction) -> bool:
    key = (row.account_id, row.target_id)
    locks.acquire(shared=key, quotas=[row.account_id], pairs=[key])
    states = require_not_deleted(key).values()
    if isinstance(row, Block):
        require_not_owner(row.account_id, states)
    own_mutes = Mute.objects.filter(account_id=row.account_id)
    # Mutes that have run out make room here. Nothing else needs them gone.
    delete_rows(own_mutes.filter(expires_at__lte=timezone.now()))
    if type(row).objects.filter(account_id=row.account_id, target_id=row.target_id).exists():
        return False
    held = own_mutes.count() + Block.objects.filter(account_id=row.account_id).count()
    if held >= (limit := settings.SOCIALGRAPH_MAX_BLOCKS):
        message = _("An account can have %(limit)d blocks and mutes at most, together.")
        raise Refused(message, limit=limit)
    row.save_row()
    relationships_changed.send(type(row), keys=[key], is_private=not isinstance(row, Block))
    return True


def _remove(model: type[Restriction], account_id: int, target_id: int) -> bool:
    key = (account_id, target_id)
    with outbox.atomic(account_id):
        locks.acquire(shared=key, pairs=[key])
        return delete_rows(model.objects.filter(account_id=account_id, target_id=target_id))
