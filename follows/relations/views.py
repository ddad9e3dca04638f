from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core.errors import Refused
from core.web.pages import action, validated
from follows.relations import restrictions, services
from follows.relations.parameters import AccountIds, FollowOptions, MuteTerms


@action
def follow(request: HttpRequest, user_id: int, account_id: int) -> None:
    options = validated(FollowOptions, request.POST)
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
    ids: list[int] = validated(AccountIds, request.POST)["id"]
    if not ids:
        raise Refused(_("Tick some accounts first."))
    return ids


@action
def block(request: HttpRequest, user_id: int, account_id: int) -> None:
    restrictions.block(account_id=user_id, target_id=account_id)


@action
def unblock(request: HttpRequest, user_id: int, account_id: int) -> None:
    restrictions.unblock(account_id=user_id, target_id=account_id)


@action
def mute(request: HttpRequest, user_id: int, account_id: int) -> None:
    restrictions.mute(
        account_id=user_id, target_id=account_id, **validated(MuteTerms, request.POST)
    )


@action
def unmute(request: HttpRequest, user_id: int, account_id: int) -> None:
    restrictions.unmute(account_id=user_id, target_id=account_id)
