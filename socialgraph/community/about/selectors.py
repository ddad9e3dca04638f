from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from allauth.socialaccount.models import SocialApp
from django.templatetags.static import static

from core.cache.values import CachedValues
from core.images import public_images
from socialgraph.community.models import Announcement, SiteProfile


@dataclass(frozen=True, slots=True)
class Provider:
    id: str
    name: str


@dataclass(frozen=True, slots=True)
class Site:
    """The site's settings as they are cached: without the terms, which few pages show."""

    name: str
    logo: str
    description: str
    rules: str
    contact_email: str
    sign_up: str
    access: str
    members_invite: bool
    post_length: int
    link_cards: bool
    providers: list[Provider]
    has_announcements: bool
    """If not, home need not look for any."""

    @property
    def is_for_members(self) -> bool:
        return self.access != SiteProfile.Access.PUBLIC

    @property
    def icon_address(self) -> str:
        return public_images.address(self.logo) or static("site/icon.png")

    @property
    def rule_list(self) -> list[str]:
        return list(filter(None, map(str.strip, self.rules.splitlines())))


def stored_profile() -> SiteProfile:
    return SiteProfile.objects.filter(pk=SiteProfile.ID).first() or SiteProfile(pk=SiteProfile.ID)


def _load(ids: Sequence[int]) -> dict[int, Site]:
    providers = SocialApp.objects.order_by("pk").values_list("provider_id", "name")
    row: dict[str, Any] = vars(stored_profile()) | {
        "providers": [Provider(*each) for each in providers],
        "has_announcements": Announcement.objects.exists(),
    }
    return {SiteProfile.ID: Site(*(row[each.name] for each in fields(Site)))}


SITES = CachedValues("site", id_type=int, shape=Site, load=_load)


def this_site() -> Site:
    return SITES.get_many([SiteProfile.ID])[SiteProfile.ID]
