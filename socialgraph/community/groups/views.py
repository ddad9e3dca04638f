"""The lists of groups, and an owner's pages and buttons. A group's own page is its profile."""

from collections.abc import Callable
from typing import NamedTuple

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django_stubs_ext import StrOrPromise

from accounts.profiles.cache import Account
from accounts.profiles.selectors import account_by_id
from core.db.paging import Cursor, Page
from core.errors import Forbidden, Refused
from core.web.actions import Outcome, Parts, action, ask_first, wants_parts, way_back
from core.web.pages import member_page, page_cursor, public_page, signed_in_id
from feeds.posts import text
from feeds.posts.selectors.visibility import visible_posts
from follows.relations import selectors as relations
from follows.relations.selectors import Relationship
from socialgraph.community.groups import managing, selectors, services
from socialgraph.community.groups.forms import EditGroupForm, GroupForm, NewGroupForm

LIST_PAGE = 40


class Button(NamedTuple):
    act: Callable[..., None]
    outcome: StrOrPromise
    question: StrOrPromise = ""
    yes: StrOrPromise = ""


BUTTONS = {
    "approve": Button(managing.approve, gettext_lazy("Approved")),
    "reject": Button(
        managing.reject,
        gettext_lazy("Rejected"),
        gettext_lazy("Reject the request of %(name)s?"),
        gettext_lazy("Reject"),
    ),
    "remove": Button(
        managing.remove_member,
        gettext_lazy("Removed"),
        gettext_lazy("Remove %(name)s from %(group)s? Their posts stay."),
        gettext_lazy("Remove"),
    ),
    "bar": Button(
        managing.bar,
        gettext_lazy("Barred"),
        gettext_lazy(
            "Bar %(name)s from %(group)s? They leave it and cannot join. Their posts stay."
        ),
        gettext_lazy("Bar"),
    ),
    "unbar": Button(managing.lift_bar, gettext_lazy("No longer barred")),
}
# Each row's relationship is the group's, and not the viewer's.
LISTS: dict[str, Callable[[Account, Cursor], Page[Relationship]]] = {
    "members": selectors.members,
    "requests": lambda group, cursor: relations.received_requests(group.id, cursor),
    "barred": lambda group, cursor: relations.blocked_accounts(group.id, cursor),
}


@public_page
def groups(request: HttpRequest) -> HttpResponse:
    me, cursor = request.user.pk, page_cursor(request)
    joined_ids = selectors.joined_ids(me) if me else set()
    context = {"page": selectors.other_groups(me, joined_ids, cursor), "owned": [], "joined": None}
    if me and cursor == Cursor():
        owned = relations.relationships(me, selectors.owned_groups(me))
        context |= {
            "owned": [(each, relations.request_count(each.account)) for each in owned.values()],
            "joined": selectors.page_of_groups(me, joined_ids - owned.keys(), cursor),
        }
    return render(request, "community/groups/list.html", context)


@member_page
def joined(request: HttpRequest) -> HttpResponse:
    me, cursor = signed_in_id(request), page_cursor(request, limit=LIST_PAGE)
    page = selectors.page_of_groups(me, selectors.joined_ids(me), cursor)
    return render(request, "community/groups/joined.html", {"page": page})


@never_cache
@login_required
def new(request: HttpRequest) -> HttpResponse:
    data, files = (request.POST, request.FILES) if request.method == "POST" else (None, None)
    if (form := NewGroupForm(data, files)).is_valid():
        try:
            id = services.create_group(owner_id=signed_in_id(request), **form.cleaned_data)
        except Refused as refusal:
            _show_refusal(form, refusal)
        else:
            return redirect("profile", account_by_id(id).username)
    limits = {"most": services.MAX_GROUPS, "at_first": services.MAX_GROUPS_WHILE_NEW}
    return render(request, "community/groups/new.html", {"form": form, "limits": limits})


@never_cache
@login_required
def edit(request: HttpRequest, group_id: int) -> HttpResponse:
    group, owner_id = _own_group(request, group_id), signed_in_id(request)
    data, files = (request.POST, request.FILES) if request.method == "POST" else (None, None)
    if (form := EditGroupForm(data, files, group=group)).is_valid():
        try:
            services.change_group(owner_id=owner_id, group_id=group_id, **form.changes)
        except Refused as refusal:
            _show_refusal(form, refusal)
        else:
            messages.success(request, _("Saved."))
            return redirect("profile", group.username)
    return render(request, "community/groups/edit.html", {"form": form, "group": group})


@action
def delete(request: HttpRequest, user_id: int, group_id: int) -> str:
    name = {"name": selectors.own_group(user_id, group_id).full_name}
    question = _(
        "Delete the group %(name)s for good? Authors keep their posts, but members can no "
        "longer read those that were only for them. What was written in the open is open again."
    )
    ask_first(request, question % name, yes=_("Delete group"))
    services.delete_group(owner_id=user_id, group_id=group_id)
    messages.success(request, _("The group is deleted."))
    return reverse("groups")


@member_page
def people(request: HttpRequest, group_id: int, kind: str) -> HttpResponse:
    group = _own_group(request, group_id)
    page = LISTS[kind](group, page_cursor(request, limit=LIST_PAGE))
    context = {"group": group, "page": page, "kind": kind}
    return render(request, "community/groups/people.html", context)


@action
def press(request: HttpRequest, user_id: int, group_id: int, account_id: int, name: str) -> Parts:
    group, button = selectors.own_group(user_id, group_id), BUTTONS[name]
    member = account_by_id(account_id, with_suspended=True)
    names, outcome = {"name": member.full_name, "group": group.name}, button.outcome
    if button.question:
        ask_first(request, button.question % names, yes=button.yes)
    try:
        button.act(actor_id=user_id, topic_id=group_id, member_id=account_id)
        if name == "bar":  # It is in a post's menu too, where no row would say so.
            messages.success(request, _("%(name)s is barred from %(group)s.") % names)
    except Refused as refusal:  # The page may be out of date, so it gets the row all the same.
        messages.error(request, str(refusal))
        outcome = ""
    other = relations.relationship(group_id, member)
    context = {"group": group, "other": other, "outcome": outcome}
    return Parts("community/groups/member_parts.html", context)


@action
def remove_post(request: HttpRequest, user_id: int, group_id: int, post_id: int) -> Outcome:
    group = selectors.own_group(user_id, group_id)
    if post := visible_posts(user_id, [post_id]).get(post_id):
        names = {"post": text.opening(post.row.warning or post.row.text), "group": group.name}
        question = _("Remove “%(post)s” from %(group)s? Its author keeps it.")
        if post.row.is_open and not post.is_open:
            question += " " + _("It was written in the open, and is then open again.")
        ask_first(request, question % names, yes=_("Remove from group"))
    managing.remove_post(actor_id=user_id, topic_id=group_id, post_id=post_id)
    if not wants_parts(request) and way_back(request).partition("?")[0].endswith(f"/{post_id}"):
        return reverse("profile", args=[group.username])  # Its own page may now be out of sight.
    context = {"group": account_by_id(group_id), "post_id": post_id}
    return Parts("community/groups/post_parts.html", context)


def _own_group(request: HttpRequest, group_id: int) -> Account:
    """For a page, which refuses by Django's own exceptions."""
    try:
        return selectors.own_group(signed_in_id(request), group_id)
    except Forbidden:
        raise PermissionDenied from None


def _show_refusal(form: GroupForm, refusal: Refused) -> None:
    form.add_error(refusal.parameter if refusal.parameter in form.fields else None, str(refusal))
