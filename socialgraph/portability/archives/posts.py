"""Imports a batch of an archive's posts into their places in time. Nobody is notified."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from uuid import NAMESPACE_URL, UUID, uuid4, uuid5

import msgspec
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import Q, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Visibility
from accounts.states import AccountState, require_present
from core import outbox
from core.db import locks
from core.errors import Refused, TooMany
from core.images import storage
from core.images.backends import Unavailable
from core.images.processing import process
from core.text.lengths import fitted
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
from socialgraph.moderation.models import Decision
from socialgraph.portability.archives import entries
from socialgraph.portability.archives.source import Source
from socialgraph.portability.models import ArchiveItem

Outcome = ArchiveItem.Outcome

# A new account brings this many days' allowance of posts that are as recent or answer others, or
# an archive would be a way round its daily limit.
RECENT_DAYS = 7


@dataclass
class _Arrival:
    item: ArchiveItem
    old: entries.Post
    images: list[Image] = field(default_factory=list)
    post: Post = field(default_factory=Post)

    def skip(self, reason: object) -> None:
        self.item.outcome, self.item.detail = Outcome.SKIPPED, str(reason)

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
        try:
            _fill(source, each)
        except Refused as refusal:
            each.skip(refusal)
    with storage.saving(files), outbox.atomic(me):
        locks.acquire(exclusive=[me])
        account = require_present([me])[me]
        ready = [each for each in arrivals if not each.item.outcome]
        if posts := ready and _placed(source, ready, _room(me, account)):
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
    """One is here if it was imported before, was exported from here, or was there and back."""
    times, keys = [each.old.created_at for each in arrivals], [each.key for each in arrivals]
    here: dict[object, int] = {}
    own = Post.objects.filter(Q(created_at__in=times) | Q(request_key__in=keys), author_id=me)
    for post in own:
        at = post.created_at
        # Mastodon's times are whole seconds, in which the same words may be posted twice.
        same_words = [(at, post.text)] if at.microsecond else []
        here |= dict.fromkeys([post.request_key, (at, post.pk), *same_words], post.pk)
    removals = Decision.objects.filter(account_id=me, post_times__overlap=times)
    removed = {
        at for each in removals.exclude(outcome=Decision.Outcome.UNDONE) for at in each.post_times
    }
    # Unless an appeal against it was granted.
    clearings = Decision.objects.filter(account_id=me, kind=Decision.Kind.CLEARING)
    clearing = clearings.exclude(outcome=Decision.Outcome.UNDONE, appealed_at__isnull=False).last()
    for each in arrivals:
        old = each.old
        marks = [each.key, (old.created_at, old.id), (old.created_at, old.text)]
        if id := next((here[mark] for mark in marks if mark in here), None):
            each.item.outcome, each.item.post_id = Outcome.UNCHANGED, id
        elif old.created_at in removed or (clearing and old.created_at < clearing.created_at):
            each.skip(_("The moderators have removed this post."))
    return [each for each in arrivals if not each.item.outcome]


def _convert_images(source: Source, arrival: _Arrival, files: dict[str, bytes]) -> None:
    """One that cannot be had is left out, and its item says why."""
    for attached in arrival.old.images if arrival.old.original_id is None else ():
        try:
            if len(arrival.images) == MAX_IMAGES:
                raise Refused(_("A post can have %(limit)d images at most."), limit=MAX_IMAGES)
            made = process(source.image(attached.file))
        except (Unavailable, TooMany):  # The site's own trouble, so the job tries again.
            raise
        except Refused as refusal:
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


def _fill(source: Source, arrival: _Arrival) -> None:
    """Give its post all that needs no lock. Raises `Refused`."""
    old, post = arrival.old, arrival.post
    widest = Visibility.FOLLOWERS if source.would_widen else Visibility.PUBLIC
    post.author_id, post.request_key = source.job.account_id, arrival.key
    post.created_at = min(old.created_at, timezone.now())
    post.visibility = narrower(old.visibility, widest.value)
    if old.original_id is not None:
        return
    post.text, post.warning = text.clean(
        old.text, old.warning, has_images=bool(arrival.images), allowed=MAX_POST_LENGTH
    )
    post.sensitive, post.edited_at = old.sensitive, old.edited_at
    with suppress(ValidationError):
        post.language = Post._meta.get_field("language").clean(old.language, post)
    meant = {n: old.mentions[n] for n in text.mentioned_names(post.text) if n in old.mentions}
    post.mentions = source.account_ids(meant) if meant else {}
    # Else an edit would let in a stranger who has one of those names here.
    post.admits_addressees = old.admits_addressees and len(post.mentions) == len(meant)


def _placed(source: Source, arrivals: Sequence[_Arrival], room: float) -> list[Post]:
    """Their posts, with ids. From there on all other posts wait, so little is left to do."""
    me, job = source.job.account_id, source.job
    known = source.post_ids({id for a in arrivals for id in (a.old.parent_id, a.old.original_id)})
    locked = lock_posts(visible_posts(me, list(known.values())))
    targets = {old_id: locked[id] for old_id, id in known.items() if id in locked}
    own_reposts = Post.objects.filter(author_id=me, original_id__in=locked)
    reposted = set(own_reposts.values_list("original_id", flat=True))
    recently, posts = timezone.now() - timedelta(RECENT_DAYS), []
    new_ids = ids.take_past([each.old.created_at for each in arrivals], above=job.last_post_id)
    job.last_post_id = new_ids[-1]
    for each, id in zip(arrivals, new_ids, strict=True):
        post, post.pk = each.post, id
        try:
            _join_thread(each, targets, reposted)
            if (post.created_at > recently or post.answers_another) and (room := room - 1) < 0:
                raise TooMany(
                    _("A new account cannot bring so many recent posts. Repeat this later.")
                )
        except Refused as refusal:
            each.skip(refusal)
            continue
        for image in each.images:
            image.post_id = id
        post.image_ids = [image.pk for image in Image.objects.bulk_create(each.images)]
        each.item.outcome, each.item.post_id = Outcome.DONE, id
        targets[str(each.old.id)] = post
        reposted.add(post.original_id)
        posts.append(post)
    return posts


def _join_thread(arrival: _Arrival, targets: dict[str, Post], reposted: Collection[object]) -> None:
    """Point its post at what it reposts or answers. Raises `Refused`."""
    old, post = arrival.old, arrival.post
    if old.original_id is not None:
        original = targets.get(str(old.original_id))
        if not original or original.original_id or original.visibility not in OPEN:
            raise Refused(_("A repost of a post that is not on this site."))
        if original.pk in reposted:
            raise Refused(_("This account has already reposted that post."))
        post.original_id = original.pk
    elif old.parent_id is not None:
        parent = targets.get(str(old.parent_id))
        if parent and parent.pk < post.pk and not parent.original_id:
            post.parent_id, post.parent_author_id = parent.pk, parent.author_id
        else:  # It now stands alone, and must not turn up in the public feed, where it never was.
            post.visibility = narrower(post.visibility, Visibility.UNLISTED.value)
