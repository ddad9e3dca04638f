from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from core.parameters import Ids, Parameters, Text
from socialgraph.moderation import reports
from socialgraph.moderation.models import MAX_COMMENT_LENGTH, Report


class Complaint(Parameters):
    status_ids = Ids(
        source="post_ids",
        default=list,
        max_length=reports.MAX_POSTS,
        help_text="Posts of that account that I can see.",
    )
    comment = Text(
        MAX_COMMENT_LENGTH, default="", label=_("Anything to add"), help_text="For the moderators."
    )
    category = serializers.ChoiceField(
        Report.Category.values,
        required=False,
        help_text="By default `other`. With `rule_ids` it is always `violation`.",
    )
    rule_ids = Ids(
        source="rule_numbers",
        default=list,
        max_length=50,
        help_text="The rules that were broken, from `instance/rules`.",
    )
