"""Every visibility, against every kind of viewer, on every route that can show a post.

Then the same for a post in a topic, and for one by an account that only members may know of.
"""

import re
from datetime import timedelta
from functools import partial
from types import SimpleNamespace

import pytest
from django.db import transaction
from django.http import QueryDict
from django.test import Client
from django.utils import timezone

from accounts.models import User
from core import outbox
from feeds.filters.services import create_filter
from feeds.models import Image, Notification, Poll, Post, PostTrend
from feeds.news import MessageChanged, Notified, PostEdited, PostPublished
from feeds.posts.services.deletion import delete_posts
from feeds.posts.services.editing import edit
from feeds.signals import notified
from socialgraph.api import absent
from tests.support import stores
from tests.support.images import upload
from tests.support.keys import Product
from tests.support.people import (
    Api,
    befriend,
    block,
    change,
    follow,
    make_user,
    signed_in,
    unfollow,
)
from tests.support.routes import routes

SECRET = "s3cret"
# A filter for the same word. An answer that has it tells what a post says.
CAUGHT = SECRET.upper()
OPEN = {"anonymous", "stranger", "requester", "follower", "mutual", "removed", "mentioned"}
MAY_SEE = {
    "public": OPEN,
    "unlisted": OPEN,
    "private": {"follower", "mutual", "mentioned"},
    "mutuals": {"mutual", "mentioned"},
    "direct": {"mentioned"},
}

ANYONE = OPEN | {"blocked"}
SIGNED_IN = ANYONE - {"anonymous"}
FOLLOWERS = {"follower", "mutual"}
ONCE_CLOSE = SIGNED_IN - {"stranger", "mentioned"}
# Everyone was mentioned at first. These two still are.
MENTIONED = {"mentioned", "blocked"}


def shows(method, path, reaches=ANYONE, *, only=MAY_SEE, by="text"):
    """A call, and whom it shows a post of these visibilities if they may see it at all."""
    return SimpleNamespace(method=method, path=path, reaches=reaches, only=only, by=by)


carries = partial(shows, None, None)
PUBLIC, REPOSTABLE, DIRECT = ["public"], ["public", "unlisted"], ["direct"]
IN_FEEDS = MAY_SEE.keys() - DIRECT
STATUS, POST = "api/v1/statuses/<id:post_id>", "posts/<id:post_id>"

