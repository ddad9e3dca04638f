import io
import json
import re
from datetime import timedelta
from functools import partial

import pytest
from django.test import Client
from django.utils import timezone

from accounts.lifecycle.services import delete_account
from accounts.models import User
from core.errors import NotFound
from feeds.models import Post
from socialgraph.community.groups import managing, services
from socialgraph.moderation.models import Decision
from tests.support import stores
from tests.support.images import picture
from tests.support.keys import Product
from tests.support.people import Api, change, follow, make_user, signed_in, suspend
from tests.support.races import in_parallel

IN_PLACE = {"headers": {"X-Parts": "1"}}
YES = {"confirmed": ""}


def make_group(owner, *members, name="Club", **fields):
    group = User.objects.get(pk=Api(owner).post("groups", display_name=name, **fields)["id"])
    for member in members:
        follow(member, group, approved=True)
    return group


def members_of(group):
    return set(Api().walk(f"accounts/{group.id}/followers"))


def offered(page):
    """The visibilities that a page's composer can send."""
    tools = page.text.partition('class="row tools"')[2].partition("<output")[0]
    return re.findall(r'value="(\w+)"', tools)


def test_a_group_is_made_once_with_its_owner_in_it(alice):
    api, fields = Api(alice), {"display_name": "Café Club", "note": "Talk", "locked": True}

    in_parallel(
        [partial(api.post, "groups", **fields), partial(Api(alice).post, "groups", **fields)]
    )

    [made] = api.get("groups")
    assert (made["username"], made["group"], made["owner_id"]) == ("cafe_club", True, str(alice.id))
    group = User.objects.get(is_topic=True)
    assert (members_of(group), group.email, group.has_usable_password()) == ({alice.id}, "", False)
    assert "already own" in api.refusal("post", "groups", fields | {"locked": False})[1]
    stores.run_jobs()
    stores.assert_reconciled()


def test_an_address_is_chosen_or_made_from_any_name(alice, bob):
    made = [make_group(alice, name=name).username for name in ("读书会", "Bob", "-" + "w " * 24)]

    assert re.fullmatch(r"group_\w{6} bob_\w{6} w(_w)+", " ".join(made))
    assert make_group(alice, username="Our.Club").username == "Our.Club"
    for name, cause in [("BOB", "taken"), ("no way", "letters")]:
        body = {"display_name": "Other", "username": name}
        assert cause in Api(alice).refusal("post", "groups", body)[1]


def test_who_may_make_a_group_and_how_many(alice):
    new = make_user(new_until=timezone.now() + timedelta(days=1))
    for owner, limit in [(alice, services.MAX_GROUPS), (new, services.MAX_GROUPS_WHILE_NEW)]:
        for number in range(limit):
            make_group(owner, name=str(number))
        assert f"{limit} groups" in Api(owner).refusal("post", "groups", {"display_name": "x"})[1]
        assert User.objects.owned_by(owner.id).count() == limit

    unconfirmed = Api(make_user(must_confirm_email=True))
    assert unconfirmed.refusal("post", "groups", {"display_name": "x"})[0] == 403


def test_the_owner_hears_of_requests_and_answers_them(alice, bob):
    group, owner, other = make_group(alice, locked=True), Api(alice), make_user()
    post = owner.publish(to=[group.id])
    follow(bob, group), follow(other, group)

    assert "asks to join a group of yours" in signed_in(alice).get("/notifications").text
    assert "2 accounts ask to join" in signed_in(alice).get("/groups").text
    assert owner.walk(f"groups/{group.id}/requests") == [other.id, bob.id]
    assert "posts are for its members" in signed_in(bob).get("/@club").text
    for _ in range(2):
        owner.post(f"groups/{group.id}/authorize", member_id=bob.id)
        owner.post(f"groups/{group.id}/reject", member_id=other.id)

    assert (members_of(group), Api(bob).walk("timelines/home")) == ({alice.id, bob.id}, [post])
    assert "You are now a member of" in signed_in(bob).get("/notifications").text
    assert [each["requests_count"] for each in owner.get("groups") + Api(bob).get("groups")] == [
        0,
        None,
    ]
    stale = signed_in(alice).post(f"/groups/{group.id}/people/{bob.id}/reject", YES, **IN_PLACE)
    assert "already a member" in stale.text


def test_a_removed_member_can_come_back_and_a_barred_one_cannot(alice, bob):
    group, owner, member = make_group(alice, bob), Api(alice), Api(bob)

    owner.post(f"groups/{group.id}/remove", member_id=bob.id)
    assert member.refusal("post", "statuses", {"status": "Hi", "to": [group.id]})[0] == 403
    member.act("follow", group)
    owner.post(f"groups/{group.id}/block", member_id=bob.id)

    assert (members_of(group), owner.walk(f"groups/{group.id}/blocks")) == ({alice.id}, [bob.id])
    assert "barred" in member.refusal("post", f"accounts/{group.id}/follow")[1]
    owner.post(f"groups/{group.id}/unblock", member_id=bob.id)
    assert member.act("follow", group)["following"]


