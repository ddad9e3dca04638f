"""A client that is generated from the live schema does docs/service-keys.md's walk-through."""

import subprocess
import sys
from datetime import UTC, datetime
from importlib import import_module

import pytest
from drf_spectacular.generators import SchemaGenerator

from tests.support import stores

PACKAGE = "generated_client"


@pytest.fixture
def package(site, tmp_path, monkeypatch):
    """Its folder. Anything that the generator skips is a warning, and so fails."""
    config = tmp_path / "config.yaml"
    config.write_text("{post_hooks: [], http_timeout: 60}")  # The hooks would only format it.
    command = [
        *(sys.executable, "-m", "openapi_python_client", "generate", "--fail-on-warning"),
        *("--url", f"{site}/api/schema/?format=json", "--meta", "none", "--config", config),
        *("--output-path", tmp_path / PACKAGE),
    ]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path / PACKAGE
    for name in [name for name in sys.modules if name.partition(".")[0] == PACKAGE]:
        del sys.modules[name]


def test_it_has_every_route_and_does_the_walk_through(site, package):
    paths = SchemaGenerator().get_schema(public=True)["paths"]
    assert sorted(file.stem for file in package.glob("api/*/[!_]*.py")) == sorted(
        route["operationId"] for methods in paths.values() for route in methods.values()
    )
    models, connect = import_module(f"{PACKAGE}.models"), import_module(PACKAGE).AuthenticatedClient
    key = stores.manage("issue_key", "Shop").strip()

    def call(name, *path, token=key, **given):
        with connect(site, token) as client:
            route = import_module(f"{PACKAGE}.api.{name}")
            answer = route.sync_detailed(*path, client=client, **given)
        assert answer.status_code == 200, answer.content
        return answer.parsed

    def home(**caller):
        return [(each.ref, each.data.to_dict()) for each in call("timelines.home_get", **caller)]

    topic = models.AccountFieldsRequestKind.TOPIC
    for id, fields in {
        "41": {"display_name": "Mia"},
        "42": {"display_name": "Noor"},
        "album:3": {"kind": topic, "display_name": "Birds"},
    }.items():
        body = models.AccountFieldsRequest(**fields)
        account = call("service.service_account_detail_put", id, body=body)
        assert (account.external_id, account.group) == (id, "kind" in fields)

    follows = [models.NewFollowRequest("41", followee) for followee in ("42", "album:3")]
    results = call("service.service_follows_post", body=models.NewFollowsRequest(follows))
    assert [each.result for each in results] == ["done", "done"]
    assert call("accounts.follow_post", "ext:41", x_act_as="42").status == "mutual"

    data = {"verb": "upload", "photo": 7}
    activity = models.NewActivityRequest(
        data=models.NewActivityRequestData.from_dict(data), ref="photo:7", to=["ext:album:3"]
    )
    post = call("statuses.statuses_post", body=activity, x_act_as="42")
    assert [each.external_id for each in (post.account, *post.to)] == ["42", "album:3"]

    assert home(x_act_as="41") == [("photo:7", data)]
    assert [each.id for each in call("accounts.account_statuses_get", "ext:album:3")] == [post.id]
    found = call("accounts.relationships_get", id=["ext:42", "ext:album:3"], x_act_as="41")
    assert [each.status for each in found] == ["mutual", "following"]

    data |= {"title": "Heron"}
    changes = models.PostChangesRequest(data=models.PostChangesRequestData.from_dict(data))
    call("service.service_post_put", "photo:7", body=changes, x_act_as="42")
    assert home(x_act_as="41") == [("photo:7", data)]
    call("service.service_post_delete", "photo:7", x_act_as="42")
    assert home(x_act_as="41") == []

    data, then = {"verb": "upload", "photo": 1}, datetime(2024, 5, 1, 9, tzinfo=UTC)
    past = models.PastPostRequest(
        "42", "photo:1", then, data=models.PastPostRequestData.from_dict(data), to=["album:3"]
    )
    [result] = call("service.service_history_post", body=models.HistoryRequest([past]))
    assert result.result == "done"

    terms = models.TokenTermsRequest(expires_in=600)
    minted = call("service.service_tokens_post", "41", body=terms)
    assert home(token=minted.access_token) == [("photo:1", data)]
