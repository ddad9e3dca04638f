"""Walks the URL table. A new API route must be given its scope here, and declare the same."""

import re

from django.urls import path
from rest_framework.views import APIView

from accounts.oauth.scopes import SCOPES
from core.api.tokens import covers
from core.api.views import ApiView
from feeds.models import Notification
from socialgraph.api.absent import Absent
from tests.support.images import upload
from tests.support.people import Api, follow, make_user
from tests.support.routes import routes

# By scope, or None for any token. A * marks what needs no token at all. Ids are written as :id.
NEEDS = {
    None: """
        *GET:accounts/:id *GET:accounts/lookup *GET:instance *GET:v2/instance
        *GET:accounts POST:accounts GET:announcements
        GET:streaming GET:streaming/:id *GET:streaming/health
        *GET:instance/rules *POST:apps GET:apps/verify_credentials *POST:/oauth/token
        *POST:/oauth/revoke *GET:/.well-known/oauth-authorization-server
        *GET:/.well-known/nodeinfo *GET:/nodeinfo/2.0
    """,
    "read": "GET:suggestions GET:v2/suggestions",
    "read write:accounts": "DELETE:suggestions/:id",
    "read:accounts": """
        GET:accounts/search GET:preferences GET:audience GET:insights *GET:directory
    """,
    "read:accounts profile": "GET:accounts/verify_credentials",
    "read:accounts read:follows": """
        *GET:accounts/:id/followers *GET:accounts/:id/following *GET:accounts/:id/mutuals
    """,
    "write:accounts": """
        PATCH:accounts/update_credentials POST:accounts/delete POST:accounts/:id/note
        POST:announcements/:id/dismiss POST:statuses/:id/pin POST:statuses/:id/unpin
        POST:groups PATCH:groups/:id DELETE:groups/:id
    """,
    "read:follows": """
        GET:accounts/relationships GET:accounts/familiar_followers GET:follow_requests
        GET:follow_requests/sent GET:accounts/:id/common_following GET:accounts/:id/new_to_you
        GET:accounts/:id/followers_you_know GET:accounts/:id/all_following GET:accounts/:id/path
        GET:followed_tags GET:groups GET:groups/:id/requests
    """,
    "read:follows read:statuses": "*GET:tags/:id",
    "write:follows": """
        POST:accounts/:id/follow POST:accounts/:id/unfollow POST:accounts/unfollow
        POST:accounts/:id/remove_from_followers POST:accounts/remove_from_followers
        POST:follow_requests/:id/authorize POST:follow_requests/:id/reject
        POST:tags/:id/follow POST:tags/:id/unfollow
        POST:groups/:id/authorize POST:groups/:id/reject POST:groups/:id/remove
    """,
    "read:filters": """
        GET:filters GET:filters/:id GET:v2/filters GET:v2/filters/:id GET:v2/filters/:id/keywords
        GET:v2/filters/keywords/:id GET:v2/filters/:id/statuses GET:v2/filters/statuses/:id
    """,
    "write:filters": """
        POST:filters PUT:filters/:id DELETE:filters/:id POST:v2/filters PUT:v2/filters/:id
        DELETE:v2/filters/:id POST:v2/filters/:id/keywords PUT:v2/filters/keywords/:id
        DELETE:v2/filters/keywords/:id POST:v2/filters/:id/statuses DELETE:v2/filters/statuses/:id
    """,
    "push": """
        GET:push/subscription POST:push/subscription PUT:push/subscription DELETE:push/subscription
    """,
    "read:blocks": "GET:blocks GET:groups/:id/blocks",
    "write:blocks": """
        POST:accounts/:id/block POST:accounts/:id/unblock POST:groups/:id/block
        POST:groups/:id/unblock
    """,
    "read:mutes": "GET:mutes",
    "write:mutes": """
        POST:accounts/:id/mute POST:accounts/:id/unmute POST:statuses/:id/mute
        POST:statuses/:id/unmute
    """,
    "write:conversations": """
        DELETE:conversations/:id POST:conversations/:id/read POST:conversations/:id/unread
    """,
    "read:lists": """
        GET:lists GET:lists/:id GET:lists/:id/accounts GET:accounts/:id/lists GET:timelines/list/:id
    """,
    "write:lists": """
        POST:lists PUT:lists/:id DELETE:lists/:id POST:lists/:id/accounts DELETE:lists/:id/accounts
    """,
    "read:statuses": """
        GET:timelines/home GET:timelines/mutuals *GET:timelines/public *GET:timelines/tag/:id
        *GET:accounts/:id/statuses GET:markers *GET:statuses/:id GET:statuses/:id/source
        *GET:statuses *GET:statuses/:id/history *GET:statuses/:id/context *GET:statuses/:id/replies
        GET:statuses/:id/quotes *GET:polls/:id GET:conversations GET:scheduled_statuses
        GET:scheduled_statuses/:id GET:timelines/catch_up *GET:trends *GET:trends/tags
        *GET:trends/statuses
    """,
    "read:statuses read:accounts": "*GET:statuses/:id/reblogged_by *GET:statuses/:id/favourited_by",
    "write:statuses": """
        POST:statuses PUT:statuses/:id DELETE:statuses/:id POST:statuses/:id/reblog
        POST:statuses/:id/unreblog POST:markers POST:polls/:id/votes
        PUT:statuses/:id/interaction_policy POST:statuses/:id/quotes/:id/revoke
        PUT:scheduled_statuses/:id DELETE:scheduled_statuses/:id DELETE:groups/:id/statuses/:id
    """,
    "read:favourites": "GET:favourites",
    "write:favourites": "POST:statuses/:id/favourite POST:statuses/:id/unfavourite",
    "read:bookmarks": "GET:bookmarks",
    "write:bookmarks": "POST:statuses/:id/bookmark POST:statuses/:id/unbookmark",
    "write:media": "POST:media POST:v2/media GET:media/:id PUT:media/:id DELETE:media/:id",
    "read:notifications": """
        GET:notifications GET:notifications/:id GET:notifications/unread_count GET:v2/notifications
        GET:v2/notifications/:id GET:v2/notifications/:id/accounts GET:v2/notifications/policy
        GET:v2/notifications/unread_count GET:notifications/requests GET:notifications/requests/:id
        GET:notifications/requests/merged
    """,
    "write:notifications": """
        POST:notifications/clear POST:notifications/:id/dismiss POST:v2/notifications/clear
        POST:v2/notifications/:id/dismiss PUT:v2/notifications/policy PATCH:v2/notifications/policy
        POST:notifications/requests/accept POST:notifications/requests/:id/accept
        POST:notifications/requests/dismiss POST:notifications/requests/:id/dismiss
    """,
    "read:search": "*GET:v2/search",
    "write:reports": "POST:reports",
    "admin:write:accounts": "POST:admin/accounts/:id/action POST:admin/accounts/:id/unsuspend",
    "admin:write": """
        POST:admin/trends/tags/:id/reject POST:admin/trends/tags/:id/approve
        POST:admin/trends/statuses/:id/reject POST:admin/trends/statuses/:id/approve
    """,
    "service": """
        GET:service/accounts/:id PUT:service/accounts/:id DELETE:service/accounts/:id
        POST:service/follows POST:service/history POST:service/accounts/:id/tokens
        GET:service/posts/:id PUT:service/posts/:id DELETE:service/posts/:id
    """,
}
EXPECTED = {
    name.lstrip("*"): (tuple((scopes or "").split()), name[0] == "*")
    for scopes, names in NEEDS.items()
    for name in names.split()
}
NOT_OURS = ("api/schema/", "api/docs/", "^api/")


