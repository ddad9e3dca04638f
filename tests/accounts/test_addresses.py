"""What an e-mail address can do for an account, and who hears when signing in changes."""

import pytest
from allauth.account.forms import EmailAwarePasswordResetTokenGenerator
from allauth.account.models import EmailAddress
from allauth.account.utils import user_pk_to_url_str
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.internal import auth as totp
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.hashers import MD5PasswordHasher
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.test import Client
from django.utils import timezone

from accounts.models import User
from socialgraph.community.unread_mail import jobs as digest
from tests.support import stores
from tests.support.people import Api, change, follow, make_user

PASSWORD, NEW_PASSWORD = "long enough 42", "another one 43"
OLD, NEW, TYPO = "ann@example.com", "new@example.com", "typo@example.com"


@pytest.fixture
def ann(client, mailbox):
    user = make_user("ann", email=OLD, password=PASSWORD)
    EmailAddress.objects.create(user=user, email=OLD, primary=True, verified=True)
    client.post("/accounts/login/", {"login": "ann", "password": PASSWORD})
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    return user


def sign_up(name, address):
    client, passwords = Client(), {"password1": PASSWORD, "password2": PASSWORD}
    client.post("/accounts/signup/", {"username": name, "email": address, **passwords})
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    return client


def press(client, button, address):
    answer = client.post("/accounts/email/", {f"action_{button}": "", "email": address})
    assert answer.url == "/accounts/email/"
    stores.run_jobs()


def edit(admin, user, **fields):
    form = {"username": user.username, **fields}
    return admin.post(f"/admin/accounts/user/{user.pk}/change/", form, follow=True)


def taken(mailbox):
    """The recipient and subject of each mail since the last call."""
    stores.run_jobs()
    messages, mailbox.messages = mailbox.messages, []
    return sorted((message["To"], message["Subject"]) for message in messages)


def resets(mailbox, address):
    taken(mailbox)
    Client().post("/accounts/password/reset/", {"email": address})
    stores.run_jobs()
    return bool(mailbox.messages) and opens_reset(mailbox.link_for(address))


def opens_reset(link):
    return 'name="password1"' in Client().get(link, follow=True).text


def signs_in(login):
    client = Client()
    client.post("/accounts/login/", {"login": login, "password": PASSWORD})
    return "_auth_user_id" in client.session and User.objects.get(
        pk=client.session["_auth_user_id"]
    )


def test_an_unconfirmed_second_address_opens_nothing(ann, client, mailbox):
    press(client, "add", TYPO)
    press(client, "primary", TYPO)

    assert (resets(mailbox, TYPO), signs_in(TYPO)) == (False, False)
    assert (resets(mailbox, OLD), signs_in(OLD.upper())) == (True, ann)


def test_an_unconfirmed_main_address_resets_nothing(ann, client, mailbox):
    sign_up("bo", NEW)
    for button, address in (("remove", OLD), ("add", TYPO), ("primary", TYPO)):
        press(client, button, address)

    assert User.objects.get(pk=ann.pk).email == TYPO
    assert [resets(mailbox, address) for address in (NEW, TYPO, OLD)] == [False] * 3
    assert signs_in(NEW).username == "bo"


@pytest.mark.parametrize("is_first", [True, False])
def test_the_link_confirms_only_with_the_accounts_password(ann, client, mailbox, is_first):
    sign_up("bo", NEW) if is_first else press(client, "add", NEW)
    stores.run_jobs()
    link, other = mailbox.link_for(NEW), Client()

    assert 'type="password"' in other.get(link).text
    other.post(link)
    assert "Incorrect password" in other.post(link, {"password": "a guess"}).text
    assert not resets(mailbox, NEW)

    other.post(link, {"password": PASSWORD})
    assert resets(mailbox, NEW)
    assert "expired or is invalid" in other.get(link).text


def test_the_link_allows_no_more_guesses_than_signing_in(ann, client, mailbox):
    press(client, "add", NEW)
    link = mailbox.link_for(NEW)
    for _ in range(5):
        Client().post(link, {"password": "a guess"})

    assert "Too many" in Client().post(link, {"password": PASSWORD}).text


