"""What an account may be called.

Names are ASCII, so that none can pass for another through a look-alike letter, and so that Python
and PostgreSQL agree on their case. Display names take any script.
"""

import re
from collections.abc import Callable

from django.core.validators import MaxLengthValidator, RegexValidator
from django.utils.translation import gettext_lazy as _

from core.text.tokens import USERNAME

MAX_LENGTH = 30
RULE = _("Use up to 30 letters (a to z), digits and underscores, with dots or hyphens inside.")
VALIDATORS: list[Callable[[str], None]] = [
    RegexValidator(rf"\A{USERNAME}\Z", RULE),
    MaxLengthValidator(MAX_LENGTH),
]

_match = re.compile(USERNAME).fullmatch


def is_valid(name: str) -> bool:
    return len(name) <= MAX_LENGTH and _match(name) is not None
