"""Describes each view method in the OpenAPI schema, from what its `operation` declares."""

import re
from types import UnionType
from typing import Any, get_args

import msgspec
from drf_spectacular.extensions import OpenApiSerializerFieldExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import Direction, OpenApiParameter, OpenApiResponse

from core.api.entities import ErrorEntity
from core.api.views import Operation
from core.parameters import Id, StrictParameters

ACTING_AS = OpenApiParameter(
    "X-Act-As", location="header", description="With a service key: the account's external id."
)
PATH_PARAMETERS = {
    "account_id": "An account's id or, with a service key, `ext:` and its external id.",
    "announcement_id": "An announcement's id.",
    "conversation_id": "The id of a conversation of mine. A request to talk has the same.",
    "entry_id": "The id of a post's entry in a filter, and not of the post.",
    "external_id": "Your own id for the account.",
    "filter_id": "The id of a filter of mine.",
    "group_key": "The `group_key` of a notification, or of a group of them.",
    "image_id": "The id of an image or a clip that I uploaded.",
    "keyword_id": "The id of a keyword in a filter of mine.",
    "list_id": "The id of a list of mine.",
    "name": "A hashtag, in any letter case.",
    "notification_id": "The id of a notification of mine.",
    "poll_id": "A poll's id, and not its post's.",
    "post_id": "A post's id.",
    "quote_id": "The id of the post that quotes mine.",
    "ref": "Your own reference for the post.",
    "scheduled_id": "The id of a scheduled post of mine.",
    "tag": "A hashtag, in any letter case, without the `#`.",
}
INPUT = "What a call takes. A null counts as not given, as does an empty string unless it is text."
ANSWER = "The call succeeded."
REFUSAL = "The call was refused, and `error` says why."


class IdSchema(OpenApiSerializerFieldExtension):  # type: ignore[no-untyped-call]  # It has no types.
    """A string, as in answers, so that a client can hand one back. A number is taken too."""

    target_class = Id
    match_subclasses = True

    def map_serializer_field(self, auto_schema: AutoSchema, direction: Direction) -> dict[str, Any]:
        return {"type": "string", "pattern": "^[0-9]{1,19}$"}


class OperationSchema(AutoSchema):
    def get_operation_id(self) -> str:
        return re.sub(r"(?<=[a-z])(?=[A-Z])|\.", "_", self._method.__qualname__).lower()

    def get_auth(self) -> list[Any]:
        required: list[Any] = super().get_auth()
        return [{"bearer": []}, {}] if self._declared.anonymous else required

    def get_extensions(self) -> dict[str, Any]:
        return {"x-scopes": list(self._declared.scopes)}

    def get_override_parameters(self) -> list[Any]:
        declared = self._declared
        has_fields = declared.takes and declared.takes().fields
        query = [declared.takes] if has_fields and self.method in ("GET", "DELETE") else []
        return [*query, *([ACTING_AS] if declared.needs_account and declared.scopes else [])]

    def get_request_serializer(self) -> Any:
        return self._declared.takes

    def map_parsers(self) -> list[Any]:
        """One type, though any is read: given several, a generated client sends them all mixed."""
        if (takes := self._declared.takes) and takes.FILE_BYTES:
            return ["multipart/form-data"]
        is_oauth = self.path.startswith("/oauth/")
        return ["application/x-www-form-urlencoded" if is_oauth else "application/json"]

    def get_response_serializers(self) -> Any:
        gives = self._declared.gives
        kinds = get_args(gives) if isinstance(gives, UnionType) else [gives]
        described = msgspec.json.schema_components(
            [*kinds, ErrorEntity], ref_template="#/components/schemas/{name}"
        )
        # The class `AccountEntity` is the component `Account`.
        text = re.sub(rb'(?<=[a-z0-9])Entity"', b'"', msgspec.json.encode(described))
        (*answers, error), components = msgspec.json.decode(text)
        for name, schema in components.items():
            if fields := schema.get("properties"):  # Those with defaults are always sent too.
                schema["required"] += [field for field, each in fields.items() if "default" in each]
            component = ResolvedComponent(name, "schemas", schema, name)  # type: ignore[no-untyped-call]  # It has no types.
            self.registry.register_on_missing(component)
        answer = {"anyOf": answers} if answers[1:] else answers[0]
        return {200: OpenApiResponse(answer, ANSWER), "4XX": OpenApiResponse(error, REFUSAL)}

    def _resolve_path_parameters(self, variables: list[str]) -> list[dict[str, Any]]:
        found = super()._resolve_path_parameters(variables)  # type: ignore[no-untyped-call]  # It has no types.
        return [each | {"description": PATH_PARAMETERS.get(each["name"], "")} for each in found]

    def _map_basic_serializer(self, serializer: Any, direction: Direction) -> dict[str, Any]:
        """A serializer's docstring is for those who read the code."""
        schema = super()._map_basic_serializer(serializer, direction)  # type: ignore[no-untyped-call]  # It has no types.
        closed = {"additionalProperties": False} if isinstance(serializer, StrictParameters) else {}
        return {**schema, **closed, "description": INPUT}

    @property
    def _method(self) -> Any:
        return getattr(self.view, self.method.lower())

    @property
    def _declared(self) -> Operation:
        declared: Operation = self._method.operation
        return declared
