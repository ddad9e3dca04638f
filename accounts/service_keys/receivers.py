from collections.abc import Collection

from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from accounts.models import ServiceAccount, ServiceKey
from accounts.service_keys.selectors import ACTORS, KEYS, actor_name
from accounts.signals import account_changed, moderated
from socialgraph.core import outbox


@receiver([post_save, post_delete], sender=ServiceKey)
def forget_key(*, instance: ServiceKey, **kwargs: object) -> None:
    with outbox.atomic(outbox.SITE):
        KEYS.forget([instance.checksum])


@receiver(account_changed)
def forget_actor(*, account_id: int, **kwargs: object) -> None:
    rows = ServiceAccount.objects.filter(account_id=account_id)
    ACTORS.forget(actor_name(*row) for row in rows.values_list("key_id", "external_id"))


@receiver(moderated)
def overrule_key(*, account_ids: Collection[int], **kwargs: object) -> None:
    """From now on, a suspension of these accounts is the moderator's."""
    ServiceAccount.objects.filter(account_id__in=account_ids).update(suspended_by_key=False)
