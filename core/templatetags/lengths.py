from django import template
from django.forms.utils import flatatt
from django.utils.safestring import SafeString

from core.text.lengths import MaxCharacters

register = template.Library()


@register.simple_tag
def max_characters(limit: int) -> SafeString:
    """What a field that is written out by hand has in place of `maxlength`."""
    return flatatt(MaxCharacters(limit).attributes)