# `post` is the secret one, with its `poll`,
# and `reply` a secret reply to the host's `question`. The host has given
# the secret post a public `answer`, and has reposted it if it can be. Everyone follows the host.
SHOWING = {
    "": [
        shows("get", "/", FOLLOWERS),
        shows("get", "/", SIGNED_IN, only=REPOSTABLE),
        shows("get", "/", only=PUBLIC),
    ],
    f"{POST}/report": [shows("get", "/posts/{post}/report", SIGNED_IN)],
    "api/v1/reports": [
        shows("post", "reports?account_id={author}&status_ids={post}", SIGNED_IN, by="status")
    ],
    "settings/export/<str:name>": [
        shows("get", "/settings/export/everything.json", MENTIONED, only=DIRECT)
    ],
    "live/changes": [
        shows("post", "/live/changes?posts[]={post}&stamps[]=old", SIGNED_IN),
        shows(
            "post",
            "/live/changes?posts[]={question}&stamps[]=0&replies_since=1",
            SIGNED_IN,
            only=IN_FEEDS,
        ),
    ],
    "mutuals": [shows("get", "/mutuals", {"mutual"})],
    "public": [shows("get", "/public", only=PUBLIC)],
    "likes": [shows("get", "/likes", ONCE_CLOSE)],
    "tags/<str:name>": [shows("get", "/tags/tag", only=PUBLIC)],
    "lists/<id:list_id>": [shows("get", "/lists/{list}", FOLLOWERS)],
    "notifications": [shows("get", "/notifications", MENTIONED)],
    "@<str:username>": [
        shows("get", "/@author", only=IN_FEEDS),
        shows("get", "/@host", only=REPOSTABLE),
    ],
    "@<str:username>/<id:post_id>": [
        shows("get", "/@author/{post}"),
        shows("get", "/@host/{question}", only=IN_FEEDS),
        shows("get", "/@host/{answer}", only=IN_FEEDS),
        shows("get", "/@host/{repost}", only=REPOSTABLE),
    ],
    f"{POST}/edit": [shows("get", "/posts/{post}/edit", set())],
    f"{POST}/delete": [shows("post", "/posts/{post}/delete", set())],
    "compose/images": [shows("post", "/compose/images?media_ids[]={image_id}", set())],
    "notifications/mentions": [shows("get", "/notifications/mentions", MENTIONED)],
    "@<str:username>/media": [shows("get", "/@author/media", only=IN_FEEDS)],
    "@<str:username>/replies": [shows("get", "/@author/replies", only=IN_FEEDS)],
    "api/v2/notifications": [shows("get", "v2/notifications", MENTIONED)],
    "api/v2/notifications/<str:group_key>": [
        shows("get", "v2/notifications/ungrouped-{notification}", MENTIONED)
    ],
    f"{POST}/remove": [shows("get", "/posts/{post}/remove", set())],
    f"{POST}/replies": [shows("get", "/posts/{question}/replies", only=IN_FEEDS)],
    f"{POST}/likes": [shows("get", "/posts/{post}/likes", by="status")],
    f"{POST}/reposts": [shows("get", "/posts/{post}/reposts", by="status")],
    "^media/(?P<size>full|preview)/(?P<name>[0-9a-f]{32}\\.(?:jpeg|png))$": [
        shows("get", f"/media/{size}/{{image}}", by="address") for size in ("full", "preview")
    ],
    "api/v1/timelines/home": [
        shows("get", "timelines/home", FOLLOWERS),
        shows("get", "timelines/home", SIGNED_IN, only=REPOSTABLE),
    ],
    "api/v1/timelines/mutuals": [shows("get", "timelines/mutuals", {"mutual"})],
    "api/v1/timelines/public": [shows("get", "timelines/public", only=PUBLIC)],
    "api/v1/timelines/tag/<str:tag>": [shows("get", "timelines/tag/tag", only=PUBLIC)],
    "api/v1/timelines/list/<id:list_id>": [shows("get", "timelines/list/{list}", FOLLOWERS)],
    "api/v1/accounts/<account:account_id>/statuses": [
        shows("get", "accounts/{author}/statuses", only=IN_FEEDS),
        shows("get", "accounts/{author}/statuses?pinned=1", only=IN_FEEDS),
        shows("get", "accounts/{host}/statuses", only=REPOSTABLE),
    ],
    "search": [
        shows("get", "/search?q=http://testserver/@author/{post}"),
        shows("get", "/search?q=from:author"),
        shows("get", "/search?q=tag&tab=mutuals", {"mutual"}),
    ],
    "api/v2/search": [
        shows("get", "v2/search?q=http://testserver/@author/{post}"),
        shows("get", f"v2/search?q={SECRET}"),
        shows("get", "v2/search?q=has:poll"),
        shows("get", "v2/search?q=tag+in:follows", FOLLOWERS),
        shows("get", "v2/search?q=tag+in:bookmarks", ONCE_CLOSE, only=IN_FEEDS),
    ],
    "jump": [shows("get", "/jump?next=/@author&day=2060-01-01", only=IN_FEEDS)],
    "catch_up": [
        shows("get", "/catch_up", FOLLOWERS, only=IN_FEEDS),
        shows("get", "/catch_up", SIGNED_IN, only=REPOSTABLE),
    ],
    "api/v1/timelines/catch_up": [
        shows("get", "timelines/catch_up", FOLLOWERS, only=IN_FEEDS),
        shows("get", "timelines/catch_up", SIGNED_IN, only=REPOSTABLE),
    ],
    # The count has the post, whatever its visibility, and the reply, which has no warning.
    "rising": [shows("get", "/rising", only=PUBLIC)],
    "api/v1/trends/statuses": [shows("get", "trends/statuses", only=PUBLIC)],
    "api/v2/filters/<id:filter_id>/statuses": [
        shows("post", "v2/filters/{filter}/statuses?status_id={post}", SIGNED_IN, by="status")
    ],
    "bookmarks": [shows("get", "/bookmarks", ONCE_CLOSE)],
    "api/v1/bookmarks": [shows("get", "bookmarks", ONCE_CLOSE)],
    f"{STATUS}/history": [shows("get", "statuses/{post}/history")],
    f"{STATUS}/bookmark": [shows("post", "statuses/{post}/bookmark", SIGNED_IN)],
    f"{STATUS}/unbookmark": [shows("post", "statuses/{post}/unbookmark", SIGNED_IN)],
    "api/v1/favourites": [shows("get", "favourites", ONCE_CLOSE)],
    "api/v1/notifications": [shows("get", "notifications", MENTIONED)],
    "api/v1/notifications/<id:notification_id>": [
        shows("get", "notifications/{notification}", MENTIONED)
    ],
    "api/v1/media/<id:image_id>": [
        shows(method, "media/{image_id}", set()) for method in ("get", "put", "delete")
    ],
    "api/v1/statuses": [
        shows("post", "statuses?status=a&in_reply_to_id={post}", SIGNED_IN, by="status"),
        shows("post", "statuses?quoted_status_id={post}", SIGNED_IN, only=REPOSTABLE),
        shows("get", "statuses?id[]={post}"),
        shows("get", "statuses?id[]={repost}", only=REPOSTABLE),
    ],
    STATUS: [
        shows("get", "statuses/{post}"),
        shows("get", "statuses/{repost}", only=REPOSTABLE),
        shows("put", "statuses/{post}", set()),
        shows("delete", "statuses/{post}", set()),
    ],
    f"{STATUS}/source": [shows("get", "statuses/{post}/source", SIGNED_IN)],
    f"{STATUS}/context": [
        shows("get", "statuses/{question}/context"),
        shows("get", "statuses/{answer}/context", only=IN_FEEDS),
    ],
    f"{STATUS}/replies": [shows("get", "statuses/{question}/replies", only=IN_FEEDS)],
    f"{STATUS}/reblog": [shows("post", "statuses/{post}/reblog", SIGNED_IN, only=REPOSTABLE)],
    f"{STATUS}/unreblog": [shows("post", "statuses/{post}/unreblog", SIGNED_IN)],
    f"{STATUS}/favourite": [shows("post", "statuses/{post}/favourite", SIGNED_IN)],
    f"{STATUS}/unfavourite": [shows("post", "statuses/{post}/unfavourite", SIGNED_IN)],
    f"{STATUS}/reblogged_by": [shows("get", "statuses/{post}/reblogged_by", by="status")],
    f"{STATUS}/favourited_by": [shows("get", "statuses/{post}/favourited_by", by="status")],
    "compose": [shows("get", "/compose?quote={post}", SIGNED_IN)],
    "compose/images/<id:image_id>": [shows("get", "/compose/images/{image_id}", set())],
    f"{POST}/history": [shows("get", "/posts/{post}/history")],
    f"{POST}/quotes": [shows("get", "/posts/{post}/quotes", by="status")],
    f"{STATUS}/quotes": [shows("get", "statuses/{post}/quotes", SIGNED_IN, by="status")],
    f"{STATUS}/quotes/<id:quote_id>/revoke": [
        shows("post", "statuses/{post}/quotes/{post}/revoke", set())
    ],
    f"{STATUS}/interaction_policy": [shows("put", "statuses/{post}/interaction_policy", set())],
    **{f"{STATUS}/{v}": [shows("post", f"statuses/{{post}}/{v}", set())] for v in ("pin", "unpin")},
    **{
        f"{STATUS}/{v}": [shows("post", f"statuses/{{post}}/{v}", SIGNED_IN)]
        for v in ("mute", "unmute")
    },
    "api/v1/polls/<id:poll_id>": [shows("get", "polls/{poll}")],
    "api/v1/polls/<id:poll_id>/votes": [shows("post", "polls/{poll}/votes?choices=0", SIGNED_IN)],
    "polls/<id:poll_id>/vote": [shows("post", "/polls/{poll}/vote?choices-{poll}=0", SIGNED_IN)],
    "scheduled": [shows("get", "/scheduled", set())],
    "api/v1/scheduled_statuses": [shows("get", "scheduled_statuses", set())],
    "api/v1/scheduled_statuses/<id:scheduled_id>": [
        shows("get", "scheduled_statuses/{scheduled}", set())
    ],
    "messages": [shows("get", "/messages", MENTIONED, only=DIRECT)],
    "messages/find/<id:post_id>": [shows("get", "/messages/find/{post}", MENTIONED, only=DIRECT)],
    "messages/<ids:other_ids>": [shows("get", "/messages/{members}", MENTIONED, only=DIRECT)],
    "messages/requests": [shows("get", "/messages/requests", set())],
    "api/v1/conversations": [shows("get", "conversations", MENTIONED, only=DIRECT)],
    **{
        f"api/v1/conversations/<id:conversation_id>/{verb}": [
            shows("post", f"conversations/{{post}}/{verb}", MENTIONED, only=DIRECT)
        ]
        for verb in ("read", "unread")
    },
    "api/v1/notifications/requests": [shows("get", "notifications/requests", set())],
    "api/v1/notifications/requests/<id:conversation_id>": [
        shows("get", "notifications/requests/{post}", set())
    ],
    # Only for its author's key: see the test of refs.
    "api/v1/service/posts/<path:ref>": [
        shows(method, "service/posts/ref", set()) for method in ("get", "put", "delete")
    ],
    "api/v1/service/history": [shows("post", "service/history", set())],
    # Only for its group's owner.
    "groups/<id:group_id>/posts/<id:post_id>/remove": [
        shows("post", "/groups/{author}/posts/{post}/remove", set())
    ],
}

