from django.contrib import messages
from django.http import HttpRequest

from core.errors import NotFound, Refused
from core.web.actions import Parts, action
from core.web.pages import validated
from feeds.polls import services
from feeds.polls.parameters import Ballot
from feeds.polls.selectors import post_of_poll


@action
def vote(request: HttpRequest, user_id: int, poll_id: int) -> Parts:
    """A stale form is refused, and also gives way to the poll as it now is."""
    try:
        ballot = validated(Ballot, {"choices": request.POST.getlist(f"choices-{poll_id}")})
        services.vote(account_id=user_id, poll_id=poll_id, **ballot)
    except NotFound:
        raise
    except Refused as refusal:
        if not (isinstance(refusal, services.AlreadyVoted) and refusal.is_repeat):
            messages.error(request, str(refusal))
    return Parts("feeds/polls/parts.html", {"post": post_of_poll(user_id, poll_id)})
