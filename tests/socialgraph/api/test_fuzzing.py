"""schemathesis against the live server. `FUZZ_MINUTES=20` tries new seeds until the time is up."""

import os
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import pytest

from accounts.models import ServiceKey, User
from socialgraph.integrations.service.services import give_new_secret, put_account
from tests.support.images import upload
from tests.support.people import Api, befriend, make_user
from tests.support.servers import web_server

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance"
CHECKS += ",response_schema_conformance"
MINUTES = float(os.environ.get("FUZZ_MINUTES", 0))


def set_the_scene(seed):
    """A key that acts as an account opens every route but the moderators'."""
    secret = give_new_secret(key := ServiceKey(name="Fuzzer"))
    me = User.objects.get(pk=put_account(key_id=key.pk, external_id="me", username=f"me{seed}"))
    befriend(me, friend := make_user())
    api = Api(me)
    ids = {
        "account_id": friend.id,
        "post_id": api.publish("#tag", media_ids=[upload(api).json()["id"]]),
        "image_id": upload(api).json()["id"],
        "list_id": api.post("lists", title="Some")["id"],
        "notification_id": api.get("notifications")[0]["id"],
    }
    Api(friend).publish(f"@{me.username}", in_reply_to_id=ids["post_id"])
    return secret, ids


def test_no_input_gives_a_500_or_an_answer_outside_the_schema(tmp_path):
    deadline = time.monotonic() + 60 * MINUTES
    with web_server(SOCIALGRAPH_RATE_LIMITS="off") as site:
        for seed in count(1):
            secret, ids = set_the_scene(seed)
            # With real ids, the input gets past the 404. Every other long round makes up its own.
            known = "".join(f'"path.{name}" = {id}\n' for name, id in ids.items() if seed % 2)
            (tmp_path / "schemathesis.toml").write_text(f"[parameters]\n{known}")
            command = [
                Path(sys.executable).with_name("schemathesis"),
                *("run", f"{site}/api/schema/", "--checks", CHECKS, "--seed", str(seed)),
                *("--header", f"Authorization: Bearer {secret}", "--header", "X-Act-As: me"),
                *("--max-examples", "40" if MINUTES else "6", "--generation-database", "none"),
                *("--phases", "coverage,fuzzing" if MINUTES else "fuzzing", "--no-color"),
                *("--suppress-health-check", "all", "--warnings", "off"),
            ]
            result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
            print(result.stdout[-400:])
            assert result.returncode == 0, result.stdout + result.stderr
            if time.monotonic() > deadline:
                break


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("statuses", b'{"status": "a\\u0000"}', "status"),
        ("statuses", b'{"status": "\\ud800"}', "status"),
        ("statuses", b'{"status": "a", "visibility": "\\ud800"}', "visibility"),
        ("statuses", b'{"status": "a", "in_reply_to_id": -1}', "in_reply_to_id"),
        ("statuses", b'{"status": "a", "media_ids": [1e400]}', "media_ids"),
        ("statuses", b'{"status": "a", "in_reply_to_id": 9223372036854775808}', "in_reply_to_id"),
        ("statuses", b'{"status": "a", "ref": "%s"}' % (b"x" * 256), "ref"),
        ("statuses", b'{"a": %s}' % (b"[" * 33 + b"]" * 33), "32 levels"),
        ("accounts/-1/follow", b"{}", "An id is"),
        (f"accounts/{'9' * 30}/follow", b"{}", "An id is"),
    ],
    ids=range(10),
)
def test_hostile_input_is_refused_by_name(alice, path, body, cause):
    response = Api(alice).client.post(f"/api/v1/{path}", body, content_type="application/json")

    assert (response.status_code // 100, cause in response.json()["error"]) == (4, True)
