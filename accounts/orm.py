"""What the ORM's `save` and `delete` do for an account."""

from typing import Any

from accounts.lifecycle.services import delete_account
from accounts.models import User
from accounts.profiles import services
from core.db.models import delete_by_service, save_by_service

_EDITABLE = {field.name for field in User._meta.fields}.difference(services.SET_BY_SERVICES)


@save_by_service.register
def save_user(user: User, **options: Any) -> None:
    names = options.get("update_fields")
    if not user._state.adding:
        user.refuse_changes(allowed=_EDITABLE, update_fields=names)
    if set(names or ()) == {"last_login"}:  # A sign-in. Nothing caches it.
        user.save_row(**options)
    else:
        services.save_user(user, **options)


@delete_by_service.register
def delete_user(user: User) -> bool:
    return delete_account(account_id=user.pk)
