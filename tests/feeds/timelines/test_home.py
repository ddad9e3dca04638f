import os
import signal

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from accounts.models import User
from core.db import sql
from core.db.paging import Cursor, Window
from core.models import Outbox
from core.outbox import jobs
from feeds.models import Notification, Post
from feeds.posts.services.deletion import delete_posts
from feeds.posts.services.likes import like
from feeds.posts.services.publishing import publish
from feeds.timelines.home import inboxes, pull_list
from feeds.timelines.selectors import home_feed
from follows.models import Follow
from socialgraph.embedded.supervisor import WORKERS
from socialgraph.operations.models import ReconcileRun
from socialgraph.operations.reconcile.services import start
from socialgraph.portability.edges.loader import NamedEdge, load_edges
from socialgraph.portability.post_loader import store_posts
from tests.support import stores
from tests.support.costs import assert_same, at_sizes, commands, measured
from tests.support.people import Api, follow, ids, make_user, make_users, unfollow
from tests.support.races import WAITING_FOR_ME, in_parallel, paused_at, stalled_after_commit

HOME = "timelines/home"


@pytest.fixture(autouse=True)
def _small_inboxes(settings):
    settings.SOCIALGRAPH_INBOX_SIZE = 5


def write(author, number=1):
    """The new posts' ids, newest first."""
    return [publish(author_id=author.id, text="Hello") for _ in range(number)][::-1]


def inbox(reader):
    return stores.members(f"feed:{{{reader.id}}}")


def test_a_reader_who_follows_nobody_sees_only_their_own_posts(alice, bob):
    api = Api(alice)
    write(bob)
    assert api.walk(HOME) == []

    own = write(alice)
    assert api.walk(HOME) == own
    stores.run_jobs()
    assert api.walk(HOME) == own


def test_a_post_is_in_the_feed_before_any_worker_runs(alice, bob):
    follow(alice, bob)
    api = Api(alice)
    api.get(HOME)

    posts = write(bob, 2)

    assert (api.walk(HOME), inbox(alice)) == (posts, {0})
    stores.run_jobs()
    assert (api.walk(HOME), inbox(alice)) == (posts, {0, *posts})


def test_the_feed_is_whole_when_the_workers_are_far_behind(alice, bob):
    follow(alice, bob)
    api = Api(alice)
    api.get(HOME)

    posts = write(bob, pull_list.LONGEST + 5)

    assert api.walk(HOME, limit=40) == posts


def test_an_inbox_is_capped_and_the_feed_goes_on_below_it(alice, bob, carol):
    follow(alice, bob)
    follow(carol, bob)
    api = Api(alice)
    api.get(HOME)

    posts = write(bob, 23)
    stores.run_jobs()

    assert inbox(alice) == set(posts[:5])
    assert inbox(carol) == set()
    for limit in (1, 4, 5, 6, 40):
        assert api.walk(HOME, limit=limit) == posts


def test_a_late_push_does_not_lower_the_floor(alice, bob, settings):
    follow(alice, bob)
    posts = write(bob, 9)
    stores.run_jobs()
    api = Api(alice)
    api.get(HOME)
    settings.SOCIALGRAPH_INBOX_SIZE = 8

    inboxes.push(posts[-1], [alice.id])

    assert api.walk(HOME) == posts


def test_a_follow_brings_old_posts_and_an_unfollow_takes_them_away(alice, bob, carol):
    follow(alice, carol)
    old, carols = write(bob, 8), write(carol, 3)
    stores.run_jobs()
    api = Api(alice)
    assert api.walk(HOME) == carols

    follow(alice, bob)
    assert api.walk(HOME, limit=3) == carols + old
    unfollow(alice, bob)
    assert api.walk(HOME, limit=3) == carols


def test_a_stray_id_in_an_inbox_is_not_shown(alice, bob):
    api = Api(alice)
    api.get(HOME)

    inboxes.push(write(bob)[0], [alice.id])

    assert api.walk(HOME) == []


def test_the_feed_survives_losing_the_cache(alice, bob):
    follow(alice, bob)
    api = Api(alice)
    posts = write(bob, 30)
    stores.run_jobs()
    assert api.walk(HOME) == posts

    stores.flush()
    posts = write(bob) + posts

    assert api.walk(HOME) == posts


def test_posts_of_one_instant_page_in_one_order(alice):
    now = timezone.now()
    store_posts(Post(author=alice, text="Hello", created_at=now) for _ in range(25))

    assert (
        Api(alice).walk(HOME, limit=10) == sorted(Post.objects.values_list("id", flat=True))[::-1]
    )


