"""Blocks and mutes. Each service says whether it changed anything.

As in Mastodon, blocking or muting oneself does nothing. A suspended account can be blocked.
"""

from datetime import datetime

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.standing import standings
from follows.models import Block, Mute, Restriction
from follows.relations import ties
from follows.relations.pairs import forget_pairs
from follows.restrictions import rows
from follows.signals import blocked
from socialgraph.core import locks, outbox
from socialgraph.core.errors import NotFound, Refused


def block(*, account_id: int, target_id: int) -> bool:
    """Block an account, which ends the follows and requests both ways. Raises `Refused`."""
    if account_id == target_id:
        return False
    ends = (account_id, target_id)
    with outbox.atomic(account_id):
        added = _add(Block(account_id=account_id, target_id=target_id))
        ties.end([ends, (target_id, account_id)])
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
    ends = {"account_id": account_id, "target_id": target_id}
    terms = {"hides_notifications": hides_notifications, "expires_at": expires_at}
    with outbox.atomic(account_id):
        if _add(Mute(**ends, **terms)):
            return True
        if changed := Mute.objects.filter(**ends).exclude(**terms).update(**terms):
            forget_pairs([(account_id, target_id)])
        return bool(changed)


def unmute(*, account_id: int, target_id: int) -> bool:
    return _remove(Mute, account_id, target_id)


def _add(row: Restriction) -> bool:
    ends = (row.account_id, row.target_id)
    locks.acquire(shared=ends, quotas=[row.account_id], pairs=[ends])
    if any(standing.state == User.State.DELETED for standing in standings(ends).values()):
        raise NotFound(_("There is no such account."))
    own_mutes = Mute.objects.filter(account_id=row.account_id)
    # Mutes that have run out make room here. Nothing else needs them gone.
    rows.delete(Mute, own_mutes.filter(expires_at__lte=timezone.now()).values_list(*Mute.ENDS))
    if type(row)._default_manager.filter(**row.ends).exists():
        return False
    held = own_mutes.count() + Block.objects.filter(account_id=row.account_id).count()
    if held >= (limit := settings.SOCIALGRAPH_MAX_BLOCKS):
        message = _("An account can have %(limit)d blocks and mutes at most, together.")
        raise Refused(message % {"limit": limit})
    type(row)._default_manager.bulk_create([row])  # `save` leads back to the services.
    forget_pairs([ends])
    return True


def _remove(model: type[Restriction], account_id: int, target_id: int) -> bool:
    ends = (account_id, target_id)
    with outbox.atomic(account_id):
        locks.acquire(shared=ends, pairs=[ends])
        return rows.delete(model, [ends])