def test_the_owner_cannot_leave(alice):
    group, api = make_group(alice), Api(alice)

    for path, body in [
        (f"accounts/{group.id}/unfollow", {}),
        (f"accounts/{group.id}/block", {}),
        ("accounts/unfollow", {"id": [group.id]}),
        (f"groups/{group.id}/remove", {"member_id": alice.id}),
        (f"groups/{group.id}/block", {"member_id": alice.id}),
    ]:
        assert api.refusal("post", path, body)[0] == 422, path
    assert members_of(group) == {alice.id}


def test_only_a_present_owner_manages_a_group(alice, bob):
    group = make_group(alice, bob)
    post, api, client = Api(bob).publish(to=[group.id]), Api(bob), signed_in(bob)
    verbs = ("authorize", "reject", "remove", "block", "unblock")

    for method, path in [
        *(("post", f"/{verb}") for verb in verbs),
        *[("get", "/requests"), ("get", "/blocks"), ("patch", ""), ("delete", "")],
        ("delete", f"/statuses/{post}"),
    ]:
        assert api.refusal(method, f"groups/{group.id}{path}", {"member_id": bob.id})[0] == 403
    for page in ("members", "requests", "barred", "edit"):
        assert client.get(f"/groups/{group.id}/{page}").status_code == 403
    for button in ("delete", f"people/{bob.id}/bar", f"posts/{post}/remove"):
        assert "Only the group" in client.post(f"/groups/{group.id}/{button}", YES, **IN_PLACE).text
    suspend(alice)
    with pytest.raises(NotFound):
        managing.remove_post(actor_id=alice.id, topic_id=group.id, post_id=post)
    assert api.walk(f"accounts/{group.id}/statuses") == [post]


def test_the_owner_removes_a_post_and_a_reply(alice, bob):
    group, client = make_group(alice, bob, reader := make_user(), locked=True), signed_in(alice)
    post = Api(bob).publish("Off topic", to=[group.id])
    reply = Api(bob).publish(in_reply_to_id=post)
    address = f"/groups/{group.id}/posts/{post}/remove"
    assert client.get(f"/@bob/{post}").text.count("Remove from group") == 2
    assert "Remove from group" not in signed_in(reader).get(f"/@bob/{post}").text

    assert "Off topic" in client.post(address).text
    assert client.post(address, YES | {"next": f"/@bob/{post}"}).url == "/@club"
    path = f"groups/{group.id}/statuses/{reply}"
    assert [Api(alice).request("delete", path).status_code for _ in range(2)] == [200, 404]

    assert [len(Api(each).get("statuses", id=[post, reply])) for each in (reader, bob)] == [0, 2]


def test_a_key_removes_a_post_from_its_own_topic():
    shop = Product("author")
    shop.topic("news"), shop.topic("other")
    path = f"groups/ext:news/statuses/{shop('author').publish(to=['ext:news'])}"

    codes = [shop(name).request("delete", path).status_code for name in ("author", "other", "news")]

    assert (codes, shop().get("accounts/ext:news/statuses")) == ([403, 403, 200], [])
    assert shop("news").refusal("delete", "groups/ext:news")[0] == 403


def test_a_group_is_changed_and_a_stale_form_undoes_nothing(alice):
    client, avatar = signed_in(alice), io.BytesIO(picture())
    avatar.name = "a.png"
    client.post("/groups/new", {"display_name": "Club", "avatar": avatar})
    group = User.objects.get(username="club")
    assert group.avatar
    Api(alice).request("patch", f"groups/{group.id}", {"locked": True, "note": "New"})

    shown = {"initial-display_name": "Club", "initial-bio": "", "initial-locked": "False"}
    client.post(f"/groups/{group.id}/edit", shown | {"display_name": "Ours", "no_avatar": "on"})

    group.refresh_from_db()
    assert (group.display_name, group.bio, group.locked, group.avatar) == ("Ours", "New", True, "")


def test_a_group_goes_when_asked_twice_or_with_its_owner(alice, bob):
    first, second = make_group(alice, bob), make_group(alice, bob, name="Second")
    post, client = Api(bob).publish(to=[second.id]), signed_in(alice)

    assert "for good?" in client.post(f"/groups/{first.id}/delete").text
    assert client.post(f"/groups/{first.id}/delete", YES).url == "/groups"
    assert "Second" in client.get("/settings/delete").text
    delete_account(account_id=alice.id)

    assert (Api(bob).get("groups"), Api().get(f"statuses/{post}")["content"]) == (
        [],
        "<p>Hello</p>",
    )
    stores.run_jobs()
    assert not User.objects.filter(is_topic=True).exists()
    stores.assert_reconciled()


