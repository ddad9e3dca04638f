from typing import Any
from urllib.parse import parse_qsl, urlsplit

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from oauth2_provider.http import OAuth2ResponseRedirect
from oauth2_provider.models import Application
from oauth2_provider.views import AuthorizationView

from core.web.middleware import policy_header

OUT_OF_BAND = "urn:ietf:wg:oauth:2.0:oob"
# As long as their columns. Any other parameter may have 2,000 characters.
LONGEST = {"code_challenge": 128, "code_challenge_method": 10, "nonce": 255}


class Consent(AuthorizationView):  # type: ignore[misc]  # It ships no types.
    template_name = "accounts/oauth/consent.html"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        for name, value in [*request.GET.items(), *request.POST.items()]:
            if len(value) > LONGEST.get(name, 2_000) or "\0" in value:
                raise BadRequest(name)
        try:
            response: HttpResponse = super().dispatch(request, *args, **kwargs)
        except (Application.DoesNotExist, ValueError) as error:  # An altered form or address.
            raise BadRequest from error
        # This form leads on to the app, which a browser would otherwise refuse to open.
        response["Content-Security-Policy"] = policy_header(without="form-action")
        add_never_cache_headers(response)
        return response

    def redirect(self, address: str, application: Any) -> HttpResponse:
        """The app registered the address. Anyone can, so only a button's press leads there."""
        parts = urlsplit(address)
        if address.startswith(OUT_OF_BAND) or self.request.method != "POST":
            answer = dict(parse_qsl(parts.query or parts.fragment))
            return render(self.request, "accounts/oauth/code.html", {"answer": answer})
        response: HttpResponse = OAuth2ResponseRedirect(address, [parts.scheme])
        return response

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        context.pop("url", None)  # An error's, which is never shown, would hide the templates' own.
        response: HttpResponse = super().render_to_response(context, **options)
        return response
