from typing import Annotated, Any, Self

from django.utils.translation import gettext as _
from oauth2_provider.models import AccessToken
from rest_framework.request import Request

from accounts.auth.api import secret_of
from accounts.auth.tokens import checksum_of
from core.api.entities import Entity, about
from core.api.views import ApiView, operation
from core.errors import Forbidden, NotFound
from core.web import vapid
from socialgraph.push import services
from socialgraph.push.models import PushSubscription
from socialgraph.push.parameters import ALERTS, ChangeParameters, SubscribeParameters


class PushSubscriptionEntity(Entity):
    """Where one token's notifications are pushed, and which."""

    id: Annotated[str, about("No route takes it: a token has one subscription.")]
    endpoint: Annotated[str, about("Where each push is sent.")]
    standard: Annotated[
        bool, about("Whether pushes are in `aes128gcm`, rather than the older `aesgcm`.")
    ]
    alerts: Annotated[
        dict[str, bool], about("For each kind of notification, whether it is pushed.")
    ]
    policy: Annotated[str, about("From whom: `all`, `followed`, `follower` or `none`.")]
    server_key: Annotated[str, about("The site's public VAPID key, by which a push is checked.")]

    @classmethod
    def of(cls, row: PushSubscription) -> Self:
        alerts = {name: name in row.kinds for name in ALERTS}
        return cls(
            str(row.pk), row.endpoint, row.is_standard, alerts, row.policy, vapid.public_key()
        )


class Subscription(ApiView):
    @operation("push")
    def get(self, request: Request) -> PushSubscriptionEntity:
        """This token's subscription to Web Push."""
        return PushSubscriptionEntity.of(self._own())

    @operation("push", takes=SubscribeParameters)
    def post(self, request: Request) -> PushSubscriptionEntity:
        """Have my notifications pushed. It replaces this token's subscription."""
        choices = self._choices()
        row = services.subscribe(
            account_id=self.user_id,
            device=self.params["subscription"],
            token_id=self._token_id(),
            token_secret=secret_of(request) or b"",
            kinds=choices.get("kinds", []),
            policy=choices.get("policy", PushSubscription.Policy.ALL),
        )
        return PushSubscriptionEntity.of(row)

    @operation("push", takes=ChangeParameters)
    def put(self, request: Request) -> PushSubscriptionEntity:
        """Change which are pushed. `alerts`, if given, replaces all of them."""
        services.change(self._choices(), token_id=self._token_id())
        return PushSubscriptionEntity.of(self._own())

    @operation("push")
    def delete(self, request: Request) -> None:
        """End this token's subscription, if it has one."""
        services.unsubscribe(token_id=self._token_id())

    def _choices(self) -> dict[str, Any]:
        """Mastodon's documentation has `policy` in both places."""
        data = self.params.get("data", {})
        given = {
            "kinds": data.get("alerts"),
            "policy": data.get("policy", self.params.get("policy")),
        }
        return {name: value for name, value in given.items() if value is not None}

    def _own(self) -> PushSubscription:
        if row := PushSubscription.objects.filter(token_id=self._token_id()).first():
            return row
        raise NotFound(_("This token has no push subscription."))

    def _token_id(self) -> int:
        checksum = checksum_of(secret_of(self.request) or b"")
        for id in AccessToken.objects.filter(token_checksum=checksum).values_list("pk", flat=True):
            return int(id)
        raise Forbidden(_("Push needs an account's own token, and not a service key."))