def test_paging_upwards_leaves_no_gap_and_since_id_takes_the_newest(alice, bob):
    follow(alice, bob)
    [noted] = write(bob)
    posts = write(bob, 50)
    stores.run_jobs()
    api = Api(alice)

    pages = api.pages(HOME, rel="prev", min_id=noted)

    assert [[int(status["id"]) for status in page] for page in pages] == [
        posts[30:],
        posts[10:30],
        posts[:10],
        [],
    ]
    assert [int(status["id"]) for status in api.get(HOME, since_id=noted)] == posts[:20]


def test_a_page_that_runs_out_of_budget_carries_a_cursor(alice, bob, settings, monkeypatch):
    monkeypatch.setattr(inboxes, "FIRST_SIZE", 2_000)
    settings.SOCIALGRAPH_INBOX_SIZE = 2_000
    store_posts(Post(author=alice, text="Hello") for _ in range(1_500))
    api = Api(alice)
    api.get(HOME)
    oldest, *rest = sorted(Post.objects.values_list("id", flat=True))
    write(bob)  # Or the reader would know that nothing stands above the oldest.
    delete_posts(author_id=alice.id, post_ids=rest)

    assert [[int(status["id"]) for status in page] for page in api.pages(HOME)] == [[], [oldest]]


def test_fan_out_goes_a_thousand_followers_at_a_time_and_five_thousand_to_a_step(alice):
    load_edges(NamedEdge(f"n{n}", "alice") for n in range(5_100))
    stores.run_jobs()
    first, last = User.objects.get(username="n4999"), User.objects.get(username="n5000")
    for reader in (first, last):
        home_feed(reader.id, Cursor())
    [post] = write(alice)

    with commands() as ran, measured() as cost:
        jobs.run_next(jobs.due())

    cost.assert_within(queries=6, round_trips=1)
    assert ran["eval"] == 6  # The author's own inbox is the 5,001st.
    assert (post in inbox(first), post in inbox(last)) == (True, False)
    assert [each.id for each in home_feed(last.id, Cursor())] == [post]
    assert [jobs.run_next(jobs.due()) for _ in range(2)] == [True, False]
    assert post in inbox(last)


def test_an_inbox_that_another_layout_left_is_not_read(alice):
    posts = sorted([*write(alice), *write(alice)], reverse=True)
    stores.run_jobs()
    stores.flush()
    stores.cache.rpush(stores.key(f"feed:{{{alice.id}}}").partition("-")[2], *posts, 0)

    assert [each.id for each in home_feed(alice.id, Cursor())] == posts


def test_a_real_worker_pushes_a_post(alice, bob, start_celery):
    follow(alice, bob)
    stores.run_jobs()
    Api(alice).get(HOME)
    start_celery()

    post = Api(bob).publish()

    stores.eventually(lambda: not Outbox.objects.exists())
    assert post in inbox(alice)
    assert pull_list.read().authors_by_post == {}


def test_a_killed_worker_and_an_emptied_broker_lose_and_repeat_nothing(alice, start_celery):
    load_edges(NamedEdge(f"n{n}", "alice") for n in range(7_000))
    readers = list(
        User.objects.filter(username__in=[f"n{n}" for n in range(0, 7_000, 500)]).order_by("id")
    )
    Follow.objects.filter(follower__in=readers).update(notifies=True)
    for reader in readers:
        home_feed(reader.id, Cursor())
    [post] = write(alice)
    job = Outbox.objects.filter(handler="feeds.fan_out")
    jobs.run_next(job)

    # The worker pushes the last batch, and then waits here to record it as done.
    with transaction.atomic():
        Post.objects.select_for_update().get()
        worker = start_celery().popen
        stores.eventually(lambda: sql.rows(WAITING_FOR_ME))
        os.killpg(worker.pid, signal.SIGKILL)
        worker.wait()
        stores.broker.flushall()
    assert (job.get().progress is not None, Post.objects.get().awaits_push) == (True, True)
    assert [[e.row.id for e in home_feed(reader.id, Cursor())] for reader in readers] == [
        [post]
    ] * 14

    start_celery(beat=True)
    stores.eventually(lambda: not Outbox.objects.exists())

    assert [inbox(reader) for reader in readers] == [{0, post}] * 14
    assert [[e.row.id for e in home_feed(reader.id, Cursor())] for reader in readers] == [
        [post]
    ] * 14
    assert sorted(Notification.objects.values_list("recipient_id", flat=True)) == ids(readers)
    stores.assert_reconciled()


