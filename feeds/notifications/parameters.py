from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from core.api.account_ids import AccountId
from core.parameters import Distinct, PageParameters, Parameters
from feeds.models import Notification
from feeds.notifications.groups import GROUPED
from feeds.notifications.rows import Kind, NotificationFilter

MOST_COUNTED = 1_000
USUAL_KINDS = [kind for kind in Kind.values if kind not in Notification.OUR_OWN_KINDS]


def _kinds(**options: Any) -> Distinct:
    return Distinct(child=serializers.CharField(max_length=50), max_length=30, **options)


class Filters(Parameters):
    types = _kinds(
        default=list,
        help_text="Only these kinds. One that Mastodon lacks comes only if it is named.",
    )
    exclude_types = _kinds(
        default=list, help_text="Kinds to leave out, even if `types` names them."
    )
    account_id = AccountId(default=None, help_text="Only those from this account.")


def filter_of(given: Mapping[str, Any]) -> NotificationFilter:
    """From what `Filters` validated."""
    kinds = set(Kind.values).intersection(given["types"] or USUAL_KINDS)
    return NotificationFilter(kinds - set(given["exclude_types"]), given["account_id"])


class NotificationPage(PageParameters, Filters):
    pass


class Counting(Filters):
    limit = serializers.IntegerField(min_value=1, default=100, help_text="1,000 at most.")

    def validate_limit(self, limit: int) -> int:
        return min(limit, MOST_COUNTED)


class Grouping(Parameters):
    grouped_types = _kinds(
        default=GROUPED,
        help_text="Which of `favourite`, `reblog` and `follow` to group. By default, all.",
    )


class GroupPage(NotificationPage, Grouping):
    pass


class GroupCounting(Counting, Grouping):
    pass
