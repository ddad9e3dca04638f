"""A post's poll, inside the post's write. `feeds.polls` has the voting."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import NotRequired, TypedDict

from django.utils import timezone
from django.utils.translation import gettext as _

from core import outbox
from core.errors import Refused
from core.text.lengths import characters
from feeds.models import Poll, Vote

MAX_OPTIONS, MAX_OPTION_LENGTH = 10, 100
# As in Mastodon, whose apps offer what lies between.
SHORTEST_SECONDS, LONGEST_SECONDS = 5 * 60, 2_629_746
BATCH = 1_000


class Terms(TypedDict):
    """By Mastodon's names."""

    options: Sequence[str]
    expires_in: NotRequired[int]
    multiple: NotRequired[bool]
    hide_totals: NotRequired[bool]


def create(terms: Terms) -> int:
    """Raises `Refused`."""
    return _created(terms, _end(terms))


def change(poll_id: int | None, terms: Terms | None) -> tuple[int | None, bool]:
    """The id of the post's poll from now on, and whether anything changed. Raises `Refused`.

    Other options, or another way to choose, make a new poll, with no votes. Else its end can move
    until it has come. Hidden totals stay hidden: an app is not told of them, and so sends less.
    """
    old = lock([poll_id]).get(poll_id) if poll_id else None
    if not (old and terms):
        discard([old.pk] if old else [])
        return (create(terms) if terms else None), bool(old or terms)
    hides_totals = old.hides_totals or terms.get("hide_totals", False)
    if (cleaned(terms["options"]), terms.get("multiple", False)) != (old.options, old.is_multiple):
        discard([old.pk])
        ends_at = _end(terms, None if old.has_ended else old.ends_at)
        return _created({**terms, "hide_totals": hides_totals}, ends_at), True
    new = (
        {"ends_at": _end(terms, old.ends_at), "hides_totals": hides_totals}
        if not old.has_ended
        else {}
    )
    return old.pk, bool(new and Poll.objects.filter(pk=old.pk).exclude(**new).update(**new))


def options_of(poll_id: int | None) -> list[str]:
    return Poll.objects.values_list("options", flat=True).get(pk=poll_id) if poll_id else []


def cleaned(options: Sequence[str]) -> list[str]:
    """Each on one line, without the blank ones."""
    return [line for option in options if (line := " ".join(option.split()))]


def discard(poll_ids: Collection[int]) -> None:
    """Their votes, of which there may be any number, go in batches."""
    if poll_ids:
        lock(poll_ids)
        Poll.objects.filter(pk__in=poll_ids).delete()
        outbox.enqueue(delete_votes, poll_ids=list(poll_ids))


def lock(poll_ids: Collection[int]) -> dict[int, Poll]:
    """In id order, and after any post."""
    return {
        p.pk: p for p in Poll.objects.filter(pk__in=poll_ids).order_by("pk").select_for_update()
    }


@outbox.handler("feeds.delete_votes", inline_batches=2)
def delete_votes(progress: int | None, *, poll_ids: Sequence[int]) -> int | None:
    batch = Vote.objects.filter(poll_id__in=poll_ids).values("pk")[:BATCH]
    return outbox.AGAIN if Vote.objects.filter(pk__in=batch).delete()[0] == BATCH else None


def _created(terms: Terms, ends_at: datetime) -> int:
    options = cleaned(terms["options"])
    if not 2 <= len(options) <= MAX_OPTIONS:
        raise Refused(_("A poll has from 2 to %(limit)d options."), limit=MAX_OPTIONS)
    if max(map(characters, options)) > MAX_OPTION_LENGTH:
        message = _("A poll's option can have %(limit)d characters at most.")
        raise Refused(message, limit=MAX_OPTION_LENGTH)
    if len(set(options)) < len(options):
        raise Refused(_("A poll's options must differ."))
    return Poll.objects.create(
        options=options,
        is_multiple=terms.get("multiple", False),
        hides_totals=terms.get("hide_totals", False),
        ends_at=ends_at,
        votes=[0] * len(options),
    ).pk


def _end(terms: Terms, so_far: datetime | None = None) -> datetime:
    if so_far and "expires_in" not in terms:
        return so_far
    if not SHORTEST_SECONDS <= (seconds := terms.get("expires_in", 0)) <= LONGEST_SECONDS:
        message = _("Say how long the poll lasts: from five minutes to a month.")
        raise Refused(message, parameter="poll[expires_in]")
    return timezone.now() + timedelta(seconds=seconds)
