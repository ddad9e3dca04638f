"""A decision can be appealed once, and a granted appeal undoes it."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from core import outbox
from core.db import locks
from core.errors import NotFound, Refused
from feeds.notifications.services import Kind
from socialgraph.moderation import held_posts, services, telling
from socialgraph.moderation.models import AWAITS_ANSWER, Decision
from socialgraph.moderation.selectors import decisions_for


@transaction.atomic
def appeal(*, account_id: int, decision_id: int, text: str) -> None:
    """The same text again changes nothing. Raises `Refused`."""
    own = decisions_for(account_id).filter(pk=decision_id)
    if (decision := own.select_for_update().first()) is None:
        raise NotFound(_("There is no such decision."))
    if decision.appeal != text:
        if not decision.can_be_appealed:
            raise Refused(_("A decision can be appealed once, within 30 days."))
        own.update(appeal=text, appealed_at=timezone.now())
        telling.tell_moderators(Kind.APPEAL, about_id=account_id)


def answer(*, moderator_id: int, decision_id: int, grants: bool, text: str) -> bool:
    """Says whether the appeal was still waiting. Raises `Refused`."""
    waiting = Decision.objects.filter(AWAITS_ANSWER, pk=decision_id)
    account_ids = list(waiting.values_list("account_id", flat=True))
    with outbox.atomic(outbox.SITE):
        topic_ids = [id for each in waiting for id in held_posts.topic_ids_of(each)]
        locks.acquire(exclusive=[*account_ids, *topic_ids])
        services.require_moderator(moderator_id=moderator_id, account_ids=account_ids)
        if (decision := waiting.select_for_update().first()) is None:
            return False
        decision.outcome = Decision.Outcome.UNDONE if grants else Decision.Outcome.UPHELD
        decision.answer = text
        if grants and decision.held_posts:
            held_posts.put_back(decision)
        decision.save()
        held_posts.let_go(Decision.objects.filter(pk=decision_id))
        services.log(moderator_id, [decision], f"Appeal {'granted' if grants else 'turned down'}.")
        is_suspended = User.objects.filter(pk=decision.account_id, state=User.State.SUSPENDED)
        if grants and decision.kind in Decision.SUSPENDING and is_suspended.exists():
            grounds = services.Grounds(reason=text)
            services.restore(moderator_id=moderator_id, account_ids=account_ids, grounds=grounds)
        else:
            telling.tell_of_decisions([decision])
        return True
