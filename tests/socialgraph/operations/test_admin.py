import io
import re
from uuid import uuid4

import pytest
from django.apps import apps
from django.contrib.admin import site as admin_site
from django.urls import reverse
from django.utils import timezone

from accounts.models import FollowerBucket, ServiceKey, User
from accounts.profiles.services import rename
from core.db import sql
from core.outbox import schedule
from feeds.insights.audience import build_sketch
from feeds.models import Conversation, Membership, Post, PostTrend, Strike, Vote
from feeds.posts.view_counts import flush_views
from feeds.trends import counting
from follows.models import Follow, FollowRequest, GraphBuild
from socialgraph.community.groups.services import create_group
from socialgraph.community.models import (
    Announcement,
    AnnouncementDismissal,
    Invitation,
    SignUpRequest,
    SiteProfile,
)
from socialgraph.community.packs.services import save_pack
from socialgraph.integrations.models import Delivery, Webhook
from socialgraph.integrations.service.services import put_account
from socialgraph.moderation.models import Decision, PastLogEntry
from socialgraph.portability.edges.loader import NamedEdge, load_edges
from socialgraph.portability.models import ArchiveImport, Export, Roster
from socialgraph.portability.people.services import upload as upload_people
from socialgraph.push.models import PushSubscription
from tests.support import citus, stores
from tests.support.costs import measured
from tests.support.images import upload
from tests.support.people import (
    Api,
    block,
    change,
    follow,
    make_user,
    make_users,
    mute,
    signed_in,
    suspend,
)

OUR_APPS = ("core", "accounts", "follows", "feeds", "site")
MODELS = [model for app in OUR_APPS for model in apps.get_app_config(app).get_models()]
MODELS.remove(SiteProfile)  # Its list is its one row.
MODELS = [model for model in MODELS if model not in (Conversation, Membership, Vote)]  # Secrets.


def url(model, page, *arguments):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=arguments)


def fill_community(one, two):
    rename(account_id=one.id, username=f"new{one.id}")
    AnnouncementDismissal.objects.create(account=one, announcement=Announcement.objects.create())
    save_pack(owner_id=one.id, pack_id=None, title="Some", description="", members=[two.id])
    create_group(owner_id=one.id, display_name="Some")
    PushSubscription.objects.create(account=one, is_standard=True, kinds=[])
    Roster.objects.create(owner=one, rows=[])
    Export.objects.create(account=one)
    ArchiveImport.objects.create(account=one).items.create(rank=0, at=timezone.now())
    Decision.objects.create(account=one, moderator=two, kind="warning", appealed_at=timezone.now())
    PastLogEntry.objects.create(action_time=timezone.now())


def populate(number):
    for one, two in zip(make_users(number), make_users(number), strict=True):
        follow(one, two)
        api = Api(one)
        post = api.publish("#tag", media_ids=[upload(api).json()["id"]])
        api.post(f"statuses/{post}/favourite")
        api.post("markers", home={"last_read_id": post})
        api.post(f"lists/{api.post('lists', title='Some')['id']}/accounts", account_ids=[two.id])
        follow(one, make_user(locked=True))
        block(two, make_user())
        mute(two, one)
        api.act("note", two, comment="A note")
        api.post("reports", account_id=two.id)
        upload_people(account_id=one.id, file=io.BytesIO(b"a"), file_name="", host="")
        Invitation.objects.create()
        reply = api.publish(in_reply_to_id=post, visibility="mutuals")
        api.publish(in_reply_to_id=reply)
        api.request("delete", f"statuses/{reply}")
        api.post(f"statuses/{post}/bookmark")
        api.post("apps", client_name="A", redirect_uris="app://back")
        put_account(key_id=ServiceKey.objects.create().pk, external_id="1", username=f"s{one.id}")
        Delivery.objects.create(webhook=Webhook.objects.create(events=[]), event_id=uuid4())
        SignUpRequest.objects.create(account=make_user(state="pending"))
        api.request("delete", f"suggestions/{two.id}")
        Api().get(f"statuses/{post}")
        build_sketch.step(None, account_id=two.id)
        follow(gone := make_user(), one)
        suspend(gone)
        FollowerBucket.objects.create(user=two, slot=0, followers=0)
        poll = {"options": ["a", "b"], "expires_in": 600}
        asked = api.request(
            "put", f"statuses/{api.publish()}", {"status": "?", "poll": poll}
        ).json()
        api.post(f"statuses/{post}/mute")
        api.post("statuses", status="Later", scheduled_at=asked["poll"]["expires_at"])
        fill_community(one, two)
        words = [{"keyword": "word"}]
        own = api.post("/api/v2/filters", title="A", context=["home"], keywords_attributes=words)
        api.post(f"/api/v2/filters/{own['id']}/statuses", status_id=post)
        api.post("tags/tag/follow"), Strike.objects.create(post_id=post)
    counting.count(), PostTrend.objects.create(id=post, people=3, score=1)
    flush_views()
    schedule.start_due_runs()
    GraphBuild.objects.create(token="1")
    sql.execute("UPDATE user_stat SET post_count = 7")
    stores.manage("reconcile")