STREAM_ROUTES = {"api/v1/streaming", "api/v1/streaming/<path:name>"}
# Whom each stream tells of the secret post. A push goes as a notification does.
CARRYING = {
    "user": carries(FOLLOWERS),
    "mutuals": carries({"mutual"}),
    "list list={list}": carries(FOLLOWERS),
    "public": carries(only=PUBLIC),
    "hashtag tag=tag": carries(only=PUBLIC),
    "user:notification": carries(MENTIONED),
    "direct": carries(MENTIONED, only=DIRECT),
}

# Every other route, by name, so that a new one must be put here or above. Those under these
# prefixes are Django's and allauth's.
OTHERS_BY_PREFIX = ("admin/", "accounts/")
LISTS = "followers following mutuals common_following followers_you_know new_to_you all_following"
WITHOUT_POSTS = {
    "api/v1/accounts/<account:account_id>/": f"""
        follow unfollow remove_from_followers block unblock mute unmute lists path note {LISTS}
    """,
    "api/v1/accounts/": """
        <account:account_id> lookup delete verify_credentials update_credentials
        relationships familiar_followers search unfollow remove_from_followers
    """,
    "api/v1/admin/accounts/<account:account_id>/": "action unsuspend",
    "api/v1/groups": "/<account:account_id>",
    "api/v1/groups/<account:account_id>/": """
        requests blocks authorize reject remove block unblock statuses/<id:post_id>
    """,
    "groups/": "joined new",
    "groups/<id:group_id>/": "edit delete members requests barred",
    "groups/<id:group_id>/people/<id:account_id>/": "approve reject remove bar unbar",
    "api/v1/follow_requests/": "sent <account:account_id>/authorize <account:account_id>/reject",
    "api/v1/notifications/": "unread_count clear <id:notification_id>/dismiss",
    "api/v2/notifications/": """
        unread_count clear policy <str:group_key>/accounts <str:group_key>/dismiss
    """,
    "api/v1/admin/trends/": """
        tags/<str:tag>/reject tags/<str:tag>/approve
        statuses/<id:post_id>/reject statuses/<id:post_id>/approve
    """,
    "api/v1/tags/<str:name>": "/follow /unfollow",
    "api/v2/filters/": """
        <id:filter_id> <id:filter_id>/keywords keywords/<id:keyword_id> statuses/<id:entry_id>
    """,
    "settings/filters": "/new /<id:filter_id> /<id:filter_id>/delete",
    "tags/": "<str:name>/follow <str:name>/unfollow <str:tag>/strike <str:tag>/unstrike",
    "api/v1/lists/": "<id:list_id> <id:list_id>/accounts",
    "api/v1/": """
        accounts groups follow_requests blocks mutes markers media lists instance audience insights
        suggestions suggestions/<account:account_id> preferences instance/rules apps
        apps/verify_credentials service/follows service/accounts/<str:external_id>
        service/accounts/<str:external_id>/tokens
        filters filters/<id:keyword_id> followed_tags tags/<str:name> trends trends/tags
    """,
    "api/": "v2/filters v2/media v2/instance v2/suggestions schema/ docs/",
    "people/<id:account_id>/": """
        follow unfollow remove approve reject block unblock mute unmute moderate restore lists
        dismiss undismiss change_follow note report
    """,
    "api/v1/announcements": "/<id:announcement_id>/dismiss",
    "packs": "/new /<id:pack_id>",
    "packs/<id:pack_id>/": "edit follow leave delete",
    "invitations/": "roster roster/<id:roster_id>",
    "invitations/<id:invitation_id>/": "send withdraw",
    "settings/archive/<id:import_id>": "/start /discard /left_out.csv",
    "people/": "unfollow remove suggested",
    "oauth/": "authorize token revoke",
    ".well-known/": "nodeinfo oauth-authorization-server",
    "nodeinfo/": "2.0",
    "settings/push": "/on /off",
    "settings/": "privacy preferences export import access access/new access/<id:token_id>/revoke",
    "settings/import/<id:import_id>/": "start discard skipped.csv",
    "@<str:username>/": f"connection {LISTS}",
    f"{POST}/": """
        like unlike repost undo_repost bookmark unbookmark pin unpin mute_thread unmute_thread
        revoke_quote revoke_quotes strike unstrike
    """,
    "api/v1/notifications/requests/": """
        merged accept dismiss <id:conversation_id>/accept <id:conversation_id>/dismiss
    """,
    "api/v1/conversations/": "<id:conversation_id>",
    "conversations/<id:conversation_id>/": "accept <id:up_to>/clear",
    "scheduled/<id:scheduled_id>/": "time cancel",
    "messages/": "<ids:other_ids>/send",
    # It is the images' view, and `test_clips` has its audience.
    "^media/(?P<size>clip)/": "(?P<name>[0-9a-f]{32}\\.(?:mp4|m4a))$",
    "lists/<id:list_id>/": "members delete add/<id:account_id> remove/<id:account_id>",
    "notifications/<id:up_to>/": "read clear",
    "": """
        insights/circles insights/circles/list tags settings/filters catch_up/<id:post_id>/finish
        live push.js settings/push api/v1/push/subscription api/v1/streaming/health
        api/v1/announcements api/v1/directory announcements
        announcements/<id:announcement_id>/dismiss
        groups members packs invitations moderation moderation/<str:signed> settings/username
        settings/make_archive settings/archive settings/archive/<id:import_id>
        lists requests requests/sent blocks mutes settings/profile
        settings/delete seen skip_to/<id:post_id> explore insights healthz readyz metrics
        settings settings/import/<id:import_id> search/mentions about manifest.json
        favicon.ico robots.txt welcome welcome/waiting invite/<str:code> unsubscribe/<str:signed_id>
        ^media/pictures/(?P<name>[0-9a-f]{32}\\.(?:jpeg|png))$
        ^(?:api/(?!docs$|schema$)|\\.well-known/|nodeinfo/)
    """,
}


