from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from core.web.actions import Parts, action
from core.web.pages import member_page, signed_in_id
from socialgraph.community.announcements import selectors, services


@member_page
def announcements(request: HttpRequest) -> HttpResponse:
    rows = [each.row for each in selectors.current(signed_in_id(request))]
    return render(request, "community/announcements/list.html", {"announcements": rows})


@action
def dismiss(request: HttpRequest, user_id: int, announcement_id: int) -> Parts:
    services.dismiss(account_id=user_id, announcement_id=announcement_id)
    return Parts("community/announcements/dismissed.html", {"id": announcement_id})
