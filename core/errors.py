"""Why a service or selector says no. Each message is fit to show to whoever asked."""

from django.http import Http404


class Refused(Exception):
    """The request breaks a rule or a limit. Nothing was changed."""

    status = 422

    def __init__(self, message: object, *, parameter: str = "", **values: object) -> None:
        """`values` fill the message's `%(name)s` places, after it is translated.

        The API puts `parameter` before it, and pages leave that out.
        """
        super().__init__(str(message) % values if values else message)
        self.parameter = parameter

    @property
    def in_full(self) -> str:
        """As the API says it."""
        return ": ".join(filter(None, [self.parameter, str(self)]))


class Forbidden(Refused):
    """It is not this viewer's to do or to see."""

    status = 403


class TooMany(Refused):
    """A limit that time will lift."""

    status = 429


class Busy(Refused):
    """The server cannot do it just now."""

    status = 503


class NotFound(Refused, Http404):
    """It does not exist, or this viewer may not know that it does."""

    status = 404
