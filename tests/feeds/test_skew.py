"""Under the extremes of a real network, the hot queries read no more rows for more data."""

import pytest
from django.db import transaction

from accounts.models import User
from bench.skew import shapes
from bench.skew.rows import Crowd
from core.db import shards, sql
from core.db.paging import Window
from feeds.models import Notification
from feeds.notifications import silencing
from feeds.notifications.jobs import forget_account
from feeds.notifications.rows import NotificationFilter
from feeds.notifications.selectors import rows_of
from follows.models import Mute
from follows.relations import restrictions
from tests.support import stores
from tests.support.costs import assert_same, at_sizes, measured
from tests.support.people import Api, block, follow, make_user, mute, restore, suspend

SMALL, LARGE = 2_100, 8_400
_ROWS_READ = """
    SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class
    WHERE relnamespace = 'public'::regnamespace
"""
_ACCOUNTS = """
    INSERT INTO account (username, password, is_superuser)
    SELECT 'c' || n, '!', false FROM generate_series(0, %s) AS n RETURNING id
"""


def crowd_of(size):
    return [id for (id,) in sql.rows(_ACCOUNTS, [size - 1])]


def rows_read_by(work):
    """Inside a transaction, where no cache hides a query."""
    if shards.in_use():
        pytest.skip("the figures are one server's")
    with transaction.atomic():
        [(before,)] = sql.rows(_ROWS_READ)
        work()
        return sql.rows(_ROWS_READ)[0][0] - before


def rows_read(ask):
    api = Api(ask.user)

    def read():
        answer = api.request("get", ask.paths[0])
        assert (answer.status_code, ask.shows in answer.text) == (200, True), ask.label

    return rows_read_by(read)


@pytest.mark.parametrize(
    "shape",
    [
        shapes.viral_post,
        shapes.hidden_notifications,
        shapes.private_posts,
        shapes.large_group,
        shapes.long_conversation,
    ],
)
def test_a_route_reads_no_more_rows_of_a_larger_extreme(shape):
    crowd = crowd_of(LARGE)
    small, large = (list(shape(Crowd(crowd, size / LARGE))) for size in (SMALL, LARGE))
    stores.run_jobs()
    sql.execute("VACUUM ANALYZE")

    read = {
        one.label: (rows_read(one), rows_read(other))
        for one, other in zip(small, large, strict=True)
        if one.method == "GET" and (one.paths[0][0] != "/" or "/api/" in one.paths[0])
    }

    assert read
    assert {label: both for label, both in read.items() if both[1] > both[0] + 500} == {}


def test_reposts_in_a_row_do_not_empty_a_feed_or_cost_more_queries():
    def scenario(size):
        home, _page, mutuals = shapes.reposts_in_a_row(Crowd(crowd_of(size), 10))
        api = Api(home.user)
        list_id = api.post("lists", title="All")["id"]
        sql.execute(
            "INSERT INTO list_member (follow_list_id, account_id) SELECT %s, id FROM account",
            [list_id],
        )
        with measured() as cost:
            page = api.get("timelines/home")
        earliest = User.objects.get(username="c1").id
        assert [(int(p["account"]["id"]) == earliest, p["content"]) for p in page] == [
            (True, ""),
            (False, "<p>Just before</p>"),
        ]
        ids = [int(post["id"]) for post in page]
        assert (
            api.walk("timelines/home", min_id=0, rel="prev")
            == api.walk(f"timelines/list/{list_id}")
            == ids
        )
        assert api.walk(mutuals.paths[0]) == ids[:1]
        return cost

    assert_same(*at_sizes(scenario, 1_100, 2_200), queries=28, round_trips=53)


