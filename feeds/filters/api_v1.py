"""Mastodon's older filters, each of which is one keyword of a filter, under the keyword's id."""

from typing import Annotated, Any, Self, cast

from django.utils.translation import gettext as _
from rest_framework.request import Request

from core.api.entities import Entity, Timestamp, about
from core.api.views import ApiView, operation
from core.errors import Refused
from core.text.times import timestamp
from feeds.filters import parameters, selectors, services
from feeds.filters.api import READ, WRITE
from feeds.models import Filter, FilterContext
from feeds.posts.feed_settings import CachedFilter, CachedKeyword


class PhraseEntity(Entity):
    """One keyword, with the terms of its filter."""

    id: Annotated[str, about("The keyword's id, and not its filter's.")]
    phrase: Annotated[str, about("What it catches, whatever the letter case or accents.")]
    context: Annotated[list[FilterContext], about("Where its filter applies.")]
    expires_at: Annotated[Timestamp | None, about("When its filter stops. Null is never.")]
    irreversible: Annotated[bool, about("Whether it hides posts, rather than folding them.")]
    whole_word: Annotated[bool, about("Whether it catches nothing inside a longer word.")]

    @classmethod
    def of(cls, own: CachedFilter, keyword: CachedKeyword) -> Self:
        return cls(
            str(keyword.id),
            keyword.text,
            list(map(FilterContext, own.contexts)),
            timestamp(own.expires_at) if own.expires_at else None,
            own.action == Filter.Action.HIDE,
            keyword.is_whole_word,
        )


class Phrases(ApiView):
    @operation(READ)
    def get(self, request: Request) -> list[PhraseEntity]:
        """Each keyword of each of my filters."""
        filters = selectors.filters_of(self.user_id)
        return [PhraseEntity.of(own, keyword) for own in filters for keyword in own.keywords]

    @operation(WRITE, takes=parameters.NewPhrase)
    def post(self, request: Request) -> PhraseEntity:
        """Make a filter of one keyword."""
        keyword, fields = _split(self.params, was_hiding=False)
        id = services.create_filter(
            account_id=self.user_id, title=keyword["text"], keywords=[keyword], **fields
        )
        own = selectors.own_filter(self.user_id, id)
        return PhraseEntity.of(own, own.keywords[0])


class PhraseDetail(ApiView):
    @operation(READ)
    def get(self, request: Request, keyword_id: int) -> PhraseEntity:
        """A keyword of one of my filters."""
        return PhraseEntity.of(*selectors.own_keyword(self.user_id, keyword_id))

    @operation(WRITE, takes=parameters.PhraseChanges)
    def put(self, request: Request, keyword_id: int) -> PhraseEntity:
        """Change a keyword and, if it is alone there, its filter."""
        own, old = selectors.own_keyword(self.user_id, keyword_id)
        keyword, fields = _split(self.params, was_hiding=own.action == Filter.Action.HIDE)
        if own.keywords[1:]:
            _require_same(own, fields)
        elif own.title == old.text:
            fields["title"] = keyword.get("text", old.text)
        keyword["id"] = keyword_id
        services.change_filter(
            account_id=self.user_id, filter_id=own.id, keywords=[keyword], **fields
        )
        return self.get(request, keyword_id)

    @operation(WRITE)
    def delete(self, request: Request, keyword_id: int) -> None:
        """Delete a keyword, and its filter if that is then empty."""
        services.remove_keyword(
            account_id=self.user_id, keyword_id=keyword_id, with_empty_filter=True
        )


def _split(
    given: dict[str, Any], *, was_hiding: bool
) -> tuple[services.KeywordChange, dict[str, Any]]:
    """What is the keyword's, and what its filter's."""
    fields = dict(given)
    keyword = {name: fields.pop(name) for name in ("text", "is_whole_word") if name in fields}
    if fields.pop("irreversible", was_hiding) != was_hiding:
        fields["action"] = Filter.Action.FOLD if was_hiding else Filter.Action.HIDE
    return cast(services.KeywordChange, keyword), fields


def _require_same(own: CachedFilter, fields: dict[str, Any]) -> None:
    """An older app cannot know that it would change other keywords too."""
    contexts, end = fields.get("contexts", own.contexts), fields.get("expires_at", own.expires_at)
    if "action" in fields or set(contexts) != set(own.contexts) or end != own.expires_at:
        message = _("The filter “%(title)s” has other words too. Change it on the site.")
        raise Refused(message, title=own.title)
