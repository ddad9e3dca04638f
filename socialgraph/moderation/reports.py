"""What people report to the moderators."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.profiles.selectors import account_by_id
from core.db import locks
from core.errors import NotFound, Refused, TooMany
from feeds.notifications.services import Kind
from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.selectors.reading import read_posts
from socialgraph.community.about.selectors import this_site
from socialgraph.moderation import telling
from socialgraph.moderation.models import Report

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
    once: bool = False,
) -> Report:
    """Rules are numbered from 1. One can report only posts that one can see.

    With `once`, an open report that is just like it will do.
    """
    locks.acquire(shared=[reporter_id, target_id], quotas=[reporter_id])
    if account_by_id(target_id, with_suspended=True).id == reporter_id:
        raise Refused(_("You cannot report yourself."))
    own = Report.objects.filter(reporter_id=reporter_id)
    if own.filter(created_at__gt=timezone.now() - timedelta(days=1)).count() >= DAILY_REPORTS:
        raise TooMany(_("You can send %(limit)d reports a day."), limit=DAILY_REPORTS)
    posts = read_posts(reporter_id, post_ids).values()
    if sum(post.author.id == target_id for post in posts) < len(post_ids):
        raise NotFound(_("That account has no such post."))
    rules = dict(enumerate(this_site().rule_list, 1))
    if not rules.keys() >= set(rule_numbers):
        raise Refused(_("This site has no such rule."), parameter="rule_ids")
    fields = {
        "reporter_id": reporter_id,
        "target_id": target_id,
        "category": Report.Category.VIOLATION if rule_numbers else category,
        "comment": comment,
        "rules": [rules[number] for number in rule_numbers],
        "post_ids": [post.id for post in posts],
        "post_texts": [_words(post.original_or_self) for post in posts],
    }
    if once and (same := own.filter(closed_at=None, **fields).first()):
        return same
    telling.tell_moderators(Kind.REPORT, about_id=target_id)
    return Report.objects.create(**fields)


def _words(post: LoadedPost) -> str:
    options = [f"○ {option}" for option in post.poll.options] if post.poll else []
    return "\n".join([post.row.warning, post.row.text, *options]).strip()
