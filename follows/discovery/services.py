from django.db import transaction

from accounts.models import User
from accounts.states import account_states
from core.db import locks
from follows.models import Dismissal


@transaction.atomic
def dismiss(*, account_id: int, target_id: int) -> None:
    """Never suggest that account again. As in Mastodon, any id succeeds."""
    both = (account_id, target_id)
    locks.acquire(shared=both)
    if all(account.state != User.State.DELETED for account in account_states(both).values()):
        row = Dismissal(account_id=account_id, target_id=target_id)
        Dismissal.objects.bulk_create([row], ignore_conflicts=True)


def undo_dismissal(*, account_id: int, target_id: int) -> None:
    Dismissal.objects.filter(account_id=account_id, target_id=target_id).delete()
