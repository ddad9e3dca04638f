import binascii
from base64 import urlsafe_b64decode
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric import ec
from django.core.validators import URLValidator
from django.utils.translation import gettext as _
from rest_framework import serializers

from core.parameters import Distinct, Flag, Parameters
from core.web import guard, vapid
from feeds.models import Notification
from socialgraph.push.models import MAX_ENDPOINT_LENGTH, PushSubscription

POINT_BYTES, SECRET_BYTES = 65, 16
_IDLE = "No such kind here: it is stored, and brings nothing."
# Mastodon's, each with its description.
ALERTS = {
    "mention": "Mentions, replies and messages.",
    "status": "Posts by those whom I follow with `notify`.",
    "reblog": "Reposts of my posts.",
    "follow": "New followers.",
    "follow_request": "Requests to follow me.",
    "favourite": "Likes of my posts.",
    "poll": "The end of a poll.",
    "update": _IDLE,
    "quote": "Quotes of my posts.",
    "quoted_update": _IDLE,
    "admin.sign_up": _IDLE,
    "admin.report": _IDLE,
}


class Base64(serializers.CharField):
    """In either alphabet, padded or not."""

    def __init__(self, size: int, what: str) -> None:
        super().__init__(max_length=200, help_text=f"{what}: {size} bytes, in base64.")
        self._size = size

    def run_validation(self, data: Any = serializers.empty) -> bytes:
        with suppress(binascii.Error, ValueError):
            if len(raw := urlsafe_b64decode(super().run_validation(data) + "==")) == self._size:
                return raw
        raise serializers.ValidationError(
            _("Give %(size)d bytes, in base64.") % {"size": self._size}
        )


class Keys(Parameters):
    p256dh = Base64(POINT_BYTES, "The device's public key on P-256")
    auth = Base64(SECRET_BYTES, "The device's secret")

    def validate_p256dh(self, point: bytes) -> bytes:
        try:
            ec.EllipticCurvePublicKey.from_encoded_point(vapid.CURVE, point)
        except ValueError:
            raise serializers.ValidationError(_("It is no public key on P-256.")) from None
        return point


class Device(Parameters):
    endpoint = serializers.CharField(
        max_length=MAX_ENDPOINT_LENGTH,
        validators=[URLValidator(["https", "http"])],
        help_text="The push service's address for this device. It must be public.",
    )
    keys = Keys(help_text="What each push is encrypted for.")
    standard = Flag(default=False, help_text="`aes128gcm`, rather than the older `aesgcm`.")

    def validate_endpoint(self, url: str) -> str:
        """Only what shows without a look-up. The guard judges each connection."""
        parts = urlsplit(url)
        host = "127.0.0.1" if parts.hostname == "localhost" else parts.hostname or ""
        with suppress(ValueError):  # It is a name.
            if not guard.may_call(host):
                raise serializers.ValidationError(_("It must be a public address."))
        try:
            parts.port  # noqa: B018  Reading it checks it.
        except ValueError:
            raise serializers.ValidationError(_("Its port is out of range.")) from None
        if "@" in parts.netloc or not parts.netloc.isascii():
            raise serializers.ValidationError(_("Give a host in ASCII, with no password."))
        return url


class Alerts(Parameters):
    def get_fields(self) -> dict[str, Any]:
        return {name: Flag(required=False, help_text=text) for name, text in ALERTS.items()}

    def to_internal_value(self, data: dict[str, Any]) -> list[str]:
        """Those that are wanted. DRF reads a dot in a name as a step into an object."""
        given = super().to_internal_value(data)
        given |= {f"admin.{name}": value for name, value in given.pop("admin", {}).items()}
        return [name for name, is_wanted in given.items() if is_wanted]


class Choices(Parameters):
    alerts = Alerts(required=False, help_text="Which kinds to push. One that is left out is off.")
    policy = serializers.ChoiceField(
        PushSubscription.Policy.values,
        required=False,
        help_text="From whom: everyone, those whom I follow, my followers, or nobody.",
    )


class ChangeParameters(Parameters):
    policy = serializers.ChoiceField(
        PushSubscription.Policy.values,
        required=False,
        help_text="As `data[policy]`, which overrides it.",
    )

    def get_fields(self) -> dict[str, Any]:
        """A serializer has a `data` of its own."""
        data = Choices(required=False, help_text="What to push, and from whom.")
        return super().get_fields() | {"data": data}


class SubscribeParameters(ChangeParameters):
    subscription = Device(help_text="The device to push to.")


class BrowserParameters(Parameters):
    subscription = Device()
    kinds = Distinct(
        child=serializers.ChoiceField(Notification.Kind.values), max_length=20, default=list
    )
