"""Mastodon's scopes. An app can ask for those that it registered, or for narrower ones."""

from typing import Any

from django.utils.translation import gettext_lazy as _
from oauth2_provider.scopes import BaseScopes

from accounts.models import AppDetails
from socialgraph.core.api.tokens import covers

_BOTH = "accounts blocks bookmarks favourites filters follows lists mutes notifications statuses"
_AREAS = {
    "read": f"{_BOTH} search",
    "write": f"{_BOTH} conversations media reports",
    "admin:read": "accounts reports",
    "admin:write": "accounts reports",
}
_WIDE = {
    "read": _("Read everything that you can"),
    "write": _("Post, follow and change your account"),
    "follow": _("See and change whom you follow, block and mute"),
    "push": _("Receive push notifications, which this site does not send"),
    "profile": _("Read your profile"),
    "admin:read": _("See what moderators see, if you are one"),
    "admin:write": _("Moderate the site, if you may"),
}
SCOPES = [*_WIDE, *(f"{wide}:{area}" for wide, areas in _AREAS.items() for area in areas.split())]


class AppScopes(BaseScopes):  # type: ignore[misc]  # It ships no types.
    def get_all_scopes(self) -> dict[str, Any]:
        return {scope: _WIDE.get(scope, scope) for scope in SCOPES}

    def get_available_scopes(self, application: Any = None, *args: Any, **kwargs: Any) -> list[str]:
        details = AppDetails.objects.filter(application=application).first()
        registered = set(details.scopes.split()) if details else {"read"}
        return [scope for scope in SCOPES if covers(registered, scope)]

    def get_default_scopes(self, *args: Any, **kwargs: Any) -> list[str]:
        return ["read"]
