"""What the rest of the site causes in moderation."""

from django.contrib.admin.models import LogEntry
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone

from accounts.models import User
from accounts.signals import account_deleted
from core.batches import batched
from feeds.notifications.services import Kind
from socialgraph.community.models import SignUpRequest
from socialgraph.moderation import held_posts, telling
from socialgraph.moderation.models import Decision, PastLogEntry, Report


@receiver(post_save, sender=SignUpRequest)
def tell_of_applicant(*, instance: SignUpRequest, created: bool, **kwargs: object) -> None:
    if created:
        telling.tell_moderators(Kind.APPLICANT, about_id=instance.account_id)


@receiver(account_deleted)
def outlive_account(*, account_id: int, **kwargs: object) -> None:
    """The reports about it stay for a while, and its entries in the log for good."""
    name, is_staff = User.objects.values_list("username", "is_staff").get(pk=account_id)
    reports = Report.objects.filter(target_id=account_id)
    reports.update(target_name=name, target_was_staff=is_staff, target_deleted_at=timezone.now())
    held_posts.let_go(Decision.objects.filter(account_id=account_id))
    entries = LogEntry.objects.filter(user_id=account_id)
    for batch in batched(entries.order_by("pk").iterator(), 1_000):
        PastLogEntry.objects.bulk_create(
            PastLogEntry(
                action_time=each.action_time,
                username=name,
                subject=each.object_repr,
                action=each.get_change_message() or each.get_action_flag_display(),
            )
            for each in batch
        )
    entries.delete()