def test_only_a_confirmed_address_keeps_others_from_signing_up(ann, client, mailbox):
    press(client, "add", NEW)
    sign_up("squatter", NEW)

    owner = sign_up("owner", NEW)
    stores.run_jobs()
    owner.post(mailbox.link_for(NEW))
    sign_up("late", NEW)

    assert (signs_in(NEW).username, signs_in("late")) == ("owner", False)
    assert Api(signs_in(NEW)).publish()


def test_the_first_confirmed_address_becomes_the_main_one(mailbox):
    client = sign_up("bo", TYPO)
    press(client, "add", NEW)

    client.post(mailbox.link_for(NEW))

    assert (User.objects.get().email, signs_in(TYPO)) == (NEW, False)


def test_a_link_from_the_last_release_works_unless_a_stranger_may_have_it(ann, client):
    def link():
        key = EmailAwarePasswordResetTokenGenerator().make_token(User.objects.get())
        return f"/accounts/password/reset/key/{user_pk_to_url_str(ann)}-{key}/"

    assert opens_reset(link())
    press(client, "add", TYPO)
    assert not opens_reset(link())


@pytest.mark.parametrize("by", ["admin", "orm"])
def test_a_replaced_address_stops_working_and_is_told(ann, admin, bob, mailbox, by):
    assert resets(mailbox, OLD)
    link = mailbox.link_for(OLD)
    taken(mailbox)

    edit(admin, ann, email="New@example.com") if by == "admin" else change(ann, email=NEW)

    notice = f"The email address of @ann was changed to {NEW}"
    assert taken(mailbox) == [(OLD, notice), (NEW, notice)]
    assert (opens_reset(link), resets(mailbox, OLD), signs_in(OLD)) == (False, False, False)
    assert (resets(mailbox, NEW), signs_in(NEW)) == (True, ann)
    change(ann, wants_digest=True), follow(bob, ann), taken(mailbox)
    digest.start(timezone.now())
    assert [to for to, _ in taken(mailbox)] == [NEW]


def test_an_address_replaced_in_bulk_stops_working_for_good(ann, client, mailbox):
    User.objects.filter(pk=ann.pk).update(email=NEW)
    assert (resets(mailbox, OLD), signs_in(OLD)) == (False, False)

    press(client, "send", NEW)
    client.post(mailbox.link_for(NEW))

    assert (resets(mailbox, OLD), resets(mailbox, NEW)) == (False, True)


def test_an_address_that_is_not_saved_replaces_nothing(ann, mailbox):
    ann.email = NEW
    ann.save(update_fields=["bio"])

    assert (taken(mailbox), resets(mailbox, OLD)) == ([], True)


def test_the_admin_confirms_an_address_unless_its_owner_must(admin, alice, bob, mailbox):
    edit(admin, alice, email=OLD)
    edit(admin, bob, email=NEW, must_confirm_email="on")

    assert (resets(mailbox, OLD), resets(mailbox, NEW)) == (True, False)


def test_the_admin_refuses_another_accounts_address(ann, admin, bob):
    assert "Another account has that email address" in edit(admin, bob, email=OLD).text
    assert User.objects.get(pk=bob.pk).email == ""


