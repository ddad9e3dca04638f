"""Reads an edge list's times, as programs and spreadsheets write them, and refuses to guess."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import takewhile

from dateutil import parser

from socialgraph.portability.lines import quoted

MILLISECONDS_FROM = 10**11
HINT = "Write 2024-01-31 09:30:00 or Unix seconds, or give --columns without the time's."

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_NAMED_DATE = rf"(?i:[0-9]{{1,2}}[- ]{_MONTH}[- ][0-9]{{4}}|{_MONTH} [0-9]{{1,2}},? [0-9]{{4}})"
# Only these go to dateutil, which would also fill in missing parts, and drop an unknown zone.
_SPELLED = re.compile(
    rf"(?:[0-9]{{4}}[-/.][0-9]{{1,2}}[-/.][0-9]{{1,2}}|{_NAMED_DATE})"
    r"(?:,? [0-9]{1,2}:[0-9:.]+(?: ?[AaPp][Mm])?(?: ?(?:Z|UTC|[-+][0-9]{2}:?[0-9]{2}))?)?"
)
_YEAR_LAST = re.compile(r"([0-9]{1,2})[-/.]([0-9]{1,2})[-/.]([0-9]{4})\b(.*)", re.DOTALL)
# A shorter number is more likely a spreadsheet's count of days.
_UNIX_TIME = re.compile(r"([0-9]{9,13}(?:\.[0-9]+)?|0)(?: |$)")
_TIME_OF_DAY = re.compile(r"[0-9]{1,2}:[0-9]{2}")
# What may follow a time of day. A zone that cannot be read must not just be dropped.
_AFTER_TIME = re.compile(r"[-+][0-9]{2}:?[0-9]{2}|[AaPp][Mm]|Z|[A-Z]{3,4}")
# Smaller numbers are weights: as a Unix time, nine digits already reach back to 1973.
_LIKE_A_TIME = re.compile(
    r"\d{9,13}(\.\d+)?$|\d{1,4}[-/.]\d\d?[-/.]\d{2,4}|1[.,]\d+E\+?0?9$|" + _NAMED_DATE
)


def begins_with_time(cells: list[str]) -> bool:
    """Whether these cells seem to be meant as one, even if it cannot be read."""
    return bool(_LIKE_A_TIME.match(_text(cells)))


class Times:
    """The times of one file. Each is given as a row's cells, from the time's column on."""

    def __init__(self, sample: Iterable[list[str]]) -> None:
        """A date such as 31/01/2024 in the sample says that all of the file's are day first."""
        dates = [date for cells in sample if (date := _YEAR_LAST.match(_text(cells)))]
        self._day_places = {place for date in dates for place in (1, 2) if int(date[place]) > 12}

    def read(self, cells: list[str]) -> datetime | None:
        """`None` for an empty cell. Raises `ValueError`."""
        if not (text := _text(cells)):
            return None
        year_first = self._year_first(date) if (date := _YEAR_LAST.match(text)) else text
        try:
            moment = _parse(year_first)
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        except (ValueError, OverflowError):
            raise ValueError(f"cannot read {quoted(text)} as a time. {HINT}") from None

    def _year_first(self, date: re.Match[str]) -> str:
        if len(self._day_places) != 1 and int(date[1]) != int(date[2]):
            cause = "the file does not settle whether the day or the month is first"
            raise ValueError(f"cannot read {quoted(date[0])} as a time: {cause}. {HINT}")
        day, month = date.group(1, 2) if 1 in self._day_places else date.group(2, 1)
        return f"{date[3]}-{month}-{day}{date[4]}"


def _text(cells: list[str]) -> str:
    """A date, its time of day and its zone may each have a cell, as where spaces divide them."""
    if len(cells) > 2 and re.fullmatch(_NAMED_DATE, date := " ".join(cells[:3])):
        cells = [date, *cells[3:]]
    if len(cells) < 2 or not _TIME_OF_DAY.match(cells[1]):
        return "".join(cells[:1])
    return " ".join([*cells[:2], *takewhile(_AFTER_TIME.fullmatch, cells[2:4])])


def _parse(text: str) -> datetime:
    if unix := _UNIX_TIME.match(text):
        seconds = float(unix[1]) / (1000 if float(unix[1]) >= MILLISECONDS_FROM else 1)
        return datetime.fromtimestamp(seconds, UTC)
    try:
        return datetime.fromisoformat(text.removesuffix(" UTC"))
    except ValueError:
        if not _SPELLED.fullmatch(text):
            raise
        return parser.parse(text)
