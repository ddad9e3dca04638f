import re

import pytest
from django.core.management import CommandError

from accounts.models import ServiceAccount, ServiceKey, User, UserStat
from feeds.models import Post
from follows.models import Follow
from socialgraph.portability.edges.loader import NamedEdge, load_edges
from tests.support import stores
from tests.support.people import Api, follow, make_user, signed_in


def test_seed_makes_exactly_what_is_asked_and_the_same_each_time():
    stores.manage("seed", "--users", 300, "--follows", 3_000, "--posts", 400)

    assert (User.objects.count(), Follow.objects.count(), Post.objects.count()) == (300, 3_000, 400)
    followers = sorted(UserStat.objects.values_list("follower_count", flat=True))
    assert followers[-1] > 10 * followers[150]
    follows = set(Follow.objects.values_list("follower", "followee"))
    assert any((b, a) in follows for a, b in follows)
    assert "follows: 3,000 (0 new)" in stores.manage("seed", "--users", 300, "--follows", 3_000)
    assert "differences found: 0" in stores.manage("reconcile", "--check")


def test_seed_can_fill_a_graph_completely():
    assert "follows: 90 (90 new)" in stores.manage("seed", "--users", 10, "--follows", 90)


def test_seeded_posts_reach_feeds_that_are_already_cached(alice):
    stores.manage("seed", "--users", 1)
    follow(alice, User.objects.get(username="user1"))
    api = Api(alice)
    assert api.walk("timelines/home") == []

    stores.manage("seed", "--posts", 30)

    assert len(api.walk("timelines/home")) == 30


def imported(name):
    load_edges([NamedEdge(name, name)])
    return User.objects.get(username=name)


def keyed(user):
    key = ServiceKey.objects.create(name="shop")
    ServiceAccount.objects.create(key=key, external_id="7", account=user)


SOMEBODYS = {
    "signed up": lambda name: make_user(name, email="a@example.com", password="secret"),
    "made by an operator": make_user,
    "a service key's": lambda name: keyed(imported(name)),
    "imported, with a token": lambda name: Api(imported(name)),
    "imported, and signed in": lambda name: signed_in(imported(name)),
}


@pytest.mark.parametrize("make", SOMEBODYS.values(), ids=SOMEBODYS)
def test_seed_touches_no_account_that_is_somebodys(make):
    make("User3")
    nobodys = imported("node")

    with pytest.raises(CommandError, match="User3 is somebody's account"):
        stores.manage("seed", "--users", 3, "--follows", 6)
    assert (User.objects.count(), Follow.objects.count()) == (2, 0)

    stores.manage("seed", "--users", 2, "--posts", 60)
    authors = set(Post.objects.values_list("author__username", flat=True))
    assert authors == {nobodys.username, "user1", "user2"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Give --users"),
        (["--users", 3, "--follows", 7], "6 follows at most"),
        (["--follows", 1], "Raise --users"),
        (["--users=-1"], "take 0 to"),
        (["--posts", 1], "no account"),
    ],
)
def test_seed_refuses_what_cannot_be_made(arguments, cause):
    with pytest.raises(CommandError, match=cause):
        stores.manage("seed", *arguments)


def test_the_demo_is_added_once_and_its_sign_ins_work(client):
    report = stores.manage("prepare_site", "--demo")
    accounts = User.objects.count()

    assert stores.manage("prepare_site", "--demo") == report
    assert User.objects.count() == accounts
    (admin, password), (member, _) = re.findall(r"Sign in as (\w+) with password (\w+)", report)
    client.post("/accounts/login/", {"login": admin, "password": password})
    assert client.get("/admin/").status_code == 200
    assert len(client.get("/").context["page"].items) == 20
    assert client.get(f"/@{member}").context["relationship"].status == "follower"
    assert "differences found: 0" in stores.manage("reconcile", "--check")
