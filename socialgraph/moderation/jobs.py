from datetime import datetime, timedelta

from django.utils import timezone

from core import outbox
from socialgraph.moderation import held_posts
from socialgraph.moderation.models import APPEAL_TIME, AWAITS_ANSWER, Decision, Report

REPORTS_OUTLIVE = timedelta(days=90)


def discard_old(due_at: datetime) -> None:
    """Reports on accounts that are long gone, and removed posts that no appeal can bring back."""
    now = timezone.now()
    Report.objects.filter(target_deleted_at__lt=now - REPORTS_OUTLIVE).delete()
    with outbox.atomic(outbox.SITE):
        closed = Decision.objects.filter(created_at__lt=now - APPEAL_TIME).exclude(AWAITS_ANSWER)
        held_posts.let_go(closed)
