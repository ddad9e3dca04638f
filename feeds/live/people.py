"""Tells listeners of notifications, relationships and accounts, and ends those who lose access."""

from msgspec import UNSET

from accounts.news import AccessChanged, AccountChanged, ServiceKeyChanged, StatesChanged
from accounts.profiles.entities import external_id_for
from core.api.entities import EmptyEntity
from core.live.audience import Audience
from core.live.hub import judges
from core.live.listeners import Listener
from feeds.live.listeners import App, OpenPage, account_subject
from feeds.models import Notification
from feeds.news import FiltersChanged, Notified, UnreadChanged
from feeds.notifications.entities import NotificationEntity
from feeds.notifications.selectors import notification_if_shown
from follows.news import RelationshipChanged
from follows.relations.entities import RelationshipEntity
from follows.relations.selectors import UNRELATED, relationships_by_id


@judges(AccessChanged)
def end_those_shut_out(audience: Audience, news: AccessChanged) -> None:
    for listener in audience.of_accounts(Listener, [news.account_id]):
        if not listener.is_admitted():
            audience.dismiss(listener)


@judges(ServiceKeyChanged)
def end_those_of_key(audience: Audience, news: ServiceKeyChanged) -> None:
    for app in audience.everyone(App):
        if app.token.key_id == news.key_id and not app.is_admitted():
            audience.dismiss(app)


@judges(Notified)
def tell_of_notification(audience: Audience, news: Notified) -> None:
    if not audience.of_accounts(Listener, [news.recipient_id]):
        return
    if (shown := notification_if_shown(news.recipient_id, news.notification_id)) is None:
        return
    ring_bell(audience, UnreadChanged(news.recipient_id))
    if shown.row.kind in Notification.OUR_OWN_KINDS:
        return
    for app in audience.of_accounts(App, [news.recipient_id]):
        streams = app.named("user", "user:notification")
        if streams and app.token.allows("read:notifications"):
            app.send("notification", NotificationEntity.of(shown, app.origin), streams)


@judges(UnreadChanged)
def ring_bell(audience: Audience, news: UnreadChanged) -> None:
    for page in audience.of_accounts(OpenPage, [news.account_id]):
        page.nudge("bell")


@judges(RelationshipChanged)
def tell_of_relationship(audience: Audience, news: RelationshipChanged) -> None:
    for page in audience.of_accounts(OpenPage, [news.viewer_id]):
        page.nudge("all")  # It decides which posts and notifications are shown, too.
    for app in audience.of_accounts(App, [news.viewer_id]):
        if streams := app.named("relationships"):
            found = relationships_by_id(news.viewer_id, [news.other_id], with_suspended=True)
            other = found.get(news.other_id)
            ways = (other.mine, other.theirs) if other else (UNRELATED, UNRELATED)
            known_as = external_id_for(other.account, app.origin) if other else UNSET
            app.send("relationship", RelationshipEntity.of(news.other_id, *ways, known_as), streams)


@judges(FiltersChanged)
def tell_of_filters(audience: Audience, news: FiltersChanged) -> None:
    for page in audience.of_accounts(OpenPage, [news.account_id]):
        page.nudge("all")
    for app in audience.of_accounts(App, [news.account_id]):
        app.send("filters_changed", EmptyEntity(), app.named("user"))


@judges(AccountChanged)
def tell_of_account(audience: Audience, news: AccountChanged) -> None:
    for page in audience.of_subjects(OpenPage, [account_subject(news.account_id)]):
        page.nudge("people")


@judges(StatesChanged)
def have_pages_look_again(audience: Audience, news: StatesChanged) -> None:
    """A page does not say whose posts it shows, and this is rare."""
    for page in audience.everyone(OpenPage):
        page.nudge("all")
