from collections.abc import Set
from datetime import datetime

import msgspec

from core.web import rates

RELATIONSHIP_AREAS = {"blocks", "follows", "mutes"}
# The viewer's id of a service key that acts for nobody: no visitor, and no account either.
ANY_MEMBER = 0


class Token(msgspec.Struct, frozen=True):
    """Who is calling, and with what scopes. It stands in for a user, which costs a query."""

    account_id: int | None
    scopes: frozenset[str]
    expires_at: datetime
    application_id: int | None = None
    new_until: datetime | None = None
    key_id: int | None = None
    """The service key that it is, or that minted it."""
    service_rate: int = 0
    is_minted: bool = False
    lacks_actor: bool = False
    """A service key asked to act as an account that it cannot."""

    @property
    def is_authenticated(self) -> bool:
        return True

    @property
    def is_service_key(self) -> bool:
        return self.key_id is not None and not self.is_minted

    @property
    def viewer_id(self) -> int | None:
        return self.account_id or (ANY_MEMBER if self.key_id else None)

    @property
    def rate(self) -> rates.Rate | None:
        """An app's own token has none, or anyone could register their way past a limit."""
        if self.is_service_key:
            return rates.Rate(f"service:{self.key_id}", self.service_rate)
        if self.account_id is None:
            return None
        return rates.account_rate(f"account:{self.account_id}", new_until=self.new_until)

    def allows(self, scope: str) -> bool:
        return covers(self.scopes, scope)


def covers(scopes: Set[str], scope: str) -> bool:
    """`read` covers every `read:...`, and so on down. `follow` covers relationships."""
    wider, _, area = scope.rpartition(":")
    covering = {scope, wider, "follow"} if area in RELATIONSHIP_AREAS else {scope, wider}
    return not covering.isdisjoint(scopes)
