from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]


def ignore_trailing_slash(get_response: View) -> View:
    """People type profiles both ways, as Mastodon's clients do API paths, with no redirect."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path_info.startswith(("/api/v", "/@")):
            request.path_info = request.path_info.removesuffix("/")
        return get_response(request)

    return middleware
