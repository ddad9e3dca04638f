"""Approves or rejects those who asked to join."""

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.models import User
from core import mail
from socialgraph.community.about.selectors import this_site
from socialgraph.community.models import SignUpRequest
from socialgraph.community.sign_up.services import end_of_newness
from socialgraph.moderation.services import moderate


@transaction.atomic
def answer_requests(moderator_id: int, requests: QuerySet[SignUpRequest], *, approve: bool) -> int:
    """A rejected account is deleted. Returns how many were still waiting."""
    account_ids = list(requests.values_list("account_id", flat=True))
    state = User.State.PRESENT if approve else User.State.DELETED
    ids = moderate(moderator_id=moderator_id, account_ids=account_ids, state=state, applicants=True)
    SignUpRequest.objects.filter(account_id__in=account_ids).delete()
    if approve:
        approved = User.objects.filter(pk__in=ids)
        approved.update(new_until=end_of_newness())
        for user in approved:
            _welcome(user)
    return len(ids)


def _welcome(user: User) -> None:
    words = {"site": this_site().name, "url": settings.SOCIALGRAPH_URL + reverse("first_steps")}
    with translation.override(user.language or settings.LANGUAGE_CODE):
        mail.send_later(
            to=user.email,
            subject=_("Your account on %(site)s is approved") % words,
            body=_("You can now sign in to %(site)s: %(url)s") % words,
        )
