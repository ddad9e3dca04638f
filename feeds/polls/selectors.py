from django.utils.translation import gettext as _

from core.errors import NotFound
from feeds.models import Post
from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.selectors.reading import read_posts


def post_of_poll(viewer_id: int | None, poll_id: int) -> LoadedPost:
    """Raises `NotFound` unless the viewer may see it."""
    post_ids = list(Post.objects.filter(poll_id=poll_id).values_list("pk", flat=True))
    for post in read_posts(viewer_id, post_ids).values():
        if post.poll and post.poll.id == poll_id:
            return post
    raise no_such_poll()


def no_such_poll() -> NotFound:
    return NotFound(_("There is no such poll. Its author may have changed its options."))
