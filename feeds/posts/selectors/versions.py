"""A post's edit history."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from accounts.profiles.selectors import accounts_by_id
from feeds.models import PostVersion
from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.selectors.reading import read_post
from feeds.posts.selectors.visibility import may_see


class Version(NamedTuple):
    post: LoadedPost
    """As it then was. Its `created_at` is when that was written."""
    poll_options: Sequence[str]


def versions(viewer_id: int | None, post_id: int) -> list[Version]:
    """Oldest first, up to the present one. Raises `NotFound`.

    Someone whom an edit let in reads nothing earlier, and an image that was removed is in none.
    """
    post = read_post(viewer_id, post_id).original_or_self
    rows = list(PostVersion.objects.filter(post_id=post.id).order_by("pk"))
    named = accounts_by_id(
        {id for row in rows for id in row.mentions.values()}, with_suspended=True
    )
    found = []
    for row in rows:
        then = replace(
            post.row,
            text=row.text,
            warning=row.warning,
            sensitive=row.sensitive,
            mentions=row.mentions,
            images=tuple(image for image in post.row.images if image.id in row.image_ids),
            created_at=row.created_at,
        )
        mentions = {name: named[id] for name, id in row.mentions.items() if id in named}
        found.append(Version(replace(post, row=then, mentions=mentions), row.poll_options))
    now = replace(post.row, created_at=post.row.edited_at or post.row.created_at)
    found.append(Version(replace(post, row=now), post.poll.options if post.poll else ()))
    return [each for each in found if may_see(each.post)]
