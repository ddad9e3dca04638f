from rest_framework import serializers

from core.parameters import Parameters
from socialgraph.community.directory.selectors import ORDERS


class Stretch(Parameters):
    order = serializers.ChoiceField(
        ORDERS, default=ORDERS[0], help_text="By the latest post, by joining, or by username."
    )
    offset = serializers.IntegerField(min_value=0, default=0, help_text="The list ends at 5,000.")
    limit = serializers.IntegerField(min_value=1, default=40, help_text="80 at most.")

    def validate_limit(self, limit: int) -> int:
        return min(limit, 80)
