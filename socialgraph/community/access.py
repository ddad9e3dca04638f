"""Keeps visitors out of a members-only site. Every route is closed unless it says otherwise.

A page opens with Django's `login_not_required`, and an API view with `is_open_to_visitors`.
"""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import is_valid_path
from django.utils import translation
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _

from accounts.auth.api import token_of
from accounts.profiles.passes import pass_viewer_id
from core.web.actions import to_sign_in
from core.web.middleware import View, is_api
from socialgraph.community.about.selectors import this_site


class MembersOnly:
    """It stands above `answer_api` for the API, and judges a page once the session is known."""

    def __init__(self, get_response: View) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if is_api(request) and not _has_members_token(request) and this_site().is_for_members:
            route = is_valid_path(request.path_info)
            if not (route and is_open(route.func)):
                with translation.override(translation.get_language_from_request(request)):
                    error = _("This site is for its members. Give the token of an account.")
                return JsonResponse(
                    {"error": error}, status=401, headers={"WWW-Authenticate": "Bearer"}
                )
        return self._get_response(request)

    def process_view(self, request: HttpRequest, view: View, *args: Any) -> HttpResponse | None:
        if request.user.is_authenticated or is_open(view):
            return None
        site = this_site()
        if not site.is_for_members or request.path == site.icon_address or _has_pass(request):
            return None
        response = to_sign_in(request, "" if request.method == "POST" else request.get_full_path())
        add_never_cache_headers(response)
        return response


def is_open(view: Callable[..., Any]) -> bool:
    return not getattr(view, "login_required", True)


def _has_members_token(request: HttpRequest) -> bool:
    """An account's, or a service key, which only an admin can make."""
    token = token_of(request)
    return token is not None and token.viewer_id is not None


def _has_pass(request: HttpRequest) -> bool:
    return request.path.startswith("/media/") and pass_viewer_id(request) is not None
