"""The buttons on an account. Each answers with all that shows the relationship."""

from collections.abc import Callable, Collection

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.cache import never_cache
from django_stubs_ext import StrOrPromise

from accounts.profiles.selectors import account_by_id, accounts_by_id
from core.batches import batched
from core.errors import Refused
from core.web.actions import Parts, action, ask_first
from core.web.pages import signed_in_id, validated
from follows.models import MAX_NOTE_LENGTH
from follows.relations import services
from follows.relations.notes import set_note
from follows.relations.parameters import FollowOptions, MuteTerms, NoteText, Selection
from follows.relations.restrictions import block, mute, unblock, unmute
from follows.relations.selectors import relationship, relationships_by_id

# What each button does, given the viewer's id, the account's, and the form.
BUTTONS: dict[str, Callable[[int, int, QueryDict], object]] = {
    "follow": lambda me, other, form: services.follow(follower_id=me, followee_id=other),
    "change_follow": lambda me, other, form: services.change_follow(
        follower_id=me, followee_id=other, **validated(FollowOptions, form)
    ),
    "unfollow": lambda me, other, form: services.unfollow(follower_id=me, followee_id=other),
    "remove": lambda me, other, form: services.remove_followers(
        followee_id=me, follower_ids=[other]
    ),
    "approve": lambda me, other, form: services.approve(followee_id=me, follower_id=other),
    "reject": lambda me, other, form: services.reject(followee_id=me, follower_id=other),
    "block": lambda me, other, form: block(account_id=me, target_id=other),
    "unblock": lambda me, other, form: unblock(account_id=me, target_id=other),
    "mute": lambda me, other, form: mute(
        account_id=me, target_id=other, **validated(MuteTerms, form)
    ),
    "unmute": lambda me, other, form: unmute(account_id=me, target_id=other),
}
# Those that cannot be undone ask first.
Question = tuple[StrOrPromise, StrOrPromise]
QUESTIONS: dict[str, Question] = {
    "remove": (gettext_lazy("Remove %(name)s from your followers?"), gettext_lazy("Remove")),
    "reject": (gettext_lazy("Reject the request of %(name)s?"), gettext_lazy("Reject")),
    "block": (
        gettext_lazy(
            "Block %(name)s? Follows between you end, and unblocking does not bring them back."
        ),
        gettext_lazy("Block"),
    ),
    "unfollow_locked": (
        gettext_lazy("Unfollow %(name)s? To follow again, you would need their approval."),
        gettext_lazy("Unfollow"),
    ),
    "leave_locked": (
        gettext_lazy("Leave %(name)s? To join again, you would need approval."),
        gettext_lazy("Leave"),
    ),
}
NAMED_IN_QUESTION = 30


@action
def press(request: HttpRequest, user_id: int, account_id: int, button: str) -> Parts:
    if asked := QUESTIONS.get(button) or _question_on_unfollow(button, user_id, account_id):
        name = account_by_id(account_id, with_suspended=True).full_name
        ask_first(request, asked[0] % {"name": name}, yes=asked[1])
    try:
        BUTTONS[button](user_id, account_id, request.POST)
    except Refused as refusal:  # The page may be out of date, so it gets the parts all the same.
        messages.error(request, str(refusal))
    return _parts(user_id, [account_id], button)


@action
def end_selected(request: HttpRequest, user_id: int, side: str) -> Parts:
    """End the follows that are ticked in one of the viewer's own two lists."""
    if not (ids := validated(Selection, request.POST)["id"]):
        raise Refused(_("Tick some accounts first."))
    names, ended = {"names": _names(ids)}, 0
    if side == "following":
        ask_first(request, _("Unfollow %(names)s?") % names, yes=_("Unfollow"))
        for some in batched(ids, services.MAX_AT_ONCE):
            ended += services.unfollow_many(follower_id=user_id, followee_ids=some)
        message = ngettext("You unfollowed %d account.", "You unfollowed %d accounts.", ended)
    else:
        ask_first(request, _("Remove %(names)s from your followers?") % names, yes=_("Remove"))
        for some in batched(ids, services.MAX_AT_ONCE):
            ended += services.remove_followers(followee_id=user_id, follower_ids=some)
        message = ngettext("You removed %d follower.", "You removed %d followers.", ended)
    messages.success(request, message % ended)
    return _parts(user_id, ids, "selected")


@never_cache
@login_required
def note(request: HttpRequest, account_id: int) -> HttpResponse:
    viewer_id, error = signed_in_id(request), ""
    other = relationship(viewer_id, account_by_id(account_id, with_suspended=True))
    if request.method == "POST":
        try:
            set_note(
                account_id=viewer_id, target_id=account_id, **validated(NoteText, request.POST)
            )
            return redirect("profile", other.account.username)
        except Refused as refusal:
            error = str(refusal)
    text = request.POST.get("comment", other.mine.note)
    context = {"account": other.account, "text": text, "error": error, "limit": MAX_NOTE_LENGTH}
    return render(request, "follows/relations/note.html", context)


def _question_on_unfollow(button: str, user_id: int, account_id: int) -> Question | None:
    if button != "unfollow":
        return None
    other = relationship(user_id, account_by_id(account_id, with_suspended=True))
    if not (other.account.locked and other.mine.follows):
        return None
    return QUESTIONS["leave_locked" if other.account.is_topic else "unfollow_locked"]


def _names(account_ids: Collection[int]) -> str:
    accounts = list(accounts_by_id(account_ids, with_suspended=True).values())
    names = ", ".join(account.full_name for account in accounts[:NAMED_IN_QUESTION])
    if (more := len(accounts) - NAMED_IN_QUESTION) > 0:
        return (
            f"{names} {ngettext('and %(more)s more', 'and %(more)s more', more) % {'more': more}}"
        )
    return names


def _parts(user_id: int, account_ids: Collection[int], button: str) -> Parts:
    found = relationships_by_id(user_id, [*account_ids, user_id], with_suspended=True)
    context = {"own": found.pop(user_id).account, "others": found.values(), "pressed": button}
    return Parts("follows/relations/parts.html", context)
