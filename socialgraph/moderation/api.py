from typing import Annotated

from rest_framework import serializers
from rest_framework.request import Request

from accounts.profiles.entities import AccountEntity
from accounts.profiles.selectors import account_by_id
from core.api.account_ids import AccountId
from core.api.entities import Entity, Timestamp, about
from core.api.views import ApiView, operation
from core.parameters import Parameters, Text
from core.text.times import timestamp
from socialgraph.moderation import reports, services, strikes
from socialgraph.moderation.models import MAX_COMMENT_LENGTH
from socialgraph.moderation.parameters import Complaint


class NewReport(Complaint):
    account_id = AccountId(source="target_id", help_text="Whom I report. It cannot be me.")


class ReportEntity(Entity):
    """A report that I have just made."""

    id: Annotated[str, about("Its number among the site's reports.")]
    category: Annotated[str, about("`violation` if it names rules, else what I gave, or `other`.")]
    comment: Annotated[str, about("What I wrote to the moderators.")]
    created_at: Annotated[Timestamp, about("When I made it.")]
    status_ids: Annotated[list[str], about("The posts that it points to.")]
    rule_ids: Annotated[list[str], about("The rules that it says were broken.")]
    target_account: Annotated[AccountEntity, about("Whom it is about.")]
    action_taken: Annotated[bool, about("Always false: it is new.")] = False
    action_taken_at: Annotated[Timestamp | None, about("Always null.")] = None
    forwarded: Annotated[bool, about("Always false: there is no other site to tell.")] = False


class Reports(ApiView):
    @operation("write:reports", takes=NewReport)
    def post(self, request: Request) -> ReportEntity:
        """Report an account, and up to 20 of its posts, to the moderators. 50 a day at most."""
        report = reports.report(reporter_id=self.user_id, **self.params)
        target = account_by_id(self.params["target_id"], with_suspended=True)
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
    type = serializers.ChoiceField(["none", "suspend"], help_text="`none` is a warning.")
    text = Text(MAX_COMMENT_LENGTH, default="", help_text="The reason, which its owner is told.")


class Suspend(ApiView):
    @operation("admin:write:accounts", takes=ModerationAction)
    def post(self, request: Request, account_id: int) -> None:
        """Warn or suspend an account. For staff."""
        decide = services.warn if self.params["type"] == "none" else services.suspend
        grounds = services.Grounds(reason=self.params["text"])
        decide(moderator_id=self.user_id, account_ids=[account_id], grounds=grounds)


class Restore(ApiView):
    @operation("admin:write:accounts")
    def post(self, request: Request, account_id: int) -> None:
        """Restore a suspended account, and its follows. For staff."""
        services.restore(moderator_id=self.user_id, account_ids=[account_id])


class StrikeTag(ApiView):
    @operation("admin:write")
    def post(self, request: Request, tag: str) -> None:
        """Keep a hashtag, and its posts, out of what is rising. For staff."""
        strikes.set_struck(moderator_id=self.user_id, is_struck=True, tag=tag)


class UnstrikeTag(ApiView):
    @operation("admin:write")
    def post(self, request: Request, tag: str) -> None:
        """Let a hashtag rise again. For staff."""
        strikes.set_struck(moderator_id=self.user_id, is_struck=False, tag=tag)


class StrikePost(ApiView):
    @operation("admin:write")
    def post(self, request: Request, post_id: int) -> None:
        """Keep a post out of what is rising. For staff."""
        strikes.set_struck(moderator_id=self.user_id, is_struck=True, post_id=post_id)


class UnstrikePost(ApiView):
    @operation("admin:write")
    def post(self, request: Request, post_id: int) -> None:
        """Let a post rise again. For staff."""
        strikes.set_struck(moderator_id=self.user_id, is_struck=False, post_id=post_id)
