"""Mastodon's features that this site lacks. Apps ask for many of them as they start."""

from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from rest_framework.request import Request

from core.api.entities import Json
from core.api.views import ApiView, operation
from core.errors import NotFound, Refused


class Absent(ApiView):
    """There is nothing to read, and a write is refused."""

    schema = None
    feature = ""

    @operation()
    def get(self, request: Request, **ids: object) -> list[Json]:
        raise NotFound(self._lack())

    @operation(needs_account=False)
    def post(self, request: Request, **ids: object) -> list[Json]:
        raise Refused(self._lack())

    put = patch = delete = post

    def _lack(self) -> str:
        return _("This site does not support %(feature)s.") % {"feature": self.feature}


class Empty(Absent):
    @operation()
    def get(self, request: Request, **ids: object) -> list[Json]:
        return []


class OpenAndEmpty(Absent):
    @operation(anonymous=True)
    def get(self, request: Request, **ids: object) -> list[Json]:
        return []


ACCOUNT, STATUS = "v1/accounts/<account:account_id>", "v1/statuses/<id:post_id>"
# For each feature: lists that anyone may read, lists that need a token, and its other routes.
FEATURES = {
    "custom emojis": ("v1/custom_emojis", "", ""),
    "endorsements": (
        f"{ACCOUNT}/endorsements",
        "v1/endorsements",
        f"{ACCOUNT}/pin {ACCOUNT}/unpin {ACCOUNT}/endorse {ACCOUNT}/unendorse",
    ),
    "featured tags": (
        f"{ACCOUNT}/featured_tags",
        "v1/featured_tags v1/featured_tags/suggestions",
        "v1/tags/<str:name>/feature v1/tags/<str:name>/unfeature",
    ),
    "extended descriptions": ("", "", "v1/instance/extended_description"),
    "federation": ("v1/instance/peers", "v1/domain_blocks", ""),
    "reacting to an announcement": ("", "", "v1/announcements/<id:id>/reactions/<path:rest>"),
    "removing a picture through the API": ("", "", "v1/profile/avatar v1/profile/header"),
    "translation": ("", "", f"{STATUS}/translate"),
    "trending links": ("v1/trends/links", "", "v1/timelines/link"),
}

urlpatterns: list[URLPattern] = [
    path(f"api/{route}", view.as_view(feature=feature))
    for feature, groups in FEATURES.items()
    for view, routes in zip((OpenAndEmpty, Empty, Absent), groups, strict=True)
    for route in routes.split()
]
