import hashlib
import re
from base64 import b64encode, urlsafe_b64encode
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from django.test import Client
from oauth2_provider.models import AccessToken, Application

from tests.support.people import Api, signed_in, suspend

OOB, CUSTOM = "urn:ietf:wg:oauth:2.0:oob", "oauth2redirect://com.example.app/"
VERIFIER = "v" * 50
CHALLENGE = urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode().rstrip("=")


def register(scopes="read write"):
    app = Api().post("apps", client_name="<b>App", redirect_uris=f"{OOB}\n{CUSTOM}", scopes=scopes)
    return {"client_id": app["client_id"], "client_secret": app["client_secret"]}


def consent(user, app, *, allow="true", **query):
    query = {"response_type": "code", "client_id": app["client_id"], "redirect_uri": CUSTOM} | query
    client, address = signed_in(user), f"/oauth/authorize/?{urlencode(query)}"
    page = client.get(address)
    if page.status_code != 200 or "form" not in page.context:
        return page
    assert "<b>App" not in page.text
    fields = {name: value for name, value in page.context["form"].initial.items() if value}
    return client.post(address, fields | {"allow": allow})


def answer(response):
    return {name: value for name, [value] in parse_qs(urlsplit(response["Location"]).query).items()}


def exchange(app, code, **fields):
    body = {"grant_type": "authorization_code", "code": code, "redirect_uri": CUSTOM}
    return Client().post("/oauth/token", app | body | fields)


def status_with(token, method, path):
    client = Client(headers={"Authorization": f"Bearer {token}"})
    return getattr(client, method)(f"/api/v1/{path}").status_code


def test_a_code_gives_one_token_with_the_scopes_asked_for(alice):
    app = register()
    given = answer(consent(alice, app, scope="read write:follows", state="a b"))

    token = exchange(app, given["code"]).json()

    assert (given["state"], token["scope"], token["token_type"]) == (
        "a b",
        "read write:follows",
        "Bearer",
    )
    assert token.keys() == {"access_token", "token_type", "scope", "created_at"}
    assert status_with(token["access_token"], "get", "timelines/home") == 200
    assert status_with(token["access_token"], "post", "statuses?status=a") == 403
    assert exchange(app, given["code"]).json()["error"] == "invalid_grant"
    stored = str([*AccessToken.objects.values_list(), *Application.objects.values_list()])
    assert (token["access_token"] in stored, app["client_secret"] in stored) == (False, False)


def mastodons_scopes():
    """As its documentation lists them for 4.6."""
    both = "accounts blocks bookmarks collections favourites filters follows lists mutes"
    admin = "canonical_email_blocks domain_allows domain_blocks email_domain_blocks ip_blocks"
    areas = {
        "read": f"{both} notifications statuses search",
        "write": f"{both} notifications statuses conversations media reports",
        "admin:read": f"{admin} accounts reports",
        "admin:write": f"{admin} accounts reports",
    }
    narrow = [f"{wide}:{area}" for wide in areas for area in areas[wide].split()]
    return [*areas, "follow", "push", "profile", *narrow]


def test_each_of_mastodons_scopes_is_registered_explained_and_granted(alice, client):
    scopes = mastodons_scopes()
    app, scope = register(" ".join(scopes)), " ".join(scopes)
    query = {"response_type": "code", "client_id": app["client_id"], "redirect_uri": CUSTOM}

    page = signed_in(alice).get("/oauth/authorize", query | {"scope": scope})
    token = exchange(app, answer(consent(alice, app, scope=scope))["code"]).json()

    sentences = set(re.findall(r"<li>([A-Z][^<:]+)</li>", page.text))
    assert (len(sentences), token["scope"].split()) == (len(scopes), scopes)
    metadata = client.get("/.well-known/oauth-authorization-server").json()
    assert sorted(metadata["scopes_supported"]) == sorted(scopes)


def test_with_pkce_the_verifier_must_match_and_be_hashed(alice):
    app = register()
    code = answer(consent(alice, app, code_challenge=CHALLENGE, code_challenge_method="S256"))[
        "code"
    ]

    statuses = [
        exchange(app, code, code_verifier=each).status_code for each in ("", "w" * 50, VERIFIER)
    ]

    assert statuses == [400, 400, 200]
    plain = consent(alice, app, code_challenge=VERIFIER, code_challenge_method="plain")
    assert answer(plain)["error"] == "invalid_request"


