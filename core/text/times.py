"""How a moment is written in the API and in webhooks."""

from datetime import UTC, datetime

import msgspec


def timestamp(moment: datetime) -> str:
    """In UTC, to the millisecond. `isoformat` takes several times as long."""
    text: str = msgspec.to_builtins(moment.astimezone(UTC))
    return text[:23] + "Z" if moment.microsecond else text[:19] + ".000Z"
