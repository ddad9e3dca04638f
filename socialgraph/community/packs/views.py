from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from accounts.profiles.fields import UsernamesField
from core.errors import Refused
from core.parameters import Ids, Parameters
from core.web.actions import Parts, action, ask_first
from core.web.pages import page_cursor, public_page, signed_in_id, validated
from follows.relations.selectors import relationships_by_id
from socialgraph.community.models import StarterPack
from socialgraph.community.packs import selectors, services


class PackForm(forms.ModelForm[StarterPack]):
    members = UsernamesField(
        most=selectors.MAX_MEMBERS,
        label=_("Accounts"),
        help_text=_("Up to 150 usernames, with spaces, commas or line ends between them."),
    )

    class Meta:
        model = StarterPack
        fields = ["title", "description"]


class Shown(Parameters):
    id = Ids(source="shown_ids", default=list, max_length=selectors.MAX_MEMBERS)


@public_page
def packs(request: HttpRequest) -> HttpResponse:
    viewer_id, cursor = request.user.pk, page_cursor(request)
    context = {"page": selectors.page_of_packs(viewer_id, cursor), "own": [], "naming": []}
    if viewer_id and not cursor.max_id:
        own = selectors.visible_packs(viewer_id).filter(owner_id=viewer_id).order_by("-pk")
        context |= {"own": list(own), "naming": selectors.packs_naming(viewer_id)}
    return render(request, "community/packs/list.html", context)


@public_page
def pack(request: HttpRequest, pack_id: int) -> HttpResponse:
    found = selectors.visible_pack(viewer_id := request.user.pk, pack_id)
    context = {
        "pack": found,
        "members": relationships_by_id(viewer_id, selectors.member_ids(viewer_id, found)),
    }
    return render(request, "community/packs/pack.html", context)


@never_cache
@login_required
def edit(request: HttpRequest, pack_id: int | None = None) -> HttpResponse:
    owner_id = signed_in_id(request)
    old = None if pack_id is None else selectors.own_pack(owner_id, pack_id)
    initial = {"members": selectors.member_ids(owner_id, old)} if old else {}
    data = request.POST if request.method == "POST" else None
    if (form := PackForm(data, instance=old, initial=initial)).is_valid():
        try:
            saved = services.save_pack(owner_id=owner_id, pack_id=pack_id, **form.cleaned_data)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            return redirect(saved)
    return render(request, "community/packs/edit.html", {"form": form, "pack_id": pack_id})


@action
def follow(request: HttpRequest, user_id: int, pack_id: int) -> Parts:
    ids = services.follow_pack(
        account_id=user_id, pack_id=pack_id, **validated(Shown, request.POST)
    )
    others = relationships_by_id(user_id, [id for id in ids if id != user_id]).values()
    counts = {"done": sum(each.mine.has_follow_row for each in others), "all": len(others)}
    messages.success(request, _("You follow, or have asked, %(done)d of %(all)d.") % counts)
    return Parts("community/packs/parts.html", {"others": others})


@action
def leave(request: HttpRequest, user_id: int, pack_id: int) -> str:
    title = {"title": selectors.visible_pack(user_id, pack_id).title}
    question = _("Take yourself out of “%(title)s”? You cannot be put back in.") % title
    ask_first(request, question, yes=_("Take me out"))
    services.leave(account_id=user_id, pack_id=pack_id)
    return reverse("pack", args=[pack_id])


@action
def delete(request: HttpRequest, user_id: int, pack_id: int) -> str:
    title = {"title": selectors.own_pack(user_id, pack_id).title}
    ask_first(request, _("Delete the starter pack “%(title)s”?") % title, yes=_("Delete"))
    services.delete_pack(owner_id=user_id, pack_id=pack_id)
    return reverse("packs")
