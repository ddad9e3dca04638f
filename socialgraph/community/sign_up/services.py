"""Who may join: anyone, the invited, the approved or nobody."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from core.errors import Refused
from socialgraph.community.about.selectors import this_site
from socialgraph.community.models import Invitation, SignUpRequest, SiteProfile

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
    user.new_until = end_of_newness()
    user.save()
    if waits:
        SignUpRequest.objects.create(account=user, reason=reason)


def end_of_newness() -> datetime:
    return timezone.now() + timedelta(days=settings.SOCIALGRAPH_NEW_DAYS)
