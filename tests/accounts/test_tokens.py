import pytest
from django.core.management import CommandError
from django.utils import timezone
from oauth2_provider.models import AccessToken

from accounts.models import User
from core.db import sql
from tests.support import stores
from tests.support.people import Api

ME = "accounts/verify_credentials"


def test_a_token_is_stored_nowhere_in_the_clear(alice):
    api = Api(alice)
    api.get(ME)

    stored = sql.rows("SELECT * FROM oauth2_provider_accesstoken"), stores.cache.keys()
    assert api.token not in repr(stored)


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wrong", "Basic YTpi", "Bearer é"])
def test_a_missing_or_unknown_token_is_refused(client, header):
    assert client.get(f"/api/v1/{ME}", headers={"Authorization": header}).status_code == 401


def test_a_browser_sign_in_does_not_open_the_api(admin):
    assert admin.get(f"/api/v1/{ME}").status_code == 401


def expire(token):
    token.expires = timezone.now()
    token.save()


@pytest.mark.parametrize("end", [AccessToken.revoke, expire, lambda token: token.user.delete()])
def test_a_cached_token_stops_at_once(alice, end):
    api = Api(alice)
    api.get(ME)

    end(AccessToken.objects.get())

    assert api.request("get", ME).status_code == 401


@pytest.mark.parametrize(
    ("scopes", "statuses"),
    [
        ("read", [200, 403, 403]),
        ("write", [403, 200, 200]),
        ("follow", [403, 200, 403]),
        ("profile write:statuses", [200, 403, 200]),
    ],
)
def test_scopes_open_only_their_routes(alice, bob, scopes, statuses):
    api = Api(alice, scopes=scopes)
    calls = [
        ("get", ME),
        ("post", f"accounts/{bob.id}/follow"),
        ("post", "statuses", {"status": "a"}),
    ]

    assert [api.request(*call).status_code for call in calls] == statuses


def test_issue_token_prints_a_working_token_for_each_name(alice, client):
    lines = stores.manage("issue_token", "--create", "ALICE", "dave").splitlines()

    names = [
        (
            name,
            client.get(f"/api/v1/{ME}", headers={"Authorization": f"Bearer {token}"}).json()[
                "acct"
            ],
        )
        for name, token in map(str.split, lines)
    ]
    assert names == [("ALICE", "alice"), ("dave", "dave")]
    assert not User.objects.get(username="dave").has_usable_password()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["alice", "dave"], "no account 'dave'"), (["--create", "dave", "a b"], "'a b' cannot be")],
)
def test_issue_token_is_all_or_nothing(alice, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        stores.manage("issue_token", *arguments)

    assert (User.objects.count(), AccessToken.objects.count()) == (1, 0)
