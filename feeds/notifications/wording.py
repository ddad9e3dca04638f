"""What a notification says, and where it leads: on its page, in a push and in a mail."""

from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_noop as _

from feeds.notifications.rows import Kind
from feeds.notifications.selectors import LoadedNotification
from feeds.posts.selectors.filtering import fold_label
from feeds.posts.selectors.loading import LoadedPost

_REPLIED = _("%(who)s replied to you")
_MESSAGE = _("%(who)s sent you a message")
_OWN_POLL = _("Your poll has ended")
_ADMITTED = _("You are now a member of %(who)s")
_SENTENCES: dict[str, str] = {
    Kind.LIKE: _("%(who)s liked your post"),
    Kind.REPOST: _("%(who)s reposted your post"),
    Kind.FOLLOW: _("%(who)s followed you"),
    Kind.REQUEST: _("%(who)s asked to follow you"),
    Kind.APPROVED: _("%(who)s approved your request to follow"),
    Kind.POST: _("%(who)s posted"),
    Kind.MENTION: _("%(who)s mentioned you"),
    Kind.QUOTE: _("%(who)s quoted your post"),
    Kind.POLL: _("A poll by %(who)s that you voted in has ended"),
    Kind.UNSENT: _("A scheduled post could not be sent"),
    Kind.DECISION: _("The moderators have made a decision about your account"),
    Kind.HANDLED: _("Your report is handled"),
    Kind.REPORT: _("A report is waiting"),
    Kind.APPEAL: _("An appeal is waiting"),
    Kind.APPLICANT: _("Someone asks to join"),
    Kind.JOIN_REQUEST: _("Someone asks to join a group of yours"),
}
_PAGES = {
    Kind.REQUEST: "requests",
    Kind.JOIN_REQUEST: "groups",
    Kind.UNSENT: "scheduled",
    Kind.DECISION: "standing",
    Kind.HANDLED: "standing",
    Kind.REPORT: "admin:site_report_changelist",
    Kind.APPEAL: "admin:site_decision_changelist",
    Kind.APPLICANT: "admin:site_signuprequest_changelist",
}


def sentence(notification: LoadedNotification, who: str) -> str:
    """If `who` is markup, so is the sentence."""
    return type(who)(gettext(_sentence(notification))) % {"who": who}


def address(notification: LoadedNotification) -> str:
    if page := _PAGES.get(Kind(notification.row.kind)):
        return reverse(page)
    post, actor = notification.post, notification.actor.account
    return post.address if post else reverse("profile", args=[actor.username])


def _sentence(notification: LoadedNotification) -> str:
    kind, post = notification.row.kind, notification.post
    if post and kind == Kind.MENTION and post.row.is_message:
        return _MESSAGE
    if post and kind == Kind.MENTION and post.row.parent_author_id == post.viewer_id:
        return _REPLIED
    if post and kind == Kind.POLL and post.row.author_id == post.viewer_id:
        return _OWN_POLL
    if kind == Kind.APPROVED and notification.actor.account.is_topic:
        return _ADMITTED
    return _SENTENCES[kind]


def gist(post: LoadedPost) -> str:
    """What stands for a post where it cannot be unfolded: in a push, a mail or a line."""
    return fold_label(post) or post.row.warning or post.row.text
