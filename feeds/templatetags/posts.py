from collections.abc import Sequence
from typing import Any
from uuid import uuid4

from django import template
from django.template.context import Context
from django.utils.safestring import SafeString

from accounts.models import Visibility
from core.templatetags.lengths import max_characters
from core.text.links import LINK
from feeds.media.images import CachedImage
from feeds.models import MAX_DESCRIPTION_LENGTH, MAX_IMAGES, MAX_POST_LENGTH
from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.text import LINK_LENGTH, MAX_CODE_POINTS, as_html

register = template.Library()


@register.filter
def content(post: LoadedPost) -> SafeString:
    """`as_html` escapes all of the text."""
    return SafeString(as_html(post.row.text, post.mentions, origin=""))


@register.filter
def visibility_label(visibility: str) -> str:
    return str(Visibility(visibility).label)


@register.inclusion_tag("feeds/posts/composer.html", takes_context=True)
def composer(context: Context) -> dict[str, Any]:
    """Each form has a key of its own, so pressing Post twice makes one post."""
    given = {name: context.get(name) for name in ("request", "draft", "kept", "error", "back")}
    return given | {
        "key": uuid4().hex,
        "visibilities": Visibility.choices,
        "max_length": MAX_POST_LENGTH,
        "max_code_points": MAX_CODE_POINTS,
        "link_pattern": LINK,
        "link_length": LINK_LENGTH,
    }


@register.inclusion_tag("feeds/posts/image_fields.html", takes_context=True)
def image_fields(context: Context, kept: Sequence[CachedImage] | None) -> dict[str, Any]:
    """The alt text of a refused image waits in an empty slot for the next try."""
    stored = [image.description for image in kept or ()]
    typed = (context["request"].POST.get(f"description{n}", "") for n in range(MAX_IMAGES))
    waiting = [text for text in typed if text.strip() not in ("", *stored)]
    return {"descriptions": (waiting + [""] * MAX_IMAGES)[: MAX_IMAGES - len(stored)]}


@register.simple_tag
def description_limit() -> SafeString:
    return max_characters(MAX_DESCRIPTION_LENGTH)
