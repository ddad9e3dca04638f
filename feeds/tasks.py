from feeds.media.services import discard_expired
from socialgraph.celery import app


@app.task
def discard_unused_images() -> None:
    discard_expired()
