"""Language tags, by the grammar of BCP 47 (RFC 5646, section 2.1)."""

import re

from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

MAX_LANGUAGE_LENGTH = 100

_PRIVATE_USE = r"x (-[a-z0-9]{1,8})+"
_TAG = rf"""
    [a-z]{{2,3}} (-[a-z]{{3}}){{0,3}}               # The language: none has a longer code.
    (-[a-z]{{4}})?                                  # Its script.
    (-[a-z]{{2}} | -[0-9]{{3}})?                    # Its region.
    (-[a-z0-9]{{5,8}} | -[0-9][a-z0-9]{{3}})*       # Variants.
    (-[a-wyz0-9] (-[a-z0-9]{{2,8}})+)*              # Extensions.
    (-{_PRIVATE_USE})?
"""
_OLDER_THAN_THE_GRAMMAR = """
    en-GB-oed | sgn-(BE-FR|BE-NL|CH-DE)
    | i-(ami|bnn|default|enochian|hak|klingon|lux|mingo|navajo|pwn|tao|tay|tsu)
"""

validate_language = RegexValidator(
    rf"\A({_TAG} | {_PRIVATE_USE} | {_OLDER_THAN_THE_GRAMMAR})\Z",
    _("Give a language tag, such as en, es-419 or zh-Hant-TW."),
    flags=re.VERBOSE | re.IGNORECASE | re.ASCII,
)
