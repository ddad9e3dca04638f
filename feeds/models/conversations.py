"""None of this is in the admin, where it would give messages away."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Q

from accounts.models import account_reference
from core.db.models import Numbered


class Conversation(Numbered):
    """The messages among one set of accounts. With one more, it is another conversation."""

    # That of its first message.
    id = models.BigIntegerField(primary_key=True)
    # In order.
    member_ids = ArrayField(models.BigIntegerField(), unique=True)
    starter_id = models.BigIntegerField()

    class Meta:
        db_table = "conversation"


class Membership(Numbered):
    """A conversation as one member has it."""

    account = account_reference("account")
    conversation = models.ForeignKey(Conversation, models.CASCADE, db_index=False, related_name="+")
    is_request = models.BooleanField()
    last_message_id = models.BigIntegerField()
    # Up to these ids, the member has read its messages, and has deleted them for themselves.
    read_id = models.BigIntegerField(db_default=0)
    cleared_id = models.BigIntegerField(db_default=0)

    class Meta:
        db_table = "membership"
        constraints = [
            models.UniqueConstraint(fields=["conversation", "account"], name="member_once")
        ]
        indexes = [
            models.Index(fields=["account", "is_request", "last_message_id"], name="conversations"),
            models.Index(
                fields=["account", "last_message_id"],
                condition=Q(is_request=False, read_id__lt=F("last_message_id")),
                name="unread_conversations",
            ),
        ]

    @property
    def is_unread(self) -> bool:
        return self.read_id < self.last_message_id
