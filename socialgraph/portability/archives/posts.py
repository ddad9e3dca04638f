"""Imports a batch of an archive's posts into their places in time. Nobody is notified."""

from collections.abc import Collection, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from uuid import NAMESPACE_URL, UUID, uuid5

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
from core.text.lengths import fitted
from feeds.media import files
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
from feeds.posts.selectors.permissions import may_reply
from feeds.posts.selectors.visibility import visible_posts
from feeds.posts.services import ids, rows
from feeds.posts.services.backdating import put_in_place
from feeds.posts.services.locking import lock_posts
from feeds.posts.services.pins import MAX_PINS, pinned_by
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
    arrivals = _those_not_here(me, arrivals)
    with ExitStack() as stored:
        for each in arrivals:
            _store_images(source, each, stored)
            try:
                _fill(source, each)
            except Refused as refusal:
                each.skip(refusal)
        with outbox.atomic(me):
            locks.acquire(exclusive=[me])
            account = require_present([me])[me]
            ready = [each for each in arrivals if not each.item.outcome]
            if posts := ready and _placed(source, ready, _room(me, account)):
                _limit_pins(me, posts)
                rows.tally(posts)
                put_in_place(posts)
            unplaced = (image for each in arrivals for image in each.images if image.pk is None)
            storage.discard(name for image in unplaced for name in files.names_of(image))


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


def _store_images(source: Source, arrival: _Arrival, stored: ExitStack) -> None:
    """One that cannot be had is left out, and its item says why."""
    for attached in arrival.old.images if arrival.old.original_id is None else ():
        try:
            if len(arrival.images) == MAX_IMAGES:
                raise Refused(_("A post can have %(limit)d images at most."), limit=MAX_IMAGES)
            file = source.image(attached.file)
            columns = stored.enter_context(files.stored(file, converts_clip=True))
        except (Unavailable, TooMany):  # The site's own trouble, so the job tries again.
            raise
        except Refused as refusal:
            arrival.item.detail = _("It came without an attachment: %(why)s") % {"why": refusal}
            continue
        image = Image(
            owner_id=source.job.account_id,
            description=fitted(" ".join(attached.description.split()), MAX_DESCRIPTION_LENGTH),
            focus=list(attached.focus or ()),
            **columns,
        )
        arrival.images.append(image)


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
    # A poll's votes do not come along, so its options become text.
    words = old.text + "".join(f"\n○ {each}" for each in (old.poll.options if old.poll else ()))
    post.text, post.warning = text.clean(
        words,
        old.warning,
        may_be_blank=bool(arrival.images or old.quoted_id),
        allowed=MAX_POST_LENGTH,
    )
    post.quote_policy, post.reply_policy = old.quote_policy.value, old.reply_policy.value
    post.pinned_at = old.pinned_at and min(old.pinned_at, timezone.now())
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
    old = [each.old for each in arrivals]
    known = source.post_ids({id for o in old for id in (o.parent_id, o.original_id, o.quoted_id)})
    seen = visible_posts(me, list(known.values()))
    in_closed_topics = {id for id, post in seen.items() if post.topics and post.is_for_topics}
    locked = lock_posts(id for id in seen.keys() - in_closed_topics if not seen[id].row.is_message)
    closed = {id for id, post in seen.items() if not may_reply(post)}
    targets = {old_id: locked[id] for old_id, id in known.items() if id in locked}
    own_reposts = Post.objects.filter(author_id=me, original_id__in=locked)
    reposted = set(own_reposts.values_list("original_id", flat=True))
    recently, posts = timezone.now() - timedelta(RECENT_DAYS), []
    new_ids = ids.take_past([each.old.created_at for each in arrivals], above=job.last_post_id)
    job.last_post_id = new_ids[-1]
    for each, id in zip(arrivals, new_ids, strict=True):
        post, post.pk = each.post, id
        try:
            _join_thread(each, targets, reposted, closed)
            _quote(each, targets)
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


def _join_thread(
    arrival: _Arrival,
    targets: dict[str, Post],
    reposted: Collection[object],
    closed: Collection[int],
) -> None:
    """Point its post at what it reposts or, unless that is `closed`, answers. Raises `Refused`."""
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
        if parent and parent.pk < post.pk and not parent.original_id and parent.pk not in closed:
            post.parent_id, post.parent_author_id = parent.pk, parent.author_id
            post.thread_id = parent.thread_id or parent.pk
        else:  # It now stands alone, and must not turn up in the public feed, where it never was.
            post.visibility = narrower(post.visibility, Visibility.UNLISTED.value)


def _quote(arrival: _Arrival, targets: dict[str, Post]) -> None:
    """Only a post of one's own, since another's author may have taken the quote back."""
    old, post = arrival.old, arrival.post
    if old.quoted_id is None or old.original_id is not None:
        return
    quoted = targets.get(str(old.quoted_id))
    if quoted and quoted.author_id == post.author_id and not quoted.original_id:
        post.quoted_id = quoted.pk
    elif post.text or arrival.images:
        arrival.item.detail = _("It came without the post that it quotes.")
    else:
        raise Refused(_("A quote of another's post, with no words of its own."))


def _limit_pins(me: int, posts: Sequence[Post]) -> None:
    if pinned := [post for post in posts if post.pinned_at]:
        for post in pinned[max(MAX_PINS - pinned_by(me).count(), 0) :]:
            post.pinned_at = None
