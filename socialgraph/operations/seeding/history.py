"""Plays the demo's weeks through the services, oldest event first, so that ids rise with time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from random import Random
from typing import NamedTuple

from accounts.models import Visibility
from core import outbox
from feeds.models import Notification, Post
from feeds.notifications.services import Kind, mark_read, notify
from feeds.polls.services import vote
from feeds.posts.scheduled.services import schedule
from feeds.posts.services.editing import edit
from feeds.posts.services.ids import first_id_at
from feeds.posts.services.likes import like
from feeds.posts.services.pins import pin
from feeds.posts.services.publishing import publish, repost
from feeds.posts.services.thread_mutes import mute_thread
from feeds.timelines.markers.services import save_marker
from feeds.timelines.resuming import HOME
from follows.models import Follow
from socialgraph.operations.seeding.script import ADMIN, MEMBER, ScriptedPost
from socialgraph.operations.seeding.uploads import Uploads

UNREAD_TIME, TIME_AWAY = timedelta(minutes=90), timedelta(days=2)
POLL_SECONDS = 3 * 24 * 60 * 60
LIKING_TIME = timedelta(days=2)
# Unless the script gives a number.
MAX_LIKES, MAX_LIKES_OF_REPLY = 8, 3


class Event(NamedTuple):
    at: datetime
    happen: Callable[[], object]


@dataclass
class History:
    account_ids: dict[str, int]
    uploads: Uploads
    now: datetime
    random: Random
    _post_ids: dict[str, int] = field(default_factory=dict)

    def play(self, posts: list[ScriptedPost]) -> None:
        events = list(self._new_followers())
        for place, post in enumerate(posts):
            if post.is_scheduled:  # Last, since checking it takes an id of the present.
                events.append(Event(self.now, partial(self._schedule, post)))
                continue
            key, at = post.key or str(place), self.now - post.elapsed
            events.append(Event(at, partial(self._publish, key, post, at)))
            if not post.repost and post.visibility != Visibility.DIRECT:
                events += self._likes(key, post, at)
        for event in sorted(events, key=lambda event: event.at):
            event.happen()
            # The services date a notification by the clock.
            Notification.objects.filter(created_at__gt=event.at).update(created_at=event.at)
        older = Notification.objects.filter(created_at__lt=self.now - UNREAD_TIME)
        for recipient_id, id in dict(older.order_by("pk").values_list("recipient", "pk")).items():
            mark_read(recipient_id=recipient_id, up_to=id)
        left_at = first_id_at(self.now - TIME_AWAY)
        for name in (ADMIN, MEMBER):
            save_marker(account_id=self.account_ids[name], timeline=HOME, id=left_at)

    def _schedule(self, post: ScriptedPost) -> None:
        due_at = self.now + post.elapsed
        schedule(author_id=self.account_ids[post.by], due_at=due_at, text=post.text)

    def _new_followers(self) -> Iterator[Event]:
        """A bulk load notifies nobody, so this tells the two who can sign in."""
        told_ids = [self.account_ids[ADMIN], self.account_ids[MEMBER]]
        for follow in Follow.objects.filter(followee_id__in=told_ids):
            yield Event(follow.created_at, partial(_tell_of_follow, follow.key))

    def _likes(self, key: str, post: ScriptedPost, at: datetime) -> Iterator[Event]:
        """From those who followed the author by then, and so could see any post."""
        follows = Follow.objects.filter(followee_id=self.account_ids[post.by], created_at__lt=at)
        fan_ids = sorted(follows.values_list("follower_id", flat=True))
        most = MAX_LIKES_OF_REPLY if post.to else MAX_LIKES
        wanted = self.random.randint(0, most) if post.likes is None else post.likes
        for fan_id in self.random.sample(fan_ids, min(wanted, len(fan_ids))):
            delay = min(post.elapsed, LIKING_TIME) * self.random.uniform(0.1, 0.95) ** 2
            yield Event(at + delay, partial(self._like, key, fan_id))

    def _like(self, key: str, account_id: int) -> None:
        like(account_id=account_id, post_id=self._post_ids[key])
        if poll_id := Post.objects.get(pk=self._post_ids[key]).poll_id:
            vote(
                account_id=account_id, poll_id=poll_id, choices=[int(self.random.random() ** 2 * 3)]
            )

    def _publish(self, key: str, post: ScriptedPost, at: datetime) -> None:
        author_id = self.account_ids[post.by]
        if post.repost:
            repost(author_id=author_id, post_id=self._post_ids[post.repost], created_at=at)
            return
        self._post_ids[key] = id = publish(
            author_id=author_id,
            parent_id=self._post_ids[post.to] if post.to else None,
            quoted_id=self._post_ids[post.quote] if post.quote else None,
            topic_ids=[self.account_ids[post.group]] if post.group else [],
            poll={"options": post.poll, "expires_in": POLL_SECONDS} if post.poll else None,
            reply_policy=post.reply_policy,
            visibility=post.visibility,
            language=post.language,
            warning=post.warning,
            text=post.text,
            image_ids=[self.uploads.add_picture(author_id, *two) for two in post.pictures.items()],
            created_at=at,
        )
        if post.edit:
            edit(author_id=author_id, post_id=id, text=post.edit)
        if post.card:
            self.uploads.add_card(id, post.card)
        if post.is_pinned:
            pin(author_id=author_id, post_id=id)
        if post.is_muted:
            mute_thread(account_id=author_id, post_id=id)


def _tell_of_follow(key: tuple[int, int]) -> None:
    with outbox.atomic(outbox.SITE):
        notify(Kind.FOLLOW, [key])
