from collections.abc import Iterator, Sequence
from functools import partial

from core import outbox
from core.differences import Difference
from follows.discovery import falkor, replication
from follows.discovery.graph import SQL

EVERY_STEP = 2**31 - 1


def wrong_graph(account_ids: Sequence[int]) -> Iterator[Difference]:
    """While the graph database is down or being built it answers nobody, and is passed over."""
    if not falkor.may_answer():
        return
    # Before the graph: a job leaves the outbox only after it has written there.
    jobs = replication.pending().filter(account_id__in=[outbox.SITE, *account_ids])
    behind = set(jobs.values_list("account_id", flat=True))
    if outbox.SITE in behind:
        return
    ids = set(account_ids) - behind
    try:
        held = falkor.FalkorGraph().step(ids, limit=EVERY_STEP)
    except falkor.Unavailable:
        return
    true = SQL.step(ids, limit=EVERY_STEP)
    for id in sorted(ids):
        followed, copied = set(true.get(id, ())), set(held.get(id, ()))
        if followed != copied:
            detail = f"{len(followed - copied)} missing; {len(copied - followed)} stray"
            repair = partial(replication.note_changes, [(id, to) for to in followed ^ copied])
            yield Difference(id, f"follows of {id} in the graph database", detail, repair)
