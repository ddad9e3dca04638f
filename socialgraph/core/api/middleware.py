from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import is_valid_path

View = Callable[[HttpRequest], HttpResponse]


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
