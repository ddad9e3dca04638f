"""Translation in Jinja2. Templates are compiled for each language, with their plain texts in place.

Looked up at each rendering, those texts add a tenth to a page's time.
"""

import re
from collections.abc import MutableMapping
from functools import cache
from typing import Any

import jinja2
from django.utils import translation
from jinja2.ext import Extension
from markupsafe import Markup

_PLAIN_TEXT = re.compile(r"""\b_\(("[^"]*"|'[^']*')\)""")


class Environment(jinja2.Environment):
    def __init__(self, **options: Any) -> None:
        super().__init__(extensions=[_PlainTexts], **options)
        self.globals |= {"_": gettext, "ngettext": ngettext, "pgettext": translation.pgettext}
        self.filters["_"] = gettext
        self._for_language = cache(lambda language: self.overlay())

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's own is a ChainMap, which each import and include walks in Python."""
        return {**self.globals, **(d or {})}

    def get_template(self, *args: Any, **kwargs: Any) -> jinja2.Template:
        own = self if self.overlayed else self._for_language(translation.get_language())
        return jinja2.Environment.get_template(own, *args, **kwargs)


class _PlainTexts(Extension):
    """Reads `_("text")` as `("text"|_)`, since Jinja applies a filter to a constant only once."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return _PLAIN_TEXT.sub(r"(\1|_)", source)


def gettext(message: str, **values: object) -> Markup:
    """The translation, which may hold markup, with these values in it as text."""
    translated = _translated(translation.get_language(), message)
    return translated % values if values else translated


@cache
def _translated(language: str, message: str) -> Markup:
    return Markup(translation.gettext(message))


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> Markup:
    return Markup(translation.ngettext(singular, plural, count)) % values
