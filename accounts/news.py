from core.outbox.news import News


class AccountChanged(News, frozen=True):
    """Its counts, or anything else that its profile shows."""

    account_id: int


class AccessChanged(News, frozen=True):
    """A token or a session of this account's may have ended."""

    account_id: int


class ServiceKeyChanged(News, frozen=True):
    key_id: int


class StatesChanged(News, frozen=True):
    """Some account was suspended, restored, deleted or unlocked."""
