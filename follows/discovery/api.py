from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.profiles.entities import AccountSerializer, account_json
from follows.discovery import services
from follows.discovery.paths import Outcome, path_between
from follows.discovery.suggestions import Source, Suggestion, Suggestions
from socialgraph.core.api.formats import EmptySerializer, Json
from socialgraph.core.api.parameters import Parameters
from socialgraph.core.api.views import ApiView, operation

MAX_SUGGESTIONS = 80
SOURCES = [source.value for source in Source]


def suggestion_json(suggestion: Suggestion, origin: str) -> Json:
    reason = suggestion.reason
    return {
        "account": account_json(suggestion.relationship.account, origin),
        "source": "global" if suggestion.source == Source.MOST_FOLLOWED else "past_interactions",
        "sources": [suggestion.source],
        "reason": {
            "count": reason.count,
            "accounts": [account_json(each, origin) for each in reason.accounts],
        },
    }


class ReasonSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(help_text="How many of my follows follow it.")
    accounts = AccountSerializer(many=True, help_text="Up to three of them.")


class SuggestionSerializer(serializers.Serializer[Any]):
    account = AccountSerializer()
    source = serializers.CharField()  # type: ignore[assignment]  # The metaclass moves it aside.
    sources = serializers.ListField(child=serializers.ChoiceField(SOURCES))
    reason = ReasonSerializer()


class SuggestionParameters(Parameters):
    limit = serializers.IntegerField(min_value=1, default=40, help_text="More than 80 is clamped.")
    only = serializers.ChoiceField(SOURCES, required=False, help_text="One source alone.")


class SuggestionView(ApiView):
    @property
    def suggestions(self) -> list[Suggestion]:
        sources = [Source(self.params["only"])] if "only" in self.params else list(Source)
        return Suggestions(self.user_id).take(min(self.params["limit"], MAX_SUGGESTIONS), sources)


class SuggestionList(SuggestionView):
    @operation("read", takes=SuggestionParameters, gives=SuggestionSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Friends of friends, then followers whom I do not follow back, then popular accounts."""
        return Response([suggestion_json(each, self.origin) for each in self.suggestions])


class SuggestedAccounts(SuggestionView):
    @operation("read", takes=SuggestionParameters, gives=AccountSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The same accounts as in v2, without their reasons."""
        accounts = (each.relationship.account for each in self.suggestions)
        return Response([account_json(each, self.origin) for each in accounts])


class DismissSuggestion(ApiView):
    @operation("read", "write:accounts", gives=EmptySerializer)
    def delete(self, request: Request, account_id: int) -> Response:
        """Never suggest an account again."""
        services.dismiss(account_id=self.user_id, target_id=account_id)
        return Response({})


class PathSerializer(serializers.Serializer[Any]):
    outcome = serializers.ChoiceField([outcome.value for outcome in Outcome])
    accounts = AccountSerializer(many=True, help_text="From me to it, if a path was found.")


class ShortestPath(ApiView):
    @operation("read:follows", gives=PathSerializer)
    def get(self, request: Request, account_id: int) -> Response:
        """The shortest chain of follows from me to an account, of six at most."""
        path = path_between(self.user_id, account_id)
        accounts = [account_json(each, self.origin) for each in path.accounts]
        return Response({"outcome": path.outcome, "accounts": accounts})
