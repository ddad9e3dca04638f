from rest_framework.request import Request

from core.api.views import ApiView, operation
from socialgraph.community.announcements import selectors, services
from socialgraph.community.announcements.entities import AnnouncementEntity


class Announcements(ApiView):
    @operation()
    def get(self, request: Request) -> list[AnnouncementEntity]:
        """The latest 20 announcements that have not ended, oldest first."""
        current = reversed(selectors.current(self.user_id))
        return [AnnouncementEntity.of(*each, self.origin) for each in current]


class DismissAnnouncement(ApiView):
    @operation("write:accounts")
    def post(self, request: Request, announcement_id: int) -> None:
        """Mark an announcement as read."""
        services.dismiss(account_id=self.user_id, announcement_id=announcement_id)
