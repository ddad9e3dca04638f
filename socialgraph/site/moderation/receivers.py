from collections.abc import Collection

from django.dispatch import receiver

from accounts.models import User
from accounts.signals import moderated
from socialgraph.site.models import Report
from socialgraph.site.moderation.services import close


@receiver(moderated)
def close_reports(
    *, moderator_id: int, account_ids: Collection[int], state: User.State, **kwargs: object
) -> None:
    if state == User.State.SUSPENDED:
        reports = Report.objects.filter(target_id__in=account_ids)
        close(moderator_id=moderator_id, reports=reports, note="Closed: the account was suspended.")
