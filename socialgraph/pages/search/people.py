"""Finds people by either name, through a typo or two. Trigrams find them, and spelling judges."""

import re
from difflib import SequenceMatcher

from django.db import transaction
from django.db.models import FloatField, Func, Q, QuerySet, Value
from django.db.models.functions import Upper

from accounts import names
from accounts.models import User
from accounts.search_text import SEARCH_TEXT, Folded, fold
from core.db import sql
from core.text.lengths import MaxCharacters
from follows.index.sets import Following
from follows.models import Block
from follows.relations.selectors import Relationship, relationships_by_id

LONGEST_NAME = MaxCharacters(100)
MAX_RESULTS = 200
# So many of the accounts that share enough trigrams are ranked, in each of two passes.
READ_AT_MOST = 2_000
CLOSE, LOOSE = 0.8, 0.25
LEAST_LIKENESS = 0.72

Named = tuple[int, str, str]


def find_people(
    viewer_id: int | None, text: str, *, limit: int, offset: int = 0, only_followed: bool = False
) -> list[Relationship]:
    """Those whom the viewer follows come first. Whoever blocks the viewer is left out."""
    text = text.strip().removeprefix("@")
    if not (LONGEST_NAME.allows(text) and (wanted := _plain(text))):
        return []
    followed = set(Following(viewer_id).everyone().values()) if viewer_id else set()
    scores = {
        id: score
        for id, *both in _candidates(text, followed, only_followed=only_followed)
        if (score := _likeness(wanted, *map(_plain, both))) >= LEAST_LIKENESS
    }
    if viewer_id:
        blocks = Block.objects.filter(target_id=viewer_id, account_id__in=scores)
        for id in blocks.values_list("account_id", flat=True):
            del scores[id]
    ids = sorted(scores, key=lambda id: (id not in followed, -scores[id], id))[:MAX_RESULTS]
    return list(relationships_by_id(viewer_id, ids[offset : offset + limit]).values())


@transaction.atomic  # The threshold lasts as long.
def _candidates(text: str, followed: set[int], *, only_followed: bool) -> set[Named]:
    people, wanted = User.objects.present().alias(text=SEARCH_TEXT), Folded(Value(text))
    alike = people.filter(text__trigram_word_similar=wanted)

    score = _measure("word_similarity", wanted, "text") + _measure("similarity", wanted, "text")

    def best(rows: QuerySet[User]) -> list[Named]:
        return _named(rows.order_by(score.desc(), "pk"))

    found: set[Named] = set()
    if followed:
        holding = Q(text__trigram_word_similar=wanted) | Q(text__contains=wanted)
        _require_likeness(LOOSE)
        found.update(best(people.filter(holding, pk__in=followed)))
    if only_followed:
        return found
    if names.is_valid(text):
        by_name = people.alias(name=Upper("username")).order_by("name")
        found.update(_named(by_name.filter(name__gte=text.upper())))
    for threshold in (CLOSE, LOOSE):
        _require_likeness(threshold)
        found.update(more := best(people.filter(pk__in=alike.values("pk")[:READ_AT_MOST])))
        if len(more) == MAX_RESULTS:
            break
    return found


def _measure(function: str, *texts: object) -> Func:
    return Func(*texts, function=function, output_field=FloatField())


def _named(rows: QuerySet[User]) -> list[Named]:
    return list(rows.values_list("pk", "username", "display_name")[:MAX_RESULTS])


def _require_likeness(threshold: float) -> None:
    statement = "SELECT set_config('pg_trgm.word_similarity_threshold', %s, true)"
    sql.execute(statement, [str(threshold)])


def _likeness(wanted: str, username: str, display_name: str) -> float:
    """Above 1 for a name that holds the text, and below for one that only resembles it."""
    both = (username, display_name)
    words = re.findall(r"[^\W_]+", " ".join(both))
    if wanted in both:
        return 5 if wanted == username else 4
    if any(name.startswith(wanted) for name in (*both, *words)):
        return 3 if wanted in words else 2 + len(wanted) / len(username + wanted)
    if all(part in f"{username} {display_name}" for part in wanted.split()):
        return 1.5
    return max(SequenceMatcher(None, wanted, name).ratio() for name in {*both, *words})


def _plain(text: str) -> str:
    return " ".join(fold(text).split())
