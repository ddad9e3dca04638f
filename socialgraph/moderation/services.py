"""What moderators decide, from the admin, a page or the API. It all goes in the admin's log."""

from collections.abc import Collection, Iterable
from typing import Any

from django.contrib.admin.models import CHANGE, LogEntry
from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.lifecycle.services import State, change_state
from accounts.models import ServiceAccount, User
from accounts.states import no_such_account
from core import outbox
from core.db import locks
from core.errors import Forbidden
from feeds.models import Post
from feeds.posts.services.deletion import delete_all, remove_posts
from socialgraph.moderation.models import Report

LOGGED_AS = {State.SUSPENDED: "Suspended.", State.PRESENT: "Restored.", State.DELETED: "Deleted."}
ANSWERS = {State.PRESENT: "Approved.", State.DELETED: "Rejected."}


@transaction.atomic
def moderate(
    *, moderator_id: int, account_ids: Collection[int], state: State, applicants: bool = False
) -> list[int]:
    """Suspend, restore or delete accounts as `change_state` does. Raises `Refused`."""
    require_moderator(moderator_id=moderator_id, account_ids=account_ids)
    changed = change_state(account_ids, state, applicants=applicants)
    note = (ANSWERS if applicants else LOGGED_AS)[state]
    log(moderator_id, User.objects.filter(pk__in=changed), note)
    # From now on, a suspension of these accounts is the moderator's, and no service key's to lift.
    ServiceAccount.objects.filter(account_id__in=account_ids).update(suspended_by_key=False)
    if state == State.SUSPENDED:
        reports = Report.objects.filter(target_id__in=account_ids)
        close(moderator_id=moderator_id, reports=reports, note="Closed: the account was suspended.")
    return changed


def log(moderator_id: int, subjects: Iterable[Any], message: str) -> None:
    rows: Any = list(subjects)
    LogEntry.objects.log_actions(moderator_id, rows, CHANGE, message)


def require_moderator(*, moderator_id: int, account_ids: Collection[int]) -> None:
    users = User.objects.exclude(state=User.State.DELETED).in_bulk([moderator_id, *account_ids])
    if not ((moderator := users.get(moderator_id)) and moderator.may_moderate):
        raise Forbidden(_("Only a moderator can do this."))
    for account in map(users.get, account_ids):
        if account is None:
            raise no_such_account()
        if account == moderator:
            raise Forbidden(_("You cannot moderate your own account."))
        if account.is_staff and not moderator.is_superuser:
            raise Forbidden(_("Only a superuser can moderate a member of staff."))


def close(*, moderator_id: int, reports: QuerySet[Report], note: str) -> int:
    still_open = reports.filter(closed_at=None).in_bulk()
    log(moderator_id, still_open.values(), note)
    return Report.objects.filter(pk__in=still_open).update(closed_at=timezone.now())


def clear_spam(*, moderator_id: int, account_ids: Collection[int]) -> None:
    """Suspend them, which hides their posts at once, and delete those posts in batches."""
    with outbox.atomic(outbox.SITE):
        moderate(moderator_id=moderator_id, account_ids=account_ids, state=User.State.SUSPENDED)
        log(moderator_id, User.objects.filter(pk__in=account_ids), "Deleted all its posts.")
        newest_id = Post.objects.aggregate(id=Max("pk", default=0))["id"]
        for id in account_ids:
            outbox.enqueue(delete_all, account_id=id, up_to=newest_id)


def delete_reported_posts(*, moderator_id: int, reports: QuerySet[Report]) -> int:
    """Delete the posts that these reports name, close those reports, and say how many went."""
    naming_posts = reports.exclude(post_ids=[])
    rows = list(naming_posts)
    author_ids = {row.target_id for row in rows}
    with outbox.atomic(outbox.SITE):
        locks.acquire(shared=author_ids)
        require_moderator(moderator_id=moderator_id, account_ids=author_ids)
        posts = list(Post.objects.filter(pk__in=[id for row in rows for id in row.post_ids]))
        log(moderator_id, posts, "Deleted after a report.")
        close(
            moderator_id=moderator_id, reports=naming_posts, note="Closed: its posts were deleted."
        )
        return len(remove_posts(posts))
