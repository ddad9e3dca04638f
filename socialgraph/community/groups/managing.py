"""What an owner does about members and posts. Each is a write of the topic's own.

Each is safe to repeat, and raises `Refused` unless `managed_topic` gives the actor the topic.
"""

from django.utils.translation import gettext as _

from core.errors import NotFound, Refused
from feeds.posts.services.deletion import take_out
from follows.relations import restrictions, services
from socialgraph.community.groups.selectors import managed_topic


def approve(*, actor_id: int, topic_id: int, member_id: int) -> None:
    managed_topic(actor_id, topic_id)
    try:
        services.approve(followee_id=topic_id, follower_id=member_id)
    except NotFound:
        raise NotFound(_("That account is not asking to join.")) from None


def reject(*, actor_id: int, topic_id: int, member_id: int) -> None:
    managed_topic(actor_id, topic_id)
    try:
        services.reject(followee_id=topic_id, follower_id=member_id)
    except NotFound:
        raise NotFound(_("That account is already a member.")) from None


def remove_member(*, actor_id: int, topic_id: int, member_id: int) -> None:
    """They can join again. Their posts stay."""
    _require_removable(actor_id, topic_id, member_id)
    services.remove_followers(followee_id=topic_id, follower_ids=[member_id])


def bar(*, actor_id: int, topic_id: int, member_id: int) -> None:
    """Remove a member or a request, and keep that account from joining."""
    _require_removable(actor_id, topic_id, member_id)
    restrictions.block(account_id=topic_id, target_id=member_id)


def lift_bar(*, actor_id: int, topic_id: int, member_id: int) -> None:
    managed_topic(actor_id, topic_id)
    restrictions.unblock(account_id=topic_id, target_id=member_id)


def remove_post(*, actor_id: int, topic_id: int, post_id: int) -> bool:
    """Says whether it was in the topic. It stays its author's."""
    managed_topic(actor_id, topic_id)
    return take_out(topic_id=topic_id, post_id=post_id)


def _require_removable(actor_id: int, topic_id: int, member_id: int) -> None:
    if managed_topic(actor_id, topic_id).owner_id == member_id:
        raise Refused(_("A group's owner cannot be removed from it."))
