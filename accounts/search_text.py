"""An account's two names in the form that search compares."""

from django.db.models import F, Func, TextField


class Folded(Func):
    """In lower case and without accents. Each Chinese, Japanese or Korean letter is made a word.

    Those scripts put no space between the parts of a name, and trigrams match at a word's edges.
    """

    output_field = TextField()
    arg_joiner = " || ' ' || "
    template = (
        r"regexp_replace(normalize(lower(regexp_replace(normalize(%(expressions)s, NFKD), "
        r"'[\u0300-\u036f]', '', 'g')), NFC), '[\u3040-\u9fff\uac00-\ud7af]', ' \& ', 'g')"
    )


SEARCH_TEXT = Folded(F("username"), F("display_name"))