def test_every_model_has_pages_whose_queries_do_not_grow(admin):
    def queries(model):
        stores.flush()  # No list gains from what another has cached.
        admin.get("/about")  # The site's name is cached from here on.
        with measured() as cost:
            assert admin.get(url(model, "changelist")).status_code == 200, model
        return len(cost.queries)

    assert [model for model in MODELS if not admin_site.is_registered(model)] == []
    costs = []
    for number in (1, 1):
        populate(number)
        costs.append({model: queries(model) for model in MODELS})

    assert costs[0] == costs[1]
    for model in MODELS:
        assert admin.get(url(model, "changelist"), {"q": "root"}).status_code == 200, model
        assert admin.get(url(model, "change", model.objects.first().pk)).status_code == 200, model


def test_topics_are_filtered_and_a_group_shows_its_owner_and_no_way_in(admin, alice):
    id = create_group(owner_id=alice.id, display_name="Club")

    listed = admin.get(url(User, "changelist"), {"is_topic__exact": 1}).context["cl"].result_list
    page = admin.get(url(User, "change", id)).text
    admin.post(url(User, "change", id), {"username": "ours", "email": "a@example.com"})

    assert [each.pk for each in listed] == [id]
    assert f'href="{url(User, "change", alice.id)}">alice' in page
    assert User.objects.values_list("username", "email").get(pk=id) == ("ours", "")


@pytest.mark.skipif(citus.workers() != [], reason="a sharded table has no estimate")
def test_a_large_table_is_estimated_and_searched_by_name(admin):
    load_edges(NamedEdge(f"a{a}", f"b{b}") for a in range(110) for b in range(110))

    with measured() as cost:
        whole = admin.get(url(Follow, "changelist"))
    found = admin.get(url(Follow, "changelist"), {"q": "@B7"})

    assert any("reltuples" in query for query in cost.queries)
    assert (whole.context["cl"].result_count, found.context["cl"].result_count) == (12_100, 110)


def test_follows_are_written_through_the_services(admin, alice, bob, carol):
    api = Api(alice)
    api.lists(alice), api.status(bob)

    for followee in (bob, carol):
        admin.post(
            url(Follow, "add"),
            {"follower": alice.username, "followee": followee.username, "daily_cap": 0},
        )
    assert (api.status(bob), api.counts(alice)) == ("following", (0, 2))

    first, second = Follow.objects.order_by("id")
    admin.post(url(Follow, "delete", first.pk), {"post": "yes"})
    assert (api.status(bob), api.lists(alice)) == ("none", ([], [carol.id]))
    admin.post(
        url(Follow, "changelist"),
        {"action": "delete_selected", "_selected_action": second.pk, "post": "yes"},
    )
    assert (api.counts(alice), api.lists(alice)) == ((0, 0), ([], []))