def test_other_work_goes_on_while_fan_out_holds_every_slot(alice, start_celery):
    write(alice, 2)

    with transaction.atomic():
        list(Post.objects.select_for_update())
        for queue in WORKERS:
            start_celery(queues=[queue])
        stores.eventually(lambda: len(sql.rows(WAITING_FOR_ME)) == 2)
        [run] = in_parallel([lambda: start(ReconcileRun(repairs=False))])

        stores.eventually(ReconcileRun.objects.filter(pk=run.pk, finished_at__isnull=False).exists)
        assert Outbox.objects.filter(queue="fanout").count() == 2


def test_a_poll_never_passes_over_a_post_written_during_the_last_read(alice, bob, carol, settings):
    settings.SOCIALGRAPH_HOT_FOLLOWERS = 2
    for two in [(alice, bob), (alice, carol), (bob, carol)]:
        follow(*two)
    api, first, later = Api(alice), write(carol), []

    with paused_at("pull_list loaded", lambda: later.extend(write(bob) + write(carol))):
        top = api.walk(HOME)[0]

    assert ([top], api.walk(HOME, min_id=top, max_id=2**60)[:2]) == (first, later[::-1])


def test_with_no_worker_a_post_is_on_the_next_page_at_one_cost():
    def scenario(followers):
        alice = make_user("alice")
        load_edges(NamedEdge(f"n{n}", "alice") for n in range(followers))
        api = Api(User.objects.get(username="n3"))
        assert api.walk(HOME) == []

        with measured() as cost:
            posts = write(alice)

        assert api.walk(HOME) == posts
        stores.run_jobs()
        assert api.walk(HOME) == posts
        assert (posts[0] in inbox(User.objects.get(username="n3"))) == (followers < 10_000)
        return cost

    assert_same(*at_sizes(scenario, 5, 10_500), queries=10, round_trips=1)


def test_a_hot_accounts_posts_are_pulled_to_any_depth(alice, bob, carol, settings):
    settings.SOCIALGRAPH_HOT_FOLLOWERS = 2
    follow(alice, bob)
    api, own = Api(alice), Api(bob)
    posts = write(bob, 2)
    assert api.walk(HOME) == own.walk(HOME) == posts

    follow(carol, bob)
    for _ in range(8):
        posts = write(bob) + posts
        assert api.walk(HOME, limit=3) == own.walk(HOME) == posts
    stores.run_jobs()

    assert inbox(alice) == {0, *posts[-2:]}
    stores.assert_reconciled()


def test_a_reader_paused_while_an_account_turns_hot_cannot_hide_its_posts(
    alice, bob, carol, settings
):
    settings.SOCIALGRAPH_HOT_FOLLOWERS = 2
    follow(alice, bob)
    api, posts = Api(alice), []

    with paused_at("hot_authors loaded", lambda: (follow(carol, bob), posts.extend(write(bob)))):
        api.get(HOME)

    assert api.walk(HOME) == posts


def test_the_cost_of_a_page_does_not_grow_with_its_authors_or_its_depth(settings):
    def scenario(authors):
        alice, bob = make_user("alice"), make_user("bob")
        settings.SOCIALGRAPH_INBOX_SIZE = 800
        users = make_users(authors)
        for author in users:
            follow(alice, author)
        store_posts(Post(author=users[n % authors], text="Hello") for n in range(5_100))
        post_ids = list(Post.objects.order_by("-id").values_list("id", flat=True))
        for id in (*post_ids[:20], *post_ids[5_000:5_020]):
            like(account_id=bob.id, post_id=id)
        api = Api(alice)
        stores.flush()

        def cost_of_page(depth):
            with measured() as cost:
                page = api.get(HOME, **({"max_id": post_ids[depth - 1]} if depth else {}))
            assert [int(status["id"]) for status in page] == post_ids[depth : depth + 20]
            return cost

        return cost_of_page(0), cost_of_page(0), cost_of_page(5_000)

    cold, warm, deep = zip(*at_sizes(scenario, 1, 20), strict=True)
    assert_same(*cold, queries=12, round_trips=24)
    assert_same(*warm, queries=1, round_trips=9)
    assert_same(*deep, queries=5, round_trips=11)


def test_an_inbox_starts_short_and_grows_to_its_size_in_little_memory(alice, settings):
    settings.SOCIALGRAPH_INBOX_SIZE = 800
    store_posts(Post(author=alice, text="Hello") for _ in range(150))
    Api(alice).get(HOME)
    key, newest_id = stores.key(f"feed:{{{alice.id}}}"), Post.objects.latest("id").id
    assert stores.cache.llen(key) == 100

    lengths = []
    for id in range(newest_id + 1, newest_id + 901):
        inboxes.push(id, [alice.id])
        lengths.append(stores.cache.llen(key))

    assert set(lengths[699:]) == set(range(784, 801))
    assert stores.cache.memory_usage(key) < 12 * 1024


