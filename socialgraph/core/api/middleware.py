from collections.abc import Callable
from functools import lru_cache
from typing import Any

from corsheaders.middleware import CorsMiddleware
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, is_valid_path, resolve
from django.utils import translation

View = Callable[[HttpRequest], HttpResponse]

REMEMBERED_ROUTES, LONGEST_REMEMBERED = 2_000, 100


def is_api(request: HttpRequest) -> bool:
    """Whether a program calls it, with no session, and expects JSON."""
    return request.path.startswith(
        ("/api/v", "/oauth/token", "/oauth/revoke", "/.well-known/", "/nodeinfo/")
    )


def ignore_trailing_slash(get_response: View) -> View:
    """People type addresses both ways, as Mastodon's clients do API paths, with no redirect."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path_info.endswith("/") and not _has_own_slash(request.path_info):
            request.path_info = request.path_info.removesuffix("/")
        return get_response(request)

    return middleware


def _has_own_slash(path: str) -> bool:
    return not path.startswith("/api/v") and bool(is_valid_path(path))


def answer_api(get_response: View) -> View:
    """Calls the API's views itself. The middleware below is for pages, and costs as much as one."""
    remembered = lru_cache(maxsize=REMEMBERED_ROUTES)(resolve)

    def middleware(request: HttpRequest) -> HttpResponse:
        if not is_api(request):
            return get_response(request)
        path = request.path_info
        try:
            route = remembered(path) if len(path) <= LONGEST_REMEMBERED else resolve(path)
        except Resolver404:
            return get_response(request)
        has_wish = "HTTP_ACCEPT_LANGUAGE" in request.META
        translation.activate(
            translation.get_language_from_request(request) if has_wish else settings.LANGUAGE_CODE
        )
        request.resolver_match = route
        response: HttpResponse = route.func(request, *route.args, **route.kwargs)
        response["Content-Length"] = len(response.content)
        return response

    return middleware


class CrossOrigin(CorsMiddleware):
    """Only a browser sends `Origin`. For other callers, no header needs parsing."""

    def __call__(self, request: HttpRequest) -> Any:
        if "HTTP_ORIGIN" in request.META or not is_api(request):
            return super().__call__(request)
        response: Any = self.get_response(request)
        response.setdefault("Vary", "origin")
        return response