def test_a_bad_follow_is_refused_with_its_cause(admin, alice, bob):
    follow(alice, bob)

    itself = admin.post(
        url(Follow, "add"), {"follower": alice.username, "followee": alice.username}
    )
    again = admin.post(url(Follow, "add"), {"follower": alice.username, "followee": bob.username})

    assert "cannot follow itself" in itself.text
    assert "already exists" in again.text


def test_posts_are_written_through_the_services(admin, alice, bob):
    follow(alice, bob)
    api = Api(alice)
    api.get("timelines/home")

    admin.post(url(Post, "add"), {"author": bob.username, "text": "Hello", "visibility": "public"})
    [post] = api.walk("timelines/home")
    admin.post(url(Post, "change", post), {"text": "Changed"})
    assert api.get(f"statuses/{post}")["content"] == "<p>Changed</p>"
    admin.post(url(Post, "delete", post), {"post": "yes"})

    assert (api.walk("timelines/home"), api.get(f"accounts/{bob.id}")["statuses_count"]) == ([], 0)


def test_an_account_is_added_and_deleted(admin, alice):
    admin.post(
        url(User, "add"),
        {"username": "dave", "password1": "a long one 7", "password2": "a long one 7"},
    )
    dave = User.objects.get(username="dave")
    follow(dave, alice)
    assert Api().counts(alice) == (1, 0)

    admin.post(url(User, "delete", dave.pk), {"post": "yes"})

    assert (Api().counts(alice), Api().lists(alice)) == ((0, 0), ([], []))
    assert not User.objects.filter(username="dave").exists()


def act(admin, model, action, *pks):
    data = {"action": action, "_selected_action": pks}
    if model is User and action != "delete_selected":
        data |= {"confirmed": "", "reason": "Unkind"}
    return admin.post(url(model, "changelist"), data, follow=True)


def test_accounts_are_suspended_and_restored_but_not_ones_own(admin, alice, bob):
    follow(alice, bob)
    root = User.objects.get(username="root")

    assert "your own account" in act(admin, User, "suspend", alice.id, root.id).text
    assert Api().counts(bob) == (1, 0)
    act(admin, User, "suspend", alice.id)
    assert Api().counts(bob) == (0, 0)
    act(admin, User, "restore", alice.id)
    assert Api().counts(bob) == (1, 0)


def test_requests_are_approved(admin, alice, locked):
    follow(alice, locked)

    act(admin, FollowRequest, "approve_selected", FollowRequest.objects.get().pk)

    assert Api(alice).status(locked) == "following"


def test_a_follow_across_a_block_is_refused_with_its_cause(admin, alice, bob):
    block(bob, alice)
    data = {"follower": "@ALICE", "followee": "bob", "daily_cap": 7, "notifies": "on"}

    page = admin.post(url(Follow, "add"), data).text

    assert "blocks you" in page
    assert all(kept in page for kept in ('value="@ALICE"', 'value="7"', '"id_notifies" checked'))
    assert "No account is called 7." in admin.post(url(Follow, "add"), {"follower": 7}).text


def test_a_refused_action_keeps_its_ticks_and_rows_go_by_name(admin, alice, bob):
    follow(alice, bob)
    root = User.objects.get(username="root")

    page = act(admin, User, "suspend", alice.id, root.id).text

    assert set(re.findall(r'value="(\d+)"[^>]* checked>', page)) == {str(alice.id), str(root.id)}
    assert "@alice → @bob" in admin.get(url(Follow, "change", Follow.objects.get().pk)).text


def test_a_bio_keeps_its_lines(admin, alice):
    change(alice, bio="one\ntwo")

    assert ">\none\ntwo</textarea>" in admin.get(url(User, "change", alice.id)).text


def test_the_admin_is_for_staff(alice, client):
    assert client.get("/admin/", follow=True).request["PATH_INFO"] == "/accounts/login/"
    assert signed_in(alice).get("/admin/", follow=True).status_code == 403


def test_the_migrations_match_the_models():
    assert stores.manage("makemigrations", "--check", "--dry-run") == ""
