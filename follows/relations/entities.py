"""Mastodon's Relationship, and an Account that carries the viewer's status with it."""

from typing import Annotated, Self

from msgspec import UNSET, Meta, UnsetType

from accounts.profiles.entities import AccountEntity
from core.api.entities import Entity, Timestamp
from follows.relations.pairs import OneWayRelationship
from follows.relations.selectors import FollowStatus


class RelationshipEntity(Entity, kw_only=True):
    id: Annotated[str, Meta(description="The other account's id.")]
    status: FollowStatus
    following: bool
    followed_by: bool
    showing_reblogs: bool
    notifying: bool
    daily_cap: Annotated[int, Meta(description="0 if there is none.")]
    blocking: bool
    blocked_by: bool
    muting: bool
    muting_notifications: bool
    requested: bool
    requested_by: bool
    note: Annotated[str, Meta(description="My private note.")]
    domain_blocking: bool = False
    endorsed: bool = False
    languages: list[str] | None = None

    @classmethod
    def of(cls, account_id: int, mine: OneWayRelationship, theirs: OneWayRelationship) -> Self:
        follows_or_asks = mine.follows or mine.requests
        return cls(
            id=str(account_id),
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
    status: Annotated[FollowStatus, Meta(description="With a token.")] | UnsetType = UNSET


class MutedAccountEntity(ListedAccountEntity, kw_only=True):
    mute_expires_at: Timestamp | None
