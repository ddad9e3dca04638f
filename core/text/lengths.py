"""Lengths as a reader counts them: an emoji, or a letter with its marks, is one character."""

import regex
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator
from django.utils.translation import gettext_lazy as _

# As in the longest emoji. Without a cap, one character could be any number of code points.
CODE_POINTS_PER_CHARACTER = 10

_FLAG = regex.compile(r"\p{Regional_Indicator}{2}")
_CHARACTER = regex.compile(r"\X")


def characters(text: str) -> int:
    # `\X` counts back to the first flag of a row at each one, which takes quadratic time.
    return len(_CHARACTER.findall(_FLAG.sub("f", text)))


class MaxCharacters(MaxLengthValidator):
    """The limit on any text that a person writes, for models, forms and serializers alike.

    Its `limit_value` is the cap on code points, which is what a column and JSON Schema count.
    """

    message = _("Use %(limit_value)d code points at most. This has %(show_value)d.")

    def __init__(self, limit: int, *, code_points: int | None = None) -> None:
        super().__init__(code_points or limit * CODE_POINTS_PER_CHARACTER)
        self.limit = limit

    def __call__(self, text: str) -> None:
        super().__call__(text)
        if not self.allows(text):
            raise ValidationError(self.refusal, self.code)

    def allows(self, text: str) -> bool:
        if len(text) <= self.limit:  # Most texts need no counting.
            return True
        return len(text) <= self.limit_value and characters(text) <= self.limit

    @property
    def refusal(self) -> str:
        return _("Use %(limit)d characters at most.") % {"limit": self.limit}

    @property
    def attributes(self) -> dict[str, str]:
        """For `lengths.js`. HTML's `maxlength` counts UTF-16 units, and cuts what is pasted."""
        return {"data-max-characters": str(self.limit), "data-refusal": self.refusal}


def fitted(text: str, limit: int) -> str:
    """Text from elsewhere, cut short if it is over a limit of ours."""
    return text if MaxCharacters(limit).allows(text) else f"{text[: limit - 1]}…"
