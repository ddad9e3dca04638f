from allauth.socialaccount.models import SocialApp
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from core import outbox
from core.outbox.news import Gap
from socialgraph.community.about.selectors import SITES
from socialgraph.community.models import Announcement, SiteProfile


@receiver([post_save, post_delete], sender=Announcement)
@receiver([post_save, post_delete], sender=SiteProfile)
@receiver([post_save, post_delete], sender=SocialApp)
def forget_site(*, sender: type, **kwargs: object) -> None:
    with outbox.atomic(outbox.SITE):
        SITES.forget([SiteProfile.ID])
        if sender is SiteProfile:  # A stream keeps what it learned of whether images need a pass.
            outbox.spread(Gap())
