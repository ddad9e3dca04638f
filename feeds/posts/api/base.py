from typing import Any

from django.utils.translation import gettext as _

from core.api.views import ApiView
from core.errors import NotFound, Refused
from feeds.posts.entities import StatusEntity
from feeds.posts.selectors.reading import read_post
from feeds.posts.selectors.visibility import post_for_undo
from feeds.posts.services import app_visibility, editing

# As in Mastodon, whose apps leave out what the person has removed.
CLEARED = {"warning": "", "sensitive": False, "image_ids": (), "poll": None}


class StatusView(ApiView):
    def as_meant(self) -> dict[str, Any]:
        """The parameters of a new post, with the visibility that the caller means."""
        given = dict(self.params)
        if audience := given.pop("audience", None):
            given["visibility"] = audience
        elif not given.get("topic_ids"):  # No app sends those, so it would be no echo.
            given["visibility"] = app_visibility.meant_visibility(
                self.user_id,
                given.get("visibility"),
                given.get("parent_id"),
                by_key=self.token.is_service_key,
            )
        return given

    def edited(self, post_id: int) -> StatusEntity:
        """Make the changes that the parameters give."""
        self.require_key_for("data")
        changes = CLEARED | self.params if "text" in self.params else self.params
        editing.edit(author_id=self.user_id, post_id=post_id, **changes)
        return self.status(post_id)

    def require_key_for(self, *names: str) -> None:
        for name in names:
            if name in self.params and not self.token.is_service_key:
                raise Refused(_("This needs a service key."), parameter=name)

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
