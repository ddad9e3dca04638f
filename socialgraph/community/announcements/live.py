from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from core import outbox
from core.live.audience import Audience
from core.live.hub import judges
from core.outbox.news import News
from feeds.live.listeners import App
from socialgraph.community.announcements.entities import AnnouncementEntity
from socialgraph.community.announcements.selectors import running
from socialgraph.community.models import Announcement, AnnouncementDismissal


class AnnouncementChanged(News, frozen=True):
    announcement_id: int


@receiver([post_save, post_delete], sender=Announcement)
def spread_announcement(*, instance: Announcement, **kwargs: object) -> None:
    with outbox.atomic(outbox.SITE):
        outbox.spread(AnnouncementChanged(instance.pk))


@judges(AnnouncementChanged)
def tell_of_announcement(audience: Audience, news: AnnouncementChanged) -> None:
    id = news.announcement_id
    row = running().filter(pk=id).first()
    dismissals = AnnouncementDismissal.objects.filter(
        announcement_id=id, account_id__in=audience.account_ids()
    )
    dismissed = set(dismissals.values_list("account_id", flat=True))
    for app in audience.everyone(App):
        if row:
            entity = AnnouncementEntity.of(row, app.account_id in dismissed, app.origin)
            app.send("announcement", entity, app.named("user"))
        else:
            app.send("announcement.delete", id, app.named("user"))
