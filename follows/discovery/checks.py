from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from follows.discovery import falkor, replication
from follows.discovery.graph import SQL
from follows.signals import Ends
from socialgraph.core import outbox
from socialgraph.core.differences import Difference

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
    true = set(SQL.step(ids, limit=EVERY_STEP))
    by_follower: defaultdict[int, list[Ends]] = defaultdict(list)
    for ends in true.symmetric_difference(held):
        by_follower[ends[0]].append(ends)
    for id, wrong in sorted(by_follower.items()):
        missing = len(true.intersection(wrong).difference(held))
        detail = f"{missing} missing; {len(wrong) - missing} stray"
        repair = partial(replication.note_changes, wrong)
        yield Difference(id, f"follows of {id} in the graph database", detail, repair)
