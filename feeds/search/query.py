"""What a person has typed, as what to look for."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from enum import StrEnum

from django.utils.translation import gettext as _

from accounts.profiles.selectors import visible_account
from core.errors import NotFound, Refused
from core.text import tokens
from feeds.posts import terms
from feeds.posts.words import Word, words_of
from feeds.timelines.dates import start_of

TRAITS = {
    "has": ("media", "image", "video", "audio", "link", "poll", "quote"),
    "is": ("reply", "sensitive"),
}
# What Mastodon's apps offer for the same.
SYNONYMS = {"has:embed": "has:link", "in:public": "in:all"}

# With the marks that other languages' keyboards give.
_QUOTES = '"\u201c\u201d\u201e\u00ab\u00bb\u300c\u300d\uff02'
_PART = re.compile(
    rf"""
    (?P<minus>-)? (?:
        (?P<operator> from|has|is|in|before|after|during ) [:\uff1a] (?P<value> \S+ )
        | [{_QUOTES}] (?P<phrase> [^{_QUOTES}]* ) [{_QUOTES}]?
        | (?P<word> [^\s{_QUOTES}]+ )
    )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_DATE = re.compile(r"(\d{4})(?:[-/.年](\d{1,2})(?:[-/.月](\d{1,2}))?)?[年月日]?")


class Scope(StrEnum):
    ALL = "all"
    MINE = "mine"
    BOOKMARKS = "bookmarks"
    FOLLOWS = "follows"
    MUTUALS = "mutuals"
    LIBRARY = "library"
    """Mastodon's: what I wrote, liked or bookmarked."""


@dataclass
class Criteria:
    phrases: list[list[Word]] = field(default_factory=list)
    traits: set[str] = field(default_factory=set)
    author_ids: set[int] = field(default_factory=set)

    def __bool__(self) -> bool:
        return bool(self.phrases or self.traits or self.author_ids)


@dataclass
class Query:
    wanted: Criteria = field(default_factory=Criteria)
    """A post must have every phrase and trait, and be by any of the authors."""
    unwanted: Criteria = field(default_factory=Criteria)
    scope: Scope = Scope.ALL
    since: datetime | None = None
    until: datetime | None = None
    is_plain: bool = True
    """Whether it has only words, and so could be a name."""
    is_open_only: bool = False

    def keep_to_author(self, account_id: int) -> None:
        is_allowed = not self.wanted.author_ids or account_id in self.wanted.author_ids
        self.wanted.author_ids = {account_id if is_allowed else 0}

    @property
    def heeds_mutes(self) -> bool:
        """Not when it asks for an account, or for what the viewer saved."""
        return not (self.wanted.author_ids or self.scope in (Scope.BOOKMARKS, Scope.LIBRARY))

    @property
    def is_empty(self) -> bool:
        return not (self.wanted or self.since or self.until or self.scope != Scope.ALL)


def parse(text: str, viewer_id: int | None, scope: Scope = Scope.ALL) -> Query:
    """Dates are in the active time zone. Raises `Refused`."""
    query = Query(scope=scope)
    for part in _PART.finditer(text):
        criteria = query.unwanted if part["minus"] else query.wanted
        query.is_plain &= bool(part["word"] and not part["minus"])
        if part["operator"]:
            _apply(query, criteria, part["operator"].lower(), part["value"].lower(), viewer_id)
        elif tag := _hashtag(part["word"] or ""):
            criteria.traits.add(terms.of_tag(tag))
        elif words := words_of(part["word"] or part["phrase"]):
            criteria.phrases.append(words)
    if query.since and query.until and query.since >= query.until:
        raise Refused(_("No day lies between those dates."))
    if query.scope != Scope.ALL:
        _signed_in(viewer_id, f"in:{query.scope}")
    return query


def _hashtag(word: str) -> str:
    return next(iter(tokens.hashtags(word)), "") if word.startswith(("#", "\uff03")) else ""


def _apply(query: Query, criteria: Criteria, name: str, value: str, viewer_id: int | None) -> None:
    name, _colon, value = SYNONYMS.get(f"{name}:{value}", f"{name}:{value}").partition(":")
    if name == "from":
        criteria.author_ids.add(_author_id(value, viewer_id))
    elif name in TRAITS:
        criteria.traits.add(f"{name}:{_one_of(name, value, TRAITS[name])}")
    elif criteria is query.unwanted:
        raise Refused(_("“%(operator)s” cannot have a minus before it."), operator=f"{name}:")
    elif name == "in":
        query.scope = Scope(_one_of(name, value, tuple(Scope)))
    else:
        start, end = _period(name, value)
        since, until = {"before": (None, start), "after": (end, None)}.get(name, (start, end))
        query.since = max(filter(None, [query.since, since]), default=None)
        query.until = min(filter(None, [query.until, until]), default=None)


def _one_of(name: str, value: str, choices: tuple[str, ...]) -> str:
    if value not in choices:
        message = _("After “%(operator)s”, give one of these: %(choices)s.")
        raise Refused(message, operator=f"{name}:", choices=", ".join(choices))
    return value


def _author_id(name: str, viewer_id: int | None) -> int:
    if name == "me":
        return _signed_in(viewer_id, "from:me")
    mentioned = tokens.values("mention", name := "@" + name.removeprefix("@"))
    try:
        return visible_account(viewer_id, mentioned[0] if mentioned else "").id
    except NotFound:
        raise Refused(_("No account is called %(name)s."), name=name[:50]) from None


def _signed_in(viewer_id: int | None, part: str) -> int:
    if not viewer_id:
        raise Refused(_("Sign in to search with “%(operator)s”."), operator=part)
    return viewer_id


def _period(name: str, value: str) -> tuple[datetime, datetime]:
    """The start and the end of a year, a month or a day."""
    with suppress(ValueError, OverflowError):
        if found := _DATE.fullmatch(value):
            year, month, day = found.groups()
            first = date(int(year), int(month or 1), int(day or 1))
            later = first + timedelta(days=1 if day else 31 if month else 366)
            return start_of(first), start_of(later if day else later.replace(day=1))
    message = _("After “%(operator)s”, give a date with its year first, such as 2026-03-31.")
    raise Refused(message, operator=f"{name}:")
