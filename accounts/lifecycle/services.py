from accounts.cache import ACCOUNTS
from accounts.lifecycle.effects import PURGE
from accounts.models import User
from accounts.signals import account_changed
from socialgraph.core import locks, outbox


def delete_account(*, account_id: int) -> bool:
    """Take an account away at once, and remove what it owns in batches. A repeat returns false."""
    with outbox.atomic(account_id):
        outbox.takes_access_away()
        locks.acquire(exclusive=[account_id])
        remaining = User.objects.filter(pk=account_id).exclude(state=User.State.DELETED)
        if not remaining.update(state=User.State.DELETED):
            return False
        ACCOUNTS.forget([account_id])
        account_changed.send(User, account_id=account_id)
        outbox.enqueue(PURGE, account_id=account_id)
        return True
