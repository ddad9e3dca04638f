"""The OpenAPI schema says what everything in it is."""

import re
from collections import Counter

import pytest
from django.urls import include, path
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator

from core.api.entities import Entity
from core.api.views import ApiView, operation


@pytest.fixture(scope="module")
def schema():
    return SchemaGenerator().get_schema(public=True)


def properties(node, where):
    """Each one at any depth, with its name."""
    if isinstance(node, list):
        for member in node:
            yield from properties(member, where)
    elif isinstance(node, dict):
        for name, field in node.get("properties", {}).items():
            yield f"{where}.{name}", field
            yield from properties(field, f"{where}.{name}")
        yield from properties([inner for key, inner in node.items() if key != "properties"], where)


def parts(schema):
    """All that needs a description, with its name. An enum is described where it is used."""
    for address, methods in schema["paths"].items():
        for method, route in methods.items():
            yield (where := f"{method.upper()} {address}"), route
            for parameter in route.get("parameters", []):
                yield f"{where}: {parameter['name']}", parameter
            for status, response in route["responses"].items():
                yield f"{where}: {status}", response
            yield from properties(route, where)
    for name, component in schema["components"]["schemas"].items():
        if "enum" not in component:
            yield name, component
        yield from properties(component, name)


def descendants(kind):
    return {kind}.union(*map(descendants, kind.__subclasses__()))


def test_every_route_parameter_and_field_is_described(schema):
    missing = [name for name, part in parts(schema) if not part.get("description", "").strip()]

    assert not missing, "No description:\n" + "\n".join(missing)


def test_the_walk_reaches_nested_fields():
    inner = {"anyOf": [{"items": {"properties": {"properties": {}}}}]}

    assert dict(properties({"properties": {"a": inner}}, "A")).keys() == {"A.a", "A.a.properties"}


def test_no_two_entities_share_a_name(schema):
    """The schema would describe both as the first."""
    names = Counter(kind.__name__.removesuffix("Entity") for kind in descendants(Entity))

    assert [name for name, count in names.items() if count > 1] == []


def test_an_id_can_be_handed_back_as_it_was_given(schema):
    types = {
        name: part.get("schema", part)
        for name, part in parts(schema)
        if re.search(r"[ ._]ids?$", name)
    }
    numbers = [
        name for name, each in types.items() if each.get("items", each).get("type") == "integer"
    ]

    assert numbers == ["NotificationGroup.most_recent_notification_id"]


def test_a_delete_lists_what_it_takes(schema):
    route = schema["paths"]["/api/v1/lists/{list_id}/accounts"]["delete"]

    assert "account_ids" in [each["name"] for each in route["parameters"]]


def test_a_path_can_hold_an_external_id_and_a_reference():
    class ByRef(ApiView):
        @operation()
        def get(self, request, account_id, ref) -> None:
            """A post."""

    inner = [path("posts/<path:ref>", ByRef.as_view())]
    generator = SchemaGenerator(patterns=[path("api/v1/<account:account_id>/", include(inner))])
    GENERATOR_STATS.reset()

    route = generator.get_schema(public=True)["paths"]["/api/v1/{account_id}/posts/{ref}"]["get"]

    account_id, ref = route["parameters"]
    assert not GENERATOR_STATS
    assert (ref["schema"], ref["description"]) == (
        {"type": "string"},
        "Your own reference for the post.",
    )
    assert [
        bool(re.search(account_id["schema"]["pattern"], id))
        for id in ("12", "ext:a|b", "12x", "xext:a")
    ] == [True, True, False, False]
