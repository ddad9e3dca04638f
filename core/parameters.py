"""The base of all input, from the API and from the pages, in Mastodon's ways of spelling it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from rest_framework import exceptions, serializers
from rest_framework.exceptions import ParseError

from core.db.paging import MAX_ID
from core.text.lengths import MaxCharacters

FALSE = {"0", "f", "false", "off"}


def nest(form: QueryDict) -> dict[str, Any]:
    """Read `id[]=1` as a list, `poll[expires_in]=1` as an object, and `a[][id]=1` as objects."""
    result: dict[str, Any] = {}
    for key, values in form.lists():
        *parents, name = key.removesuffix("[]").replace("]", "").split("[")
        if len(parents) == 2 and not parents[1]:
            if not isinstance(rows := result.get(parents[0]), list):
                rows = result[parents[0]] = []
            if rows and len(rows) != len(values):  # Nothing tells which row lacks it.
                raise ParseError(
                    _("%(name)s: give it in every row, or send JSON.") % {"name": key[:100]}
                )
            rows += [{} for _value in values[len(rows) :]]
            for row, value in zip(rows, values, strict=False):
                if isinstance(row, dict):
                    row[name] = value
            continue
        target = result
        for parent in parents:
            if not isinstance(target.get(parent), dict):
                target[parent] = {}
            target = target[parent]
        target[name] = values if key.endswith("[]") or len(values) > 1 else values[0]
    return result


class Parameters(serializers.Serializer[Any]):
    """An operation's input. A null is not given, nor is an empty string, unless it is text."""

    BODY_BYTES = 0
    """How large a body may be, if that is more than usual."""
    FILE_BYTES = 0
    """How much a multipart body may hold in files."""
    UNSUPPORTED: Sequence[str] = ()
    """Mastodon's parameters that cannot be ignored without doing something else than was asked."""
    NOT_SUPPORTED = gettext_lazy("This site does not support it.")
    REFUSES_UNKNOWN_FROM_KEYS = False
    """Whether a service key's unknown fields are refused, as a slip there would be costly."""

    @classmethod
    def read(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Raises `ValidationError`."""
        if not given and _is_empty_without_input(cls):
            return {}
        validated: dict[str, Any] = _shared(cls).run_validation(given)
        return validated

    @classmethod
    def refuse_unknown(cls, given: Mapping[str, Any]) -> None:
        for name in given:
            if name not in _shared(cls).fields and name not in cls.UNSUPPORTED:
                raise serializers.ValidationError({name[:100]: _("There is no such field.")})

    def to_internal_value(self, data: dict[str, Any]) -> Any:
        if not isinstance(data, Mapping):
            self.fail("invalid", datatype=type(data).__name__)
        for name in self.UNSUPPORTED:
            if is_set(data.get(name)):
                raise serializers.ValidationError({name: self.NOT_SUPPORTED})
        given = {
            name: value
            for name, field in self.fields.items()
            if (value := data.get(name)) is not None
            and (value != "" or isinstance(field, serializers.CharField))
        }
        return super().to_internal_value(given)


class StrictParameters(Parameters):
    """For routes of our own. Mastodon's apps send much that means nothing here, and that passes."""

    def to_internal_value(self, data: dict[str, Any]) -> Any:
        if isinstance(data, Mapping):
            self.refuse_unknown(data)
        return super().to_internal_value(data)


@cache
def _shared(kind: type[Parameters]) -> Parameters:
    """One for all calls. Without this and the next, `bin/bench peers` loses 11% on status."""
    return kind()


@cache
def _is_empty_without_input(kind: type[Parameters]) -> bool:
    """Whether it has no required field and no default, which DRF would find out at each call."""
    try:
        return not _shared(kind).run_validation({})
    except serializers.ValidationError:
        return False


def is_set(value: Any) -> bool:
    """Apps send what they have no value for as false, or as blank rows."""
    if isinstance(value, dict | list):
        return any(map(is_set, value.values() if isinstance(value, dict) else value))
    return bool(value) and str(value).lower() not in FALSE


class Text(serializers.CharField):
    """What a person writes, of up to `limit` characters. Unless it is required, it may be empty."""

    def __init__(self, limit: int, *, required: bool = False, **options: Any) -> None:
        options.setdefault("allow_blank", not required)
        super().__init__(required=required, validators=[MaxCharacters(limit)], **options)


class Flag(serializers.BooleanField):
    def to_internal_value(self, data: Any) -> bool:
        """As in Mastodon, all else is true, even "no". Our own routes refuse what is neither."""
        if isinstance(self.parent, StrictParameters):
            return super().to_internal_value(data)
        return str(data).lower() not in FALSE


class Id(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=MAX_ID, **options)


class Limited(serializers.ListField):
    """A list, or a lone member."""

    def to_internal_value(self, data: Any) -> list[Any]:
        members = data if isinstance(data, list) else [data]
        # Ahead of DRF's own check, which first validates every member.
        if self.max_length and len(members) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return super().to_internal_value(members)


class Rows(Limited):
    """A list or, as Mastodon's apps send it, an object whose keys are places in one."""

    def to_internal_value(self, data: Any) -> list[Any]:
        is_by_place = isinstance(data, dict) and all(map(str.isdecimal, data))
        return super().to_internal_value(list(data.values()) if is_by_place else data)


class Distinct(Limited):
    def to_internal_value(self, data: Any) -> list[Any]:
        return list(dict.fromkeys(super().to_internal_value(data)))


class Ids(Distinct):
    child = Id()


class PageParameters(Parameters):
    limit = serializers.IntegerField(
        min_value=1,
        required=False,
        help_text="Posts: 20 by default, 40 at most. Accounts: 40 and 80. More is clamped.",
    )
    max_id = Id(required=False, help_text="The newest items below this cursor.")
    since_id = Id(required=False, help_text="The newest items above this cursor.")
    min_id = Id(required=False, help_text="The items directly above this cursor.")


def first_fault(errors: Any) -> tuple[str, str | None]:
    """A message that names the parameter, and DRF's code for it."""
    name, detail = next(_faults(errors, ""))
    # It may quote the input, which may be long, or no valid Unicode.
    return f"{name}: {detail}"[:500].encode(errors="replace").decode(), detail.code


def _faults(detail: Any, name: str) -> Iterator[tuple[str, exceptions.ErrorDetail]]:
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from _faults(inner, f"{name}[{key}]" if name else key)
    elif isinstance(detail, list):
        for inner in detail:
            yield from _faults(inner, name)
    else:
        yield name, detail
