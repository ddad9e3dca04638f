import re
from typing import Any, Literal

from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request

from accounts import names
from accounts.auth.service_keys import EXTERNAL_ID, SCOPE, accounts_of
from accounts.models import ServiceAccount
from accounts.profiles.entities import AccountEntity
from accounts.profiles.parameters import ProfileFields
from accounts.profiles.selectors import account_by_id
from accounts.states import no_such_account
from core.api.entities import Entity
from core.api.views import ApiView, operation
from core.errors import NotFound, Refused
from core.parameters import Flag, Limited, Parameters
from follows.relations.parameters import FollowOptions
from follows.relations.services import follow
from socialgraph.integrations.service import services


class ServiceView(ApiView):
    @property
    def key_id(self) -> int:
        assert self.token.service_key_id is not None
        return self.token.service_key_id


class AccountFields(ProfileFields):
    UNSUPPORTED = ("email", "password", "avatar", "header")

    username = serializers.CharField(
        required=False, validators=names.VALIDATORS, help_text="Needed for a new account."
    )
    suspended = Flag(required=False)


class ServiceAccountEntity(AccountEntity, kw_only=True):
    external_id: str


class ServiceAccountDetail(ServiceView):
    @operation(SCOPE, needs_account=False)
    def get(self, request: Request, external_id: str) -> ServiceAccountEntity:
        """One of this service key's accounts."""
        if row := accounts_of(self.key_id, [_checked(external_id)]).get(external_id):
            return self._account(row.account_id, external_id)
        raise no_such_account()

    @operation(SCOPE, needs_account=False, takes=AccountFields)
    def put(self, request: Request, external_id: str) -> ServiceAccountEntity:
        """Make an account, or change what is sent. It has no email address or password."""
        id = services.put_account(
            key_id=self.key_id, external_id=_checked(external_id), **self.params
        )
        return self._account(id, external_id)

    @operation(SCOPE, needs_account=False)
    def delete(self, request: Request, external_id: str) -> None:
        """Delete an account for good. If there is none, that succeeds too."""
        services.delete_account(key_id=self.key_id, external_id=_checked(external_id))

    def _account(self, account_id: int, external_id: str) -> ServiceAccountEntity:
        account = account_by_id(account_id, with_suspended=True)
        return ServiceAccountEntity.of(account, self.origin, external_id=external_id)


def _checked(external_id: str) -> str:
    if not re.fullmatch(EXTERNAL_ID, external_id):
        raise Refused(_("external_id: use up to 200 letters, digits and _.:@|+=~-"))
    return external_id


MAX_FOLLOWS = 1_000


class NewFollow(FollowOptions):
    follower = serializers.RegexField(f"^{EXTERNAL_ID}$", help_text="An external id.")
    followee = serializers.RegexField(f"^{EXTERNAL_ID}$", help_text="An external id.")


class NewFollows(Parameters):
    follows = Limited(child=NewFollow(), max_length=MAX_FOLLOWS)


class ResultEntity(Entity):
    follower: str
    followee: str
    result: Literal["done", "unchanged", "refused"]
    error: str | None = None


class ServiceFollows(ServiceView):
    @operation(SCOPE, needs_account=False, takes=NewFollows)
    def post(self, request: Request) -> list[ResultEntity]:
        """Write up to 1,000 follows between a key's accounts, each by itself and in order.

        As in an import, nobody is notified. A locked account's approval is taken as given.
        """
        follows = self.params["follows"]
        own = accounts_of(
            self.key_id, {each[role] for each in follows for role in ("follower", "followee")}
        )
        return [_result(own, **each) for each in follows]


def _result(
    own: dict[str, ServiceAccount], follower: str, followee: str, **options: Any
) -> ResultEntity:
    roles = {"follower": follower, "followee": followee}
    try:
        if missing := [role for role, external_id in roles.items() if external_id not in own]:
            raise NotFound(_("%(field)s: this key has no such account."), field=missing[0])
        changed = follow(
            follower_id=own[follower].account_id,
            followee_id=own[followee].account_id,
            approved=True,
            enforce_daily_limit=False,
            quiet=True,
            **options,
        )
    except Refused as refusal:
        return ResultEntity(follower, followee, "refused", str(refusal))
    return ResultEntity(follower, followee, "done" if changed else "unchanged")
