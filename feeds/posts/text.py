"""A post is stored as plain text: what it may hold, and what is read out of it."""

from collections.abc import Mapping

import regex
from django.utils.text import Truncator, normalize_newlines
from django.utils.translation import gettext as _

from accounts.profiles.cache import Account
from core.errors import Refused
from core.policy import site_policy
from core.text import markup, tokens
from core.text.lengths import CODE_POINTS_PER_CHARACTER, characters
from feeds.models import USUAL_POST_LENGTH

# As in Mastodon, whose apps count the same way.
LINK_LENGTH = 23
MAX_MENTIONS = 30
_OPENING_BLANK_LINES = regex.compile(r"\A\s*\n")


def clean(text: str, warning: str, *, may_be_blank: bool, allowed: int = 0) -> tuple[str, str]:
    """The text and warning as they are stored: trimmed, but for an indent. Raises `Refused`.

    It may be as long as the site says or, if that is more, as `allowed`.
    """
    text = _OPENING_BLANK_LINES.sub("", normalize_newlines(text).rstrip())
    warning = " ".join(warning.split())
    both = text + warning
    if not (may_be_blank or regex.search(r"[^\s\p{Cf}]", text)):
        raise Refused(_("A post cannot be blank."))
    if "\0" in both:
        raise Refused(_("A post cannot hold a null character."))
    limit = max(allowed, USUAL_POST_LENGTH)
    if len(both) > limit:
        limit = max(limit, site_policy().post_length)
    is_huge = len(both) > limit * CODE_POINTS_PER_CHARACTER
    if (size := len(both) if is_huge else length(text) + length(warning)) > limit:
        message = _("A post can have %(limit)d characters at most, and this has %(length)d.")
        raise Refused(message, limit=limit, length=size)
    if len(mentioned_names(text)) > MAX_MENTIONS:
        raise Refused(_("A post can mention %(limit)d accounts at most."), limit=MAX_MENTIONS)
    return text, warning


def mentioned_names(text: str) -> list[str]:
    return list(dict.fromkeys(name.lower() for name in tokens.values("mention", text)))


def as_html(text: str, mentions: Mapping[str, Account], origin: str) -> str:
    """A post's text as HTML. Each name in `mentions` links to its account's present name."""

    def username_of(name: str) -> str | None:
        return account.username if (account := mentions.get(name.lower())) else None

    return markup.linked(text, origin, username_of)


def length(text: str) -> int:
    saved = sum(max(characters(link) - LINK_LENGTH, 0) for link in tokens.values("link", text))
    return characters(text) - saved


def opening(text: str) -> str:
    """Enough of a post for its author to know it by."""
    return Truncator(text or _("An image")).chars(80)
