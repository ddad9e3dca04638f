"""What clients ask before anything else: the version, which picks their routes, and the limits."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Annotated

from django.conf import settings
from django.core.cache import cache
from django.utils import timezone
from rest_framework.request import Request

from accounts.models import User
from core.api.entities import Entity, Json, Url, about
from core.api.views import ApiView, operation
from core.clips import limits as clips
from core.images.limits import FORMATS, MAX_BYTES, MAX_PIXELS
from core.web import vapid
from core.web.admin import estimated_count
from feeds.models import MAX_DESCRIPTION_LENGTH, MAX_IMAGES, PostTally
from feeds.posts.selectors.totals import post_total
from feeds.posts.services import polls
from feeds.posts.services.pins import MAX_PINS
from feeds.posts.text import LINK_LENGTH
from socialgraph import __version__
from socialgraph.community.about.selectors import Site, this_site
from socialgraph.community.models import SiteProfile

VERSION = f"4.5.0 (compatible; socialgraph {__version__})"
API_VERSION = 7
LANGUAGES = [code[:2] for code, _name in settings.LANGUAGES]
# Active accounts are counted among this many of the latest daily tallies.
TALLIES_READ = 20_000
POSTERS_KEPT_SECONDS = 60 * 60
CONFIGURATION = {
    "accounts": {"max_featured_tags": 0, "max_pinned_statuses": MAX_PINS},
    "media_attachments": {
        "supported_mime_types": [
            *(f"image/{name.lower()}" for name in (*FORMATS, "HEIC")),
            *clips.MIME_TYPES,
        ],
        "description_limit": MAX_DESCRIPTION_LENGTH,
        "image_size_limit": MAX_BYTES,
        "image_matrix_limit": MAX_PIXELS,
        "video_size_limit": clips.MAX_BYTES,
        "video_matrix_limit": clips.MAX_PIXELS,
        "video_frame_rate_limit": 240,  # Faster ones are taken too.
    },
    "polls": {
        "max_options": polls.MAX_OPTIONS,
        "max_characters_per_option": polls.MAX_OPTION_LENGTH,
        "min_expiration": polls.SHORTEST_SECONDS,
        "max_expiration": polls.LONGEST_SECONDS,
    },
}


def _configuration(site: Site) -> Json:
    posts = {
        "max_characters": site.post_length,
        "max_media_attachments": MAX_IMAGES,
        "characters_reserved_per_url": LINK_LENGTH,
    }
    return {**CONFIGURATION, "statuses": posts}


def _streaming(origin: str) -> str:
    return origin.replace("http", "ws", 1)


def _totals(site: Site) -> tuple[int, int]:
    """Accounts and posts. Like `_posters`, 0 on a members-only site, whose size is a secret."""
    return (0, 0) if site.is_for_members else (estimated_count(User.objects.all()), post_total())


def _takes_sign_ups(site: Site) -> bool:
    return site.sign_up in (SiteProfile.SignUp.OPEN, SiteProfile.SignUp.APPROVAL)


def _posters(site: Site, days: int) -> int:
    if site.is_for_members:
        return 0
    recent = PostTally.objects.filter(day__gt=timezone.now().date() - timedelta(days=days))
    latest = recent.order_by("-day").values("pk")[:TALLIES_READ]
    authors = PostTally.objects.filter(pk__in=latest).values("author_id").distinct()
    return cache.get_or_set(f"posters:{days}", authors.count, POSTERS_KEPT_SECONDS) or 0


class RuleEntity(Entity):
    """One of the site's rules."""

    id: Annotated[str, about("Its place among them, from 1, as a report's `rule_ids` takes it.")]
    text: Annotated[str, about("Plain text, on one line.")]
    hint: Annotated[str, about("Always empty.")] = ""


def _rules(site: Site) -> list[RuleEntity]:
    return [RuleEntity(str(number), rule) for number, rule in enumerate(site.rule_list, 1)]


class Described(Entity, kw_only=True):
    title: Annotated[str, about("The site's name.")]
    description: Annotated[str, about("What the site says of itself, as plain text.")]
    configuration: Annotated[Json, about("The limits on posts, polls, uploads and pins.")]
    rules: Annotated[list[RuleEntity], about("In the site's order.")]
    version: Annotated[str, about("The version of Mastodon that it speaks, then its own.")] = (
        VERSION
    )
    languages: Annotated[
        Sequence[str], about("Those of its pages and errors, as two-letter codes.")
    ] = tuple(LANGUAGES)


class AboutView(ApiView):
    is_open_to_visitors = True


class Rules(AboutView):
    @operation(anonymous=True)
    def get(self, request: Request) -> list[RuleEntity]:
        """The site's rules."""
        return _rules(this_site())


