"""Fits allauth's sign-in to the rules in `addresses`."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest

from accounts.auth import addresses
from accounts.models import User


class SignInAdapter(DefaultAccountAdapter):  # type: ignore[misc]  # allauth ships no types.
    def authenticate(self, request: HttpRequest, **credentials: Any) -> User | None:
        """Sign in by name. Given an address, allauth would try every account that claims it."""
        name = typed = credentials["username"]
        if "@" in typed:
            name = account.username if (account := addresses.account_to_sign_in(typed)) else ""
        user: User | None = super().authenticate(
            request, username=name, password=credentials["password"], typed=typed
        )
        return user

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        """Count failures under what was typed, so that the limit ties no address to a name."""
        super().pre_authenticate(request, username=credentials["typed"])

    def validate_unique_email(self, email: str) -> str:
        if addresses.owner_of(email):
            raise self.validation_error("email_taken")
        return email

    def set_password(self, user: User, password: str) -> None:
        """Save nothing else, or this could put back an address that was changed meanwhile."""
        user.set_password(password)
        user.save(update_fields=["password"])
