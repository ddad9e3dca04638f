from dataclasses import dataclass
from datetime import datetime

RELATIONSHIP_AREAS = {"blocks", "follows", "mutes"}


@dataclass(frozen=True, slots=True)
class Token:
    """Who is calling, and with what scopes. It stands in for a user, which costs a query."""

    account_id: int | None
    scopes: frozenset[str]
    expires_at: datetime

    @property
    def is_authenticated(self) -> bool:
        return True

    def allows(self, scope: str) -> bool:
        """`read` covers every `read:...`, and so on down. `follow` covers relationships."""
        wider, _, area = scope.rpartition(":")
        covering = {scope, wider, "follow"} if area in RELATIONSHIP_AREAS else {scope, wider}
        return not covering.isdisjoint(self.scopes)