def test_every_route_is_in_the_table_or_known_to_show_no_post():
    ours = {route for route, _ in routes() if not route.startswith(OTHERS_BY_PREFIX)}
    others = {prefix + name for prefix, names in WITHOUT_POSTS.items() for name in names.split()}

    assert ours == SHOWING.keys() | STREAM_ROUTES | others | {
        route for route, _ in routes(absent.urlpatterns)
    }


def settle_in(user, host):
    """Follow the host and the hashtag. Gives the ids of a new list and filter."""
    api = Api(user)
    follow(user, host)
    api.post("tags/tag/follow")
    terms = {"contexts": ["home"], "action": "blur", "keywords": [{"text": CAUGHT}]}
    return {
        "list": api.post("lists", title="Some")["id"],
        "filter": create_filter(account_id=user.id, title="Some", **terms),
    }


def set_the_scene(visibility, *, quoted=None):
    """With `quoted`, the post has no secret of its own, and quotes one of that visibility."""
    author, host = make_user("author"), make_user("host")
    viewers = {kind: make_user(kind, message_policy="everyone") for kind in sorted(SIGNED_IN)}
    as_author, as_host = Api(author), Api(host)
    befriend(author, host)
    own = {}
    for kind, user in viewers.items():
        own[kind] = settle_in(user, host)
        if kind in ONCE_CLOSE:
            befriend(user, author)
            Api(user).post(f"lists/{own[kind]['list']}/accounts", account_ids=[author.id])

    image_id, question = upload(as_author, description=SECRET).json()["id"], as_host.publish()
    poll = {"options": [SECRET, "No"], "expires_in": 600}
    held = {"spoiler_text": SECRET, "media_ids": [image_id], "poll": poll}
    if quoted:
        held = {"quoted_status_id": as_author.publish(SECRET, visibility=quoted, **held)}
    # An edit cannot take anyone out of a message.
    words, at_first = "Look" if quoted else SECRET, MENTIONED if visibility in DIRECT else viewers
    text, last_text = (f"{words} #tag @{' @'.join(names)}" for names in (at_first, MENTIONED))
    post = as_author.publish(text, visibility=visibility, **held)
    edit(author_id=author.id, post_id=post, text=last_text)
    as_author.request("post", f"statuses/{post}/pin")
    reply = as_author.publish(f"{words} @mentioned", visibility=visibility, in_reply_to_id=question)
    PostTrend.objects.bulk_create(PostTrend(id, 3, 1) for id in (post, reply))
    scheduled = as_author.post("statuses", status=SECRET, scheduled_at=Poll.objects.get().ends_at)
    answer = as_host.publish()
    if visibility in IN_FEEDS:
        answer = as_host.publish(in_reply_to_id=post, visibility="public")
    repost = as_host.request("post", f"statuses/{post}/reblog").json().get("id", 0)
    for kind, user in ((kind, viewers[kind]) for kind in at_first):
        own[kind]["notification"] = Notification.objects.get(recipient=user, post_id=post).pk
        if kind in ONCE_CLOSE and visibility in IN_FEEDS:
            Api(user).post(f"statuses/{post}/favourite")
            Api(user).post(f"statuses/{post}/bookmark")
            assert SECRET in Api(user).request("get", "timelines/home").text
    stores.run_jobs()

    change(author, locked=True)
    unfollow(author, viewers["follower"])
    unfollow(viewers["requester"], author)
    follow(viewers["requester"], author)
    as_author.act("remove_from_followers", viewers["removed"])
    block(author, viewers["blocked"])

    ids = {
        "author": author.id,
        "host": host.id,
        "image": Image.objects.get().name,
        "image_id": image_id,
    }
    ids |= {
        "post": post,
        "question": question,
        "answer": answer,
        "repost": repost,
        "poll": Poll.objects.get().pk,
        "scheduled": scheduled["id"],
        "members": "-".join(str(user.id) for user in [author, *map(viewers.get, MENTIONED)]),
        "is_message": visibility in DIRECT,
        "list": 0,
        "filter": 0,
        "notification": 0,
    }
    yield "anonymous", Api(), Client(), ids
    for kind, user in viewers.items():
        yield kind, Api(user), signed_in(user), ids | own[kind]


