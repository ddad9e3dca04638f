from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta
from rest_framework.request import Request

from accounts.profiles.selectors import account_by_id
from core.api.account_ids import AccountIds
from core.api.entities import Entity
from core.api.views import ApiView, operation
from core.parameters import Parameters
from feeds.insights.audience import MAX_ACCOUNTS, audience_of
from feeds.insights.selectors import Day, insights_of


class AudienceParameters(Parameters):
    id = AccountIds(max_length=MAX_ACCOUNTS, allow_empty=False, help_text="Also spelled `id[]`.")


class AudienceEntity(Entity):
    count: int
    complete: Annotated[bool, Meta(description="If not, `count` is too low. Ask again shortly.")]
    account_ids: Annotated[list[str], Meta(description="Those counted: none that hides its lists.")]
    approximate: bool = True


class Audience(ApiView):
    @operation("read:accounts", takes=AudienceParameters)
    def get(self, request: Request) -> AudienceEntity:
        """About how many distinct followers up to 20 accounts have together."""
        audience = audience_of(self.user_id, self.params["id"])
        ids = [str(account.id) for account in audience.accounts]
        return AudienceEntity(audience.size, audience.is_complete, ids)


class InsightsEntity(Entity):
    days: list[Day]
    viewers_this_week: int | None
    approximate: Sequence[str] = ("views", "viewers_this_week")


class OwnInsights(ApiView):
    @operation("read:accounts")
    def get(self, request: Request) -> InsightsEntity:
        """My followers and views on each of 30 UTC days, and my distinct viewers this week."""
        insights = insights_of(account_by_id(self.user_id))
        return InsightsEntity(insights.days, insights.viewers_this_week)
