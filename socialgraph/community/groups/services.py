"""Making, changing and deleting a group. Each raises `Refused`."""

import secrets
from typing import IO, Any

from django.db import IntegrityError
from django.utils.text import slugify
from django.utils.translation import gettext as _

from accounts import names
from accounts.lifecycle.services import change_state, delete_account
from accounts.models import User
from accounts.profiles.former_names import former_owner_id
from accounts.profiles.selectors import account_by_id
from accounts.profiles.services import update_profile
from accounts.states import AccountState, lock_confirmed_account
from core import outbox
from core.db import locks
from core.errors import Refused
from core.images import public_images
from follows.relations.services import follow
from socialgraph.community.groups.selectors import own_group

MAX_GROUPS, MAX_GROUPS_WHILE_NEW = 10, 2
SUFFIX_BYTES = 3


def create_group(
    *,
    owner_id: int,
    display_name: str,
    username: str = "",
    bio: str = "",
    locked: bool = False,
    avatar: IO[bytes] | None = None,
) -> int:
    """Make a group with its owner in it, and return its id. One just like it will do."""
    profile = {"display_name": display_name, "bio": bio, "locked": locked}
    with public_images.stored({"avatar": avatar}) as images, outbox.atomic(owner_id):
        # Not the owner's quota: that is locked together with the group, which has no id yet.
        locks.take_turn(f"groups of {owner_id}")
        if same_id := _made_before(owner_id, username, profile):
            public_images.discard(images.values())
            return same_id
        group_id = _insert(owner_id, username or _free_name(display_name), profile | images)
        _require_within_limit(owner_id, lock_confirmed_account(owner_id, [group_id]))
        follow(
            follower_id=owner_id,
            followee_id=group_id,
            approved=True,
            enforce_daily_limit=False,
            quiet=True,
        )
        return group_id


def change_group(*, owner_id: int, group_id: int, **changes: Any) -> None:
    """`changes` are as `update_profile` takes them. Unlocking admits all who are waiting."""
    update_profile(account_id=own_group(owner_id, group_id).id, **changes)


def delete_group(*, owner_id: int, group_id: int) -> None:
    """Its posts stay their authors'."""
    delete_account(account_id=own_group(owner_id, group_id).id)


@outbox.handler("site.delete_groups", inline_batches=1)
def delete_all(progress: None, *, account_id: int) -> None:
    """Those of a deleted account. A job, since its write cannot take their locks in order."""
    change_state(
        list(User.objects.owned_by(account_id).values_list("pk", flat=True)), User.State.DELETED
    )


def _made_before(owner_id: int, username: str, profile: dict[str, Any]) -> int | None:
    if not (
        namesakes := User.objects.owned_by(owner_id).filter(display_name=profile["display_name"])
    ):
        return None
    same = namesakes.filter(**profile, state=User.State.PRESENT)
    if group := (same.filter(username__iexact=username) if username else same).first():
        return group.pk
    message = _("You already own a group of that name. Edit it, or choose another.")
    raise Refused(message, parameter="display_name")


def _insert(owner_id: int, username: str, profile: dict[str, Any]) -> int:
    taken = Refused(_("That address is taken."), parameter="username")
    if _is_taken(username):
        raise taken
    # Its page names its owner, so it is no more public than they are.
    is_for_members = account_by_id(owner_id).is_for_members
    try:
        return User.objects.create_user(
            username, is_topic=True, owner_id=owner_id, is_for_members=is_for_members, **profile
        ).pk
    except IntegrityError:
        raise taken from None


def _free_name(display_name: str) -> str:
    """Its Latin letters and digits, with a random end if there are none or they are taken."""
    room = names.MAX_LENGTH - 2 * SUFFIX_BYTES - 1
    stem = slugify(display_name).replace("-", "_")[:room].strip("_")
    if stem and not _is_taken(stem):
        return stem
    return f"{stem or 'group'}_{secrets.token_hex(SUFFIX_BYTES)}"


def _is_taken(username: str) -> bool:
    in_use = User.objects.filter(username__iexact=username)
    return in_use.exists() or former_owner_id(username) is not None


def _require_within_limit(owner_id: int, owner: AccountState) -> None:
    if owner.is_topic:
        raise Refused(_("A topic cannot own a group."))
    owned = User.objects.owned_by(owner_id).count()
    if owner.is_new and owned > MAX_GROUPS_WHILE_NEW:
        message = _("A new account can own %(limit)d groups at most.")
        raise Refused(message, limit=MAX_GROUPS_WHILE_NEW)
    if owned > MAX_GROUPS:
        raise Refused(_("An account can own %(limit)d groups at most."), limit=MAX_GROUPS)
