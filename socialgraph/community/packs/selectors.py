"""Who is in a pack is judged at each reading, so a block or an opt-out holds at once."""

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from core.db.paging import Cursor, Page, Pager
from core.errors import NotFound
from follows.models import Block
from socialgraph.community.directory.selectors import discoverable
from socialgraph.community.models import StarterPack

MAX_MEMBERS = 150
SHOWN = 100


def visible_packs(viewer_id: int | None) -> QuerySet[StarterPack]:
    packs = StarterPack.objects.filter(owner__state=User.State.PRESENT).select_related("owner")
    if viewer_id is None:
        return packs
    blocks = Block.objects.all()
    return packs.exclude(
        Exists(blocks.filter(account_id=viewer_id, target=OuterRef("owner_id")))
    ).exclude(Exists(blocks.filter(account=OuterRef("owner_id"), target_id=viewer_id)))


def visible_pack(viewer_id: int | None, pack_id: int) -> StarterPack:
    """Raises `NotFound`."""
    if pack := visible_packs(viewer_id).filter(pk=pack_id).first():
        return pack
    raise no_such_pack()


def own_pack(owner_id: int, pack_id: int) -> StarterPack:
    """Raises `NotFound`."""
    if pack := StarterPack.objects.filter(owner_id=owner_id, pk=pack_id).first():
        return pack
    raise no_such_pack()


def page_of_packs(viewer_id: int | None, cursor: Cursor) -> Page[StarterPack]:
    pager = Pager[StarterPack](cursor)
    while window := pager.window:
        ids = window.of_rows(StarterPack.objects.all(), "id")
        pager.add(ids, visible_packs(viewer_id).in_bulk(ids))
    return pager.page


def packs_naming(account_id: int) -> list[StarterPack]:
    named = visible_packs(account_id).filter(
        members__account_id=account_id, members__has_left=False
    )
    return list(named.exclude(owner_id=account_id).order_by("-pk")[:SHOWN])


def member_ids(viewer_id: int | None, pack: StarterPack) -> list[int]:
    """In the order that its owner gave."""
    allowed = discoverable(viewer_id, pack.owner_id).filter(pk=OuterRef("account_id"))
    rows = pack.members.filter(Exists(allowed), has_left=False).order_by("pk")
    return list(rows.values_list("account_id", flat=True)[:MAX_MEMBERS])


def no_such_pack() -> NotFound:
    return NotFound(_("There is no such starter pack."))
