from typing import Any

from core.api.views import ApiView
from core.errors import NotFound
from feeds.posts.entities import StatusEntity
from feeds.posts.selectors.reading import read_post
from feeds.posts.selectors.visibility import (
    post_for_undo,
)
from feeds.posts.services import app_visibility


class StatusView(ApiView):
    def as_meant(self) -> dict[str, Any]:
        """The parameters of a new post, with the visibility that the caller means."""
        given = dict(self.params)
        given["visibility"] = given.pop("audience", None) or app_visibility.meant_visibility(
            self.user_id, given.get("visibility"), given.get("parent_id")
        )
        return given

    def status(self, post_id: int) -> StatusEntity:
        return StatusEntity.of(read_post(self.viewer_id, post_id), self.origin)

    def undone(self, post_id: int, *, changed: bool) -> StatusEntity:
        """One can always undo, but the answer must not show what is now out of sight."""
        try:
            return self.status(post_id)
        except NotFound:
            if not changed:
                raise
            return StatusEntity.of(post_for_undo(self.user_id, post_id), self.origin)
