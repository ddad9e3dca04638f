from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from accounts.models import User
from core.db import sql
from core.db.paging import Cursor
from feeds.models import Post
from feeds.posts.services.publishing import publish, repost
from feeds.timelines import repeats
from feeds.timelines.selectors import home_feed
from socialgraph.portability.edges.loader import NamedEdge, load_edges
from socialgraph.portability.post_loader import store_posts
from tests.support import stores
from tests.support.costs import assert_same, at_sizes, measured
from tests.support.people import (
    Api,
    befriend,
    block,
    follow,
    make_user,
    mute,
    restore,
    suspend,
    unfollow,
)

HOME = "timelines/home"


def write(author, number=1, **options):
    """The new posts' ids, newest first."""
    return [publish(author_id=author.id, text="Hello", **options) for _ in range(number)][::-1]


def again(user, post_id, **options):
    return repost(author_id=user.id, post_id=post_id, **options)


def load(author, number, start=None, step=timedelta(0)):
    start = start or timezone.now()
    posts = [Post(author=author, text="Hello", created_at=start + n * step) for n in range(number)]
    store_posts(posts)
    return [post.pk for post in reversed(posts)]


@pytest.mark.parametrize("noise", [500, 5_000])
def test_a_reader_back_from_an_absence_gets_a_full_page_past_a_muted_flood(
    alice, bob, carol, noise
):
    follow(alice, bob)
    follow(alice, carol)
    mute(alice, carol)
    posts = load(bob, 30)
    load(carol, noise)
    api = Api(alice)

    assert [int(status["id"]) for status in api.get(HOME)] == posts[:20]
    assert api.walk(HOME) == posts


def test_an_unfollow_takes_posts_and_reposts_but_not_others_reposts(alice, bob, carol, settings):
    settings.SOCIALGRAPH_INBOX_SIZE = 5
    follow(alice, bob)
    follow(alice, carol)
    posts, api = write(bob, 8), Api(alice)
    carols = again(carol, posts[-1])
    bobs = again(bob, write(make_user())[0])
    stores.run_jobs()
    assert api.walk(HOME, limit=3) == [bobs, *posts]

    unfollow(alice, bob)

    assert api.walk(HOME, limit=3) == [carols]


def test_a_mute_reaches_reposts_and_they_come_back_in_their_places(alice, bob, carol):
    follow(alice, bob)
    api, (second, first) = Api(alice), write(carol, 2)
    posts = [again(bob, first), *write(bob)]
    api.get(HOME)

    api.act("mute", carol)
    posts.append(again(bob, second))
    stores.run_jobs()
    assert api.walk(HOME) == [posts[1]]
    api.act("unmute", carol)

    assert api.walk(HOME) == posts[::-1]


def test_a_post_appears_once_however_far_apart_its_reposts(alice, bob, carol):
    follow(alice, bob)
    [post] = write(make_user("dave"))
    first, between = again(bob, post), load(bob, 100)
    second = again(carol, post)
    follow(alice, carol)
    api = Api(alice)

    assert api.walk(HOME) == [*between, first]
    api.act("follow", bob, reblogs=False)
    assert api.walk(HOME) == [second, *between]


def test_after_a_week_a_repost_is_news_again(alice, bob, carol):
    follow(alice, bob)
    follow(alice, carol)
    old, recent = (
        write(bob, created_at=timezone.now() - timedelta(days=days))[0] for days in (8, 6)
    )

    reposts = again(carol, old), again(carol, recent)

    assert Api(alice).walk(HOME) == [reposts[0], recent, old]


def test_repeats_are_found_at_one_cost_however_often_a_post_was_reposted():
    def scenario(strangers):
        alice, bob, carol = make_user("alice"), make_user("bob"), make_user("carol")
        [post] = write(make_user())
        crowd = User.objects.bulk_create(User(username=f"n{n}") for n in range(strangers))
        Post.objects.bulk_create(Post(author=each, original_id=post) for each in crowd)
        stores.manage("reconcile")
        follow(alice, bob)
        follow(alice, carol)
        first, filler = again(bob, post), load(bob, 30)
        again(carol, post)
        api = Api(alice)
        assert api.walk(HOME, limit=40) == [*filler, first]

        with measured() as cost:
            assert len(api.get(HOME)) == 20

        return cost  # One for each round: the repeat left the first a post short.

    assert_same(*at_sizes(scenario, 1, repeats.FEW_REPOSTS), queries=3, round_trips=21)


