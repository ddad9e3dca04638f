"""Each shape builds one extreme, and gives the requests that touch it."""

import json
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from typing import Any, NamedTuple

from accounts.lifecycle.services import suspend
from accounts.models import User
from bench.skew import rows
from bench.skew.rows import Crowd
from feeds.conversations.services import send
from feeds.models import Membership, Poll, Post
from feeds.notifications.services import Kind
from feeds.posts.text import MAX_MENTIONS
from follows.relations.restrictions import mute
from follows.relations.services import follow

NOTIFICATIONS = ["notifications", "/api/v2/notifications", "notifications/unread_count"]
BELL = ["/notifications", "/settings"]


class Ask(NamedTuple):
    user: User
    label: str
    paths: Sequence[str]
    method: str = "GET"
    is_final: bool = False
    """Whether it can be done only once, which is after all the others."""
    is_by_follows: bool = False
    """Whether it may grow, as the reader's own follows do."""
    shows: str = ""
    """What its answer must hold."""


def _reads(
    user: User, paths: Sequence[str], note: str = "", *, shows: str = "", **ids: object
) -> Iterator[Ask]:
    """`shows` is for the first of them."""
    for path in paths:
        yield Ask(user, f"{path}{note}", [path.format(**ids)], shows=shows * (path == paths[0]))


def _writes(user: User, *paths: str, **ids: object) -> Ask:
    return Ask(user, f"POST {paths[0]}", [path.format(**ids) for path in paths], "POST")


def _by_follows(asks: Iterator[Ask]) -> Iterator[Ask]:
    return (ask._replace(is_by_follows=True) for ask in asks)


def viral_post(crowd: Crowd) -> Iterator[Ask]:
    """100,000 each of reposts, likes, replies, quotes and votes."""
    author, reader, fans = rows.account(), rows.account(), crowd.some()
    id = rows.post(author, poll={"options": ["Yes", "No"], "expires_in": 86_400})
    poll_id = Post.objects.get(pk=id).poll_id
    rows.posts(fans, author_id="n", original_id=id)
    rows.posts(
        fans, author_id="n", parent_id=id, parent_author_id=author.pk, thread_id=id, text="'Yes'"
    )
    rows.posts(fans, author_id="n", quoted_id=id, text="'Look'")
    rows.insert("post_like", fans, account_id="n", post_id=id)
    rows.insert("vote", fans, account_id="n", poll_id=poll_id, choices="'{0}'")
    for kind in (Kind.REPOST, Kind.LIKE):
        rows.notifications(author, fans, kind, post_id=id)
    counts = dict.fromkeys(["repost_count", "reply_count", "quote_count", "like_count"], len(fans))
    Post.objects.filter(pk=id).update(**counts)
    Poll.objects.filter(pk=poll_id or 0).update(votes=[len(fans), 0], voters=len(fans))
    rows.follows([author.pk, *fans[-50:]], reader.pk, "n")

    ends = ["", "/context", "/replies", "/quotes", "/reblogged_by", "/favourited_by"]
    pages = ["/@{name}/{id}", *(f"/posts/{{id}}/{end}" for end in ("likes", "reposts", "quotes"))]
    others = ["polls/{poll}", "timelines/home", "timelines/catch_up?since_id=0", "/"]
    paths = [*(f"statuses/{{id}}{end}" for end in ends), *pages, *others]
    yield from _reads(reader, paths, id=id, poll=poll_id, name=author.username)
    yield from _reads(author, [*NOTIFICATIONS, *BELL, "insights"], ", as its author")
    for verb in ("favourite", "reblog"):
        yield _writes(reader, f"statuses/{{id}}/{verb}", f"statuses/{{id}}/un{verb}", id=id)
    for field in ("in_reply_to_id", "quoted_status_id"):
        yield _writes(reader, f"statuses?status=Hi&{field}={{id}}", id=id)
    yield Ask(reader, "POST a vote", [f"polls/{poll_id}/votes?choices=1"], "POST", is_final=True)
    yield Ask(author, "DELETE the post", [f"statuses/{id}"], "DELETE", is_final=True)


def many_follows(crowd: Crowd) -> Iterator[Ask]:
    """A reader with 10,000, less the one that the benchmark toggles."""
    reader, other = rows.account(), rows.account()
    rows.follows(crowd.ids[1 : len(crowd.some(10_000))], reader.pk, "n")
    rows.follows(crowd.ids[: len(crowd.some(5_000))], "n", reader.pk)
    rows.posts(crowd.ids[: len(crowd.some(10_000))], author_id="n", text="'Lately'")
    feeds = [f"timelines/{name}" for name in ("home", "mutuals", "catch_up?since_id=0")]
    lists = ["following", "mutuals", "following?order=last_post", "following?q=c1"]
    finding = ["/search/mentions?q=c", "/search/mentions?q=c123", "/api/v2/search?q=post"]
    pages = ["/", "/explore", "/insights/circles", "/@{name}/following", "/@c0/connection"]
    paths = [
        *feeds,
        *(f"accounts/{{id}}/{each}" for each in lists),
        "suggestions",
        *finding,
        *pages,
    ]
    yield from _by_follows(_reads(reader, paths, id=reader.pk, name=reader.username))
    toggle = _writes(reader, "accounts/{id}/follow", "accounts/{id}/unfollow", id=other.pk)
    yield toggle._replace(is_by_follows=True)


