from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse

from socialgraph.core.api.middleware import View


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
