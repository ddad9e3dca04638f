"""People one may know. Each source proposes ids; who may be offered is judged at read time."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from functools import cached_property
from itertools import islice

from django.utils import timezone

from accounts.counts.selectors import most_followed_ids
from core.db import sql
from core.db.paging import CANDIDATE_BUDGET, LARGEST_ROUND, Window
from follows.discovery import graph, ranking
from follows.discovery.network import SiteNetwork
from follows.discovery.reasons import Reason, Resemblance, reasons, resemblances
from follows.index.selectors import hidden_among
from follows.index.sets import Followers, Following
from follows.relations.selectors import Relationship, relationships_by_id

QUIET_TOO_LONG = timedelta(days=365)
LATEST_FOLLOWERS = 500

_DISMISSED = "SELECT array_agg(target_id) FROM dismissal WHERE account_id = %s"


class Source(StrEnum):
    FRIENDS_OF_FRIENDS = "friends_of_friends"
    SIMILAR = "similar_to_recently_followed"
    FOLLOWS_YOU = "follows_you"
    MOST_FOLLOWED = "most_followed"


# These two share one ranking.
RANKED = frozenset({Source.FRIENDS_OF_FRIENDS, Source.SIMILAR})


@dataclass(frozen=True, slots=True)
class Suggestion:
    relationship: Relationship
    source: Source
    reason: Reason
    resemblance: Resemblance | None

    @property
    def is_confirmed(self) -> bool:
        """Whether SQL bears its source out: the graph database may still hold an old follow."""
        if self.source == Source.FRIENDS_OF_FRIENDS:
            return self.reason.count > 0
        return self.source != Source.SIMILAR or self.resemblance is not None


def may_offer(other: Relationship) -> bool:
    account = other.account
    last_seen = account.counts.last_post_at or account.created_at
    return (
        account.discoverable
        and not account.is_topic
        and not (account.suspended or other.mine.has_follow_row or other.is_muted_or_blocked)
        and timezone.now() - last_seen <= QUIET_TOO_LONG
    )


class Suggestions:
    """For one request. It reads the viewer's follows once, and offers nobody twice."""

    def __init__(self, viewer_id: int) -> None:
        self.viewer_id = viewer_id
        self._offered: set[int] = set()

    def take(self, limit: int, sources: Collection[Source] = tuple(Source)) -> list[Suggestion]:
        """Each source in turn fills what room is left."""
        fit = self._fit(self._candidates(sources), first_round=limit)
        found: list[Suggestion] = []
        size = limit
        while len(found) < limit and (some := list(islice(fit, size))):
            confirmed = [each for each in self._explain(some) if each.is_confirmed]
            found += confirmed[: limit - len(found)]
            size = min(2 * size, LARGEST_ROUND)
        self._offered.update(each.relationship.account.id for each in found)
        return found

    def _candidates(self, sources: Collection[Source]) -> Iterator[tuple[int, Source]]:
        used = {self.viewer_id, *self._followee_ids, *self._offered}
        for proposed in self._proposals(sources):
            ids = [id for id in proposed if id not in used][:CANDIDATE_BUDGET]
            used.update(ids)
            yield from ((id, proposed[id]) for id in ids if id not in self._dismissed_ids)

    def _proposals(self, sources: Collection[Source]) -> Iterator[Mapping[int, Source]]:
        """A source is asked only when those before it have run out."""
        if not RANKED.isdisjoint(sources):
            yield {id: source for id, source in self._ranked().items() if source in sources}
        if Source.FOLLOWS_YOU in sources:
            latest = Followers(self.viewer_id).window(Window(LATEST_FOLLOWERS))
            yield dict.fromkeys(latest.values(), Source.FOLLOWS_YOU)
        if Source.MOST_FOLLOWED in sources:
            yield dict.fromkeys(most_followed_ids(CANDIDATE_BUDGET), Source.MOST_FOLLOWED)

    def _fit(
        self, candidates: Iterator[tuple[int, Source]], *, first_round: int
    ) -> Iterator[tuple[Relationship, Source]]:
        size = first_round
        while sources := dict(islice(candidates, size)):
            loaded = relationships_by_id(self.viewer_id, sources).values()
            yield from ((each, sources[each.account.id]) for each in loaded if may_offer(each))
            size = min(2 * size, LARGEST_ROUND)

    def _explain(self, some: Collection[tuple[Relationship, Source]]) -> Iterator[Suggestion]:
        why = reasons(self.viewer_id, self._connector_ids, [each.account for each, _ in some])
        ids = [each.account.id for each, source in some if source == Source.SIMILAR]
        like = resemblances(self.viewer_id, self._ranking.similar, ids) if ids else {}
        for each, source in some:
            id = each.account.id
            yield Suggestion(each, source, why.get(id, Reason()), like.get(id))

    def _ranked(self) -> dict[int, Source]:
        ids, near = self._ranking.ids[:CANDIDATE_BUDGET], self._ranking.friends_of_friends
        # A resemblance tells of the suggested account's own followers.
        hidden = hidden_among(self.viewer_id, set(ids) - near)
        return {
            id: Source.FRIENDS_OF_FRIENDS if id in near else Source.SIMILAR
            for id in ids
            if id not in hidden
        }

    @cached_property
    def _dismissed_ids(self) -> set[int]:
        [(ids,)] = sql.prepared(_DISMISSED, [self.viewer_id])
        return set(ids or ())

    @cached_property
    def _ranking(self) -> ranking.Ranking:
        if not self._connector_ids:
            return ranking.Ranking([], set(), [])

        def rank(source: graph.Graph) -> ranking.Ranking:
            network = SiteNetwork(self.viewer_id, source)
            return ranking.rank(network, self.viewer_id, self._followee_ids, self._connector_ids)

        return graph.ask(self.viewer_id, rank)

    @cached_property
    def _followee_ids(self) -> list[int]:
        """Latest first, from SQL. `followee_ids_of` reads the cache, and promises no order."""
        follows = Following(self.viewer_id).everyone()
        return [follows[id] for id in sorted(follows, reverse=True)]

    @cached_property
    def _connector_ids(self) -> list[int]:
        hidden = hidden_among(self.viewer_id, self._followee_ids)
        return [id for id in self._followee_ids if id not in hidden]
