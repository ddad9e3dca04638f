"""Imports a batch of an archive's posts into their places in time. Nobody is notified."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from uuid import NAMESPACE_URL, UUID, uuid4, uuid5

import msgspec
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Visibility
from accounts.states import AccountState, require_present
from core import outbox
from core.db import locks
from core.errors import Refused, TooMany
from core.images import storage
from core.images.processing import process
from feeds.media.images import SIZES, storage_name
from feeds.models import (
    MAX_DESCRIPTION_LENGTH,
    MAX_IMAGES,
    MAX_POST_LENGTH,
    OPEN,
    Image,
    Post,
    PostTally,
)
from feeds.posts import text
from feeds.posts.selectors.visibility import visible_posts
from feeds.posts.services import ids, rows
from feeds.posts.services.backdating import put_in_place
from feeds.posts.services.locking import lock_posts
from feeds.posts.services.publishing import narrower
from socialgraph.portability.archives import entries
from socialgraph.portability.archives.account import fitted
from socialgraph.portability.archives.source import Source
from socialgraph.portability.models import ArchiveItem

Outcome = ArchiveItem.Outcome

# A new account's daily limit holds for the posts of this many days, or an archive would be a way
# round it.
RECENT_DAYS = 7


@dataclass
class _Arrival:
    item: ArchiveItem
    old: entries.Post
    images: list[Image] = field(default_factory=list)

    @property
    def key(self) -> UUID:
        """What a repeat finds it by, even once it is edited."""
        return uuid5(NAMESPACE_URL, f"{self.old.id} {self.old.created_at.timestamp()}")


def import_posts(source: Source, items: Sequence[ArchiveItem]) -> None:
    """Give each item its outcome. Raises `Refused` if the account is suspended or gone."""
    me = source.job.account_id
    arrivals = [
        _Arrival(item, msgspec.json.decode(item.entry, type=entries.Post)) for item in items
    ]
    arrivals, files = _those_not_here(me, arrivals), dict[str, bytes]()
    for each in arrivals:
        _convert_images(source, each, files)
    with storage.saving(files), outbox.atomic(me):
        locks.acquire(exclusive=[me])
        account = require_present([me])[me]
        posts = _posts(source, arrivals, _room(me, account)) if arrivals else []
        if posts:
            rows.tally(posts)
            put_in_place(posts)
        storage.discard(
            storage_name(size, image.name)
            for each in arrivals
            for image in each.images
            for size in SIZES
            if image.pk is None
        )


def _those_not_here(me: int, arrivals: list[_Arrival]) -> list[_Arrival]:
    """One is here if it was imported before, or is the very post that was exported."""
    here: dict[object, int] = {}
    times = [each.old.created_at for each in arrivals]
    for post in Post.objects.filter(author_id=me, created_at__in=times):
        marks: list[object] = [post.request_key, (post.created_at, post.pk)]
        # After a move there and back it has neither. Mastodon's times are too coarse for this.
        marks += [post.created_at] if post.created_at.microsecond else []
        here |= dict.fromkeys(marks, post.pk)
    for each in arrivals:
        marks = [each.key, (each.old.created_at, each.old.id), each.old.created_at]
        if id := next((here[mark] for mark in marks if mark in here), None):
            each.item.outcome, each.item.post_id = Outcome.UNCHANGED, id
    return [each for each in arrivals if not each.item.outcome]


def _convert_images(source: Source, arrival: _Arrival, files: dict[str, bytes]) -> None:
    """One that cannot be had is left out, and its item says why."""
    for attached in arrival.old.images if arrival.old.original_id is None else ():
        try:
            if len(arrival.images) == MAX_IMAGES:
                raise Refused(_("A post can have %(limit)d images at most."), limit=MAX_IMAGES)
            made = process(source.image(attached.file))
        except Refused as refusal:
            if refusal.status != Refused.status:  # The site's trouble, so the job tries again.
                raise
            arrival.item.detail = _("It came without an attachment: %(why)s") % {"why": refusal}
            continue
        image = Image(
            owner_id=source.job.account_id,
            name=f"{uuid4().hex}.{made.extension}",
            width=made.width,
            height=made.height,
            blurhash=made.blurhash,
            description=fitted(" ".join(attached.description.split()), MAX_DESCRIPTION_LENGTH),
            focus=list(attached.focus or ()),
        )
        arrival.images.append(image)
        files |= {storage_name(size, image.name): getattr(made, size) for size in SIZES}


def _room(me: int, account: AccountState) -> float:
    if not (settings.SOCIALGRAPH_RATE_LIMITS and account.is_new):
        return float("inf")
    since = timezone.now().date() - timedelta(days=RECENT_DAYS)
    made = PostTally.objects.filter(author_id=me, day__gte=since).aggregate(
        n=Sum("posts", default=0)
    )
    return float(RECENT_DAYS * settings.SOCIALGRAPH_NEW_DAILY_POSTS - made["n"])


def _posts(source: Source, arrivals: Sequence[_Arrival], room: float) -> list[Post]:
    me, job = source.job.account_id, source.job
    known = source.post_ids({id for a in arrivals for id in (a.old.parent_id, a.old.original_id)})
    locked = lock_posts(visible_posts(me, list(known.values())))
    targets = {old_id: locked[id] for old_id, id in known.items() if id in locked}
    own_reposts = Post.objects.filter(author_id=me, original_id__in=locked)
    reposted = set(own_reposts.values_list("original_id", flat=True))
    new_ids = ids.take_past([each.old.created_at for each in arrivals], above=job.last_post_id)
    job.last_post_id, posts = new_ids[-1], []
    for each, id in zip(arrivals, new_ids, strict=True):
        try:
            post = _post(source, each, id, targets, reposted)
            if post.created_at > timezone.now() - timedelta(RECENT_DAYS) and (room := room - 1) < 0:
                raise TooMany(
                    _("A new account cannot bring so many recent posts. Repeat this later.")
                )
        except Refused as refusal:
            each.item.outcome, each.item.detail = Outcome.SKIPPED, str(refusal)
            continue
        for image in each.images:
            image.post_id = id
        post.image_ids = [image.pk for image in Image.objects.bulk_create(each.images)]
        each.item.outcome, each.item.post_id = Outcome.DONE, id
        targets[str(each.old.id)] = post
        reposted.add(post.original_id)
        posts.append(post)
    return posts


def _post(
    source: Source,
    arrival: _Arrival,
    id: int,
    targets: dict[str, Post],
    reposted: Collection[object],
) -> Post:
    """Raises `Refused`."""
    old = arrival.old
    widest = Visibility.FOLLOWERS if source.would_widen else Visibility.PUBLIC
    post = Post(
        pk=id,
        author_id=source.job.account_id,
        created_at=min(old.created_at, timezone.now()),
        visibility=narrower(old.visibility, widest.value),
        request_key=arrival.key,
    )
    if old.original_id is not None:
        original = targets.get(str(old.original_id))
        if not original or original.original_id or original.visibility not in OPEN:
            raise Refused(_("A repost of a post that is not on this site."))
        if original.pk in reposted:
            raise Refused(_("This account has already reposted that post."))
        post.original_id = original.pk
        return post
    post.text, post.warning = text.clean(
        old.text, old.warning, has_images=bool(arrival.images), limit=MAX_POST_LENGTH
    )
    post.sensitive, post.edited_at = old.sensitive, old.edited_at
    with suppress(ValidationError):
        post.language = Post._meta.get_field("language").clean(old.language, post)
    # Only those whom it was written for: the same name here may be someone else.
    named = {name: old.mentions.get(name) for name in text.mentioned_names(post.text)}
    post.mentions = source.account_ids({n: id for n, id in named.items() if id})
    post.admits_addressees = old.admits_addressees
    parent = targets.get(str(old.parent_id)) if old.parent_id is not None else None
    if parent and parent.pk < id and not parent.original_id:
        post.parent_id, post.parent_author_id = parent.pk, parent.author_id
    elif old.parent_id is not None:
        # It now stands alone, and must not turn up in the public feed, where it never was.
        post.visibility = narrower(post.visibility, Visibility.UNLISTED.value)
    return post
