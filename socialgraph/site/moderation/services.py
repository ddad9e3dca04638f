"""Reports, and what moderators do about them. Each raises `Refused`, and is all or nothing."""

from collections.abc import Collection, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.lifecycle.moderation import log, moderate
from accounts.lifecycle.permissions import require_moderator
from accounts.models import User
from accounts.profiles.selectors import account_by_id
from feeds.models import Post
from feeds.posts.deletion import DELETE_ALL, remove_posts
from feeds.posts.selectors import visible_entries
from socialgraph.core import locks, outbox
from socialgraph.core.errors import NotFound, Refused, TooMany
from socialgraph.site.about.selectors import this_site
from socialgraph.site.models import Report

DAILY_REPORTS = 50
MAX_POSTS = 20


@transaction.atomic
def report(
    *,
    reporter_id: int,
    target_id: int,
    category: str = Report.Category.OTHER,
    comment: str = "",
    post_ids: Sequence[int] = (),
    rule_numbers: Sequence[int] = (),
) -> Report:
    """Rules are numbered from 1. One can report only posts that one can see."""
    locks.acquire(shared=[reporter_id, target_id], quotas=[reporter_id])
    if account_by_id(target_id, with_suspended=True).id == reporter_id:
        raise Refused(_("You cannot report yourself."))
    today = Report.objects.filter(
        reporter_id=reporter_id, created_at__gt=timezone.now() - timedelta(days=1)
    )
    if today.count() >= DAILY_REPORTS:
        raise TooMany(_("You can send %(limit)d reports a day.") % {"limit": DAILY_REPORTS})
    entries = visible_entries(reporter_id, post_ids).values()
    if sum(entry.author.id == target_id for entry in entries) < len(post_ids):
        raise NotFound(_("That account has no such post."))
    rules = dict(enumerate(this_site().rule_list, 1))
    if not rules.keys() >= set(rule_numbers):
        raise Refused(_("rule_ids: this site has no such rule."))
    return Report.objects.create(
        reporter_id=reporter_id,
        target_id=target_id,
        category=Report.Category.VIOLATION if rule_numbers else category,
        comment=comment,
        rules=[rules[number] for number in rule_numbers],
        post_ids=[entry.post.id for entry in entries],
        post_texts=[f"{e.shown.post.warning}\n{e.shown.post.text}".strip() for e in entries],
    )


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
            outbox.enqueue(DELETE_ALL, account_id=id, up_to=newest_id)


def delete_reported_posts(*, moderator_id: int, reports: QuerySet[Report]) -> int:
    """It closes the reports that name posts, and returns how many posts went."""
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
