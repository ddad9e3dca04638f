"""The two queries that every page starts with. Through the ORM, they are a sixth of its time."""

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from accounts.models import User
from core.db import sql


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        is_live = "session_key = %s AND expire_date > %s"
        for session in sql.instances(Session, is_live, [self.session_key, timezone.now()]):
            return session
        self._session_key = None
        return None


class Backend(AuthenticationBackend):  # type: ignore[misc]  # allauth ships no types.
    """Each session stores this class's path, so moving it needs a data migration."""

    def user_can_authenticate(self, user: User) -> bool:
        return user.is_active and not user.is_topic

    def get_user(self, user_id: int) -> User | None:
        found = sql.instances(User, "id = %s", [user_id])
        return next(filter(self.user_can_authenticate, found), None)


def is_signed_in(session_key: str, account_id: int) -> bool:
    """Whether a browser's next request would still be this account's. It changes nothing."""
    session = SessionStore(session_key)
    if session.get(SESSION_KEY) != str(account_id) or not (user := Backend().get_user(account_id)):
        return False
    return constant_time_compare(session.get(HASH_SESSION_KEY, ""), user.get_session_auth_hash())
