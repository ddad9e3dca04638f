from functools import partial

import pytest

from tests.machines import feed_machine
from tests.machines.graph_machine import run


@pytest.mark.long(30)
def test_every_feed_at_any_page_size_and_its_stream_equal_the_model(settings, lone_site):
    settings.SOCIALGRAPH_HOT_FOLLOWERS, settings.SOCIALGRAPH_INBOX_SIZE = 3, 5
    settings.SOCIALGRAPH_MAX_BLOCKS = 3

    covering = ("reply", "repost", "replayed pushes", "hot authors seen", "streamed")
    covering += ("quote", "votes", "messages read")
    covering += ("sent to an open topic", "sent to a locked topic", "sent to several topics")
    covering += ("reply in a locked topic", "refused by a topic", "streamed through a topic")
    covering += ("taken out", "backdated", "loaded as history", "repeated refs")
    covering += tuple(
        f"topic: {verb}" for verb in ("lock", "unlock", "approve", "remove", "suspend", "delete")
    )
    run(partial(feed_machine.FeedMachine, lone_site), examples=8, steps=22, covering=covering)