def many_mutes(crowd: Crowd) -> Iterator[Ask]:
    """A reader with 5,000."""
    reader, other = rows.account(), rows.account()
    rows.follows(crowd.ids[:200], reader.pk, "n")
    rows.mutes(reader, crowd.some(5_000))
    rows.notifications(reader, crowd.ids[:100], Kind.FOLLOW)
    paths = ["timelines/home", "timelines/mutuals", "mutes", "suggestions", "/api/v2/search?q=post"]
    yield from _reads(reader, [*paths, *NOTIFICATIONS, "/", "/mutes"])
    yield _writes(reader, "accounts/{id}/mute", "accounts/{id}/unmute", id=other.pk)


def hidden_notifications(crowd: Crowd) -> Iterator[Ask]:
    """100,000 above one that is shown, hidden in each way."""
    many, friend = crowd.some(), rows.account()
    for way in ("muted", "suspended", "dismissed", "undone", "not followed"):
        reader = rows.account(hears_only_followed=way == "not followed")
        follow(follower_id=reader.pk, followee_id=friend.pk)
        follow(follower_id=friend.pk, followee_id=reader.pk)
        if way in ("muted", "suspended"):
            pest = rows.account()
            rows.notifications(reader, many, Kind.LIKE, actor_id=pest.pk, post_id="n")
            if way == "muted":
                mute(account_id=reader.pk, target_id=pest.pk)
            else:
                suspend(account_id=pest.pk)
        else:
            flags = {} if way == "not followed" else {f"is_{way}": "true"}
            rows.notifications(reader, many, Kind.FOLLOW, **flags)
        yield from _reads(reader, [*NOTIFICATIONS, *BELL], f", {way}", shows=friend.username)


def private_posts(crowd: Crowd) -> Iterator[Ask]:
    """100,000 above a public one."""
    author, stranger = rows.account(), rows.account()
    rows.post(author, "In the open")
    rows.posts(crowd.some(), author_id=author.pk, visibility="'private'", text="'Hush'")
    paths = ["accounts/{id}/statuses", "/@{name}", "/@{name}/media", "timelines/public"]
    yield from _reads(stranger, paths, shows="In the open", id=author.pk, name=author.username)


def reposts_in_a_row(crowd: Crowd) -> Iterator[Ask]:
    """By each of a reader's 10,000 follows, of one post, above an ordinary one."""
    reader, author, friend, followed = (
        rows.account(),
        rows.account(),
        rows.account(),
        crowd.some(10_000),
    )
    id = rows.post(author)
    rows.follows([friend.pk, *followed[1:]], reader.pk, "n")
    rows.follows(followed, "n", reader.pk)
    rows.post(friend, "Just before")
    rows.posts(followed, author_id="n", original_id=id)
    Post.objects.filter(pk=id).update(repost_count=len(followed))
    yield from _by_follows(_reads(reader, ["timelines/home", "/"], shows="Just before"))
    yield from _by_follows(_reads(reader, ["timelines/mutuals"], shows=author.username))


def large_group(crowd: Crowd) -> Iterator[Ask]:
    """A locked one of 100,000 members and as many posts. A group has no limit."""
    member, members = rows.account(), crowd.some()
    group = rows.account(is_topic=True, locked=True, owner_id=member.pk)
    rows.follows([*members, member.pk], "n", group.pk)
    rows.posts(
        members,
        author_id="n",
        text="'Inside'",
        visibility="'topics'",
        topic_ids=f"'{{{group.pk}}}'",
    )
    ids = Post.objects.filter(topic_ids=[group.pk]).values_list("pk", flat=True)
    rows.posts(
        list(ids), author_id=group.pk, original_id="n", is_relay="true", visibility="'unlisted'"
    )
    paths = ["accounts/{id}/statuses", "timelines/home", "accounts/{id}/followers", "/@{name}"]
    names: dict[str, Any] = {"id": group.pk, "name": group.username}
    yield from _reads(member, [*paths, "/@{name}/followers", "/groups"], shows="Inside", **names)
    yield from _reads(rows.account(), [paths[0], paths[-1]], ", as a stranger", shows="", **names)
    yield _writes(member, "statuses?status=Hi&to={id}", id=group.pk)


def long_conversation(crowd: Crowd) -> Iterator[Ask]:
    """Among as many accounts as one can have, with 100,000 messages."""
    member, others = rows.account(), crowd.some()[:MAX_MENTIONS]
    id = send(author_id=member.pk, to=others, text="Hello")
    mentions = f"'{json.dumps({f'#{each}': each for each in (member.pk, *others)})}'"
    authors = list(islice(cycle(others), len(crowd.some())))
    rows.posts(
        authors, author_id="n", visibility="'direct'", thread_id=id, text="'So'", mentions=mentions
    )
    last_id = Post.objects.latest("pk").pk
    Membership.objects.filter(conversation_id=id).update(last_message_id=last_id)
    chat = f"/messages/{'-'.join(map(str, sorted(others)))}"
    yield from _reads(
        member, ["conversations", "/messages", "{chat}", "/settings"], shows="So", chat=chat
    )
    names = "+".join(f"@{each.username}" for each in User.objects.filter(pk__in=others))
    yield _writes(member, "statuses?visibility=direct&status=So+{names}", names=names)


# In this order, so that no reader's home begins with another's extreme.
SHAPES = [
    large_group,
    long_conversation,
    private_posts,
    hidden_notifications,
    viral_post,
    many_mutes,
    many_follows,
    reposts_in_a_row,
]
