from django.http import HttpRequest

from follows.relations import services
from socialgraph.core.pages import action


@action
def follow(request: HttpRequest, user_id: int, account_id: int) -> None:
    services.follow(follower_id=user_id, followee_id=account_id)


@action
def unfollow(request: HttpRequest, user_id: int, account_id: int) -> None:
    services.unfollow(follower_id=user_id, followee_id=account_id)
