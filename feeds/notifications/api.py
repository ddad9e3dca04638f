from typing import Self

from msgspec import UNSET, UnsetType
from rest_framework import serializers
from rest_framework.request import Request

from accounts.profiles.entities import AccountEntity
from core.api.entities import Entity, Timestamp
from core.api.views import ApiView, operation
from core.parameters import Distinct, Id, PageParameters, Parameters
from core.text.times import timestamp
from feeds.notifications import selectors, services
from feeds.notifications.selectors import NotificationFilter
from feeds.posts.entities import StatusEntity

MOST_COUNTED = 1_000


class NotificationEntity(Entity):
    id: str
    type: services.Kind
    created_at: Timestamp
    account: AccountEntity
    status: StatusEntity | UnsetType = UNSET

    @classmethod
    def of(cls, notification: selectors.LoadedNotification, origin: str) -> Self:
        return cls(
            str(notification.id),
            services.Kind(notification.kind),
            timestamp(notification.created_at),
            AccountEntity.of(notification.actor.account, origin),
            StatusEntity.of(notification.post, origin) if notification.post else UNSET,
        )


class Filters(Parameters):
    types = Distinct(child=serializers.CharField(max_length=50), max_length=30, default=list)
    exclude_types = Distinct(
        child=serializers.CharField(max_length=50), max_length=30, default=list
    )
    account_id = Id(default=None)


class NotificationPage(PageParameters, Filters):
    pass


class Notifications(ApiView):
    @operation("read:notifications", takes=NotificationPage)
    def get(self, request: Request) -> list[NotificationEntity]:
        """My notifications, newest first."""
        which = self.params_as(NotificationFilter)
        page = selectors.notifications(self.user_id, self.cursor, which)
        return self.paged(page, NotificationEntity.of)


class NotificationDetail(ApiView):
    @operation("read:notifications")
    def get(self, request: Request, notification_id: int) -> NotificationEntity:
        """One of my notifications."""
        notification = selectors.one_notification(self.user_id, notification_id)
        return NotificationEntity.of(notification, self.origin)


class CountParameters(Filters):
    limit = serializers.IntegerField(min_value=1, default=100, help_text="1,000 at most.")


class CountEntity(Entity):
    count: int


class UnreadCount(ApiView):
    @operation("read:notifications", takes=CountParameters)
    def get(self, request: Request) -> CountEntity:
        """How many are newer than my `notifications` marker, up to `limit`."""
        limit = min(self.params["limit"], MOST_COUNTED)
        which = self.params_as(NotificationFilter)
        return CountEntity(selectors.unread_count(self.user_id, limit, which))


class Dismiss(ApiView):
    @operation("write:notifications")
    def post(self, request: Request, notification_id: int) -> None:
        """Remove one notification."""
        services.dismiss(recipient_id=self.user_id, notification_id=notification_id)


class Clear(ApiView):
    @operation("write:notifications")
    def post(self, request: Request) -> None:
        """Remove all my notifications."""
        services.clear(recipient_id=self.user_id)
