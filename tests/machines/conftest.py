import pytest


@pytest.fixture(autouse=True)
def _tiny_batches(monkeypatch):
    """So that five accounts are enough for every job to stop and resume."""
    for module in (
        "follows.relations.settling",
        "feeds.posts.settling",
        "feeds.posts.deletion",
        "feeds.timelines.effects",
    ):
        monkeypatch.setattr(f"{module}.BATCH", 2 if "settling" in module else 1)
