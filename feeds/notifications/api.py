from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.profiles.entities import AccountSerializer, account_json
from feeds.notifications import selectors, services
from feeds.posts.entities import StatusSerializer, status_json
from socialgraph.core.api.formats import EmptySerializer, Json, timestamp
from socialgraph.core.api.parameters import Distinct, Id, PageParameters, Parameters
from socialgraph.core.api.views import ApiView, operation

MOST_COUNTED = 1_000


def notification_json(notice: selectors.Notice, origin: str) -> Json:
    status = {"status": status_json(notice.entry, origin)} if notice.entry else {}
    return {
        "id": str(notice.id),
        "type": notice.kind,
        "created_at": timestamp(notice.created_at),
        "account": account_json(notice.actor.account, origin),
        **status,
    }


class NotificationSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    type = serializers.ChoiceField(services.Kind.values)
    created_at = serializers.DateTimeField()
    account = AccountSerializer()
    status = StatusSerializer(required=False)


class Filters(Parameters):
    types = Distinct(child=serializers.CharField(max_length=50), max_length=30, default=list)
    exclude_types = Distinct(
        child=serializers.CharField(max_length=50), max_length=30, default=list
    )
    account_id = Id(default=None)


class NotificationPage(PageParameters, Filters):
    pass


class FilteredView(ApiView):
    @property
    def which(self) -> selectors.NoticeFilter:
        return selectors.NoticeFilter(**self.params_for(selectors.NoticeFilter))


class Notifications(FilteredView):
    @operation(
        "read:notifications", takes=NotificationPage, gives=NotificationSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        """My notifications, newest first."""
        page = selectors.notices(self.user_id, self.cursor(default_limit=40), self.which)
        return self.paged(page, notification_json)


class NotificationDetail(ApiView):
    @operation("read:notifications", gives=NotificationSerializer)
    def get(self, request: Request, notification_id: int) -> Response:
        """One of my notifications."""
        notice = selectors.notice(self.user_id, notification_id)
        return Response(notification_json(notice, self.origin))


class CountParameters(Filters):
    limit = serializers.IntegerField(min_value=1, default=100, help_text="1,000 at most.")


class CountSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()


class UnreadCount(FilteredView):
    @operation("read:notifications", takes=CountParameters, gives=CountSerializer)
    def get(self, request: Request) -> Response:
        """How many are newer than my `notifications` marker, up to `limit`."""
        limit = min(self.params["limit"], MOST_COUNTED)
        return Response({"count": selectors.unread_count(self.user_id, limit, self.which)})


class Dismiss(ApiView):
    @operation("write:notifications", gives=EmptySerializer)
    def post(self, request: Request, notification_id: int) -> Response:
        """Remove one notification."""
        services.dismiss(recipient_id=self.user_id, notification_id=notification_id)
        return Response({})


class Clear(ApiView):
    @operation("write:notifications", gives=EmptySerializer)
    def post(self, request: Request) -> Response:
        """Remove all my notifications."""
        services.clear(recipient_id=self.user_id)
        return Response({})
