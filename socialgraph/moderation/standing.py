"""The page where a person reads the decisions about their account, and appeals."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required, login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from core.errors import Refused
from core.web.pages import signed_in_id
from socialgraph.moderation import appeals, telling
from socialgraph.moderation.forms import AppealForm
from socialgraph.moderation.models import Decision, Report
from socialgraph.moderation.selectors import decisions_for

SHOWN = 50


@never_cache
@login_required
def own(request: HttpRequest) -> HttpResponse:
    reports = Report.objects.filter(reporter_id=signed_in_id(request)).select_related("target")
    return _show(request, signed_in_id(request), reports=reports.order_by("-pk")[:SHOWN])


@login_not_required
@never_cache
def while_suspended(request: HttpRequest, signed: str) -> HttpResponse:
    """By the link in the mail, or after signing in with the right password."""
    if (user := telling.suspended_by_link(signed)) is None:
        return redirect("standing")
    return _show(request, user.pk, reports=[], suspended=user)


def _show(request: HttpRequest, account_id: int, **context: object) -> HttpResponse:
    sent = AppealForm(request.POST if request.method == "POST" else None)
    if sent.is_valid():
        try:
            appeals.appeal(account_id=account_id, **sent.cleaned_data)
        except Refused as refusal:
            sent.add_error(None, str(refusal))
        else:
            messages.success(request, _("The moderators have your appeal."))
            return redirect(request.path)

    def form_for(decision: Decision) -> AppealForm | None:
        if sent.data.get("decision_id") == str(decision.pk):
            return sent
        blank = AppealForm(initial={"decision_id": decision.pk}, auto_id=f"%s-{decision.pk}")
        return blank if decision.can_be_appealed else None

    decisions = decisions_for(account_id).select_related("account").order_by("-pk")[:SHOWN]
    context["decisions"] = [(each, form_for(each)) for each in decisions]
    return render(request, "moderation/standing.html", context)
