"""Invitations, starter packs, the directory and announcements."""

import io
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts.models import User
from socialgraph.community.models import Announcement, Invitation, StarterPack
from tests.socialgraph.community.test_sign_up import PASSWORD, invited, sign_up
from tests.support import stores
from tests.support.costs import assert_same, at_sizes, measured
from tests.support.people import (
    Api,
    block,
    change,
    ids,
    make_moderator,
    make_user,
    make_users,
    restore,
    signed_in,
    suspend,
)


def reachable(name, **fields):
    user = make_user(name, email=f"{name}@example.com", **fields)
    user.emailaddress_set.create(email=user.email, primary=True, verified=True)
    return user


def make_pack(owner, members, title="Bees"):
    names = " ".join(user.username for user in members)
    return signed_in(owner).post("/packs/new", {"title": title, "members": names})


def followees(name):
    user = User.objects.get(username=name)
    return {each["username"] for each in Api(user).get(f"accounts/{user.id}/following", limit=80)}


def send_roster(admin, text):
    preview = admin.post("/invitations/roster", {"file": io.BytesIO(text.encode())}, follow=True)
    for _ in range(2):
        admin.post(preview.redirect_chain[-1][0])
    stores.run_jobs()
    return preview


def test_a_roster_invites_each_new_address_once_and_its_link_proves_the_mailbox(admin, mailbox):
    stores.manage("site_settings", "sign_up=invitation")
    reachable("old")
    text = (
        "Name,Email\nAnn Ito,ANN@example.com\nAgain,ann@example.com\nOld,old@example.com\nBo,bo@\n"
    )

    preview = send_roster(admin, text + "Cy,cy@example.com")

    assert [(each.person.line, each.obstacle) for each in preview.context["skipped"]] == [
        (3, "The same address as an earlier row"),
        (4, "Already a member"),
        (5, "Not an email address"),
    ]
    assert [each["To"] for each in mailbox.messages] == ["ann@example.com", "cy@example.com"]
    ann, cy = Invitation.objects.order_by("pk")
    assert (
        ann.code not in admin.get("/admin/site/invitation/").text + admin.get("/invitations").text
    )
    sign_up("ann", invited(ann)), sign_up("cy", invited(cy), email="another@example.com")
    joined = User.objects.filter(username__in=["ann", "cy"]).order_by("pk")
    assert [
        (user.display_name, user.must_confirm_email, user.emailaddress_set.get().verified)
        for user in joined
    ] == [("Ann Ito", False, True), ("Cy", True, False)]
    assert [each.state for each in Invitation.objects.all()] == ["Joined"] * 2
    assert Client().get(f"/invite/{ann.code}").status_code == 404


def test_an_address_that_the_server_refuses_says_so_and_can_be_tried_again(admin, mailbox):
    mailbox.refusal = "550 5.1.1 No such user"
    send_roster(admin, "ann@example.com")
    assert "The mail server refused the address" in admin.get("/invitations").text

    mailbox.refusal = None
    for _ in range(2):
        admin.post(f"/invitations/{Invitation.objects.get().pk}/send")
    stores.run_jobs()

    assert (Invitation.objects.get().state, len(mailbox.messages)) == ("Sent", 1)


def test_a_members_link_works_only_while_members_may_invite(alice, bob, carol):
    stores.manage("site_settings", "sign_up=invitation", "newcomers_follow=carol")
    client, form = signed_in(alice), {"key": "k", "uses_left": 5}
    make_pack(alice, [bob])
    client.post("/invitations", form)
    assert not Invitation.objects.exists()
    assert client.get("/invitations/roster").url == "/invitations"

    stores.manage("site_settings", "members_invite=on")
    for _ in range(2):
        client.post("/invitations", form | {"pack": StarterPack.objects.get().pk})
    link = Invitation.objects.get()
    assert "alice</bdi> invites you" in Client().get(f"/invite/{link.code}").text
    sign_up("ann", invited(link))
    assert followees("ann") == {"alice", "bob", "carol"}

    late = invited(link)
    stores.manage("site_settings", "members_invite=off")
    assert "Sign-up is closed" in sign_up("late", late).text
    stores.assert_reconciled()


def test_an_invitation_is_taken_up_by_confirming_its_address_and_ends_with_its_inviter(mailbox):
    stores.manage("site_settings", "sign_up=approval")
    moderator = make_moderator()
    send_roster(signed_in(moderator), "ann@example.com\nbo@example.com")

    sign_up("ann", reason="I lost the link"), stores.run_jobs()
    Client().post(mailbox.link_for("ann@example.com"), {"password": PASSWORD})

    assert followees("ann") == {"moderator"}
    link = f"/invite/{Invitation.objects.get(email='bo@example.com').code}"
    moderator.groups.clear()
    assert Client().get(link).status_code == 404
    moderator.delete(), stores.run_jobs()
    assert [each.state for each in Invitation.objects.order_by("pk")] == ["Joined", "Withdrawn"]


