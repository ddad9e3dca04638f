from django.contrib import messages
from django.contrib.auth.decorators import login_not_required, login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import User
from core.errors import Refused
from core.web.actions import Parts, action, ask_first
from core.web.pages import page_cursor
from socialgraph.community.about.selectors import this_site
from socialgraph.community.invitations import selectors, services
from socialgraph.community.invitations.forms import LinkForm
from socialgraph.community.invitations.sessions import SESSION_KEY
from socialgraph.community.models import Invitation, SiteProfile
from socialgraph.community.packs.selectors import visible_packs

PAGE = 100


@login_not_required
@require_safe
@never_cache
def invitation(request: HttpRequest, code: str) -> HttpResponse:
    found = selectors.with_code(code).select_related("inviter").first()
    pack = (
        visible_packs(request.user.pk).filter(pk=found.pack_id).first()
        if found and found.pack_id
        else None
    )
    if request.user.is_authenticated:
        messages.info(request, _("That is an invitation to join, and you are signed in already."))
        return redirect(pack or "home")
    if found is None or this_site().sign_up == SiteProfile.SignUp.CLOSED:
        return render(request, "community/invitations/ended.html", status=404)
    request.session[SESSION_KEY] = code
    Invitation.objects.filter(pk=found.pk).exclude(mail="").update(mail=Invitation.Mail.OPENED)
    context = {"invitation": found, "pack": pack}
    return render(request, "community/invitations/invitation.html", context)


@never_cache
@login_required
def invitations(request: HttpRequest) -> HttpResponse:
    user = request.user
    assert isinstance(user, User)
    may_invite = selectors.may_invite(user)
    data = request.POST if request.method == "POST" and may_invite else None
    form = LinkForm(data, inviter_id=user.pk, initial={"pack": request.GET.get("pack")})
    if form.is_valid():
        try:
            services.make_link(inviter=user, **form.cleaned_data)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, _("The link is ready to copy."))
            return redirect("invitations")
    context = {
        "form": form if may_invite else None,
        "may_send": may_invite and selectors.may_send(user),
        "totals": selectors.totals(user.pk),
        "page": selectors.invitations_by(user.pk, page_cursor(request, limit=PAGE)),
    }
    return render(request, "community/invitations/list.html", context)


@action
def send_again(request: HttpRequest, user_id: int, invitation_id: int) -> Parts:
    if selectors.may_send(request.user):
        services.send_again(inviter_id=user_id, invitation_id=invitation_id)
    return _row(user_id, invitation_id)


@action
def withdraw(request: HttpRequest, user_id: int, invitation_id: int) -> Parts:
    if row := Invitation.objects.filter(inviter_id=user_id, pk=invitation_id).first():
        name = {"name": row.email or row}
        ask_first(request, _("Withdraw the invitation “%(name)s”?") % name, yes=_("Withdraw"))
    services.withdraw(inviter_id=user_id, invitation_id=invitation_id)
    return _row(user_id, invitation_id)


def _row(inviter_id: int, invitation_id: int) -> Parts:
    rows = Invitation.objects.filter(inviter_id=inviter_id, pk=invitation_id)
    return Parts("community/invitations/parts.html", {"rows": rows})
