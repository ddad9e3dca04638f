"""Who may join: anyone, the invited, the approved or nobody."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from accounts.lifecycle.moderation import moderate
from accounts.models import User
from socialgraph.core import mail
from socialgraph.core.errors import Refused
from socialgraph.site.about.selectors import this_site
from socialgraph.site.models import Invitation, SignUpRequest, SiteProfile

SignUp = SiteProfile.SignUp


def usable_invitations(code: str) -> QuerySet[Invitation]:
    found = Invitation.objects.filter(code=code if code.isalnum() else "", uses_left__gt=0)
    return found.exclude(expires_at__lte=timezone.now())


@transaction.atomic
def join(user: User, *, code: str, reason: str) -> None:
    """Store a person's new account, as far as the site lets them in. Raises `Refused`."""
    mode = this_site().sign_up
    is_invited = mode != SignUp.OPEN and usable_invitations(code).update(
        uses_left=F("uses_left") - 1
    )
    if mode == SignUp.CLOSED or (mode == SignUp.INVITATION and not is_invited):
        raise Refused(_("Sign-up is closed, or that invitation has been used."))
    waits = mode == SignUp.APPROVAL and not is_invited
    user.state = User.State.PENDING if waits else User.State.PRESENT
    user.must_confirm_email = True
    user.new_until = _end_of_newness()
    user.save()
    if waits:
        SignUpRequest.objects.create(account=user, reason=reason)


@transaction.atomic
def answer_requests(*, moderator_id: int, account_ids: Collection[int], approve: bool) -> int:
    """A rejected account is deleted. Returns how many were still waiting."""
    state = User.State.PRESENT if approve else User.State.DELETED
    ids = moderate(moderator_id=moderator_id, account_ids=account_ids, state=state, applicants=True)
    SignUpRequest.objects.filter(account_id__in=account_ids).delete()
    if approve:
        approved = User.objects.filter(pk__in=ids)
        approved.update(new_until=_end_of_newness())
        for user in approved:
            _welcome(user)
    return len(ids)


def _end_of_newness() -> datetime:
    return timezone.now() + timedelta(days=settings.SOCIALGRAPH_NEW_DAYS)


def _welcome(user: User) -> None:
    words = {"site": this_site().name, "url": settings.SOCIALGRAPH_URL + reverse("first_steps")}
    with translation.override(user.language or settings.LANGUAGE_CODE):
        mail.send_later(
            to=user.email,
            subject=_("Your account on %(site)s is approved") % words,
            body=_("You can now sign in to %(site)s: %(url)s") % words,
        )
