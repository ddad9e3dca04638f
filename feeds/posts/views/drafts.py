"""What the composer holds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self
from uuid import uuid4

from django.http import HttpRequest

from accounts.models import User
from core.text.lengths import CODE_POINTS_PER_CHARACTER
from core.text.links import LINK
from core.web.actions import way_back
from feeds.media.images import CachedImage
from feeds.models import MAX_DESCRIPTION_LENGTH, MAX_IMAGES
from feeds.posts.parameters import MAX_KEY_LENGTH
from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.services.corrections import version
from feeds.posts.services.publishing import narrower
from feeds.posts.text import LINK_LENGTH


@dataclass
class Draft:
    back: str
    """Where it leads once it is sent, unless a script puts the post on the page."""
    visibility: str
    text: str = ""
    warning: str = ""
    images: Sequence[CachedImage] = ()
    parent_id: str = ""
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

    @classmethod
    def new(cls, user: User, back: str) -> Self:
        return cls(back, user.default_visibility)

    @classmethod
    def reply(cls, user: User, parent: LoadedPost) -> Self:
        """A reply starts no wider than its parent, and under the same warning."""
        row, author = parent.row, parent.author
        return cls(
            parent.address,
            narrower(row.visibility, user.default_visibility),
            text="" if author.id == user.pk else f"@{author.username} ",
            warning=row.warning,
            parent_id=str(row.id),
        )

    @classmethod
    def edit(cls, post: LoadedPost) -> Self:
        row = post.row
        content = (row.visibility, row.text, row.warning, row.images)
        return cls(post.address, *content, post_id=row.id, version=version(row.edited_at))

    @classmethod
    def sent(cls, request: HttpRequest, user: User) -> Self:
        """As it was typed, but for its images."""
        form = request.POST
        return cls(
            way_back(request),
            form.get("visibility", user.default_visibility),
            form.get("status", ""),
            form.get("spoiler_text", ""),
            parent_id=form.get("in_reply_to_id", ""),
            version=form.get("version", "")[:MAX_KEY_LENGTH],
            key=form.get("key", "")[:MAX_KEY_LENGTH] or uuid4().hex,
        )
