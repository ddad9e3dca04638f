"""Every limit on what people write counts an emoji as one."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from accounts.models import ServiceKey, User
from socialgraph.community.models import Invitation, SignUpRequest, SiteProfile
from tests.support import stores
from tests.support.browser import press
from tests.support.images import upload
from tests.support.people import Api, change, follow, make_user, signed_in

# Ten code points, and fifteen UTF-16 units.
KISS = "👩🏽‍❤️‍💋‍👨🏻"


@pytest.mark.parametrize(
    ("method", "path", "name", "limit"),
    [
        ("patch", "accounts/update_credentials", "display_name", 50),
        ("patch", "accounts/update_credentials", "note", 500),
        ("post", "lists", "title", 100),
        ("post", "reports", "comment", 1_000),
    ],
)
def test_in_the_api(alice, bob, method, path, name, limit):
    def answer(text):
        return Api(alice).request(method, path, {name: text, "account_id": bob.id})

    assert KISS * limit in answer(KISS * limit).json()[name]
    assert answer("🇨🇭" * limit + "a").json() == {
        "error": f"{name}: Use {limit} characters at most."
    }
    assert answer("a" + "\u0301" * 10 * limit).json() == {
        "error": f"{name}: Use {10 * limit} code points at most. This has {10 * limit + 1}."
    }


def test_in_the_settings_and_the_admin(alice, admin):
    profile = {"display_name": KISS * 50, "bio": KISS * 498 + "\r\na"}
    ways = [
        (signed_in(alice), "/settings/profile"),
        (admin, f"/admin/accounts/user/{alice.id}/change/"),
    ]

    for client, page in ways:
        User.objects.update(display_name="", bio="")
        longer = {name: text + "a" for name, text in profile.items()}
        errors = (
            client.post(page, {"username": "alice", **longer})
            .context["form" if "settings" in page else "adminform"]
            .errors
        )
        assert errors == {
            "display_name": ["Use 500 code points at most. This has 501."],
            "bio": ["Use 500 characters at most."],
        }
        client.post(page, {"username": "alice", **profile})
        alice.refresh_from_db()
        assert (alice.display_name, alice.bio) == (KISS * 50, KISS * 498 + "\na")

    admin.post("/admin/accounts/servicekey/add/", {"name": KISS * 60, "rate": 1})
    assert ServiceKey.objects.get().name == KISS * 60


def test_a_browser_cuts_nothing_and_holds_back_what_is_too_long(visit, alice, bob):
    page = visit(alice)

    def refusal_of(field, text):
        field.clear()
        page.keyboard.insert_text(text)
        expect(field).to_have_value(text)
        return field.evaluate("field => field.validationMessage")

    for address, label, limit in [
        ("/settings/profile", "Display name", 50),
        ("/settings/profile", "Bio", 500),
        (f"/people/{bob.id}/report", "Anything to add", 1_000),
        ("/lists", "Title of a new list", 100),
    ]:
        page.goto(address)
        field = page.get_by_label(label)
        assert refusal_of(field, "🚌" * limit + "a") == f"Use {limit} characters at most."
        assert refusal_of(field, "🚌" * limit) == ""
    press(page, "Make list")
    expect(page.get_by_role("link", name="🚌" * 100)).to_be_visible()


def test_alt_text(alice):
    api = Api(alice)
    image = upload(api, description=KISS * 1_500).json()["id"]
    path = f"statuses/{api.publish(media_ids=[image])}"

    def described(text):
        return {
            "status": "Hi",
            "media_ids": [image],
            "media_attributes": [{"id": image, "description": text}],
        }

    assert api.get(path)["media_attachments"][0]["description"] == KISS * 1_500
    assert api.request("put", path, described("🇨🇭" * 1_500)).status_code == 200
    assert api.refusal("put", path, described("a" * 1_501))[0] == 422
    assert upload(api, description="a" * 1_501).status_code == 422


def test_the_sites_settings_an_invitation_and_a_reason_to_join(admin, client):
    limits = {"name": 40, "description": 500, "rules": 5_000}
    texts = {name: KISS * limit for name, limit in limits.items()}
    page = admin.get("/admin/site/siteprofile/").url
    choices = {"sign_up": "approval", "access": "public", "post_length": 500}

    refused = admin.post(page, {**choices, **{name: "a" * (n + 1) for name, n in limits.items()}})
    admin.post(page, {**choices, **texts})
    admin.post("/admin/site/invitation/add/", {"note": KISS * 100, "uses_left": 1})
    passwords = dict.fromkeys(["password1", "password2"], "long enough 42")
    client.post(
        "/accounts/signup/",
        {"username": "ann", "email": "ann@example.com", "reason": KISS * 500, **passwords},
    )

    assert set(refused.context["adminform"].errors) == set(limits)
    assert SiteProfile.objects.values(*limits).get() == texts
    assert Invitation.objects.get().note == KISS * 100
    assert SignUpRequest.objects.get().reason == KISS * 500


def test_the_names_of_apps_and_tokens():
    client = signed_in(make_user(password="long enough 42"))
    client.post("/accounts/reauthenticate/", {"password": "long enough 42"})

    for name, fits in [("👍🏽" * 60, True), ("a" * 61, False), (KISS * 26, False)]:
        app = Api().request("post", "apps", {"client_name": name, "redirect_uris": "app://back"})
        token = client.post("/settings/access/new", {"name": name, "scopes": "read"})
        assert (app.status_code, bool(token.context["secret"])) == (200 if fits else 422, fits)


def test_an_imported_lists_title(alice, bob):
    client = signed_in(alice)
    file = SimpleUploadedFile(
        "lists.csv", f"{KISS * 100},bob@testserver\n{'a' * 101},bob@testserver".encode()
    )

    job = client.post("/settings/import", {"file": file}, follow=True).context["job"]
    client.post(f"/settings/import/{job.pk}/start", {"kind": "lists"})
    stores.run_jobs()

    assert [each["title"] for each in Api(alice).get("lists")] == [KISS * 100]


def test_a_search_of_ones_own_list(alice, bob):
    change(bob, display_name=KISS * 50)
    follow(alice, bob)

    assert Api(alice).walk(f"accounts/{alice.id}/following", q=KISS * 50) == [bob.id]
