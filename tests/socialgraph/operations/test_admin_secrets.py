"""The admin shows nothing that signs an account in, and only a superuser can change it."""

import pytest
from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.contrib.admin import site as admin_site
from django.contrib.auth.models import Group, Permission
from oauth2_provider.models import AccessToken, Application

from accounts.auth.access import create_personal_token
from accounts.models import ServiceKey, User
from core import mail
from core.models import Outbox
from tests.socialgraph.operations.test_admin import OUR_APPS, act, url
from tests.support.people import make_user, signed_in


@pytest.fixture
def ann():
    user = make_user("ann", email="ann@example.com", password="long enough 42")
    EmailAddress.objects.create(user=user, email=user.email, primary=True, verified=True)
    TOTP.activate(user, generate_totp_secret())
    RecoveryCodes.activate(user)
    create_personal_token(account_id=user.pk, name="Mine", scopes="read")
    return user


@pytest.fixture
def staff():
    """The browser of somebody who has every permission, but is no superuser."""
    user = make_user("staff", is_staff=True)
    user.user_permissions.set(Permission.objects.all())
    return signed_in(user)


def test_the_libraries_models_in_the_admin_are_those_that_were_looked_over():
    theirs = {m._meta.label for m in admin_site._registry if m._meta.app_label not in OUR_APPS}

    assert theirs == {
        "account.EmailAddress",
        "admin.LogEntry",
        "auth.Group",
        "mfa.Authenticator",
        "oauth2_provider.AccessToken",
        "oauth2_provider.Application",
        "socialaccount.SocialAccount",
        "socialaccount.SocialApp",
    }


def test_no_page_shows_a_secret(ann, admin, staff):
    factor, codes = Authenticator.objects.order_by("pk")
    app, token = Application.objects.get(), AccessToken.objects.get()
    secrets = [factor.data["secret"], codes.data["seed"], app.client_secret, token.token_checksum]

    pages = "".join(
        admin.get(address, follow=True).text
        for row in (factor, codes, app, token)
        for address in (url(row, "changelist"), url(row, "change", row.pk))
    )

    assert ("Mine" in pages, "TOTP" in pages) == (True, True)
    assert [secret for secret in secrets if secret in pages] == []
    start_of_hash = ann.password.rpartition("$")[2][:6]
    assert start_of_hash not in staff.get(url(User, "change", ann.pk)).text


@pytest.mark.faults
@pytest.mark.parametrize(
    ("model", "lookup"),
    [
        (Authenticator, "data__secret__startswith"),
        (Application, "client_secret__startswith"),
        (Outbox, "payload__body__startswith"),
    ],
)
def test_no_list_is_filtered_by_a_secret(admin, model, lookup):
    mail.send_later(to="ann@example.com", subject="Reset", body="A link")

    assert admin.get(url(model, "changelist"), {lookup: "A"}).status_code == 400


@pytest.mark.parametrize("model", [Authenticator, EmailAddress, Application, AccessToken])
def test_nothing_that_signs_in_is_made_or_changed_by_hand(ann, admin, model):
    pages = (url(model, "add"), url(model, "change", model.objects.first().pk))

    assert [admin.post(page).status_code for page in pages] == [403, 403]


def test_an_app_is_deleted_with_its_tokens(ann, admin):
    admin.post(url(Application, "delete", Application.objects.get().pk), {"post": "yes"})

    assert (Application.objects.count(), AccessToken.objects.count()) == (0, 0)


def test_only_a_superuser_changes_how_an_account_signs_in(ann, staff):
    factor, key = Authenticator.objects.get(type="totp"), ServiceKey.objects.create()
    wanted = {"username": "ann", "bio": "Edited", "email": "mine@example.com", "is_superuser": "on"}

    staff.post(url(User, "change", ann.pk), wanted)
    act(staff, ServiceKey, "renew", key.pk)

    now = User.objects.get(pk=ann.pk)
    assert (now.bio, now.email, now.is_superuser) == ("Edited", "ann@example.com", False)
    assert (now.password, ServiceKey.objects.get().checksum) == (ann.password, key.checksum)
    pages = [
        f"/admin/accounts/user/{ann.pk}/password/",
        url(Authenticator, "delete", factor.pk),
        url(Group, "change", Group.objects.create(name="Some").pk),
    ]
    assert [staff.post(page, {"post": "yes"}).status_code for page in pages] == [403] * 3


def test_only_a_superuser_changes_or_deletes_staff(admin, staff):
    root = User.objects.get(username="root")
    many = {"action": "delete_selected", "_selected_action": root.pk, "post": "yes"}

    answers = [
        staff.post(url(User, "change", root.pk), {"username": "renamed"}),
        staff.post(url(User, "delete", root.pk), {"post": "yes"}),
        staff.post(url(User, "changelist"), many),
    ]

    assert [answer.status_code for answer in answers] == [403] * 3
