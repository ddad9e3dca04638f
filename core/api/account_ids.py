"""Wherever the API takes an account's id, a service key may give `ext:` and its own id for it."""

import re
from collections.abc import Collection, Mapping, MutableMapping
from functools import cache
from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from core.errors import Refused
from core.parameters import Distinct, Id, Parameters
from core.text.tokens import EXTERNAL_ID

EXTERNAL_ID_RULE = gettext_lazy("An external id has up to 200 of A-Z, a-z, 0-9 and _.:@|+=~-")
PREFIX = "ext:"
ACCOUNT_ID = rf"[0-9]{{1,18}}|{PREFIX}{EXTERNAL_ID}"
# What an unknown external id stands for, so that each route treats it as any id of no account.
UNKNOWN = 0


class AccountIdConverter:
    regex = f"(?:{ACCOUNT_ID})"

    def to_python(self, value: str) -> int | str:
        return int(value) if value.isdecimal() else value

    def to_url(self, value: int | str) -> str:
        return str(value)


@extend_schema_field({"type": "string", "pattern": f"^({ACCOUNT_ID})$"})
class AccountId(serializers.Field[Any, Any, Any, Any]):
    _number = Id(
        error_messages={
            "invalid": gettext_lazy("Give an account's id, or ext: and an external id.")
        }
    )

    def to_internal_value(self, data: Any) -> int | str:
        if not (isinstance(data, str) and data.startswith(PREFIX)):
            number: int = self._number.run_validation(data)
            return number
        if not re.fullmatch(ACCOUNT_ID, data):
            raise serializers.ValidationError(EXTERNAL_ID_RULE)
        return data


class AccountIds(Distinct):
    child = AccountId()


@cache
def account_fields(kind: type[Parameters]) -> list[str]:
    """The names under which its validated data holds accounts' ids."""
    fields = kind().fields.values()
    return [str(each.source) for each in fields if isinstance(each, AccountId | AccountIds)]


def resolve(given: MutableMapping[str, Any], name: str, key_id: int | None) -> None:
    """Put this site's ids in place of the external ones under a name. Raises `Refused`."""
    ids = value if isinstance(value := given.get(name), list) else [value]
    if not (external := {id: id.removeprefix(PREFIX) for id in ids if isinstance(id, str)}):
        return
    if key_id is None:
        raise Refused(_("An id that begins with ext: needs a service key."))
    found = _ids_of(key_id, external.values())
    own = [found.get(external[id], UNKNOWN) if id in external else id for id in ids]
    given[name] = list(dict.fromkeys(own)) if isinstance(value, list) else own[0]


def _ids_of(key_id: int, external_ids: Collection[str]) -> Mapping[str, int]:
    found: Mapping[str, int] = import_string(settings.SOCIALGRAPH_EXTERNAL_IDS)(
        key_id, external_ids
    )
    return found
