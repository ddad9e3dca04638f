from datetime import timedelta
from random import Random

import pytest
from django.utils import timezone

from accounts.models import User
from feeds.models import Post
from socialgraph.portability.edges.loader import NamedEdge, load_edges
from socialgraph.portability.post_loader import store_posts
from tests.support.people import (
    Api,
    change,
    follow,
    ids,
    links,
    make_user,
    make_users,
    unfollow,
)


def test_seven_hundred_follows_are_searched_sorted_and_thinned(alice):
    names = [f"{'oscar' if n % 7 == 0 else 'n'}{n}" for n in range(700)]
    load_edges(NamedEdge("alice", name) for name in names)
    make_user("carla")
    users = list(User.objects.filter(username__in=names).order_by("id"))
    change(users[1], display_name="CARmen")
    quietest_first = Random(1).sample(users, 700)
    quietest_first[:10] = sorted(quietest_first[:10], key=lambda user: user.id)
    start = timezone.now() - timedelta(days=1)
    store_posts(
        Post(author=user, text="Hello", created_at=start + timedelta(milliseconds=2 * n))
        for n, user in enumerate(quietest_first[10:])
    )
    api, path = Api(alice), f"accounts/{alice.id}/following"
    matches = {users[1], *users[::7]}

    assert api.walk(path, q="car", order="last_post") == [
        u.id for u in quietest_first[::-1] if u in matches
    ]
    assert api.total(path, q="car") == 101
    assert api.walk(path, order="quietest", limit=80) == ids(quietest_first)

    api.post("accounts/unfollow", id=ids(quietest_first[:50]))
    assert api.counts(alice) == (0, 650)
    assert set(api.walk(path, limit=80)) == set(ids(quietest_first[50:]))


@pytest.mark.usefixtures("from_either_store")
@pytest.mark.parametrize("hot_from", [10_000, 2])
def test_status_and_order(alice, settings, hot_from):
    settings.SOCIALGRAPH_HOT_FOLLOWERS = hot_from
    first, idol, fan, second = make_users(4)
    for two in [
        (first, alice),
        (alice, second),
        (alice, idol),
        (fan, alice),
        (second, alice),
        (alice, first),
    ]:
        follow(*two)
    api = Api(alice)

    def listed(side, **query):
        return api.walk(f"accounts/{alice.id}/{side}", limit=1, **query)

    assert listed("following", status="mutual") == ids([first, second])
    assert listed("following", status="following") == [idol.id]
    assert listed("following", order="oldest") == ids([second, idol, first])
    assert listed("followers", status="mutual") == ids([second, first])
    assert listed("followers", status="mutual", order="oldest") == ids([first, second])
    assert listed("followers", order="oldest") == ids([first, fan, second])
    if hot_from > 2:
        assert listed("followers", status="follower") == [fan.id]


def test_an_unfollow_between_two_sorted_pages_shifts_nothing(alice):
    users = make_users(4)
    for user in users:
        follow(alice, user)
        Api(user).publish()
    api = Api(alice)
    first = api.request("get", f"accounts/{alice.id}/following", order="quietest", limit=2)

    unfollow(alice, users[1])

    assert api.walk(links(first)["next"]) == ids(users[2:])


def test_a_search_is_plain_text(alice):
    follow(alice, make_user("plain"))
    follow(alice, odd := make_user("a_b", display_name="100%"))

    assert [Api(alice).walk(f"accounts/{alice.id}/following", q=q) for q in "_%"] == [[odd.id]] * 2


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"q": "a"}, "So many followers"),
        ({"order": "last_post"}, "So many followers"),
        ({"status": "follower"}, "So many followers"),
        ({"status": "following"}, "status: This list can be narrowed to mutual or follower"),
        ({"order": "best"}, "order"),
        ({"q": "a" * 101}, "q"),
    ],
)
def test_what_has_no_bound_or_no_sense_is_refused(alice, bob, settings, query, cause):
    settings.SOCIALGRAPH_HOT_FOLLOWERS = 1
    follow(bob, alice)

    status, message = Api(alice).refusal("get", f"accounts/{alice.id}/followers", **query)

    assert (status, cause in message) == (422, True)


def test_only_ones_own_lists_are_queried(alice, bob):
    assert Api(bob).refusal("get", f"accounts/{alice.id}/following", q="a")[0] == 403
