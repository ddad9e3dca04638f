from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from accounts.models import User
from feeds.models import Image
from feeds.posts.selectors.branches import thread_page
from feeds.posts.selectors.loading import LoadedPost
from socialgraph.moderation.models import Decision, Report

AROUND = 5


class Reported(NamedTuple):
    text: str
    """As it was reported."""
    images: Sequence[Image]
    above: Sequence[LoadedPost]
    below: Sequence[LoadedPost]


def decisions_for(account_id: int) -> QuerySet[Decision]:
    """Those about an account, and about its groups, for which it answers."""
    group_ids = User.objects.owned_by(account_id).values_list("pk", flat=True)
    return Decision.objects.filter(account_id__in=[account_id, *group_ids])


def reported_posts(report: Report) -> list[Reported]:
    """Each with its nearest neighbours in its thread, as far as the reporter may see those."""
    images = list(Image.objects.filter(post_id__in=report.post_ids).order_by("pk"))
    found = []
    for id, text in zip(report.post_ids, report.post_texts, strict=True):
        thread = thread_page(report.reporter_id, id)
        above = list(filter(None, thread.ancestors))[-AROUND:]
        below = [reply.post for reply in thread.replies if reply.post][:AROUND]
        found.append(Reported(text, [each for each in images if each.post_id == id], above, below))
    return found
