"""How a moment is written in the API and in webhooks."""

from datetime import UTC, datetime

import msgspec


def timestamp(moment: datetime) -> str:
    """A moment as the API writes it: in UTC, to the millisecond.

    With `isoformat` here, Django's `linebreaks` for `markup.html`, and no `tokens.may_hold_any`,
    home is 29% slower in `bin/bench peers`.
    """
    text: str = msgspec.to_builtins(moment.astimezone(UTC))
    return text[:23] + "Z" if moment.microsecond else text[:19] + ".000Z"
