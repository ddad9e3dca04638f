"""Fits allauth's sign-in through OpenID Connect to the site's own rules."""

import logging
from typing import Any

from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.forms import SignupForm
from allauth.socialaccount.models import SocialLogin
from django.http import HttpRequest

from accounts import names
from accounts.auth import addresses
from accounts.models import MAX_DISPLAY_NAME_LENGTH, User
from socialgraph.community.invitations.sessions import invitation_in
from socialgraph.community.sign_up.adapter import JoiningForm
from socialgraph.community.sign_up.services import Credentials, may_join

logger = logging.getLogger(__name__)

ADMITS = "admits_everyone"


def credentials(request: HttpRequest, login: SocialLogin) -> Credentials:
    invitation = invitation_in(request)
    return Credentials(
        code=invitation.code if invitation else "",
        address=_verified_address(login),
        is_admitted=bool(login.provider.app.settings.get(ADMITS)),
    )


class SignUpForm(JoiningForm, SignupForm):  # type: ignore[misc]  # allauth ships no types.
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # allauth would make a verified one the main address, whatever was typed.
        self.fields["email"].disabled = bool(self.credentials.address)

    def credentials_in(self, request: HttpRequest) -> Credentials:
        return credentials(request, self.sociallogin)


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]  # allauth ships no types.
    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        return may_join(credentials(request, sociallogin))

    def authenticate_by_email(self, sociallogin: SocialLogin) -> tuple[User, str] | None:
        """Only where the provider has verified the address, and the account has confirmed it.

        Else whoever could claim an address, there or here, would get into another's account.
        """
        address = _verified_address(sociallogin)
        return (owner, address) if address and (owner := addresses.owner_of(address)) else None

    def populate_user(self, request: HttpRequest, sociallogin: SocialLogin, data: Any) -> User:
        user: User = super().populate_user(request, sociallogin, data)
        wanted = str(user.username or user.email).partition("@")[0]
        user.username = wanted if names.is_valid(wanted) else ""
        name = str(data.get("name") or "").replace("\0", "")
        user.display_name = " ".join(name.split())[:MAX_DISPLAY_NAME_LENGTH]
        return user

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, *args: Any, **kwargs: Any
    ) -> None:
        if cause := kwargs.get("exception"):
            logger.warning("A sign-in through a provider did not work: %.300s", cause)


def _verified_address(login: SocialLogin) -> str:
    return next((each.email.lower() for each in login.email_addresses if each.verified), "")