def is_shown(call, api, browser, ids):
    path = call.path.format(**ids)
    if call.method == "get":
        route = f"/api/{path}" if path.startswith("v2/") else f"/api/v1/{path}"
        if path[0] != "/":
            response = api.client.get(route)
        elif ids["is_message"] and "export" not in path:
            with transaction.atomic():  # To open a chat is to read it.
                response = browser.get(path, follow=True)
                transaction.set_rollback(True)
        else:
            response = browser.get(path, follow=True)
    else:
        with transaction.atomic():
            form = QueryDict(path.partition("?")[2])
            headers = {"X-Parts": "1"} if "/vote" in path else {}
            response = (
                browser.post(path, form, headers=headers)
                if path[0] == "/"
                else api.request(call.method, f"/api/{path}" if path.startswith("v2/") else path)
            )
            transaction.set_rollback(True)
    assert response.status_code < 500
    if call.by == "text":
        body = response.getvalue()
        signs = (SECRET, ids["image"], f'"keyword_matches":["{CAUGHT}"]')
        return any(each.encode() in body for each in signs)
    return response.status_code == 200


def reaches(calls, call, kind, visibility):
    same = (each for each in calls if (each.method, each.path) == (call.method, call.path))
    return any(kind in each.reaches and visibility in each.only for each in same)


@pytest.mark.parametrize("visibility", MAY_SEE)
def test_a_post_is_shown_to_exactly_those_who_may_see_it(visibility):
    wrong = []
    for kind, api, browser, ids in set_the_scene(visibility):
        for calls in SHOWING.values():
            for call in calls:
                # An open image's plain address is anyone's, like the post when signed out.
                may_see = kind in MAY_SEE[visibility] or (
                    call.by == "address" and visibility in REPOSTABLE
                )
                expected = may_see and reaches(calls, call, kind, visibility)
                if is_shown(call, api, browser, ids) != expected:
                    wrong.append((kind, call.method, call.path, "hidden" if expected else "shown"))

    assert wrong == []


def tell_late(viewers, listen, new_device):
    """Spread the post's news again, and delete it. Also gives what each heard before that."""
    listeners, devices = {}, {kind: new_device() for kind in viewers}
    for kind, (api, ids) in viewers.items():
        streams = [stream.format(**ids) for stream in CARRYING]
        listeners[kind] = listen(None, *streams, token=api.token)
        devices[kind].subscribe(api)
    post = Post.objects.get(pk=ids["post"])
    relays = Post.objects.filter(original_id=post.pk, is_relay=True)
    told = list(
        Notification.objects.filter(post_id=post.pk, kind="mention").values_list("recipient", "pk")
    )

    with outbox.atomic(outbox.SITE):
        for id in (post.pk, *relays.values_list("pk", flat=True)):
            outbox.spread(PostPublished(id), PostEdited(id))
        outbox.spread(*(Notified(*each) for each in told))
        if post.is_message:
            everyone = User.objects.values_list("pk", flat=True)
            outbox.spread(
                *(MessageChanged(id, post.pk, post.pk, "conversation") for id in everyone)
            )
        notified.send(Notification, kind="mention", notifications=told)
    stores.run_jobs()
    before = {kind: listener.heard() for kind, listener in listeners.items()}
    delete_posts(author_id=post.author_id, post_ids=[post.pk])
    return listeners, devices, before


