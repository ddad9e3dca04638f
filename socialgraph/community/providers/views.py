import requests
from allauth.socialaccount.providers.openid_connect import views as allauth_views
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core.web.actions import answer, wants_parts


@login_not_required
@require_POST
def leave_for_provider(request: HttpRequest, provider_id: str) -> HttpResponse:
    """The pages' policy lets no form be redirected to another host, so this leads on by itself."""
    try:
        address = allauth_views.login(request, provider_id)["Location"]
    except (requests.RequestException, KeyError):
        messages.error(request, _("The provider cannot be reached just now. Try again shortly."))
        return answer(request, None if wants_parts(request) else reverse("account_login"))
    if wants_parts(request):
        return answer(request, address)
    response = render(request, "community/providers/leaving.html", {"address": address})
    response["Refresh"] = f"0; url={address}"
    return response
