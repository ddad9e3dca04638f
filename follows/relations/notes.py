"""What one account has written about another, for its own eyes alone."""

from django.conf import settings
from django.utils.translation import gettext as _

from accounts.states import require_not_deleted
from core import outbox
from core.db import locks
from core.errors import Refused
from follows.models import Note
from follows.relations.restrictions import delete_rows
from follows.signals import relationships_changed


def set_note(*, account_id: int, target_id: int, text: str) -> bool:
    """Write the note or, given no text, delete it. Says if that changed it. Raises `Refused`."""
    if account_id == target_id:
        raise Refused(_("A note is about someone else."))
    key = (account_id, target_id)
    own = Note.objects.filter(account_id=account_id)
    with outbox.atomic(account_id):
        locks.acquire(shared=key, quotas=[account_id], pairs=[key])
        require_not_deleted(key)
        if not text:
            return delete_rows(own.filter(target_id=target_id))
        note = own.filter(target_id=target_id).first()
        if note is None and own.count() >= (limit := settings.SOCIALGRAPH_MAX_FOLLOWS):
            raise Refused(_("An account can have %(limit)d notes at most."), limit=limit)
        note = note or Note(account_id=account_id, target_id=target_id)
        if changed := note.text != text:
            note.text = text
            note.save_row()
            relationships_changed.send(Note, keys=[key], is_private=True)
        return changed
