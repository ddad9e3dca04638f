"""A profile's tabs and fields, and private notes."""

import json

import pytest

from accounts.lifecycle.services import delete_account
from follows.models import Note
from tests.support import stores
from tests.support.images import upload
from tests.support.people import Api, follow, signed_in, suspend


def texts(client, path):
    return [post.row.text for post in client.get(path).context["page"]]


def test_each_tab_has_its_own_posts(alice, bob, client):
    api = Api(alice)
    first = api.publish("First")
    api.publish("Going on", in_reply_to_id=first)
    api.publish("An answer", in_reply_to_id=Api(bob).publish())
    api.publish("A flag", media_ids=[upload(api).json()["id"]])

    assert texts(client, "/@alice") == ["A flag", "Going on", "First"]
    assert texts(client, "/@alice/replies") == ["An answer"]
    assert texts(client, "/@alice/media") == ["A flag"]


def test_an_empty_profile_says_why(locked, alice, client):
    assert "No posts yet." in client.get("/@locked").text
    Api(locked).publish(visibility="mutuals")

    assert "Its posts are for followers" in client.get("/@locked").text
    follow(alice, locked, approved=True)
    assert "Its posts are for mutuals" in signed_in(alice).get("/@locked").text
    assert "No images yet." in signed_in(locked).get("/@locked/media").text


def test_fields_are_set_on_the_page_and_by_apps_and_stay_text(alice, client):
    api, address = Api(alice), "accounts/update_credentials"
    form = {"field_name2": "<b>Home", "field_value2": "https://example.org/ <i>"}

    signed_in(alice).post("/settings/profile", form)

    [field] = api.get(f"accounts/{alice.id}")["fields"]
    assert field["name"] == "<b>Home"
    assert field["value"].startswith('<a href="https://example.org/"')
    assert field["value"].endswith("</a> &lt;i&gt;")
    assert "&lt;b&gt;Home" in client.get("/@alice").text

    rows = {str(n): {"name": f"N{n}", "value": "v" * n} for n in range(5)}
    assert api.refusal("patch", address, {"fields_attributes": rows})[0] == 422
    blank = {"name": "", "value": ""}
    changed = api.request("patch", address, {"fields_attributes": {"0": rows["1"], "1": blank}})
    assert changed.json()["source"]["fields"] == [{"name": "N1", "value": "v"}]
    suspend(alice)
    assert Api().get(f"accounts/{alice.id}")["fields"] == []


def test_a_note_is_its_writers_alone_and_is_in_their_export(alice, bob, carol, admin):
    api, client = Api(alice), signed_in(alice)

    client.post(f"/people/{bob.id}/note", {"comment": "Met at\r\nthe fair"})

    assert api.relationship(bob)["note"] == "Met at\nthe fair"
    assert "the fair" in client.get("/@bob").text
    assert Api(bob).relationship(alice)["note"] == ""
    pages = [signed_in(user).get(f"/@{name}") for user in (bob, carol) for name in ("alice", "bob")]
    pages.append(admin.get(f"/admin/follows/note/{Note.objects.get().pk}/change/"))
    assert [(page.status_code, "the fair" in page.text) for page in pages] == [(200, False)] * 5
    exported = json.loads(client.get("/settings/export/everything.json").getvalue())
    assert exported["notes"] == [{"username": "bob", "id": bob.id, "text": "Met at\nthe fair"}]

    refused = client.post(f"/people/{bob.id}/note", {"comment": "n" * 2_001}).text
    assert ("Note: Use 2000 characters" in refused, "n" * 2_001 in refused) == (True, True)
    assert api.act("note", bob)["note"] == ""


@pytest.mark.parametrize("leaver", ["alice", "bob"])
def test_a_note_goes_with_either_account(alice, bob, leaver):
    Api(alice).act("note", bob, comment="A note")

    delete_account(account_id={"alice": alice, "bob": bob}[leaver].id)

    assert not Note.objects.exists()
    stores.assert_reconciled()


def test_accounts_are_read_by_their_ids_and_none_is_made_that_way(alice, bob):
    found = Api().get(f"accounts?id[]={bob.id}&id[]=999999&id[]={alice.id}")

    assert [each["username"] for each in found] == ["bob", "alice"]
    refusal = (422, "This site does not support signing up through the API.")
    assert Api(alice).refusal("post", "accounts", username="new") == refusal
