"""How much one account may do. Call these under its quota lock, which makes them exact."""

from datetime import UTC, datetime

from django.conf import settings
from django.utils.translation import gettext as _

from accounts.states import AccountState
from core.db import sql
from core.errors import Refused, TooMany

# Requests and dormant follows count, since each can become a follow without its owner. One
# statement, so that a follow on its way between two tables is counted once.
_FOLLOWS_HELD = """
    SELECT (SELECT count(*) FROM follow WHERE follower_id = %(id)s)
    + (SELECT count(*) FROM follow_request WHERE follower_id = %(id)s)
    + (SELECT count(*) FROM dormant_follow WHERE follower_id = %(id)s)
"""
_TALLY = """
    INSERT INTO follow_tally AS tally (user_id, day, follows) VALUES (%s, %s, 1)
    ON CONFLICT (user_id) DO UPDATE SET
        day = excluded.day,
        follows = CASE WHEN tally.day = excluded.day THEN tally.follows + 1 ELSE 1 END
    RETURNING follows
"""


def require_room_for_follow(follower_id: int) -> None:
    [(held,)] = sql.prepared(_FOLLOWS_HELD, {"id": follower_id})
    if held >= (limit := settings.SOCIALGRAPH_MAX_FOLLOWS):
        message = _("An account can follow %(limit)d others at most, requests included.")
        raise Refused(message, limit=limit)


def spend_daily_follow(follower_id: int, account: AccountState) -> None:
    """Count a follow towards the day's limit. An unfollow gives none back, or churn is free."""
    if not settings.SOCIALGRAPH_RATE_LIMITS:
        return
    [(begun,)] = sql.prepared(_TALLY, [follower_id, datetime.now(UTC).date()])
    if account.is_new and begun > (limit := settings.SOCIALGRAPH_NEW_DAILY_FOLLOWS):
        message = _(
            "A new account can begin %(limit)d follows a day. Try again after midnight UTC."
        )
        raise TooMany(message, limit=limit)
    if begun > (limit := settings.SOCIALGRAPH_DAILY_FOLLOWS):
        message = _("An account can begin %(limit)d follows a day. Try again after midnight UTC.")
        raise TooMany(message, limit=limit)
