"""Finds people by either name, through typos and swaps. Trigrams find them, and spelling judges."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import combinations, islice

from django.contrib.postgres.expressions import ArraySubquery
from django.db import transaction
from django.db.models import BooleanField, FloatField, Func, Q, QuerySet, Value
from django.db.models.functions import Upper

from accounts import names
from accounts.models import User
from accounts.search_text import CJK_LETTER, SEARCH_TEXT, Folded, fold
from core.batches import batched
from core.db import sql
from core.text.lengths import MaxCharacters
from follows.index.selectors import followee_ids_of
from follows.relations.selectors import Relationship, relationships_by_id

LONGEST_NAME = MaxCharacters(100)
MAX_RESULTS = 200
# So many of the accounts that share enough trigrams are ranked, in each pass.
READ_AT_MOST = 2_000
# A common first name alone fills a loose pass, so a mistyped full name needs the one before.
CLOSE, NEAR, LOOSE = 0.8, 0.55, 0.25
LEAST_LIKENESS = 0.72
# In a Chinese, Japanese or Korean name of so many characters, one may be wrong. Of two, one that
# is right would match everyone of that family.
FORGIVING_LENGTHS = range(3, 7)

_CJK_RUN = re.compile(f"{CJK_LETTER}+")
_BETWEEN_PARTS = re.compile(r"[\s,、·・]+")

Named = tuple[int, str, str]


class _IsAmong(Func):
    """For an array. Given `IN` and a subquery, the planner may read the whole table to join it."""

    template, arg_joiner = "(%(expressions)s))", " = ANY("
    output_field = BooleanField()


class _IsLike(Func):
    template, arg_joiner = "(%(expressions)s)", " LIKE "
    output_field = BooleanField()


def find_people(
    viewer_id: int | None, text: str, *, limit: int, offset: int = 0, only_followed: bool = False
) -> list[Relationship]:
    """Those whom the viewer follows come first. Whoever blocks the viewer is left out."""
    text = text.strip().removeprefix("@")
    if not (LONGEST_NAME.allows(text) and (wanted := _plain(text))):
        return []
    followed = set(followee_ids_of(viewer_id)) if viewer_id else set()
    orders = _orders(wanted)
    scores = {
        id: score
        for id, *both in _candidates(text, orders, followed, only_followed=only_followed)
        if (score := _likeness(wanted, orders, *map(_plain, both))) >= LEAST_LIKENESS
    }
    ids = sorted(scores, key=lambda id: (id not in followed, -scores[id], id))[:MAX_RESULTS]
    others = (
        other
        for some in batched(ids, offset + limit)
        for other in relationships_by_id(viewer_id, some).values()
    )
    return list(islice((each for each in others if not each.theirs.blocks), offset, offset + limit))


@transaction.atomic  # The threshold lasts as long.
def _candidates(
    text: str, orders: list[str], followed: set[int], *, only_followed: bool
) -> set[Named]:
    people, wanted = User.objects.present().alias(text=SEARCH_TEXT), Folded(Value(text))
    score = _measure("word_similarity", wanted, "text") + _measure("similarity", wanted, "text")

    def best(rows: QuerySet[User]) -> list[Named]:
        read = people.filter(_IsAmong("pk", ArraySubquery(rows.values("pk")[:READ_AT_MOST])))
        return _named(read.order_by(score.desc(), "pk"))

    resembles, holds = Q(text__trigram_word_similar=wanted), Q(text__contains=wanted)
    require = lru_cache(1)(_require_likeness)  # A repeat of the last threshold costs nothing.

    def alike(rows: QuerySet[User], *thresholds: float) -> set[Named]:
        found: set[Named] = set()
        for threshold in thresholds:
            require(threshold)
            found.update(more := best(rows))
            if len(more) == MAX_RESULTS:
                break
        return found

    found: set[Named] = set()
    if not only_followed:
        if names.is_valid(text):
            by_name = people.alias(name=Upper("username")).order_by("name")
            found.update(_named(by_name.filter(name__gte=text.upper())))
        if one_off := _holding_all_but_one(orders):
            found.update(_named(people.filter(one_off), READ_AT_MOST))
        found |= alike(people.filter(resembles), *([CLOSE] if one_off else [CLOSE, NEAR, LOOSE]))
    own = people.filter(sql.is_among("pk", followed))
    if len(followed) > READ_AT_MOST:
        found.update(best(own.filter(holds)), alike(own.filter(resembles), CLOSE, NEAR, LOOSE))
    elif followed:
        found |= alike(own.filter(resembles | holds), LOOSE)
    return found


def _holding_all_but_one(orders: list[str]) -> Q:
    """Trigrams alone would lose such a name among the thousands that share one character."""
    patterns = {
        f"% {' % '.join(rest)} %"  # `Folded` puts spaces round each character.
        for name in filter(_forgives_a_character, orders)
        for rest in combinations(name, len(name) - 1)
    }
    return Q(*(_IsLike(SEARCH_TEXT, Value(each)) for each in sorted(patterns)), _connector=Q.OR)


def _measure(function: str, *texts: object) -> Func:
    return Func(*texts, function=function, output_field=FloatField())


def _named(rows: QuerySet[User], most: int = MAX_RESULTS) -> list[Named]:
    return list(rows.values_list("pk", "username", "display_name")[:most])


def _require_likeness(threshold: float) -> None:
    statement = "SELECT set_config('pg_trgm.word_similarity_threshold', %s, true)"
    sql.execute(statement, [str(threshold)])


def _likeness(wanted: str, orders: list[str], username: str, display_name: str) -> float:
    """Above 1 for a name that holds the text, and below for one that only resembles it."""
    both = (username, display_name)
    words = re.findall(r"[^\W_]+", " ".join(both))
    if wanted in both:
        return 5 if wanted == username else 4
    # A Chinese name may stand beside another, as in "Ming 王小明".
    whole = {_orders(display_name)[0], *_CJK_RUN.findall(display_name)} - {""}
    if orders[0] in whole:
        return 3.8
    if any(_is_swapped(order, name) for order in orders for name in whole):
        return 3.5
    if any(name.startswith(wanted) for name in (*both, *words)):
        return 3 if wanted in words else 2 + len(wanted) / len(username + wanted)
    if all(part in f"{username} {display_name}" for part in wanted.split()):
        return 1.5
    if any(_is_one_off(order, name) for order in orders for name in whole):
        return 0.95
    compared = {(wanted, name) for name in (*both, *words)}
    compared |= {(order, display_name) for order in orders}
    return max(SequenceMatcher(None, *pair).ratio() for pair in compared)


def _orders(name: str) -> list[str]:
    """As it is written, and then with the family name at the other end, whichever end that is."""
    parts = [part for part in _BETWEEN_PARTS.split(name) if part]
    space = "" if _CJK_RUN.fullmatch("".join(parts)) else " "
    orders = (parts, parts[1:] + parts[:1], parts[-1:] + parts[:-1])
    return list(dict.fromkeys(map(space.join, orders)))


def _is_swapped(wanted: str, name: str) -> bool:
    """In a Chinese name no space need mark where the parts meet."""
    if _CJK_RUN.fullmatch(wanted):
        return len(wanted) == len(name) and wanted in name * 2
    return wanted == name


def _is_one_off(wanted: str, name: str) -> bool:
    is_comparable = len(wanted) == len(name) and _forgives_a_character(wanted)
    return is_comparable and sum(map(str.__ne__, wanted, name)) == 1


def _forgives_a_character(name: str) -> bool:
    return len(name) in FORGIVING_LENGTHS and bool(_CJK_RUN.fullmatch(name))


def _plain(text: str) -> str:
    return " ".join(fold(text).split())