@pytest.mark.parametrize("visibility", MAY_SEE)
def test_streams_and_pushes_tell_exactly_those_who_may_see_it_as_they_are_sent(
    visibility, listen, new_device
):
    """The news comes late: after the follows have ended, and the mentions are edited out."""
    viewers = {kind: (api, ids) for kind, api, _, ids in set_the_scene(visibility) if api.token}
    listeners, devices, before = tell_late(viewers, listen, new_device)

    for kind, listener in listeners.items():
        may_see, heard = kind in MAY_SEE[visibility], before[kind]
        heard += [each for each in listener.heard() if each[2] == viewers[kind][1]["post"]]
        expected = {
            stream.split()[0]
            for stream, call in CARRYING.items()
            if may_see and kind in call.reaches and visibility in call.only
        }
        expected |= {"user"} if "hashtag" in expected else set()  # Everyone follows its hashtag.
        is_mentioned = "user:notification" in expected
        new = {stream.split()[0] for stream, event, _ in heard if event == "update"}
        assert new == expected - {"user:notification", "direct"}, kind
        anything = {stream.split()[0] for stream, *_ in heard}
        assert anything == expected | ({"user"} if is_mentioned else set()), kind
        assert [push["body"] for push in devices[kind].pushes()] == [SECRET] * is_mentioned, kind


def test_a_public_quote_shows_its_post_only_to_those_who_may_see_that(listen):
    shown, listeners = {}, {}
    for kind, api, browser, ids in set_the_scene("public", quoted="private"):
        calls = (call for each in SHOWING.values() for call in each if call.by == "text")
        shown[kind] = sum(is_shown(call, api, browser, ids) for call in calls)
        if api.token:
            listeners[kind] = listen(None, "public", token=api.token)

    with outbox.atomic(outbox.SITE):
        outbox.spread(PostPublished(ids["post"]), PostEdited(ids["post"]))

    assert {kind for kind, routes in shown.items() if routes} == FOLLOWERS
    assert min(shown[kind] for kind in FOLLOWERS) > 30
    heard = {kind: str(listener.heard()) for kind, listener in listeners.items()}
    assert {kind for kind in heard if "Look" in heard[kind]} == SIGNED_IN - {"blocked"}
    assert {kind for kind in heard if SECRET in heard[kind]} == FOLLOWERS


@pytest.mark.parametrize(
    ("policy", "allowed"),
    [
        ("everyone", {"stranger", "followed", "follower", "mutual"}),
        ("followers", {"follower", "mutual"}),
        ("mutuals", {"mutual"}),
        ("mentioned", set()),
    ],
)
def test_exactly_those_whom_its_author_allows_can_reply_by_any_way(alice, policy, allowed):
    kinds = ("stranger", "followed", "follower", "mutual", "mentioned")
    people = {kind: make_user(kind) for kind in kinds} | {"author": alice}
    follow(alice, people["followed"]), follow(people["follower"], alice)
    befriend(alice, people["mutual"])
    post = Api(alice).publish("@mentioned", reply_policy=policy)
    reply, later = {"in_reply_to_id": post}, timezone.now() + timedelta(hours=1)

    for kind, user in people.items():
        api, browser = Api(user), signed_in(user)
        ways = [
            api.get(f"statuses/{post}")["may_reply"],
            "Send reply" in browser.get(f"/@alice/{post}").text,
            browser.post("/compose", reply | {"status": "Page"}).status_code == 302,
            *(
                api.request("post", "statuses", reply | {"status": "App"} | more).status_code == 200
                for more in ({}, {"visibility": "direct"}, {"scheduled_at": later})
            ),
        ]
        assert set(ways) == {kind in allowed | {"mentioned", "author"}}, kind


def test_a_repost_for_mutuals_is_given_away_to_nobody_else(alice, bob):
    api = Api(alice)
    post = api.publish()

    repost = Api(bob).post(f"statuses/{post}/reblog", visibility="mutuals")["id"]

    assert api.get("notifications") == api.get(f"statuses/{post}/reblogged_by") == []
    for verb in ("favourite", "unfavourite", "reblog", "unreblog"):
        assert api.refusal("post", f"statuses/{repost}/{verb}")[0] == 404


# Each kind of viewer of a topic's post, and the kind above whose routes lead it to that post. The
# first four were in the topic, and liked and bookmarked the post. Only `member` still is in it.
# `fan` is the author's mutual, and `key` a service key that acts for nobody.
ROLES = {
    "member": "follower",
    "requester": "requester",
    "removed": "removed",
    "fan": "mutual",
    "mentioned": "mentioned",
    "stranger": "stranger",
    "anonymous": "anonymous",
    "key": "anonymous",
}
ONCE_IN_TOPIC = ("member", "requester", "removed", "fan")
INSIDERS = {"member", "mentioned"}
# Who may see the post, and the visibility above whose routes it is on.
TOPIC_CASES = {
    "written locked": (INSIDERS, "private"),
    "locked later": (INSIDERS, "public"),
    "in a locked thread": (INSIDERS, "private"),
    "open": (ROLES.keys(), "public"),
    "by a members-only key": (ROLES.keys() - {"anonymous"}, "public"),
}
# To save time, the routes pass over these: an open topic has no requests, and all members are alike
# to a members-only key.
ALIKE = {
    "open": {"requester", "mentioned"},
    "by a members-only key": {"requester", "mentioned", "removed", "fan"},
}
# `relay` is the row by which the topic has the post.
OF_TOPIC = [
    shows("get", path)
    for path in (
        *("/@topic", "/@topic/media", "/@topic/{relay}", "/jump?next=/@topic&day=2060-01-01"),
        *("accounts/{topic}/statuses", "accounts/{topic}/statuses?only_media=1"),
        *("statuses/{relay}", "statuses?id[]={relay}", "statuses/{relay}/history"),
        "v2/search?q=http://testserver/@topic/{relay}",
    )
]