def test_out_of_band_the_page_shows_the_code(alice):
    app = register()

    [code] = re.findall(r'id="code" value="(\w+)"', consent(alice, app, redirect_uri=OOB).text)

    assert exchange(app, code, redirect_uri=OOB).json()["scope"] == "read"
    assert "was not authorised" in consent(alice, app, redirect_uri=OOB, allow="").text


def test_the_app_is_told_that_it_was_denied(alice):
    assert answer(consent(alice, register(), allow=""))["error"] == "access_denied"


@pytest.mark.parametrize(
    ("query", "error"),
    [
        ({"scope": "read admin:write"}, "invalid_scope"),
        ({"response_type": "token"}, "unsupported_response_type"),
    ],
)
def test_an_apps_mistake_is_shown_and_not_sent_to_its_address(alice, query, error):
    page = consent(alice, register(), **query)

    assert ("Location" in page, error in page.text) == (False, True)


@pytest.mark.parametrize("basic", ["é", b64encode(b"%00:x").decode()])
def test_a_garbled_basic_header_is_no_client(basic):
    client = Client(headers={"Authorization": f"Basic {basic}"})

    assert client.post("/oauth/token", {"grant_type": "client_credentials"}).status_code == 401


@pytest.mark.parametrize(
    "query",
    [
        {"redirect_uri": "https://elsewhere.example/"},
        {"redirect_uri": "http://[::"},
        {"client_id": "nobody"},
        {"client_id": "\0"},
        {"code_challenge": "x" * 129},
    ],
    ids=range(5),
)
def test_a_bad_request_sends_nobody_anywhere(alice, query):
    assert consent(alice, register(), **query).status_code == 400


def test_an_apps_own_token_acts_for_nobody():
    app = register()
    basic = b64encode("{client_id}:{client_secret}".format(**app).encode()).decode()

    token = (
        Client(headers={"Authorization": f"Basic {basic}"})
        .post("/oauth/token", {"grant_type": "client_credentials"}, content_type="application/json")
        .json()["access_token"]
    )

    paths = ("apps/verify_credentials", "timelines/public", "timelines/home")
    assert [status_with(token, "get", path) for path in paths] == [200, 200, 422]


@pytest.mark.parametrize(
    ("fields", "status", "error"),
    [
        (
            {"grant_type": "password", "username": "alice", "password": "x"},
            400,
            "unsupported_grant_type",
        ),
        ({"grant_type": "client_credentials", "client_secret": "wrong"}, 401, "invalid_client"),
        ({"grant_type": "client_credentials", "scope": "follow"}, 400, "invalid_scope"),
    ],
)
def test_the_token_endpoint_refuses_in_oauths_words(client, fields, status, error):
    response = client.post("/oauth/token", register() | fields)

    assert (response.status_code, response.json()["error"]) == (status, error)


@pytest.mark.parametrize("by", ["app", "owner", "suspension"])
def test_a_revoked_token_stops_at_once(alice, client, by):
    app = register()
    token = exchange(app, answer(consent(alice, app))["code"]).json()["access_token"]
    assert client.post("/oauth/revoke", register() | {"token": token}).status_code == 403
    assert status_with(token, "get", "timelines/home") == 200

    if by == "app":
        assert [client.post("/oauth/revoke", app | {"token": token}).json() for _ in range(2)] == [
            {},
            {},
        ]
    elif by == "owner":
        signed_in(alice).post(
            f"/settings/access/{AccessToken.objects.get().pk}/revoke", {"confirmed": ""}
        )
    else:
        suspend(alice)

    assert status_with(token, "get", "timelines/home") == 401


@pytest.mark.parametrize(
    "fields",
    [{"redirect_uris": uri} for uri in ("/relative", "javascript:alert(1)", "https://a.example/#x")]
    + [{"scopes": "read service"}, {"website": "javascript:alert(1)"}],
    ids=range(5),
)
def test_a_bad_registration_names_its_field(fields):
    status, message = Api().refusal(
        "post", "apps", {"client_name": "a", "redirect_uris": OOB} | fields
    )

    assert (status, message.partition(":")[0]) == (422, *fields)