def test_a_flood_of_repeats_loads_little_more_than_its_candidates(alice, bob):
    posts, fans = write(bob, 10), [f"n{n}" for n in range(150)]
    load_edges(NamedEdge("alice", name) for name in fans)
    crowd = User.objects.filter(username__in=fans).order_by("id")
    reposts = Post.objects.bulk_create(
        Post(author=each, original_id=id) for each in crowd for id in posts
    )
    Post.objects.filter(pk__in=posts).update(repost_count=150)
    stores.flush()
    api = Api(alice)

    first_page = [int(each["id"]) for each in api.get(HOME)]
    assert len(stores.cache.keys("*:post:*")) < 1_200
    assert first_page == api.walk(HOME) == [each.pk for each in reposts[:10]][::-1]


def test_a_deleted_original_leaves_no_hole(alice, bob, carol):
    follow(alice, bob)
    [post], api = write(carol), Api(alice)
    older, middle, newer = load(bob, 30), again(bob, post), load(bob, 30)
    assert api.walk(HOME) == [*newer, middle, *older]

    Api(carol).request("delete", f"statuses/{post}")

    assert api.walk(HOME) == newer + older
    assert api.get(f"accounts/{bob.id}")["statuses_count"] == 60


def test_five_thousand_posts_over_two_years_are_all_there(alice, bob, carol):
    follow(alice, bob)
    follow(alice, carol)
    start = timezone.now() - timedelta(days=730)
    posts = [
        Post(
            author=[bob, carol][n % 3 % 2],
            text="Hello",
            created_at=start + n * timedelta(hours=3.5),
        )
        for n in range(5_000)
    ]
    store_posts(posts)

    assert Api(alice).walk(HOME, limit=40) == [post.pk for post in reversed(posts)]


def test_a_cap_keeps_the_first_of_each_day_whatever_is_deleted(alice, bob, carol):
    api = Api(alice)
    api.act("follow", bob, daily_cap=3)
    follow(alice, carol)
    day = timezone.now() - timedelta(days=1)
    bobs, carols = write(bob, 20, created_at=day), write(carol, 20, created_at=day)

    assert api.walk(HOME) == api.walk(HOME, limit=7) == carols + bobs[-3:]
    assert len(api.walk(f"accounts/{bob.id}/statuses")) == 20

    Api(bob).request("delete", f"statuses/{bobs[-1]}")
    today = write(bob)
    assert api.walk(HOME) == today + carols + bobs[-3:-1]
    api.act("follow", bob, daily_cap=0)
    assert len(api.walk(HOME)) == 40


def test_reading_resumes_on_another_device_without_a_gap(alice, bob):
    follow(alice, bob)
    older, [place] = load(bob, 25), write(bob)
    saved = Api(alice).post("markers", home={"last_read_id": str(place)})
    newer, other_device = load(bob, 300), Api(alice)

    assert other_device.get("markers", timeline=["home", "notifications"]) == saved
    assert saved["home"]["last_read_id"] == str(place)
    pages = other_device.pages(HOME, rel="prev", min_id=place)
    assert [int(status["id"]) for page in reversed(pages) for status in page] == newer
    assert other_device.walk(HOME, max_id=place) == older
    moved = other_device.client.post("/api/v1/markers", {"home[last_read_id]": newer[0]}).json()
    assert (moved["home"]["version"], Api(bob).get("markers", timeline="home")) == (2, {})


def test_mutuals_only_posts_and_the_mutuals_feed(alice, bob, carol):
    befriend(alice, bob)
    follow(carol, alice)
    follow(alice, dave := make_user())
    status = Api(alice).post("statuses", status="Hello", visibility="mutuals")
    post, _, bobs = int(status["id"]), write(dave), write(bob)

    assert (status["visibility"], status["audience"]) == ("private", "mutuals")
    found = [
        Api(user).request("get", f"statuses/{post}").status_code for user in (bob, carol, dave)
    ]
    assert found == [200, 404, 404]
    assert Api(alice).walk("timelines/mutuals") == [*bobs, post]


