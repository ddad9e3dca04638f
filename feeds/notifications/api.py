from rest_framework.request import Request

from accounts.profiles.entities import AccountEntity
from core.api.views import ApiView, operation
from core.db.paging import Cursor, Page
from core.parameters import PageParameters
from feeds.notifications import parameters, selectors, services
from feeds.notifications.entities import (
    SAMPLE_ACCOUNTS,
    CountEntity,
    GroupedNotificationsEntity,
    NotificationEntity,
)
from feeds.notifications.groups import Members, groups, key_of, named_by
from feeds.notifications.parameters import filter_of
from feeds.notifications.rows import Group, NotificationFilter
from feeds.notifications.selectors import LoadedNotification


class Notifications(ApiView):
    @operation("read:notifications", takes=parameters.NotificationPage)
    def get(self, request: Request) -> list[NotificationEntity]:
        """My notifications, newest first."""
        page = selectors.notifications(self.user_id, self.cursor, filter_of(self.params))
        return self.paged(page, NotificationEntity.of)


class NotificationDetail(ApiView):
    @operation("read:notifications")
    def get(self, request: Request, notification_id: int) -> NotificationEntity:
        """One of my notifications."""
        notification = selectors.one_notification(self.user_id, notification_id)
        return NotificationEntity.of(notification, self.origin)


class UnreadCount(ApiView):
    @operation("read:notifications", takes=parameters.Counting)
    def get(self, request: Request) -> CountEntity:
        """How many are newer than my `notifications` marker, up to `limit`."""
        limit, which = self.params["limit"], filter_of(self.params)
        return CountEntity(len(selectors.unread(self.user_id, Cursor(limit), which)))


class Dismiss(ApiView):
    @operation("write:notifications")
    def post(self, request: Request, notification_id: int) -> None:
        """Remove one notification."""
        services.dismiss(recipient_id=self.user_id, which=notification_id)


class Clear(ApiView):
    @operation("write:notifications")
    def post(self, request: Request) -> None:
        """Remove all my notifications."""
        services.clear(recipient_id=self.user_id)


class GroupView(ApiView):
    def members(self, group_key: str, cursor: Cursor) -> Page[LoadedNotification]:
        """One page of a group's notifications. Raises `NotFound` if it has none."""
        if not isinstance(which := named_by(group_key), Group):
            return Page([selectors.one_notification(self.user_id, which)])
        page = selectors.notifications(self.user_id, cursor, NotificationFilter(group=which))
        if not page.items and cursor == Cursor(cursor.limit):
            raise selectors.no_such_notification()
        return page

    def results(self, by_key: dict[str, Members]) -> GroupedNotificationsEntity:
        keys = {which: key for key in by_key if isinstance(which := named_by(key), Group)}
        totals = selectors.rows_of(self.user_id).totals(keys)
        by_group = {keys[group]: total for group, total in totals.items()}
        return GroupedNotificationsEntity.of(by_key, by_group, self.origin)


class Groups(GroupView):
    @operation("read:notifications", takes=parameters.GroupPage)
    def get(self, request: Request) -> GroupedNotificationsEntity:
        """My notifications, with each day's follows, and likes and reposts of a post, as one."""
        grouped = self.params["grouped_types"]
        page = groups(self.user_id, self.cursor, filter_of(self.params), grouped)
        self.link_pages(page)
        return self.results({key_of(members[0].row, grouped): members for members in page})


class GroupDetail(GroupView):
    @operation("read:notifications")
    def get(self, request: Request, group_key: str) -> GroupedNotificationsEntity:
        """One group of my notifications."""
        return self.results({group_key: self.members(group_key, Cursor(SAMPLE_ACCOUNTS)).items})


class GroupAccounts(GroupView):
    @operation("read:notifications", takes=PageParameters)
    def get(self, request: Request, group_key: str) -> list[AccountEntity]:
        """The accounts in a group, latest first."""
        page = self.members(group_key, self.cursor)
        return self.paged(page, lambda each, origin: AccountEntity.of(each.actor.account, origin))


class DismissGroup(ApiView):
    @operation("write:notifications")
    def post(self, request: Request, group_key: str) -> None:
        """Remove a group's notifications."""
        services.dismiss(recipient_id=self.user_id, which=named_by(group_key))


class ClearGroups(ApiView):
    @operation("write:notifications")
    def post(self, request: Request) -> None:
        """Remove all my notifications."""
        services.clear(recipient_id=self.user_id)


class UnreadGroupCount(ApiView):
    @operation("read:notifications", takes=parameters.GroupCounting)
    def get(self, request: Request) -> CountEntity:
        """How many groups my latest 1,000 unread notifications make, up to `limit`."""
        unread = selectors.unread(
            self.user_id, Cursor(parameters.MOST_COUNTED), filter_of(self.params)
        )
        keys = {key_of(row, self.params["grouped_types"]) for row in unread}
        return CountEntity(min(len(keys), self.params["limit"]))