@pytest.mark.parametrize("size", [1, 8, 30])
@given(
    pushed=st.lists(st.integers(1, 120), max_size=25),
    window=st.builds(
        Window, st.integers(1, 9), st.integers(0, 121), st.integers(0, 121), st.booleans()
    ),
)
def test_an_inbox_keeps_the_highest_ids_however_they_arrive(alice, settings, size, pushed, window):
    settings.SOCIALGRAPH_INBOX_SIZE = size
    stores.flush()
    inbox = inboxes.Inbox(alice.id)
    inbox.read(window)
    pushed = [*range(90, 110, 2), *pushed, *pushed[:3]]

    for id in pushed:
        inboxes.push(id, [alice.id])

    kept = sorted({*pushed, 0}, reverse=True)[:size]
    assert inbox.held() == kept
    assert inbox.read(window) == (sorted(window.of_ids(kept), reverse=True), kept[-1])


def test_a_post_that_is_late_by_thousands_drops_the_inbox(alice, settings):
    settings.SOCIALGRAPH_INBOX_SIZE = 5_000
    inbox = inboxes.Inbox(alice.id)
    inbox.read(Window(1))
    stores.cache.rpush(stores.key(inbox.key), *range(10, 4_200))

    inboxes.push(5, [alice.id])

    assert inbox.held() == []


def test_a_post_that_is_late_by_a_few_is_put_in_without_walking_the_inbox(alice, settings):
    settings.SOCIALGRAPH_INBOX_SIZE = 800
    inbox = inboxes.Inbox(alice.id)
    inbox.read(Window(1))
    for id in range(2, 40, 2):
        inboxes.push(id, [alice.id])

    costs = []
    for id in (37, 31, 29, 3):
        with commands() as sent:
            inboxes.push(id, [alice.id])
        costs.append((sent["lrange"], sent["linsert"]))

    assert costs == [(1, 0), (2, 0), (2, 0), (2, 0)]
    assert inbox.held() == sorted([*range(0, 40, 2), 37, 31, 29, 3], reverse=True)


@pytest.mark.skipif(stores.IS_CLUSTER, reason="a cluster's nodes have no one order")
def test_a_warm_page_reads_the_pull_list_before_the_inbox(alice):
    home_feed(alice.id, Cursor())

    with stores.cache.monitor() as monitor:
        home_feed(alice.id, Cursor())
        seen = [""]
        while "feed:{" not in seen[-1]:
            seen.append(monitor.next_command()["command"])

    assert "pull_list:{site}" in seen[-2]


@pytest.mark.parametrize("held", [b"lease:of another reader", b"{damaged"])
def test_a_pull_list_that_cannot_be_read_is_not_taken_for_empty(alice, bob, held):
    follow(alice, bob)
    Api(alice).get(HOME)
    posts = write(bob)
    stores.cache.set(stores.key("pull_list:{site}"), held)

    assert Api(alice).walk(HOME) == posts


def test_ids_pushed_ahead_of_the_pull_list_do_not_cut_a_page_short(alice):
    posts = write(alice, 3)
    stores.run_jobs()
    api = Api(alice)
    api.get(HOME)

    for id in range(posts[0] + 1, posts[0] + 4):
        inboxes.push(id, [alice.id])

    assert api.walk(HOME, limit=2) == posts


def test_an_inbox_in_another_releases_form_is_replaced(alice):
    [post] = write(alice)
    stores.cache.zadd(stores.key(f"feed:{{{alice.id}}}"), {"7": -7})

    assert Api(alice).walk(HOME) == [post]
    assert inbox(alice) == {post, 0}


def test_posts_pushes_and_deletions_change_the_pull_list_in_place(alice, bob, carol):
    follow(alice, bob)
    write(bob)
    pull_list.read()

    def assert_held():
        assert pull_list.PULL_LIST.peek("site") == pull_list.PULL_LIST.load(["site"])["site"]

    first, _second = write(bob) + write(carol)
    assert_held()
    delete_posts(author_id=bob.id, post_ids=[first])
    assert_held()
    stores.run_jobs()
    assert_held()
    assert pull_list.read().authors_by_post == {}


def test_a_post_that_overtakes_another_to_the_cache_hides_neither(alice, bob, carol):
    follow(alice, bob), follow(alice, carol)
    api, [earliest] = Api(alice), write(bob)
    api.get("timelines/home")

    with stalled_after_commit() as stalled:
        write(bob)
    [later] = write(carol)
    polled = api.get("timelines/home", min_id=earliest)
    for step in stalled:
        step()

    assert (len(polled), int(polled[0]["id"])) == (2, later)
    stores.assert_reconciled()
