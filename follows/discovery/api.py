from typing import Annotated, Self

from rest_framework import serializers
from rest_framework.request import Request

from accounts.profiles.entities import AccountEntity
from core.api.entities import Entity, about
from core.api.origins import Origin
from core.api.views import ApiView, operation
from core.parameters import Parameters
from follows.discovery import services
from follows.discovery.paths import Outcome, path_between
from follows.discovery.suggestions import Source, Suggestion, Suggestions

MAX_SUGGESTIONS = 80
SOURCES = [source.value for source in Source]


class SuggestionReasonEntity(Entity):
    """What ties me to a suggested account."""

    count: Annotated[int, about("How many of my follows follow it.")]
    accounts: Annotated[list[AccountEntity], about("Up to three of them.")]
    shares_followers_with: Annotated[
        AccountEntity | None,
        about("One of my follows, if the source is `similar_to_recently_followed`."),
    ]


class SuggestionEntity(Entity):
    """Someone whom I may know."""

    account: Annotated[AccountEntity, about("One that I neither follow nor have asked to.")]
    source: Annotated[
        str, about("For older apps: `global` for `most_followed`, else `past_interactions`.")
    ]
    sources: Annotated[list[Source], about("Always one: how it was found.")]
    reason: Annotated[SuggestionReasonEntity, about("Which of my follows lead to it.")]

    @classmethod
    def of(cls, suggestion: Suggestion, origin: Origin) -> Self:
        source, reason, like = suggestion.source, suggestion.reason, suggestion.resemblance
        return cls(
            AccountEntity.of(suggestion.relationship.account, origin),
            "global" if source == Source.MOST_FOLLOWED else "past_interactions",
            [source],
            SuggestionReasonEntity(
                reason.count,
                [AccountEntity.of(a, origin) for a in reason.accounts],
                AccountEntity.of(like.account, origin) if like else None,
            ),
        )


class SuggestionParameters(Parameters):
    limit = serializers.IntegerField(min_value=1, default=40, help_text="More than 80 is clamped.")
    only = serializers.ChoiceField(SOURCES, required=False, help_text="One source alone.")


class SuggestionView(ApiView):
    @property
    def suggestions(self) -> list[Suggestion]:
        sources = [Source(self.params["only"])] if "only" in self.params else list(Source)
        return Suggestions(self.user_id).take(min(self.params["limit"], MAX_SUGGESTIONS), sources)


class SuggestionList(SuggestionView):
    @operation("read", takes=SuggestionParameters)
    def get(self, request: Request) -> list[SuggestionEntity]:
        """Whom my follows and accounts like me follow, then my followers, then popular accounts."""
        return [SuggestionEntity.of(each, self.origin) for each in self.suggestions]


class SuggestedAccounts(SuggestionView):
    @operation("read", takes=SuggestionParameters)
    def get(self, request: Request) -> list[AccountEntity]:
        """The same accounts as in v2, without their reasons."""
        return [AccountEntity.of(s.relationship.account, self.origin) for s in self.suggestions]


class DismissSuggestion(ApiView):
    @operation("read", "write:accounts")
    def delete(self, request: Request, account_id: int) -> None:
        """Never suggest an account again."""
        services.dismiss(account_id=self.user_id, target_id=account_id)


class PathEntity(Entity):
    """How I am connected to an account."""

    outcome: Annotated[
        Outcome, about("`gave_up` if the search grew too large, so that a chain may still exist.")
    ]
    accounts: Annotated[list[AccountEntity], about("From me to it, if one was found.")]


class ShortestPath(ApiView):
    @operation("read:follows")
    def get(self, request: Request, account_id: int) -> PathEntity:
        """The shortest chain of follows from me to an account, of six at most."""
        path = path_between(self.user_id, account_id)
        accounts = [AccountEntity.of(each, self.origin) for each in path.accounts]
        return PathEntity(path.outcome, accounts)
