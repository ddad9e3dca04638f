"""An import is uploaded, previewed and started here. `jobs` then works through its rows."""

from collections.abc import Collection, Iterator
from datetime import datetime
from typing import IO

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.profiles.selectors import match_names
from accounts.states import lock_own_account, require_present
from core import outbox
from core.batches import batched
from core.db import locks
from core.errors import Forbidden, Refused, TooMany
from socialgraph.portability.expiry import KEPT_FOR
from socialgraph.portability.models import Import, ImportRow
from socialgraph.portability.people import reading
from socialgraph.portability.people.jobs import run_import
from socialgraph.portability.people.selectors import own_import

Outcome = ImportRow.Outcome

MAX_RUNNING = 3
KEPT = 10
_RUNNING = Q(started_at__isnull=False, finished_at=None)


def upload(*, account_id: int, file: IO[bytes], file_name: str, host: str) -> Import:
    """Match a file's rows to accounts. Addresses at `host` are this site's. Raises `Refused`."""
    kind, people = reading.read_people(file)
    with transaction.atomic():
        lock_own_account(account_id)
        own = Import.objects.filter(account_id=account_id)
        own.exclude(_RUNNING).filter(pk__in=own.order_by("-pk").values("pk")[KEPT - 1 :]).delete()
        made = Import.objects.create(account_id=account_id, kind=kind, file_name=file_name[-100:])
        for rows in batched(_matched(made, people, host.lower()), 1_000):
            ImportRow.objects.bulk_create(rows)
        return made


def start(
    *,
    account_id: int,
    import_id: int,
    kind: str,
    overwrites: bool = False,
    confirmed_row_ids: Collection[int] = (),
    confirms_all: bool = False,
) -> None:
    """Rows from another site count only if confirmed. A repeat changes nothing."""
    with outbox.atomic(account_id):
        locks.acquire(shared=[account_id], quotas=[account_id])
        if (job := own_import(account_id, import_id)).started_at:
            return
        if require_present([account_id])[account_id].must_confirm_email:
            raise Forbidden(_("Confirm your e-mail address before you import."))
        if kind != job.kind and (job.kind or kind == Import.Kind.LISTS):
            raise Refused(_("This file holds something else. Look at its preview again."))
        if Import.objects.filter(_RUNNING, account_id=account_id).count() >= MAX_RUNNING:
            message = _("%(limit)d imports are running. Wait for one to end.")
            raise TooMany(message, limit=MAX_RUNNING)
        waiting = job.rows.filter(outcome=Outcome.WAITING)
        if not confirms_all:
            foreign = waiting.filter(is_foreign=True).exclude(pk__in=confirmed_row_ids)
            foreign.update(outcome=Outcome.UNCONFIRMED)
        if not waiting.exists():
            raise Refused(_("No row is matched to an account here, so there is nothing to import."))
        job.kind, job.overwrites, job.started_at = kind, overwrites, timezone.now()
        job.save()
        outbox.enqueue(run_import, account_id=account_id, import_id=import_id)


def discard(*, account_id: int, import_id: int) -> None:
    """A running import stops where it is."""
    with transaction.atomic():
        Import.objects.select_for_update().filter(account_id=account_id, pk=import_id).first()
        own_import(account_id, import_id).delete()


def discard_old(due_at: datetime) -> None:
    old = Import.objects.filter(created_at__lt=timezone.now() - KEPT_FOR)
    for job in old.exclude(_RUNNING).iterator():
        job.delete()


def _matched(job: Import, people: list[reading.Person], host: str) -> Iterator[ImportRow]:
    is_lists = job.kind == Import.Kind.LISTS
    addresses = [reading.parse_address(person.written) for person in people]
    ids = match_names(address.name for address in addresses if address)
    seen = set()
    for person, address in zip(people, addresses, strict=True):
        title = person.title
        is_foreign = bool(address and address.host not in ("", host))
        key = (title, address and address.name, address and is_foreign and address.host)
        target_id = ids.get(address.name) if address else None
        faults = {
            Outcome.MALFORMED: address is None,
            Outcome.BAD_TITLE: is_lists and not _is_title(title),
            Outcome.BAD_OPTION: person.has_bad_option,
            Outcome.DUPLICATE: key in seen,
            Outcome.UNKNOWN: target_id is None,
            Outcome.YOURSELF: target_id == job.account_id and not is_lists,
        }
        if not person.has_bad_option:
            seen.add(key)
        yield ImportRow(
            upload=job,
            line=person.line,
            address=person.written[: reading.MAX_ADDRESS_LENGTH],
            is_foreign=is_foreign,
            target_id=target_id,
            title=title[: reading.LONGEST_TITLE.limit_value],
            options=person.options,
            outcome=next((fault for fault, holds in faults.items() if holds), Outcome.WAITING),
        )


def _is_title(title: str) -> bool:
    is_readable = bool(title) and "\N{REPLACEMENT CHARACTER}" not in title
    return is_readable and reading.LONGEST_TITLE.allows(title)
