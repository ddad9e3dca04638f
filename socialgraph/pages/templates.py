"""Jinja2's environment, with what the apps' own templates may call."""

from typing import Any

import jinja2
from markupsafe import Markup

from accounts.models import FEED_VISIBILITIES, Visibility
from accounts.profiles.entities import bio_html
from core.clips.processing import cause
from core.web import templates
from feeds.notifications import wording
from feeds.posts.selectors.permissions import may_quote, may_reply
from feeds.posts.selectors.quotes import quote_in
from feeds.posts.selectors.stamps import stamp
from feeds.posts.text import as_html


def environment(**options: Any) -> jinja2.Environment:
    made = templates.environment(**options)
    made.globals |= {
        "VISIBILITIES": dict(Visibility.choices),
        "FEED_VISIBILITIES": FEED_VISIBILITIES,
        "clip_fault": cause,
        "may_quote": may_quote,
        "may_reply": may_reply,
        "quote_in": quote_in,
        "notification_address": wording.address,
        "notification_sentence": wording.sentence,
    }
    made.filters["stamp"] = stamp
    made.filters |= {  # Both functions escape all of the text.
        "linked": lambda text: Markup(bio_html(text, "")),
        "content": lambda post: Markup(as_html(post.row.text, post.mentions, "")),
    }
    return made
