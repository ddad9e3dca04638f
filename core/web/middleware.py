from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse
from django.template.response import SimpleTemplateResponse
from django.urls import Resolver404, is_valid_path, resolve
from django.utils import translation

View = Callable[[HttpRequest], HttpResponse]


def is_api(request: HttpRequest) -> bool:
    """Whether a program calls it, with no session, and expects JSON."""
    return request.path.startswith(
        ("/api/v", "/oauth/token", "/oauth/revoke", "/.well-known/", "/nodeinfo/")
    )


def ignore_trailing_slash(get_response: View) -> View:
    """Serves an address with or without a last slash, as Mastodon does, with no redirect."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path_info.endswith("/") and not _has_own_slash(request.path_info):
            request.path_info = request.path_info.removesuffix("/")
        return get_response(request)

    return middleware


def _has_own_slash(path: str) -> bool:
    return not path.startswith("/api/v") and bool(is_valid_path(path))


def answer_api(get_response: View) -> View:
    """Calls the API's views ahead of the middleware below, which is for sessions and pages.

    Through that, a relationship's status is 18% slower in `bin/bench peers`.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if not is_api(request):
            return get_response(request)
        request.get_host()  # It refuses a foreign host.
        try:
            route = resolve(request.path_info)
        except Resolver404:
            return get_response(request)
        has_wish = "HTTP_ACCEPT_LANGUAGE" in request.META
        translation.activate(
            translation.get_language_from_request(request) if has_wish else settings.LANGUAGE_CODE
        )
        request.resolver_match = route
        response: HttpResponse = route.func(request, *route.args, **route.kwargs)
        if isinstance(response, SimpleTemplateResponse):
            response.render()
        response["Content-Length"] = len(response.content)
        return response

    return middleware


def use_site_url(get_response: View) -> View:
    """Makes every request one for `SOCIALGRAPH_URL`, whatever the proxy passed on.

    So each link, redirect and origin check uses it, Django's and allauth's too. A site on
    `bin/dev`'s address goes by the name that it is called by.
    """
    site = urlsplit(settings.SOCIALGRAPH_URL)
    if (site.scheme, site.hostname) == ("http", "127.0.0.1"):
        raise MiddlewareNotUsed
    host = site.netloc.removesuffix(":443" if site.scheme == "https" else ":80")

    def middleware(request: HttpRequest) -> HttpResponse:
        called = request.get_host()  # It refuses a foreign host.
        if request.META.get("HTTP_ORIGIN") == f"{site.scheme}://{called}":  # An allowed alias.
            request.META["HTTP_ORIGIN"] = f"{site.scheme}://{host}"
        request.META |= {"HTTP_HOST": host, "wsgi.url_scheme": site.scheme}
        return get_response(request)

    return middleware


# `blob:` is for the composer's previews, and `data:` for the two-factor QR code.
POLICY = {
    "default-src": "'self'",
    "img-src": "'self' blob: data:",
    "object-src": "'none'",
    "base-uri": "'none'",
    "form-action": "'self'",
    "frame-ancestors": "'none'",
}


def policy_header(*, without: str = "") -> str:
    return "; ".join(f"{name} {sources}" for name, sources in POLICY.items() if name != without)


def content_security_policy(get_response: View) -> View:
    header = policy_header()

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", header)
        return response

    return middleware
