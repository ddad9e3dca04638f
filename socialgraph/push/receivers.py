"""A browser's subscription belongs to its session."""

from allauth.account.signals import password_changed, password_set
from django.conf import settings
from django.contrib.auth.signals import user_logged_out
from django.dispatch import receiver
from django.http import HttpRequest

from socialgraph.push.models import PushSubscription


@receiver(user_logged_out)
def unsubscribe(*, request: HttpRequest, **kwargs: object) -> None:
    PushSubscription.objects.filter(session_key=request.session.session_key or "").delete()


@receiver([password_changed, password_set])
def follow_session(*, request: HttpRequest, **kwargs: object) -> None:
    """A new password gives the session a new key."""
    old_key = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
    PushSubscription.objects.filter(session_key=old_key).update(
        session_key=request.session.session_key
    )
