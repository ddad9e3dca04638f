"""People one may know. Each source proposes ids; who may be offered is judged at read time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from functools import cached_property
from itertools import islice

from django.conf import settings
from django.utils import timezone

from accounts.counts.selectors import most_followed_ids, read_counts
from core.db.paging import CANDIDATE_BUDGET, LARGEST_ROUND, Window
from follows.discovery import graph, ranking
from follows.discovery.reasons import Reason, reasons
from follows.index.selectors import hidden_among
from follows.index.sets import Followers, Following
from follows.models import Dismissal
from follows.relations.selectors import Relationship, relationships_by_id

QUIET_TOO_LONG = timedelta(days=365)
LATEST_FOLLOWERS = 500


class Source(StrEnum):
    FRIENDS_OF_FRIENDS = "friends_of_friends"
    FOLLOWS_YOU = "follows_you"
    MOST_FOLLOWED = "most_followed"


@dataclass(frozen=True, slots=True)
class Suggestion:
    relationship: Relationship
    source: Source
    reason: Reason


def may_offer(other: Relationship) -> bool:
    account = other.account
    last_seen = account.counts.last_post_at or account.created_at
    return (
        account.discoverable
        and not (account.suspended or other.mine.has_follow_row or other.is_muted_or_blocked)
        and timezone.now() - last_seen <= QUIET_TOO_LONG
    )


class Suggestions:
    """For one request. It reads the viewer's follows once, and offers nobody twice."""

    def __init__(self, viewer_id: int) -> None:
        self.viewer_id = viewer_id
        self._offered: set[int] = set()

    def take(self, limit: int, sources: Sequence[Source] = tuple(Source)) -> list[Suggestion]:
        """Each source in turn fills what room is left."""
        fit = self._fit(self._candidates(sources), first_round=limit)
        found: list[Suggestion] = []
        size = limit
        while len(found) < limit and (some := list(islice(fit, size))):
            why = reasons(self.viewer_id, self._connector_ids, [each.account for each, _ in some])
            found += [
                Suggestion(each, source, why.get(each.account.id, Reason()))
                for each, source in some
                # The graph database may still hold an old follow.
                if source != Source.FRIENDS_OF_FRIENDS or each.account.id in why
            ][: limit - len(found)]
            size = min(2 * size, LARGEST_ROUND)
        self._offered.update(each.relationship.account.id for each in found)
        return found

    def _candidates(self, sources: Sequence[Source]) -> Iterator[tuple[int, Source]]:
        """A source is asked only when those before it have run out."""
        propose: dict[Source, Callable[[], list[int]]] = {
            Source.FRIENDS_OF_FRIENDS: self._friends_of_friends,
            Source.FOLLOWS_YOU: self._latest_followers,
            Source.MOST_FOLLOWED: lambda: most_followed_ids(CANDIDATE_BUDGET),
        }
        used = self._circle | self._offered
        for source in sources:
            ids = [id for id in propose[source]() if id not in used][:CANDIDATE_BUDGET]
            used.update(ids)
            yield from ((id, source) for id in self._undismissed(ids))

    def _fit(
        self, candidates: Iterator[tuple[int, Source]], *, first_round: int
    ) -> Iterator[tuple[Relationship, Source]]:
        size = first_round
        while sources := dict(islice(candidates, size)):
            loaded = relationships_by_id(self.viewer_id, sources).values()
            yield from ((each, sources[each.account.id]) for each in loaded if may_offer(each))
            size = min(2 * size, LARGEST_ROUND)

    def _friends_of_friends(self) -> list[int]:
        if not (latest := self._connector_ids[: ranking.MAX_CONNECTORS]):
            return []
        counts = {id: each.following for id, each in read_counts(latest).items()}
        chosen = ranking.choose_connectors(counts)
        limit = max(ranking.MAX_STEPS, settings.SOCIALGRAPH_MAX_FOLLOWS)
        steps = graph.ask(self.viewer_id, lambda source: source.step(chosen, limit=limit))
        return ranking.rank(self._circle, {id: set(ids) for id, ids in steps.items()})

    def _latest_followers(self) -> list[int]:
        return list(Followers(self.viewer_id).window(Window(LATEST_FOLLOWERS)).values())

    def _undismissed(self, ids: list[int]) -> list[int]:
        if not ids:
            return []
        own = Dismissal.objects.filter(account_id=self.viewer_id)
        dismissed = set(own.filter(target_id__in=ids).values_list("target_id", flat=True))
        return [id for id in ids if id not in dismissed]

    @cached_property
    def _followee_ids(self) -> list[int]:
        """Latest first."""
        follows = Following(self.viewer_id).everyone()
        return [follows[id] for id in sorted(follows, reverse=True)]

    @cached_property
    def _circle(self) -> set[int]:
        return {self.viewer_id, *self._followee_ids}

    @cached_property
    def _connector_ids(self) -> list[int]:
        hidden = hidden_among(self.viewer_id, self._followee_ids)
        return [id for id in self._followee_ids if id not in hidden]
