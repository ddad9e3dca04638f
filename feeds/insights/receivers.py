from django.dispatch import receiver

from accounts.counts.selectors import hot_account_ids
from feeds.insights.audience import request_sketches
from follows.signals import follows_imported


@receiver(follows_imported)
def sketch_hot_accounts(**kwargs: object) -> None:
    request_sketches(hot_account_ids())
