"""What the composer holds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self
from uuid import uuid4

from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.models import User, Visibility
from accounts.profiles.cache import Account
from core.clips.limits import MIME_TYPES
from core.text.lengths import CODE_POINTS_PER_CHARACTER
from core.text.links import LINK
from core.web.actions import way_back
from feeds.media.images import CachedImage
from feeds.models import MAX_DESCRIPTION_LENGTH, MAX_IMAGES, ReplyPolicy
from feeds.posts.parameters import MAX_KEY_LENGTH
from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.selectors.stamps import version
from feeds.posts.services.polls import MAX_OPTION_LENGTH, MAX_OPTIONS
from feeds.posts.services.publishing import narrower
from feeds.posts.text import LINK_LENGTH

HOUR, DAY = 60 * 60, 24 * 60 * 60
POLL_DURATIONS = {
    str(5 * 60): _("For five minutes"),
    str(HOUR): _("For an hour"),
    str(6 * HOUR): _("For six hours"),
    str(DAY): _("For a day"),
    str(3 * DAY): _("For three days"),
    str(7 * DAY): _("For a week"),
    str(30 * DAY): _("For 30 days"),
}
# The visibilities that a post can get in an open group, and a reply in a thread for members.
IN_OPEN_GROUP = (Visibility.PUBLIC, Visibility.UNLISTED, Visibility.TOPICS)
IN_CLOSED_THREAD = (Visibility.TOPICS, Visibility.MUTUALS)


@dataclass
class PollDraft:
    options: Sequence[str] = ()
    seconds: str = str(DAY)
    """Empty to keep the end that it has."""
    is_multiple: bool = False
    hides_totals: bool = False

    MAX_OPTIONS, OPTION_LIMIT = MAX_OPTIONS, MAX_OPTION_LENGTH


@dataclass
class Draft:
    back: str
    """Where it leads once it is sent, unless a script puts the post on the page."""
    visibility: str
    text: str = ""
    warning: str = ""
    images: Sequence[CachedImage] = ()
    poll: PollDraft = field(default_factory=PollDraft)
    quote_policy: str = ""
    reply_policy: str = ReplyPolicy.EVERYONE
    due_at: str = ""
    parent_id: str = ""
    quoted_id: str = ""
    topic_id: str = ""
    topic: Account | None = None
    """The group that it goes to, unless that has gone meanwhile."""
    offered: Sequence[str] = ()
    """The visibilities to choose from, where they are not the usual ones."""
    post_id: int | None = None
    """The post that it edits."""
    version: str = ""
    """The version of that post which it began with."""
    key: str = field(default_factory=lambda: uuid4().hex)
    """However often a form is sent, it makes one post."""
    error: str = ""
    is_posted: bool = False
    """Whether its key has made a post that says something else."""

    # For `composer.js`, which counts as the server does.
    LIMITS = {
        "code-points-each": CODE_POINTS_PER_CHARACTER,
        "link": LINK,
        "link-length": LINK_LENGTH,
        "max-images": MAX_IMAGES,
    }
    DESCRIPTION_LIMIT = MAX_DESCRIPTION_LENGTH
    FILE_TYPES = ",".join(["image/*", ".heic", *MIME_TYPES])

    @classmethod
    def new(cls, user: User, back: str) -> Self:
        return cls(back, user.default_visibility, quote_policy=user.quote_policy)

    @classmethod
    def to_topic(cls, user: User, topic: Account, back: str) -> Self:
        draft = cls.new(user, back)
        draft.topic_id = str(topic.id)
        draft.fit_topic(topic)
        return draft

    @classmethod
    def reply(cls, user: User, parent: LoadedPost) -> Self:
        """A reply starts no wider than its parent, and under the same warning."""
        draft, author = cls._about(user, parent, parent.address), parent.author
        draft.text = "" if author.id == user.pk else f"@{author.username} "
        draft.parent_id = str(parent.id)
        draft.fit_parent(parent)
        return draft

    @classmethod
    def quote(cls, user: User, quoted: LoadedPost, back: str) -> Self:
        """So does a quote."""
        draft = cls._about(user, quoted, back)
        draft.quoted_id = str(quoted.id)
        if draft.visibility == Visibility.TOPICS:  # It goes to no topic, and this is the nearest.
            draft.visibility = Visibility.MUTUALS
        return draft

    @classmethod
    def edit(cls, post: LoadedPost) -> Self:
        row, poll = post.row, post.poll
        return cls(
            post.address,
            post.audience,
            row.text,
            row.warning,
            row.images,
            PollDraft(poll.options, "", poll.is_multiple, poll.hides_totals)
            if poll
            else PollDraft(),
            row.quote_policy,
            row.reply_policy,
            post_id=row.id,
            version=version(row.edited_at),
        )

    @classmethod
    def sent(cls, request: HttpRequest, user: User) -> Self:
        """As it was typed, but for its images."""
        form = request.POST
        poll = PollDraft(
            form.getlist("poll[options][]")[:MAX_OPTIONS],
            form.get("poll[expires_in]", str(DAY)),
            "poll[multiple]" in form,
            "poll[hide_totals]" in form,
        )
        return cls(
            way_back(request),
            form.get("visibility", user.default_visibility),
            form.get("status", ""),
            form.get("spoiler_text", ""),
            poll=poll,
            quote_policy=form.get("quote_approval_policy", user.quote_policy),
            reply_policy=form.get("reply_policy", ReplyPolicy.EVERYONE),
            due_at=form.get("scheduled_at", ""),
            parent_id=form.get("in_reply_to_id", ""),
            quoted_id=form.get("quoted_status_id", ""),
            topic_id=form.get("to", ""),
            version=form.get("version", "")[:MAX_KEY_LENGTH],
            key=form.get("key", "")[:MAX_KEY_LENGTH] or uuid4().hex,
        )

    def fit_topic(self, topic: Account | None) -> None:
        self.topic = topic
        self._offer(IN_OPEN_GROUP if topic and not topic.locked else [Visibility.TOPICS])

    def fit_parent(self, parent: LoadedPost) -> None:
        if parent.is_for_topics:
            self._offer(IN_CLOSED_THREAD)

    def key_for(self, content: object) -> str:
        """For what cannot be corrected: the same form makes no second, unless it says otherwise."""
        return repr((self.key, content))

    def _offer(self, visibilities: Sequence[str]) -> None:
        self.offered = visibilities
        if self.visibility not in visibilities:
            self.visibility = Visibility.TOPICS

    @classmethod
    def _about(cls, user: User, post: LoadedPost, back: str) -> Self:
        draft = cls.new(user, back)
        draft.visibility = narrower(post.audience, draft.visibility)
        draft.warning = post.row.warning
        return draft
