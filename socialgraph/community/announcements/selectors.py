from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from socialgraph.community.models import Announcement, AnnouncementDismissal

SHOWN = 20


class Announced(NamedTuple):
    row: Announcement
    is_dismissed: bool


def current(account_id: int) -> list[Announced]:
    """The latest of those that have not ended, newest first."""
    dismissals = AnnouncementDismissal.objects.filter(account_id=account_id)
    rows = running().annotate(is_dismissed=Exists(dismissals.filter(announcement=OuterRef("pk"))))
    return [Announced(row, row.is_dismissed) for row in rows[:SHOWN]]


def undismissed(account_id: int) -> list[Announcement]:
    return [each.row for each in current(account_id) if not each.is_dismissed]


def running() -> QuerySet[Announcement]:
    return Announcement.objects.exclude(ends_at__lte=timezone.now()).order_by("-pk")
