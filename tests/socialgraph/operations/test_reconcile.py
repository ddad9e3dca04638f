import io

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from core.db import sql
from core.outbox import jobs
from feeds.models import Post
from follows.models import Follow
from socialgraph.operations.models import Finding, ReconcileRun
from socialgraph.operations.reconcile.services import start, start_nightly
from socialgraph.portability.edges.loader import NamedEdge, load_edges
from tests.support import stores
from tests.support.people import Api, block, follow, unfollow
from tests.support.races import paused_at, stalled_after_commit

# What is done behind the site's back, and a part of what `reconcile` must say about it.
DAMAGE = {
    "wrong count": (
        "UPDATE user_stat SET follower_count = 9 WHERE user_id = {bob}",
        "is 9, and there are 1",
    ),
    "wrong post count": ("UPDATE user_stat SET post_count = 0", "posts count of {bob}"),
    "no counts": ("DELETE FROM user_stat WHERE user_id = {bob}", "followers count of {bob}"),
    "missing member": (
        "ZREM followers:{{{bob}}} {alice}",
        "followers:{{{bob}}}: 1 missing ({alice})",
    ),
    "stray member": (
        "ZADD following:{{{alice}}} 7 {carol}",
        "following:{{{alice}}}: 1 stray ({carol})",
    ),
    "wrong version": ("ZADD followers:{{{bob}}} -50 version", "1 misplaced (version)"),
    "wrong pair": (
        'SET follow_status:{{{alice}}}:{carol} [{{"follows":true}},{{}}]',
        "follow_status:{{{alice}}}:{carol}",
    ),
    "missing post": ("LREM feed:{{{alice}}} 0 {post}", "feed:{{{alice}}}: 1 missing"),
    "misplaced post": ("RPUSH feed:{{{alice}}} {post}", "feed:{{{alice}}}: it is out of order"),
    "unknown key": ("SET name:{{nobody}} {bob}", "name:{{nobody}}"),
    "wrong post": ("SET post:{{{post}}} null", "post:{{{post}}}"),
    "renamed": ("UPDATE account SET display_name = 'B' WHERE id = {bob}", "account:{{{bob}}}"),
}


@pytest.fixture
def seen(alice, bob, carol):
    """alice follows bob, who has posted. Gives a function that reads, and so caches, all of it."""
    follow(alice, bob)
    Api(bob).publish()
    stores.run_jobs()
    api = Api(alice)

    def seen():
        posts = api.get(f"accounts/{bob.id}")["statuses_count"], api.walk("timelines/home")
        return (
            posts,
            api.status(bob),
            api.status(carol),
            api.counts(bob),
            api.lists(bob),
            api.lists(alice),
        )

    seen()
    return seen


def failed_check():
    output = io.StringIO()
    with pytest.raises(CommandError) as failure:
        call_command("reconcile", "--check", stdout=output, verbosity=0)
    assert failure.value.returncode == 1
    return output.getvalue()


def test_a_healthy_site_has_no_differences(seen):
    assert stores.manage("reconcile", "--check") == "accounts checked: 3\ndifferences found: 0\n"


@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_is_named_and_then_repaired(seen, alice, bob, carol, kind):
    before = seen()
    ids = {"alice": alice.id, "bob": bob.id, "carol": carol.id, "post": before[0][1][0]}
    damage, finding = (text.format(**ids) for text in DAMAGE[kind])
    command, key, *arguments = damage.split()
    if command in ("UPDATE", "DELETE"):
        sql.execute(damage)
    else:
        stores.cache.execute_command(command, stores.key(key), *arguments)

    assert finding in failed_check()
    assert finding in stores.manage("reconcile")

    assert seen() == before
    assert "differences found: 0" in stores.manage("reconcile", "--check")


