"""An account's profile, posts and tokens change at once, and the rest in batches.

Each service says whether it changed anything.
"""

from accounts.cache import ACCOUNTS
from accounts.lifecycle.effects import REMOVE_ROW
from accounts.models import User
from accounts.signals import account_changed, standing_changed
from socialgraph.core import locks, outbox

State = User.State


def suspend(*, account_id: int) -> bool:
    return _change_state(account_id, State.SUSPENDED)


def restore(*, account_id: int) -> bool:
    return _change_state(account_id, State.PRESENT)


def delete_account(*, account_id: int) -> bool:
    return _change_state(account_id, State.DELETED)


def _change_state(account_id: int, state: State) -> bool:
    with outbox.atomic(account_id):
        outbox.takes_access_away()
        locks.acquire(exclusive=[account_id])
        user = User.objects.filter(pk=account_id).exclude(state__in=[state, State.DELETED])
        if not user.update(state=state):
            return False
        ACCOUNTS.forget([account_id])
        account_changed.send(User, account_id=account_id)
        standing_changed.send(User, account_id=account_id)
        if state == State.DELETED:
            outbox.enqueue(REMOVE_ROW, account_id=account_id)
        return True
