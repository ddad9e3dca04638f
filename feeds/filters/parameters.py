from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone
from rest_framework import serializers

from core.parameters import Distinct, Flag, Id, Parameters, Rows, Text
from feeds.filters.services import MAX_KEYWORDS
from feeds.models import MAX_KEYWORD_LENGTH, Filter, FilterContext

LONGEST_SECONDS = 10 * 366 * 24 * 60 * 60
KEYWORD_HELP = "A word or phrase to catch, whatever its letter case or accents."
WHOLE_WORD_HELP = "Catch nothing inside a longer word."
TITLE_HELP = "What a folded post shows instead."


def end_after(seconds: int) -> datetime | None:
    return timezone.now() + timedelta(seconds=seconds) if seconds else None


def _contexts(*, required: bool) -> Distinct:
    return Distinct(
        source="contexts",
        child=serializers.ChoiceField(FilterContext.values),
        allow_empty=False,
        max_length=2 * len(FilterContext),
        required=required,
        help_text="Where it applies. `home` covers lists too, and `public` search.",
    )


class Expiring(Parameters):
    expires_in = serializers.IntegerField(
        min_value=0,
        max_value=LONGEST_SECONDS,
        required=False,
        help_text="Seconds. Null, empty or 0 is never.",
    )

    def to_internal_value(self, data: dict[str, Any]) -> Any:
        given = super().to_internal_value(data)
        if "expires_in" in data:
            given["expires_at"] = end_after(given.pop("expires_in", 0))
        return given


class KeywordChanges(Parameters):
    keyword = Text(MAX_KEYWORD_LENGTH, source="text", help_text=KEYWORD_HELP)
    whole_word = Flag(
        source="is_whole_word", required=False, help_text=f"{WHOLE_WORD_HELP} True for a new one."
    )


class NewKeyword(KeywordChanges):
    keyword = Text(MAX_KEYWORD_LENGTH, source="text", required=True, help_text=KEYWORD_HELP)


class KeywordRow(KeywordChanges):
    id = Id(required=False, help_text="Of a keyword to change or remove.")
    _destroy = Flag(
        source="is_removed", required=False, help_text="Remove the keyword that `id` names."
    )


class FilterChanges(Expiring):
    title = Text(MAX_KEYWORD_LENGTH, allow_blank=False, help_text=TITLE_HELP)
    context = _contexts(required=False)  # type: ignore[assignment]  # The metaclass moves it aside.
    filter_action = serializers.ChoiceField(
        Filter.Action.values,
        source="action",
        required=False,
        help_text="`warn` (for a new one) folds a post, `blur` its media. `hide` leaves it out.",
    )
    keywords_attributes = Rows(
        source="keywords",
        child=KeywordRow(),
        max_length=MAX_KEYWORDS,
        required=False,
        help_text="Keywords to add, change or remove. The others stay.",
    )

    def validate_keywords_attributes(self, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Apps send the empty last row of their form."""
        return [row for row in rows if "id" in row or row.get("text")]


class NewFilter(FilterChanges):
    title = Text(MAX_KEYWORD_LENGTH, required=True, help_text=TITLE_HELP)
    context = _contexts(required=True)


class PostToFilter(Parameters):
    status_id = Id(source="post_id", help_text="A post to catch, whatever its words.")


class PhraseChanges(Expiring):
    phrase = Text(MAX_KEYWORD_LENGTH, source="text", allow_blank=False, help_text=KEYWORD_HELP)
    context = _contexts(required=False)  # type: ignore[assignment]  # As above.
    irreversible = Flag(required=False, help_text="Hide, where it would fold.")
    whole_word = Flag(source="is_whole_word", required=False, help_text=WHOLE_WORD_HELP)


class NewPhrase(PhraseChanges):
    phrase = Text(MAX_KEYWORD_LENGTH, source="text", required=True, help_text=KEYWORD_HELP)
    context = _contexts(required=True)
    whole_word = Flag(source="is_whole_word", default=False, help_text=WHOLE_WORD_HELP)
