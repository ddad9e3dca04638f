"""Named points at which a test can stop one thread while another acts. The site never listens."""

from django.dispatch import Signal

reached = Signal()


def pause_point(name: str) -> None:
    reached.send(None, name=name)