def test_an_edit_of_a_pack_keeps_a_member_who_is_suspended(alice, bob, carol):
    address = make_pack(alice, [bob, carol]).url
    suspend(bob)

    signed_in(alice).post(f"{address}/edit", {"title": "Wasps", "members": "carol alice"})

    restore(bob)
    assert set(Client().get(address).context["members"]) == {alice.id, bob.id, carol.id}


def test_a_member_makes_ten_links_at_most_though_they_withdraw_them(alice):
    stores.manage("site_settings", "members_invite=on")
    client = signed_in(alice)
    for number in range(10):
        client.post("/invitations", {"key": number, "uses_left": 1})
    client.post(f"/invitations/{Invitation.objects.last().pk}/withdraw", {"confirmed": ""})

    assert "10 invitations in 30" in client.post("/invitations", {"key": "k", "uses_left": 1}).text
    assert Client().get(f"/invite/{Invitation.objects.last().code}").status_code == 404


def test_a_pack_is_followed_in_one_press_but_for_blocks_and_opt_outs(alice, bob):
    willing, left, shy, gone, foe, owners_foe, unseen = members = make_users(7)
    address = make_pack(alice, members).url
    signed_in(left).post(f"{address}/leave", {"confirmed": ""})
    change(shy, discoverable=False), suspend(gone), block(foe, bob), block(owners_foe, alice)
    client = signed_in(bob)
    assert list(client.get(address).context["members"]) == [willing.id, unseen.id]

    client.post(f"{address}/follow", {"id[]": ids(members[:-1])})

    assert followees("bob") == {willing.username}
    again = {"title": "Bees", "members": f"{left.username} {willing.username}"}
    assert f"this pack: @{left.username}." in signed_in(alice).post(f"{address}/edit", again).text
    assert client.post(f"{address}/edit", again).status_code == 404
    block(alice, bob)
    assert (client.get(address).status_code, "Bees" in client.get("/packs").text) == (404, False)


def test_a_pack_has_150_at_most_and_a_new_account_follows_them_all(alice):
    members = make_users(151)
    assert "150 accounts at most" in make_pack(alice, members).text
    address = make_pack(alice, members[:150]).url
    new = make_user(new_until=timezone.now() + timedelta(days=1))

    signed_in(new).post(f"{address}/follow", {"id[]": ids(members[:150])})

    assert Api().counts(new) == (0, 150)


def test_the_directory_lists_the_willing_in_either_order(alice, bob, carol):
    shy, foe = make_user(discoverable=False), make_user("foe")
    block(foe, alice), suspend(make_user())
    for user in (shy, carol, alice):
        Api(user).publish()

    def listed(api, **query):
        return [each["username"] for each in api.get("directory", **query)]

    assert listed(Api(alice)) == ["alice", "carol", "bob"]
    assert listed(Api(), order="new", offset=1, limit=2, local=True) == ["carol", "bob"]
    assert listed(Api(), offset=10**30, order="new") == []
    assert "offset=2" in Client().get("/members?limit=2").text


@pytest.mark.parametrize("order", ["active", "new"])
def test_the_directory_costs_the_same_for_any_number_of_members(order):
    def scenario(size):
        api = Api(make_users(size)[0])
        api.get("directory", order=order)
        with measured() as cost:
            api.get("directory", order=order)
        return cost

    assert_same(*at_sizes(scenario, 3, 30), queries=2, round_trips=4)


def test_an_announcement_is_shown_until_dismissed_and_mailed_once(admin, mailbox):
    ann, bo = reachable("ann"), reachable("bo")
    reachable("quiet", wants_announcements=False), make_user(email="unconfirmed@example.com")
    signed_in(ann).get("/")
    Announcement.objects.create(text="Over", ends_at=timezone.now())

    admin.post("/admin/site/announcement/add/", {"text": "We <meet>", "by_mail": "on"})
    [entity] = Api(ann).get("announcements")
    admin.post(
        f"/admin/site/announcement/{entity['id']}/change/", {"text": "We <meet>", "by_mail": "on"}
    )
    Api(ann).post(f"announcements/{entity['id']}/dismiss")
    stores.run_jobs()

    assert (entity["content"], entity["read"]) == ("<p>We &lt;meet&gt;</p>", False)
    assert [Api(user).get("announcements")[0]["read"] for user in (ann, bo)] == [True, False]
    assert ["We &lt;meet" in signed_in(user).get("/").text for user in (ann, bo)] == [False, True]
    assert [each["To"] for each in mailbox.messages] == ["ann@example.com", "bo@example.com"]
    Client().post(mailbox.messages[0]["List-Unsubscribe"].strip("<> "))
    assert not User.objects.get(pk=ann.pk).wants_announcements
