"""Mastodon's CSV columns and our two more, for reading and for writing."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, NamedTuple

from follows.models import MAX_DAILY_CAP
from socialgraph.portability.models import Import

ADDRESS, TITLE, LANGUAGES = "Account address", "List name", "Languages"

_TRUTH = dict.fromkeys(["true", "t", "1", "on", "yes"], True)
_TRUTH |= dict.fromkeys(["false", "f", "0", "off", "no"], False)
# What a spreadsheet would take for a formula, also behind apostrophes of its own.
_FORMULA = r"'*[=+\-@\t\r]"


class Option(NamedTuple):
    heading: str
    kind: Import.Kind
    name: str
    read: Callable[[str], Any]
    """Raises `ValueError`."""


def is_flag(cell: str) -> bool:
    return cell.lower() in _TRUTH


def _flag(cell: str) -> bool:
    if not is_flag(cell):
        raise ValueError(cell)
    return _TRUTH[cell.lower()]


def _cap(cell: str) -> int:
    if not 0 <= int(cell) <= MAX_DAILY_CAP:
        raise ValueError(cell)
    return int(cell)


def _moment(cell: str) -> str:
    moment = datetime.fromisoformat(cell)
    if not 1970 < moment.year < 9999:
        raise ValueError(cell)
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).isoformat()


BOOSTS = Option("Show boosts", Import.Kind.FOLLOWS, "shows_reposts", _flag)
NOTIFY = Option("Notify on new posts", Import.Kind.FOLLOWS, "notifies", _flag)
CAP = Option("Daily cap", Import.Kind.FOLLOWS, "daily_cap", _cap)
HIDE = Option("Hide notifications", Import.Kind.MUTES, "hides_notifications", _flag)
ENDS = Option("Ends", Import.Kind.MUTES, "expires_at", _moment)
OPTIONS = {option.heading.lower(): option for option in (BOOSTS, NOTIFY, CAP, HIDE, ENDS)}


def defused(text: str) -> str:
    """A cell that a spreadsheet shows, and does not run."""
    return f"'{text}" if re.match(_FORMULA, text) else text


def restored(cell: str) -> str:
    return cell[1:] if re.match(f"'{_FORMULA}", cell) else cell
