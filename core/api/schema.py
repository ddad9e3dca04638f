"""Describes each view method in the OpenAPI schema, from what its `operation` declares."""

import re
from types import UnionType
from typing import Any, get_args

import msgspec
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import OpenApiParameter

from core.api.entities import ErrorEntity
from core.api.views import Operation

ACTING_AS = OpenApiParameter(
    "X-Act-As", location="header", description="With a service key: the account's external id."
)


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
        query = [declared.takes] if declared.takes and self.method == "GET" else []
        return [*query, *([ACTING_AS] if declared.needs_account and declared.scopes else [])]

    def get_request_serializer(self) -> Any:
        return self._declared.takes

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
        return {200: {"anyOf": answers} if answers[1:] else answers[0], "4XX": error}

    @property
    def _method(self) -> Any:
        return getattr(self.view, self.method.lower())

    @property
    def _declared(self) -> Operation:
        declared: Operation = self._method.operation
        return declared
