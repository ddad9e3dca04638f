"""A browser carries the invitation that it has opened to the sign-up."""

from django.http import HttpRequest

from socialgraph.community.invitations.selectors import with_code
from socialgraph.community.models import Invitation

SESSION_KEY = "invitation"


def invitation_in(request: HttpRequest) -> Invitation | None:
    """It, if it is still good."""
    code = request.session.get(SESSION_KEY)
    return with_code(code).first() if code else None