def test_a_stranger_is_shown_the_private_posts_that_address_them(alice, bob):
    own = Api(bob).publish()
    reply = Api(alice).publish("Yes", in_reply_to_id=own, visibility="private")
    mention = Api(alice).publish("@bob", visibility="mutuals")
    Api(alice).publish("Hush", visibility="private")

    assert Api(bob).walk(f"accounts/{alice.id}/statuses") == [mention, reply]


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize("way", ["mute", "block", "blocked"])
def test_silenced_notifications_come_back_with_no_worker(alice, bob, way, is_first):
    one, other = (bob, alice) if way == "blocked" else (alice, bob)
    hide, show = (mute, restrictions.unmute) if way == "mute" else (block, restrictions.unblock)
    steps = [lambda: hide(one, other), lambda: Api(bob).publish("@alice")]
    for step in steps if is_first else steps[::-1]:
        step()
    assert Api(alice).get("notifications") == []

    show(account_id=one.id, target_id=other.id)

    assert len(Api(alice).get("notifications")) == 1


def test_a_suspension_silences_an_account_until_it_is_restored(alice, bob):
    Api(bob).publish("@alice")

    suspend(bob)
    assert Notification.objects.get().is_silenced
    stores.assert_reconciled()

    restore(bob)
    assert len(Api(alice).get("notifications")) == 1


def test_reconcile_brings_back_those_whose_mute_raw_sql_removed(alice):
    mute(alice, fan := make_user())
    follow(fan, alice)
    sql.execute(f"DELETE FROM {Mute._meta.db_table}")

    stores.manage("reconcile")
    stores.run_jobs()

    assert len(Api(alice).get("notifications")) == 1


def notifications_by(actor, recipient, size):
    sql.execute(
        "INSERT INTO notification (recipient_id, actor_id, kind, post_id, created_at) "
        "SELECT %s, %s, 'favourite', n, now() FROM generate_series(1, %s) AS n",
        [recipient.id, actor.id, size],
    )
    sql.execute("ANALYZE notification")


@pytest.mark.parametrize(
    "work",
    [
        lambda me, other: rows_of(me.id).within(Window(40), NotificationFilter()),
        lambda me, other: (
            block(me, other),
            silencing.correct.step(None, account_id=me.id, actor_id=other.id),
        ),
        lambda me, other: (
            suspend(other),
            silencing.apply_account_state.step(None, account_id=other.id),
        ),
    ],
    ids=["a page, for who hears only of follows", "a batch of a block", "a batch of a suspension"],
)
def test_no_more_rows_are_read_for_more_notifications_by_one_account(work):
    def scenario(size):
        follow(me := make_user(hears_only_followed=True), other := make_user())
        notifications_by(other, me, size)
        return rows_read_by(lambda: work(me, other))

    few, many = at_sizes(scenario, SMALL, LARGE)

    assert many < few + 500


def test_a_suspension_silences_any_number_of_notifications_to_one_account(alice, bob):
    notifications_by(bob, alice, SMALL)

    for change, silenced in ((suspend, SMALL), (restore, 0)):
        change(bob)
        stores.run_jobs()
        assert Notification.objects.filter(is_silenced=True).count() == silenced


def test_reading_a_conversation_reads_no_more_rows_for_more_unread_messages():
    def scenario(size):
        [first, *_] = shapes.long_conversation(Crowd(crowd_of(size), 1))
        notifications_by(make_user(), first.user, size)
        api = Api(first.user)
        [conversation] = api.get("conversations")
        return rows_read_by(lambda: api.post(f"conversations/{conversation['id']}/read"))

    few, many = at_sizes(scenario, SMALL, LARGE)

    assert many < few + 500


def test_deleting_an_account_reads_no_more_rows_for_more_notifications_of_others():
    def scenario(size):
        notifications_by(make_user(), make_user(), size)
        User.objects.filter(pk=(gone := make_user()).pk).update(state=User.State.DELETED)
        return rows_read_by(lambda: forget_account.step(None, account_id=gone.pk))

    few, many = at_sizes(scenario, SMALL, LARGE)

    assert many < few + 500
