"""Every limit on what people write counts an emoji as one."""

import pytest
from playwright.sync_api import expect

from accounts.models import ServiceKey, User
from tests.support.browser import press
from tests.support.people import Api, signed_in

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
