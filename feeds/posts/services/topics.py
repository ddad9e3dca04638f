"""A post that is sent to a topic is *relayed*: the topic reposts it, in the same write.

So it reaches the topic's feed and followers as any repost does, and once, by the rule for repeats.
"""

from collections.abc import Collection, Iterable

from django.db.models import Func, QuerySet, Value
from django.utils.translation import gettext as _

from accounts.models import Visibility
from accounts.profiles.cache import Account
from accounts.states import AccountState
from core.errors import Forbidden, Refused
from feeds.models import MAX_TOPICS, Post
from feeds.posts.cache import POSTS
from feeds.signals import posts_left_topic
from follows.relations.selectors import relationships_by_id


def require_open(author_id: int, topic_ids: Collection[int], *, by_key: bool) -> list[Account]:
    """These topics, if the author may post to them. Raises `Refused`.

    That takes following a topic. `by_key`, an open one of the author's own key will do. A private
    key's takes no other posts, since its product would take them for its own.
    """
    if len(topic_ids) > MAX_TOPICS:
        raise Refused(_("A post can go to %(limit)d topics at most."), limit=MAX_TOPICS)
    found = relationships_by_id(author_id, {author_id, *topic_ids}) if topic_ids else {}
    for id in topic_ids:
        if (other := found.get(id)) is None or not (topic := other.account).is_topic:
            raise Refused(_("There is no such topic."), parameter="to")
        if other.is_blocked:
            raise blocked_from(topic)
        has_same_key = topic.key_id == found[author_id].account.key_id
        if topic.key_id and topic.is_for_members and not has_same_key:
            raise Forbidden(_("Only its product can post to %(name)s."), name=topic.name)
        is_own = by_key and has_same_key and not topic.locked
        if not (other.mine.follows or is_own or author_id in (id, topic.owner_id)):
            raise Forbidden(_("Only its members can post to %(name)s."), name=topic.name)
    return [found[id].account for id in topic_ids]


def place(post: Post, topics: Collection[Account], author: Account | AccountState) -> list[Post]:
    """Put a new post in these topics, if any, and give its relays, which have no ids yet.

    What a topic writes is in that topic too. If one is locked, the post is for its topics'
    followers. Raises `Refused` for a visibility that would keep it from them.
    """
    is_own = author.is_topic and not post.is_message
    is_locked = any(topic.locked for topic in topics) or (is_own and author.locked)
    is_narrower = post.visibility in (Visibility.MUTUALS, Visibility.DIRECT)
    if topics and (is_narrower or (post.visibility == Visibility.FOLLOWERS and not is_locked)):
        message = _("Give public, unlisted or, for the followers of its topics, topics.")
        raise Refused(message, parameter="visibility")
    sent_to = [topic.id for topic in topics]
    post.topic_ids = list(dict.fromkeys([*post.topic_ids, *sent_to, *[post.author_id] * is_own]))
    if is_locked and not is_narrower:
        post.visibility = Visibility.TOPICS.value
    if post.visibility == Visibility.TOPICS and not (post.topic_ids or post.parent_id):
        raise Refused(_("“topics” is for a post that is sent to a topic."), parameter="visibility")
    return relays_of(post, sent_to)


def relays_of(post: Post, topic_ids: Iterable[int]) -> list[Post]:
    """Each is open, since whoever is shown it must be able to see its original too."""
    return [
        Post(
            author_id=id,
            visibility=Visibility.UNLISTED.value,
            created_at=post.created_at,
            is_relay=True,
        )
        for id in topic_ids
        if id != post.author_id
    ]


def stored_relays(post_id: int, topic_ids: Collection[int]) -> QuerySet[Post]:
    return Post.objects.filter(author_id__in=topic_ids, original_id=post_id, is_relay=True)


def drop(topic_id: int, post_ids: Collection[int]) -> bool:
    """Take posts out of a topic, under their locks, as their relays go. Says if any was in it."""
    inside = Post.objects.filter(pk__in=post_ids, topic_ids__contains=[topic_id])
    POSTS.forget(post_ids)
    # With no topic left, "mutuals" would open a reply to those of them who never were in one.
    last = inside.filter(visibility=Visibility.MUTUALS, topic_ids=[topic_id])
    last.update(visibility=Visibility.TOPICS)
    dropped = inside.update(topic_ids=Func("topic_ids", Value(topic_id), function="array_remove"))
    if dropped:
        posts_left_topic.send(Post, post_ids=post_ids, topic_id=topic_id)
    return bool(dropped)


def blocked_from(topic: Account) -> Forbidden:
    return Forbidden(_("A block stands between you and %(name)s."), name=topic.name)
