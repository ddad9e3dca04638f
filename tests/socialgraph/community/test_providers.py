"""Whom a sign-in through OpenID Connect leads to. `test_community_walks` has a real provider."""

import pytest
from allauth.core import context
from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.helpers import complete_social_login
from allauth.socialaccount.models import SocialApp
from django.contrib.auth.models import AnonymousUser
from django.contrib.messages.storage import default_storage
from django.test import Client, RequestFactory

from accounts.models import User
from socialgraph.community.invitations.services import invite_by_mail
from socialgraph.embedded.processes import LOOPBACK, free_port
from tests.support import stores
from tests.support.people import make_user

ADDRESS = "kim@club.example"


def add_provider(**settings):
    settings["server_url"] = f"http://{LOOPBACK}:{free_port()}"
    return SocialApp.objects.create(
        provider="openid_connect", provider_id="club", settings=settings
    )


def arrive(is_verified):
    """A browser that the provider has just sent back, and its answer."""
    client, request = Client(), RequestFactory().get("/")
    request.session, request.user = client.session, AnonymousUser()
    request._messages = default_storage(request)
    claims = {"sub": "1", "email": ADDRESS, "email_verified": is_verified}
    with context.request_context(request):
        provider = get_adapter().get_provider(request, "club")
        response = complete_social_login(
            request, provider.sociallogin_from_response(request, claims)
        )
    request.session.save()
    client.cookies["sessionid"] = request.session.session_key
    return client, response


@pytest.mark.parametrize("is_verified", [True, False])
@pytest.mark.parametrize("is_confirmed", [True, False])
def test_it_joins_an_account_only_on_an_address_that_both_have_proven(is_verified, is_confirmed):
    add_provider()
    user = make_user("old", email=ADDRESS, password="mine")
    user.emailaddress_set.create(email=ADDRESS, primary=True, verified=is_confirmed)

    client, _response = arrive(is_verified)
    client.post("/accounts/3rdparty/signup/", {"username": "kim", "email": ADDRESS})

    assert user.socialaccount_set.exists() == (is_verified and is_confirmed)
    assert (client.session.get("_auth_user_id") == str(user.pk)) == (is_verified and is_confirmed)
    assert User.objects.filter(username="kim").exists() != is_confirmed
    assert User.objects.get(pk=user.pk).check_password("mine")


@pytest.mark.parametrize(
    ("admits", "is_invited", "is_verified", "joins"),
    [
        (True, False, False, True),
        (False, True, True, True),
        (False, True, False, False),
        (False, False, True, False),
    ],
)
def test_on_a_site_by_invitation_it_admits_its_own_or_the_invited(
    alice, admits, is_invited, is_verified, joins
):
    stores.manage("site_settings", "sign_up=invitation", "members_invite=on")
    add_provider(admits_everyone=admits)
    invite_by_mail(inviter_id=alice.id, people=[("Kim", ADDRESS)] * is_invited)

    client, _response = arrive(is_verified)
    client.post("/accounts/3rdparty/signup/", {"username": "kim", "email": ADDRESS})

    made = User.objects.filter(username="kim").values_list("must_confirm_email", flat=True)
    assert list(made) == [not is_verified] * joins


def test_a_provider_that_is_down_is_named_as_the_cause(admin, client):
    issuer = add_provider().settings["server_url"]
    form = {"name": "Other", "provider_id": "other", "issuer": issuer, "client_id": "x"}

    assert "cannot be reached" in client.post("/accounts/oidc/club/login/", follow=True).text
    assert "No OpenID provider" in admin.post("/admin/socialaccount/socialapp/add/", form).text
