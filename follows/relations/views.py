from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from follows.relations import services
from follows.relations.api import AccountIds, FollowOptions
from socialgraph.core.errors import Refused
from socialgraph.core.pages import action, checked


@action
def follow(request: HttpRequest, user_id: int, account_id: int) -> None:
    options = checked(FollowOptions, request.POST)
    services.follow(follower_id=user_id, followee_id=account_id, **options)


@action
def unfollow(request: HttpRequest, user_id: int, account_id: int) -> None:
    services.unfollow(follower_id=user_id, followee_id=account_id)


@action
def approve(request: HttpRequest, user_id: int, account_id: int) -> None:
    services.approve(followee_id=user_id, follower_id=account_id)


@action
def reject(request: HttpRequest, user_id: int, account_id: int) -> None:
    services.reject(followee_id=user_id, follower_id=account_id)


@action
def unfollow_selected(request: HttpRequest, user_id: int) -> None:
    ended = services.unfollow_many(follower_id=user_id, followee_ids=_selected(request))
    message = ngettext("You unfollowed %d account.", "You unfollowed %d accounts.", ended)
    messages.success(request, message % ended)


@action
def remove_followers(request: HttpRequest, user_id: int, account_id: int | None = None) -> None:
    ids = _selected(request) if account_id is None else [account_id]
    ended = services.remove_followers(followee_id=user_id, follower_ids=ids)
    message = ngettext("You removed %d follower.", "You removed %d followers.", ended)
    messages.success(request, message % ended)


def _selected(request: HttpRequest) -> list[int]:
    ids: list[int] = checked(AccountIds, request.POST)["id"]
    if not ids:
        raise Refused(_("Tick some accounts first."))
    return ids
