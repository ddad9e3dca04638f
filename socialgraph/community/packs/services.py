from collections.abc import Collection, Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.profiles.selectors import usernames_by_id
from accounts.states import lock_confirmed_account
from core.errors import Refused
from socialgraph.community.directory.selectors import discoverable
from socialgraph.community.following import follow_all
from socialgraph.community.models import PackMember, StarterPack
from socialgraph.community.packs import selectors

MAX_PACKS = 20


@transaction.atomic
def save_pack(
    *, owner_id: int, pack_id: int | None, title: str, description: str, members: Sequence[int]
) -> StarterPack:
    """Make a pack or change one. One just like it will do for a new one. Raises `Refused`."""
    lock_confirmed_account(owner_id)
    own = StarterPack.objects.filter(owner_id=owner_id)
    if pack_id is not None:
        pack = selectors.own_pack(owner_id, pack_id)
    elif same := own.filter(title=title, description=description).first():
        if selectors.member_ids(owner_id, same) != list(members):
            raise Refused(_("You already have a pack of that title. Edit it, or choose another."))
        return same
    elif own.count() >= MAX_PACKS:
        raise Refused(_("An account can have %(limit)d starter packs at most."), limit=MAX_PACKS)
    else:
        pack = StarterPack(owner_id=owner_id)
    pack.title, pack.description = title, description
    pack.save()
    _require_willing(pack, members)
    # Its owner could not see the suspended, so they stay.
    present = pack.members.filter(has_left=False, account__state=User.State.PRESENT).order_by("pk")
    if list(present.values_list("account_id", flat=True)) != list(members):
        present.delete()
        PackMember.objects.bulk_create(PackMember(pack=pack, account_id=id) for id in members)
    return pack


def delete_pack(*, owner_id: int, pack_id: int) -> None:
    StarterPack.objects.filter(owner_id=owner_id, pk=pack_id).delete()


@transaction.atomic
def leave(*, account_id: int, pack_id: int) -> None:
    """Take oneself out for good."""
    StarterPack.objects.filter(pk=pack_id).select_for_update().first()  # It waits for an edit.
    PackMember.objects.filter(pack_id=pack_id, account_id=account_id).update(has_left=True)


def follow_pack(*, account_id: int, pack_id: int, shown_ids: Collection[int]) -> list[int]:
    """Follow those of its members whom the page showed, and return their ids. Raises `NotFound`."""
    members = selectors.member_ids(account_id, selectors.visible_pack(account_id, pack_id))
    follow_all(account_id, ids := [id for id in members if id in shown_ids])
    return ids


def _require_willing(pack: StarterPack, account_ids: Sequence[int]) -> None:
    gone = pack.members.filter(has_left=True).values("account_id")
    willing = discoverable(pack.owner_id).filter(pk__in=account_ids).exclude(pk__in=gone)
    if others := set(account_ids).difference(willing.values_list("pk", flat=True)):
        names = ", ".join(f"@{name}" for name in sorted(usernames_by_id(others).values()))
        raise Refused(_("These accounts cannot be in this pack: %(names)s."), names=names)
