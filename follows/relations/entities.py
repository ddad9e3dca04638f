"""Mastodon's Relationship, and an Account that carries the viewer's status with it."""

from typing import Annotated, Self

from msgspec import UNSET, UnsetType

from accounts.profiles.entities import AccountEntity, ExternalId
from core.api.entities import Entity, Timestamp, about
from follows.relations.pairs import OneWayRelationship
from follows.relations.selectors import FollowStatus


class RelationshipEntity(Entity, kw_only=True):
    """All that stands between me and another account."""

    id: Annotated[str, about("The other account's id.")]
    external_id: ExternalId = UNSET
    status: Annotated[FollowStatus, about("Who follows whom, in one word.")]
    following: Annotated[bool, about("I follow it.")]
    followed_by: Annotated[bool, about("It follows me.")]
    showing_reblogs: Annotated[bool, about("Its reposts are in my home.")]
    notifying: Annotated[bool, about("I am notified of its posts.")]
    daily_cap: Annotated[int, about("How many of its posts a day my home shows. 0 is all.")]
    blocking: Annotated[bool, about("I block it.")]
    blocked_by: Annotated[bool, about("It blocks me.")]
    muting: Annotated[bool, about("I mute it.")]
    muting_notifications: Annotated[bool, about("My mute hides its notifications too.")]
    requested: Annotated[bool, about("I have asked to follow it.")]
    requested_by: Annotated[bool, about("It has asked to follow me.")]
    note: Annotated[str, about("My private note.")]
    domain_blocking: Annotated[bool, about("Always false.")] = False
    endorsed: Annotated[bool, about("Always false.")] = False
    languages: Annotated[list[str] | None, about("Always null.")] = None

    @classmethod
    def of(
        cls,
        account_id: int,
        mine: OneWayRelationship,
        theirs: OneWayRelationship,
        external_id: str | UnsetType | None,
    ) -> Self:
        follows_or_asks = mine.follows or mine.requests
        return cls(
            id=str(account_id),
            external_id=external_id,
            status=FollowStatus.of(mine, theirs),
            following=mine.follows,
            followed_by=theirs.follows,
            showing_reblogs=follows_or_asks and mine.shows_reposts,
            notifying=follows_or_asks and mine.notifies,
            daily_cap=mine.daily_cap,
            blocking=mine.blocks,
            blocked_by=theirs.blocks,
            muting=mine.mutes,
            muting_notifications=mine.mutes_notifications,
            requested=mine.requests,
            requested_by=theirs.requests,
            note=mine.note,
        )


class ListedAccountEntity(AccountEntity, kw_only=True):
    """An account in a list."""

    status: Annotated[FollowStatus | UnsetType, about("Mine with it, if I am an account.")] = UNSET


class MutedAccountEntity(ListedAccountEntity, kw_only=True):
    """An account that I mute."""

    mute_expires_at: Annotated[Timestamp | None, about("Null if the mute has no end.")]
