"""Why a service or selector says no. Each message is fit to show to whoever asked."""

from django.http import Http404


class Refused(Exception):
    """The request breaks a rule or a limit. Nothing was changed."""

    status = 422


class NotFound(Refused, Http404):
    """It does not exist, or this viewer may not know that it does."""

    status = 404