def set_the_topics_scene(case):
    """As `set_the_scene`. Gives the key too, whose accounts are the author and the viewers."""
    is_thread, is_locked = case == "in a locked thread", TOPIC_CASES[case][0] == INSIDERS
    product = Product(is_public=case != "by a members-only key")
    names = [kind for kind in ROLES if ROLES[kind] != "anonymous"]
    for name in ("author", *names):
        product.put(name, username=name, display_name=f"{name} of the key")
    author, viewers = product.user("author"), {kind: product.user(kind) for kind in names}
    host, topic = make_user("host"), make_user("topic", is_topic=True)
    as_author, as_host = Api(author), Api(host)
    own = {kind: settle_in(user, host) for kind, user in viewers.items()}
    befriend(author, host), befriend(author, viewers["fan"])
    for user in (author, host, *map(viewers.get, ONCE_IN_TOPIC)):
        follow(user, topic)
    for kind in ONCE_IN_TOPIC:
        listed = [topic.id, author.id] if kind == "fan" else [topic.id]
        Api(viewers[kind]).post(f"lists/{own[kind]['list']}/accounts", account_ids=listed)
    change(topic, locked=is_locked and case != "locked later")

    sent = {"to": [topic.id], "visibility": "public"}
    question = as_host.publish(**sent if is_thread else {})
    if is_thread:
        sent = {"in_reply_to_id": question, "visibility": "public"}
    image_id = upload(as_author, description=SECRET).json()["id"]
    poll = {"options": [SECRET, "No"], "expires_in": 600}
    held = {"spoiler_text": SECRET, "media_ids": [image_id], "poll": poll, "ref": "ref"}
    post = as_author.publish(f"{SECRET} #tag @{' @'.join(viewers)}", **held, **sent)
    edit(author_id=author.id, post_id=post, text=f"{SECRET} #tag @mentioned")
    as_author.post(f"statuses/{post}/pin")
    reply = as_author.publish(f"{SECRET} @mentioned", **sent | {"in_reply_to_id": question})
    PostTrend.objects.bulk_create(PostTrend(id, 3, 1) for id in (post, reply))
    later = Poll.objects.get().ends_at
    ids = {
        "author": author.id,
        "host": host.id,
        "topic": topic.id,
        "image": Image.objects.get().name,
        "image_id": image_id,
        "post": post,
        "relay": 0 if is_thread else Post.objects.get(original_id=post).pk,
        "question": question,
        "answer": as_host.publish(in_reply_to_id=post, visibility="public"),
        "repost": as_host.request("post", f"statuses/{post}/reblog").json().get("id", 0),
        "poll": Poll.objects.get().pk,
        "scheduled": as_author.post("statuses", status=SECRET, scheduled_at=later, **sent)["id"],
        "members": author.id,
        "is_message": False,
        **dict.fromkeys(["list", "filter", "notification"], 0),
    }
    for kind, user in viewers.items():
        own[kind]["notification"] = Notification.objects.get(recipient=user, post_id=post).pk
        for verb in ("favourite", "bookmark") if kind in ONCE_IN_TOPIC else ():
            Api(user).post(f"statuses/{post}/{verb}")
    stores.run_jobs()

    change(topic, locked=is_locked)
    unfollow(viewers["fan"], topic), unfollow(viewers["requester"], topic)
    if is_locked:
        follow(viewers["requester"], topic)
    Api(topic).act("remove_from_followers", viewers["removed"])

    seats = {kind: (Api(user), signed_in(user), ids | own[kind]) for kind, user in viewers.items()}
    return product, seats | {"anonymous": (Api(), Client(), ids), "key": (product(), None, ids)}


def is_due_in_topic(case, kind, calls, call):
    """As the table says for its role, but for where a topic's post differs from a person's."""
    (audience, visibility), path = TOPIC_CASES[case], call.path
    is_locked, is_thread = audience == INSIDERS, case == "in a locked thread"
    if kind not in audience:
        return False
    if is_locked and re.search("/reblog$|quoted_status_id|rising|trends", path):
        return False
    if is_thread and path.startswith("/jump"):  # That tab has no replies.
        return False
    if calls is OF_TOPIC:
        return not is_thread and (kind == "member" or not is_locked)
    if kind == "mentioned" and is_locked:  # Of the thread, it may see only what mentions it.
        if "{question}" in path and is_thread:
            return path == "/posts/{question}/replies"
        if "{answer}" in path and case != "locked later":
            return False
    if kind == "member":  # It follows the topic, and not the author.
        is_from_follows = re.search(r"^/$|home|list|catch_up", path)
        if "in:follows" in path or (is_thread and is_from_follows):
            return False
    return reaches(calls, call, ROLES[kind], visibility)


@pytest.mark.parametrize("case", TOPIC_CASES)
def test_a_topics_post_is_shown_to_exactly_those_who_may_see_it(case):
    (product, seats), wrong = set_the_topics_scene(case), []
    for kind in sorted(seats.keys() - ALIKE.get(case, ())):
        api, browser, ids = seats[kind]
        for calls in [*SHOWING.values(), OF_TOPIC]:
            # A key has no browser, and calls for its accounts where only a key can.
            for call in (each for each in calls if browser or each.path[0] != "/"):
                is_for_key = call.path.startswith("service/") and api.token
                expected = is_due_in_topic(case, kind, calls, call)
                if is_shown(call, product(kind) if is_for_key else api, browser, ids) != expected:
                    wrong.append((kind, call.method, call.path, "hidden" if expected else "shown"))

    assert wrong == []
    assert_embedded_only_for(TOPIC_CASES[case][0], product("author"), seats)


