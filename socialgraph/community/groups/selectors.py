"""A group is a topic that a person owns. Its members are its followers."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from accounts.models import User
from accounts.profiles.cache import Account
from accounts.profiles.selectors import accounts_by_id
from core.db import sql
from core.db.paging import Cursor, Page
from core.errors import Forbidden, NotFound
from follows.index.selectors import followee_ids_of, followers
from follows.relations.selectors import Relationship, page_of_accounts, page_of_rows
from socialgraph.community.directory.selectors import discoverable


def managed_topic(actor_id: int, topic_id: int) -> Account:
    """A group of the actor's, or the actor itself if it is a topic, as a service key's may be.

    Raises `NotFound` if either is suspended or gone, and `Forbidden`.
    """
    found = accounts_by_id([actor_id, topic_id])
    if actor_id not in found or (topic := found.get(topic_id)) is None or not topic.is_topic:
        raise NotFound(_("There is no such group."))
    if actor_id not in (topic.owner_id, topic.id):
        raise _not_its_owner()
    return topic


def own_group(owner_id: int, group_id: int) -> Account:
    """As `managed_topic`, for what only an owner does."""
    if (group := managed_topic(owner_id, group_id)).owner_id != owner_id:
        raise _not_its_owner()
    return group


def owned_groups(owner_id: int) -> list[Account]:
    ids = list(User.objects.owned_by(owner_id).values_list("pk", flat=True))
    return list(accounts_by_id(ids, with_suspended=True).values())


def joined_ids(member_id: int) -> set[int]:
    """The topics that an account follows. In two steps, since follows may be sharded."""
    topics = User.objects.filter(sql.is_among("pk", followee_ids_of(member_id)), is_topic=True)
    return set(topics.values_list("pk", flat=True))


def page_of_groups(viewer_id: int, ids: Collection[int], cursor: Cursor) -> Page[Relationship]:
    """These, newest first."""
    return page_of_accounts(viewer_id, cursor, lambda window: {id: id for id in window.of_ids(ids)})


def other_groups(
    viewer_id: int | None, known_ids: Collection[int], cursor: Cursor
) -> Page[Relationship]:
    """Those to discover, newest first. A service key's topics are its product's to list."""
    groups = discoverable(viewer_id).filter(is_topic=True, owner_id__isnull=False)
    return page_of_rows(viewer_id, cursor, groups.exclude(pk__in=known_ids), "id")


def members(topic: Account, cursor: Cursor) -> Page[Relationship]:
    """From the topic's side, as its requests and blocks are."""
    return followers(topic.id, topic, cursor)


def _not_its_owner() -> Forbidden:
    return Forbidden(_("Only the group's owner can do this."))
