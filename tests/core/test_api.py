import json

import pytest
from drf_spectacular.generators import SchemaGenerator
from jsonschema import Draft7Validator

from tests.support import stores
from tests.support.images import upload
from tests.support.people import Api, links

RELATIONSHIPS = "/api/v1/accounts/relationships"
JSON, FORM = "application/json", "application/x-www-form-urlencoded"


@pytest.mark.parametrize(
    ("query", "body", "content_type"),
    [
        ("?id=ID", "", FORM),
        ("?id[]=ID", "", FORM),
        ("/?id[]=ID&id[]=ID&unknown=1", "", FORM),
        ("", "id[]=ID", FORM),
        ("", '{"id": ["ID"]}', JSON),
        ("/", '{"id": ID}', JSON),
    ],
)
def test_every_spelling_of_a_parameter_is_read(alice, bob, query, body, content_type):
    query, body = (text.replace("ID", str(bob.id)) for text in (query, body))

    response = Api(alice).client.generic("GET", RELATIONSHIPS + query, body, content_type)

    assert [each["id"] for each in response.json()] == [str(bob.id)]


def test_a_post_may_come_as_multipart_or_in_the_query(alice):
    client = Api(alice).client

    assert client.post("/api/v1/statuses/", {"status": "a"}).json()["content"] == "<p>a</p>"
    assert client.post("/api/v1/statuses?status=b").json()["content"] == "<p>b</p>"


