"""What a notification says, and where it leads: on its page, in a push and in a mail."""

from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_noop as _

from feeds.notifications.rows import Kind
from feeds.notifications.selectors import LoadedNotification

_REPLIED = _("%(who)s replied to you")
_SENTENCES: dict[str, str] = {
    Kind.LIKE: _("%(who)s liked your post"),
    Kind.REPOST: _("%(who)s reposted your post"),
    Kind.FOLLOW: _("%(who)s followed you"),
    Kind.REQUEST: _("%(who)s asked to follow you"),
    Kind.APPROVED: _("%(who)s approved your request to follow"),
    Kind.POST: _("%(who)s posted"),
    Kind.MENTION: _("%(who)s mentioned you"),
    Kind.DECISION: _("The moderators have made a decision about your account"),
    Kind.HANDLED: _("Your report is handled"),
    Kind.REPORT: _("A report is waiting"),
    Kind.APPEAL: _("An appeal is waiting"),
    Kind.APPLICANT: _("Someone asks to join"),
}
_PAGES = {
    Kind.REQUEST: "requests",
    Kind.DECISION: "standing",
    Kind.HANDLED: "standing",
    Kind.REPORT: "admin:site_report_changelist",
    Kind.APPEAL: "admin:site_decision_changelist",
    Kind.APPLICANT: "admin:site_signuprequest_changelist",
}


def sentence(notification: LoadedNotification, who: str) -> str:
    """If `who` is markup, so is the sentence."""
    kind, post = notification.row.kind, notification.post
    is_reply = kind == Kind.MENTION and post and post.row.parent_author_id == post.viewer_id
    return type(who)(gettext(_REPLIED if is_reply else _SENTENCES[kind])) % {"who": who}


def address(notification: LoadedNotification) -> str:
    if page := _PAGES.get(Kind(notification.row.kind)):
        return reverse(page)
    post, actor = notification.post, notification.actor.account
    return post.address if post else reverse("profile", args=[actor.username])
