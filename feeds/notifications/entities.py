"""Mastodon's Notification, and its groups."""

from collections.abc import Mapping
from typing import Annotated, Self

from msgspec import UNSET, Meta, UnsetType

from accounts.profiles.entities import AccountEntity
from core.api.entities import Entity, Timestamp
from core.api.origins import Origin
from core.text.times import timestamp
from feeds.notifications.groups import Members, key_of
from feeds.notifications.rows import Kind
from feeds.notifications.selectors import LoadedNotification
from feeds.posts.entities import StatusEntity

SAMPLE_ACCOUNTS = 8


class NotificationEntity(Entity):
    id: str
    type: Kind
    group_key: str
    created_at: Timestamp
    account: AccountEntity
    status: StatusEntity | UnsetType = UNSET

    @classmethod
    def of(cls, notification: LoadedNotification, origin: Origin) -> Self:
        row, actor, post = notification
        return cls(
            str(row.id),
            Kind(row.kind),
            key_of(row),
            timestamp(row.created_at),
            AccountEntity.of(actor.account, origin),
            StatusEntity.of(post, origin) if post else UNSET,
        )


class NotificationGroupEntity(Entity, kw_only=True):
    group_key: str
    type: Kind
    notifications_count: Annotated[int, Meta(description="On all pages. 1,000 at most.")]
    most_recent_notification_id: Annotated[int, Meta(description="A number, as in Mastodon.")]
    page_min_id: str
    page_max_id: str
    latest_page_notification_at: Timestamp
    sample_account_ids: list[str]
    status_id: str | UnsetType

    @classmethod
    def of(cls, key: str, members: Members, total: int, highest_id: int) -> Self:
        newest = members[0].row
        return cls(
            group_key=key,
            type=Kind(newest.kind),
            notifications_count=max(total, len(members)),
            most_recent_notification_id=max(highest_id, newest.id),
            page_min_id=str(members[-1].id),
            page_max_id=str(newest.id),
            latest_page_notification_at=timestamp(newest.created_at),
            sample_account_ids=[str(each.row.actor_id) for each in members[:SAMPLE_ACCOUNTS]],
            status_id=str(newest.post_id) if newest.post_id else UNSET,
        )


class GroupedNotificationsEntity(Entity):
    accounts: list[AccountEntity]
    statuses: list[StatusEntity]
    notification_groups: list[NotificationGroupEntity]

    @classmethod
    def of(
        cls, groups: Mapping[str, Members], totals: Mapping[str, tuple[int, int]], origin: Origin
    ) -> Self:
        """Both are by key. `totals` has the size and the highest id of each that is a group."""
        sample = [each for members in groups.values() for each in members[:SAMPLE_ACCOUNTS]]
        accounts = {each.row.actor_id: each.actor.account for each in sample}
        posts = {each.post.id: each.post for each in sample if each.post}
        return cls(
            [AccountEntity.of(account, origin) for account in accounts.values()],
            [StatusEntity.of(post, origin) for post in posts.values()],
            [
                NotificationGroupEntity.of(key, members, *totals.get(key, (0, 0)))
                for key, members in groups.items()
            ],
        )


class CountEntity(Entity):
    count: int
