"""Runs an import through the ordinary services, so every rule and limit holds for it.

Each transaction makes one change: two could deadlock with someone else's write.
"""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from core import outbox
from core.errors import Refused
from follows.lists import services as lists
from follows.models import FollowList
from follows.relations.pairs import both_ways
from follows.relations.restrictions import block, mute
from follows.relations.services import follow
from socialgraph.portability.models import Import, ImportRow
from socialgraph.portability.people.selectors import SUCCESSES, surplus

Kind, Outcome = Import.Kind, ImportRow.Outcome

ADDING, REMOVING = "adding", "removing"


@outbox.handler("follows.run_import")
def run_import(progress: str | None, *, account_id: int, import_id: int) -> str | None:
    """Overwriting removes first, which makes room under the limits."""
    if (job := Import.objects.select_for_update().filter(pk=import_id).first()) is None:
        return None
    if job.overwrites and progress != ADDING:
        return REMOVING if _remove_one(job) else ADDING
    if row := job.rows.filter(outcome=Outcome.WAITING).order_by("pk").first():
        try:
            with transaction.atomic(), translation.override(job.language):
                row.outcome = _apply(job, row)
        except Refused as refusal:
            row.outcome, row.detail = Outcome.REFUSED, str(refusal)
        row.save(update_fields=["outcome", "detail"])
        return ADDING
    job.finished_at = timezone.now()
    job.save()
    return None


def _remove_one(job: Import) -> bool:
    for rows in surplus(job, job.kind):
        if row := rows.first():
            row.delete()
            job.removed += 1
            job.save()
            return True
    return False


def _apply(job: Import, row: ImportRow) -> ImportRow.Outcome:
    me, other = job.account_id, row.target_id
    assert other is not None
    if job.rows.filter(outcome__in=SUCCESSES, target_id=other, title=row.title).exists():
        return Outcome.DUPLICATE  # Two sites' handles, confirmed as one account.
    if job.kind == Kind.BLOCKS:
        return _outcome(block(account_id=me, target_id=other))
    if job.kind == Kind.MUTES:
        return _outcome(_mute(me, other, **row.options))
    changed = other != me and follow(
        follower_id=me, followee_id=other, enforce_daily_limit=False, quiet=True, **row.options
    )
    is_requested = any(mine.requests for mine, _theirs in both_ways(me, [other]).values())
    if job.kind == Kind.FOLLOWS:
        return Outcome.REQUESTED if is_requested else _outcome(changed)
    is_added = _enlist(me, other, row.title)
    return Outcome.REQUESTED if is_requested else _outcome(is_added)


def _mute(me: int, other: int, **options: Any) -> bool:
    """A row that gives no terms leaves those of an existing mute alone."""
    if not options and both_ways(me, [other])[other][0].mutes:
        return False
    if expiry := options.get("expires_at"):
        options["expires_at"] = datetime.fromisoformat(expiry)
        if options["expires_at"] <= timezone.now():  # It must not end a mute that still runs.
            raise Refused(_("This mute has already ended."))
    return mute(account_id=me, target_id=other, **options)


def _enlist(me: int, other: int, title: str) -> bool:
    named = FollowList.objects.filter(owner_id=me, title=title).order_by("pk").first()
    named = named or lists.create_list(owner_id=me, title=title)
    was_member = named.members.filter(account_id=other).exists()
    lists.add_members(owner_id=me, list_id=named.pk, account_ids=[other])
    return not was_member


def _outcome(changed: bool) -> ImportRow.Outcome:
    return Outcome.DONE if changed else Outcome.UNCHANGED
