"""What staff do to accounts, from the admin, a page or the API. It all goes in the admin's log."""

from collections.abc import Collection, Iterable
from typing import Any

from django.contrib.admin.models import CHANGE, LogEntry
from django.db import transaction

from accounts.lifecycle.permissions import require_moderator
from accounts.lifecycle.services import State, change_state
from accounts.models import User
from accounts.signals import moderated

LOGGED_AS = {State.SUSPENDED: "Suspended.", State.PRESENT: "Restored.", State.DELETED: "Deleted."}
ANSWERS = {State.PRESENT: "Approved.", State.DELETED: "Rejected."}


@transaction.atomic
def moderate(
    *, moderator_id: int, account_ids: Collection[int], state: State, applicants: bool = False
) -> list[int]:
    """As `change_state`. Raises `Refused`."""
    require_moderator(moderator_id=moderator_id, account_ids=account_ids)
    changed = change_state(account_ids, state, applicants=applicants)
    note = (ANSWERS if applicants else LOGGED_AS)[state]
    log(moderator_id, User.objects.filter(pk__in=changed), note)
    moderated.send(User, moderator_id=moderator_id, account_ids=account_ids, state=state)
    return changed


def log(moderator_id: int, subjects: Iterable[Any], message: str) -> None:
    rows: Any = list(subjects)
    LogEntry.objects.log_actions(moderator_id, rows, CHANGE, message)