def operations(patterns=None):
    """Each method of each API route: its name as above, its route, and what it declares."""
    for route, view in routes(patterns):
        kind = getattr(view, "cls", None)
        if route.startswith(NOT_OURS) or not (kind or route.startswith("api/")):
            continue
        short = re.sub("<.*?>", ":id", re.sub("^/api/(v1/)?", "", f"/{route}"))
        for method in ("get", "post", "put", "patch", "delete"):
            if kind is None or hasattr(kind, method):
                declared = (
                    kind
                    and issubclass(kind, ApiView)
                    and getattr(getattr(kind, method), "operation", None)
                )
                yield f"{method.upper()}:{short}", route, kind, declared


def undeclared(patterns=None):
    return [name for name, _, _, declared in operations(patterns) if not declared]


def call(api, name, route, body=None, **ids):
    address = re.sub(r"<\w+:(\w+)>", lambda part: str(ids.get(part[1], 0)), f"/{route}")
    return api.request(name.partition(":")[0].lower(), address, body).status_code


def test_every_route_declares_the_permission_that_it_should():
    assert undeclared() == []
    assert {
        name: (tuple(declared.scopes), declared.anonymous)
        for name, _, kind, declared in operations()
        if not issubclass(kind, Absent)
    } == EXPECTED


def test_a_route_that_declares_nothing_is_caught():
    class Forgetful(ApiView):
        def get(self, request): ...

    class Foreign(APIView):
        def put(self, request): ...

    added = [path("api/v1/a", Forgetful.as_view()), path("b", Foreign.as_view())]
    assert undeclared(added) == ["GET:a", "PUT:/b"]
    assert len(undeclared([path("api/v1/c", lambda request: None)])) == 5


