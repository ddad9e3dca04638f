"""What may act as an account: the apps that it has authorised, and its personal tokens.

A personal token takes its name from an application that belongs to the same account.
"""

import secrets

from django.db import transaction
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from oauth2_provider.models import AccessToken, Application, Grant

from accounts.auth.tokens import checksum_of, issue_token
from accounts.states import lock_own_account
from core.errors import NotFound, Refused

MAX_PERSONAL_TOKENS = 20
SHOWN = 200


def tokens_of(account_id: int) -> list[AccessToken]:
    """The tokens that act as an account, latest first."""
    tokens = AccessToken.objects.filter(user_id=account_id).select_related("application")
    return list(tokens.order_by("-pk")[:SHOWN])


def own_token(account_id: int, token_id: int) -> AccessToken:
    """Raises `NotFound`."""
    if token := AccessToken.objects.filter(user_id=account_id, pk=token_id).first():
        return token
    raise NotFound(_("You have no such token."))


@transaction.atomic
def create_personal_token(
    *, account_id: int, name: str, scopes: str, key: str = "", is_repeat: bool = False
) -> str:
    """The new token's secret. Raises `Refused`.

    The same random `key`, name and scopes give the same token again, so a form that is sent twice
    makes one. A key that `is_repeat` makes none, or it could bring back one that was revoked.
    """
    lock_own_account(account_id)
    asked = repr([account_id, key or secrets.token_hex(), name, scopes])
    secret = salted_hmac("accounts.personal_token", asked, algorithm="sha256").hexdigest()
    own = AccessToken.objects.filter(user_id=account_id, application__user_id=account_id)
    if own.filter(token_checksum=checksum_of(secret.encode())).exists():
        return secret
    if is_repeat:
        raise Refused(_("This form has already made a token. Send it again to make another."))
    if own.count() >= MAX_PERSONAL_TOKENS:
        message = _("An account can have %(limit)d personal tokens at most. Revoke one first.")
        raise Refused(message, limit=MAX_PERSONAL_TOKENS)
    app = Application.objects.create(
        user_id=account_id,
        name=name,
        client_type=Application.CLIENT_CONFIDENTIAL,
        hash_client_secret=False,  # With no grant type, it opens nothing.
    )
    return issue_token(account_id=account_id, scopes=scopes, application_id=app.pk, secret=secret)


@transaction.atomic
def revoke(*, account_id: int, token_id: int) -> None:
    """Revoke a token. An app loses every token and code that it has for this account."""
    token = own_token(account_id, token_id)
    if token.application is None:
        token.delete()
    elif is_personal(token):
        token.application.delete()
    else:
        for model in (Grant, AccessToken):
            model.objects.filter(user_id=account_id, application=token.application).delete()


@transaction.atomic
def revoke_all(*, account_id: int) -> None:
    """Revoke every token and code, since whoever took the account over may have left one."""
    for model in (Grant, AccessToken):
        model.objects.filter(user_id=account_id).delete()


def is_personal(token: AccessToken) -> bool:
    return token.application is None or token.application.user_id == token.user_id
