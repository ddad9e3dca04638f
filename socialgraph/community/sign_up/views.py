from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from core.web.pages import signed_in_id
from follows.discovery.suggestions import Suggestions
from socialgraph.community.sign_up.adapter import SESSION_KEY
from socialgraph.community.sign_up.services import usable_invitations

SUGGESTED = 12


@require_safe
@never_cache
def accept_invitation(request: HttpRequest, code: str) -> HttpResponse:
    if usable_invitations(code).exists():
        request.session[SESSION_KEY] = code
    else:
        messages.error(request, _("That invitation has been used, or has run out."))
    return redirect("account_signup")


@require_safe
@never_cache
@login_required
def first_steps(request: HttpRequest) -> HttpResponse:
    suggestions = Suggestions(signed_in_id(request)).take(SUGGESTED)
    return render(request, "community/sign_up/first_steps.html", {"suggestions": suggestions})
