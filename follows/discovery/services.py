from django.db import transaction

from accounts.models import User
from accounts.standing import standings
from follows.models import Dismissal
from socialgraph.core import locks


@transaction.atomic
def dismiss(*, account_id: int, target_id: int) -> None:
    """Never suggest that account again. As in Mastodon, any id succeeds."""
    ends = (account_id, target_id)
    locks.acquire(shared=ends)
    if all(standing.state != User.State.DELETED for standing in standings(ends).values()):
        row = Dismissal(account_id=account_id, target_id=target_id)
        Dismissal.objects.bulk_create([row], ignore_conflicts=True)
