from collections.abc import Iterator
from functools import partial

from core import outbox
from core.db import sql
from core.differences import Difference
from feeds.models import Poll
from feeds.posts.services import polls

_MISCOUNTED = """
    SELECT poll.id, actual.* FROM post JOIN poll ON poll.id = post.poll_id, LATERAL (
        SELECT ARRAY(
            SELECT (SELECT count(*) FROM vote WHERE poll_id = poll.id AND place - 1 = ANY(choices))
            FROM generate_subscripts(options, 1) AS place ORDER BY place
        ), (SELECT count(*) FROM vote WHERE poll_id = poll.id)
    ) AS actual (votes, voters)
    WHERE post.id BETWEEN %s AND %s AND (poll.votes, poll.voters) <> (actual.votes, actual.voters)
"""


def wrong_polls(first_id: int, last_id: int) -> Iterator[Difference]:
    """Those of these posts. The second look is under their locks, so no vote comes in between."""
    if not (suspects := polls.lock([row[0] for row in sql.rows(_MISCOUNTED, [first_id, last_id])])):
        return
    for id, votes, voters in sql.rows(_MISCOUNTED, [first_id, last_id]):
        if id in suspects:
            repair = partial(Poll.objects.filter(pk=id).update, votes=votes, voters=voters)
            yield Difference(outbox.SITE, f"poll {id}", "its counts differ from its votes", repair)
