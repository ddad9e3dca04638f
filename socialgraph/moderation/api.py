from rest_framework import serializers
from rest_framework.request import Request

from accounts.models import User
from accounts.profiles.entities import AccountEntity
from accounts.profiles.selectors import account_by_id
from core.api.entities import Entity, Timestamp
from core.api.views import ApiView, operation
from core.parameters import Id, Parameters
from core.text.times import timestamp
from socialgraph.moderation import reports
from socialgraph.moderation.parameters import Complaint
from socialgraph.moderation.services import moderate


class NewReport(Complaint):
    account_id = Id(source="target_id")


class ReportEntity(Entity):
    id: str
    category: str
    comment: str
    created_at: Timestamp
    status_ids: list[str]
    rule_ids: list[str]
    target_account: AccountEntity
    action_taken: bool = False
    action_taken_at: Timestamp | None = None
    forwarded: bool = False


class Reports(ApiView):
    @operation("write:reports", takes=NewReport)
    def post(self, request: Request) -> ReportEntity:
        """Report an account, and up to 20 of its posts, to the moderators. 50 a day at most."""
        report = reports.report(reporter_id=self.user_id, **self.params)
        target = account_by_id(report.target_id, with_suspended=True)
        return ReportEntity(
            id=str(report.pk),
            category=report.category,
            comment=report.comment,
            created_at=timestamp(report.created_at),
            status_ids=list(map(str, report.post_ids)),
            rule_ids=list(map(str, self.params["rule_numbers"])),
            target_account=AccountEntity.of(target, self.origin),
        )


class ModerationAction(Parameters):
    type = serializers.ChoiceField(["suspend"])


class Suspend(ApiView):
    @operation("admin:write:accounts", takes=ModerationAction)
    def post(self, request: Request, account_id: int) -> None:
        """Suspend an account. For staff."""
        moderate(moderator_id=self.user_id, account_ids=[account_id], state=User.State.SUSPENDED)


class Restore(ApiView):
    @operation("admin:write:accounts")
    def post(self, request: Request, account_id: int) -> None:
        """Restore a suspended account, and its follows. For staff."""
        moderate(moderator_id=self.user_id, account_ids=[account_id], state=User.State.PRESENT)
