"""All that an account has put here, as one JSON document, written in flat memory."""

from collections.abc import Iterable, Iterator

import msgspec
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model
from django.utils.crypto import salted_hmac

from accounts.models import FormerName, User
from accounts.profiles.selectors import usernames_by_id
from core.api.entities import Json
from core.batches import batched
from core.db.paging import walk
from core.images import public_images
from core.images.passes import with_pass
from feeds.filters.selectors import filters_of
from feeds.models import Bookmark, FollowedTag, Like, ThreadMute, Vote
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
from socialgraph.community.about.selectors import this_site
from socialgraph.community.models import Invitation, StarterPack
from socialgraph.community.packs.selectors import member_ids
from socialgraph.moderation.models import Decision
from socialgraph.portability.export import posts
from socialgraph.portability.export.rows import FOLDER, fields_of
from socialgraph.portability.export.tables import named
from socialgraph.push.models import PushSubscription

DOCUMENT = "everything.json"
PROFILE = """
    id username display_name bio profile_fields email date_joined locked hides_lists
    discoverable searchable hears_only_followed wants_digest wants_reminders wants_announcements
    language time_zone default_visibility quote_policy message_policy
"""
FOLLOW = "created_at shows_reposts notifies daily_cap"
GROUP = "id username display_name bio locked date_joined"
DECISION = "kind created_at rules reason post_texts appeal outcome answer"
MUTE = "created_at hides_notifications expires_at"


def site_mark() -> str:
    """The same for a site and its restored backup, and for no other, even at the same address."""
    made_at = MigrationRecorder.Migration.objects.earliest("applied").applied
    return salted_hmac("site.mark", str(made_at.timestamp()), algorithm="sha256").hexdigest()


def everything(user: User, origin: str) -> Iterator[str]:
    me, is_for_members = user.pk, this_site().is_for_members or user.is_for_members
    profile = fields_of(user, PROFILE) | {
        "site": origin,
        "site_mark": site_mark(),
        "is_for_members": is_for_members,
    }
    for kind, name in (("avatar", user.avatar), ("header", user.header)):
        address = with_pass(public_images.address(name), me if is_for_members else None)
        profile |= {kind: name and origin + address, f"{kind}_file": name and FOLDER + name}
    own = posts.PostsOf(me, origin, is_for_members)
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
        "filters": _filters(me),
        "followed_tags": _own(FollowedTag, "name", account_id=me),
        "starter_packs": _packs(me),
        "groups": (fields_of(group, GROUP) for group in User.objects.owned_by(me)),
        "group_members": _in_groups(me, Follow, "follower_id", "followee_id"),
        "group_bars": _in_groups(me, Block, "target_id", "account_id"),
        "posts": own.posts(),
        "scheduled_posts": own.scheduled(),
        "messages_received": own.received_messages(),
        "votes": _own(Vote, "poll_id choices", account_id=me),
        "muted_threads": _own(ThreadMute, "thread_id", account_id=me),
        "former_names": _own(FormerName, "name given_up_at", account_id=me),
        "invitations": _own(Invitation, "note name email joined expires_at", inviter_id=me),
        "decisions": _own(Decision, DECISION, account_id=me),
        "push_subscriptions": _own(PushSubscription, "kinds policy created_at", account_id=me),
        "likes": _own(Like, "post_id", account_id=me),
        "bookmarks": _own(Bookmark, "post_id", account_id=me),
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
    return (
        {"username": name, "id": getattr(row, column), **fields_of(row, names)}
        for name, row in rows
    )


def _in_groups(owner_id: int, model: type[Model], column: str, by: str) -> Iterator[Json]:
    for group in User.objects.owned_by(owner_id):
        for person in _people(model, column, "created_at", **{by: group.pk}):
            yield {"group_id": group.pk, **person}


def _lists(owner_id: int) -> Iterator[Json]:
    for each in lists_of(owner_id):
        rows = named(ListMember.objects.all(), "account_id", follow_list_id=each.pk)
        members = {row.account_id: name for name, row in rows}
        yield fields_of(each, "title replies_policy is_exclusive") | _members(members)


def _filters(account_id: int) -> Iterator[Json]:
    for each in filters_of(account_id):
        keywords = [fields_of(keyword, "text is_whole_word") for keyword in each.keywords]
        own = {"keywords": keywords, "post_ids": list(each.entry_ids)}
        yield fields_of(each, "title contexts action expires_at") | own


def _packs(owner_id: int) -> Iterator[Json]:
    for pack in StarterPack.objects.filter(owner_id=owner_id).order_by("pk"):
        names = usernames_by_id(ids := member_ids(owner_id, pack))
        yield fields_of(pack, "title description") | _members({id: names[id] for id in ids})


def _members(names: dict[int, str]) -> Json:
    return {"members": list(names.values()), "member_ids": list(names)}


def _own(model: type[Model], names: str, **owner: int) -> Iterator[Json]:
    batches = walk(model._default_manager.all(), **owner)
    return (fields_of(row, names) for batch in batches for row in batch)


def _dumps(value: Json) -> str:
    return msgspec.json.encode(value).decode()
