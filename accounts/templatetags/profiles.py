from django import template
from django.utils.safestring import SafeString

from accounts.profiles.cache import Account
from accounts.profiles.entities import bio_html

register = template.Library()


@register.filter
def bio(account: Account) -> SafeString:
    """`bio_html` escapes all of the text."""
    return SafeString(bio_html(account.bio, ""))