class InstanceEntity(Described, kw_only=True):
    """The site, for older apps."""

    uri: Annotated[str, about("Its host, with no scheme.")]
    short_description: Annotated[str, about("The same as `description`.")]
    email: Annotated[str, about("Where to reach its staff. It may be empty.")]
    urls: Annotated[Json, about("`streaming_api` is where its WebSocket is.")]
    stats: Annotated[
        dict[str, int], about("Estimates of accounts and posts. 0 on a members-only site.")
    ]
    thumbnail: Annotated[Url, about("The site's icon.")]
    registrations: Annotated[bool, about("Whether one can sign up without an invitation.")]
    approval_required: Annotated[bool, about("Whether a new account waits for a moderator.")]
    invites_enabled: Annotated[bool, about("Whether members can invite others.")]
    contact_account: Annotated[Json | None, about("Always null.")] = None


class Instance(AboutView):
    @operation(anonymous=True)
    def get(self, request: Request) -> InstanceEntity:
        """The site's version and limits."""
        site = this_site()
        accounts, posts = _totals(site)
        return InstanceEntity(
            title=site.name,
            description=site.description,
            rules=_rules(site),
            configuration=_configuration(site),
            uri=request.get_host(),
            short_description=site.description,
            email=site.contact_email,
            urls={"streaming_api": _streaming(self.origin)},
            stats={"user_count": accounts, "status_count": posts, "domain_count": 0},
            thumbnail=self.origin + site.icon_address,
            registrations=_takes_sign_ups(site),
            approval_required=site.sign_up == SiteProfile.SignUp.APPROVAL,
            invites_enabled=site.members_invite,
        )


class InstanceV2Entity(Described, kw_only=True):
    """The site, for newer apps."""

    domain: Annotated[str, about("Its host, with no scheme.")]
    usage: Annotated[
        Json, about("Accounts that posted in the last 30 days. 0 on a members-only site.")
    ]
    thumbnail: Annotated[Json, about("Its `url` is the site's icon.")]
    icon: Annotated[list[Json], about("Always one, with its `src` and `size`.")]
    registrations: Annotated[
        Json, about("Whether sign-up is `enabled`, if with `approval_required`, and its `url`.")
    ]
    contact: Annotated[Json, about("The staff's `email`. `account` is always null.")]
    api_versions: Annotated[
        dict[str, int], about("Under `mastodon`, the version of its API that the site speaks.")
    ]
    source_url: Annotated[str, about("Always empty.")] = ""


class InstanceV2(AboutView):
    @operation(anonymous=True)
    def get(self, request: Request) -> InstanceV2Entity:
        """The same, for newer clients."""
        site = this_site()
        newer = {
            "urls": {"streaming": _streaming(self.origin)},
            "vapid": {"public_key": vapid.public_key()},
            "translation": {"enabled": False},
        }
        return InstanceV2Entity(
            title=site.name,
            description=site.description,
            rules=_rules(site),
            domain=request.get_host(),
            usage={"users": {"active_month": _posters(site, 30)}},
            thumbnail={"url": self.origin + site.icon_address},
            icon=[{"src": self.origin + site.icon_address, "size": "512x512"}],
            configuration=_configuration(site) | newer,
            registrations={
                "enabled": _takes_sign_ups(site),
                "approval_required": site.sign_up == SiteProfile.SignUp.APPROVAL,
                "message": None,
                "url": f"{self.origin}/accounts/signup/",
            },
            contact={"email": site.contact_email, "account": None},
            api_versions={"mastodon": API_VERSION},
        )


class NodeInfoLinks(AboutView):
    @operation(anonymous=True)
    def get(self, request: Request) -> Json:
        """Where the NodeInfo document is."""
        schema = "http://nodeinfo.diaspora.software/ns/schema/2.0"
        return {"links": [{"rel": schema, "href": f"{self.origin}/nodeinfo/2.0"}]}


class NodeInfo(AboutView):
    @operation(anonymous=True)
    def get(self, request: Request) -> Json:
        """The site in NodeInfo 2.0. It federates by no protocol."""
        site = this_site()
        accounts, posts = _totals(site)
        active = {"activeMonth": _posters(site, 30), "activeHalfyear": _posters(site, 180)}
        return {
            "version": "2.0",
            "software": {"name": "socialgraph", "version": __version__},
            "protocols": [],
            "services": {"inbound": [], "outbound": []},
            "usage": {
                "users": {"total": accounts, **active},
                "localPosts": posts,
            },
            "openRegistrations": _takes_sign_ups(site),
            "metadata": {"nodeName": site.name, "nodeDescription": site.description},
        }
