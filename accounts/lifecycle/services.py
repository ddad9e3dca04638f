"""An account's profile, posts and tokens change at once, and the rest in batches.

Each service says whether it changed anything.
"""

from collections.abc import Collection

from accounts.auth.superusers import require_one_left, superusers
from accounts.lifecycle.jobs import remove_row
from accounts.models import User
from accounts.profiles.cache import ACCOUNTS
from accounts.signals import account_changed, account_deleted, account_state_changed
from core import outbox
from core.db import locks

State = User.State


def suspend(*, account_id: int) -> bool:
    return bool(change_state([account_id], State.SUSPENDED))


def restore(*, account_id: int) -> bool:
    return bool(change_state([account_id], State.PRESENT))


def delete_account(*, account_id: int) -> bool:
    return bool(change_state([account_id], State.DELETED))


def change_state(
    account_ids: Collection[int], state: State, *, applicants: bool = False
) -> list[int]:
    """Give accounts a state, all or nothing, and return the ids of those that changed.

    With `applicants`, only those that await approval change. Without, they can only be deleted.
    Raises `Refused` if no superuser would be left.
    """
    with outbox.atomic(min(account_ids, default=outbox.SITE)):
        locks.acquire(exclusive=account_ids)
        users = User.objects.filter(pk__in=account_ids).exclude(state__in=[state, State.DELETED])
        if applicants:
            users = users.filter(state=State.PENDING)
        elif state != State.DELETED:
            users = users.exclude(state=State.PENDING)
        changed = list(users.values_list("pk", flat=True))
        loses_superuser = superusers().filter(pk__in=changed).exists()
        users.update(state=state)
        ACCOUNTS.forget(changed)
        for id in changed:
            account_changed.send(User, account_id=id)
            account_state_changed.send(User, account_id=id)
            if state == State.DELETED:
                account_deleted.send(User, account_id=id)
                outbox.enqueue(remove_row, account_id=id)
        if loses_superuser:
            require_one_left()
        return changed
