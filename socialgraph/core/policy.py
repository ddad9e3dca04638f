"""The Content-Security-Policy: nothing inline, and nothing from another host."""

from django.http import HttpRequest, HttpResponse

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
