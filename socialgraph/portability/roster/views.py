from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from core.errors import Refused
from core.web.pages import signed_in_id
from socialgraph.community.invitations.forms import PackChoice
from socialgraph.community.invitations.selectors import may_invite, may_send
from socialgraph.portability.forms import FileOrNamesForm
from socialgraph.portability.models import Roster
from socialgraph.portability.roster import services

SHOWN = 500


class RosterForm(FileOrNamesForm):
    file = forms.FileField(
        label=_("A spreadsheet, saved as CSV"),
        required=False,
        help_text=_("With a column of addresses, and one or two of names. Up to 5,000 rows."),
    )
    names = forms.CharField(
        label=_("Or a name and an address on each line"),
        required=False,
        widget=forms.Textarea({"rows": 4, "placeholder": "Ada Okafor, ada@example.com"}),
    )


@never_cache
@login_required
def upload(request: HttpRequest) -> HttpResponse:
    if not (may_invite(request.user) and may_send(request.user)):
        return redirect("invitations")
    form = RosterForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        try:
            roster = services.upload(owner_id=signed_in_id(request), file=form.content)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            return redirect("roster_preview", roster.pk)
    return render(request, "portability/roster/upload.html", {"form": form})


@never_cache
@login_required
def preview(request: HttpRequest, roster_id: int) -> HttpResponse:
    owner_id = signed_in_id(request)
    roster = Roster.objects.filter(owner_id=owner_id, pk=roster_id).first()
    if not (roster and may_invite(request.user) and may_send(request.user)):
        return redirect("invitations")
    form = PackChoice(request.POST if request.method == "POST" else None, inviter_id=owner_id)
    if form.is_valid():
        pack = form.cleaned_data["pack"]
        count = services.send(owner_id=owner_id, roster_id=roster_id, pack_id=pack and pack.pk)
        messages.success(request, _("Invitations on their way: %(count)d.") % {"count": count})
        return redirect("invitations")
    rows = list(services.judged(roster))
    context = {
        "form": form,
        "invited": [each for each in rows if not each.obstacle],
        "skipped": [each for each in rows if each.obstacle],
        "most": SHOWN,
    }
    return render(request, "portability/roster/preview.html", context)