def test_a_key_that_acts_for_nobody_finds_only_open_posts():
    shop = Product("author")
    shop.topic("topic", "author", locked=True)
    shop("author").publish(SECRET, to=["ext:topic"])
    id = shop("author").publish(SECRET)

    assert [int(each["id"]) for each in shop().get("/api/v2/search", q=SECRET)["statuses"]] == [id]


def assert_embedded_only_for(audience, as_author, seats):
    """In a page's preview for other sites, in a public quote, and by a member's own image link."""
    as_member, _, ids = seats["member"]
    quote = as_author.publish("Look", quoted_status_id=ids["post"], visibility="public")
    for kind, (api, browser, _) in seats.items():
        for path in ("statuses/{quote}", "timelines/public", "/@author/{quote}", "/public"):
            if browser or path[0] != "/":
                shown = is_shown(shows("get", path), api, browser, ids | {"quote": quote})
                assert shown == (kind in audience), (kind, path)

    is_for_anyone = "anonymous" in audience
    previews = re.findall(r"<meta [^>]*og:[^>]*>", Client().get(f"/@author/{ids['post']}").text)
    assert (SECRET in str(previews)) == is_for_anyone
    [image] = as_member.get(f"statuses/{ids['post']}")["media_attachments"]
    assert Client().get(image["url"]).status_code == 200
    as_member.post(f"accounts/{ids['topic']}/unfollow")
    assert (Client().get(image["url"]).status_code == 200) == ("stranger" in audience)


@pytest.mark.parametrize("case", TOPIC_CASES)
def test_streams_and_pushes_tell_of_a_topics_post_once_and_only_its_audience(
    case, listen, new_device
):
    (audience, visibility), (_, seats) = TOPIC_CASES[case], set_the_topics_scene(case)
    viewers = {kind: (api, ids) for kind, (api, _, ids) in seats.items() if api.token}
    listeners, devices, before = tell_late(viewers, listen, new_device)
    stores.run_jobs()

    for kind, listener in listeners.items():
        post, heard = viewers[kind][1]["post"], before[kind]
        expected = {
            stream.split()[0]
            for stream, call in CARRYING.items()
            if kind in audience and reaches([call], call, ROLES[kind], visibility)
            if case != "in a locked thread" or stream == "user:notification"
        }
        expected |= {"user"} if "hashtag" in expected else set()
        is_mentioned = "user:notification" in expected
        new = [stream.split()[0] for stream, event, _ in heard if event == "update"]
        assert sorted(new) == sorted(expected - {"user:notification"}), kind
        told = expected | ({"user"} if is_mentioned else set())
        assert {stream.split()[0] for stream, *_ in heard} == told, kind
        gone = {stream.split()[0] for stream, _, what in listener.heard() if what == post}
        assert gone == told - {"user:notification"}, kind
        assert [push["body"] for push in devices[kind].pushes()] == [SECRET] * is_mentioned, kind


def test_a_ref_leads_only_its_own_key_and_account_to_a_post():
    shop, rival = Product("author", "member"), Product("author")
    shop.topic("topic", "author", "member", locked=True)
    post = shop("author").publish(SECRET, ref="ref", to=["ext:topic"])
    others = [shop(), shop("member"), shop("topic"), rival("author"), Api(shop.user("author"))]
    past = {"ref": "ref", "status": "Other", "created_at": "2020-01-01T00:00Z"}

    for api in (*others, Api()):
        for method in ("get", "put", "delete"):
            assert SECRET not in api.request(method, "service/posts/ref").text
    [own, members] = shop.load(past | {"account": "author"}, past | {"account": "member"})
    [into_topic, rivals] = rival.load(
        past | {"account": "author", "ref": "other", "to": ["topic"]}, past | {"account": "author"}
    )

    assert (own["result"], int(own["id"]), SECRET in str(own)) == ("unchanged", post, False)
    assert [each["result"] for each in (members, rivals, into_topic)] == ["done", "done", "refused"]
    assert SECRET in shop("author").get("service/posts/ref")["content"]


def test_no_route_tells_a_visitor_of_a_members_only_keys_account():
    """Not even by the public posts and lists round it, or by how it refuses."""
    product, seats = set_the_topics_scene("by a members-only key")
    ids, visitor, wrong = seats["anonymous"][2], Client(), []
    product("author").post(f"statuses/{ids['question']}/favourite")
    product("author").post(f"statuses/{ids['question']}/reblog")
    Api(User.objects.get(pk=ids["host"])).publish("Look", quoted_status_id=ids["post"])

    def fetch(route, name, account_id, post_id):
        values = {"username": name, "account_id": account_id, "post_id": post_id}
        path = re.sub(r"<\w+:(\w+)>", lambda found: str(values.get(found[1], "tag")), route)
        return visitor.get(f"/{path}", {"q": "key", "acct": name, "id": account_id})

    for route, _ in routes():
        if route.startswith((*OTHERS_BY_PREFIX, "^", "api/schema", "api/v1/streaming")):
            continue
        around = [("host", ids["host"], ids["question"]), ("topic", ids["topic"], ids["answer"])]
        for values in around if "<" in route else around[:1]:
            answer = fetch(route, *values)
            if re.search(rb'of the key|@author\b|"acct":"author"', answer.getvalue()):
                wrong.append((route, values[0]))
        # The host's public answer has a page, as it would below a deleted post.
        if re.search("username|account_id|post_id|lookup", route) and route != f"{POST}/replies":
            hidden = fetch(route, "author", ids["author"], ids["post"])
            if hidden.status_code != fetch(route, "nobody", 10**9, 10**9).status_code:
                wrong.append((route, hidden.status_code))

    assert wrong == []