def test_addresses_that_the_last_release_left_at_odds_are_settled(mailbox):
    def left(name, *rows, **fields):
        user = make_user(name, email=f"{name}@example.com", **fields)
        for start, primary, verified in rows:
            address = f"{start}@example.com"
            EmailAddress.objects.create(
                user=user, email=address, primary=primary, verified=verified
            )
        return user

    left("fine", ("fine", True, True), ("spare", False, True))
    left("changed", ("former", True, True))
    left("given")
    left("unproven", ("unproven", False, False))
    left("newcomer", ("slip", True, False), must_confirm_email=True)
    left("spare")
    cleared = left("cleared", ("cleared", True, True))
    User.objects.filter(pk=cleared.pk).update(email="")
    edited = left("stale", ("edited", True, True))
    LogEntry.objects.log_actions(edited.pk, EmailAddress.objects.filter(user=edited), CHANGE)

    loader = MigrationLoader(connection)
    [key] = [key for key in loader.disk_migrations if key[1].endswith("_replaced_addresses")]
    loader.get_migration(*key).operations[0].code(loader.project_state(key).apps, None)

    rows = EmailAddress.objects.values_list("user__username", "email", "primary", "verified")
    assert {(name, address.partition("@")[0], *rest) for name, address, *rest in rows} == {
        ("fine", "fine", True, True),
        ("fine", "spare", False, True),
        ("changed", "changed", True, True),
        ("given", "given", True, True),
        ("unproven", "unproven", True, False),
        ("newcomer", "newcomer", True, False),
        ("spare", "spare", True, False),
        ("stale", "edited", True, True),
    }
    assert User.objects.get(pk=edited.pk).email == "edited@example.com"


@pytest.mark.parametrize("by", ["page", "reset", "admin", "admin, to none", "orm"])
def test_a_new_password_is_told_to_the_confirmed_addresses(ann, client, admin, mailbox, by):
    press(client, "add", TYPO)
    assert resets(mailbox, OLD)
    link, api = mailbox.link_for(OLD), Api(ann)
    passwords = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    taken(mailbox)

    if by == "page":
        client.post("/accounts/password/change/", {"oldpassword": PASSWORD, **passwords})
    elif by == "reset":
        client.post(client.get(link).url, passwords)
    elif by == "orm":
        ann.set_password(NEW_PASSWORD)
        ann.save()
    else:
        none = {"usable_password": "false", "unset-password": ""}
        admin.post(f"/admin/accounts/user/{ann.pk}/password/", passwords if by == "admin" else none)

    assert taken(mailbox) == [(OLD, "The password of @ann was changed")]
    assert api.request("get", "timelines/home").status_code == (
        200 if by in ("page", "orm") else 401
    )


def test_a_password_that_is_only_hashed_anew_is_no_news(ann, mailbox):
    User.objects.update(password=(weak := MD5PasswordHasher().encode(PASSWORD, "salt")))

    assert (signs_in("ann").password != weak, taken(mailbox)) == (True, [])


def test_each_change_of_addresses_is_told(ann, client, mailbox):
    press(client, "add", NEW)
    link = mailbox.link_for(NEW)
    taken(mailbox)

    client.post(link)
    press(client, "primary", NEW)
    press(client, "remove", OLD)

    subjects = [
        f"The email address {OLD} was removed from @ann",
        f"The email address {NEW} was added to @ann",
        f"The email address of @ann was changed to {NEW}",
    ]
    assert taken(mailbox) == [(to, subject) for to in (OLD, NEW) for subject in subjects]


@pytest.mark.parametrize("by", ["owner", "admin"])
def test_each_change_of_the_second_factor_is_told(ann, client, admin, mailbox, by):
    secret = client.get("/accounts/2fa/totp/activate/").context["form"].secret
    _, now, _ = totp.yield_hotp_counters_from_time()
    code = totp.format_hotp_value(totp.hotp_value(secret, now))

    client.post("/accounts/2fa/totp/activate/", {"code": code})
    assert taken(mailbox) == [(OLD, "Two-factor authentication was turned on for @ann")]
    client.post("/accounts/2fa/recovery-codes/generate/")
    assert taken(mailbox) == [(OLD, "New recovery codes were made for @ann")]
    if by == "owner":
        client.post("/accounts/2fa/totp/deactivate/")
    else:
        factor = Authenticator.objects.get(type="totp")
        admin.post(f"/admin/mfa/authenticator/{factor.pk}/delete/", {"post": "yes"})

    assert taken(mailbox) == [(OLD, "Two-factor authentication was turned off for @ann")]
    assert not Authenticator.objects.exists()


def test_a_deleted_account_is_sent_no_notices(ann, mailbox):
    totp.TOTP.activate(ann, totp.generate_totp_secret())
    taken(mailbox)

    ann.delete()

    assert (taken(mailbox), User.objects.count()) == ([], 0)