def test_no_token_and_too_narrow_a_token_are_refused(alice, settings):
    settings.SOCIALGRAPH_RATE_LIMITS = False
    for name, route, _, declared in operations():
        assert (call(Api(), name, route) == 401) == (not declared.anonymous), name
        if declared.scopes:
            others = [
                each
                for each in SCOPES
                if not any(covers({each}, needed) for needed in declared.scopes)
            ]
            assert call(Api(alice, scopes=" ".join(others)), name, route) == 403, name
        for scope in set(declared.scopes) - {"service", "admin:write", "admin:write:accounts"}:
            assert call(Api(alice, scopes=scope), name, route) not in (401, 403), name


def test_anothers_object_is_not_found_and_stays_as_it_is(alice, bob):
    follow(fan := make_user(), alice)
    owner, stranger = Api(alice), Api(bob, scopes="read write admin:write")
    poll = {"options": ["a", "b"], "expires_in": 600}
    asked = owner.post("statuses", status="?", poll=poll, visibility="mutuals")["poll"]
    ids = {
        "poll_id": asked["id"],
        "scheduled_id": owner.post("statuses", status="a", scheduled_at=asked["expires_at"])["id"],
        "conversation_id": Api(fan).publish("@alice", visibility="direct"),
        "list_id": owner.post("lists", title="Mine")["id"],
        "post_id": owner.publish(visibility="mutuals"),
        "image_id": upload(owner).json()["id"],
        "notification_id": Notification.objects.get().pk,
        "group_key": owner.get("notifications")[0]["group_key"],
    }
    paths = (
        "lists",
        "timelines/home",
        "notifications",
        "notifications/requests",
        "scheduled_statuses",
    )
    before = [owner.get(path) for path in paths]
    body = {"title": "Theirs", "status": "Theirs", "account_ids": [bob.id], "type": "suspend"}
    later = {"scheduled_at": asked["expires_at"]}

    statuses = {
        name: call(
            stranger, name, route, later if "scheduled" in name else body, **ids, account_id=fan.id
        )
        for name, route, kind, _ in operations()
        if (any(id in route for id in ids) or "admin/" in route) and not issubclass(kind, Absent)
    }

    assert len(statuses) > 25
    assert statuses == {name: 403 if "admin/" in name else 404 for name in statuses}
    assert [owner.get(path) for path in paths] == before
