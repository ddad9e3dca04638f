"""Keeps uploads, which take seconds, from holding every thread of a web process."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition

from django.utils.translation import gettext as _

from socialgraph.core.errors import TooMany

# Of a web process's four threads.
PLACES = 3
WAIT_SECONDS = 5

_changed = Condition()
_taken = 0
_has_waited = False


@contextmanager
def place() -> Iterator[None]:
    """Work on an upload inside this. Raises `TooMany` if every place is taken.

    Apps send a post's four images together, so one upload may wait briefly for a place. That holds
    the last thread, so no other may until all places have been free again.
    """
    global _taken, _has_waited
    with _changed:
        if _taken == PLACES:
            seconds, _has_waited = 0 if _has_waited else WAIT_SECONDS, True
            if not _changed.wait_for(lambda: _taken < PLACES, seconds):
                raise busy()
        _taken += 1
    try:
        yield
    finally:
        with _changed:
            _taken -= 1
            _has_waited = _has_waited and _taken > 0
            _changed.notify()


def busy() -> TooMany:
    return TooMany(_("The site is busy with other uploads. Try again in a moment."))
