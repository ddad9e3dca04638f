from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.profiles.selectors import account_by_id
from core.web.pages import action, member_page, page_cursor, signed_in_id, validated
from follows.lists import selectors, services
from follows.lists.parameters import ListChanges, MemberIds, NewList
from follows.models import MAX_TITLE_LENGTH, FollowList


@member_page
def overview(request: HttpRequest, account_id: int | None = None) -> HttpResponse:
    """My lists and, given an account, a button on each to put it there or take it off."""
    owner_id = signed_in_id(request)
    context: dict[str, object] = {
        "lists": selectors.lists_of(owner_id),
        "max_length": MAX_TITLE_LENGTH,
    }
    if account_id is not None:
        context["account"] = account_by_id(account_id)
        context["holding"] = selectors.lists_of(owner_id, holding=account_id)
    return render(request, "follows/lists/overview.html", context)


@member_page
def members(request: HttpRequest, list_id: int) -> HttpResponse:
    follow_list = selectors.own_list(signed_in_id(request), list_id)
    page = selectors.members(follow_list, page_cursor(request, limit=40))
    context = {
        "list": follow_list,
        "page": page,
        "policies": FollowList.Replies.choices,
        "max_length": MAX_TITLE_LENGTH,
    }
    return render(request, "follows/lists/members.html", context)


@action
def create(request: HttpRequest, user_id: int) -> None:
    services.create_list(owner_id=user_id, **validated(NewList, request.POST))


@action
def change(request: HttpRequest, user_id: int, list_id: int) -> None:
    services.change_list(owner_id=user_id, list_id=list_id, **validated(ListChanges, request.POST))


@action
def delete(request: HttpRequest, user_id: int, list_id: int) -> None:
    services.delete_list(owner_id=user_id, list_id=list_id)


@action
def add(request: HttpRequest, user_id: int, list_id: int) -> None:
    services.add_members(owner_id=user_id, list_id=list_id, **validated(MemberIds, request.POST))


@action
def remove(request: HttpRequest, user_id: int, list_id: int) -> None:
    services.remove_members(owner_id=user_id, list_id=list_id, **validated(MemberIds, request.POST))
