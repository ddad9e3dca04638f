"""What a post says: the part that an edit can change."""

from collections.abc import Collection, Sequence
from typing import TypedDict

import msgspec
from django.utils.translation import gettext as _

from accounts.auth.service_keys import nameable_by
from accounts.profiles.former_names import ids_by_kept_name
from accounts.profiles.selectors import ids_by_name
from core.errors import Refused
from feeds.models import MAX_DATA_BYTES, MAX_IMAGES, Post
from feeds.posts import text


class Content(TypedDict, total=False):
    text: str
    warning: str
    sensitive: bool
    language: str
    image_ids: Sequence[int]
    data: str


CONTENT_FIELDS = tuple(Content.__annotations__)


def fill(post: Post, content: Content) -> None:
    """Give a post this content, cleaned, and the mentions in it. Raises `Refused`."""
    length_so_far = text.length(post.text + post.warning)  # The site's limit may have been higher.
    vars(post).update(content)
    post.image_ids = list(dict.fromkeys(post.image_ids))
    if len(post.image_ids) > MAX_IMAGES:
        raise Refused(_("A post can have %(limit)d images at most."), limit=MAX_IMAGES)
    if post.data:
        _check_data(post.data)
    has_more = bool(post.image_ids or post.data or post.quoted_id or post.is_quote_revoked)
    post.text, post.warning = text.clean(
        post.text, post.warning, may_be_blank=has_more, allowed=length_so_far
    )
    # A name keeps the account that it first meant.
    if not (names := text.mentioned_names(post.text)):
        post.mentions = {}
        return
    known = ids_by_name(name for name in names if name not in post.mentions) | post.mentions
    known |= ids_by_kept_name([name for name in names if name not in known])
    ids = {*post.mentions.values(), *nameable_by(post.author_id, known.values())}
    post.mentions = {name: known[name] for name in names if known.get(name) in ids}


def address(post: Post, to: Collection[int]) -> None:
    """Have a post mention exactly these accounts, whatever its text says.

    One whom the text does not name goes under a key that no text can spell.
    """
    named = {name: id for name, id in post.mentions.items() if id in to}
    post.mentions = named | {f"#{id}": id for id in sorted(to) if id not in named.values()}


def _check_data(data: str) -> None:
    try:
        size = len(data.encode())
        msgspec.json.decode(data, type=dict)
    except (UnicodeError, msgspec.DecodeError):
        message = _("Give a JSON object, with finite numbers and valid Unicode.")
        raise Refused(message, parameter="data") from None
    if size > MAX_DATA_BYTES:
        message = _("It can have %(limit)d bytes of JSON at most, and this has %(size)d.")
        raise Refused(message, parameter="data", limit=MAX_DATA_BYTES, size=size)
