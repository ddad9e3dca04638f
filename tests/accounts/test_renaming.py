import re
from datetime import timedelta

import pytest
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.contrib.auth.hashers import make_password
from django.db.models import F
from django.test import Client

from accounts.models import FormerName, User
from core.errors import Refused
from tests.socialgraph.community.test_first_day import reachable
from tests.socialgraph.community.test_sign_up import sign_up
from tests.support import stores
from tests.support.browser import PASSWORD
from tests.support.people import Api, change, make_user, signed_in
from tests.templates.scene import sign_in


def rename(user, name):
    change(user, password=make_password(PASSWORD))
    user.refresh_from_db()
    return sign_in(user).post("/settings/username", {"username": name})


def test_the_old_address_leads_on_and_the_old_name_is_kept_for_ninety_days(alice, bob, client):
    post = Api(alice).publish()

    assert rename(alice, "alicia").url == "/@alicia"

    for rest in ("", "/followers?max_id=5", f"/{post}"):
        assert client.get(f"/@Alice{rest}").url == f"/@alicia{rest}"
    assert Api(bob).post("statuses", status="@alice")["mentions"][0]["username"] == "alicia"
    assert "is taken" in rename(bob, "ALICE").text
    assert "is taken" in rename(bob, "alicia").text
    assert list(sign_up("alice").context["form"].errors) == ["username"]
    with pytest.raises(Refused, match="is taken"):
        make_user("alice")
    FormerName.objects.update(given_up_at=F("given_up_at") - timedelta(days=91))
    rename(bob, "alice")
    assert Api().get("accounts/lookup", acct="alice")["id"] == str(bob.id)
    stores.assert_reconciled()


def test_one_can_take_ones_name_back_and_keep_three_at_most(alice):
    for name in ("one", "two", "alice", "three"):
        assert rename(alice, name).status_code == 302

    assert "3 times in 90 days" in rename(alice, "four").text
    assert (User.objects.get().username, Client().get("/@four").status_code) == ("three", 404)


def test_an_account_with_no_password_proves_itself_by_a_mailed_code(mailbox):
    client = signed_in(reachable("kim"))
    asking = client.get(address := client.get("/settings/username").url).context["form"]
    choice = {name: field.choices[0][0] for name, field in asking.fields.items()}
    page = client.post(address, choice, follow=True)
    stores.run_jobs()
    [code] = re.findall(r"(?m)^[A-Z0-9-]{6,}\r?$", mailbox.messages[0].get_content())

    client.post(page.redirect_chain[-1][0], {"code": code.strip()})

    assert client.post("/settings/username", {"username": "kit"}).url == "/@kit"


def test_the_address_can_be_changed_with_two_factor_on(mailbox):
    ann = reachable("ann", password=PASSWORD)
    client = sign_in(ann)
    TOTP.activate(ann, generate_totp_secret())

    client.post("/accounts/email/", {"action_add": "", "email": "new@example.com"})
    stores.run_jobs()
    client.post(mailbox.link_for("new@example.com"))
    client.post("/accounts/email/", {"action_primary": "", "email": "new@example.com"})

    assert User.objects.get().email == "new@example.com"
