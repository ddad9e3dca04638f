from typing import Annotated, Self

from accounts.profiles.cache import Account
from accounts.profiles.entities import AccountEntity
from core.api.entities import about
from core.api.origins import Origin
from follows.relations.selectors import request_count


class GroupEntity(AccountEntity, kw_only=True):
    """A group's account, with its owner."""

    owner_id: Annotated[str | None, about("Null for a service key's topic.")]
    requests_count: Annotated[
        int | None, about("How many ask to join, up to 100. Null unless I own it.")
    ]

    @classmethod
    def of_group(cls, group: Account, origin: Origin) -> Self:
        return cls.of(
            group,
            origin,
            owner_id=str(group.owner_id) if group.owner_id else None,
            requests_count=request_count(group) if group.owner_id == origin.caller_id else None,
        )