def test_a_follower_removed_while_suspended_cannot_read_a_private_post(alice, bob):
    follow(bob, alice)
    suspend(bob)
    Api(alice).act("remove_from_followers", bob)
    [post] = write(alice, visibility="private")

    restore(bob)

    assert (Api(bob).refusal("get", f"statuses/{post}")[0], Api(bob).walk(HOME)) == (404, [])


def test_a_reply_remembers_whom_it_answered(alice, bob, carol):
    follow(alice, bob)
    parents = {user: write(user)[0] for user in (alice, bob, carol)}
    replies = {user: write(bob, parent_id=id)[0] for user, id in parents.items()}
    Post.objects.filter(pk__in=parents.values()).delete()
    api = Api(alice)

    assert api.walk(HOME) == [replies[bob], replies[alice]]
    follow(alice, carol)
    assert api.walk(HOME)[0] == replies[carol]
    mute(alice, carol)
    assert replies[carol] not in api.walk(HOME)


def test_the_public_tag_and_profile_feeds(alice, bob):
    api = Api(bob)
    plain, tagged = api.publish(), api.publish("#Straße and #日本")
    unlisted = api.publish("#strasse", visibility="unlisted")
    alices = Api(alice).publish("#STRASSE", in_reply_to_id=plain)
    reply, echo = api.publish(in_reply_to_id=alices), again(bob, alices)
    profile = f"accounts/{bob.id}/statuses"

    assert Api().walk("timelines/public") == [tagged, plain]
    assert Api().walk("timelines/tag/strasse") == [alices, tagged]
    assert [Api().walk(f"timelines/tag/{tag}") for tag in ("日本", "%00", "x" * 999)] == [
        [tagged],
        [],
        [],
    ]
    assert Api().walk(profile) == [echo, reply, unlisted, tagged, plain]
    assert Api().walk(profile, exclude_replies=1, exclude_reblogs=1) == [unlisted, tagged, plain]
    assert Api().walk(profile, tagged="Strasse") == [unlisted, tagged]
    assert Api().walk(profile, only_media=1) == []
    block(bob, alice)
    assert Api(alice).walk("timelines/public") == Api(alice).walk("timelines/tag/strasse") == []


def test_replies_to_others_take_no_place_under_a_cap(alice, bob, carol):
    follow(alice, bob, daily_cap=2), follow(alice, carol)
    [mine], [carols] = write(alice), write(carol)
    write(bob, 3, parent_id=carols)
    [first] = write(bob)
    [second] = write(bob, parent_id=first)
    write(bob)
    [to_me] = write(bob, parent_id=mine)

    assert Api(alice).walk(HOME) == [to_me, second, first, carols, mine]


def test_home_reads_few_rows_whether_a_viral_post_has_600_reposts_or_6000(alice):
    """Where most posts have one repost, the statistics make any post's reposts look few."""
    load_edges(NamedEdge("alice", f"n{n}") for n in range(100))
    followed = list(User.objects.exclude(pk=alice.pk))
    [viral] = write(make_user())
    again(followed[0], viral)
    add = """
        INSERT INTO post (author_id, original_id, created_at)
        SELECT {}, {}, now() FROM generate_series(%s::int, %s) AS n
    """
    sql.execute(add.format("10000000 + mod(n * 7, 1000)", "n"), [1, 50_000])
    sql.execute("ALTER TABLE post SET (autovacuum_enabled = false); ANALYZE post")

    def rows_read(first, last):
        sql.execute(add.format("1000000 + n", viral), [first, last])
        Post.objects.filter(pk=viral).update(repost_count=last)
        counted = """
            SELECT sum(pg_stat_get_xact_tuples_returned(indexrelid)) FROM pg_index
            WHERE indrelid = 'post'::regclass
        """
        with transaction.atomic():
            [(before,)] = sql.rows(counted)
            assert len(home_feed(alice.id, Cursor()).items) == 1
            return sql.rows(counted)[0][0] - before

    try:
        assert max(rows_read(1, 600), rows_read(601, 6_000)) < 100
    finally:
        sql.execute("ALTER TABLE post RESET (autovacuum_enabled)")
