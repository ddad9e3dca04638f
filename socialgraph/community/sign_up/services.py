"""Who may join: anyone, the invited, the approved or nobody."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.lifecycle.services import change_state
from accounts.models import User
from core.errors import Refused
from socialgraph.community.about.selectors import stored_profile, this_site
from socialgraph.community.following import follow_all
from socialgraph.community.invitations import selectors as invitations
from socialgraph.community.models import Invitation, SignUpRequest, SiteProfile
from socialgraph.community.packs.selectors import member_ids, visible_packs

SignUp = SiteProfile.SignUp


class Credentials(NamedTuple):
    """What speaks for someone who signs up."""

    code: str = ""
    """Of an invitation."""
    address: str = ""
    """One that a provider has verified."""
    is_admitted: bool = False
    """Whether that provider's people need no invitation."""

    @property
    def invitations(self) -> QuerySet[Invitation]:
        if self.code:
            return invitations.with_code(self.code)
        return invitations.usable().filter(email=self.address).exclude(email="")

    @property
    def is_invited(self) -> bool:
        return self.is_admitted or (bool(self.code or self.address) and self.invitations.exists())


def may_join(credentials: Credentials) -> bool:
    mode = this_site().sign_up
    return credentials.is_invited if mode == SignUp.INVITATION else mode != SignUp.CLOSED


def needs_approval(credentials: Credentials) -> bool:
    return this_site().sign_up == SignUp.APPROVAL and not credentials.is_invited


@transaction.atomic
def join(user: User, credentials: Credentials, *, reason: str) -> None:
    """Store a person's new account, as far as the site lets them in. Raises `Refused`."""
    invitation = credentials.invitations.select_for_update(of=["self"]).first()
    if not may_join(credentials):
        raise Refused(_("Sign-up is closed, or that invitation has been used."))
    waits = needs_approval(credentials)
    # A mailed invitation proves its mailbox, as a confirmation would.
    proven = {credentials.address, invitation.email if invitation else ""} - {""}
    user.state = User.State.PENDING if waits else User.State.PRESENT
    user.must_confirm_email = user.email.lower() not in proven
    user.display_name = user.display_name or (invitation.name if invitation else "")
    user.new_until = end_of_newness()
    user.save()
    if invitation:
        _use(invitation)
    if waits:
        SignUpRequest.objects.create(account=user, reason=reason)
    else:
        follow_first_accounts(user.pk, invitation)


@transaction.atomic
def take_up_invitation(account_id: int, address: str) -> None:
    """For someone who signed up without their link, and has now proven the address it went to."""
    waiting = Credentials(address=address.lower()).invitations
    if invitation := waiting.select_for_update(of=["self"]).first():
        change_state([account_id], User.State.PRESENT, applicants=True)
        SignUpRequest.objects.filter(account_id=account_id).delete()
        _use(invitation)
        follow_first_accounts(account_id, invitation)


def _use(invitation: Invitation) -> None:
    used = Invitation.objects.filter(pk=invitation.pk)
    used.update(uses_left=F("uses_left") - 1, joined=F("joined") + 1)


def follow_first_accounts(account_id: int, invitation: Invitation | None = None) -> None:
    """The site's choice, whoever invited them, and the invitation's starter pack."""
    inviter_id = invitation.inviter_id if invitation else None
    ids = [*stored_profile().newcomers_follow, *filter(None, [inviter_id])]
    for pack in visible_packs(account_id).filter(pk=(invitation and invitation.pack_id) or 0):
        ids += member_ids(account_id, pack)
    follow_all(account_id, ids, told_id=inviter_id)


def end_of_newness() -> datetime:
    return timezone.now() + timedelta(days=settings.SOCIALGRAPH_NEW_DAYS)
