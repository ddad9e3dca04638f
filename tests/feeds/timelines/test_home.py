import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from accounts.models import User
from feeds.models import Post
from feeds.posts.loader import load_posts
from feeds.posts.services import delete_posts, publish
from feeds.timelines import inboxes, pull_list
from feeds.timelines.selectors import home_feed
from follows.transfer.loader import NamedEdge, load_edges
from socialgraph.core.models import Outbox
from socialgraph.core.outbox import jobs
from socialgraph.core.paging import Cursor
from tests.support import stores
from tests.support.costs import measured
from tests.support.people import Api, follow, make_users, unfollow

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
    load_posts(Post(author=alice, text="Hello", created_at=now) for _ in range(25))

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


def test_a_page_that_runs_out_of_budget_carries_a_cursor(alice, settings):
    settings.SOCIALGRAPH_INBOX_SIZE = 2_000
    load_posts(Post(author=alice, text="Hello") for _ in range(1_500))
    api = Api(alice)
    api.get(HOME)
    oldest, *rest = sorted(Post.objects.values_list("id", flat=True))
    delete_posts(author_id=alice.id, post_ids=rest)

    assert [[int(status["id"]) for status in page] for page in api.pages(HOME)] == [[], [oldest]]


def test_fan_out_goes_a_thousand_followers_at_a_time(alice):
    load_edges(NamedEdge(f"n{n}", "alice") for n in range(2_100))
    first, last = User.objects.get(username="n999"), User.objects.get(username="n1000")
    for reader in (first, last):
        home_feed(reader.id, Cursor())
    [post] = write(alice)

    with measured() as cost:
        jobs.run_next(jobs.due())

    assert cost == (4, 1)
    assert (post in inbox(first), post in inbox(last)) == (True, False)
    assert [entry.post.id for entry in home_feed(last.id, Cursor())] == [post]
    assert [jobs.run_next(jobs.due()) for _ in range(3)] == [True, True, False]
    assert post in inbox(last)


def test_a_real_worker_pushes_a_post(alice, bob, start_celery):
    follow(alice, bob)
    Api(alice).get(HOME)
    start_celery()

    post = Api(bob).publish()

    stores.eventually(lambda: not Outbox.objects.exists())
    assert post in inbox(alice)
    assert pull_list.read() == {}


@pytest.mark.parametrize("authors", [1, 20])
def test_the_cost_of_a_page_does_not_grow_with_its_authors(alice, settings, authors):
    settings.SOCIALGRAPH_INBOX_SIZE = 800
    for author in make_users(authors):
        follow(alice, author)
        write(author, 20 // authors)
    stores.run_jobs()
    api = Api(alice)

    with measured() as cold:
        api.get(HOME)
    with measured() as warm:
        assert len(api.get(HOME)) == 20

    assert cold == (8, 18)
    assert warm == (0, 6)


STEPS = ["post"] * 4 + ["follow", "follow", "unfollow", "delete", "work", "work", "evict"]
BOUND = st.none() | st.integers(0, 30)


@given(
    st.lists(
        st.tuples(st.sampled_from(STEPS), st.integers(0, 2), st.integers(1, 7), BOUND, BOUND),
        min_size=25,
        max_size=40,
    )
)
def test_any_window_on_the_feed_equals_a_plain_model(steps):
    reader, *_ = people = make_users(3)
    followed, posts = {reader}, {}
    base = write(make_users(1)[0])[0]

    for step, who, limit, low, high in steps:
        person = people[who]
        if step == "post":
            posts[write(person)[0]] = person
        elif step == "delete" and posts:
            id = sorted(posts)[limit % len(posts)]
            delete_posts(author_id=posts.pop(id).id, post_ids=[id])
        elif step == "work":
            jobs.run_next(jobs.due().filter(pk__in=jobs.due().order_by("-pk")[:limit]))
        elif step == "evict":
            stores.cache.delete(stores.key([f"feed:{{{reader.id}}}", "pull_list:{site}"][who % 2]))
        elif step in ("follow", "unfollow") and person != reader:
            (follow if step == "follow" else unfollow)(reader, person)
            (followed.add if step == "follow" else followed.discard)(person)

        low, high = (None if bound is None else base + bound for bound in (low, high))
        feed = [
            id
            for id in sorted(posts)
            if posts[id] in followed and (low or 0) < id < (high or 2**62)
        ]
        newest = home_feed(reader.id, Cursor(limit, max_id=high, since_id=low))
        oldest = home_feed(reader.id, Cursor(limit, max_id=high, min_id=low or 0))
        assert [entry.post.id for entry in newest] == feed[::-1][:limit]
        assert [entry.post.id for entry in oldest] == feed[:limit][::-1]
    stores.run_jobs()
