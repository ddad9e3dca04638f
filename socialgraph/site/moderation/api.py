from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.profiles.entities import AccountSerializer, account_json
from accounts.profiles.selectors import account_by_id
from socialgraph.core.api.formats import timestamp
from socialgraph.core.api.parameters import Id, Ids, Parameters
from socialgraph.core.api.views import ApiView, operation
from socialgraph.core.text.lengths import MaxCharacters
from socialgraph.site.models import MAX_COMMENT_LENGTH, Report
from socialgraph.site.moderation import services


class Complaint(Parameters):
    status_ids = Ids(source="post_ids", default=list, max_length=services.MAX_POSTS)
    comment = serializers.CharField(
        default="", allow_blank=True, validators=[MaxCharacters(MAX_COMMENT_LENGTH)]
    )
    category = serializers.ChoiceField(Report.Category.values, required=False)
    rule_ids = Ids(source="rule_numbers", default=list, max_length=50)


class NewReport(Complaint):
    account_id = Id(source="target_id")


class ReportSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    action_taken = serializers.BooleanField()
    action_taken_at = serializers.DateTimeField(allow_null=True)
    category = serializers.CharField()
    comment = serializers.CharField(allow_blank=True)
    forwarded = serializers.BooleanField()
    created_at = serializers.DateTimeField()
    status_ids = serializers.ListField(child=serializers.CharField())
    rule_ids = serializers.ListField(child=serializers.CharField())
    target_account = AccountSerializer()


class Reports(ApiView):
    @operation("write:reports", takes=NewReport, gives=ReportSerializer)
    def post(self, request: Request) -> Response:
        """Report an account, and up to 20 of its posts, to the moderators. 50 a day at most."""
        report = services.report(reporter_id=self.user_id, **self.params)
        target = account_by_id(report.target_id, with_suspended=True)
        return Response(
            {
                "id": str(report.pk),
                "action_taken": False,
                "action_taken_at": None,
                "category": report.category,
                "comment": report.comment,
                "forwarded": False,
                "created_at": timestamp(report.created_at),
                "status_ids": list(map(str, report.post_ids)),
                "rule_ids": list(map(str, self.params["rule_numbers"])),
                "target_account": account_json(target, self.origin),
            }
        )