def test_rows_written_by_raw_sql_reach_every_count_list_and_feed(seen, alice, bob, carol):
    post = Api(carol).publish()
    stores.run_jobs()
    sql.execute("UPDATE follow SET followee_id = %s", [carol.id])

    stores.manage("reconcile")

    assert seen() == ((1, [post]), "none", "following", (0, 0), ([], []), ([], [carol.id]))
    assert "differences found: 0" in stores.manage("reconcile", "--check")


@pytest.mark.parametrize("change", ["state = 'suspended'", "locked = false"])
def test_a_state_changed_by_raw_sql_reaches_the_lists(alice, bob, locked, change):
    follow(alice, locked)
    follow(locked, bob)
    sql.execute(f"UPDATE account SET {change} WHERE id = %s", [locked.id])

    assert f"relationships of {locked.id}" in stores.manage("reconcile")
    stores.run_jobs()

    counts = [Api().counts(user) for user in (alice, bob)]
    assert counts == ([(0, 0), (0, 0)] if "state" in change else [(0, 1), (1, 0)])
    stores.assert_reconciled()


def test_rows_that_contradict_each_other_are_put_right(alice, bob, locked):
    block(bob, alice)
    follow(alice, locked)
    Follow.objects.bulk_create(Follow(follower=alice, followee=each) for each in (bob, locked))

    assert stores.manage("reconcile").count("its rows contradict each other") == 2

    api = Api(alice)
    assert (api.counts(alice), api.lists(alice), api.walk("follow_requests/sent")) == (
        (0, 1),
        ([], [locked.id]),
        [],
    )
    stores.assert_reconciled()


def test_posts_made_in_bulk_reach_a_cached_feed(seen, bob):
    Post.objects.bulk_create(Post(author=bob, text="Hello") for _ in range(3))

    stores.manage("reconcile")

    assert (seen()[0][0], len(seen()[0][1])) == (4, 4)


def test_a_run_resumes_where_it_stopped_and_locks_few_accounts_at_once():
    load_edges(NamedEdge(f"n{n}", f"n{n + 1}") for n in range(699))
    sql.execute("UPDATE user_stat SET post_count = 1")
    run = start(ReconcileRun())

    for _ in range(2):
        jobs.run_next(jobs.waiting())
    run.refresh_from_db()
    assert (run.accounts_checked, run.differences) == (500, 20)

    stores.run_jobs()
    run.refresh_from_db()
    assert (run.accounts_checked, run.differences, bool(run.finished_at)) == (700, 700, True)


def test_a_write_and_a_refill_between_its_reads_of_a_value_are_no_difference(seen, alice, bob):
    def undo():
        follow(alice, bob)
        seen()

    with (
        paused_at("follow_status read from the cache", lambda: unfollow(alice, bob)),
        paused_at("follow_status compared", undo),
    ):
        stores.assert_reconciled()


def test_work_that_waits_in_the_outbox_is_no_difference(seen, alice, bob, carol):
    with stalled_after_commit():
        follow(alice, carol)
        Api(bob).publish()

    assert "differences found: 0" in stores.manage("reconcile", "--check")


def test_a_write_between_two_of_its_reads_is_no_difference(seen, alice, carol):
    with paused_at("counts compared", meanwhile=lambda: follow(alice, carol)):
        assert "differences repaired: 0" in stores.manage("reconcile")

    assert Api().counts(carol) == (1, 0)


def test_the_nightly_task_starts_no_second_run_beside_the_first(alice):
    start_nightly(timezone.now())
    start_nightly(timezone.now())
    stores.run_jobs()

    assert ReconcileRun.objects.get().accounts_checked == 1


def test_a_run_is_started_and_read_in_the_admin(admin, seen, bob):
    sql.execute("UPDATE user_stat SET follower_count = 9 WHERE user_id = %s", [bob.id])

    admin.post("/admin/site/reconcilerun/add/", {"repairs": "on"})
    stores.run_jobs()

    page = admin.get(f"/admin/site/reconcilerun/{Finding.objects.first().run_id}/change/")
    assert "the count is 9, and there are 1 rows" in page.text
    assert Api().counts(bob) == (1, 0)
