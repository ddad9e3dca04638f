from typing import Any

from django.db import IntegrityError
from django.utils.translation import gettext as _

from accounts import names
from accounts.auth import addresses, alerts, superusers
from accounts.counts import services as counts
from accounts.models import User
from accounts.profiles import former_names
from accounts.profiles.cache import ACCOUNTS, IDS_BY_NAME
from accounts.signals import account_changed, account_state_changed
from accounts.states import no_such_account
from core import outbox
from core.db import locks
from core.errors import Refused
from core.images import public_images

PROFILE_IMAGES = ("avatar", "header")
MAX_FORMER_NAMES = 3
SET_BY_SERVICES = ("state", "is_topic", "owner_id", "is_for_members", *PROFILE_IMAGES)


def update_profile(*, account_id: int, **fields: Any) -> None:
    """Change these columns and no others. An image is given as a file, or `None` to remove it."""
    files = {kind: fields.pop(kind) for kind in PROFILE_IMAGES if kind in fields}
    with public_images.stored(files) as new_names, outbox.atomic(account_id):
        locks.acquire(exclusive=[account_id])
        if (user := User.objects.filter(pk=account_id).first()) is None:
            raise no_such_account()
        if new_names:
            public_images.discard(getattr(user, kind) for kind in new_names)
            User.objects.filter(pk=account_id).update(**new_names)
        vars(user).update(fields)
        user.save(update_fields=list(fields))


def rename(*, account_id: int, username: str) -> None:
    """Change one's own username, and keep the old one, which an admin's change does not."""
    try:
        with outbox.atomic(account_id):
            locks.acquire(exclusive=[account_id])
            old = User.objects.get(pk=account_id).username
            update_profile(account_id=account_id, username=username)
            if old.lower() != username.lower():
                former_names.give_up(old, account_id)
                alerts.tell(User.objects.get(pk=account_id), alerts.USERNAME)
            if former_names.kept().filter(account_id=account_id).count() > MAX_FORMER_NAMES:
                message = _("A username can be changed %(limit)d times in 90 days.")
                raise Refused(message, limit=MAX_FORMER_NAMES)
    except IntegrityError:
        raise Refused(_("That username is taken.")) from None


def save_user(user: User, **options: Any) -> None:
    """Write an account's row, with all that goes with it. `options` are those of `Model.save`."""
    if not names.is_valid(user.username):
        message = _("%(name)r cannot be a username. %(rule)s")
        raise Refused(message, name=user.username[:50], rule=names.RULE)
    user.email = user.email.lower()
    with outbox.atomic(user.pk or outbox.SITE):
        if user._state.adding:
            user.save_row(**options)
            former_names.claim(user.username, user.pk)
            counts.create([user.pk])
            return
        locks.acquire(exclusive=[user.pk])
        if (stored := User.objects.filter(pk=user.pk).first()) is None:
            raise no_such_account()
        # A copy that was loaded earlier must not undo their work.
        user.refresh_from_db(fields=SET_BY_SERVICES)
        # A sign-in may hash the same password anew. Django keeps `_password` only for a new one.
        is_rehash = vars(user).get("_password") is None and user.has_usable_password()
        user.save_row(**options)
        if (user.email, user.password) != (stored.email, stored.password):
            _follow_sign_in_changes(stored, is_rehash=is_rehash)
        if user.username.lower() != stored.username.lower():
            former_names.claim(user.username, user.pk)
        ACCOUNTS.forget([user.pk])
        IDS_BY_NAME.forget([stored.username.lower()])
        account_changed.send(User, account_id=user.pk)
        if stored.locked and not user.locked:
            account_state_changed.send(User, account_id=user.pk)
        if stored.is_superuser and stored.is_staff and not (user.is_superuser and user.is_staff):
            superusers.require_one_left()


def _follow_sign_in_changes(stored: User, *, is_rehash: bool) -> None:
    """Retire an address that a save has replaced, and tell the owner of that or a new password."""
    written = User.objects.get(pk=stored.pk)  # `update_fields` may have left either out.
    if written.email.lower() != stored.email.lower():
        retired = addresses.replace_main(written, old=stored.email.lower())
        change = alerts.MAIN_ADDRESS if written.email else alerts.ADDRESS_REMOVED
        alerts.tell(written, change, address=written.email or stored.email, also=retired)
    if written.password != stored.password and not is_rehash:
        alerts.tell(written, alerts.PASSWORD)
