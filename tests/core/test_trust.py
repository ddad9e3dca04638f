"""The cache fails in each way that it can, and the answers stay right."""

from contextlib import contextmanager

import pytest
import redis
import requests

from core.cache import trust
from core.models import Outbox
from socialgraph.embedded import programs
from socialgraph.embedded.processes import free_port, running
from tests.support import stores
from tests.support.costs import measured
from tests.support.people import Api, befriend, block, follow, unfollow
from tests.support.servers import web_server

pytestmark = pytest.mark.faults


@pytest.mark.parametrize("failure", [stores.cache_refusing, stores.cache_frozen])
def test_sql_answers_while_the_cache_fails_and_nothing_stale_comes_back(alice, bob, carol, failure):
    befriend(alice, bob)
    api, post = Api(alice), Api(carol).publish()

    def seen():
        lists = api.lists(alice), api.walk(f"accounts/{alice.id}/mutuals")
        return api.status(bob), api.counts(alice), lists, api.walk("timelines/home")

    seen()
    with failure():
        unfollow(alice, bob)
        follow(alice, carol)
        expected = ("follower", (1, 1), (([bob.id], [carol.id]), []), [post])
        assert seen() == expected

    assert seen() == expected
    assert trust.check()
    assert seen() == expected
    assert not Outbox.objects.filter(queue="cache").exists()
    with measured() as cost:
        api.status(bob)
    cost.assert_within(queries=0, round_trips=4)


@pytest.mark.parametrize(("verb", "before", "after"), [("block", 200, 404), ("unblock", 404, 200)])
def test_a_write_that_misses_the_cache_is_seen_by_every_process_once_answered(
    site, alice, bob, verb, before, after
):
    post, headers = Api(alice).publish(), {"Authorization": f"Bearer {Api(bob).token}"}
    if verb == "unblock":
        block(alice, bob)

    def statuses():
        url = f"{site}/api/v1/statuses/{post}"
        return {requests.get(url, headers=headers).status_code for _ in range(6)}

    stores.eventually(lambda: statuses() == {before} and "follow_status" in str(stores.keys()))
    stores.cache.execute_command("ACL", "SETUSER", "default", "-unlink")
    try:
        Api(alice).act(verb, bob)
        assert statuses() == {after}
    finally:
        stores.cache.execute_command("ACL", "SETUSER", "default", "+@all")


def test_a_cache_that_comes_back_from_an_old_snapshot_shows_none_of_it(tmp_path, alice, bob):
    port = free_port()
    command = [programs.valkey_server(), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    client = redis.Redis(port=port, host="127.0.0.1")
    headers = {"Authorization": f"Bearer {Api(alice).token}"}

    @contextmanager
    def own_cache():
        with running("cache", command, cwd=tmp_path, log=tmp_path / "log") as process:
            process.wait_until(lambda: "Ready to accept" in (tmp_path / "log").read_text())
            yield
        (tmp_path / "log").unlink()

    with web_server(CACHE_URL=f"redis://127.0.0.1:{port}/0") as site:
        accounts = f"{site}/api/v1/accounts"

        def statuses():
            url = f"{accounts}/relationships?id={bob.id}"
            return {requests.get(url, headers=headers).json()[0]["status"] for _ in range(6)}

        with own_cache():
            assert statuses() == {"none"}
            client.save()
            requests.post(f"{accounts}/{bob.id}/follow", headers=headers)
        with own_cache():
            [old] = client.keys("*follow_status*")
            stores.eventually(
                lambda: statuses() == {"following"} and len(client.keys("*follow_status*")) == 2
            )
            assert (statuses(), client.get(old)) == ({"following"}, b"[{},{}]")


def test_a_connection_that_the_server_closed_is_made_again_unnoticed(alice):
    api = Api(alice)
    api.status(alice)
    stores.cache.client_kill_filter(_type="normal", skipme=True)

    assert api.request("get", "instance/rules")["X-RateLimit-Remaining"] == "1498"
