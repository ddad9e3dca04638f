import re
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.db.models import Sum
from django.utils import timezone

from accounts.models import ServiceAccount, ServiceKey, User, UserStat
from accounts.profiles.selectors import account_by_id
from core.db.paging import Cursor
from feeds.insights.selectors import insights_of
from feeds.models import DailyFigures, Image, Notification, Post
from feeds.notifications.selectors import unread
from feeds.timelines.selectors import home_feed
from follows.models import Follow
from socialgraph.operations.dashboard.selectors import dashboard
from socialgraph.operations.seeding import demo, history, script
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


@pytest.mark.long(20)
def test_the_demo_is_added_once_and_is_a_lived_in_site(client):
    report = stores.manage("prepare_site", "--demo")
    accounts = User.objects.count()

    assert stores.manage("prepare_site", "--demo") == report
    assert User.objects.count() == accounts
    (admin, password), (member, _) = re.findall(r"Sign in as (\w+) with password (\w+)", report)
    ada, ben = (User.objects.get(username=name) for name in (admin, member))
    assert_history_is_in_time_order()
    assert_pictures_are_there_and_described()
    assert_home_and_notifications_are_lively(ada)
    assert_it_has_every_kind_of_post(Api(ada))
    assert_there_is_something_to_find(Api(ada))
    assert_insights_agree_with_the_rows(ada)
    assert_insights_agree_with_the_rows(ben)
    client.post("/accounts/login/", {"login": admin, "password": password})
    assert client.get("/admin/").status_code == 200
    figures = dashboard(for_superuser=True)
    for chart in (figures.new_accounts, figures.new_posts):
        assert len(set(chart.values.values())) > 3
    assert len(client.get("/").context["page"].items) == 20
    assert client.get(f"/@{member}").context["relationship"].status == "follower"
    assert "differences found: 0" in stores.manage("reconcile", "--check")


def assert_there_is_something_to_find(api):
    home = api.get("timelines/home")
    assert all(any(status.get(key) for status in home) for key in ("reason", "filtered"))
    for path in ("trends/tags", "trends/statuses", "timelines/catch_up"):
        assert api.get(path), path
    last_month = (timezone.now() - timedelta(days=30)).date()
    assert api.get("/api/v2/search", q=f"before:{last_month}")["statuses"]


def assert_history_is_in_time_order():
    for model in (Post, Follow, Notification):
        times = list(model.objects.order_by("pk").values_list("created_at", flat=True))
        assert times == sorted(times)
        assert times[-1] - times[0] > timedelta(weeks=5)
        assert timedelta() < timezone.now() - times[-1] < timedelta(minutes=30)
    posts, joined = Post.objects.in_bulk(), dict(User.objects.values_list("pk", "date_joined"))
    depths = {None: -1}
    for id, post in sorted(posts.items()):
        depths[id] = depths[post.parent_id] + 1
        assert post.created_at > joined[post.author_id]
        if (earlier_id := post.parent_id or post.original_id) and not post.is_relay:
            assert post.created_at > posts[earlier_id].created_at
    assert max(depths.values()) >= 4
    for follow_row in Follow.objects.all():
        assert follow_row.created_at >= max(joined[id] for id in follow_row.key)
    for mention in Notification.objects.filter(kind=Notification.Kind.MENTION):
        assert mention.created_at == posts[mention.post_id].created_at


def assert_pictures_are_there_and_described():
    assert {len(ids) for ids in Post.objects.values_list("image_ids", flat=True)} == {0, 1, 2, 4}
    own = Image.objects.exclude(post_id__in=Post.objects.exclude(card=None))
    assert all(image.post_id and image.description for image in own)
    assert not Post.objects.filter(author__avatar="").exists()
    assert User.objects.exclude(header="").exclude(profile_fields=[]).count() == 2


def assert_it_has_every_kind_of_post(api):
    home = api.get("timelines/home")
    assert all(any(post[part] for post in home) for part in ("poll", "card", "quote", "edited_at"))
    assert any(each["type"] == "gifv" for post in home for each in post["media_attachments"])
    assert len(api.get("conversations")) == 2
    assert len(api.get("notifications/requests") + api.get("scheduled_statuses")) == 2


def assert_home_and_notifications_are_lively(user):
    top = home_feed(user.pk, Cursor(5)).items
    assert top[0].original.row.images
    assert any(post.row.parent_id for post in top)
    news = unread(user.pk, Cursor(50))
    assert {each.kind for each in news} == {"favourite", "follow", "mention"}
    assert len(news) <= 12


def assert_insights_agree_with_the_rows(user):
    insights = insights_of(account_by_id(user.pk))
    follows = Follow.objects.filter(followee=user)
    for day in insights.days:
        assert day.followers == follows.filter(created_at__date__lte=day.day).count()
    assert insights.followers_gained > 10
    assert len({day.views for day in insights.days}) > 10
    assert insights.viewers_this_week > 10
    by_day = DailyFigures.objects.filter(account=user).aggregate(views=Sum("views"))
    assert by_day == Post.objects.filter(author=user).aggregate(views=Sum("view_count"))


def test_a_demo_that_fails_leaves_no_account_and_no_file(monkeypatch, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    cast = script.read_cast()
    # Few images, since each takes a process to convert.
    cast.people = {"ada": cast.people["ada"], "ben": cast.people["ben"]}
    cast.groups = {}
    post = script.ScriptedPost(age="1h", by="ada", pictures={"books": "Books"})
    monkeypatch.setattr(demo, "read_cast", lambda: cast)
    monkeypatch.setattr(demo, "read_posts", lambda: [post])

    def fail(**arguments):
        assert files(tmp_path)
        raise OSError("broken")

    monkeypatch.setattr(history, "publish", fail)

    with pytest.raises(OSError, match="broken"):
        demo.create()

    assert not User.objects.exists()
    assert not files(tmp_path)


def files(folder):
    return [path for path in folder.rglob("*") if path.is_file()]
