"""Has one account follow many: a starter pack, or those whom a newcomer starts with."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from core import outbox
from core.errors import Refused
from follows.relations.services import follow

# More than a pack and the site's own choice together, so that all is done before the answer.
INLINE_FOLLOWS = 250


def follow_all(account_id: int, followee_ids: Iterable[int], *, told_id: int | None = None) -> None:
    """As in an import, the daily limit does not apply, and so only `told_id` is notified."""
    if ids := list(dict.fromkeys(followee_ids)):
        with outbox.atomic(account_id):
            outbox.enqueue(follow_next, account_id=account_id, followee_ids=ids, told_id=told_id)


@outbox.handler("site.follow_all", inline_batches=INLINE_FOLLOWS)
def follow_next(
    progress: int | None, *, account_id: int, followee_ids: Sequence[int], told_id: int | None
) -> int | None:
    """One to a transaction: two could deadlock with another's write. `progress` counts them."""
    done = progress or 0
    with suppress(Refused):  # A block, a limit, or an account that has gone.
        id = followee_ids[done]
        follow(
            follower_id=account_id, followee_id=id, enforce_daily_limit=False, quiet=id != told_id
        )
    return done + 1 if followee_ids[done + 1 :] else None
