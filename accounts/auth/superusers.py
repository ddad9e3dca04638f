from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from core.db import locks
from core.errors import Refused


def superusers() -> QuerySet[User]:
    """Those who can sign in to the admin and do anything there."""
    return User.objects.present().filter(is_superuser=True, is_staff=True)


def require_one_left() -> None:
    """Call this last in a write that may have removed one. Raises `Refused`."""
    locks.take_turn("superusers")  # Or two could each count on the other.
    if not superusers().exists():
        raise Refused(_("This is the site's last superuser. Make another one first."))
