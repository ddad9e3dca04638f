from rest_framework.request import Request

from core.api.views import ApiView, operation
from core.parameters import PageParameters
from feeds.posts.parameters import NewTime
from feeds.posts.scheduled import selectors, services
from feeds.posts.scheduled.entities import ScheduledStatusEntity


class ScheduledStatuses(ApiView):
    default_limit = 20

    @operation("read:statuses", takes=PageParameters)
    def get(self, request: Request) -> list[ScheduledStatusEntity]:
        """My scheduled posts, and those that could not be sent."""
        page = selectors.scheduled_posts(self.user_id, self.cursor)
        return self.paged(page, ScheduledStatusEntity.of)


class ScheduledStatusDetail(ApiView):
    @operation("read:statuses")
    def get(self, request: Request, scheduled_id: int) -> ScheduledStatusEntity:
        """One of them."""
        found = selectors.one_scheduled_post(self.user_id, scheduled_id)
        return ScheduledStatusEntity.of(found, self.origin)

    @operation("write:statuses", takes=NewTime)
    def put(self, request: Request, scheduled_id: int) -> ScheduledStatusEntity:
        """Give it another time."""
        row = services.reschedule(author_id=self.user_id, scheduled_id=scheduled_id, **self.params)
        return ScheduledStatusEntity.of(selectors.loaded([row])[0], self.origin)

    @operation("write:statuses")
    def delete(self, request: Request, scheduled_id: int) -> None:
        """Cancel it."""
        services.cancel(author_id=self.user_id, scheduled_id=scheduled_id)
