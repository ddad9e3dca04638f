"""Jinja2, which renders every page of the site, and what all templates may call.

Only the admin and allauth use Django's own engine, which is too slow for a list of posts.
"""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from functools import cache, lru_cache, partial
from typing import Any
from urllib.parse import quote

import jinja2
from django.contrib.humanize.templatetags.humanize import intcomma
from django.forms.utils import flatatt
from django.http import HttpRequest
from django.template.backends.utils import csrf_input
from django.templatetags.static import static
from django.urls import reverse
from django.utils import formats, timezone, translation
from django.utils.functional import lazy
from django.utils.safestring import SafeString
from django.utils.text import Truncator
from django.utils.timesince import timeuntil
from django.utils.translation import pgettext
from markupsafe import Markup

from core.text.lengths import MaxCharacters
from core.web.actions import wants_parts
from core.web.translating import Environment

# What `url` puts in the place of each argument. It passes for an id, and for a name.
_STAND_IN = 918_273_645_000
_once: Callable[[Callable[[], str]], str] = lazy(lambda make: make(), SafeString, str)


def environment(**options: Any) -> jinja2.Environment:
    options |= {"autoescape": jinja2.select_autoescape(), "undefined": jinja2.StrictUndefined}
    made = Environment(trim_blocks=True, lstrip_blocks=True, **options)
    made.globals |= {
        "language": translation.get_language,
        "time_zone": timezone.get_current_timezone_name,
        "url": url,
        "static": cache(static),
        "wants_parts": wants_parts,
        "with_query": with_query,
        "max_characters": lambda limit: flatatt(MaxCharacters(limit).attributes),
    }
    made.filters |= {
        "age": age,
        "count_label": count_label,
        "date": local_date,
        "icon": icon,
        "minute": lambda moment: timezone.localtime(moment).isoformat(" ", "minutes")[:16],
        "number": lambda number: intcomma(number) if number >= 1_000 else number,
        "shorten": lambda text, most: text if len(text) <= most else Truncator(text).chars(most),
        "time_left": time_left,
    }
    return made


def csrf(request: HttpRequest) -> dict[str, object]:
    """A context processor. Django's own `csrf_input` draws a new mask for each form."""
    return {"csrf_input": _once(cache(partial(csrf_input, request)))}


def url(name: str, *arguments: int | str) -> str:
    """As `reverse`, with which a profile takes a tenth longer."""
    quoted = [each if isinstance(each, int) else quote(each, safe="") for each in arguments]
    return _pattern(name, len(arguments)).format(*quoted)


@cache
def _pattern(name: str, arguments: int) -> str:
    return reverse(name, args=[_STAND_IN] * arguments).replace(str(_STAND_IN), "{}")


def with_query(request: HttpRequest, **changes: object) -> str:
    """This page's address, with these parameters set or, for `None`, left out."""
    query = request.GET.copy()
    for name, value in changes.items():
        query.setlist(name, [] if value is None else [str(value)])
    return f"{quote(request.path, safe='/@')}?{query.urlencode()}".removesuffix("?")


def count_label(count: int, most: int) -> str:
    """For a badge, which is empty at 0."""
    return f"{most}+" if count > most else str(count or "")


def icon(name: str) -> Markup:
    """A filter, so that Jinja works it out once, when it compiles the template."""
    symbol = Markup('<svg class="icon" aria-hidden="true"><use href="{}#{}"></use></svg>')
    return symbol.format(static("site/icons.svg"), name)


def age(moment: datetime) -> str:
    """How long ago, in one unit. After a week, the date."""
    elapsed = timezone.now() - moment
    if elapsed < timedelta(weeks=1):
        return _short_age(translation.get_language(), elapsed // timedelta(minutes=1))
    is_recent = elapsed < timedelta(days=300)
    return _short_date(translation.get_language(), timezone.localdate(moment), is_recent)


def time_left(end: datetime) -> str:
    """In one unit. A minute's grace lets a mute of a week say so, and not "6 days"."""
    return timeuntil(end + timedelta(minutes=1), depth=1)


def local_date(moment: date, shape: str = "DATE_FORMAT") -> str:
    local = timezone.localtime(moment) if isinstance(moment, datetime) else moment
    return formats.date_format(local, shape)


@lru_cache(20_000)
def _short_age(language: str, minutes: int) -> str:
    if minutes < 1:
        return translation.gettext("just now")
    if minutes < 60:
        return translation.gettext("%dm") % minutes
    if minutes < 24 * 60:
        return translation.gettext("%dh") % (minutes // 60)
    return translation.gettext("%dd") % (minutes // (24 * 60))


@lru_cache(2_000)
def _short_date(language: str, day: date, is_recent: bool) -> str:
    shape = pgettext("date format", "M j") if is_recent else pgettext("date format", "M j, Y")
    return formats.date_format(day, shape)
