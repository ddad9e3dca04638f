from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from core.web.pages import member_page, public_page, signed_in_id
from follows.discovery.suggestions import Suggestions
from socialgraph.community.sign_up.adapter import SESSION_KEY
from socialgraph.community.sign_up.services import usable_invitations

SUGGESTED = 12


@public_page
def accept_invitation(request: HttpRequest, code: str) -> HttpResponse:
    if usable_invitations(code).exists():
        request.session[SESSION_KEY] = code
    else:
        messages.error(request, _("That invitation has been used, or has run out."))
    return redirect("account_signup")


@member_page
def first_steps(request: HttpRequest) -> HttpResponse:
    suggestions = Suggestions(signed_in_id(request)).take(SUGGESTED)
    return render(request, "community/sign_up/first_steps.html", {"suggestions": suggestions})
