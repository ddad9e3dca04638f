import re

from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import names
from accounts.profiles.entities import AccountSerializer, account_json
from accounts.profiles.parameters import ProfileFields
from accounts.profiles.selectors import account_by_id
from accounts.service_keys import services
from accounts.service_keys.selectors import EXTERNAL_ID, SCOPE, accounts_of
from socialgraph.core.api.formats import EmptySerializer
from socialgraph.core.api.parameters import Flag
from socialgraph.core.api.views import ApiView, operation
from socialgraph.core.errors import NotFound, Refused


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


class ServiceAccountSerializer(AccountSerializer):
    external_id = serializers.CharField()


class ServiceAccountDetail(ServiceView):
    @operation(SCOPE, needs_account=False, gives=ServiceAccountSerializer)
    def get(self, request: Request, external_id: str) -> Response:
        """One of this service key's accounts."""
        if row := accounts_of(self.key_id, [_checked(external_id)]).get(external_id):
            return self._account(row.account_id, external_id)
        raise NotFound(_("There is no such account."))

    @operation(SCOPE, needs_account=False, takes=AccountFields, gives=ServiceAccountSerializer)
    def put(self, request: Request, external_id: str) -> Response:
        """Make an account, or change what is sent. It has no email address or password."""
        id = services.put_account(
            key_id=self.key_id, external_id=_checked(external_id), **self.params
        )
        return self._account(id, external_id)

    @operation(SCOPE, needs_account=False, gives=EmptySerializer)
    def delete(self, request: Request, external_id: str) -> Response:
        """Delete an account for good. If there is none, that succeeds too."""
        services.delete_account(key_id=self.key_id, external_id=_checked(external_id))
        return Response({})

    def _account(self, account_id: int, external_id: str) -> Response:
        account = account_by_id(account_id, with_suspended=True)
        return Response(account_json(account, self.origin) | {"external_id": external_id})


def _checked(external_id: str) -> str:
    if not re.fullmatch(EXTERNAL_ID, external_id):
        raise Refused(_("external_id: use up to 200 letters, digits and _.:@|+=~-"))
    return external_id
