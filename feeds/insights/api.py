from collections.abc import Sequence
from typing import Annotated

from rest_framework.request import Request

from accounts.profiles.selectors import account_by_id
from core.api.account_ids import AccountIds
from core.api.entities import Day, Entity, about
from core.api.views import ApiView, operation
from core.parameters import Parameters
from feeds.insights.audience import MAX_ACCOUNTS, audience_of
from feeds.insights.selectors import insights_of


class AudienceParameters(Parameters):
    id = AccountIds(
        max_length=MAX_ACCOUNTS,
        allow_empty=False,
        help_text="The accounts whose followers to count. Also spelled `id[]`.",
    )


class AudienceEntity(Entity):
    """The followers of several accounts together."""

    count: Annotated[
        int, about("Each follower counts once. An unfollow may still count until the night.")
    ]
    complete: Annotated[bool, about("If not, `count` is too low. Ask again shortly.")]
    account_ids: Annotated[list[str], about("Those counted: none that hides its lists.")]
    approximate: Annotated[bool, about("Always true.")] = True


class Audience(ApiView):
    @operation("read:accounts", takes=AudienceParameters)
    def get(self, request: Request) -> AudienceEntity:
        """About how many distinct followers up to 20 accounts have together."""
        audience = audience_of(self.user_id, self.params["id"])
        ids = [str(account.id) for account in audience.accounts]
        return AudienceEntity(audience.size, audience.is_complete, ids)


class DayEntity(Entity):
    """My figures for one day."""

    day: Annotated[Day, about("In UTC.")]
    followers: Annotated[int, about("How many I had at its end or, for today, have now.")]
    views: Annotated[int, about("About how often others were shown my posts.")]


class InsightsEntity(Entity):
    """My own figures."""

    days: Annotated[list[DayEntity], about("The last 30, ending with today.")]
    viewers_this_week: Annotated[
        int | None,
        about("Distinct signed-in ones since Monday, UTC. Null while the cache is down."),
    ]
    approximate: Annotated[
        Sequence[str], about("Always the same: the figures that are estimates.")
    ] = ("views", "viewers_this_week")


class OwnInsights(ApiView):
    @operation("read:accounts")
    def get(self, request: Request) -> InsightsEntity:
        """My followers and views on each of 30 UTC days, and my distinct viewers this week."""
        insights = insights_of(account_by_id(self.user_id))
        days = [
            DayEntity(each.day.isoformat(), each.followers, each.views) for each in insights.days
        ]
        return InsightsEntity(days, insights.viewers_this_week)
