"""What moderators decide, from the admin, a page or the API.

Each decision goes in the admin's log, and reaches the person whom it concerns.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import timedelta
from typing import Any, NamedTuple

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
from socialgraph.moderation import held_posts, telling
from socialgraph.moderation.models import Decision, Report

Kind = Decision.Kind

REPEAT_WINDOW = timedelta(hours=1)


class Grounds(NamedTuple):
    rules: Sequence[str] = ()
    reason: str = ""


NO_GROUNDS = Grounds()


@transaction.atomic
def warn(*, moderator_id: int, account_ids: Collection[int], grounds: Grounds) -> list[int]:
    """The same warning within an hour is given once. Returns who got it. Raises `Refused`."""
    locks.acquire(shared=account_ids, quotas=account_ids)
    require_moderator(moderator_id=moderator_id, account_ids=account_ids)
    recent = Decision.objects.filter(created_at__gt=timezone.now() - REPEAT_WINDOW)
    same = recent.filter(account_id__in=account_ids, kind=Kind.WARNING, **_columns(grounds))
    ids = sorted(set(account_ids).difference(same.values_list("account_id", flat=True)))
    _decide(Kind.WARNING, moderator_id, ids, grounds, "Warned.")
    return ids


@transaction.atomic
def suspend(
    *, moderator_id: int, account_ids: Collection[int], grounds: Grounds = NO_GROUNDS
) -> list[int]:
    """Returns those that were not suspended already. Raises `Refused`."""
    changed = _suspend(moderator_id, account_ids)
    _decide(Kind.SUSPENSION, moderator_id, changed, grounds, "Suspended.")
    _close_reports_on(moderator_id, account_ids)
    return changed


@transaction.atomic
def restore(
    *, moderator_id: int, account_ids: Collection[int], grounds: Grounds = NO_GROUNDS
) -> list[int]:
    """Returns those that were suspended. Their appeals against that are granted."""
    require_moderator(moderator_id=moderator_id, account_ids=account_ids)
    changed = change_state(account_ids, State.PRESENT)
    lifted = Decision.objects.filter(account_id__in=changed, kind__in=Decision.SUSPENDING)
    lifted.filter(outcome="").update(outcome=Decision.Outcome.UNDONE)
    ServiceAccount.objects.filter(account_id__in=account_ids).update(suspended_by_key=False)
    _decide(Kind.RESTORING, moderator_id, changed, grounds, "Restored.")
    return changed


def clear_spam(
    *, moderator_id: int, account_ids: Collection[int], grounds: Grounds = NO_GROUNDS
) -> Collection[int]:
    """Suspend them, which hides their posts at once, and delete those posts in batches."""
    with outbox.atomic(outbox.SITE):
        _suspend(moderator_id, account_ids)
        cleared = Decision.objects.filter(
            kind=Kind.CLEARING, account_id__in=account_ids, outcome=""
        )
        ids = set(account_ids).difference(cleared.values_list("account_id", flat=True))
        _decide(Kind.CLEARING, moderator_id, ids, grounds, "Suspended, and deleted all its posts.")
        _close_reports_on(moderator_id, account_ids)
        newest_id = Post.objects.aggregate(id=Max("pk", default=0))["id"]
        for id in account_ids:
            outbox.enqueue(delete_all, account_id=id, up_to=newest_id)
    return account_ids


def remove(*, moderator_id: int, post_ids: Collection[int], grounds: Grounds = NO_GROUNDS) -> int:
    """Remove those of these posts that are still there, and say how many. Raises `Refused`."""
    wanted = Post.objects.filter(pk__in=post_ids)
    author_ids = set(wanted.values_list("author_id", flat=True))
    with outbox.atomic(outbox.SITE):
        locks.acquire(shared=author_ids)
        require_moderator(moderator_id=moderator_id, account_ids=author_ids)
        gone, by_author = remove_posts(wanted, release=None), defaultdict(list)
        for post in gone:
            by_author[post.author_id].append(post)
        log(moderator_id, gone, "Removed.")
        _decide(Kind.REMOVAL, moderator_id, by_author, grounds, posts=by_author)
        return len(gone)


@transaction.atomic
def close(*, moderator_id: int, reports: QuerySet[Report], note: str) -> int:
    """Close those that are open, tell whoever made them, and say how many they were."""
    still_open = reports.filter(closed_at=None).select_for_update(of=["self"]).in_bulk()
    log(moderator_id, still_open.values(), note)
    telling.tell_reporters({each.reporter_id for each in still_open.values() if each.reporter_id})
    return Report.objects.filter(pk__in=still_open).update(closed_at=timezone.now())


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


def _suspend(moderator_id: int, account_ids: Collection[int]) -> list[int]:
    require_moderator(moderator_id=moderator_id, account_ids=account_ids)
    changed = change_state(account_ids, State.SUSPENDED)
    # From now on, a suspension of these accounts is the moderator's, and no service key's to lift.
    ServiceAccount.objects.filter(account_id__in=account_ids).update(suspended_by_key=False)
    return changed


def _close_reports_on(moderator_id: int, account_ids: Collection[int]) -> None:
    reports = Report.objects.filter(target_id__in=account_ids)
    close(moderator_id=moderator_id, reports=reports, note="Closed: the account was suspended.")


def _decide(
    kind: Kind,
    moderator_id: int,
    account_ids: Collection[int],
    grounds: Grounds,
    note: str = "",
    posts: Mapping[int, Sequence[Post]] | None = None,
) -> None:
    decisions = [
        Decision(kind=kind, moderator_id=moderator_id, account_id=id, **_columns(grounds))
        for id in account_ids
    ]
    for decision in decisions:
        if own := (posts or {}).get(decision.account_id):
            decision.post_texts = [f"{post.warning}\n{post.text}".strip() for post in own]
            decision.post_times = [post.created_at for post in own]
            decision.held_posts = held_posts.held(own)
    telling.tell_of_decisions(Decision.objects.bulk_create(decisions))
    if note:
        log(moderator_id, User.objects.filter(pk__in=account_ids), note)


def _columns(grounds: Grounds) -> dict[str, Any]:
    return {"rules": list(grounds.rules), "reason": grounds.reason}
