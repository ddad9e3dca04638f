from datetime import datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.timesince import timesince
from django.utils.translation import gettext as _

register = template.Library()


@register.filter(expects_localtime=True)
def age(moment: datetime) -> str:
    """How long ago, in one unit. After a week, the date."""
    elapsed = timezone.now() - moment
    if elapsed < timedelta(minutes=1):
        return _("just now")
    if elapsed < timedelta(weeks=1):
        return _("%(time)s ago") % {"time": timesince(moment, depth=1)}
    return date_format(moment)
