"""What clients ask before anything else: the version, which picks their routes, and the limits."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import User
from feeds.models import MAX_IMAGES, MAX_POST_LENGTH, Post, PostTally
from feeds.posts.text import LINK_LENGTH
from socialgraph import __version__
from socialgraph.core.admin_base import estimated_count
from socialgraph.core.api.formats import Json
from socialgraph.core.api.views import ApiView, operation
from socialgraph.core.images import FORMATS, MAX_BYTES, MAX_PIXELS
from socialgraph.site.about.selectors import Site, this_site
from socialgraph.site.models import SiteProfile

VERSION = f"4.2.0 (compatible; socialgraph {__version__})"
LANGUAGES = [code[:2] for code, _name in settings.LANGUAGES]
# Active accounts are counted among this many of the latest daily tallies.
TALLIES_READ = 20_000
POSTERS_KEPT_SECONDS = 60 * 60
CONFIGURATION = {
    "accounts": {"max_featured_tags": 0},
    "statuses": {
        "max_characters": MAX_POST_LENGTH,
        "max_media_attachments": MAX_IMAGES,
        "characters_reserved_per_url": LINK_LENGTH,
    },
    "media_attachments": {
        "supported_mime_types": [f"image/{name.lower()}" for name in (*FORMATS, "HEIC")],
        "image_size_limit": MAX_BYTES,
        "image_matrix_limit": MAX_PIXELS,
        **dict.fromkeys(["video_size_limit", "video_frame_rate_limit", "video_matrix_limit"], 0),
    },
    "polls": dict.fromkeys(
        ["max_options", "max_characters_per_option", "min_expiration", "max_expiration"], 0
    ),
}


def _rules_json(site: Site) -> list[Json]:
    return [{"id": str(n), "text": rule, "hint": ""} for n, rule in enumerate(site.rule_list, 1)]


def _takes_sign_ups(site: Site) -> bool:
    return site.sign_up in (SiteProfile.SignUp.OPEN, SiteProfile.SignUp.APPROVAL)


def _posters(days: int) -> int:
    recent = PostTally.objects.filter(day__gt=timezone.now().date() - timedelta(days=days))
    latest = recent.order_by("-day").values("pk")[:TALLIES_READ]
    authors = PostTally.objects.filter(pk__in=latest).values("author_id").distinct()
    return cache.get_or_set(f"posters:{days}", authors.count, POSTERS_KEPT_SECONDS) or 0


class RuleSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    text = serializers.CharField()
    hint = serializers.CharField(allow_blank=True)


class Rules(ApiView):
    @operation(anonymous=True, gives=RuleSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The site's rules."""
        return Response(_rules_json(this_site()))


class DescribedSerializer(serializers.Serializer[Any]):
    title = serializers.CharField()
    version = serializers.CharField()
    description = serializers.CharField(allow_blank=True)
    languages = serializers.ListField(child=serializers.CharField())
    configuration = serializers.DictField()
    rules = RuleSerializer(many=True)


def _described(site: Site) -> Json:
    return {
        "title": site.name,
        "version": VERSION,
        "description": site.description,
        "languages": LANGUAGES,
        "configuration": CONFIGURATION,
        "rules": _rules_json(site),
    }


class InstanceSerializer(DescribedSerializer):
    uri = serializers.CharField()
    short_description = serializers.CharField(allow_blank=True)
    email = serializers.CharField(allow_blank=True)
    urls = serializers.DictField()
    stats = serializers.DictField(child=serializers.IntegerField(), help_text="Estimates.")
    thumbnail = serializers.CharField()
    registrations = serializers.BooleanField()
    approval_required = serializers.BooleanField()
    invites_enabled = serializers.BooleanField()
    contact_account = serializers.DictField(allow_null=True)


class Instance(ApiView):
    @operation(anonymous=True, gives=InstanceSerializer)
    def get(self, request: Request) -> Response:
        """The site's version and limits."""
        site = this_site()
        accounts, posts = estimated_count(User.objects.all()), estimated_count(Post.objects.all())
        return Response(
            _described(site)
            | {
                "uri": request.get_host(),
                "short_description": site.description,
                "email": site.contact_email,
                "urls": {"streaming_api": ""},
                "stats": {"user_count": accounts, "status_count": posts, "domain_count": 0},
                "thumbnail": self.origin + site.icon_address,
                "registrations": _takes_sign_ups(site),
                "approval_required": site.sign_up == SiteProfile.SignUp.APPROVAL,
                "invites_enabled": False,
                "contact_account": None,
            }
        )


class InstanceV2Serializer(DescribedSerializer):
    domain = serializers.CharField()
    source_url = serializers.CharField(allow_blank=True)
    usage = serializers.DictField(help_text="Active means having posted.")
    thumbnail = serializers.DictField()
    registrations = serializers.DictField()
    contact = serializers.DictField()


class InstanceV2(ApiView):
    @operation(anonymous=True, gives=InstanceV2Serializer)
    def get(self, request: Request) -> Response:
        """The same, for newer clients."""
        site = this_site()
        absent = {"urls": {"streaming": None}, "translation": {"enabled": False}}
        return Response(
            _described(site)
            | {
                "domain": request.get_host(),
                "source_url": "",
                "usage": {"users": {"active_month": _posters(30)}},
                "thumbnail": {"url": self.origin + site.icon_address},
                "configuration": CONFIGURATION | absent,
                "registrations": {
                    "enabled": _takes_sign_ups(site),
                    "approval_required": site.sign_up == SiteProfile.SignUp.APPROVAL,
                    "message": None,
                    "url": f"{self.origin}/accounts/signup/",
                },
                "contact": {"email": site.contact_email, "account": None},
            }
        )


class LinksSerializer(serializers.Serializer[Any]):
    links = serializers.ListField(child=serializers.DictField())


class NodeInfoLinks(ApiView):
    @operation(anonymous=True, gives=LinksSerializer)
    def get(self, request: Request) -> Response:
        """Where the NodeInfo document is."""
        schema = "http://nodeinfo.diaspora.software/ns/schema/2.0"
        return Response({"links": [{"rel": schema, "href": f"{self.origin}/nodeinfo/2.0"}]})


class NodeInfo(ApiView):
    @operation(anonymous=True, gives=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        """The site in NodeInfo 2.0. It federates by no protocol."""
        site = this_site()
        active = {"activeMonth": _posters(30), "activeHalfyear": _posters(180)}
        return Response(
            {
                "version": "2.0",
                "software": {"name": "socialgraph", "version": __version__},
                "protocols": [],
                "services": {"inbound": [], "outbound": []},
                "usage": {
                    "users": {"total": estimated_count(User.objects.all()), **active},
                    "localPosts": estimated_count(Post.objects.all()),
                },
                "openRegistrations": _takes_sign_ups(site),
                "metadata": {"nodeName": site.name, "nodeDescription": site.description},
            }
        )