def test_nobody_writes_to_a_group_or_signs_in_as_it(alice, bob):
    group, client = make_group(alice, bob), signed_in(bob)

    body = {"status": "@club Hi", "visibility": "direct"}
    assert "takes no messages" in Api(bob).refusal("post", "statuses", body)[1]
    assert "takes no messages" in client.get("/messages?to=club").text
    assert "takes no messages" in client.post(f"/messages/{group.id}/send", {"status": "Hi"}).text
    assert signed_in(group).get("/settings").status_code == 302


def test_the_export_has_groups_and_their_members(alice, bob):
    make_group(alice, bob)

    answer = signed_in(alice).get("/settings/export/everything.json")

    export = json.loads(b"".join(answer.streaming_content))
    assert [each["username"] for each in export["groups"]] == ["club"]
    assert [each["username"] for each in export["group_members"]] == ["alice", "bob"]


def test_a_group_is_reported_and_suspended_and_its_owner_appeals(alice, bob, admin):
    group, client = make_group(alice, bob), signed_in(alice)
    report = Api(bob).post("reports", account_id=group.id)
    assert admin.get(f"/admin/site/report/{report['id']}/change/").status_code == 200

    admin.post(f"/people/{group.id}/moderate", {"reason": "Spam", "suspends": ""})

    assert "made a decision" in client.get("/notifications").text
    assert "Suspended" in client.get("/groups").text
    assert "@club" in client.get("/moderation").text
    assert Api(alice).refusal("delete", f"groups/{group.id}")[0] == 404
    decision = Decision.objects.get()
    for each, text in [(signed_in(bob), "Not mine"), (client, "Sorry")]:
        each.post("/moderation", {"decision_id": decision.pk, "text": text})
    assert Decision.objects.get().appeal == "Sorry"
    admin.post(f"/people/{group.id}/restore")
    stores.run_jobs()
    assert members_of(group) == {alice.id, bob.id}


def test_the_list_has_mine_and_the_others_that_i_may_know_of(alice, bob):
    shop = Product("user")
    shop.topic("news")
    hidden = int(shop("user").post("groups", display_name="Inside")["id"])
    own, joined, other = (
        make_group(alice),
        make_group(bob, alice, name="B"),
        make_group(bob, name="C"),
    )

    def listed(client, path="/groups"):
        return [int(id) for id in re.findall(r'id="person-(\d+)"', client.get(path).text)]

    assert listed(signed_in(alice)) == [own.id, joined.id, other.id, hidden]
    assert listed(signed_in(alice), "/groups/joined") == [joined.id, own.id]
    assert listed(Client()) == [other.id, joined.id, own.id]
    assert listed(Client(), f"/groups?max_id={joined.id}") == [own.id]


def test_a_profile_reads_as_a_group(alice, bob):
    make_group(alice)

    page = signed_in(bob).get("/@club").text

    assert all(words in page for words in (">Join<", ">Member<", "Owner", "Only members can post"))
    assert not any(words in page for words in ("Following", "Send a message", "are connected"))


def test_the_composer_offers_only_what_a_post_will_get(alice, bob):
    group, client = make_group(alice, bob), signed_in(bob)
    change(bob, default_visibility="private")
    assert offered(client.get("/@club")) == ["public", "unlisted", "topics"]
    form = {"status": "Hello", "to": group.id, "visibility": "public", "key": "a", "stays": ""}
    for _ in range(2):
        answer = client.post("/compose", form, **IN_PLACE)
    post = Post.objects.get(author=bob)
    assert f'name="to" value="{group.id}"' in answer.text
    assert "in <bdi>Club</bdi>" in answer.text
    assert f"/posts/{post.pk}/repost" in answer.text

    change(group, locked=True)

    assert offered(client.get("/@club")) == ["topics"]
    assert offered(thread := client.get(f"/@bob/{post.pk}")) == ["topics", "mutuals"]
    assert f"/posts/{post.pk}/repost" not in thread.text
    assert 'og:description" content="Hello' not in thread.text
    refused = client.post("/compose", form | {"status": "", "key": "b"})
    assert (offered(refused), f'name="to" value="{group.id}"' in refused.text) == (["topics"], True)
    refused = client.post("/compose", {"in_reply_to_id": post.pk, "visibility": "mutuals"})
    assert offered(refused) == ["topics", "mutuals"]
    client.post(f"/posts/{post.pk}/edit", {"status": "Edited", "visibility": "topics"})
    assert "Edited" in signed_in(alice).get("/@club").text


def test_a_post_with_only_data_is_not_blank(alice):
    shop = Product("author")
    shop("author").publish("", data={"verb": "bought"})

    assert "no text to show" in signed_in(alice).get(f"/@{shop.user('author').username}").text
