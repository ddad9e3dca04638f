"""The base of the API's answers. An entity is defined once, and `schema` describes it from that."""

from typing import Annotated, Any

import msgspec
from msgspec import UNSET, Meta, UnsetType


def about(text: str) -> Meta:
    """A field's description in the schema."""
    return Meta(description=text)


Json = dict[str, Any]
Timestamp = Annotated[str, Meta(extra_json_schema={"format": "date-time"})]
Day = Annotated[str, Meta(extra_json_schema={"format": "date"})]
Url = Annotated[str, Meta(extra_json_schema={"format": "uri"})]


class Entity(msgspec.Struct, kw_only=True):
    """Every field is sent, unless it is `UNSET`. A default is what this site always answers."""


class EmptyEntity(Entity):
    """`{}`, the answer to a write that has nothing to tell."""


class ErrorEntity(Entity):
    """Why a call was refused."""

    error: Annotated[str, about("The cause, fit to show. It begins with the parameter at fault.")]
    error_description: Annotated[str | UnsetType, about("From OAuth.")] = UNSET
