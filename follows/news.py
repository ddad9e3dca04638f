from core.outbox.news import News


class RelationshipChanged(News, frozen=True):
    """As the viewer sees it. Nobody hears of another's mute, note or options."""

    viewer_id: int
    other_id: int
