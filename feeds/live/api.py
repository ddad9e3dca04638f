"""Mastodon's streaming API. A view only admits: the front then carries the stream."""

from django.http import HttpResponse
from rest_framework.request import Request

from accounts.auth.api import token_check
from core.api.views import ApiView, operation
from core.live.listeners import line_of
from core.web.rates import client_address
from feeds.live.listeners import App
from feeds.live.parameters import StreamParameters
from feeds.live.streams import stream_of


class Streaming(ApiView):
    schema = None  # OpenAPI has no words for either kind of stream.

    @operation(takes=StreamParameters)
    def get(self, request: Request, name: str = "") -> None:
        given = self.params | ({"stream": name.replace("/", ":")} if name else {})
        line = line_of(request)
        app = App(line, self.token, token_check(request), self.origin)
        if given.get("stream") or not line.is_websocket:
            app.subscribe(stream_of(given))
        # A product's server may listen for all of its users.
        line.open(app, None if self.token.is_service_key else client_address(request.META))


class Health(ApiView):
    schema = None
    is_open_to_visitors = True

    @operation(anonymous=True)
    def get(self, request: Request) -> HttpResponse:
        return HttpResponse("OK", "text/plain")
