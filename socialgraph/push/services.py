from base64 import urlsafe_b64encode
from collections.abc import Collection, Mapping
from typing import Any

from cryptography.fernet import Fernet
from django.db import transaction
from django.db.models import Q
from django.utils.crypto import salted_hmac
from django.utils.translation import get_language

from accounts.states import lock_own_account
from socialgraph.push.models import PushSubscription

# A further one takes the place of the oldest, whose device is likeliest to be long gone.
MAX_SUBSCRIPTIONS = 20


@transaction.atomic
def subscribe(
    *,
    account_id: int,
    device: Mapping[str, Any],
    kinds: Collection[str],
    policy: str = PushSubscription.Policy.ALL,
    token_secret: bytes = b"",
    **holder: int | str,
) -> PushSubscription:
    """`device` is what `Device` validated, and `holder` a `token_id` or a `session_key`.

    It replaces that holder's subscription, and any other of the account's at the same endpoint.
    """
    lock_own_account(account_id)
    own = PushSubscription.objects.filter(account_id=account_id)
    own.filter(Q(**holder) | Q(endpoint=device["endpoint"])).delete()
    own.filter(pk__in=own.order_by("-pk")[MAX_SUBSCRIPTIONS - 1 :]).delete()
    return PushSubscription.objects.create(
        account_id=account_id,
        token_secret=cipher().encrypt(token_secret).decode() if token_secret else "",
        endpoint=device["endpoint"],
        public_key=device["keys"]["p256dh"],
        auth_secret=device["keys"]["auth"],
        is_standard=device["standard"],
        kinds=list(kinds),
        policy=policy,
        language=get_language() or "",
        **holder,
    )


def change(fields: Mapping[str, Any], **holder: int | str) -> None:
    PushSubscription.objects.filter(**holder).update(**fields)


def unsubscribe(**holder: int | str) -> None:
    PushSubscription.objects.filter(**holder).delete()


def cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("site.push", "", algorithm="sha256").digest()))
