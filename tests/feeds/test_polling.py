"""A poll from the highest id seen misses nothing, however the writers' commits fall."""

from contextlib import suppress

import pytest
from django.db import OperationalError, transaction
from django.utils import timezone

from core.db import sql
from feeds.posts.services.bookmarks import bookmark
from feeds.posts.services.likes import like
from feeds.posts.services.publishing import publish
from tests.support import stores
from tests.support.people import Api, follow, links, make_user, make_users
from tests.support.races import in_parallel, stalled_after_commit


class Poller:
    def __init__(self, user, path):
        self.api, self.address, self.seen = Api(user), f"/api/v1/{path}?min_id=0", []

    def poll(self):
        response = self.api.request("get", self.address)
        self.seen += response.json()
        self.address = links(response).get("prev", self.address)


def unless_made_to_wait(action):
    """Says whether it ran to its end on another connection."""

    def attempt():
        sql.execute("SET lock_timeout = '100ms'")
        with suppress(OperationalError):
            action()
            return True

    return in_parallel([attempt])[0]


def race(poller, slow, quick):
    """`slow` begins first and commits last, and the poller looks in between if it is let."""
    with transaction.atomic():
        slow()
        overtook = unless_made_to_wait(quick)
        unless_made_to_wait(poller.poll)
    if not overtook:
        quick()
    poller.poll()
    return len(poller.seen)


@pytest.mark.faults
@pytest.mark.parametrize("path", ["timelines/home", "timelines/public", "timelines/tag/a"])
def test_a_post_that_commits_late_is_not_passed_over(alice, bob, carol, path):
    follow(alice, bob), follow(alice, carol)
    writes = [lambda user=user: publish(author_id=user.id, text="#a") for user in (bob, carol)]

    assert race(Poller(alice, path), *writes) == 2


@pytest.mark.faults
def test_a_notification_that_commits_late_is_not_passed_over(alice, bob, carol):
    post = Api(alice).publish()
    writes = [lambda: like(account_id=bob.id, post_id=post), lambda: follow(carol, alice)]

    assert race(Poller(alice, "notifications"), *writes) == 2


@pytest.mark.faults
@pytest.mark.parametrize(("path", "mark"), [("favourites", like), ("bookmarks", bookmark)])
def test_ones_own_mark_that_commits_late_is_not_passed_over(alice, bob, path, mark):
    posts = [Api(bob).publish() for _ in range(2)]
    writes = [lambda id=id: mark(account_id=alice.id, post_id=id) for id in posts]

    assert race(Poller(alice, path), *writes) == 2


def test_a_hot_post_that_has_not_reached_the_cache_is_not_passed_over(alice, bob, carol, settings):
    settings.SOCIALGRAPH_HOT_FOLLOWERS = 2
    follow(alice, bob), follow(make_user(), bob), follow(alice, carol)
    poller = Poller(alice, "timelines/home")
    publish(author_id=bob.id, text="Hello")
    stores.run_jobs()
    poller.poll()

    with stalled_after_commit() as steps:
        publish(author_id=bob.id, text="Hello")
    publish(author_id=carol.id, text="Hello")
    poller.poll()
    steps[0]()
    poller.poll()

    assert len(poller.seen) == 3


def test_ids_have_sixteen_digits_and_a_posts_tells_its_time(alice):
    before = timezone.now().timestamp()
    post = Api(make_users(1)[0]).post("statuses", status="@alice")

    [notification] = Api(alice).get("notifications")
    assert (len(post["id"]), len(notification["id"])) == (16, 16)
    assert (
        before - 0.001
        < int(post["id"]) // 4_096 / 1_000 + 946_684_800
        <= timezone.now().timestamp()
    )
