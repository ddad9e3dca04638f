"""Mastodon's Notification, and its groups."""

from collections.abc import Mapping
from typing import Annotated, Self

from msgspec import UNSET, UnsetType

from accounts.profiles.entities import AccountEntity
from core.api.entities import Entity, Timestamp, about
from core.api.origins import Origin
from core.text.times import timestamp
from feeds.notifications.groups import Members, key_of
from feeds.notifications.rows import Kind
from feeds.notifications.selectors import LoadedNotification
from feeds.posts.entities import StatusEntity

SAMPLE_ACCOUNTS = 8


class NotificationEntity(Entity):
    """Something that I am told of."""

    id: Annotated[str, about("Higher for a later one, and good as a cursor.")]
    type: Annotated[
        Kind, about("What happened. A kind that Mastodon lacks is listed only if `types` names it.")
    ]
    group_key: Annotated[str, about("Its group in `/api/v2/notifications`.")]
    created_at: Annotated[Timestamp, about("When it happened.")]
    account: Annotated[AccountEntity, about("Who did it. My own, if it comes from the site.")]
    status: Annotated[StatusEntity | UnsetType, about("The post that it is about, if any.")] = UNSET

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
    """A UTC day's follows, or its likes or reposts of one post, or a lone notification."""

    group_key: Annotated[str, about("Names it in routes. A group can go on over several pages.")]
    type: Annotated[Kind, about("The kind of all its notifications.")]
    notifications_count: Annotated[int, about("On all pages. 1,000 at most.")]
    most_recent_notification_id: Annotated[
        int, about("Its latest, on any page. A number, as in Mastodon.")
    ]
    page_min_id: Annotated[str, about("Its oldest notification on this page.")]
    page_max_id: Annotated[str, about("Its newest notification on this page.")]
    latest_page_notification_at: Annotated[Timestamp, about("The time of `page_max_id`.")]
    sample_account_ids: Annotated[
        list[str], about("Its latest eight on this page, each to be found in `accounts`.")
    ]
    status_id: Annotated[
        str | UnsetType, about("The post that it is about, if any, to be found in `statuses`.")
    ]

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
    """Groups of notifications, with the accounts and posts that they name."""

    accounts: Annotated[list[AccountEntity], about("Those in any `sample_account_ids`, each once.")]
    statuses: Annotated[list[StatusEntity], about("Those in any `status_id`, each once.")]
    notification_groups: Annotated[list[NotificationGroupEntity], about("Newest first.")]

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
    """How much is unread."""

    count: Annotated[int, about("It stops at `limit`.")]
