"""The members who let themselves be suggested."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Upper

from accounts.counts.selectors import latest_poster_ids
from accounts.models import User
from follows.models import Block
from follows.relations.selectors import Relationship, relationships_by_id

# How far down each order goes. Search finds the rest.
LISTED = 5_000
ORDERS = ("active", "new", "name")


def directory(viewer_id: int | None, *, order: str, offset: int, limit: int) -> list[Relationship]:
    listed = discoverable(viewer_id).filter(is_topic=False)
    stretch = slice(offset, min(offset + limit, LISTED))
    ids: Iterable[int]
    if order == "active":  # In two steps, since the counts may be sharded.
        latest = latest_poster_ids(LISTED)
        allowed = set(listed.filter(pk__in=latest).values_list("pk", flat=True))
        ids = [id for id in latest if id in allowed][stretch]
    else:
        ordered = listed.order_by("-pk" if order == "new" else Upper("username"))
        ids = ordered.values_list("pk", flat=True)[stretch] if offset < LISTED else []
    return list(relationships_by_id(viewer_id, list(ids)).values())


def discoverable(viewer_id: int | None, *other_ids: int) -> QuerySet[User]:
    """Those who may be offered to follow, and have no block with the viewer or these others."""
    users = User.objects.present().filter(discoverable=True)
    if viewer_id is None:
        users = users.filter(is_for_members=False)
    for id in filter(None, [viewer_id, *other_ids]):
        users = users.exclude(Exists(Block.objects.filter(account_id=id, target=OuterRef("pk"))))
        users = users.exclude(Exists(Block.objects.filter(account=OuterRef("pk"), target_id=id)))
    return users
