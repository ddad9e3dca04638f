from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core.errors import Refused
from core.web.pages import action, validated
from follows.relations import services
from follows.relations.parameters import AccountIds, FollowOptions, MuteTerms
from follows.relations.restrictions import block, mute, unblock, unmute

# What each button on an account does, given the viewer's id, the account's, and the form.
BUTTONS: dict[str, Callable[[int, int, QueryDict], object]] = {
    "follow": lambda me, other, form: services.follow(
        follower_id=me, followee_id=other, **validated(FollowOptions, form)
    ),
    "unfollow": lambda me, other, form: services.unfollow(follower_id=me, followee_id=other),
    "approve": lambda me, other, form: services.approve(followee_id=me, follower_id=other),
    "reject": lambda me, other, form: services.reject(followee_id=me, follower_id=other),
    "block": lambda me, other, form: block(account_id=me, target_id=other),
    "unblock": lambda me, other, form: unblock(account_id=me, target_id=other),
    "mute": lambda me, other, form: mute(
        account_id=me, target_id=other, **validated(MuteTerms, form)
    ),
    "unmute": lambda me, other, form: unmute(account_id=me, target_id=other),
}


@action
def press(request: HttpRequest, user_id: int, account_id: int, button: str) -> None:
    BUTTONS[button](user_id, account_id, request.POST)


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
