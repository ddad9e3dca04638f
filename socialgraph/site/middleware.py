from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

from socialgraph.core.api.middleware import View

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


class CompressPages(GZipMiddleware):
    """Not images, which are compressed already, nor the API, where it costs more than it saves."""

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        is_text = (
            response.get("Content-Type", "").startswith("text/") and response.status_code == 200
        )
        return super().process_response(request, response) if is_text else response
