"""Catching up holds only what home would, and counts only the responses that its reader may see."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from datetime import timedelta
from heapq import nlargest
from typing import NamedTuple

from django.utils import timezone

from accounts.profiles.cache import Account
from accounts.profiles.selectors import accounts_by_id
from core.db.paging import Window
from feeds.catch_up import candidates, ranking
from feeds.catch_up.ranking import Missed, Response
from feeds.models import Marker
from feeds.posts.feed_settings import settings_of
from feeds.posts.selectors.loading import LoadedPost, load_posts
from feeds.posts.selectors.presenting import present
from feeds.posts.selectors.reading import apply_rules
from feeds.timelines.dates import first_id_since
from feeds.timelines.history import post_ids_by, post_ids_tagged
from feeds.timelines.home import pull_list
from feeds.timelines.home.candidates import heard_in_home
from feeds.timelines.markers.selectors import last_read_id
from feeds.timelines.selectors import HOME_FILTERS, home_rules
from follows.index.selectors import followers_among

SIZE = 20
NAMED = 2
WITHOUT_MARKER = timedelta(days=1)


class Reason(NamedTuple):
    response: Response | None
    """The one that counted most. `None` if the post is here since its author rarely posts."""
    accounts: Sequence[Account]
    people: int = 0
    """How many gave that response, with those in `accounts`."""


class Entry(NamedTuple):
    post: LoadedPost
    reason: Reason


class CatchUp(NamedTuple):
    entries: list[Entry]
    since_id: int
    up_to_id: int


def catch_up(
    reader_id: int, size: int = SIZE, *, since_id: int | None = None, max_id: int | None = None
) -> CatchUp:
    """The best between two ids: by default from the marker `home` to the newest post."""
    if since_id is None:
        since_id = last_read_id(reader_id, Marker.Timeline.HOME)
        since_id = since_id or first_id_since(timezone.now() - WITHOUT_MARKER) - 1
    window = pull_list.read().capped(Window(candidates.NEWEST, since_id, max_id or Window.below))
    followee_ids = heard_in_home(reader_id, settings := settings_of(reader_id))
    mutual_ids = followers_among(reader_id, followee_ids)
    missed = _missed(reader_id, window, followee_ids, mutual_ids, settings.followed_tags)
    chosen = ranking.choose(missed, mutual_ids, size)
    shown = present(reader_id, {each.post.id: each.post for each in chosen})
    reasons = _reasons(chosen, mutual_ids)
    return CatchUp(list(map(Entry, shown.values(), reasons)), since_id, window.below - 1)


def _missed(
    reader_id: int, window: Window, followee_ids: list[int], mutual_ids: Set[int], tags: Set[str]
) -> list[Missed]:
    """Those of home's posts that a follow responded to, or whose authors rarely post."""
    closest_ids = nlargest(candidates.CLOSEST, followee_ids, key=lambda id: (id in mutual_ids, id))
    likes = candidates.latest_likes(closest_ids)
    rare_ids = candidates.rare_post_ids(closest_ids, window)
    ids = {
        *post_ids_by(followee_ids, window, each=candidates.BY_EACH),
        *post_ids_tagged(tags, replace(window, size=candidates.TAGGED)),
        *_best_liked(likes, window, mutual_ids),
        *rare_ids,
    }
    visible = apply_rules(load_posts(reader_id, sorted(ids, reverse=True)), ())
    responses = _responses(visible.values(), set(followee_ids), likes)
    worthy, given = {}, {}
    for id, post in visible.items():
        shown = post.original_or_self
        given[id] = _by_others(responses[shown.id], shown.author.id)
        if (given[id] or id in rare_ids) and reader_id not in (post.author.id, shown.author.id):
            worthy[id] = post
    in_home = apply_rules(worthy, [*home_rules(), HOME_FILTERS])
    return [Missed(post, given[id], id in rare_ids) for id, post in in_home.items()]


def _best_liked(likes: Mapping[int, list[int]], window: Window, mutual_ids: Set[int]) -> list[int]:
    scores = {
        id: sum(ranking.weight_of(each, mutual_ids) for each in liker_ids)
        for id, liker_ids in likes.items()
        if window.above < id < window.below
    }
    return nlargest(candidates.BEST_LIKED, scores, key=lambda id: (scores[id], id))


def _responses(
    posts: Iterable[LoadedPost], followee_ids: Set[int], likes: Mapping[int, list[int]]
) -> defaultdict[int, dict[Response, set[int]]]:
    """By the post that they respond to."""
    found: defaultdict[int, dict[Response, set[int]]] = defaultdict(dict)
    for post in posts:
        row, shown_id = post.row, post.original_or_self.id
        found[shown_id][Response.LIKED] = set(likes.get(shown_id, ()))
        targets = {
            Response.REPLIED: row.parent_id,
            Response.REPOSTED: None if row.is_relay else row.original_id or row.quoted_id,
        }
        for response, id in targets.items():
            if id and row.author_id in followee_ids:
                found[id].setdefault(response, set()).add(row.author_id)
    return found


def _by_others(responses: ranking.Responses, author_id: int) -> ranking.Responses:
    return {kind: others for kind, ids in responses.items() if (others := ids - {author_id})}


def _reasons(chosen: Sequence[Missed], mutual_ids: Set[int]) -> list[Reason]:
    """Each names mutuals first."""
    accounts = accounts_by_id(
        {id for m in chosen for ids in m.responses.values() for id in _first(ids, mutual_ids)}
    )
    reasons = []
    for post, responses, _is_rare in chosen:
        scores = {kind: ranking.score({kind: ids}, mutual_ids) for kind, ids in responses.items()}
        if not scores:
            reasons.append(Reason(None, [post.author]))
            continue
        ids = responses[kind := max(scores, key=lambda kind: (scores[kind], ranking.WEIGHTS[kind]))]
        named = [accounts[id] for id in _first(ids, mutual_ids) if id in accounts]
        reasons.append(Reason(kind, named, len(ids)))
    return reasons


def _first(account_ids: Set[int], mutual_ids: Set[int]) -> list[int]:
    return sorted(account_ids, key=lambda id: (id not in mutual_ids, id))[:NAMED]
