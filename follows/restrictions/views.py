from django.http import HttpRequest

from follows.restrictions import services
from follows.restrictions.api import MuteTerms
from socialgraph.core.pages import action, checked


@action
def block(request: HttpRequest, user_id: int, account_id: int) -> None:
    services.block(account_id=user_id, target_id=account_id)


@action
def unblock(request: HttpRequest, user_id: int, account_id: int) -> None:
    services.unblock(account_id=user_id, target_id=account_id)


@action
def mute(request: HttpRequest, user_id: int, account_id: int) -> None:
    services.mute(account_id=user_id, target_id=account_id, **checked(MuteTerms, request.POST))


@action
def unmute(request: HttpRequest, user_id: int, account_id: int) -> None:
    services.unmute(account_id=user_id, target_id=account_id)