@pytest.mark.parametrize(
    ("value", "posts"), [("True", 0), ("yes", 0), ("False", 1), ("OFF", 1), ("", 1)]
)
def test_booleans_are_read_as_mastodon_reads_them(alice, value, posts):
    api = Api(alice)
    api.publish()

    assert len(api.get(f"accounts/{alice.id}/statuses", pinned=value)) == posts


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("GET", "accounts/lookup", "", 400, "acct"),
        ("GET", "accounts/lookup?acct=a%00", "", 422, "acct"),
        ("GET", "accounts/lookup?acct=alice@elsewhere.example", "", 404, "no such account"),
        ("GET", "accounts/-1", "", 404, "no such"),
        ("GET", f"accounts/{'9' * 30}", "", 404, "no such"),
        ("GET", "accounts/relationships?id[]=x", "", 422, "id[0]"),
        ("GET", "accounts/relationships?id[a]=1", "", 422, "id[0]"),
        ("GET", "accounts/relationships?" + "id=1&" * 101, "", 422, "100"),
        ("GET", "accounts/relationships?" + "id=1&" * 2_000, "", 400, "parameters"),
        ("GET", "timelines/home?max_id=-1", "", 422, "max_id"),
        ("GET", f"timelines/home?min_id={'9' * 30}", "", 422, "min_id"),
        ("GET", "timelines/home?limit=0", "", 422, "limit"),
        ("GET", "nothing", "", 404, "no such route"),
        ("PUT", "timelines/home", "", 405, "PUT"),
        ("POST", "statuses", "{", 400, "JSON"),
        ("POST", "statuses", "[]", 400, "object"),
        pytest.param("POST", "statuses", "[" * 100_000, 400, "deeply", id="deep"),
        pytest.param("POST", "statuses", " " * 2**21, 413, "bytes", id="large"),
        ("POST", "statuses", "{}", 422, "blank"),
        (
            "PATCH",
            "accounts/update_credentials?source[privacy]=direct",
            "",
            422,
            "source[privacy]",
        ),
        ("POST", "markers", '{"home": 1}', 422, "home"),
        ("PUT", "statuses/1", '{"media_attributes": [1]}', 422, "media_attributes"),
        ("POST", "statuses", '{"status": "\\ud800"}', 422, "status"),
        ("POST", "statuses", '{"status": ["a"]}', 422, "status"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_gets_an_error_that_names_the_cause(alice, method, path, body, status, cause):
    response = Api(alice).client.generic(method, f"/api/v1/{path}", body, JSON)

    assert (response.status_code, response.headers["Content-Type"]) == (status, JSON)
    assert list(response.json()) == ["error"]
    assert cause in response.json()["error"]


def test_links_are_absolute_keep_the_limit_and_put_next_first(alice):
    api = Api(alice)
    _, second, third = (api.publish() for _ in range(3))

    response = api.request("get", "timelines/home", limit=2)

    url = "http://testserver/api/v1/timelines/home?limit=2"
    assert (
        response.headers["Link"]
        == f'<{url}&max_id={second}>; rel="next", <{url}&min_id={third}>; rel="prev"'
    )
    assert links(api.request("get", "timelines/home", min_id=third)) == {}


def test_too_large_a_limit_is_clamped(alice):
    api = Api(alice)
    for _ in range(41):
        api.publish()

    assert [len(api.get("timelines/home", **query)) for query in ({}, {"limit": 999})] == [20, 40]


def test_cors_covers_preflights_and_errors_but_not_pages(client):
    origin = {"Origin": "https://app.example"}

    preflight = client.options(
        "/api/v1/statuses", headers={**origin, "Access-Control-Request-Method": "POST"}
    )
    refusal = client.get("/api/v1/timelines/home", headers=origin)

    assert preflight.status_code == 200
    assert "Authorization" in preflight.headers["Access-Control-Allow-Headers"]
    assert (refusal.status_code, refusal.headers["Access-Control-Allow-Origin"]) == (401, "*")
    assert "Link" in refusal.headers["Access-Control-Expose-Headers"]
    assert "Access-Control-Allow-Origin" not in client.get("/", headers=origin).headers


def test_the_schema_is_valid_without_warnings(tmp_path):
    stores.manage("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema")

    assert "/api/v1/timelines/home" in (tmp_path / "schema").read_text()


def test_answers_hold_exactly_the_fields_of_the_schema(alice, bob):
    api = Api(alice)
    answers = {
        "Status": api.request("delete", f"statuses/{api.publish()}").json(),
        "Account": api.get(f"accounts/{alice.id}"),
        "MutedAccount": api.act("mute", bob) and api.get("mutes")[0],
        "CredentialAccount": api.get("accounts/verify_credentials"),
        "MediaAttachment": upload(api).json(),
        "List": api.post("lists", title="Some"),
        "Relationship": api.relationship(bob),
    }
    schema = SchemaGenerator().get_schema(public=True)

    for name, answer in answers.items():
        described = schema["components"]["schemas"][name]
        assert answer.keys() == described["properties"].keys() - {"external_id"}  # Only for keys.
        assert set(described["required"]) >= answer.keys() - {"text", "status"}
        rules = json.loads(json.dumps({**described, "components": schema["components"]}))
        errors = Draft7Validator(rules).iter_errors(answer)
        assert [error.message for error in errors] == []


def test_the_schema_says_how_to_sign_a_call(client):
    schema = client.get("/api/schema/", headers={"Accept": "application/json"}).json()

    home = schema["paths"]["/api/v1/timelines/home"]["get"]
    assert (
        schema["components"]["securitySchemes"].keys() == home["security"][0].keys() == {"bearer"}
    )
    assert "X-Act-As" in [each["name"] for each in home["parameters"]]


@pytest.mark.faults
def test_each_call_is_answered_in_its_own_language_and_only_for_our_hosts(client):
    def error(**headers):
        return client.get("/api/v1/accounts/0", headers=headers).json()["error"]

    assert error(accept_language="zh-CN").isascii() is False
    assert error() == "There is no such account."
    assert error(host="elsewhere.example") == "This site does not answer to that host name."


@pytest.mark.faults
@pytest.mark.parametrize(
    "path", ["/", "/nonsense", "/admin/", "/healthz", "/api/docs/", "/api/v1/no", "/oauth/token"]
)
def test_a_foreign_host_is_named_as_the_cause_everywhere(client, path):
    response = client.get(path, headers={"host": "elsewhere.example"})

    assert response.status_code == 400
    assert "site does not answer to that host name" in response.text


@pytest.mark.parametrize("path", ["/.well-known/webfinger", "/nodeinfo/2.1"])
def test_an_unknown_address_for_programs_is_refused_in_json(client, path):
    response = client.get(path)

    assert response.status_code == 404
    assert response.json()["error"].startswith("There is no such route")
