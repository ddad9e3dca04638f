from collections.abc import Sequence

from django.dispatch import receiver

from follows.discovery import replication
from follows.signals import Edge, followed, follows_imported, unfollowed


@receiver([followed, unfollowed])
def copy_to_graph(*, edges: Sequence[Edge], **kwargs: object) -> None:
    replication.note_changes(edge.ends for edge in edges)


@receiver(follows_imported)
def rebuild_graph(**kwargs: object) -> None:
    replication.request_rebuild()
