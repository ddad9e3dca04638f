import pytest


@pytest.fixture(autouse=True)
def _tiny_batches(monkeypatch):
    """So that five accounts are enough for every job to stop and resume."""
    for module in (
        "follows.relations.jobs",
        "feeds.posts.jobs",
        "feeds.posts.services.deletion",
        "feeds.timelines.home.jobs",
    ):
        monkeypatch.setattr(
            f"{module}.BATCH", 1 if module.endswith(("deletion", "home.jobs")) else 2
        )
