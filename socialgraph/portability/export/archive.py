"""All that an account has put here, as one JSON document, written in flat memory."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Model, QuerySet

from accounts.models import User
from core.api.entities import Json
from core.batches import batched
from core.db.paging import walk
from core.images import public_images
from feeds.media.images import CachedImage
from feeds.models import OPEN, Bookmark, Image, Like, Post
from follows.lists.selectors import lists_of
from follows.models import (
    Block,
    Dismissal,
    DormantFollow,
    Follow,
    FollowRequest,
    ListMember,
    Mute,
    Note,
)
from socialgraph.portability.export.tables import named

PROFILE = """
    id username display_name bio profile_fields email date_joined locked hides_lists
    discoverable hears_only_followed wants_digest language time_zone default_visibility
"""
POST = "id created_at edited_at text warning sensitive language visibility parent_id original_id"
FOLLOW = "created_at shows_reposts notifies daily_cap"
MUTE = "created_at hides_notifications expires_at"


def archive(user: User, origin: str) -> Iterator[str]:
    me = user.pk
    profile = _fields(user, PROFILE) | {
        kind: name and origin + public_images.address(name)
        for kind, name in (("avatar", user.avatar), ("header", user.header))
    }
    parts: dict[str, Iterable[Json]] = {
        "following": _people(Follow, "followee_id", FOLLOW, follower_id=me),
        "following_suspended": _people(DormantFollow, "followee_id", FOLLOW, follower_id=me),
        "followers": _people(Follow, "follower_id", "created_at", followee_id=me),
        "requests_sent": _people(FollowRequest, "followee_id", FOLLOW, follower_id=me),
        "requests_received": _people(FollowRequest, "follower_id", "created_at", followee_id=me),
        "blocks": _people(Block, "target_id", "created_at", account_id=me),
        "mutes": _people(Mute, "target_id", MUTE, account_id=me),
        "notes": _people(Note, "target_id", "text", account_id=me),
        "dismissed_suggestions": _people(Dismissal, "target_id", "", account_id=me),
        "lists": _lists(me),
        "posts": _posts(me, origin),
        "likes": _post_ids(Like.objects.all(), me),
        "bookmarks": _post_ids(Bookmark.objects.all(), me),
    }
    yield f'{{"profile": {_dumps(profile)}'
    for name, items in parts.items():
        yield f',\n"{name}": ['
        for number, batch in enumerate(batched(items, 1_000)):
            yield ("," if number else "") + ",".join(f"\n{_dumps(item)}" for item in batch)
        yield "]"
    yield "}\n"


def _people(model: type[Model], column: str, names: str, **owner: int) -> Iterator[Json]:
    rows = named(model._default_manager.all(), column, **owner)
    return ({"username": name, **_fields(row, names)} for name, row in rows)


def _lists(owner_id: int) -> Iterator[Json]:
    for each in lists_of(owner_id):
        members = named(ListMember.objects.all(), "account_id", follow_list_id=each.pk)
        yield _fields(each, "title replies_policy") | {"members": [name for name, _ in members]}


def _posts(author_id: int, origin: str) -> Iterator[Json]:
    for posts in walk(Post.objects.all(), author_id=author_id):
        images = Image.objects.in_bulk([id for post in posts for id in post.image_ids])
        for post in posts:
            own = (CachedImage.of(images[id]) for id in post.image_ids if id in images)
            holder_id = None if post.visibility in OPEN else author_id
            described = [
                {
                    "url": origin + each.address + each.pass_for(holder_id),
                    "description": each.description,
                    "focus": each.focus or None,
                }
                for each in own
            ]
            yield _fields(post, POST) | {"images": described}


def _post_ids(rows: QuerySet[Any], account_id: int) -> Iterator[Json]:
    return (_fields(row, "post_id") for batch in walk(rows, account_id=account_id) for row in batch)


def _fields(row: Model, names: str) -> Json:
    return {name: getattr(row, name) for name in names.split()}


def _dumps(value: Json) -> str:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False)
