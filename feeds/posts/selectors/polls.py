"""Polls, which no cache holds, so a vote evicts nothing."""

from collections.abc import Collection, Sequence
from datetime import datetime

import msgspec
from django.utils import timezone

from core.db import sql

# One statement, so that a voter who sees their vote sees it counted.
_LOAD = """
    SELECT id, options, is_multiple, hides_totals, ends_at, votes, voters, (
        SELECT coalesce(jsonb_object_agg(viewer, choices), '{}')
        FROM unnest((SELECT %s::bigint[])) AS viewer, LATERAL (
            SELECT choices FROM vote WHERE poll_id = poll.id AND account_id = viewer LIMIT 1
        ) AS own
    ) FROM poll WHERE id = ANY((SELECT %s::bigint[])::bigint[])
"""


class LoadedPoll(msgspec.Struct, frozen=True):
    """A poll as one viewer has it."""

    id: int
    options: Sequence[str]
    is_multiple: bool
    hides_totals: bool
    ends_at: datetime
    has_ended: bool
    totals: Sequence[int] | None
    """For each option. `None` while they are hidden."""
    votes: int
    voters: int
    own_choices: Sequence[int]


def polls_for_each(
    viewer_ids: Collection[int], poll_ids: Collection[int]
) -> dict[int, dict[int, LoadedPoll]]:
    """For each viewer, the polls by id. Whoever shows one must have judged its post."""
    asked, now = [sql.id_array(viewer_ids), sql.id_array(poll_ids)], timezone.now()
    found: dict[int, dict[int, LoadedPoll]] = {id: {} for id in viewer_ids}
    for id, options, is_multiple, hides, ends_at, votes, voters, choices in (
        sql.prepared(_LOAD, asked) if poll_ids else ()
    ):
        has_ended = ends_at <= now
        terms = (id, options, is_multiple, hides, ends_at, has_ended)
        totals = votes if has_ended or not hides else None
        for viewer_id, polls in found.items():
            own = choices.get(str(viewer_id), ())
            polls[id] = LoadedPoll(*terms, totals, sum(votes), voters, own)
    return found
