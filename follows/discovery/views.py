from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.profiles.selectors import account_by_id
from core.web.pages import action, member_page, signed_in_id
from follows.discovery import services
from follows.discovery.suggestions import Source, Suggestions
from follows.relations.selectors import relationship

ROW_SIZES = {Source.FOLLOWS_YOU: 6, Source.FRIENDS_OF_FRIENDS: 20, Source.MOST_FOLLOWED: 10}


@member_page
def explore(request: HttpRequest) -> HttpResponse:
    suggestions = Suggestions(signed_in_id(request))
    rows = {source.value: suggestions.take(size, [source]) for source, size in ROW_SIZES.items()}
    return render(request, "follows/discovery/explore.html", rows)


@action
def dismiss(request: HttpRequest, user_id: int, account_id: int) -> None:
    services.dismiss(account_id=user_id, target_id=account_id)


@member_page
def followed_row(request: HttpRequest, account_id: int) -> HttpResponse:
    """Where a suggestion's row is redrawn from, since following it takes it off its own page."""
    other = relationship(request.user.pk, account_by_id(account_id))
    return render(request, "follows/discovery/followed.html", {"relationship": other})
